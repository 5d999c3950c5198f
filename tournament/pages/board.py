"""The leaderboard, as a page and to embed. Both are rendered once for each version of the board."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import isclose
from operator import attrgetter
from typing import Any

from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from scoring.losses import BUILT_INS
from scoring.uncertainty import Luck, RankLuck
from tournament.caching import once
from tournament.leaderboard import Leaderboard, Row, leaderboard
from tournament.luck import rank_luck
from tournament.models import Visibility
from tournament.pages.rules import loss_notes
from tournament.unofficial import other_losses, unofficial_board
from tournament.visibility import Viewer, viewer_of

ROWS_PER_PAGE = 50
EMBEDDED_ROWS_PER_PAGE = 10
BOARD = "leaderboard/board.html"
EMBED_CODE = '<iframe src="{address}" title="{title}" width="720" height="720"></iframe>'
BOTS = {"bots": True, "people": False}


@dataclass(frozen=True)
class Line:
    """A line of the table: someone's row, or with none, a reference to compare with."""

    name: str
    mean_loss: float
    row: Row | None = None
    luck: Luck | None = None

    @property
    def answered_mean(self) -> float | None:
        """Only where skips make it differ."""
        differs = self.row and not isclose(self.row.answered_mean, self.mean_loss, abs_tol=1e-12)
        return self.row.answered_mean if self.row and differs else None


@require_safe
def leaderboard_page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    context: dict[str, Any] = {"tournament": viewer.tournament, "viewer": viewer}
    official = viewer.tournament.board.loss.name
    if (name := request.GET.get("loss") or official) == official:
        context["html"] = _rendered(request, viewer, BOARD, lambda: _official(request, viewer))
    else:
        try:
            context["html"] = render_to_string(BOARD, _unofficial(request, viewer, name), request)
        except ValidationError as error:
            context["problems"] = error.messages
    return render(request, "tournament/leaderboard.html", context)


@require_safe
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    """The same for everyone, so that a page which frames it learns nothing about the reader."""
    viewer = viewer_of(AnonymousUser(), slug)
    if viewer.tournament.visibility != Visibility.PUBLIC:
        raise Http404

    def context() -> dict[str, Any]:
        board, luck = leaderboard(viewer.tournament), rank_luck(viewer.tournament)
        return _table(request, viewer, board, luck, EMBEDDED_ROWS_PER_PAGE) | {"embedded": True}

    return HttpResponse(_rendered(request, viewer, "tournament/embed.html", context))


def _rendered(
    request: HttpRequest, viewer: Viewer, template: str, context: Callable[[], dict[str, Any]]
) -> str:
    board, entry = viewer.tournament.board, viewer.entry
    key = (template, board.version, board.loss.name, board.loss.description, get_language())
    return once(
        (*key, request.build_absolute_uri(), entry and entry.pk),
        lambda: render_to_string(template, context(), request),
    )


def _official(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    tournament = viewer.tournament
    context = _table(request, viewer, leaderboard(tournament), rank_luck(tournament), ROWS_PER_PAGE)
    # Which other losses are on offer can change while the board does not. The built-in ones always are.
    context["other_losses"] = [name for name in BUILT_INS if name != tournament.board.loss.name]
    if tournament.visibility == Visibility.PUBLIC:
        address = request.build_absolute_uri(reverse("embed", args=[tournament.slug]))
        context["embed_code"] = EMBED_CODE.format(address=address, title=_("Leaderboard"))
    return context | loss_notes(tournament, tournament.board.loss)


def _unofficial(request: HttpRequest, viewer: Viewer, name: str) -> dict[str, Any]:
    loss, board = unofficial_board(viewer.tournament, name)
    context = _table(request, viewer, board, None, ROWS_PER_PAGE) | loss_notes(viewer.tournament, loss)
    return context | {
        "unofficial": True,
        "other_losses": [loss.name for loss in other_losses(viewer.tournament)],
    }


def _table(
    request: HttpRequest, viewer: Viewer, board: Leaderboard, luck: RankLuck | None, size: int
) -> dict[str, Any]:
    search, group, who = (request.GET.get(name, "").strip() for name in ("q", "group", "who"))
    page = Paginator(board.rows(search, group, BOTS.get(who)), size).get_page(request.GET.get("page"))
    own_row = viewer.entry and board.row_of(viewer.entry.pk)
    pinned = [*_lines([own_row] if own_row else [], luck)]
    lines = _with_references([*_lines(page, luck)], board)
    return {
        "tournament": viewer.tournament,
        "loss": viewer.tournament.board.loss,
        "board": board,
        "entry_count": len(board.people),
        "page": page,
        "lines": lines,
        "pinned": pinned,
        "own_id": own_row and own_row.participant_id,
        "has_luck": luck is not None,
        "has_answered_means": any(line.answered_mean is not None for line in pinned + lines),
        "search": search,
        "group": group,
        "who": who,
        "filtered": search or group or who in BOTS,
    }


def _lines(rows: Iterable[Row], luck: RankLuck | None) -> Iterator[Line]:
    return (
        Line(row.name, row.mean_loss, row, luck.get(row.participant_id) if luck else None) for row in rows
    )


def _with_references(lines: list[Line], board: Leaderboard) -> list[Line]:
    """The two references stand among the ranked where their means put them."""
    if board.crowd_mean is None or board.uniform_mean is None:
        return lines
    by_mean = attrgetter("mean_loss")
    references = [Line(_("Crowd"), board.crowd_mean), Line(_("Always uniform"), board.uniform_mean)]
    ranked = [line for line in lines if line.row and line.row.rank]
    return [*heapq.merge(ranked, sorted(references, key=by_mean), key=by_mean), *lines[len(ranked) :]]
