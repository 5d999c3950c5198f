"""A tournament's rules in plain words, with examples worked by its own loss."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from scoring.losses import LossFunction
from scoring.verdicts import stored_findings
from tournament.queries.loss_notes import loss_notes
from tournament.visibility import SMALLEST_LIVE_CROWD, viewer_of

EXAMPLE_CHANCES = [0.5, 0.6, 0.7, 0.9, 0.99]


@require_safe
def rules_page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    loss = viewer.tournament.board.loss.function
    binary = stored_findings(loss).get(2)
    context = {
        "tournament": viewer.tournament,
        "viewer": viewer,
        "examples": _examples(loss) if binary and binary.usable else [],
        "organisers": viewer.tournament.organisers.order_by("pk"),
        "smallest_crowd": SMALLEST_LIVE_CROWD,
    }
    return render(
        request,
        "tournament/rules.html",
        context | loss_notes(viewer.tournament, viewer.tournament.board.loss),
    )


def _examples(loss: LossFunction) -> list[tuple[float, float, float]]:
    """A chance of Yes, and its loss if Yes happens and if No does."""
    chances = [chance for chance in EXAMPLE_CHANCES if 1 - chance >= loss.floor]
    return [*zip(chances, loss.score(chances, 1).tolist(), loss.score(chances, 0).tolist(), strict=True)]
