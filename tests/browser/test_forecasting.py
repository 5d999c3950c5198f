from datetime import UTC, datetime

import pytest

from tests import make
from tournament.actions.resolutions import close_early
from tournament.models import Forecast

expect = pytest.importorskip("playwright.sync_api").expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def stored():
    return {row.question.key: row.probabilities.tolist() for row in Forecast.objects.order_by("pk")}


def swipe(page, element, right, down):
    """Put a finger on the middle of the element and drag it."""
    element.scroll_into_view_if_needed()
    box, device = element.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(6):
        point = {"x": x + right * step / 5, "y": y + down * step / 5}
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_typing_shows_the_costs_before_anything_is_saved(open_page, rain, ann):
    page = open_page(ann, **PHONE)
    page.goto("/t/spring/q/rain/")
    page.get_by_label("Chance of Yes").fill("70,5")
    expect(page.locator(".costs dd")).to_have_text(["0.0870", "0.4970"])
    assert stored() == {}
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved: a 70.5% chance of Yes.")).to_be_visible()
    assert stored() == {"rain": [0.295, 0.705]}


def test_a_running_total_scales_and_a_question_that_closes_loses_nothing_else(open_page, rain, cup, ann):
    page = open_page(ann, **PHONE)
    page.goto("/t/spring/answer/")
    page.get_by_label("Chance of Yes").fill("70%")
    for label, text in zip("ABC", ("2", "5", "3"), strict=True):
        page.get_by_label(label, exact=True).fill(text)
    expect(page.locator("output")).to_have_text("10%")
    page.get_by_role("button", name="Scale to 100%").click()
    expect(page.locator("output")).to_have_text("100%")
    close_early(rain, None)
    page.get_by_role("button", name="Save forecasts").click()
    expect(page.get_by_role("alert")).to_contain_text("This question has closed")
    expect(page.get_by_label("Chance of Yes")).to_have_value("70%")
    assert stored() == {"cup": [0.2, 0.5, 0.3]}


def test_sliding_answers_within_the_floor_and_scrolling_past_a_slider_does_not(open_page, ann):
    tournament = make.tournament(loss="log")
    for key in ("slid", "scrolled", "untouched"):
        make.question(tournament, key)
    page = open_page(ann, **PHONE)
    page.goto("/t/spring/answer/")
    swipe(page, page.locator("[type=range]").nth(0), right=150, down=0)
    swipe(page, page.locator("[type=range]").nth(1), right=0, down=-150)
    page.get_by_role("button", name="Save forecasts").click()
    expect(page.get_by_text("saved.")).to_be_visible()
    assert stored() == {"slid": [0.001, 0.999]}


def test_scaling_costs_and_saving_work_without_script(open_page, cup, ann):
    page = open_page(ann, java_script_enabled=False, **PHONE)
    page.goto("/t/spring/q/cup/")
    page.get_by_label("B", exact=True).fill("3")
    page.get_by_role("button", name="Scale to 100%").click()
    expect(page.locator(".costs dd")).to_have_text(["1.0000", "0.0000", "1.0000"])
    page.get_by_role("button", name="Save forecast").click()
    expect(page.get_by_text("Your forecast is saved.")).to_be_visible()
    assert stored() == {"cup": [0, 1, 0]}


def test_a_deadline_is_the_same_instant_from_auckland_and_los_angeles(open_page, tournament):
    make.question(tournament, "rain", closes=datetime(2099, 1, 15, 12, tzinfo=UTC))
    for zone, locale, shown in [
        ("Pacific/Auckland", "en-NZ", "16 Jan 2099, 1:00 am NZDT"),
        ("America/Los_Angeles", "en-US", "Jan 15, 2099, 4:00 AM PST"),
    ]:
        page = open_page(timezone_id=zone, locale=locale)
        page.goto("/t/spring/q/rain/")
        expect(page.locator("time").first).to_have_text(shown)


def tab_to(page, target):
    for _ in range(30):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            assert target.evaluate("element => getComputedStyle(element).outlineStyle") == "solid"
            return
    pytest.fail(f"The keyboard never reaches {target}")


def press(page, target):
    tab_to(page, target)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_newcomer_signs_up_answers_both_kinds_and_withdraws_by_keyboard_alone(open_page, rain, cup):
    page = open_page()
    page.goto("/t/spring/q/rain/")
    tab_to(page, page.get_by_label("Chance of Yes"))
    page.keyboard.type("70")
    press(page, page.get_by_role("button", name="Sign up to forecast"))
    for name, text in [("username", "cleo"), ("password1", make.PASSWORD)]:
        tab_to(page, page.locator(f"[name={name}]"))
        page.keyboard.type(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    press(page, page.get_by_role("button", name="Save forecast"))
    press(page, page.get_by_role("link", name="Next question"))
    tab_to(page, page.get_by_label("A", exact=True))
    for key in ["1", "Tab", "1", "Tab", "2", "Tab", "Space"]:
        page.keyboard.press(key)
    expect(page.locator("output")).to_have_text("100%")
    press(page, page.get_by_role("button", name="Save forecast"))
    assert stored() == {"rain": [0.3, 0.7], "cup": [0.25, 0.25, 0.5]}
    press(page, page.get_by_role("button", name="Withdraw"))
    assert Forecast.objects.latest("pk").withdrawn


def test_signing_in_again_in_another_tab_does_not_spoil_the_form(open_page, rain, ann):
    page = open_page(ann)
    page.goto("/t/spring/q/rain/")
    page.get_by_label("Chance of Yes").fill("70")
    page.context.add_cookies([{"name": "csrftoken", "value": "n" * 32, "url": page.url.split("/t/")[0]}])
    page.get_by_role("button", name="Save forecast").click()
    expect(page.get_by_text("Saved: a 70% chance of Yes.")).to_be_visible()
