import zipfile
from dataclasses import replace
from datetime import datetime
from io import BytesIO

import pytest
import xlsxwriter

from tournament.sheets.limits import UPLOAD, UnreadableFile
from tournament.sheets.table import read_table
from tournament.sheets.writing import write_table

CLEAN = "Name,Rain,Snow\nZoë O’Hara,70,20\nNULL,1,99\n"
CELLS = [["Name", "Rain", "Snow"], ["Zoë O’Hara", "70", "20"], ["NULL", "1", "99"]]


def cells(data, **options):
    table = read_table(data, "file", **options)
    return [table.header, *(row for _, row in table.rows())]


def workbook(fill):
    file = BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book, book.add_worksheet())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_separators_and_line_ends_read_alike(encoding, separator, line_end):
    assert cells(CLEAN.replace(",", separator).replace("\n", line_end).encode(encoding)) == CELLS


@pytest.mark.parametrize(
    "text",
    [
        "Spring contest\n\n" + CLEAN,
        "Spring contest,,\n,,\n" + CLEAN + ",,\n\n",
        "sep=,\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("NULL", " NULL\u00a0"),
        CLEAN + "Total,71,119\n",
        CLEAN.rstrip(),
    ],
)
def test_what_surrounds_the_table_is_passed_over(text):
    assert cells(text.encode()) == CELLS


def test_decimal_commas_do_not_hide_semicolons():
    assert cells(b"Rain;Snow\n0,7;0,2\n0,1;0,9\n") == [["Rain", "Snow"], ["0,7", "0,2"], ["0,1", "0,9"]]


def test_rows_are_numbered_as_in_a_spreadsheet():
    assert read_table(b'Title\n\na,b\n"two\nlines",1\n\nx,2\n', "file").numbers.tolist() == [4, 6]


def test_cells_shown_as_percentages_say_so():
    def fill(book, sheet):
        sheet.write_row(2, 1, ["built in", "custom", "literal", "plain", "when"])
        for column, (value, code) in enumerate([(0.7, 9), (0.075, "0.0 %"), (70, '0"%"'), (0.7, "0.0")], 1):
            sheet.write(3, column, value, book.add_format({"num_format": code}))
        sheet.write(3, 5, datetime(2026, 3, 4, 9, 30), book.add_format({"num_format": "d/m/yy h:mm"}))

    assert cells(workbook(fill))[1] == ["70%", "7.5%", "70%", "0.7", "2026-03-04T09:30:00"]


def test_the_sheet_with_the_expected_headers_is_read():
    def fill(book, sheet):
        sheet.write_row(0, 0, ["Read", "me", "first", "please"])
        book.add_worksheet("Data").write_column(0, 0, ["Name", "Ann"])

    assert cells(workbook(fill), recognises="Name".__eq__) == [["Name"], ["Ann"]]


def test_a_sheets_footer_and_rules_are_not_taken_for_cells():
    def fill(book, sheet):
        sheet.write_column(0, 0, ["Name", "Ann"])
        sheet.data_validation("A2", {"validate": "list", "source": ["Ann", "Bob"]})
        sheet.set_footer("Page &P")

    assert cells(workbook(fill)) == [["Name"], ["Ann"]]


def zipped(**members):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"<!doctype html><p>Sign in", "a web page"),
        (bytes(range(256)) * 20 + bytes(100), "not text"),
        (write_table(CELLS, "xlsx")[:-200], "cut short"),
        (zipped(letter="Dear all"), "not an xlsx workbook"),
        (CLEAN[:-5].encode(), "cut short"),
        (b'a,b\n1,"never closed\n2,3\n', "row 2: .* quotation mark"),
        (b"name,a,b\nAnn,1,1\nBob,0,7,\n", "row 3 has 4 cells"),
        (workbook(lambda _, sheet: [sheet.write("A1", 1), sheet.write("XFD1048576", 1)]), "stray value"),
        (
            workbook(lambda _, sheet: sheet.write_column(0, 0, ["x" * 30_000] * 7000)),
            "characters in its cells",
        ),
        (b"a,b\n" + b"," * 2_000_001, "row 2 is over the limit"),
        (b"a,b\n" + b'"x\n",' * 500_000, "row 2 is over the limit"),
        (b"a," * 20_000, "16,384 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        cells(data)


@pytest.mark.parametrize("limit", [{"size": 10}, {"unzipped": 10}, {"cells": 5}, {"values": 5}])
def test_a_file_past_a_limit_is_refused(limit):
    with pytest.raises(UnreadableFile, match="over the limit"):
        cells(write_table(CELLS, "xlsx"), limits=replace(UPLOAD, **limit))


def test_a_csv_file_alone_in_a_zip_is_read():
    assert cells(zipped(**{"Quiz.csv": CLEAN})) == CELLS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("ending", "noted"),
    [("7", "“7” in row 2, column “Rain”"), ("", "an empty cell"), ('"70"', ""), ("70\n", "")],
)
def test_a_last_cell_that_may_be_cut_is_pointed_out(ending, noted, encoding):
    notes = read_table(f"Name,Rain\nAnn,{ending}".encode(encoding), "file").notes
    assert [noted in note for note in notes] == [True] * bool(noted)


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_written_text_and_numbers_come_back_unchanged(format):
    names = ["=SUM(A1)", "{=A1}", "+1", "@home", "https://example.org", "<r>&</r>", "007", '李, "Li"']
    written = write_table([["name", "loss"], *([name, 1 / 3] for name in names)], format)
    assert cells(written)[1:] == [[name, "0.3333333333333333"] for name in names]


def test_a_formula_is_written_as_text():
    assert write_table([["=SUM(A1)", -0.5]], "csv").decode("utf-8-sig") == "'=SUM(A1),-0.5\n"
    with zipfile.ZipFile(BytesIO(write_table([["=SUM(A1)"]], "xlsx"))) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_utf_8_is_never_taken_for_windows_1252():
    assert cells("Name\n€uro\n€uro\n€uro\n".encode())[1] == ["€uro"]


def test_apostrophes_and_commas_in_headers_do_not_hide_semicolons():
    text = "Q0;\"Rain, snow; or hail?\";It's 3;It's 4\n70;0.73;0.64;0.24\n0.29;;;\n"
    assert cells(text.encode())[0] == ["Q0", "Rain, snow; or hail?", "It's 3", "It's 4"]


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_comma_in_every_row_is_not_the_separator(separator):
    rows = [["Name", "In May, will it rain?"], ["O'Hara", "0,54"], ["O'Hara", "0,91"]]
    assert cells("\n".join(map(separator.join, rows)).encode()) == rows
