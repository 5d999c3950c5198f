"""The sheets of an xlsx workbook as rows of text."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from io import BytesIO
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tournament.sheets.limits import Limits, damaged, open_zip
from tournament.sheets.table.survey import SCALED, Findings, Survey


def read_sheets(data: bytes, name: str, limits: Limits) -> Iterator[tuple[str, Iterator[list[str]], str]]:
    """Each visible worksheet's title, its rows, and the fault, if any, for which they cannot be trusted."""
    with open_zip(data, name, limits) as archive:
        try:
            survey = Survey(archive, name, limits)
            workbook = CalamineWorkbook.from_filelike(BytesIO(data))
            for sheet in workbook.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                    found = survey.sheet(sheet.name)
                    fault = _unsaved(name, sheet.name, found) if found.unsaved else ""
                    yield sheet.name, _rows(workbook, sheet.name, found.formats), fault
        except (CalamineError, expat.ExpatError, LookupError, ValueError) as error:
            raise damaged(name) from error


def _unsaved(name: str, title: str, found: Findings) -> str:
    from xlsxwriter.utility import xl_rowcol_to_cell

    others = f" (and {found.unsaved - 1:,} more)" if found.unsaved > 1 else ""
    return (
        f"{name}, sheet “{title}”, cell {xl_rowcol_to_cell(*found.first_unsaved)}{others} has a formula "
        "whose result was never calculated, as happens when a script writes the file. Open it in a "
        "spreadsheet, recalculate (Ctrl+Shift+F9 in LibreOffice) and save it; or write values instead."
    )


def _rows(workbook: CalamineWorkbook, title: str, formats: dict[int, bytearray]) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
    if sheet.start is None:
        return iter(())
    margin = [""] * sheet.start[1]  # iter_rows keeps empty rows above the table, but not columns beside it.

    def as_text(index: int, values: list[object]) -> list[str]:
        values = [*margin, *values]
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        for column, kinds in formats.items():
            if (
                index < len(kinds)
                and kinds[index]
                and column < len(values)
                and type(values[column]) in (int, float)
            ):
                cells[column] = f"{Decimal(cells[column]).scaleb(2 if kinds[index] == SCALED else 0):f}%"
        return cells

    return (as_text(index, list(values)) for index, values in enumerate(sheet.iter_rows()))


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.isoformat() if isinstance(value, date) else str(value)
