"""The table of teams or class sections."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.queries.groups import group_table
from tournament.queries.leaderboard import leaderboard
from tournament.visibility import viewer_of

GROUPS_PER_PAGE = 50


@require_safe
def groups(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    tournament = viewer.tournament
    page = Paginator(group_table(tournament), GROUPS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"tournament": tournament, "viewer": viewer, "board": leaderboard(tournament), "page": page}
    return render(request, "tournament/groups.html", context)
