"""The same forecasts under another loss. Such a board decides nothing."""

from django.core.exceptions import ValidationError
from django.http import Http404

from scoring.models import Loss
from scoring.timeline import Rules
from scoring.verdicts import require_usable, stored_findings
from tournament.models import State, Tournament
from tournament.queries.checking import READY_SLOTS, findings_in_turn
from tournament.queries.leaderboard import Leaderboard, leaderboard_under
from tournament.visibility import comparable_losses


def other_losses(tournament: Tournament) -> list[Loss]:
    """Those on offer. A typed loss must already be proved for these questions."""
    losses = comparable_losses(tournament).exclude(pk=tournament.board.loss_id)
    counts = _outcome_counts(tournament) if any(not loss.built_in for loss in losses) else set()
    return [loss for loss in losses if loss.built_in or _already_proved(loss, counts)]


def unofficial_board(tournament: Tournament, loss_name: str) -> tuple[Loss, Leaderboard]:
    """Http404 for a loss that is not on offer; ValidationError for one that cannot score these forecasts."""
    loss = next((loss for loss in other_losses(tournament) if loss.name == loss_name), None)
    if loss is None:
        raise Http404
    counts = _outcome_counts(tournament)
    findings_in_turn(loss.function, counts, READY_SLOTS)
    require_usable(loss.function, counts)
    official = tournament.board.rules
    try:
        return loss, leaderboard_under(tournament, Rules(loss.function, official.skips, official.coverage))
    except OverflowError as error:
        raise ValidationError(str(error)) from error


def _outcome_counts(tournament: Tournament) -> set[int]:
    return {*map(len, tournament.questions.in_state(State.RESOLVED).values_list("outcomes", flat=True))}


def _already_proved(loss: Loss, counts: set[int]) -> bool:
    return counts <= {count for count, finding in stored_findings(loss.function).items() if finding.usable}
