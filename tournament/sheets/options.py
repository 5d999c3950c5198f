"""What an organiser can tell an import. Empty means not said."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    scale: str = ""  # One of table.cells.SCALES.
    dates: str = ""  # dmy or mdy, in the forecasts
    question_dates: str = ""
    timing: str = ""
    # Pairs of field and column. A column is given by its header or, as "#3", by its place. A pair holds for
    # each file that has the column, unless its field starts with "questions." or "forecasts.".
    mapping: list[tuple[str, str]] = field(default_factory=list)
    number_from: int | None = None  # The number of the first row, for rows that name nobody.
    make_questions: bool = False
    keep_open: bool = False
    skip_invalid: bool = False
    # For the tournament itself.
    title: str = ""
    time_zone: str = ""
    public: bool = False
    loss: str = ""
    skips: str = ""
