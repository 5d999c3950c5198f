"""Rules of visibility.py that the table of addresses does not reach."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from tests import make
from tournament.actions.questions import save_question
from tournament.actions.resolutions import close_early
from tournament.visibility import Viewer, viewer_of


@pytest.mark.parametrize("hiding", [{"draft": True}, {"opens": timezone.now() + timedelta(days=1)}])
def test_the_log_does_not_name_a_question_that_was_hidden_again(rain, cup, hiding):
    for question in (rain, cup):
        close_early(question, None)
    vars(rain).update(hiding)
    save_question(rain, None)
    assert [line.question for line in viewer_of(AnonymousUser(), "spring").log()] == [cup]


@pytest.mark.parametrize(
    ("display", "seen"),
    [("after_close", [False, False]), ("after_answer", [False, True]), ("always", [True, True])],
)
def test_the_live_crowd_follows_the_tournaments_choice(db, display, seen):
    tournament = make.tournament(crowd_display=display)
    question = make.question(tournament, "rain")
    assert [Viewer(tournament).sees_crowd(question, answered) for answered in (False, True)] == seen
