"""Rank intervals for a tournament: worked out when first asked for, and never while resolving."""

from functools import lru_cache
from uuid import UUID

from scoring.uncertainty import FEWEST_QUESTIONS, RankLuck, resample_ranks
from tournament.models import Tournament
from tournament.queries.caching import once
from tournament.queries.leaderboard import leaderboard, question_scores


def rank_luck(tournament: Tournament) -> RankLuck | None:
    """None until five questions are resolved."""
    return _rank_luck(tournament, tournament.board.scores_version)


@lru_cache(maxsize=16)
def _rank_luck(tournament: Tournament, version: UUID) -> RankLuck | None:
    return once(("luck", version), lambda: _resample(tournament), cache="default")


def _resample(tournament: Tournament) -> RankLuck | None:
    board, scores = leaderboard(tournament), [*question_scores(tournament).values()]
    return resample_ranks(scores, board.standings, board.rules) if len(scores) >= FEWEST_QUESTIONS else None
