"""What a chart shows, as plain values. Names stay in the page's legend, so no image holds users' text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from scoring.timeline import Ints

WIDTH, HEIGHT = 480, 290
# Mid-tones, each with a contrast of 3:1 or more on both the light and the dark surface.
TEAL, ORANGE, BLUE, PINK, GREY = "#14958a", "#d0700f", "#4f86d9", "#d2559a", "#848b8b"
SOLID, DASHED, DOTTED, DASH_DOT = "none", "7 4", "2 3", "9 3 2 3"
TABLE_ROWS = 11

Point = tuple[float, float | None]


class Mark(StrEnum):
    LINE = "line"
    DOT = "dot"
    RING = "ring"
    SQUARE = "square"
    BAR = "bar"


class Series(NamedTuple):
    """A line breaks at a y of None. `counts` size dots and label them. One with no name has no legend."""

    name: str
    points: tuple[Point, ...]
    colour: str = TEAL
    mark: Mark = Mark.LINE
    dashes: str = SOLID
    counts: tuple[int, ...] = ()


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]


class Plot(NamedTuple):
    x: Axis
    y: Axis
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Figure:
    """For partials/chart.html. The table says what the image does, for those who cannot see it."""

    plot: Plot
    alt: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]

    @property
    def legend(self) -> list[Series]:
        return [series for series in self.plot.series if series.name]


def points(xs: Iterable[float], ys: Iterable[float]) -> tuple[Point, ...]:
    return tuple((float(x), float(y) if math.isfinite(y) else None) for x, y in zip(xs, ys, strict=True))


def spaced(length: int, most: int) -> Ints:
    """Up to `most` evenly spaced positions, the first and the last among them."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.int64)


def percent_axis(title: str) -> Axis:
    return Axis(title, 0, 1, tuple((tick / 100, f"{tick}%") for tick in range(0, 101, 25)))


def number_axis(title: str, values: Iterable[float], whole: bool = False) -> Axis:
    """Round ticks, about five, that take in all the finite values."""
    finite = [value for value in values if math.isfinite(value)] or [0]
    low, high = min(finite), max(finite)
    if high - low <= 1e-9 * abs(high) + 1e-300:
        margin = abs(high) / 4 or 1
        low, high = low - margin * (low != 0), high + margin
    rough = max((high - low) / 5, whole)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    ticks = [step * n for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
    return Axis(
        title, ticks[0], ticks[-1], tuple((tick, f"{tick:,.10g}".replace("-", "−")) for tick in ticks)
    )


def band(low: float, high: float) -> str:
    words = _("%(low)s to %(high)s") if high == 1 else _("%(low)s to under %(high)s")
    return words % {"low": f"{low:.0%}", "high": f"{high:.0%}"}
