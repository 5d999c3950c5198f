"""Text to tree. Python's parser reads the text, a whitelist translates it, and nothing is executed."""

import ast
import re
from functools import lru_cache

from scoring.formula import limits
from scoring.formula.tree import COMPARISONS, FormulaError, Node, Place

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip
_ARGUMENT_COUNTS = {
    "log": (1,), "log2": (1,), "exp": (1,), "sqrt": (1,), "abs": (1,),
    "sum": (1,), "cumsum": (1,), "max": (1, 2), "min": (1, 2), "where": (3,),
}  # fmt: skip
_OVER_OUTCOMES = {"sum": "sum", "cumsum": "cumsum", "max": "largest", "min": "smallest"}
_HINTS = {
    "^": "Write powers with **, as in q**2.",
    "²": "Write powers with **, as in q**2.",
    "−": "Write a minus with the plain hyphen, -.",
    "×": "Write multiplication with *.",
    "|": "Write an absolute value as abs(...).",
    "%": "Write probabilities as fractions: 0.7, not 70%.",
    "ln": "The natural logarithm is log(...).",
    "log10": "Write log(...)/log(10).",
    "e": "Write exp(...).",
    "p": "The reported probability is q.",
    "k": "The number of outcomes is a capital K.",
    "i": "Entries need no index: write sum((q-o)**2), or q[y] for the outcome that happened.",
    "mean": "Write sum(...)/K.",
}
_FOREIGN = re.compile(r"[^A-Za-z0-9_.,+\-*/<>=!()\[\] \t\r\n]")
_MISSING_TIMES = re.compile(r"(?<![\w.])[\d.]+(?![eE][-+]?\d)[A-Za-z(]|[)\]](\(|[qyoK]\b)|\b[qyoK]\(")


@lru_cache(maxsize=256)
def parse(formula: str, binary: bool = False) -> Node:
    """The tree of a formula, always in vector form: a binary formula's `q` becomes `q[1]`."""
    tree = _Translator(formula, binary).translate()
    if tree.is_vector:
        advice = "add the entries up with sum(...), or pick one with [y]"
        if not binary:
            advice += ". If q is meant as the chance of Yes, use the binary form"
        raise tree.place.error(
            f"The formula gives a number for each outcome, but a loss is one number: {advice}."
        )
    limits.check_growth(tree)
    return tree


class _Translator:
    def __init__(self, formula: str, binary: bool) -> None:
        self.formula, self.binary = formula, binary
        self.indent = len(formula) - len(formula.lstrip())
        self.nodes = 0

    def translate(self) -> Node:
        self._check_text()
        try:
            source = ast.parse(re.sub(r"\s", " ", self.formula.strip()), mode="eval")
        except SyntaxError as error:
            start = self.indent + error.offset - 1 if error.offset else len(self.formula.rstrip())
            message = f"The formula cannot be read: {error.msg.rstrip('.?')}."
            raise FormulaError(message, self.formula, start, start + 1) from None
        except (RecursionError, MemoryError):
            raise FormulaError(
                "The formula is nested too deeply.", self.formula, 0, len(self.formula)
            ) from None
        return self._node(source.body, 0)

    def _check_text(self) -> None:
        formula, most = self.formula, limits.MAX_CHARACTERS
        if len(formula) > most:
            raise Place(formula, most, len(formula)).error(f"A formula may have at most {most:,} characters.")
        if not formula.strip():
            raise FormulaError("The formula is empty.")
        if found := _FOREIGN.search(formula):
            message = f"{found[0]!r} cannot be used in a formula. {_HINTS.get(found[0], '')}"
            raise Place(formula, *found.span()).error(message.strip())
        if found := _MISSING_TIMES.search(formula):
            raise Place(formula, *found.span()).error("Write multiplication with *, as in 2*q.")
        if found := re.search(r"(?<![<>=!])=(?!=)", formula):
            raise Place(formula, *found.span()).error(
                "Give only the right-hand side of the formula. To test for equality, write ==."
            )

    def _node(self, source: ast.expr, depth: int) -> Node:
        place = Place(
            self.formula, self.indent + source.col_offset, self.indent + (source.end_col_offset or 0)
        )
        self.nodes += 1
        if depth > limits.MAX_DEPTH:
            raise place.error(f"The formula is nested more than {limits.MAX_DEPTH} deep.")
        if self.nodes > limits.MAX_NODES:
            raise place.error(f"A formula may have at most {limits.MAX_NODES} parts.")
        match source:
            case ast.Constant(value=int() | float()):
                return limits.literal(place)
            case ast.Name(id=name):
                return self._variable(name, place)
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self._node(operand, depth + 1)
        op, operands = _operation(source, place)
        return _checked(op, tuple(self._node(operand, depth + 1) for operand in operands), place)

    def _variable(self, name: str, place: Place) -> Node:
        if name == "q" and self.binary:
            return Node("index", (Node("q", (), place), limits.literal(Place("1", 0, 1))), place)
        if name == "o" and self.binary:
            raise place.error("The binary form has no o: the outcome is y, which is 1 for Yes and 0 for No.")
        if name in ("q", "y", "o", "K"):
            return Node(name, (), place)
        if name in _ARGUMENT_COUNTS:
            raise place.error(f"{name} is a function: write {name}(...).")
        raise place.error(f"Unknown name {name!r}. {_HINTS.get(name, 'A formula can use q, y, o and K.')}")


