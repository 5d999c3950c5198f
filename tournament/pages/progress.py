"""What a viewer has answered, and what is left."""

from collections.abc import Collection
from math import isnan

from django.db.models import OuterRef, Subquery

from tournament.models import Forecast, Question, State
from tournament.visibility import Viewer


def standing_forecasts(viewer: Viewer, questions: Collection[Question]) -> dict[int, Forecast]:
    """The viewer's newest forecast by question id, leaving out those withdrawn."""
    newest = Forecast.objects.newest(viewer.entry, questions) if viewer.entry else {}
    for question in questions:
        if question.pk in newest:
            newest[question.pk].question = question  # So that asking whether it was late costs no query.
    return {pk: forecast for pk, forecast in newest.items() if not forecast.withdrawn}


def unanswered_keys(viewer: Viewer) -> list[str]:
    """The open questions on which the viewer has no standing forecast."""
    own = Forecast.objects.filter(question=OuterRef("pk"), participant=viewer.entry).order_by("-at", "-pk")
    rows = (
        viewer.questions().in_state(State.OPEN).values_list("key", Subquery(own.values("probabilities")[:1]))
    )
    return [key for key, newest in rows if newest is None or isnan(newest[0])]
