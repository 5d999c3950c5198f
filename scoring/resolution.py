"""Storing outcomes, scores and standings. Writers hold `lock(board)` in the caller's transaction."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

import numpy as np

from scoring.models import Board, Resolution, StoredScores, StoredStandings, field_values
from scoring.standings import Standings, compute_standings
from scoring.timeline import QuestionScores

# Scores by the id of their resolution, in order of resolution.
ScoresByResolution = Mapping[int, QuestionScores]


@dataclass(frozen=True)
class Result:
    """An outcome with its scores, or an annulment with neither."""

    outcome: int | None = None
    known_at: datetime | None = None
    scores: QuestionScores | None = None


def lock(board_id: int) -> Board:
    # No join: after waiting for the lock, PostgreSQL would pair the new row with the old loss.
    return Board.objects.select_for_update(no_key=True).get(pk=board_id)


def touch(board_id: int) -> None:
    """Retire cached views of the board, after a change to what it shows."""
    Board.objects.filter(pk=board_id).update(version=uuid4())


def load_standings(board_id: int) -> Standings:
    stored = StoredStandings.objects.filter(pk=board_id).first()
    return stored.unpack() if stored else Standings()


def load_scores(board_id: int) -> ScoresByResolution:
    stored = StoredScores.objects.filter(resolution__board=board_id)
    # Sorted here, as a database would copy every packed row to sort them.
    return {row.pk: row.unpack() for row in sorted(stored, key=lambda row: row.pk)}


def resolve(board: Board, results: Sequence[Result], replacing: Collection[int] = ()) -> list[Resolution]:
    """Record `results`, drop the resolutions that they correct, and store the new standings."""
    resolutions = Resolution.objects.bulk_create(
        Resolution(board=board, outcome=result.outcome, known_at=result.known_at) for result in results
    )
    scores = {
        new.pk: result.scores for new, result in zip(resolutions, results, strict=True) if result.scores
    }
    _store_scores(scores)
    if replacing:
        undo(board, replacing)
    else:
        _store_standings(board, compute_standings([*scores.values()], board.rules, load_standings(board.pk)))
    return resolutions


def undo(board: Board, resolution_ids: Collection[int]) -> None:
    board.resolutions.filter(pk__in=resolution_ids).delete()
    rebuild(board, {})


def rebuild(board: Board, changed: ScoresByResolution) -> None:
    """Replace the `changed` scores, then add all of the board's up afresh."""
    _store_scores(changed)
    _store_standings(board, compute_standings([*load_scores(board.pk).values()], board.rules))


def differences(board: Board, fresh: ScoresByResolution) -> tuple[list[int], bool]:
    """The resolutions whose stored scores differ from `fresh`, and whether the standings do."""
    stored = load_scores(board.pk)
    wrong = [pk for pk in sorted({*stored, *fresh}) if not _agree(stored.get(pk), fresh.get(pk))]
    return wrong, not _agree(load_standings(board.pk), compute_standings([*fresh.values()], board.rules))


def _agree(stored: object, fresh: object) -> bool:
    if stored is None or fresh is None:
        return False
    if isinstance(fresh, QuestionScores | Standings):
        return all(_agree(getattr(stored, name), value) for name, value in vars(fresh).items())
    old, new = np.asarray(stored), np.asarray(fresh)
    if new.dtype.names:
        return all(_agree(old[name], new[name]) for name in new.dtype.names)
    # Another machine's logarithm may differ in its last bit.
    return old.shape == new.shape and np.allclose(old, new, rtol=1e-13, atol=1e-15)


def _store_scores(scores: ScoresByResolution) -> None:
    rows = [StoredScores(resolution_id=pk, **field_values(one, QuestionScores)) for pk, one in scores.items()]
    StoredScores.objects.bulk_create(
        rows,
        batch_size=50,
        update_conflicts=True,
        unique_fields=["resolution"],
        update_fields=[*QuestionScores.__dataclass_fields__],
    )


def _store_standings(board: Board, standings: Standings) -> None:
    StoredStandings(board=board, **field_values(standings, Standings)).save()
    board.version = board.scores_version = uuid4()
    board.save(update_fields=["version", "scores_version"])
