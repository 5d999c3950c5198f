from dataclasses import replace
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from tests.sheets.test_table import cells, workbook
from tournament.sheets.limits import UPLOAD, UnreadableFile


def with_cell(xml, uncalculated=False, before="", compression=ZIP_DEFLATED):
    """A workbook whose cell B2 is written as `xml`."""

    def fill(book, sheet):
        book.calc_on_load = uncalculated
        sheet.write_row(0, 0, ["Name", "Rain"])
        sheet.write_row(1, 0, ["Ann", 1])

    file = BytesIO()
    with ZipFile(BytesIO(workbook(fill))) as old, ZipFile(file, "w", compression) as new:
        for name in old.namelist():
            text = old.read(name).decode().replace('<c r="B2"><v>1</v></c>', xml)
            new.writestr(name, text.replace("<worksheet", before + "<worksheet"))
    return file.getvalue()


@pytest.mark.parametrize(
    ("xml", "uncalculated"),
    [
        ('<c r="B2"><f>7*10</f><v/></c>', True),
        ('<c r="B2"><f>7*10</f><v></v></c>', False),
        ('<c r="B2" t="str"><f>7*10</f></c>', False),
        ('<c r="B2"><f t="shared" si="0"/></c><c r="C2"><v>1</v></c>', False),
        ('<c r="B2"><f>7*10</f><v>0</v></c>', True),
    ],
)
def test_a_formula_that_was_never_calculated_is_refused(xml, uncalculated):
    with pytest.raises(UnreadableFile, match=r"“Sheet1”, cell B2 has a formula .* recalculate"):
        cells(with_cell(xml, uncalculated))


@pytest.mark.parametrize(
    ("xml", "uncalculated", "expected"),
    [
        ('<c r="B2"><f>7*10</f><v>70</v></c>', True, "70"),
        ('<c r="B2"><f>1-1</f><v>0</v></c>', False, "0"),
        ('<c r="B2" t="str"><f>""</f><v></v></c>', False, ""),
        ('<c r="B2" t="inlineStr"><f>"7"</f><is><t>7</t></is></c>', False, "7"),
    ],
)
def test_a_formula_is_read_as_its_saved_value(xml, uncalculated, expected):
    assert cells(with_cell(xml, uncalculated))[1] == ["Ann", expected]


def test_a_formula_on_a_sheet_that_is_not_read_does_no_harm():
    def fill(book, sheet):
        sheet.write_column(0, 0, ["Name", "Ann"])
        book.add_worksheet().write_formula("A1", "=1+1")

    assert cells(workbook(fill), recognises="Name".__eq__) == [["Name"], ["Ann"]]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"xml": "<a>" * 400_000 + "</a>" * 400_000}, "damaged"),
        ({"xml": "".join(f"<a{number}/>" for number in range(3000))}, "damaged"),
        ({"xml": f'<c x="{"x" * 6_000_000}"/>'}, "damaged"),
        ({"xml": "", "before": '<!DOCTYPE a [<!ENTITY b "c">]>'}, "damaged"),
        ({"xml": "", "compression": ZIP_BZIP2}, "unusual"),
        ({"xml": '<c r="B2"><v>1</v></c>' * 101}, "100 cells"),
        ({"xml": f'<c r="B2" t="inlineStr"><is><t>{"x" * 100_001}</t></is></c>'}, "characters"),
    ],
)
def test_what_would_fill_memory_is_refused_before_it_is_read(parts, cause):
    with pytest.raises(UnreadableFile, match=cause):
        cells(with_cell(**parts), limits=replace(UPLOAD, cells=100, size=100_000))
