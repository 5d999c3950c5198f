"""How much of a rank is luck: the board again, on questions drawn with replacement from its own.

The real board settles who competes, so under `omit` the unranked stay out of every resample.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.standings import UNRANKED, Standings, competition_ranks, means_and_eligibility
from scoring.timeline import Floats, Ints, QuestionScores, Rules, Skips

FEWEST_QUESTIONS = 5
RESAMPLES = 1000
SEED = 0
# A 90% interval leaves this many resamples out at each end.
TAIL = RESAMPLES // 20
BATCH = 100
# Held at once, which bounds the memory that a large field takes.
MOST_MEANS = 2_000_000


class Luck(NamedTuple):
    """A 90% rank interval, and the share of resamples in which the person is first or joint first."""

    low: int
    high: int
    first: float


@dataclass(frozen=True)
class RankLuck:
    """Columns in order of participant."""

    participants: Ints
    low: NDArray[np.int32]
    high: NDArray[np.int32]
    first: Floats

    def get(self, participant: int) -> Luck | None:
        """None for someone who has no rank."""
        row = self.participants.searchsorted(participant)
        if row == len(self.participants) or self.participants[row] != participant:
            return None
        return Luck(self.low.item(row), self.high.item(row), self.first.item(row))


def resample_ranks(scores: Sequence[QuestionScores], standings: Standings, rules: Rules) -> RankLuck:
    """Each interval is widened, if need be, to hold the person's real rank."""
    ranked = standings.entries[standings.entries["rank"] != UNRANKED]
    people = ranked["participant"].copy()
    losses, counted = _loss_matrix(scores, people, rules)
    weights = np.array([question.weight for question in scores])
    firsts = np.zeros(len(people))
    # Only each person's best and worst ranks are kept, at the two ends, with the next batch between them.
    kept = np.empty((len(people), 2 * (TAIL + 1) + BATCH), np.int32)
    kept[:] = ranked["rank"][:, None]
    at_once = 1 + MOST_MEANS // max(len(people), 1)
    for batch in draws(len(scores)):
        ranks = np.empty((BATCH, len(people)), np.int32)
        for start in range(0, BATCH, at_once):
            means = _means(batch[start : start + at_once] * weights, losses, counted, rules)
            for row, resample in enumerate(means, start):
                ranks[row] = competition_ranks(resample)
        firsts += (ranks == 1).sum(axis=0)
        kept[:, TAIL + 1 : -TAIL - 1] = ranks.T
        kept.sort(axis=1)
    return RankLuck(people, kept[:, TAIL].copy(), kept[:, -TAIL - 1].copy(), firsts / RESAMPLES)


def draws(questions: int) -> Iterator[Ints]:
    """Batches of resamples, each a row that says how often every question was drawn."""
    generator = np.random.default_rng(SEED)
    for _ in range(RESAMPLES // BATCH):
        drawn = generator.integers(questions, size=(BATCH, questions))
        yield np.array([np.bincount(row, minlength=questions) for row in drawn])


def _means(drawn: Floats, losses: Floats, counted: Floats | None, rules: Rules) -> Floats:
    """Everyone's mean for each row of `drawn` weights: infinite, so last, if none of them counts."""
    totals, whole = drawn @ losses, drawn.sum(axis=1, keepdims=True)
    return means_and_eligibility(totals, totals, whole if counted is None else drawn @ counted, whole, rules)[
        0
    ]


def _loss_matrix(
    scores: Sequence[QuestionScores], people: Ints, rules: Rules
) -> tuple[Floats, Floats | None]:
    """What each question (row) charges each person and, under `omit`, whether it counts for them."""
    omit = rules.skips == Skips.OMIT
    losses = np.zeros((len(scores), len(people)))
    counted = np.zeros(losses.shape) if omit else None
    for row, question in enumerate(scores):
        competing = np.isin(question.participants, people)
        columns = people.searchsorted(question.participants[competing])
        if counted is None:
            losses[row] = question.fill
        else:
            counted[row, columns] = 1
        losses[row, columns] = question.losses[competing]
    return losses, counted
