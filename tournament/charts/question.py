"""The charts on a question's page."""

from datetime import tzinfo

import numpy as np
from django.utils import dateformat
from django.utils.translation import gettext as _

from scoring.calibration import BINS
from scoring.crowd import Crowd
from tournament.charts import plots
from tournament.charts.plots import Axis, Figure, Mark, Plot, Series, points, spaced
from tournament.clock import from_micros
from tournament.formats import percent, thousands
from tournament.models import Question
from tournament.queries.answers import Answers
from tournament.templatetags.candor import moment

STYLES = [
    (plots.TEAL, plots.SOLID),
    (plots.ORANGE, plots.DASHED),
    (plots.BLUE, plots.DOTTED),
    (plots.PINK, plots.DASH_DOT),
]
MINUTE, DAY = 60_000_000, 86_400_000_000
# The shortest span, in microseconds, at which each format tells three evenly spaced moments apart.
TIME_FORMATS = [
    (300 * DAY, "M Y"),
    (3 * DAY, "j M"),
    (DAY // 2, "j M H:i"),
    (3 * MINUTE, "H:i"),
    (0, "H:i:s"),
]


def leading_outcomes(question: Question, probabilities: list[float]) -> list[int]:
    """The few outcomes that there is room for: what happened, and then the likeliest."""
    if question.is_binary:
        return [1]
    happened = question.resolution.outcome if question.resolution else None
    ranked = sorted(range(len(probabilities)), key=lambda k: (k != happened, -probabilities[k]))
    return ranked[: len(STYLES)]


def crowd_figure(question: Question, crowd: Crowd, zone: tzinfo) -> Figure | None:
    """None unless there are two moments to show."""
    shown = np.flatnonzero(~np.isnan(crowd.means[:, 0]))
    if len(shown) < 2:
        return None
    times, means, counts = crowd.times[shown[0] :], crowd.means[shown[0] :], crowd.counts[shown[0] :]
    outcomes = sorted(leading_outcomes(question, crowd.means[shown[-1]].tolist()))
    names = [question.outcomes[k] for k in outcomes]
    series = []
    for name, column, (colour, dashes) in zip(names, means.T[outcomes], STYLES, strict=False):
        steps = points(times.repeat(2)[1:], column.repeat(2)[:-1])
        series += [Series(name, steps, colour, dashes=dashes), Series("", steps[-1:], colour, Mark.DOT)]
    caption = _("The mean of the forecasts standing at each moment, up to the last change.")
    if len(question.outcomes) > len(STYLES):
        caption += " " + _("Only the leading outcomes are drawn.")
    return Figure(
        Plot(_time_axis(int(times[0]), int(times[-1]), zone), plots.percent_axis(_("Chance")), tuple(series)),
        alt=_("Line chart of the crowd's forecast over time."),
        caption=caption,
        columns=[_("Time"), *names, _("Forecasters")],
        rows=[
            [
                moment(from_micros(int(times[at])), zone),
                *map(percent, means[at, outcomes]),
                thousands(counts[at]),
            ]
            for at in spaced(len(times), plots.TABLE_ROWS)
        ],
    )


def main_outcome(question: Question, answers: Answers) -> int:
    return leading_outcomes(question, answers.standing.sum(axis=0).tolist())[0]


def spread_figure(question: Question, answers: Answers) -> Figure | None:
    if len(answers.standing) < 2:
        return None
    outcome = main_outcome(question, answers)
    counts = answers.histogram(outcome)
    low, median, high = map(percent, answers.quartiles[outcome])
    words = {"outcome": question.outcomes[outcome], "low": low, "median": median, "high": high}
    bars = Series("", points((np.arange(BINS) + 0.5) / BINS, counts), mark=Mark.BAR)
    chances = Axis(_("Chance given"), 0, 1, tuple((tick / 100, f"{tick}%") for tick in range(0, 101, 20)))
    return Figure(
        Plot(chances, plots.number_axis(_("Forecasters"), [0, *counts], whole=True), (bars,)),
        alt=_("Histogram of the chances given to “%(outcome)s”.") % words,
        caption=_(
            "The chance of “%(outcome)s” in each person's last forecast. "
            "The middle one was %(median)s, and the middle half lay from %(low)s to %(high)s."
        )
        % words,
        columns=[_("Chance given"), _("Forecasters")],
        rows=[[plots.band(k / BINS, (k + 1) / BINS), thousands(count)] for k, count in enumerate(counts)],
    )


def _time_axis(start: int, end: int, zone: tzinfo) -> Axis:
    pattern = next(pattern for shortest, pattern in TIME_FORMATS if end - start >= shortest)
    # Set in from the ends, where a long label would be cut off.
    ticks = [start + (end - start) * sixths // 6 for sixths in (1, 3, 5)]
    labels = [dateformat.format(from_micros(tick).astimezone(zone), pattern) for tick in ticks]
    return Axis(_("Time (%s)") % zone, start, end, tuple(zip(ticks, labels, strict=True)))
