"""Standings joined to names: the one source of every page, export and API reply that shows a rank.

Each worker keeps recent boards in memory under the board's version, so none can be stale.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import Lock
from typing import NamedTuple, overload
from uuid import UUID

import numpy as np

from scoring import resolution
from scoring.resolution import ScoresByResolution
from scoring.standings import UNRANKED, Standings, compute_standings
from scoring.timeline import Ints, Rules
from tournament.models import Tournament
from tournament.queries.rescoring import fresh_scores, resolved_questions
from tournament.text import fold

# Rescoring is the heaviest thing that a reader can ask for, so a worker does one at a time.
_rescoring = Lock()


class Person(NamedTuple):
    name: str
    folded_name: str
    group: str
    is_bot: bool
    user_id: int | None


@dataclass(frozen=True)
class Row:
    participant_id: int
    name: str
    group: str
    is_bot: bool
    is_organiser: bool
    rank: int | None
    mean_loss: float
    answered: int
    answered_mean: float
    movement: int | None  # Places gained with the latest resolution.


class Rows(Sequence[Row]):
    """Rows in board order, each built only when read."""

    def __init__(self, board: "Leaderboard", positions: Ints) -> None:
        self.board, self.positions = board, positions

    def __len__(self) -> int:
        return len(self.positions)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return self.board.rows_at(self.positions[index])
        return self.board.rows_at(self.positions[[index]])[0]

    def __iter__(self) -> Iterator[Row]:
        return iter(self[:])


class Leaderboard:
    def __init__(self, tournament: Tournament, standings: Standings, rules: Rules) -> None:
        self.standings, self.rules = standings, rules
        self.resolved = standings.questions
        self.lifted = standings.lifted
        self.uniform_mean = standings.uniform_total / standings.weight if self.resolved else None
        self.crowd_mean = standings.crowd_total / standings.weight if self.resolved else None
        self.provisional = tournament.questions.filter(draft=False, resolution=None).exists()
        self._organisers = set(tournament.organisers.values_list("pk", flat=True))
        people = {row[0]: row for row in tournament.participants.values_list("pk", *Person._fields)}
        # In the order of `standings.entries`.
        self.people = [Person._make(people[pk][1:]) for pk in standings.entries["participant"].tolist()]

    @cached_property
    def order(self) -> Ints:
        """Positions in `standings.entries`: by rank and then name, with the unranked last, by mean."""
        entries = self.standings.entries
        names = [person.folded_name for person in self.people]
        by_name = np.array(sorted(range(len(names)), key=names.__getitem__), np.int64)
        unranked = entries["rank"] == UNRANKED
        standing = np.where(unranked, entries["mean"], entries["rank"])
        return by_name[np.lexsort((standing[by_name], unranked[by_name]))]

    @cached_property
    def groups(self) -> list[str]:
        return sorted({person.group for person in self.people} - {""})

    @cached_property
    def has_bots(self) -> bool:
        return any(person.is_bot for person in self.people)

    def rows(self, search: str = "", group: str = "", bots: bool | None = None) -> Rows:
        """Filters hide rows and never change a rank."""
        if not (search or group or bots is not None):
            return Rows(self, self.order)
        wanted = fold(search)
        matches = [
            wanted in person.folded_name and group in ("", person.group) and bots in (None, person.is_bot)
            for person in self.people
        ]
        return Rows(self, self.order[np.array(matches, np.bool_)[self.order]])

    def row_of(self, participant_id: int) -> Row | None:
        rows = self.rows_at(np.flatnonzero(self.standings.entries["participant"] == participant_id))
        return rows[0] if rows else None

    def rows_at(self, positions: Ints) -> list[Row]:
        columns = [
            "participant",
            "rank",
            "previous_rank",
            "mean",
            "answered",
            "answered_total",
            "answered_weight",
        ]
        entries = self.standings.entries[positions][columns].tolist()
        people = [self.people[position] for position in positions.tolist()]
        return [
            Row(
                participant_id=pk,
                name=person.name,
                group=person.group,
                is_bot=person.is_bot,
                is_organiser=person.user_id in self._organisers,
                rank=rank or None,
                mean_loss=mean,
                answered=answered,
                answered_mean=total / weight,
                movement=previous - rank if previous and rank else None,
            )
            for person, (pk, rank, previous, mean, answered, total, weight) in zip(
                people, entries, strict=True
            )
        ]


def leaderboard(tournament: Tournament) -> Leaderboard:
    """The official board, as of the `tournament.board` that the caller loaded."""
    return _leaderboard(tournament, tournament.board.version)


def leaderboard_under(tournament: Tournament, rules: Rules) -> Leaderboard:
    """What the board would be under other rules, whose loss the caller has found usable."""
    with _rescoring:
        return _leaderboard_under(tournament, tournament.board.version, rules)


def question_scores(tournament: Tournament) -> ScoresByResolution:
    """The scores on each resolved question, by `Question.resolution_id`."""
    return _question_scores(tournament.board_id, tournament.board.scores_version)


@lru_cache(maxsize=16)
def _leaderboard(tournament: Tournament, version: UUID) -> Leaderboard:
    return Leaderboard(tournament, resolution.load_standings(tournament.board_id), tournament.board.rules)


@lru_cache(maxsize=8)
def _leaderboard_under(tournament: Tournament, version: UUID, rules: Rules) -> Leaderboard:
    scores = fresh_scores(resolved_questions(tournament), rules, tournament.disqualified_ids())
    return Leaderboard(tournament, compute_standings([*scores.values()], rules), rules)


@lru_cache(maxsize=4)
def _question_scores(board_id: int, version: UUID) -> ScoresByResolution:
    return resolution.load_scores(board_id)
