"""A Plot as SVG that follows the reader's colour scheme and keeps its text legible at any width."""

from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import leather
from leather import theme

from tournament.charts.plots import HEIGHT, WIDTH, Axis, Mark, Plot, Series

# Inside an image, a media query measures the image. Margins leave room for the largest text.
STYLE = """
text { font: 11px Inter, system-ui, sans-serif; fill: #596366 }
.dots text { stroke: #fff; stroke-width: 3px; paint-order: stroke }
.tick line { stroke: #e2ded3 }
.bottom .tick line { stroke-opacity: 0.45 }
path { stroke-linejoin: round }
@media (max-width: 560px) { text { font-size: 13px } }
@media (max-width: 400px) { text { font-size: 17px } }
@media (prefers-color-scheme: dark) {
  text { fill: #a3adae }
  .dots text { stroke: #1a2224 }
  .tick line { stroke: #2e3a3d }
}
"""
theme.background_color = "none"
theme.margin = 0.0
theme.tick_font_char_width = 10
theme.tick_font_char_height = 4
theme.tick_size = 6
theme.axis_title_gap = 20
theme.legend_font_char_height = theme.legend_gap = 0
TOP, RIGHT, BOTTOM = 26, 26, 8
BAR_WIDTH = 32


class Span(leather.Scale):  # type: ignore[misc]
    """Linear between exact ends. leather's own scale moves its ends to suit ticks that it picks."""

    def __init__(self, axis: Axis) -> None:
        self.low, self.high = axis.low, axis.high

    def contains(self, value: float) -> bool:
        return True

    def project(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * ((value - self.low) / (self.high - self.low)), 1)


class Line(leather.Line):  # type: ignore[misc]
    def legend_to_svg(self, *_: Any) -> list[Element]:
        return []


class Dots(leather.Dots):  # type: ignore[misc]
    def __init__(self, series: Series) -> None:
        super().__init__(series.colour, radius=5)
        self.series = series

    def legend_to_svg(self, *_: Any) -> list[Element]:
        return []

    def to_svg(self, *arguments: Any) -> Element:
        group: Element = super().to_svg(*arguments)
        for dot in group:
            if self.series.mark == Mark.RING:
                dot.attrib |= {"r": "10", "fill": "none", "stroke": self.series.colour, "stroke-width": "2.5"}
            elif self.series.mark == Mark.SQUARE:
                dot.tag = "path"
                dot.set("d", f"M{dot.get('cx')} {dot.get('cy')}m-5-5h10v10h-10z")
        for dot, count in zip([*group], self.series.counts, strict=False):
            radius = 3 + 6 * (count / max(self.series.counts)) ** 0.5
            dot.set("r", f"{radius:.1f}")
            above = {"x": dot.attrib["cx"], "y": dot.attrib["cy"], "dy": f"{-radius - 3:.1f}"}
            SubElement(group, "text", above | {"text-anchor": "middle"}).text = f"{count:,}"
        return group


@lru_cache(maxsize=256)
def draw(plot: Plot) -> bytes:
    chart = leather.Chart()
    chart.set_x_scale(Span(plot.x))
    chart.set_y_scale(Span(plot.y))
    chart.set_x_axis(_axis(plot.x))
    chart.set_y_axis(_axis(plot.y))
    # leather refuses a chart with no data, so every chart gets a line of one point, which draws nothing.
    for series in (Series("", ((plot.x.low, plot.y.low),)), *plot.series):
        if any(y is not None for _, y in series.points):
            chart.add_series(*_layer(series))
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 {-TOP} {WIDTH} {HEIGHT}")
    SubElement(svg, "style").text = STYLE
    svg.append(chart.to_svg_group(WIDTH - RIGHT, HEIGHT - TOP - BOTTOM))
    return bytes(tostring(svg, "utf-8"))


def _axis(axis: Axis) -> leather.Axis:
    labels = dict(axis.ticks)
    return leather.Axis([*labels], lambda value, *_: labels[value], axis.title)


def _layer(series: Series) -> tuple[leather.Series, leather.Shape]:
    if series.mark == Mark.LINE:
        return leather.Series(series.points), Line(series.colour, 2.25, series.dashes)
    if series.mark == Mark.BAR:
        # leather's columns need an axis of words, so each bar is a wide stroke.
        strokes = [(x, end) for x, y in series.points for end in (0.0, y, None)]
        return leather.Series(strokes), Line(series.colour, BAR_WIDTH)
    return leather.Series(series.points), Dots(series)
