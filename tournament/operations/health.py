import logging
from collections.abc import Callable

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournament.models import Tournament

logger = logging.getLogger(__name__)

PROBES: dict[str, Callable[[], object]] = {
    "database": lambda: Tournament.objects.exists(),
    "cache": lambda: cache.set("healthz", True),
}


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    for name, probe in PROBES.items():
        try:
            probe()
        except Exception:
            logger.exception("The %s failed its health check", name)
            return HttpResponse(f"{name} unavailable\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
