"""The sign of a smooth expression in one variable on an open interval."""

from fractions import Fraction
from math import floor
from typing import Any

from flint import arb

from scoring.formula.exact import fraction, rational
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, product
from scoring.propriety.algebra.intervals import Box, Interval
from scoring.propriety.algebra.regions import limit, sign_of, univariate

_MAX_INTERVALS = 1500
_MAX_CONTACT = 6  # the highest order of zero looked for at an end
_LOCATING_STEPS = 200


class RootAt(Exception):
    """The expression is zero at a rational point, so the interval has to be split there."""

    def __init__(self, point: Fraction) -> None:
        self.point = point


class IrrationalRoot(Stuck):
    """The expression is certainly zero close to `near[0]`, at no point that can be named."""

    def __init__(self, point: Fraction) -> None:
        super().__init__("it changes form at a point that is not a fraction", [point])


def plain_sign(expr: Expr) -> int:
    """The sign, if all the terms are products of positive atoms and agree on it; otherwise 0."""
    signs = {1 if coefficient > 0 else -1 for _, coefficient in expr}
    return signs.pop() if len(signs) == 1 and not any(atom.kind == "log" for atom in expr.atoms) else 0


def sign_between(expr: Expr, low: Fraction, high: Fraction, *, may_touch: bool = False) -> int:
    """1 or -1, or 0 if it is zero throughout. With `may_touch`, isolated zeros may go unreported."""
    if side := plain_sign(expr):
        return side
    common, rest = expr.factored
    if not rest.variables:
        side = sign_of(rest)
    elif rest.is_polynomial:
        side = _polynomial_sign(rest, low, high, may_touch)
    else:
        side = _Bisection(rest, low, high).sign()
    for atom, power in common:
        if side and atom.kind == "log":
            side *= sign_between(atom.inner - 1, low, high) ** (1 if power % 2 else 2)
    return side


def require_positive(expr: Expr, low: Fraction, high: Fraction) -> None:
    """Except perhaps at isolated points, where it is zero."""
    try:
        side = sign_between(expr, low, high, may_touch=True)
    except RootAt as root:
        require_positive(expr, low, root.point)
        require_positive(expr, root.point, high)
    else:
        if side <= 0:
            raise Stuck("it curves the wrong way for some reports", [middle(low, high)])


def middle(low: Fraction, high: Fraction) -> Fraction:
    """The simplest fraction in the middle half, since exact roots tend to be simple fractions."""
    margin = (high - low) / 4
    return _simplest(low + margin, high - margin)


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    whole = floor(low)
    if whole == low or whole + 1 <= high:
        return Fraction(whole + (whole != low))
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))


def _polynomial_sign(expr: Expr, low: Fraction, high: Fraction, may_touch: bool) -> int:
    scale, factors = univariate(expr).factor()
    side = 1 if scale > 0 else -1
    for factor, power in sorted(factors, key=lambda pair: pair[0].degree()):
        if may_touch and power % 2 == 0:
            continue
        if factor.degree() == 1:
            if low < (point := fraction(-factor[0] / factor[1])) < high:
                raise RootAt(point)
        else:
            roots: list[Any] = factor.complex_roots()  # pairs, whatever FLINT's type stubs say
            for root, _ in roots:
                if root.imag.is_zero():
                    _require_outside(root.real, low, high)
        if power % 2 and factor(rational((low + high) / 2)) < 0:
            side = -side
    return side


def _require_outside(root: arb, low: Fraction, high: Fraction) -> None:
    if rational(low) < root < rational(high):
        raise IrrationalRoot(fraction(root.mid().fmpq()))
    if not (root < rational(low) or root > rational(high)):
        raise Stuck("two of its numbers are too close to tell apart", [low, high])


class _Bisection:
    def __init__(self, expr: Expr, low: Fraction, high: Fraction) -> None:
        self.expr, self.slope, self.low, self.high = expr, expr.derivative(), low, high
        self.deciding = {low: _deciding_near(expr, low, 1), high: _deciding_near(expr, high, -1)}

    def sign(self) -> int:
        start = middle(self.low, self.high)
        side = self._sign_at(start)
        pending = [(self.low, start), (start, self.high)]
        for left, right in pending:
            if self._sign_over(left, right) == side:
                continue
            centre = middle(left, right)
            if self._sign_at(centre) != side:
                raise IrrationalRoot(self._locate(start, centre))
            if len(pending) > _MAX_INTERVALS or (right - left) * 2**80 < self.high - self.low:
                raise Stuck("the sign of one of its parts could not be settled", [centre])
            pending += [(left, centre), (centre, right)]
        return side

    def _sign_at(self, point: Fraction) -> int:
        side = Box.at(point).bounds(self.expr).sign or sign_of(limit(self.expr, point))
        if not side:
            raise RootAt(point)
        return side

    def _sign_over(self, left: Fraction, right: Fraction) -> int:
        box = Box([Interval.between(left, right)])
        if side := box.bounds(self.deciding.get(left) or self.deciding.get(right) or self.expr).sign:
            return side
        # The mean value theorem is far tighter on a short interval.
        centre, radius = (left + right) / 2, (right - left) / 2
        change = box.bounds(self.slope) * Interval.between(-radius, radius)
        return (Box.at(centre).bounds(self.expr) + change).sign

    def _locate(self, one: Fraction, other: Fraction) -> Fraction:
        left, right = sorted((one, other))
        side = self._sign_at(left)
        for _ in range(_LOCATING_STEPS):
            centre = middle(left, right)
            left, right = (centre, right) if self._sign_at(centre) == side else (left, centre)
        return left


def _deciding_near(expr: Expr, end: Fraction, inwards: int) -> Expr:
    """An expression whose sign next to an end is that of `expr`: its slope, if it vanishes there."""
    try:
        for _ in range(_MAX_CONTACT):
            if not limit(expr, end).is_zero:
                break
            common, rest = (expr.derivative() * inwards).factored
            expr = rest * product(factor for factor in common if factor[0].kind == "log")
    except Stuck:
        pass  # it has no finite limit, so it is its own guide
    return expr
