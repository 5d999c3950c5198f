from fractions import Fraction
from random import Random

import pytest

from scoring.formula import FormulaError, parse


def refusal(formula, binary=False):
    with pytest.raises(FormulaError) as caught:
        parse(formula, binary)
    return caught.value


@pytest.mark.parametrize(
    ("formula", "cause", "place"),
    [
        ("sum((q-o)^2)", "with **", "^"),
        ("  ln(q[y])", "natural logarithm", "ln(q[y])"),
        ("1-p[y]", "reported probability is q", "p"),
        ("2q[y]", "multiplication", "2q"),
        ("1−q[y]", "plain hyphen", "−"),
        ("(q-o)**2", "one number", "(q-o)**2"),
        ("sum((q-o)**2", "never closed", "("),
        ("0<q[y]<1", "chained", "0<q[y]<1"),
        ("q[q[0]]", "not depend on q", "q[0]"),
        ("sum(y)", "single number", "y"),
        ("[q,o][y]", "Each entry", "[q,o]"),
        ("max(1,2,3)", "1 or 2 arguments", "max(1,2,3)"),
        ("0,5*q[y]", "comma", "0,5*q[y]"),
        ("1 if y else 2", "where(", "1 if y else 2"),
        ("1+True", "decimals", "True"),
        ("q[y]+\n\tnp.log(2)", "dot", "np.log(2)"),
        ("q[y] # note", "cannot be used", "#"),
    ],
)
def test_a_mistake_is_named_and_marked(formula, cause, place):
    error = refusal(formula)
    assert cause in str(error)
    assert formula[error.start : error.end] == place


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("9**9**9", "between -64 and 64"),
        ("1e999999999", "exponent"),
        ("1e-999999999", "exponent"),
        ("(1e100)**64", "2048 bits"),
        ("exp(1e9)", "2048 bits"),
        ("9" * 900, "2048 bits"),
        ("((q[y]**64)**64)**64", "degree"),
        ("((K**64)**64)**64", "degree"),
        ("exp(exp(exp(exp(q[y]))))", "stacked"),
        ("K**K**K**K", "stacked"),
        ("(" * 400 + "1" + ")" * 400, "nested"),
        ("-" * 999 + "1", "nested"),
        ("+".join(["(" + "+".join("y" * 20) + ")"] * 20), "600 parts"),
        ("1+" * 600 + "1", "1,000 characters"),
        ("q.__class__", "dot"),
        ("__import__(q)", "Unknown function"),
        ("[y for y in q][0]", "not part of"),
        ("1\0", "cannot be used"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_a_hostile_formula_is_refused_with_its_place(formula, cause):
    error = refusal(formula)
    assert cause in str(error)
    assert "^" in error.marked()


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("y(1-q)**2", "with *"),
        ("(1-y)q**2", "with *"),
        ("(1-y)(q**2)", "with *"),
        ("S = (q-y)**2", "right-hand side"),
        ("where(y=1,1-q,q)", "write =="),
        ("(q-y)**2*i", "need no index"),
    ],
)
def test_notation_from_paper_gets_advice(formula, advice):
    assert advice in str(refusal(formula, binary=True))


def test_the_place_is_shown_under_the_formula():
    assert refusal("1+9**9**9").marked() == "1+9**9**9\n     ^^^^"


def test_an_empty_formula_is_refused():
    assert "empty" in str(refusal(" \n"))


def test_the_binary_form_has_no_one_hot_outcome():
    assert "no o" in str(refusal("sum((q-o)**2)", binary=True))


def test_numbers_are_exact():
    assert parse("0.1+0.2").value == Fraction(3, 10)


def test_a_jumble_of_tokens_is_parsed_or_refused_but_never_crashes():
    tokens = [*"qyoK()[]+-*/<,. 019e_=", "**", "==", "sum(", "log(", "where(", "max(", "q[y]", " if ", "é"]
    random, parsed = Random(0), 0
    for _ in range(5000):
        try:
            parsed += not parse("".join(random.choices(tokens, k=random.randint(1, 9)))).is_vector
        except FormulaError as error:
            error.marked()
    assert parsed > 50
