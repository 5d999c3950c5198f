"""The limits that keep any formula quick to read, check and score."""

import operator
from decimal import Decimal
from fractions import Fraction

from scoring.formula.tree import Node, Place

MAX_CHARACTERS = 1000
MAX_NODES = 600
MAX_DEPTH = 64
MAX_LITERAL_EXPONENT = 100
MAX_POWER = 64
MAX_DEGREE = 256
MAX_BITS = 2048
MAX_EXP_ARGUMENT = 1419  # exp(1419) is the last that fits in MAX_BITS
MAX_TOWER = 2

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def literal(place: Place) -> Node:
    """The exact number that the text spells: 0.1 is one tenth."""
    text = place.text.lower()
    if set(text) - set("0123456789_.e+-"):
        raise place.error("Write numbers in decimals, such as 0.25 or 1e-3.")
    if abs(int(text.partition("e")[2] or 0)) > MAX_LITERAL_EXPONENT:
        raise place.error(
            f"A number's exponent must be between -{MAX_LITERAL_EXPONENT} and {MAX_LITERAL_EXPONENT}."
        )
    return _number(Fraction(Decimal(text)), place)


def folded(node: Node) -> Node:
    """The node, or the number that it comes to; either way within the limits on constants."""
    last = node.args[-1]
    if last.op == "number":
        check_exponent(node, last.value)
    if any(arg.op != "number" for arg in node.args):
        return node
    left, right = node.args[0].value, last.value
    if node.op == "neg":
        return _number(-left, node.place)
    if node.op in _ARITHMETIC and (right or node.op != "/"):
        return _number(_ARITHMETIC[node.op](left, right), node.place)
    if node.op == "**" and right.denominator == 1 and (left or right >= 0):
        return _number(left**right.numerator, node.place)
    return node


def check_exponent(node: Node, value: Fraction) -> None:
    """Refuse a power or an exponential whose last argument has this value."""
    if node.op == "**" and abs(value) > MAX_POWER:
        raise node.args[1].place.error(f"A power must be between -{MAX_POWER} and {MAX_POWER}.")
    if node.op == "exp" and abs(value) > MAX_EXP_ARGUMENT:
        raise node.place.error(f"This number needs more than {MAX_BITS} bits.")


def check_growth(node: Node) -> tuple[float, int]:
    """Refuse a formula that grows too fast. Returns its degree and its height in exponentials."""
    below = [check_growth(arg) for arg in node.args]
    degree = max((d for d, _ in below), default=float(node.op != "number"))
    tower = max((t for _, t in below), default=0)
    if node.op in ("*", "/"):
        degree = sum(d for d, _ in below)
    elif node.op == "**" and node.args[1].op == "number":
        degree = max(degree, 1) * max(1, abs(float(node.args[1].value)))
    elif node.op in ("exp", "**"):
        tower = max(tower, below[-1][1] + 1)
    if degree > MAX_DEGREE:
        raise node.place.error(f"The powers here multiply up to a degree above {MAX_DEGREE}.")
    if tower > MAX_TOWER:
        raise node.place.error(f"Exponentials may be stacked at most {MAX_TOWER} high.")
    return degree, tower


def _number(value: Fraction, place: Place) -> Node:
    if bits(value) > MAX_BITS:
        raise place.error(f"This number needs more than {MAX_BITS} bits.")
    return Node("number", (), place, value)
