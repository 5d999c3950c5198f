from datetime import UTC, datetime

from scoring.models import Loss
from tests import make
from tournament.actions.owners import owner_claim_path
from tournament.models import Participant, Question

PHONE = {"viewport": {"width": 360, "height": 700}}


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def sign_up(page, username, button):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(make.PASSWORD)
    follow(page, button, "button")


def ask(page, text, outcomes=""):
    follow(page, "New question")
    page.get_by_label("Question", exact=True).fill(text)
    page.get_by_label("Outcomes").fill(outcomes)
    page.get_by_label("Last forecast counts").check()
    page.get_by_label("Closes (Pacific/Auckland time)").fill("2040-01-02T09:00")
    follow(page, "Add question", "button")


def test_the_whole_story_from_an_empty_site_to_a_public_board(open_page):
    owner = open_page(timezone_id="Pacific/Auckland", **PHONE)
    owner.goto(owner_claim_path())
    sign_up(owner, "Olga", "Become the site owner")
    follow(owner, "New tournament")
    owner.get_by_label("Title", exact=True).fill("Weather")
    follow(owner, "Create tournament", "button")
    ask(owner, "Will it rain?")
    ask(owner, "Which wind?", "North\nSouth\nWest")
    assert {question.closes for question in Question.objects.all()} == {datetime(2040, 1, 1, 20, tzinfo=UTC)}

    ann = open_page(**PHONE)
    ann.goto(owner.get_by_label("The tournament's address").first.input_value())
    follow(ann, "Sign up")
    sign_up(ann, "Ann", "Sign up")
    ann.goto("/t/weather/answer/")
    for label, typed in {"Chance of Yes": "70%", "North": "20", "South": "50", "West": "30"}.items():
        ann.get_by_label(label, exact=True).fill(typed)
    follow(ann, "Save forecasts", "button")

    follow(owner, "Rules")
    follow(owner, "Type a loss of your own")
    owner.get_by_label("Formula").fill("abs(q-y)")
    owner.get_by_label("Binary form").check()
    owner.get_by_label("Name", exact=True).fill("absolute")
    follow(owner, "Check and save", "button")
    assert "expects 0.42 by reporting 70%, but 0.30 by reporting 100%" in owner.inner_text(".errorlist")
    assert not Loss.objects.filter(name="absolute").exists()

    follow(owner, "Overview")
    for outcome in ("Yes", "South"):
        follow(owner, "Resolve")
        owner.get_by_label(outcome, exact=True).check()
        owner.get_by_label("Close it now").check()
        follow(owner, "Resolve", "button")
    follow(owner, "See the leaderboard")
    stranger = open_page()
    stranger.goto(owner.url)
    assert "0.1400" in stranger.get_by_role("row", name="Ann").inner_text()  # The mean of 0.09 and 0.19.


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
