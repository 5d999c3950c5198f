import pytest

from tests.sheets.samples import MEANS, QUESTIONS, WIDE, means
from tournament.models import Question, State, Tournament

UNRESOLVED = "question\nWill it rain?\n"
EARLY = "key,question,opens,closes,known_at,outcome\n1,Rain?,2020-01-01,2020-03-01,2020-02-01,yes\n"


def test_usual_headers_in_any_case_are_understood(load):
    load(questions=" ID ;TITLE;Weight;Resolution;Notes\nrain;Will it rain?;2,5;0;x\nsnow;Snow?;;Annulled;\n")
    found = [(each.key, each.weight, each.outcome, each.state) for each in Question.objects.all()]
    assert found == [("rain", 2.5, "No", State.RESOLVED), ("snow", 1, None, State.ANNULLED)]


def test_a_question_that_will_take_forecasts_needs_a_timing(load, refusal):
    assert "--timing" in refusal(questions=UNRESOLVED)
    load("--timing", "final", questions=UNRESOLVED)
    assert (Question.objects.get().key, Question.objects.get().state) == ("1", State.OPEN)


def test_an_early_outcome_needs_a_timing_only_if_forecasts_have_times(load, refusal):
    assert "--timing" in refusal(questions=EARLY, forecasts="Name,Time,1\nAnn,2020-01-15,70\n")
    load(questions=EARLY, forecasts="Name,1\nAnn,70\n")
    assert Question.objects.get().timing == "final"


@pytest.mark.parametrize(("flags", "state"), [([], "closed"), (["--keep-open", "--timing=final"], "open")])
def test_a_question_that_comes_with_forecasts_is_closed_unless_kept_open(load, flags, state):
    load(*flags, questions=UNRESOLVED, forecasts="Name,1\nAnn,70\n")
    assert Question.objects.get().state == state


def test_what_a_later_import_leaves_out_stays_as_it_was(load):
    load("--public", "--loss=brier-sum", "--skips=field", questions=QUESTIONS, forecasts=WIDE)
    load(questions="key,weight,outcome\n1,3,\n")
    assert means()["Bob"] == pytest.approx(2 * (3 * 0.01 + 0.19) / 4)
    assert Tournament.objects.get().visibility == "public"


def test_a_changed_outcome_is_a_correction(load):
    load(questions=QUESTIONS, forecasts=WIDE)
    load(questions=QUESTIONS.replace("yes", "no"))
    assert means()["Ann"] == pytest.approx(MEANS["Ann"] + (0.49 - 0.09) / 2)
    assert Tournament.objects.get().log.first().kind == "corrected"


def test_the_admins_rules_hold_for_a_question_with_forecasts(load, refusal):
    load(questions=QUESTIONS, forecasts=WIDE)
    assert "Annul the question" in refusal(questions=QUESTIONS.replace("A|B|C", "B|A|C"))


def test_without_keys_a_row_never_overwrites_another_question(load, refusal):
    load("--timing=final", questions="question\nRain?\nSnow?\n")
    assert "Add a “key” column" in refusal(questions="question,outcome\nHail?,yes\n")
    load(questions="question,outcome\nSnow?,yes\nRain?,no\n")
    assert [(each.text, each.outcome) for each in Question.objects.all()] == [
        ("Rain?", "No"),
        ("Snow?", "Yes"),
    ]


def test_every_fault_is_named_at_once(refusal):
    rows = {
        "a,A?,X|x,,,,,,": "listed twice",
        "b,B?,,2020-02-01,2020-01-01,,,,": "close after it opens",
        "c,C?,,,,-1,,,": "above 0",
        "d,D?,X|Y,,,,Z,,": "“Z”: Write one of X, Y or annulled",
        "e,E?,,,,,yes,2999-01-01,": "in the future",
        "f,F?,,,someday,,,,": "not a date",
        "A,Again?,,,,,,,": "Row 2 has the same key",
        "g,,,,,,,,": "needs its text",
        "h,H?,,,,,,,averaged": "needs both",
        "k,K?,,,,#REF!,,,": "has an error",
        "i/j,I?,,,,,,,": "slash",
    }
    lines = refusal(
        questions="\n".join(["key,question,outcomes,opens,closes,weight,outcome,known_at,timing", *rows])
    )
    for number, cause in enumerate(rows.values(), 2):
        assert any(f"row {number}," in line and cause in line for line in lines.splitlines()), cause


@pytest.mark.parametrize(
    ("flag", "cause"), [("--loss=nonesuch", "no loss called"), ("--time-zone=Mars", "not a time zone")]
)
def test_a_bad_option_is_refused(refusal, flag, cause):
    assert cause in refusal(flag, questions=QUESTIONS)


def test_a_key_saved_as_a_decimal_is_its_whole_number(load):
    load(questions="key,question,outcome,timing\n1.0,Rain?,1.0,Final.\n")
    assert (Question.objects.get().key, Question.objects.get().outcome) == ("1", "Yes")


def test_with_no_file_an_empty_tournament_is_made(load):
    load("--dry-run", "--public", "--loss=log")
    assert not Tournament.objects.exists()
    load("--public", "--loss=log")
    assert list(Tournament.objects.values_list("visibility", "board__loss__name")) == [("public", "log")]
    assert "Nothing was new" in load("--public", "--loss=log")
