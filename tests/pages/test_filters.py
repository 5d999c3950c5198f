from datetime import UTC, datetime

import pytest

from tournament.formats import loss, percent
from tournament.templatetags.candor import markdown, moment


@pytest.mark.parametrize(
    ("probability", "shown"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.7, "70%"),
        (1 - 0.7, "30%"),
        (0.705, "70.5%"),
        (1 / 3, "33.3%"),
        (0.001, "0.1%"),
        (0.00004, "0.004%"),
        (0.999, "99.9%"),
        (0.99996, "99.996%"),
        (1e-300, "1e-298%"),
        (None, "–"),
        (float("nan"), "–"),
    ],
)
def test_a_percentage_never_looks_more_certain_than_it_is(probability, shown):
    assert percent(probability) == shown


def test_whole_percentages_keep_a_small_doubt():
    assert [percent(p, 0) for p in (0.004, 0.456, 0.996)] == ["0.4%", "46%", "99.6%"]


@pytest.mark.parametrize(
    ("value", "shown"),
    [(0.09, "0.0900"), (-1e-17, "0.0000"), (1e-6, "1.0e−06"), (-2, "−2.0000"), (None, "–")],
)
def test_losses_line_up_and_a_small_one_is_not_shown_as_zero(value, shown):
    assert loss(value) == shown


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        ("Pacific/Auckland", "16 Jan 2030, 01:00 NZDT"),
        ("America/Los_Angeles", "15 Jan 2030, 04:00 PST"),
        ("Asia/Dubai", "15 Jan 2030, 16:00 UTC+04"),
    ],
)
def test_a_time_names_its_zone(zone, shown):
    html = moment(datetime(2030, 1, 15, 12, tzinfo=UTC), zone)
    assert html == f'<time datetime="2030-01-15T12:00:00+00:00" data-local>{shown}</time>'


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("<script>alert(1)</script>", "<script"),
        ("![chart](https://example.org/pixel.png)", "<img"),
        ("[click](javascript:alert(1))", "href"),
        ("# Heading", "<h1"),
        ("| a |\n|--:|\n| 1 |", "style="),
    ],
)
def test_markdown_cannot_run_track_or_restyle(text, forbidden):
    assert forbidden not in markdown(text)


def test_markdown_keeps_emphasis_and_links():
    assert markdown("*See* [this](https://example.org)") == (
        '<p><em>See</em> <a href="https://example.org" rel="nofollow ugc noreferrer">this</a></p>\n'
    )
