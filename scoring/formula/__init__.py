"""The language in which losses are written: parsed once, then scored, refuted and proved."""

from scoring.formula.parse import parse
from scoring.formula.tree import FormulaError, Node

__all__ = ["FormulaError", "Node", "parse"]
