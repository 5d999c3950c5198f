from io import BytesIO

import pytest
import xlsxwriter

from tests.sheets.samples import QUESTIONS, chances


def sheet(cells):
    return "Name;1\n" + "".join(f"P{row};{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["70", "1", "0"], [0.7, 0.01, 0]),
        (["0.7", "1", "0"], [0.7, 1, 0]),
        (["0,7", "25 %", ".5", "1e-3"], [0.7, 0.25, 0.5, 0.001]),
        (["19.", "70,5", "0.1%", "２０", "100"], [0.19, 0.705, 0.001, 0.2, 1]),
        (["70", "30", "99.5", "0.5"], [0.7, 0.3, 0.995, 0.005]),
        (["70", "NA", "#DIV/0!", "n/a", ""], [0.7]),
    ],
)
def test_the_scale_is_decided_once_for_the_file(load, cells, expected):
    load(questions=QUESTIONS, forecasts=sheet(cells))
    assert [chance for _, chance in chances()] == expected


def test_one_70_among_fractions_is_named_and_asked_about(load, refusal):
    files = {"questions": QUESTIONS, "forecasts": sheet(["0.7", "70", "0.2", "0.9"])}
    assert "“70” in row 3" in refusal(**files)
    assert "over 100%" in refusal("--scale", "fraction", **files)
    load("--scale", "percent", **files)
    assert chances()[:2] == [("P0", 0.007), ("P1", 0.7)]


def test_a_plain_1_among_marked_percentages_is_asked_about(refusal):
    assert "--scale" in refusal(questions=QUESTIONS, forecasts=sheet(["70%", "1"]))


def test_one_person_who_wrote_fractions_among_many_who_did_not_is_asked_about(refusal):
    rows = "".join(f"P{row},70,20,50,30\n" for row in range(20))
    reasons = refusal(questions=QUESTIONS, forecasts=f"Name,1,2 [A],2 [B],2 [C]\n{rows}Odd,0.7,0.2,0.5,0.3\n")
    assert "“0.7” in row 22" in reasons


def test_a_cell_shown_as_a_percentage_is_not_divided_again(load):
    file = BytesIO()
    with xlsxwriter.Workbook(file) as book:
        cells = book.add_worksheet()
        cells.write_column(0, 0, ["Name", "Ann", "Bob", "Cy"])
        cells.write_column(0, 1, [1, 70, 1])
        cells.write(3, 1, 0.7, book.add_format({"num_format": "0%"}))
    load(questions=QUESTIONS, forecasts=file.getvalue())
    assert chances() == [("Ann", 0.7), ("Bob", 0.01), ("Cy", 0.7)]


@pytest.mark.parametrize(
    "cells",
    [["7", "0", "10", "3"], ["1", "5", "4"], ["7,5", "2"], ["7.3", "0.4", "8.1"], [*"2468397531", "70"]],
)
def test_what_may_be_ratings_is_asked_about(refusal, cells):
    assert "ratings from 0 to 10" in refusal(questions=QUESTIONS, forecasts=sheet(cells))


@pytest.mark.parametrize(
    "cells", [["0.1", "2", "5", "1", "3"], ["1", "2", "5", "20"], [*"1251251253", "15"], ["5%", "2%", "3"]]
)
def test_percentages_of_rare_events_are_not_asked_about(load, cells):
    load(questions=QUESTIONS, forecasts=sheet(cells))
    assert chances()[-1][1] == int(cells[-1]) / 100


@pytest.mark.parametrize(
    ("scale", "expected"),
    [("percent", [0.01, 0.04, 0.3]), ("0-10", [0.1, 0.4, 0.3]), ("1-5", [0, 0.75, 0.3])],
)
def test_small_numbers_are_read_on_the_scale_that_is_stated(load, scale, expected):
    load("--scale", scale, questions=QUESTIONS, forecasts=sheet(["1", "4", "30%"]))
    assert [chance for _, chance in chances()] == expected


@pytest.mark.parametrize(("scale", "row"), [("0-10", "5,,5"), ("1-5", "3,,3")])
def test_ratings_may_be_shared_among_outcomes(load, refusal, scale, row):
    files = {"questions": QUESTIONS, "forecasts": f"Name,2 [A],2 [B],2 [C]\nAnn,{row}\n"}
    assert "add up" not in refusal(**files)
    load("--scale", scale, **files)
    assert chances("2") == [("Ann", 0.5)]


def test_a_column_of_ratings_among_percentages_is_pointed_out(load):
    said = load("--make-questions", forecasts="Rain?,How sure?\n70,4\n20,2\n55,5\n")
    assert "whole numbers up to 10, read as percentages: 2." in said
