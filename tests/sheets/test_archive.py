from datetime import timedelta
from decimal import Decimal
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from scoring.models import Loss
from tests import make
from tournament.actions import resolutions
from tournament.actions.forecasts import hide_rationale
from tournament.actions.log import Kind, record
from tournament.actions.participants import save_participant
from tournament.actions.rules import change_rules, disqualify
from tournament.models import Forecast, Participant, Rationale, Tournament
from tournament.queries.rescoring import verify
from tournament.sheets.archive import full_archive, public_archive
from tournament.sheets.exports import leaderboard_rows

SECRETS = [
    "ann@example.org",
    "Ann Real",
    "S123",
    "0.8125",
    "open thoughts",
    "rude words",
    "Draft?",
    "Soon?",
    "Invitee",
]


@pytest.fixture
def played(tournament, rain, cup, ann, bob):
    """A tournament with one of everything."""
    snow, void = make.question(tournament, "snow"), make.question(tournament, "void")
    make.question(tournament, "draft", text="Draft?", draft=True)
    make.question(tournament, "soon", text="Soon?", opens=timezone.now() + timedelta(days=1))
    make.forecast(ann, rain, 0.7, "Clouds")
    make.forecast(ann, cup, [0.33, 0.33, 0.33], "rude words")
    make.forecast(ann, snow, 0.8125, "open thoughts")
    for given in (0.4, None, 0.001):
        make.forecast(bob, rain, given)
    make.forecast(make.user("Cheat"), rain, 1)
    Participant.objects.filter(user=ann).update(
        email="ann@example.org", real_name="Ann Real", student_id="S123"
    )
    save_participant(Participant.objects.get(user=bob).named("=SUM(A1)"))
    save_participant(Participant(tournament=tournament, name="Invitee", claim_token="personal-link"))
    hide_rationale(Rationale.objects.get(text="rude words"))
    disqualify(Participant.objects.get(name="Cheat"), None, "Peeked")
    change_rules(tournament, None, tournament.board.loss, "field", 50)
    resolutions.resolve(cup, None, "B")
    resolutions.resolve(rain, None, "Yes")
    resolutions.annul(void, None)
    return Tournament.objects.get()


def members(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def edited(content, member, old, new):
    file, found = BytesIO(), members(content)
    assert old in found[member]
    with ZipFile(file, "w") as archive:
        for name, text in found.items():
            archive.writestr(name, text.replace(old, new) if name == member else text)
    return file.getvalue()


def log(tournament):
    return list(tournament.log.values_list("at", "kind", "text", "question__key", "participant__name"))


@pytest.mark.parametrize("flags", [[], ["--public"]])
def test_an_archive_gives_the_same_board_and_log(load, played, tmp_path, flags):
    before = log(played)
    call_command("export_tournament", "spring", tmp_path / "out.zip", *flags, stdout=StringIO())
    load(archive=(tmp_path / "out.zip").read_bytes())
    copy = Tournament.objects.get(slug="quiz")
    assert [*leaderboard_rows(copy)] == [*leaderboard_rows(played)]
    assert [row.movement for row in make.board(copy).rows()] == [
        row.movement for row in make.board(played).rows()
    ]
    assert "=SUM(A1)" in make.means(copy)
    assert log(copy)[1:] == before
    assert (copy.visibility, verify(copy)) == ("private", [])


def test_a_full_archive_loses_nothing(load, played):
    def everything(tournament):
        forecasts = Forecast.objects.filter(question__tournament=tournament).order_by("at")
        return [
            [(row.participant.name, row.question.key, row.at, str(row.probabilities)) for row in forecasts],
            list(forecasts.values_list("rationale__text", "rationale__hidden", "imported")),
            [(each.key, each.state, each.cutoff, each.outcome) for each in tournament.questions.all()],
            list(tournament.participants.order_by("pk").values_list("email", "real_name", "student_id")),
        ]

    load(slug="spring", forecasts="Name,Time,rain\nCy,2020-01-01,70\n")
    load(archive=full_archive(played, None))
    assert everything(Tournament.objects.get(slug="quiz")) == everything(played)


def test_the_public_archive_holds_nothing_private_or_hidden(played):
    public, full = (str(members(each)) for each in (public_archive(played), full_archive(played, None)))
    assert [secret for secret in SECRETS if secret in full] == SECRETS
    assert [secret for secret in SECRETS if secret in public] == []
    assert "Clouds" in public
    assert "personal-link" not in full


def test_taking_forecasts_that_are_still_hidden_is_logged(played, organiser):
    full_archive(played, organiser)
    assert played.log.get(kind="exported").actor == organiser
    resolutions.close_early(played.questions.get(key="snow"), None)
    full_archive(played, organiser)
    assert played.log.filter(kind="exported").count() == 1


def test_an_archive_is_imported_once_and_only_into_an_empty_tournament(load, refusal, played):
    archive = public_archive(played)
    load(archive=archive)
    assert "Nothing was new" in load(archive=archive)
    assert "already has questions" in refusal(slug="spring", archive=archive)


def test_an_empty_tournament_goes_round(load, tournament):
    load(archive=public_archive(tournament))
    assert Tournament.objects.get(slug="quiz").title == tournament.title


def test_a_loss_is_known_by_its_formula_and_not_its_name(load, played):
    load(archive=edited(public_archive(played), "tournament.json", '"floor": "0"', '"floor": "0.01"'))
    loss = Tournament.objects.get(slug="quiz").board.loss
    assert (loss.name, loss.floor, loss.built_in) == ("brier-2", Decimal("0.01"), False)
    assert Loss.objects.get(name="brier").floor == 0


def test_an_edited_or_damaged_archive_is_refused(refusal, played):
    archive = public_archive(played)
    for member, old, new, cause in [
        ("tournament.json", '"version": 1', '"version": 2', "format version 2"),
        ("tournament.json", "candor-archive", "other", "not a Candor archive"),
        ("tournament.json", played.board.loss.formula, "sum(abs(q-o))", "cannot be used"),
        ("tournament.json", '"field"', '"sometimes"', "sometimes"),
        ("forecasts.csv", "0.3 0.7", "0.9 0.7", "add up to 160%"),
        ("forecasts.csv", "0.3 0.7", "0.3 0.7 0.0", "damaged"),
        ("questions.json", '"outcome": "B"', '"outcome": "Z"', "not an outcome"),
        ("questions.json", '"key": "cup"', '"key": null', "damaged"),
        ("participants.json", '"id"', '"number"', "damaged"),
        ("log.json", "[", "{", "damaged"),
    ]:
        assert cause in refusal(archive=edited(archive, member, old, new))
    assert "cut short" in refusal(archive=archive[:-50])


def test_an_export_that_cannot_be_written_says_so(tournament, tmp_path):
    with pytest.raises(CommandError, match="Cannot write"):
        call_command("export_tournament", "spring", tmp_path / "absent" / "out.zip")


def test_the_public_archive_has_no_log_line_about_a_hidden_question(played):
    record(played, None, Kind.REOPENED, "About a draft", question=played.questions.get(key="draft"))
    assert "About a draft" in members(full_archive(played, None))["log.json"]
    assert "About a draft" not in members(public_archive(played))["log.json"]
