"""Numbers and blanks as people type them."""

import re
from decimal import Decimal
from typing import NamedTuple

from tournament.text import fold

ERROR = re.compile(r"#(n/[abd]|nv|[a-z/0_]+[!?]|getting_data)|err:\d+")
BLANK = re.compile(rf"|n/?a|n\.a\.|[-–—]|{ERROR.pattern}")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
# Spreadsheets save TRUE and FALSE in their own language.
NO_AND_YES = (
    {"no", "n", "0", "false", "falsch", "faux", "falso", "onwaar", "nein", "non", "nee"},
    {"yes", "y", "1", "true", "wahr", "vrai", "verdadero", "vero", "waar", "ja", "oui", "sí"},
)
# The plain numbers that mean impossible and certain.
SCALES = {"percent": (0, 100), "fraction": (0, 1), "0-10": (0, 10), "1-5": (1, 5)}


class Chance(NamedTuple):
    number: Decimal
    is_percent: bool  # The cell says so itself.

    def fraction(self, scale: str) -> Decimal:
        never, certain = SCALES["percent" if self.is_percent else scale]
        return (self.number - never) / (certain - never)


def is_blank(text: str) -> bool:
    """Empty, NA or a spreadsheet error. Never asked of a name: someone may be called NA."""
    return BLANK.fullmatch(fold(text)) is not None


def read_number(text: str) -> Decimal | None:
    """
    >>> read_number("19."), read_number("0,7"), read_number("NaN")
    (Decimal('19'), Decimal('0.7'), None)
    """
    text = fold(text).replace("−", "-").replace("٫", ".")
    return Decimal(text.replace(",", ".")) if len(text) < 100 and NUMBER.fullmatch(text) else None


def read_chance(text: str) -> Chance | None:
    """
    >>> read_chance("70 %")
    Chance(number=Decimal('70'), is_percent=True)
    """
    text = fold(text).replace("٪", "%")
    bare = text.removesuffix("%") if text.endswith("%") else text.removeprefix("%")
    number = read_number(bare)
    return None if number is None else Chance(number, bare != text)


def whole(text: str) -> str:
    """12 for the 12.0 that some programs write."""
    return re.sub(r"^(\d+)\.0+$", r"\1", text)


def squash(text: str) -> str:
    """The form in which headers, keys and labels match: any case, any spacing, 12.0 as 12."""
    return whole(fold(text).replace(" ", "").replace("’", "'").removesuffix("."))


def find_label(text: str, labels: tuple[str, ...], binary: bool) -> int | None:
    """The place of an outcome among a question's labels."""
    wanted = squash(text)
    if binary:
        return next((place for place, words in enumerate(NO_AND_YES) if wanted in words), None)
    squashed = [squash(label) for label in labels]
    return labels.index(text) if text in labels else squashed.index(wanted) if wanted in squashed else None
