"""Families of proper losses, as formulas to start from. They pass the same checker as any other."""

from fractions import Fraction
from math import comb

from scoring.losses import BUILT_INS, LossFunction
from scoring.propriety.finding import exact_text

_FLOOR = "0.001"


def power_loss(exponent: float) -> LossFunction:
    """The Tsallis loss. An exponent of 2 gives the Brier loss, and 1 the log loss.

    >>> power_loss(3).formula
    '(1-q[y]**2)/2-(1-sum(q**3))/3'
    """
    return _member("(1-q[y]**{b})/{b}-(1-sum(q**{a}))/{a}", exponent)


def pseudospherical_loss(exponent: float) -> LossFunction:
    """An exponent of 2 gives the spherical loss, and 1 the log loss.

    >>> pseudospherical_loss(3).formula
    '(1-q[y]**2/sum(q**3)**(2/3))/2'
    """
    return _member("(1-q[y]**{b}/sum(q**{a})**{ratio})/{b}", exponent)


def beta_loss(a: int, b: int) -> LossFunction:
    """The binary loss with weight q**(a-1) * (1-q)**(b-1), for whole a, b >= 0.

    (0, 0) is the log loss and (1, 1) half the Brier loss. A larger `a` cares more about high chances.

    >>> beta_loss(2, 2).formula
    'y*((1-q)**3/3-(1-q)**4/4)+(1-y)*(q**3/3-q**4/4)'
    """
    if not all(isinstance(n, int) and 0 <= n <= 12 for n in (a, b)):
        raise ValueError("The beta family's parameters must be whole numbers from 0 to 12.")
    formula = f"y*({_integral('(1-q)', 'q', b, a - 1)})+(1-y)*({_integral('q', '1-q', a, b - 1)})"
    return LossFunction(formula, binary=True, floor=0 if a and b else _FLOOR)


def _integral(x: str, rest: str, m: int, n: int) -> str:
    """The integral of t**m * (1-t)**n from 0 to x, where `rest` is 1-x."""
    if n < 0:
        return f"-log({rest})" + "".join(f"-{_monomial(x, 1, k)}" for k in range(1, m + 1))
    terms = (f"{'-' if k % 2 else '+'}{_monomial(x, comb(n, k), m + k + 1)}" for k in range(n + 1))
    return "".join(terms).removeprefix("+")


def _monomial(x: str, multiple: int, power: int) -> str:
    return (f"{multiple}*" if multiple > 1 else "") + (f"{x}**{power}/{power}" if power > 1 else x)


def _member(template: str, exponent: float) -> LossFunction:
    """In the template, `a` is the exponent, `b` is a-1 and `ratio` is b/a."""
    if not 0 < exponent <= 64:
        raise ValueError("The exponent must be above 0 and at most 64.")
    if (a := Fraction(str(exponent))) == 1:
        return BUILT_INS["log"]
    formula = template.format(a=_text(a), b=_text(a - 1), ratio=_text((a - 1) / a))
    return LossFunction(formula, floor=_FLOOR if a < 1 else 0)


def _text(number: Fraction) -> str:
    text = exact_text(number)
    return f"({text})" if number < 0 or "/" in text else text


# Ready examples, by a name fit to show.
STARTERS = {
    "Power 1.5": power_loss(1.5),
    "Power 3": power_loss(3),
    "Pseudo-spherical 3": pseudospherical_loss(3),
    "Beta (2, 2)": beta_loss(2, 2),
    "Beta (1, 3)": beta_loss(1, 3),
    "Beta (3, 1)": beta_loss(3, 1),
    "Beta (-1/2, -1/2)": LossFunction("y*sqrt((1-q)/q)+(1-y)*sqrt(q/(1-q))", binary=True, floor=_FLOOR),
}
