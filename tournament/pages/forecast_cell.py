"""A forecast in the space of a table cell. Outcomes given no chance are left out."""

from django.utils.html import format_html_join
from django.utils.translation import gettext as _

from scoring.timeline import Floats
from tournament.charts.question import leading_outcomes
from tournament.formats import percent
from tournament.models import Question

PLACES = 2


def in_brief(question: Question, forecast: Floats | None) -> str:
    if forecast is None:
        return ""
    chances = forecast.tolist()
    shown = sorted(leading_outcomes(question, chances))
    rest = min(sum(chance for k, chance in enumerate(chances) if k not in shown), 1)
    named = [(chances[k], question.outcomes[k]) for k in shown]
    if not question.is_binary:
        named = [(chance, label) for chance, label in [*named, (rest, _("others"))] if chance]
    pairs = [(percent(chance, PLACES), label) for chance, label in named]
    return format_html_join(", ", '{}\N{NO-BREAK SPACE}<span class="muted small">{}</span>', pairs)
