"""Exact algebra for the proofs: a normal form, intervals, and signs on a line or a simplex."""

from collections.abc import Iterable
from fractions import Fraction

from scoring.formula.terms import Vector


class Stuck(Exception):
    """A proof cannot go on. That proves nothing, but it says where a counter-example may be.

    `near` holds values of the statistic sum(statistic*q).
    """

    def __init__(self, reason: str, near: Iterable[Fraction] = (), statistic: Vector = ()) -> None:
        super().__init__(reason)
        self.near, self.statistic = list(near), statistic
