"""What a workbook's XML says that calamine does not, from one streaming pass before calamine sees it.

calamine does not say which cells are shown as percentages, nor which formulas have no value. It also builds a
sheet's whole rectangle in memory, with a copy of the text in each cell, so both are bounded here.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from xml.parsers import expat
from zipfile import ZipFile

from tournament.sheets.limits import MB, Limits, UnreadableFile

MOST_CELLS = 12_000_000  # At 32 bytes each in calamine.
LARGEST_INDEX = 20 * MB  # The lists of sheets and styles, which are held whole.
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
LITERAL = re.compile(r'"[^"]*"|\\.')
SPACER = re.compile(r"[_*].|\[[^\]]*\]")
# 0% shows 0.7 as 70%, whereas 0"%" only writes the sign after 70.
PLAIN, SIGNED, SCALED = range(3)


@dataclass
class Findings:
    # For each column that has percentages, the format of each row down to the last of them.
    formats: dict[int, bytearray] = field(default_factory=lambda: defaultdict(bytearray))
    unsaved: int = 0  # Formulas with no value.
    first_unsaved: tuple[int, int] = (0, 0)  # Row and column.


class Survey:
    def __init__(self, archive: ZipFile, name: str, limits: Limits) -> None:
        self.archive, self.name, self.limits = archive, name, limits
        self.members = {member.filename.lower(): member for member in archive.infolist()}
        self.cells = self.characters = self.unzipped = 0
        self.paths = self._sheet_paths()
        self.formats = self._percent_styles()
        self.lengths = self._shared_lengths()
        # A script that cannot calculate asks for this, and may write 0 as every formula's value.
        self.is_uncalculated = any(
            each.get("fullCalcOnLoad") in ("1", "true")
            for each in self._elements("xl/workbook.xml", "calcPr")
        )

    def sheet(self, title: str) -> Findings:
        found = Findings()
        row = column = -1
        height = width = filled = 0
        cell: dict[str, str] = {}
        within = ""
        formula: tuple[int, int] | None = None  # The place of one whose value has yet to be seen.

        def end_cell() -> None:
            nonlocal formula
            # A spreadsheet saves the result "" as empty text.
            if formula and (self.is_uncalculated or (cell.get("t"), within) != ("str", "v")):
                found.first_unsaved = found.first_unsaved if found.unsaved else formula
                found.unsaved += 1
            formula = None

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, height, width, filled, cell, within, formula
            if formula and tag in ("c", "row"):
                end_cell()
            if tag == "c":
                cell, letters = attributes, attributes.get("r", "").rstrip("0123456789")
                column = _column_index(letters) if letters else column + 1
                row = int(attributes["r"][len(letters) :]) - 1 if letters else row
            elif tag in ("v", "is"):
                filled += 1
                if row >= height or column >= width or filled > height * width:
                    height, width = max(height, row + 1), max(width, column + 1)
                    self._check_area(max(height * width, filled))
                if kind := self.formats.get(cell.get("s", "0")):
                    formats = found.formats[column]
                    formats.extend(bytes(max(0, row + 1 - len(formats))))
                    formats[row] = kind
            elif tag == "row":
                row, column = int(attributes.get("r", row + 2)) - 1, -1
            elif tag == "f" and within == "c":  # Rules for validation have formulas too.
                formula = row, column
            within = tag if tag in ("c", "f", "v", "t") or not formula else within

        def text(content: str) -> None:
            nonlocal formula
            is_shared = within == "v" and cell.get("t") == "s" and content.strip()
            self.characters += self.lengths[int(content)] if is_shared else len(content)
            if formula and within in ("v", "t") and content.strip():
                formula = formula if self.is_uncalculated and content.strip() == "0" else None

        self._parse(self.paths[title], start, text)
        end_cell()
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
                codes[attributes["numFmtId"]] = SPACER.sub("", attributes["formatCode"][:255])
            elif (section, tag) == ("cellXfs", "xf"):
                styles.append(codes.get(attributes.get("numFmtId", ""), ""))

        self._parse("xl/styles.xml", start)
        return {
            str(index): SCALED if "%" in LITERAL.sub("", code) else SIGNED
            for index, code in enumerate(styles)
            if "%" in code
        }

    def _shared_lengths(self) -> list[int]:
        lengths = [0]

        def start(tag: str, attributes: dict[str, str]) -> None:
            if tag == "si":
                self.limits.check_values(self.name, len(lengths))
                lengths.append(0)

        def text(content: str) -> None:
            lengths[-1] += len(content)
            self.characters += len(content)

        self._parse("xl/sharedStrings.xml", start, text)
        self.characters = 0  # From here on they count once for each cell that uses them.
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
        member = self.members.get(path.lower())
        if member is None:
            return
        if not text and member.file_size > LARGEST_INDEX:
            raise UnreadableFile(f"{self.name} has too many styles or sheets. Save the table as CSV.")
        opened: list[str] = []

        def begin(tag: str, attributes: dict[str, str]) -> None:
            opened.append(tag)
            start(tag.rpartition(":")[2] if ":" in tag else tag, attributes)

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = begin, lambda _: opened.pop()
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, _refuse_entities
        with self.archive.open(member) as stream:
            while block := stream.read(MB):
                parser.Parse(block)
                self.unzipped += len(block)
                self.limits.check_unzipped(self.name, self.unzipped)
                self.limits.check_text(self.name, self.characters)
                # The parser keeps every open tag, every name, and the whole of an unfinished tag.
                if (
                    max(len(opened), len(parser.intern)) > 2000
                    or stream.tell() - parser.CurrentByteIndex > 4 * MB
                ):
                    raise ValueError(path)
        parser.Parse(b"", True)


def _refuse_entities(*declaration: object) -> None:
    raise ValueError(declaration)


@cache
def _column_index(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()))) - 1
