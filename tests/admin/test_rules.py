import pytest
from django.db import connection

from scoring import verdicts
from scoring.models import Board, Loss
from tests import make
from tournament.actions.resolutions import resolve

RULES = "t/spring/rules/"
ADD_LOSS = "scoring/loss/add/"


@pytest.fixture
def played(rain, cup, ann, bob):
    make.forecast(ann, rain, 0.7)
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    make.forecast(bob, rain, 0.9)
    resolve(rain, None, "Yes")
    resolve(cup, None, "B")


def test_rules_change_at_once_while_there_are_no_ranks(visit):
    assert visit(RULES).send(skips="field").saved
    assert Board.objects.get().skips == "field"


def test_the_moves_in_rank_are_shown_before_the_rules_change(visit, tournament, played):
    page = visit(RULES).send(skips="field")
    preview = page.response.context["preview"]
    assert [(move.after.name, move.gain) for move in preview["leaders"]] == [("Bob", 1), ("Ann", -1)]
    assert Board.objects.get().skips == "uniform"
    assert page.send(previewed=preview["seen"]).saved
    assert make.means(tournament) == pytest.approx({"Bob": 0.10, "Ann": 0.14})


def test_a_preview_does_not_cover_other_rules_or_a_later_resolution(visit, rain, played):
    page = visit(RULES).send(skips="field")
    seen = page.response.context["preview"]["seen"]
    assert not page.send(previewed=seen, skips="omit").saved
    resolve(rain, None, "No")
    assert not page.send(previewed=seen).saved
    assert Board.objects.get().skips == "uniform"


def test_an_improper_loss_is_refused_with_its_lie_and_plot(visit):
    page = visit(ADD_LOSS).send(name="absolute", formula="abs(q-y)", binary="on")
    assert "believes 70% expects 0.42 by reporting 70%, but 0.30 by reporting 100%" in page.errors["formula"]
    assert page.client.get(page.response.context["verdict"]["url"]).status_code == 200
    assert not Loss.objects.filter(name="absolute").exists()


@pytest.mark.parametrize(
    ("typed", "field"),
    [({"formula": "q^2"}, "formula"), ({"floor": "2"}, "floor"), ({"outcome_count": "51"}, "outcome_count")],
)
def test_a_malformed_loss_is_an_error_on_its_field(visit, typed, field):
    assert [*visit(ADD_LOSS).send(**{"name": "mine", "formula": "sum(q)"} | typed).errors] == [field]


def test_checking_shows_the_verdict_and_saves_nothing(visit):
    page = visit(ADD_LOSS).send(formula="sum((q-o)**2)/2", check="")
    assert "Strictly proper for 2 outcomes" in page.html
    assert not Loss.objects.filter(built_in=False).exists()


def test_a_typed_loss_is_proved_outside_any_transaction_and_then_for_each_use(
    transactional_db, visit, organiser, cup
):
    in_transaction = []

    def watch(execute, sql, *rest):
        if sql.startswith("INSERT") and verdicts.Verdict._meta.db_table in sql:
            # A bulk insert opens one block of its own.
            in_transaction.append(len(connection.atomic_blocks) > 1)
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        page = visit(f"{ADD_LOSS}?tournament=spring").send(name="mine", formula="(1-q[y])**2")
        assert page.response.url == f"/admin/{RULES}?loss=mine"
        assert "3 outcomes" in visit(f"{RULES}?loss=mine").send().errors["__all__"]
    assert in_transaction == [False, False]
    assert Loss.objects.get(name="mine").author == organiser
    assert Board.objects.get().loss.name == "brier"


def test_a_loss_in_use_can_only_be_copied(visit, organiser):
    mine = Loss.objects.create(name="mine", formula="sum((q-o)**2)/2", author=organiser)
    page = visit(f"scoring/loss/{mine.pk}/change/")
    assert page.send(description="Mine").saved
    assert visit(RULES).send(loss="mine").saved
    page.send(formula="sum((q-o)**2)")
    assert "Make a copy" in visit(f"scoring/loss/{mine.pk}/change/").html
    assert visit(f"{ADD_LOSS}?copy={mine.pk}").send(name="mine-too").saved
    assert [*Loss.objects.filter(built_in=False).values_list("formula", "description")] == [
        ("sum((q-o)**2)/2", "Mine")
    ] * 2


def test_only_an_unused_typed_loss_can_be_deleted(visit, organiser):
    for name in ("used", "unused"):
        Loss.objects.create(name=name, formula="sum((q-o)**2)/2", author=organiser)
    visit(RULES).send(loss="used")
    for loss in Loss.objects.filter(name__in=["used", "unused", "log"]):
        assert visit(f"scoring/loss/{loss.pk}/delete/").send().saved == (loss.name == "unused")
        assert Loss.objects.contains(loss) == (loss.name != "unused")
