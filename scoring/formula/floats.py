"""Evaluate a formula on many reports at once, in floating point.

Arrays are outcome-major: a vector is (K, n) and a scalar (n,), so that sums over the outcomes
run along whole rows and NumPy's broadcasting is the language's own. Undefined values are NaN.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.formula.tree import COMPARISONS, Node

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

NEAR = 1e-9

_ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "neg": np.negative,
    "log": np.log, "log2": np.log2, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs,
    "max": np.maximum, "min": np.minimum,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal,
}  # fmt: skip
_REDUCING = {"sum": np.add, "largest": np.maximum, "smallest": np.minimum}


def evaluate(tree: Node, reports: Floats, outcomes: Integers) -> tuple[Floats, Mask]:
    """The losses of (K, n) reports, and which of them came too near a comparison to be trusted."""
    run = _Evaluation(reports, outcomes)
    with np.errstate(divide="raise", over="raise", invalid="ignore", under="ignore"):
        losses = run.value(tree)
    return (losses if losses.shape == run.near.shape else np.full(run.near.shape, losses)), run.near


class _Evaluation:
    def __init__(self, reports: Floats, outcomes: Integers) -> None:
        self.reports, self.outcomes = reports, outcomes
        self.count, self.size = reports.shape
        self.near: Mask = np.zeros(self.size, dtype=bool)

    def value(self, node: Node) -> Any:
        match node.op:
            case "number":
                return np.float64(node.value if abs(node.value) < sys.float_info.max else np.nan)
            case "q":
                return self.reports
            case "y":
                return self.outcomes.astype(np.float64)
            case "K":
                return np.float64(self.count)
            case "o":
                return (np.arange(self.count)[:, None] == self.outcomes).astype(np.float64)
            case "list":
                node.require_length(self.count)
                return np.stack(np.broadcast_arrays(*(np.atleast_1d(self.value(arg)) for arg in node.args)))
            case "index":
                return self._index(*node.args)
            case "cumsum":
                return _without_infinity(_running_total, self.value(node.args[0]))
            case "where":
                condition, chosen, otherwise = map(self.value, node.args)
                return np.where(condition, chosen, otherwise)
            case "**" if node.args[1].op == "number" and node.args[1].value == 2:
                return _without_infinity(np.square, self.value(node.args[0]))
            case "**":  # NumPy lets NaN**0 and 1**NaN pass for 1
                base, exponent = map(self.value, node.args)
                powers = _without_infinity(np.power, base, exponent)
                return np.where(np.isnan(base) | np.isnan(exponent), np.nan, powers)
            case op if op in _REDUCING:
                return _without_infinity(_REDUCING[op].reduce, self.value(node.args[0]))
            case op if op in COMPARISONS:
                return self._compare(node)
        return _without_infinity(_ELEMENTWISE[node.op], *map(self.value, node.args))

    def _compare(self, node: Node) -> Any:
        left, right = map(self.value, node.args)
        if not all(arg.is_whole for arg in node.args):
            gap = np.abs(_without_infinity(np.subtract, left, right))
            near = ~(gap > NEAR * np.maximum(1, np.abs(left)))
            if all(arg.is_entry for arg in node.args):
                near &= gap != 0  # q==max(q) ties in every report, and no rounding is to blame
            self.near |= near.any(axis=0) if node.is_vector else near
        return _ELEMENTWISE[node.op](left, right).astype(np.float64)

    def _index(self, vector: Node, position: Node) -> Any:
        entries = self.value(vector)
        if position.op == "y":
            return _pick(entries, self.outcomes)
        wanted = self.value(position)
        whole = np.rint(wanted)
        valid = (np.abs(wanted - whole) < NEAR) & (whole >= 0) & (whole < self.count)
        picked = _pick(entries, np.where(valid, whole, 0).astype(np.intp))
        return picked if valid.all() else np.where(valid, picked, np.nan)


def _pick(entries: Floats, rows: Integers) -> Any:
    width = entries.shape[1]
    if rows.ndim == 0:
        return entries[rows]
    return entries.take(rows if width == 1 else rows * width + np.arange(width))


def _running_total(entries: Floats) -> Floats:
    """Row by row, which is several times quicker than np.cumsum down a short axis."""
    totals = np.empty_like(entries)
    totals[0] = entries[0]
    for row in range(1, len(entries)):
        np.add(totals[row - 1], entries[row], out=totals[row])
    return totals


def _without_infinity(function: Callable[..., Any], *operands: Any) -> Any:
    """Turn infinities into NaN, which spreads, so that exp(log(0)) cannot pass for 0."""
    try:
        return function(*operands)
    except FloatingPointError:
        with np.errstate(all="ignore"):
            result = function(*operands)
        return np.where(np.isfinite(result), result, np.nan)
