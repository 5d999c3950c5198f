"""Serving a chart as an image of its own."""

from collections.abc import Callable

from csp.constants import NONE, UNSAFE_INLINE
from csp.decorators import csp
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control

from tournament.charts.plots import Plot
from tournament.queries.caching import digest
from tournament.web import View

# For the views of charts. An image can load no stylesheet, so its own style is the one thing allowed.
image_policy: Callable[[View], View] = csp(
    {"default-src": [NONE], "style-src": [UNSAFE_INLINE], "frame-ancestors": [NONE]}
)


def svg_response(request: HttpRequest, plot: Plot | None) -> HttpResponse:
    """A browser may keep the image, but asks each time, so that who may see it is always checked."""
    from tournament.charts.drawing import draw

    if plot is None:
        raise Http404
    etag = f'"{digest(svg := draw(plot))}"'
    response = get_conditional_response(request, etag) or HttpResponse(svg, "image/svg+xml")
    response["ETag"] = etag
    patch_cache_control(response, private=True, no_cache=True)
    return response
