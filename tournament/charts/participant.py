"""The charts on a participant's page."""

import numpy as np
from django.utils.translation import gettext as _

from tournament.charts import plots
from tournament.charts.plots import Axis, Figure, Mark, Plot, Series, points, spaced
from tournament.formats import loss, percent, thousands
from tournament.queries.record import Record

MOST_POINTS = 200


def mean_figure(record: Record) -> Figure | None:
    if len(record) < 2:
        return None
    own, crowd, uniform = means = np.array(record.running_means())
    shown = spaced(len(record), MOST_POINTS)
    names = _("This participant"), _("Crowd"), _("Always uniform")
    ticks = plots.number_axis("", [0, len(record)], whole=True).ticks
    inside = tuple(tick for tick in ticks if 1 <= tick[0] <= len(record))
    return Figure(
        Plot(
            Axis(_("Questions resolved"), 1, len(record), inside),
            plots.number_axis(_("Mean loss"), means[:, shown].flat),
            (
                Series(names[2], points(shown + 1, uniform[shown]), plots.GREY, dashes=plots.DOTTED),
                Series(names[1], points(shown + 1, crowd[shown]), plots.ORANGE, dashes=plots.DASHED),
                Series(names[0], points(shown + 1, own[shown])),
                Series("", points([len(record)], own[-1:]), mark=Mark.DOT),
            ),
        ),
        alt=_("Line chart of mean loss after each resolution. It ends at %(own)s; the crowd's at %(crowd)s.")
        % {"own": loss(own[-1]), "crowd": loss(crowd[-1])},
        caption=_("The mean after each resolution. Lower is better, and it settles as questions add up."),
        columns=[_("Questions resolved"), *names],
        rows=[[thousands(at + 1), *map(loss, means[:, at])] for at in spaced(len(record), plots.TABLE_ROWS)],
    )


def reliability_figure(record: Record) -> Figure | None:
    if not (calibration := record.calibration):
        return None
    bins = calibration.bins
    counts = tuple(one.size for one in bins)
    dots = tuple((one.chance, one.frequency) for one in bins)
    return Figure(
        Plot(
            plots.percent_axis(_("Chance given")),
            plots.percent_axis(_("How often it happened")),
            (
                Series(_("Perfect calibration"), ((0, 0), (1, 1)), plots.GREY, dashes=plots.DOTTED),
                Series(_("Trend of the dots"), tuple(calibration.curve), plots.ORANGE),
                Series(_("Forecasts, and how many"), dots, mark=Mark.DOT, counts=counts),
            ),
        ),
        alt=_("Reliability diagram: chances given (%(count)s in all) against how often things happened.")
        % {"count": thousands(sum(counts))},
        caption=_(
            "Things given 70% should happen about 70% of the time, which puts their dot on the diagonal. "
            "A dot with a small count can land far from it by luck."
        ),
        columns=[_("Chance given"), _("Count"), _("On average"), _("Happened")],
        rows=[
            [plots.band(one.low, one.high), thousands(one.size), percent(one.chance), percent(one.frequency)]
            for one in bins
        ],
    )


FIGURES = {"mean": mean_figure, "reliability": reliability_figure}
