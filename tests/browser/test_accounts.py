import pytest

from tournament.actions.reminders import unsubscribe_path
from tournament.actions.roster import Member, load_roster
from tournament.models import User


def test_one_click_on_the_link_in_a_reminder_unsubscribes(open_page, ann):
    page = open_page()
    page.goto(unsubscribe_path(ann.pk))
    page.get_by_text("no more reminders").wait_for()
    assert not User.objects.get().wants_reminders
    page.get_by_role("button", name="Turn them back on").click()
    page.get_by_text("Reminders are on").wait_for()
    assert User.objects.get().wants_reminders


def test_the_main_account_pages_fit_a_phone_and_pass_axe(open_page, organiser, tournament):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    [entry] = load_roster(tournament, [Member(2, "Ann Lee", "ann.lee@students.example.org", "1", "A")]).new
    stranger, member = (open_page(user, viewport={"width": 360, "height": 740}) for user in (None, organiser))
    paths = ["/account/", f"/invitation/{entry.claim_token}/", "/admin/t/spring/roster/"]
    for page, path in [(stranger, "/accounts/signup/"), *((member, path) for path in paths)]:
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert [found["id"] for found in axe.run(page).response["violations"]] == [], path
