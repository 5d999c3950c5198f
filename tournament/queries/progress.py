"""What a viewer has answered, and what is left."""

from collections.abc import Collection
from math import inf

from django.db.models import OuterRef

from tournament.clock import to_micros
from tournament.models import Forecast, Question, State
from tournament.models.questions import QuestionQuerySet
from tournament.visibility import Viewer


def standing_forecasts(viewer: Viewer, questions: Collection[Question]) -> dict[int, Forecast]:
    """The viewer's last word before the cutoff, by question id, unless that was to withdraw."""
    newest = Forecast.objects.newest(viewer.entry, questions) if viewer.entry else {}
    cutoffs = {question.pk: to_micros(question.cutoff) for question in questions if question.cutoff}
    if late := [pk for pk, forecast in newest.items() if forecast.at >= cutoffs.get(pk, inf)]:
        earlier = Forecast.objects.filter(participant=viewer.entry, question__in=late).order_by("at", "pk")
        newest = {pk: forecast for pk, forecast in newest.items() if pk not in late}
        newest |= {row.question_id: row for row in earlier if row.at < cutoffs[row.question_id]}
    return {pk: forecast for pk, forecast in newest.items() if not forecast.withdrawn}


def unanswered(viewer: Viewer) -> QuestionQuerySet:
    """The open questions on which the viewer has no standing forecast."""
    none_standing = Forecast.objects.none_standing(question=OuterRef("pk"), participant=viewer.entry)
    return viewer.questions().in_state(State.OPEN).filter(none_standing)
