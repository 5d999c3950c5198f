"""What a viewer has answered, and what is left."""

from collections.abc import Collection
from math import inf, isnan

from django.db.models import OuterRef, Subquery

from tournament.clock import to_micros
from tournament.models import Forecast, Question, State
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


def unanswered_keys(viewer: Viewer) -> list[str]:
    """The open questions on which the viewer has no standing forecast."""
    own = Forecast.objects.filter(question=OuterRef("pk"), participant=viewer.entry).order_by("-at", "-pk")
    rows = (
        viewer.questions().in_state(State.OPEN).values_list("key", Subquery(own.values("probabilities")[:1]))
    )
    return [key for key, newest in rows if newest is None or isnan(newest[0])]
