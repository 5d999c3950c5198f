import csv
from collections import defaultdict
from pathlib import Path

import pytest

from tests import make
from tests.sheets.samples import means
from tournament.models import Tournament
from tournament.sheets.archive import public_archive
from tournament.sheets.writing import write_table

DATA = Path(__file__).parents[3] / "shared" / "data"
# The weighted Brier scores that BuzzFeed News published for the 2016 US presidential election.
PUBLISHED = {"pec": 0.1169, "nyt": 0.1208, "kremp": 0.1210, "pollsavvy": 0.1219, "desart": 0.1279}
PUBLISHED |= {
    "predictwise_markets": 0.1272,
    "predictwise_overall": 0.1276,
    "dailykos": 0.1439,
    "huffpost": 0.1505,
}

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the real tournaments are not beside the checkout")


def files(name):
    return {kind: (DATA / name / f"{kind}.csv").read_bytes() for kind in ("questions", "forecasts")}


def rows(name, kind):
    return list(csv.DictReader((DATA / name / f"{kind}.csv").read_text().splitlines()))


def board(slug):
    return [
        (row.rank, row.name, row.mean_loss, row.answered)
        for row in make.board(Tournament.objects.get(slug=slug)).rows()
    ]


@pytest.mark.parametrize("name", ["election-2016", "good-judgment-2011"])
def test_every_rule_gives_the_expected_means_and_an_archive_the_same_board(load, name):
    expected = defaultdict(dict)
    for row in rows(name, "expected"):
        expected[row["loss"], row["skips"]][row["participant"]] = row
    for (loss, skips), people in expected.items():
        load("--loss", loss, "--skips", skips, **files(name))
        assert means() == pytest.approx(
            {who: float(row["mean_loss"]) for who, row in people.items()}, abs=1e-9, rel=0
        )
        assert {row[1]: row[3] for row in board("quiz")} == {
            who: int(row["answered"]) for who, row in people.items()
        }
    load(slug="copy", archive=public_archive(Tournament.objects.get()))
    assert board("copy") == board("quiz")


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_wide_copy_of_the_elections_last_forecasts_gives_the_published_scores(load, format):
    election = files("election-2016")
    last = defaultdict(dict)
    for row in sorted(rows("election-2016", "forecasts"), key=lambda row: row["time"]):
        last[row["participant"]][f"{row['question']} [{row['outcome']}]"] = float(row["probability"])
    headers = list(last["nyt"])
    wide = [["Name", *headers], *([name, *map(cells.get, headers)] for name, cells in last.items())]
    load(**election)
    load(slug="wide", questions=election["questions"], forecasts=write_table(wide, format))
    assert means("wide") == pytest.approx(means(), abs=1e-14)
    assert {name: round(mean, 4) for name, mean in means().items()} == PUBLISHED
