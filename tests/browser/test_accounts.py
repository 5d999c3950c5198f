from tournament.actions.reminders import unsubscribe_path
from tournament.models import User


def test_one_click_on_the_link_in_a_reminder_unsubscribes(open_page, ann):
    page = open_page()
    page.goto(unsubscribe_path(ann.pk))
    page.get_by_text("no more reminders").wait_for()
    assert not User.objects.get().wants_reminders
    page.get_by_role("button", name="Turn them back on").click()
    page.get_by_text("Reminders are on").wait_for()
    assert User.objects.get().wants_reminders
