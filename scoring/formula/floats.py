"""Evaluate a formula on many reports at once, in floating point.

Arrays are outcome-major: a vector is (K, n) and a scalar (n,), so that sums over the outcomes
run along whole rows and NumPy's broadcasting is the language's own. Nothing here notices rounding
or an undefined value: `rounding` says which results can be trusted.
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


def running_total(entries: Floats) -> Floats:
    """Row by row, which is several times quicker than np.cumsum down a short axis."""
    totals = np.empty_like(entries)
    totals[0] = entries[0]
    for row in range(1, len(entries)):
        np.add(totals[row - 1], entries[row], out=totals[row])
    return totals


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power, "neg": np.negative,
    "log": np.log, "log2": np.log2, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs,
    "max": np.maximum, "min": np.minimum, "where": np.where,
    "sum": np.add.reduce, "cumsum": running_total,
    "largest": np.maximum.reduce, "smallest": np.minimum.reduce,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal,
}  # fmt: skip


class Batch:
    """(K, n) reports, with one outcome for all of them or one for each."""

    def __init__(self, reports: Floats, outcomes: Integers) -> None:
        self.reports, self.outcomes = reports, outcomes
        self.count, self.size = reports.shape

    def value(self, node: Node) -> Any:
        return self.apply(node, [self.value(arg) for arg in node.args])

    def apply(self, node: Node, args: list[Any]) -> Any:
        """The node's value, given those of its arguments."""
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
                return np.stack(np.broadcast_arrays(*map(np.atleast_1d, args)))
            case "index" if node.args[1].op == "y":
                return _pick(args[0], self.outcomes)
            case "index":
                valid = (args[1] == np.rint(args[1])) & (args[1] >= 0) & (args[1] < self.count)
                return np.where(valid, _pick(args[0], np.where(valid, args[1], 0).astype(np.intp)), np.nan)
            case "**" if node.is_square:
                return np.square(args[0])
        result = _FUNCTIONS[node.op](*args)
        return result.astype(np.float64) if node.op in COMPARISONS else result


def _pick(entries: Floats, rows: Integers) -> Any:
    width = entries.shape[1]
    if rows.ndim == 0:
        return entries[rows]
    return entries.take(rows if width == 1 else rows * width + np.arange(width))
