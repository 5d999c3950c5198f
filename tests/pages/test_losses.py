import pytest
import time_machine
from django.core.cache import cache

from scoring.models import Loss, Verdict
from tests import make
from tests.pages.reading import text_of
from tournament.actions.losses import save_loss
from tournament.pages.loss_examples import EXAMPLES
from tournament.queries import checking
from tournament.queries.checking import TYPED_PER_MINUTE

pytestmark = pytest.mark.django_db

BRIER = "sum((q-o)**2)/2"
NEW = {"formula": "abs(q-y)**3", "binary": "on"}
# Verdict, L(p,p), L(p,q), their difference, and the best report.
LESSONS = {
    "expected-loss": ("strictly_proper", 0.21, 0.3, 0.09, 0.7),
    "brier-regret": ("strictly_proper", 0.21, 0.25, 0.04, 0.7),
    "absolute-error": ("improper", 0.42, 0.3, -0.12, 1),
    "absolute-error-low": ("improper", 0.42, 0.3, -0.12, 0),
    "one-outcome-misleads": ("strictly_proper", 0.21, 0.3, 0.09, 0.7),
    "report-independent": ("proper", 4.1, 4.1, 0, 0.3),
}


def test_anyone_can_follow_each_lesson(client):
    for key, (verdict, *numbers, best) in LESSONS.items():
        shown = client.get("/losses/", {"example": key}).context["verdict"]
        assert shown["finding"].verdict == verdict
        assert [shown["honest_loss"], shown["compared_loss"], shown["difference"]] == pytest.approx(numbers)
        assert {series.name: series.points[0][0] for series in shown["figure"].legend}["Best report"] == best
        assert client.get(shown["url"])["Content-Type"] == "image/svg+xml"
    assert EXAMPLES.keys() - LESSONS.keys() == {"one-outcome", "three-outcomes"}


def test_with_one_outcome_a_constant_is_strictly_proper(client):
    assert "Strictly proper for one outcome" in text_of(client.get("/losses/?example=one-outcome"))


def test_with_three_outcomes_the_plot_passes_through_the_lie(client):
    response = client.get("/losses/?example=three-outcomes")
    assert response.context["verdict"]["difference"] < 0
    assert "Improper for 3 outcomes" in text_of(response) and "which is not the belief" in text_of(response)


@pytest.mark.parametrize("belief", ["20 50 30", "20,50,30", "(20%, 50%, 30%)", "20,0; 50,0; 30,0"])
def test_a_belief_can_be_typed_in_the_usual_ways(client, belief):
    response = client.get("/losses/", {"formula": BRIER, "outcomes": 3, "belief": belief})
    assert response.context["verdict"]["honest_loss"] == pytest.approx(0.31)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"belief": "nan"}, "not a probability"),
        ({"belief": "120"}, "over 100%"),
        ({"belief": "%"}, "Give one percentage"),
        ({"report": "20 20 20", "outcomes": 3}, "add up to 60%"),
        ({"report": "70", "outcomes": 3}, "Give 3 percentages"),
        ({"outcomes": 51}, "less than or equal to 50"),
        ({"floor": "0.5"}, "must be below 1/2"),
        ({"formula": "(q-y)^2"}, "**"),
        ({"formula": "q.__class__"}, "^^^"),
        ({"formula": "q\0"}, "Null characters"),
    ],
)
def test_bad_input_is_explained_and_kept(client, fields, message):
    response = client.get("/losses/", {"formula": BRIER} | fields)
    assert message in text_of(response).split("Check and plot")[0]
    assert "verdict" not in response.context


def test_a_new_formula_needs_a_sign_in_even_if_someone_has_checked_it(client, client_of, ann):
    checked = Verdict.objects.count()
    assert client.get("/losses/", NEW).status_code == 403
    assert Verdict.objects.count() == checked
    assert "Improper for 2 outcomes" in text_of(client_of(ann).get("/losses/", NEW))
    assert client.get("/losses/", NEW).status_code == 403


def test_new_formulas_are_rate_limited_and_ready_ones_are_not(client_of, ann):
    with time_machine.travel("2030-01-01 00:00:30+00:00", tick=False):
        client = client_of(ann)
        replies = [client.get("/losses/", NEW) for _ in range(TYPED_PER_MINUTE + 1)]
        assert [reply.status_code for reply in replies[-2:]] == [200, 429]
        assert replies[-1]["Retry-After"] == "30"
        assert client.get("/losses/").status_code == 200


def test_a_chart_address_cannot_be_made_up(client):
    url = client.get("/losses/").context["verdict"]["url"]
    assert client.get(url.replace("curve=.", "curve=.A")).status_code == 404
    assert client.get("/losses/plot.svg", NEW).status_code == 404


def test_a_check_is_turned_away_while_every_slot_is_taken(client_of, ann, monkeypatch):
    monkeypatch.setattr(checking, "PATIENCE", 0)
    cache.set_many(dict.fromkeys(checking.TYPED_SLOTS, True))
    checked = Verdict.objects.count()
    assert client_of(ann).get("/losses/", NEW).status_code == 503
    assert Verdict.objects.count() == checked


def test_a_private_tournaments_loss_is_for_its_members(client, client_of, organiser, ann):
    save_loss(Loss(name="house-rule", formula="417*sum((q-o)**2)"))
    make.tournament("secret", organiser, loss="house-rule", visibility="private")
    assert "417*" in client_of(organiser).get("/losses/?loss=house-rule").text
    for outsider in (client, client_of(ann)):
        assert "house-rule" not in outsider.get("/losses/").text
        assert outsider.get("/losses/?loss=house-rule").status_code == 404
