from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import BUILT_INS, LossFunction, expected_loss
from scoring.expectation import sweep
from tournament.charts.drawing import draw
from tournament.charts.plots import Plot, Series, number_axis, percent_axis, points


@given(st.lists(st.floats() | st.floats(0, 1), max_size=4))
def test_any_values_can_be_drawn(values):
    line = points(np.linspace(0, 1, len(values)), values)
    axis = number_axis("<y>", values)
    image = draw(Plot(percent_axis("x"), axis, (Series("", line),))).decode()
    assert ElementTree.fromstring(image).tag.endswith("svg")
    assert "nan" not in image and "inf" not in image
    assert 2 <= len(axis.ticks) == len({label for _, label in axis.ticks}) <= 7


@given(st.integers(2, 6), st.integers(0, 1000), st.sampled_from([*BUILT_INS]))
def test_a_sweep_stays_among_allowed_reports_and_is_lowest_at_the_belief(count, seed, name):
    loss = BUILT_INS[name]
    belief, report = loss.prepare(np.random.default_rng(seed).dirichlet([0.3] * count, 2))[0]
    line = sweep(loss, belief, report)
    assert line.reports.sum(axis=1) == pytest.approx(1)
    assert line.reports.min() >= float(loss.floor) - 1e-12
    assert line.expected[line.compared] == pytest.approx(expected_loss(loss, belief, report))
    assert line.best == line.honest


def test_a_sweep_has_gaps_where_the_loss_is_undefined():
    line = sweep(LossFunction("-log(q[y])"), np.array([0.3, 0.7]), np.array([0.3, 0.7]))
    assert line.chances[np.isnan(line.expected)].tolist() == [0, 1]
