from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, include, path, re_path
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from tournament.api import forecasts, organising, questions, tournaments
from tournament.api.errors import handle_refusals, refusal, refusing_unknown_filters
from tournament.api.wire import DecimalParser, Renderer

View = Callable[..., HttpResponse]


class Reference(DocsBase):
    """Swagger UI from ninja's static files. Its own page uses a CDN unless it is an installed app."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **parameters: Any) -> HttpResponse:
        options = {
            "url": self.get_openapi_url(api, parameters),
            "defaultModelsExpandDepth": 0,
            "validatorUrl": None,
        }
        return render(request, "api/reference.html", {"title": api.title, "options": options})


api = NinjaAPI(
    title="Candor API",
    version="1",
    description="Forecast, read leaderboards and run tournaments from a script. Probabilities are fractions"
    " from 0 to 1, and times are ISO 8601.\n\n## Tokens\n\nPublic tournaments can be read without a token."
    " For the rest, make one on your account page and enter it under **Authorize**.",
    urls_namespace="api",
    parser=DecimalParser(),
    renderer=Renderer(),
    docs=Reference(),
)
handle_refusals(api)
api.add_decorator(refusing_unknown_filters)
for module in (tournaments, questions, forecasts, organising):
    api.add_router("tournaments", module.router)


@csrf_exempt
def unknown_address(request: HttpRequest) -> HttpResponse:
    return refusal(404, _("The API has no such address, and none that ends in a slash. See /api/v1/docs."))


def wrong_method_in_json(view: View) -> View:
    """Ninja answers a wrong method in plain text, before any exception handler."""

    @wraps(view)
    def wrapped(request: HttpRequest, **parameters: Any) -> HttpResponse:
        response = view(request, **parameters)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = refusal(405, _("This address takes only %s.") % allowed)
            response["Allow"] = allowed
        return response

    return wrapped


def _patterns() -> list[URLPattern]:
    # Ninja needs its root in order to reverse addresses, but would answer there with an HTML page.
    patterns = [pattern for pattern in api.urls[0] if isinstance(pattern, URLPattern)]
    for pattern in patterns:
        pattern.callback = (
            unknown_address if pattern.name == "api-root" else wrong_method_in_json(pattern.callback)
        )
    return patterns


urlpatterns = [
    path("v1/", include((_patterns(), "ninja"), namespace=api.urls_namespace)),
    re_path("", unknown_address, name="api-unknown"),
]
