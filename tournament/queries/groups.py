"""Teams and class sections, ranked by the mean of their members' mean losses."""

from collections import defaultdict
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

import numpy as np

from scoring.standings import UNRANKED, competition_ranks
from tournament.models import Tournament
from tournament.queries.leaderboard import leaderboard


class Group(NamedTuple):
    """`best` is the best rank of any member."""

    rank: int
    name: str
    mean_loss: float
    members: int
    best: int


def group_table(tournament: Tournament) -> list[Group]:
    """Best first. Only ranked members count: a mean over a few chosen questions would flatter a group."""
    return _group_table(tournament, tournament.board.version)


@lru_cache(maxsize=16)
def _group_table(tournament: Tournament, version: UUID) -> list[Group]:
    board = leaderboard(tournament)
    members = defaultdict(list)
    for person, (rank, mean) in zip(
        board.people, board.standings.entries[["rank", "mean"]].tolist(), strict=True
    ):
        if person.group and rank != UNRANKED:
            members[person.group].append((rank, mean))
    means = [fmean(mean for _, mean in group) for group in members.values()]
    ranks = competition_ranks(np.array(means)).tolist()
    return sorted(
        Group(rank, name, mean, len(group), min(group)[0])
        for rank, mean, (name, group) in zip(ranks, means, members.items(), strict=True)
    )
