"""How numbers, times and people's own text appear on a page."""

from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from html import escape, unescape
from math import isnan
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django import template
from django.core.paginator import Page
from django.utils import dateformat
from django.utils.html import format_html, strip_tags
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from tournament.models import Forecast, Question

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

register = template.Library()

NO_VALUE = "–"


def is_missing(value: float | str | None) -> bool:
    return value is None or isinstance(value, str) or isnan(value)


@register.filter
def percent(probability: float, places: int = 1) -> str:
    """A probability as a percentage, with more places wherever rounding would make it look certain."""
    if is_missing(probability):
        return NO_VALUE
    exact = Decimal(f"{probability:.15g}") * 100
    if doubt := min(exact, 100 - exact):
        places = max(places, -doubt.adjusted())
    if places > 13:
        return f"{exact:.0e}%"
    return f"{exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP).normalize():f}%"


@register.filter
def loss(value: float, places: int = 4) -> str:
    """A loss to fixed places, so that a column lines up. One too small for that keeps two digits."""
    if is_missing(value):
        return NO_VALUE
    too_small = 1e-12 < abs(value) < 0.5 * 10**-places
    return (f"{value:.1e}" if too_small else f"{value:z.{places}f}").replace("-", "−")


@register.filter
def thousands(count: int) -> str:
    return f"{count:,}"


@register.filter
def bar(probability: float) -> SafeString:
    return span_bar(0, 0 if is_missing(probability) else probability)


def span_bar(start: float, width: float) -> SafeString:
    """Decorative. It is SVG because the content security policy forbids a style attribute."""
    rect = f'<rect x="{start:.1%}" width="{width:.1%}" height="100%"/>'
    return SafeString(f'<svg class="bar" aria-hidden="true">{rect}</svg>')


@register.filter
def moment(when: datetime | None, zone: tzinfo | str = UTC) -> str:
    """A time in the given zone, which is named. candor.js moves it to the reader's own zone."""
    if not when:
        return NO_VALUE
    local = when.astimezone(ZoneInfo(zone) if isinstance(zone, str) else zone)
    name = local.strftime("%Z")
    return format_html(
        '<time datetime="{}" data-local>{} {}</time>',
        when.astimezone(UTC).isoformat(timespec="seconds"),
        dateformat.format(local, "j M Y, H:i"),
        name if name.isalpha() else f"UTC{name}",
    )


@cache
def markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # This preset escapes HTML and refuses script links. An image would tell its host who is reading.
    return MarkdownIt("js-default", {"breaks": True}).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    """Anyone's Markdown, made safe. Its headings rank below the page's own."""
    parser = markdown_parser()
    tokens = parser.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3" if token.tag in ("h1", "h2") else "h4"
        for child in token.children or ():
            if child.type == "link_open":
                child.attrSet("rel", "nofollow ugc noreferrer")
    return SafeString(parser.renderer.render(tokens, parser.options, {}))


@register.filter
def excerpt(text: str) -> str:
    """The start of some Markdown, as plain text."""
    plain = unescape(strip_tags(markdown(text[:2000])))
    return Truncator(Truncator(plain).words(26)).chars(200)


@register.filter
def chances(question: Question, forecast: Forecast) -> Iterable[tuple[str, float]]:
    return zip(question.outcomes, forecast.probabilities.tolist(), strict=True)


@register.simple_tag(takes_context=True)
def page_links(context: template.RequestContext, page: "Page[Any]") -> SafeString:
    """Links to the nearby pages, which keep the rest of the query. Ten `querystring` tags are much slower."""
    others = [(name, value) for name, value in context.request.GET.items() if name != "page"]
    address = escape(f"?{urlencode([*others, ('page', '')])}")

    def link(number: int | str) -> str:
        if number == page.number:
            return f'<span aria-current="page">{number}</span>'
        return f'<a href="{address}{number}">{number}</a>' if isinstance(number, int) else "<span>…</span>"

    links = [*map(link, page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))]
    arrow = '<a href="{}{}" rel="{}" aria-label="{}">{}</a>'
    if page.has_previous():
        links.insert(0, arrow.format(address, page.number - 1, "prev", escape(_("Previous page")), "←"))
    if page.has_next():
        links.append(arrow.format(address, page.number + 1, "next", escape(_("Next page")), "→"))
    return SafeString(" ".join(links))
