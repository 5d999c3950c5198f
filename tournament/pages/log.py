"""A tournament's public log."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.visibility import viewer_of
from tournament.web import page_of

LINES_PER_PAGE = 50


@require_safe
def log_page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    page = page_of(request, viewer.log(), LINES_PER_PAGE)
    context = {"tournament": viewer.tournament, "viewer": viewer, "page": page}
    return render(request, "tournament/log.html", context)
