"""From the losses on each question to means and ranks.

Questions are added one at a time, in order of resolution. Adding one to stored standings therefore
gives, to the last bit, what adding them all afresh gives.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from scoring.timeline import Floats, Ints, QuestionScores, Rules, Skips

UNRANKED = 0
TIE_ABSOLUTE, TIE_RELATIVE = 1e-15, 1e-12

# The three totals are weighted sums. Little-endian throughout, as these bytes are stored.
ENTRY = np.dtype(
    [
        ("participant", "<i8"),
        ("total", "<f8"),
        ("answered_total", "<f8"),
        ("answered_weight", "<f8"),
        ("mean", "<f8"),
        ("answered", "<i4"),
        ("rank", "<i4"),
        ("previous_rank", "<i4"),
    ]
)
SUMS = ["total", "answered_total", "answered_weight", "answered"]


@dataclass(frozen=True)
class Standings:
    """An ENTRY for everyone who answered, in order of participant, and sums over all the questions."""

    entries: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, ENTRY))
    questions: int = 0
    weight: float = 0.0
    fill_total: float = 0.0
    uniform_total: float = 0.0
    crowd_total: float = 0.0
    lifted: int = 0


def compute_standings(
    scores: Sequence[QuestionScores], rules: Rules, start: Standings | None = None
) -> Standings:
    """The standings after adding `scores` to `start`; `previous_rank` leaves the last of them out."""
    standings = start or Standings()
    for batch in (scores[:-1], scores[-1:]):
        if batch:
            standings = _add(standings, batch)
            _rank(standings, rules)
    return standings


def tie_limit(means: Floats) -> Floats:
    """The highest mean that shares a rank with each of `means`."""
    return means + np.maximum(TIE_ABSOLUTE, TIE_RELATIVE * np.abs(means))


def competition_ranks(means: Floats) -> Ints:
    """Lowest first. Ties are measured from a group's lowest mean, so they cannot chain.

    >>> competition_ranks(np.array([0.3, 0.1 + 0.2, 0.4]))
    array([1, 1, 3])
    """
    order = np.argsort(means)
    ordered = means[order]
    limits = tie_limit(ordered)
    # Where each mean's group starts, if every close neighbour were a tie.
    first = np.arange(len(means))
    first[1:] *= ordered[1:] > limits[:-1]
    first = np.maximum.accumulate(first)
    for row in np.flatnonzero(ordered > limits[first]):  # Rare: a chain of near ties, to be broken up.
        first[row] = row if ordered[row] > limits[first[row - 1]] else first[row - 1]
    ranks = np.empty(len(means), np.int64)
    ranks[order] = first + 1
    return ranks


def means_and_eligibility(
    total: Floats, answered_total: Floats, answered_weight: Floats, weight: float | Floats, rules: Rules
) -> tuple[Floats, NDArray[np.bool_]]:
    """Mean losses under the skip rule, and whether each earns a rank. Arrays may have any shape."""
    if rules.skips != Skips.OMIT:
        return total / weight, np.ones(total.shape, np.bool_)
    answered = answered_weight > 0
    means = np.divide(answered_total, answered_weight, out=np.full(total.shape, np.inf), where=answered)
    return means, answered & (answered_weight >= rules.coverage * weight * (1 - TIE_RELATIVE))


def _add(standings: Standings, scores: Sequence[QuestionScores]) -> Standings:
    everyone, places = _merge([standings.entries["participant"], *(each.participants for each in scores)])
    entries = np.zeros(len(everyone), ENTRY)
    entries["participant"] = everyone
    # Newcomers have been charged the fill on every question so far.
    sums = {name: np.full(len(everyone), standings.fill_total * (name == "total")) for name in SUMS}
    known = next(places)
    entries["rank"][known] = standings.entries["rank"]
    for name, column in sums.items():
        column[known] = standings.entries[name]
    for question, rows in zip(scores, places, strict=True):
        charged = np.full(len(everyone), question.weight * question.fill)
        charged[rows] = weighted = question.weight * question.losses
        sums["total"] += charged
        sums["answered_total"][rows] += weighted
        sums["answered_weight"][rows] += question.weight
        sums["answered"][rows] += 1
        standings = _count_question(standings, question)
    for name, column in sums.items():
        entries[name] = column
    return replace(standings, entries=entries)


def _merge(groups: Sequence[Ints]) -> tuple[Ints, Iterator[Ints]]:
    """The union of sorted ids, and where each group lies in it. Ids are dense, so a table beats sorting."""
    ends = [int(group[end]) for group in groups if len(group) for end in (0, -1)] or [0]
    lowest = min(ends)
    present = np.zeros(max(ends) - lowest + 1, np.bool_)
    for group in groups:
        present[group - lowest] = True
    place = np.cumsum(present) - 1
    return np.flatnonzero(present) + lowest, (place[group - lowest] for group in groups)


def _count_question(standings: Standings, question: QuestionScores) -> Standings:
    return Standings(
        standings.entries,
        standings.questions + 1,
        standings.weight + question.weight,
        standings.fill_total + question.weight * question.fill,
        standings.uniform_total + question.weight * question.uniform,
        standings.crowd_total + question.weight * question.crowd,
        standings.lifted + question.lifted,
    )


def _rank(standings: Standings, rules: Rules) -> None:
    entries = standings.entries
    means, eligible = means_and_eligibility(
        entries["total"], entries["answered_total"], entries["answered_weight"], standings.weight, rules
    )
    if not np.isfinite(means).all():
        raise OverflowError("These losses and weights are too large to add up.")
    entries["mean"] = means
    entries["previous_rank"] = entries["rank"]
    entries["rank"] = UNRANKED
    entries["rank"][eligible] = competition_ranks(means[eligible])
