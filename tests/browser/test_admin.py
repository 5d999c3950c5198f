from datetime import UTC, datetime

import pytest

from tests import make
from tournament.actions.resolutions import resolve
from tournament.models import Participant, Question

PHONE = {"viewport": {"width": 360, "height": 700}}


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def test_a_new_organiser_reaches_a_public_board_by_following_the_buttons(open_page, ann):
    owner = make.user("owner", is_superuser=True, is_staff=True)
    page = open_page(owner, timezone_id="Pacific/Auckland", **PHONE)
    follow(page, "Admin")
    follow(page, "New tournament")
    page.get_by_label("Title", exact=True).fill("Weather")
    follow(page, "Create tournament", "button")
    follow(page, "New question")
    page.get_by_label("Question", exact=True).fill("Will it rain?")
    page.get_by_label("Last forecast counts").check()
    page.get_by_label("Closes (Pacific/Auckland time)").fill("2040-01-02T09:00")
    follow(page, "Add question", "button")
    question = Question.objects.get()
    assert question.closes == datetime(2040, 1, 1, 20, tzinfo=UTC)
    make.forecast(ann, question, 0.7)
    follow(page, "Resolve")
    page.get_by_label("Yes", exact=True).check()
    page.get_by_label("Close it now").check()
    follow(page, "Resolve", "button")
    follow(page, "See the leaderboard")
    stranger = open_page()
    stranger.goto(page.url)
    assert "0.0900" in stranger.get_by_role("row", name="Ann").inner_text()


def test_a_page_left_open_keeps_a_colleagues_description(open_page, organiser, tournament):
    question = make.question(tournament, "cup", description="One\n\nTwo", outcomes=["A", "B"])
    page = open_page(organiser, java_script_enabled=False)
    page.goto(f"/admin/tournament/question/{question.pk}/change/")
    Question.objects.update(description="Newer", outcomes=["A", "B", "C"])
    page.get_by_label("Weight").fill("2")
    follow(page, "Save", "button")
    assert Question.objects.values_list("description", "outcomes", "weight").get() == ("Newer", [*"ABC"], 2)


def test_everyone_on_a_page_can_be_put_in_a_group(open_page, organiser, rain, ann, bob):
    for user in (ann, bob):
        make.forecast(user, rain, 0.7)
    page = open_page(organiser)
    page.goto("/admin/tournament/participant/?tournament=spring")
    page.get_by_label("Select all").check()
    page.get_by_label("Group for the selected").fill("Monday")
    follow(page, "Set their group", "button")
    assert [*Participant.objects.values_list("group", flat=True)] == ["Monday"] * 2


def test_each_kind_of_page_fits_a_phone_and_passes_axe(open_page, organiser, rain, cup, ann):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    make.forecast(ann, rain, 0.7, "Clouds")
    resolve(rain, organiser, "Yes")
    page = open_page(organiser, **PHONE)
    questions = "tournament/question/"
    paths = ["", "t/spring/", questions, f"{questions}{rain.pk}/change/", f"{questions}{cup.pk}/resolve/"]
    for number, path in enumerate([*paths, "tournament/participant/"]):
        page.emulate_media(color_scheme=("light", "dark")[number % 2])
        assert page.goto(f"/admin/{path}").ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert [violation["id"] for violation in axe.run(page).response["violations"]] == []
