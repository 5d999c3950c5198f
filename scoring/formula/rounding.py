"""Carry a bound on the rounding error through a formula, so that doubtful rows can be scored exactly.

A proof is about the exact loss. Without this, large terms that cancel or a report on a threshold could
make the loss scored another one. A bound of NaN or infinity means that nothing is known, and it
spreads: a value that may be undefined has one, so exp(log(0)) cannot pass for 0.
"""

from typing import Any

import numpy as np

from scoring.formula.floats import Batch, running_total
from scoring.formula.tree import Node

_RELATIVE = 2.0**-51  # of one operation: two units in the last place
_UNDERFLOW = 1e-280
_WHOLE_UP_TO = 2.0**53
_MARGIN = 1000  # how many times its error a gap must be to settle a comparison


def with_error(batch: Batch, node: Node) -> tuple[Any, Any]:
    """The node's value, and how far that can be from the exact one."""
    pairs = [with_error(batch, arg) for arg in node.args]
    args, errors = [value for value, _ in pairs], [error for _, error in pairs]
    value = batch.apply(node, args)
    size = np.abs(value)
    inherited = _inherited(batch, node, size, args, errors) if args else _of_input(batch, node)
    if node.is_whole:
        return value, inherited + np.where(size < _WHOLE_UP_TO, 0, size * _RELATIVE)
    return value, inherited + size * _RELATIVE


def _of_input(batch: Batch, node: Node) -> Any:
    if node.op != "q":
        return _UNDERFLOW if node.value.denominator != 1 else 0
    # Normalising adds K entries, and a chance of No may have been worked out as 1 less that of Yes.
    return batch.reports * (batch.count * _RELATIVE) + (batch.reports > 0) * (
        _RELATIVE if batch.count == 2 else _UNDERFLOW
    )


def _inherited(batch: Batch, node: Node, size: Any, args: list[Any], errors: list[Any]) -> Any:
    """How far the arguments' errors can move a result of this size."""
    a, b, da, db = args[0], args[-1], errors[0], errors[-1]
    match node.op:
        case "+" | "-" | "max" | "min":
            return da + db
        case "neg" | "abs":
            return da
        case "largest" | "smallest":
            return da.max(axis=0)
        case "sum" | "cumsum":
            sizes = np.abs(a)
            exact = node.is_whole and sizes.max(initial=0) * batch.count < _WHOLE_UP_TO
            each = da if exact else da + sizes * (batch.count * _RELATIVE)
            return each.sum(axis=0) if node.op == "sum" else running_total(each)
        case "list":
            return batch.apply(node, errors)
        case "index":
            return np.where(db < 0.25, batch.apply(node, [da, b]), np.nan)
        case "where":
            return da + np.where(a, errors[1], errors[2])
        case "*":
            return np.abs(a) * db + (np.abs(b) + db) * da + (0 if node.is_whole else _UNDERFLOW)
        case "/":
            return (da + size * db) / np.maximum(np.abs(b) - db, 0) + _UNDERFLOW
        case "log" | "log2":
            return 1.5 * da / np.maximum(a - da, 0)
        case "exp":
            return (size + _UNDERFLOW) * np.expm1(da) + _UNDERFLOW
        case "**" if node.is_square:
            return (2 * np.abs(a) + da) * da + _UNDERFLOW
        case "**":
            return _of_power(size, a, b, da, db)
        case "sqrt":
            return _of_power(size, a, 0.5, da, 0)
    return _of_comparison(node, np.abs(a - b), da + db)


def _of_comparison(node: Node, gap: Any, error: Any) -> Any:
    settled = gap >= _MARGIN * error
    if all(arg.is_entry for arg in node.args):
        settled |= gap == 0  # q==max(q) ties in every report, and no rounding is to blame
    return np.where(settled & np.isfinite(gap), 0, np.nan)


def _of_power(size: Any, base: Any, exponent: Any, base_error: Any, exponent_error: Any) -> Any:
    magnitude = np.abs(base)
    shift = base_error / (magnitude - base_error)  # of the base's logarithm
    change = np.abs(exponent) * shift + (np.abs(np.log(magnitude)) + shift) * exponent_error
    error = (size + _UNDERFLOW) * np.expm1(change)
    if not np.all(clear := magnitude > base_error):  # the base may be 0, where 0**x jumps at x = 0
        reach, least = magnitude + base_error, exponent - exponent_error
        error = np.where(clear, error, np.where((reach < 1) & (least > 0), 2 * reach**least, np.nan))
    return np.where((base < 0) & (exponent_error != 0), np.nan, error + _UNDERFLOW)
