"""The leaderboard, as a page and to embed. Both are rendered once for each version of the board."""

from collections.abc import Callable
from typing import Any

from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from scoring.losses import BUILT_INS
from tournament.models import Tournament
from tournament.pages.board_table import BoardTable
from tournament.queries.caching import once
from tournament.queries.leaderboard import leaderboard
from tournament.queries.loss_notes import loss_notes
from tournament.queries.luck import rank_luck
from tournament.queries.unofficial import other_losses, unofficial_board
from tournament.visibility import Viewer, may_be_embedded, viewer_of

ROWS_PER_PAGE = 50
EMBEDDED_ROWS_PER_PAGE = 10
EMBED_CODE = '<iframe src="{address}" title="{title}" width="720" height="720"></iframe>'


@require_safe
def leaderboard_page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    context: dict[str, Any] = {"tournament": viewer.tournament, "viewer": viewer}
    name = request.GET.get("loss", "")
    try:
        official = name in ("", viewer.tournament.board.loss.name)
        context |= _official(request, viewer) if official else _unofficial(request, viewer, name)
    except ValidationError as error:
        context["problems"] = error.messages
    return render(request, "tournament/leaderboard.html", context)


@require_safe
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]  # Its types allow a view no arguments.
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    """The same for everyone, so that a page which frames it learns nothing about the reader."""
    tournament = viewer_of(AnonymousUser(), slug).tournament
    if not may_be_embedded(tournament):
        raise Http404

    def rendered() -> str:
        table = BoardTable(tournament, leaderboard(tournament), rank_luck(tournament), embedded=True)
        context = table.context(request.GET, EMBEDDED_ROWS_PER_PAGE) | {"loss": tournament.board.loss}
        return render_to_string("tournament/embed.html", context, request)

    return HttpResponse(_kept(tournament, request.get_full_path(), rendered))


def _official(request: HttpRequest, viewer: Viewer) -> dict[str, str]:
    tournament, loss = viewer.tournament, viewer.tournament.board.loss
    table = BoardTable(tournament, leaderboard(tournament), rank_luck(tournament))

    def page() -> str:
        context = table.context(request.GET, ROWS_PER_PAGE) | {"loss": loss}
        return render_to_string("leaderboard/board.html", context, request)

    def notes() -> str:
        context = table.columns | loss_notes(tournament, loss)
        # Which other losses are on offer can change while the board does not. The built-in ones always are.
        context["other_losses"] = [name for name in BUILT_INS if name != loss.name]
        if may_be_embedded(tournament):
            address = request.build_absolute_uri(reverse("embed", args=[tournament.slug]))
            context["embed_code"] = EMBED_CODE.format(address=address, title=_("Leaderboard"))
        return render_to_string("leaderboard/notes.html", context)

    return {
        "table": table.pin(viewer.entry, _kept(tournament, request.get_full_path(), page)),
        "notes": _kept(tournament, request.build_absolute_uri(request.path), notes),
    }


def _unofficial(request: HttpRequest, viewer: Viewer, name: str) -> dict[str, str]:
    loss, board = unofficial_board(viewer.tournament, name)
    table = BoardTable(viewer.tournament, board)
    context = table.context(request.GET, ROWS_PER_PAGE) | loss_notes(viewer.tournament, loss)
    context |= {"unofficial": True, "other_losses": [other.name for other in other_losses(viewer.tournament)]}
    return {
        "table": table.pin(viewer.entry, render_to_string("leaderboard/board.html", context, request)),
        "notes": render_to_string("leaderboard/notes.html", context),
    }


def _kept(tournament: Tournament, address: str, rendered: Callable[[], str]) -> str:
    """`address` holds whatever the rendering takes from the request: the page and filters, or the host."""
    board = tournament.board
    return once((address, board.version, board.loss.name, board.loss.description, get_language()), rendered)
