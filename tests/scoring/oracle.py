"""A second evaluator, in fractions and mpmath, that shares no code with the one under test."""

import ast
import operator
from fractions import Fraction
from functools import cache
from itertools import accumulate

import pytest

mp = pytest.importorskip("mpmath", reason="the separate evaluator needs mpmath").mp.clone()
mp.dps = 700
NOISE = mp.mpf(10) ** -600


class NoValue(Exception):
    pass


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def mixed(function):
    """Stay in fractions while both sides are fractions."""
    return lambda a, b: function(a, b) if type(a) is type(b) else function(real(a), real(b))


def difference(a, b):
    gap = mixed(operator.sub)(a, b)
    return gap if isinstance(gap, Fraction) or abs(gap) > NOISE * abs(real(a)) else Fraction(0)


def divide(a, b):
    if b == 0:
        raise NoValue
    return mixed(operator.truediv)(a, b)


def power(a, b):
    if (a == 0 and b < 0) or (a < 0 and b != int(b)):
        raise NoValue
    return a ** int(b) if b == int(b) and abs(b) <= 64 else real(a) ** real(b)


def log(a):
    if a <= 0:
        raise NoValue
    return mp.log(real(a))


def comparison(test):
    return lambda a, b: Fraction(test(difference(a, b), 0))


def add(a, b):
    return difference(a, -b)


OPERATORS = {
    ast.Add: add,
    ast.Sub: difference,
    ast.Mult: mixed(operator.mul),
    ast.Div: divide,
    ast.Pow: power,
    **{getattr(ast, name): comparison(getattr(operator, test)) for name, test in [
        ("Lt", "lt"), ("LtE", "le"), ("Gt", "gt"), ("GtE", "ge"), ("Eq", "eq"), ("NotEq", "ne")
    ]},
}  # fmt: skip
FUNCTIONS = {
    "log": log,
    "log2": lambda a: log(a) / mp.log(2),
    "exp": lambda a: mp.exp(real(a)),
    "sqrt": lambda a: power(a, Fraction(1, 2)),
    "abs": abs,
    "max": lambda a, b: a if difference(a, b) >= 0 else b,
    "min": lambda a, b: a if difference(a, b) <= 0 else b,
}


@cache
def parsed(formula):
    tree = ast.parse(formula, mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.value = Fraction(formula[node.col_offset : node.end_col_offset])
    return tree


def loss(formula, report, y, binary=False):
    count = len(report)

    def entry(node, i):
        match node:
            case ast.Constant(value=number):
                return number
            case ast.Name(id=name):
                return Fraction({"q": report[1 if binary else i], "y": y, "o": i == y, "K": count}[name])
            case ast.UnaryOp(op=sign, operand=operand):
                return -entry(operand, i) if isinstance(sign, ast.USub) else entry(operand, i)
            case ast.BinOp(left=a, op=op, right=b) | ast.Compare(left=a, ops=[op], comparators=[b]):
                return OPERATORS[type(op)](entry(a, i), entry(b, i))
            case ast.List(elts=entries):
                return entry(entries[i], i)
            case ast.Subscript(value=vector, slice=position):
                return entry(vector, int(entry(position, i)))
            case ast.Call(func=ast.Name(id="where"), args=[condition, a, b]):
                return entry(a if entry(condition, i) else b, i)
            case ast.Call(func=ast.Name(id="sum" | "cumsum" | "max" | "min" as name), args=[vector]):
                entries = (entry(vector, j) for j in range(i + 1 if name == "cumsum" else count))
                return list(accumulate(entries, FUNCTIONS.get(name, add)))[-1]
        return FUNCTIONS[node.func.id](*(entry(arg, i) for arg in node.args))

    return entry(parsed(formula), 0)


def losses(formula, report, binary=False):
    return [real(loss(formula, report, y, binary)) for y in range(len(report))]


def regret(belief, honest_losses, other_losses):
    """L(p,q) - L(p,p), with rounding noise counted as 0."""
    expected = (mp.fdot(map(real, belief), each) for each in (other_losses, honest_losses))
    gap = operator.sub(*expected)
    return gap if abs(gap) > NOISE * (1 + max(map(abs, honest_losses))) else 0


def confirm(finding, formula, binary=False, floor=0):
    """Check whatever evidence the finding carries."""
    assert bool(finding.witness) == (finding.verdict == "improper")
    pair = finding.witness or finding.tie
    for report in (pair.p, pair.q) if pair else filter(None, [finding.undefined_at]):
        assert len(report) == finding.outcomes
        assert sum(report) == 1
        assert min(report) >= Fraction(str(floor))
    if pair:
        gap = regret(pair.p, losses(formula, pair.p, binary), losses(formula, pair.q, binary))
        assert pair.p != pair.q
        assert gap < 0 if finding.witness else gap == 0
    if finding.undefined_at:
        with pytest.raises(NoValue):
            losses(formula, finding.undefined_at, binary)
