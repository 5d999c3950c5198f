"""Proofs of propriety. Each either returns a Proof or raises Stuck; none can refuse a loss."""

from dataclasses import dataclass, field

from scoring.formula.terms import Vector


@dataclass(frozen=True)
class Proof:
    """Why a loss is proper, and whether it is strictly so. If it may not be, where to look for a tie."""

    reasons: list[str]
    strict: bool
    flat_directions: list[Vector] = field(default_factory=list)
    flat_pairs: list[tuple[Vector, Vector]] = field(default_factory=list)