def _operation(source: ast.expr, place: Place) -> tuple[str, list[ast.expr]]:
    match source:
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return "neg", [operand]
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)], [left, right]
        case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in _OPERATORS:
            return _OPERATORS[type(test)], [left, right]
        case ast.Compare(ops=[_, _, *_]):
            raise place.error("Comparisons cannot be chained: write (a<b)*(b<c).")
        case ast.List(elts=[_, *_] as entries):
            return "list", entries
        case ast.Subscript(value=vector, slice=position):
            return "index", [vector, position]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return _function(name, len(arguments), place), arguments
        case ast.Attribute() | ast.Call(func=ast.Attribute()):
            raise place.error("A dot can only be part of a number: write log(q), not np.log(q).")
        case ast.IfExp():
            raise place.error("Write a choice as where(condition, a, b).")
        case ast.BoolOp():
            raise place.error("Write 'a and b' as (a)*(b), and 'a or b' as max(a, b).")
        case ast.Tuple():
            raise place.error("A comma is out of place: write decimals with a point, and lists in [ ].")
    raise place.error("This is not part of the formula language.")


def _function(name: str, count: int, place: Place) -> str:
    if name not in _ARGUMENT_COUNTS:
        known = f"The functions are {', '.join(_ARGUMENT_COUNTS)}."
        raise place.error(f"Unknown function {name!r}. {_HINTS.get(name, known)}")
    if count not in _ARGUMENT_COUNTS[name]:
        counts = " or ".join(map(str, _ARGUMENT_COUNTS[name]))
        raise place.error(f"{name} takes {counts} argument{'' if counts == '1' else 's'}, not {count}.")
    return _OVER_OUTCOMES.get(name, name) if count == 1 else name


def _checked(op: str, args: tuple[Node, ...], place: Place) -> Node:
    first = args[0]
    if (op == "index" or op in _OVER_OUTCOMES.values()) and not first.is_vector:
        raise first.place.error("This is a single number, but one for each outcome is needed here.")
    if op == "list" and any(arg.is_vector for arg in args):
        raise place.error("Each entry of a list must be a single number.")
    if op == "index" and (args[1].is_vector or args[1].uses_report):
        raise args[1].place.error("An index must be a single number that does not depend on q.")
    if op == "where" and first.op not in COMPARISONS:
        args = (Node("!=", (first, Node("number", (), place)), first.place), *args[1:])
    return limits.folded(Node(op, args, place))
