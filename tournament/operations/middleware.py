import logging
import sqlite3

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)


class RequestSizeMiddleware(MiddlewareMixin):
    """Django's own limit leaves files out, and only organisers have any to send."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        declared = str(request.META.get("CONTENT_LENGTH", ""))
        size, limit = int(declared) if declared.isdecimal() else 0, settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size <= limit or (size <= settings.LARGEST_REQUEST and request.user.is_staff):
            return None
        advice = _(
            "A request can hold %(form)d MB, and an organiser's file %(file)d MB. Nothing was changed."
        )
        megabytes = {"form": limit // 10**6, "file": (settings.LARGEST_REQUEST - limit) // 10**6}
        return _refusal(request, 413, _("That is too large to send"), advice % megabytes)


class OutageMiddleware(MiddlewareMixin):
    """A full disk, or a database or cache that is down, will pass: say so, and ask for another try."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        from redis import RedisError

        if not isinstance(error, OperationalError | InterfaceError | sqlite3.OperationalError | RedisError):
            return None
        logger.error("Storage failed during %s %r", request.method, request.path, exc_info=error)
        advice = _(
            "What you sent may not have been saved. Please send it again in a moment; twice does no harm."
        )
        response = _refusal(request, 503, _("The site cannot reach its data just now"), advice)
        response["Retry-After"] = "5"
        return response


def _refusal(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": f"{title}. {advice}"}, status=status)
    # Rendered without the request, as showing who is signed in would need the database.
    page = render_to_string("refused.html", {"status": status, "title": title, "advice": advice})
    return HttpResponse(page, status=status)
