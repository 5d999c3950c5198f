"""A forecast in the space of a table cell."""

from scoring.timeline import Floats
from tournament.charts.question import leading_outcomes
from tournament.models import Question
from tournament.templatetags.candor import percent

# As given, to a precision that nobody types.
PLACES = 2


def in_brief(question: Question, forecast: Floats | None) -> list[tuple[str, str]]:
    """Pairs of percentage and outcome, for partials/report.html."""
    if forecast is None:
        return []
    chances = forecast.tolist()
    return [
        (percent(chances[k], PLACES), question.outcomes[k])
        for k in sorted(leading_outcomes(question, chances))
    ]
