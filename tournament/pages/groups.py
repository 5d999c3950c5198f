"""The table of teams or class sections."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.queries.groups import group_table
from tournament.queries.leaderboard import leaderboard
from tournament.visibility import viewer_of
from tournament.web import page_of

GROUPS_PER_PAGE = 50


@require_safe
def groups(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    tournament = viewer.tournament
    page = page_of(request, group_table(tournament), GROUPS_PER_PAGE)
    context = {"tournament": tournament, "viewer": viewer, "board": leaderboard(tournament), "page": page}
    return render(request, "tournament/groups.html", context)
