"""How numbers, times and people's own text appear on a page."""

from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django import template
from django.core.paginator import Page
from django.utils.html import format_html, strip_tags
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from tournament.formats import NO_VALUE, is_missing, loss, percent, thousands, written
from tournament.models import Forecast, Question

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

register = template.Library()
register.filter(percent)
register.filter(loss)
register.filter(thousands)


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
    instant = when.astimezone(UTC).isoformat(timespec="seconds")
    text = written(when, ZoneInfo(zone) if isinstance(zone, str) else zone)
    return format_html('<time datetime="{}" data-local>{}</time>', instant, text)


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
def page_links(context: template.RequestContext, page: "Page[Any]", parameter: str) -> SafeString:
    """Links to the nearby pages, which keep the rest of the query. Ten `querystring` tags are much slower."""
    others = [(name, value) for name, value in context.request.GET.items() if name != parameter]
    address = escape(f"?{urlencode([*others, (parameter, '')])}")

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
