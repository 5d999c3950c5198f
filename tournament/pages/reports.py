"""A forecast in the space of a table cell."""

from django.utils.html import format_html_join
from django.utils.translation import gettext as _

from scoring.timeline import Floats
from tournament.charts.question import leading_outcomes
from tournament.models import Question
from tournament.templatetags.candor import percent

PLACES = 2


def in_brief(question: Question, forecast: Floats | None) -> str:
    if forecast is None:
        return ""
    chances = forecast.tolist()
    shown = sorted(leading_outcomes(question, chances))
    pairs = [(percent(chances[k], PLACES), question.outcomes[k]) for k in shown]
    if len(shown) < len(chances) and not question.is_binary:
        pairs.append(
            (percent(min(sum(p for k, p in enumerate(chances) if k not in shown), 1), PLACES), _("others"))
        )
    return format_html_join(", ", '{}\N{NO-BREAK SPACE}<span class="muted small">{}</span>', pairs)
