"""Expected loss against the report, and the verdict that goes with it, for /losses/ and the admin."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np
from django.core import signing
from django.urls import reverse
from django.utils.translation import gettext as _

from scoring.expectation import Sweep, sweep
from scoring.losses import LossFunction
from scoring.propriety import Finding
from scoring.timeline import Floats
from tournament.charts import plots
from tournament.charts.plots import Figure, Mark, Plot, Series, points
from tournament.formats import loss as shown
from tournament.formats import percent

SALT = "candor.expected-loss"
PLACES = 4


class Curve(NamedTuple):
    """All that the image needs. It travels, signed, in the image's address, so drawing runs no formula."""

    title: str
    chances: list[float]
    expected: list[float]
    honest: int
    compared: int
    best: int

    def plot(self) -> Plot:
        line = points(self.chances, self.expected)
        compared = () if self.compared == self.honest else (line[self.compared],)
        series = (
            Series("", line, plots.BLUE),
            Series(_("Best report"), (line[self.best],), plots.ORANGE, Mark.RING),
            Series(_("Honest report"), (line[self.honest],), mark=Mark.DOT),
            Series(_("The other report"), compared, plots.PINK, Mark.SQUARE),
        )
        axes = plots.percent_axis(self.title), plots.number_axis(_("Expected loss"), self.expected)
        return Plot(*axes, tuple(one for one in series if one.points))


def signed_plot(token: str) -> Plot | None:
    try:
        return Curve(*signing.Signer(salt=SALT).unsign_object(token)).plot()
    except signing.BadSignature:
        return None


def verdict_context(
    loss: LossFunction,
    finding: Finding,
    belief: Sequence[float] | None = None,
    report: Sequence[float] | None = None,
) -> dict[str, Any]:
    """What partials/verdict.html needs, as `verdict`. Left to itself, it plots the finding's own example."""
    if finding.timed_out:  # Too heavy to evaluate in a web worker.
        return {"finding": finding}
    line = sweep(loss, *_pair(loss, finding, belief, report))
    expected, names = line.expected, outcome_names(finding.outcomes)
    honest, compared = line.honest, line.compared
    context = {
        "finding": finding,
        "belief": in_words(line.reports[honest]),
        "report": in_words(line.reports[compared]),
        "outcomes": [
            *zip(names, line.reports[honest], line.losses[honest], line.losses[compared], strict=True)
        ],
        "honest_loss": expected[honest],
        "compared_loss": expected[compared],
        "difference": expected[compared] - expected[honest],
    }
    if len(expected) > 1 and np.isfinite(expected).any():
        curve = _curve(line, _("Chance reported for %s") % names[line.outcome])
        token = signing.Signer(salt=SALT).sign_object(curve, compress=True)
        context["figure"] = _figure(line, curve, finding)
        context["url"] = f"{reverse('loss_chart')}?{urlencode({'curve': token})}"
    return context


def outcome_names(count: int) -> list[str]:
    return [_("No"), _("Yes")] if count == 2 else [f"y={y}" for y in range(count)]


def in_words(report: Floats) -> str:
    chances = [percent(chance, PLACES if len(report) <= 2 else 2) for chance in report.tolist()]
    return chances[-1] if len(report) <= 2 else f"({', '.join(chances)})"


def _pair(
    loss: LossFunction, finding: Finding, belief: Sequence[float] | None, report: Sequence[float] | None
) -> tuple[Floats, Floats]:
    count, floor, example = finding.outcomes, float(loss.floor), finding.witness or finding.tie

    def leaning(chance: float) -> Floats:
        """That chance on the last outcome and the rest shared out, within the floor."""
        if count == 1:
            return np.ones(1)
        rest = max((1 - max(chance, floor)) / (count - 1), floor)
        return np.array([*[rest] * (count - 1), 1 - rest * (count - 1)]).round(14)

    p, q = (example.p, example.q) if example else (leaning(0.7), leaning(0.4))
    given = np.array(belief or p, float), np.array(report or q, float)
    return given[0] / given[0].sum(), given[1] / given[1].sum()


def _curve(line: Sweep, title: str) -> Curve:
    expected = [float(f"{value:.11g}") for value in line.expected]
    return Curve(title, line.chances.round(4).tolist(), expected, line.honest, line.compared, line.best)


def _figure(line: Sweep, curve: Curve, finding: Finding) -> Figure:
    expected, honest = line.expected, line.expected[line.honest]
    words = {"best": in_words(line.reports[line.best]), "loss": shown(expected[line.best])}
    if line.best != line.honest:
        caption = _("The lowest point is %(loss)s, at a report of %(best)s, which is not the belief.") % words
    elif finding.witness:
        caption = _("No report drawn here visibly beats honesty, but the lie above does.")
    else:
        caption = _("No report drawn here beats the honest one, which expects %(loss)s.") % words
    if finding.outcomes > 2:
        caption += " " + _("The reports lie on one straight line, through the belief and the other report.")
    tenths = np.flatnonzero(np.isin(line.chances.round(12), np.arange(11) / 10))
    rows = np.union1d(tenths, [0, line.honest, line.compared, line.best, len(expected) - 1])
    return Figure(
        curve.plot(),
        alt=_("Line chart of expected loss against the report, with the honest and the best report marked."),
        caption=caption,
        columns=[curve.title, "L(p,p)", "L(p,q)", _("Difference")],
        rows=[
            [percent(line.chances[at], 2), shown(honest), shown(expected[at]), shown(expected[at] - honest)]
            for at in rows
        ],
    )
