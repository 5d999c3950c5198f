import pytest

from tests import make
from tournament.actions.resolutions import resolve


@pytest.fixture
def worked(rain, cup, ann, bob):
    """Ann answers both questions; Bob updates on one and skips the other."""
    make.forecast(ann, rain, 0.7)
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    make.forecast(bob, rain, 0.4)
    make.forecast(bob, rain, 0.9)
    resolve(rain, None, "Yes")
    resolve(cup, None, "B")
