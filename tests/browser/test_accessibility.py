import pytest

from tests import make
from tests.pages.playing import entrants, played
from tournament.actions.resolutions import resolve

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
PAGES = [
    "/",
    "/nowhere/",
    "/losses/?example=absolute-error",
    "/t/empty/",
    "/t/empty/leaderboard/",
    *(f"/t/spring/{page}" for page in ["", "answer/", "q/long/", "q/cup/", "groups/", "rules/", "log/"]),
    "/t/spring/leaderboard/",
    "/t/spring/leaderboard/embed/",
]


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_every_public_page_fits_and_axe_finds_nothing(open_page, rain, cup, ann, bob, viewport, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    make.tournament("empty")
    make.question(rain.tournament, "long", text="W" * 200, outcomes=["M" * 90, "B"])
    played(rain.tournament, entrants(rain.tournament, 3), [([0.2, 0.6, 0.9], "Yes")] * 4)
    make.forecast(ann, cup, [0.2, 0.5, 0.3], "Because")
    make.forecast(bob, cup, [0.6, 0.1, 0.3])
    resolve(cup, None, "B")
    page, faults = open_page(ann, viewport=viewport, color_scheme=scheme), []
    for address in [*PAGES, f"/t/spring/p/{ann.entries.get().pk}/"]:
        assert page.goto(address).ok == (address != "/nowhere/")
        faults += [(address, found["id"]) for found in axe.run(page).response["violations"]]
        if page.evaluate("document.documentElement.scrollWidth") > viewport["width"]:
            faults.append((address, "too wide"))
    assert faults == []


def test_every_kind_of_button_can_be_read_under_the_pointer(open_page, ann):
    """On a phone, a button stays in this state after a tap."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    page, faults = open_page(ann, reduced_motion="reduce"), []
    page.goto("/account/")
    for name in ["Save", "Download", "Delete account"]:
        page.get_by_text(name, exact=True).hover()
        if axe.run(page, options={"runOnly": ["color-contrast"]}).response["violations"]:
            faults.append(name)
    assert faults == []
