"""Changes that rescore a whole tournament: its rules, and who is disqualified.

The scoring is done outside the write transaction, so people can go on submitting meanwhile.
"""

from collections.abc import Callable, Iterator

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from scoring import resolution
from scoring.models import Board, Loss
from scoring.timeline import Rules, Skips
from scoring.verdicts import require_already_proved, require_usable
from tournament.actions.log import Kind, record
from tournament.models import Participant, Tournament, User
from tournament.queries.rescoring import fresh_scores, resolved_questions

ATTEMPTS = 5
REASON_LENGTH = 500


def check_rules(tournament: Tournament, loss: Loss, skips: str, coverage: int) -> Rules:
    """Refuse rules that the tournament cannot use. Call it outside any transaction."""
    board = Board(loss=loss, skips=skips, coverage=coverage)
    board.clean_fields()
    require_usable(loss.function, _outcome_counts(tournament, loss))
    return board.rules


def change_rules(tournament: Tournament, actor: User | None, loss: Loss, skips: str, coverage: int) -> None:
    rules = check_rules(tournament, loss, skips, coverage)

    def apply(board: Board) -> None:
        lock_unchanged(loss)
        require_already_proved(loss.function, _outcome_counts(tournament, loss))
        if changes := [*_describe_changes(board, loss, skips, coverage)]:
            record(tournament, actor, Kind.RULES, " ".join(changes))
        board.loss, board.skips, board.coverage = loss, skips, coverage
        board.save()

    _rescore(tournament, apply, rules=rules)


def lock_unchanged(loss: Loss) -> None:
    """Keep a loss that was checked from being edited before a board starts to use it."""
    current = Loss.objects.select_for_update(no_key=True).filter(pk=loss.pk).first()
    if current is None or current.function != loss.function:
        raise ValidationError(_("Someone has just changed that loss. Please try again."))


def disqualify(entry: Participant, actor: User | None, reason: str) -> None:
    _set_disqualified(entry, actor, reason, disqualified=True)


def reinstate(entry: Participant, actor: User | None, reason: str) -> None:
    _set_disqualified(entry, actor, reason, disqualified=False)


def _set_disqualified(entry: Participant, actor: User | None, reason: str, *, disqualified: bool) -> None:
    if not 0 < len(reason.strip()) <= REASON_LENGTH:
        raise ValidationError(
            {"reason": _("Give a reason for the public log, in up to %d characters.") % REASON_LENGTH}
        )

    def apply(board: Board) -> None:
        if Participant.objects.filter(pk=entry.pk, disqualified=not disqualified).update(
            disqualified=disqualified
        ):
            kind = Kind.DISQUALIFIED if disqualified else Kind.REINSTATED
            record(entry.tournament, actor, kind, reason.strip(), participant=entry)

    _rescore(entry.tournament, apply, disqualifying={entry.pk: disqualified})
    entry.disqualified = disqualified


def rebuild(tournament: Tournament) -> None:
    """Replace the stored scores and standings with what the forecasts give."""
    _rescore(tournament, lambda board: None)


def _rescore(
    tournament: Tournament,
    apply: Callable[[Board], None],
    rules: Rules | None = None,
    disqualifying: dict[int, bool] | None = None,
) -> None:
    for _attempt in range(ATTEMPTS):
        seen = Board.objects.select_related("loss").get(pk=tournament.board_id)
        status = dict.fromkeys(tournament.disqualified_ids(), True) | (disqualifying or {})
        excluded = [pk for pk, disqualified in status.items() if disqualified]
        scores = fresh_scores(resolved_questions(tournament), rules or seen.rules, excluded)
        with transaction.atomic():
            board = resolution.lock(seen.pk)
            if board.scores_version == seen.scores_version:
                apply(board)
                resolution.rebuild(board, scores)
                tournament.board = board
                return
    raise ValidationError(
        _("Questions kept being resolved during the rescoring. Nothing changed; please try again.")
    )


def _outcome_counts(tournament: Tournament, loss: Loss) -> set[int]:
    return (tournament.outcome_counts() if tournament.pk else None) or {loss.outcome_count}


def _describe_changes(board: Board, loss: Loss, skips: str, coverage: int) -> Iterator[str]:
    if board.loss != loss:
        yield _("The loss went from %(old)s to %(new)s.") % {
            "old": board.loss,
            "new": f"{loss}, {loss.formula}",
        }
    if board.skips != skips:
        yield _("For a skipped question, the rule is now: %s.") % str(Board.SKIPS[skips]).lower()
    if skips == Skips.OMIT and (board.skips, board.coverage) != (skips, coverage):
        yield _("A rank needs answers to %d%% of the resolved weight.") % coverage
