"""What a viewer has answered, and what is left."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef

from tournament.models import Forecast, Question, State
from tournament.models.questions import QuestionQuerySet
from tournament.visibility import Viewer


def standing_forecasts(viewer: Viewer, questions: Collection[Question]) -> dict[int, Forecast]:
    """The viewer's newest forecast by question id, leaving out those withdrawn."""
    newest = Forecast.objects.newest(viewer.entry, questions) if viewer.entry else {}
    return {pk: forecast for pk, forecast in newest.items() if not forecast.withdrawn}


def unanswered(viewer: Viewer) -> QuestionQuerySet:
    """The open questions on which the viewer has never forecast."""
    questions = viewer.questions().in_state(State.OPEN)
    if not viewer.entry:
        return questions
    return questions.exclude(
        Exists(Forecast.objects.filter(question=OuterRef("pk"), participant=viewer.entry))
    )
