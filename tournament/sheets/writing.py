"""Rows as CSV or xlsx, in which people's text stays text and numbers keep their precision."""

import csv
from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_table(rows: Rows, format: str) -> bytes:
    """A file whose first row is the header. Excel needs the byte-order mark to read a CSV file as UTF-8."""
    return xlsx_bytes(rows) if format == "xlsx" else csv_text(rows).encode("utf-8-sig")


def csv_text(rows: Rows) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def xlsx_bytes(rows: Rows) -> bytes:
    import xlsxwriter

    file = BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = workbook.add_format({"bold": True})
        for index, row in enumerate(rows):
            for column, cell in enumerate(row):
                if index == 0:
                    sheet.set_column(column, column, min(max(len(str(cell)) + 4, 14), 40))
                if isinstance(cell, str):  # Plain `write` would make formulas and links of some strings.
                    sheet.write_string(index, column, cell, None if index else bold)
                elif cell is not None:
                    sheet.write_number(index, column, cell)
    return file.getvalue()
