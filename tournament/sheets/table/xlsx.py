"""The sheets of an xlsx workbook as rows of text.

calamine reads the values. It does not say which cells are shown as percentages, and it builds a sheet's
whole rectangle in memory, so one streaming pass over the XML finds the former and bounds the latter.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import cache
from io import BytesIO
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tournament.sheets.limits import Limits, UnreadableFile, damaged, open_zip

MOST_CELLS = 12_000_000  # At 32 bytes each in calamine.
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
LITERAL = re.compile(r'"[^"]*"|\\.')
SPACER = re.compile(r"[_*].|\[[^\]]*\]")


def read_sheets(data: bytes, name: str, limits: Limits) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible worksheet's title and rows."""
    with open_zip(data, name, limits) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UnreadableFile(
                f"{name} is a zip file but not an xlsx workbook. Save the table as xlsx or CSV."
            )
        try:
            survey = _Survey(archive, name, limits)
            workbook = CalamineWorkbook.from_filelike(BytesIO(data))
            for sheet in workbook.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                    percentages = survey.percentages(sheet.name)
                    yield sheet.name, _rows(workbook, sheet.name, percentages)
        except (CalamineError, expat.ExpatError, LookupError, ValueError) as error:
            raise damaged(name) from error


def _rows(
    workbook: CalamineWorkbook, title: str, percentages: dict[int, dict[int, int]]
) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
    if sheet.start is None:
        return iter(())
    margin = [""] * sheet.start[1]  # iter_rows keeps empty rows above the table, but not columns beside it.

    def as_text(index: int, values: list[object]) -> list[str]:
        cells = margin + [value if isinstance(value, str) else _text(value) for value in values]
        for column, shift in percentages.get(index, {}).items():
            if column >= len(margin) and type(values[column - len(margin)]) in (int, float):
                cells[column] = f"{Decimal(cells[column]).scaleb(shift):f}%"
        return cells

    return (as_text(index, list(values)) for index, values in enumerate(sheet.iter_rows()))


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.isoformat() if isinstance(value, date) else str(value)


class _Survey:
    """What the workbook's XML says that calamine does not."""

    def __init__(self, archive: ZipFile, name: str, limits: Limits) -> None:
        self.archive, self.name, self.limits = archive, name, limits
        self.cells = self.characters = 0
        self.paths = self._sheet_paths()
        self.shifts = self._percent_styles()
        self.lengths = self._shared_lengths()

    def percentages(self, title: str) -> dict[int, dict[int, int]]:
        """By row and column, the places by which a cell shown with % has its decimal point moved."""
        found: dict[int, dict[int, int]] = defaultdict(dict)
        row = column = -1
        height = width = 0
        style, shared, in_value = "0", False, False

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, height, width, style, shared, in_value
            in_value = tag == "v"  # Formulas, page footers and the like have text too.
            if tag == "c":
                letters = attributes.get("r", "").rstrip("0123456789")
                column = _column_index(letters) if letters else column + 1
                row = int(attributes["r"][len(letters) :]) - 1 if letters else row
                style, shared = attributes.get("s", "0"), attributes.get("t") == "s"
            elif tag in ("v", "is"):
                if row >= height or column >= width:
                    height, width = max(height, row + 1), max(width, column + 1)
                    self._check_area(height * width)
                if style in self.shifts:
                    found[row][column] = self.shifts[style]
            elif tag == "row":
                row, column = int(attributes.get("r", row + 2)) - 1, -1

        def text(content: str) -> None:
            # One long string, used by many cells, is copied for each.
            if shared and in_value and content.strip():
                self.characters += self.lengths[int(content)]
                self.limits.check_unzipped(self.name, self.characters)

        self._parse(self.paths[title], start, text)
        self.cells += height * width
        return found

    def _check_area(self, area: int) -> None:
        most = min(self.limits.cells, MOST_CELLS)
        if self.cells + area > most:
            raise UnreadableFile(
                f"{self.name} is over the limit of {most:,} cells in a workbook. "
                "Delete any stray value far from the table, or save the table as CSV."
            )

    def _sheet_paths(self) -> dict[str, str]:
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {link["Id"]: link["Target"] for link in links}
        return {
            sheet["name"]: "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
            for sheet in self._elements("xl/workbook.xml", "sheet")
            for attribute, link in sheet.items()
            if attribute.endswith(":id")
        }

    def _percent_styles(self) -> dict[str, int]:
        codes = dict(BUILT_IN_FORMATS)
        styles: list[str] = []
        section = ""

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal section
            if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                section = tag
            elif (section, tag) == ("numFmts", "numFmt"):
                codes[attributes["numFmtId"]] = SPACER.sub("", attributes["formatCode"])
            elif (section, tag) == ("cellXfs", "xf"):
                styles.append(codes.get(attributes.get("numFmtId", ""), ""))

        self._parse("xl/styles.xml", start)
        # 0% shows 0.7 as 70%, whereas 0"%" only writes the sign after 70.
        return {
            str(index): 2 if "%" in LITERAL.sub("", code) else 0
            for index, code in enumerate(styles)
            if "%" in code
        }

    def _shared_lengths(self) -> list[int]:
        lengths = [0]

        def start(tag: str, attributes: dict[str, str]) -> None:
            if tag == "si":
                lengths.append(0)
                self._check_area(len(lengths))

        def text(content: str) -> None:
            lengths[-1] += len(content)

        self._parse("xl/sharedStrings.xml", start, text)
        return lengths[1:]

    def _elements(self, path: str, wanted: str) -> list[dict[str, str]]:
        found: list[dict[str, str]] = []
        self._parse(path, lambda tag, attributes: found.append(attributes) if tag == wanted else None)
        return found

    def _parse(
        self,
        path: str,
        start: Callable[[str, dict[str, str]], None],
        text: Callable[[str], None] | None = None,
    ) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda tag, attributes: start(_local(tag), attributes)
        parser.CharacterDataHandler = text
        for member in self.archive.namelist():
            if member.lower() == path.lower():
                with self.archive.open(member) as stream:
                    while block := stream.read(1 << 20):
                        parser.Parse(block)
                parser.Parse(b"", True)


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]


@cache
def _column_index(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()))) - 1
