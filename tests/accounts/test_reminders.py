from datetime import timedelta
from io import StringIO

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from tests import make
from tests.accounts.conftest import at_once, links_in
from tournament.actions.participants import join
from tournament.models import Reminder, Tournament, User


def closing(tournament, key, hours=2, **fields):
    return make.question(tournament, key, closes=timezone.now() + timedelta(hours=hours), **fields)


def member(tournament, name, **fields):
    user = make.user(name, **{"email": f"{name}@example.org", **fields})
    if user.email:
        EmailAddress.objects.create(user=user, email=user.email, verified=True)
    join(tournament, user)
    return user


def remind(*arguments):
    call_command("send_reminders", *arguments, stdout=(out := StringIO()), stderr=out)
    return out.getvalue()


def test_one_mail_lists_what_is_unanswered_and_about_to_close_in_all_tournaments(inbox, tournament):
    cy = member(tournament, "cy")
    join(autumn := make.tournament("autumn", time_zone="Asia/Tokyo"), cy)
    closing(tournament, "soon")
    closing(autumn, "sooner", 1)
    closing(tournament, "later", 30)
    closing(tournament, "over", -1)
    closing(tournament, "draft", draft=True)
    closing(tournament, "unopened", opens=timezone.now() + timedelta(hours=1))
    make.forecast(cy, closing(tournament, "answered"), 0.7)
    make.forecast(cy, withdrawn := closing(tournament, "withdrawn"), 0.7)
    make.forecast(cy, withdrawn, None)
    remind()
    [message] = inbox
    assert [link.split("/")[-2] for link in links_in(message)[:-1]] == ["sooner", "soon", "withdrawn"]
    assert "JST" in message.get_content()


def test_only_active_people_who_want_it_are_reminded(inbox, tournament):
    closing(tournament, "soon")
    member(tournament, "cy")
    member(tournament, "invited", email="").entries.update(email="roster@example.org")
    member(tournament, "out").entries.update(disqualified=True)
    for number, fields in enumerate(
        [{"email": ""}, {"wants_reminders": False}, {"is_bot": True}, {"is_active": False}]
    ):
        member(tournament, f"quiet{number}", **fields)
    assert remind("--dry-run") == "Reminders due: 2\n"
    remind()
    assert inbox.recipients == ["cy@example.org", "roster@example.org"]


def test_an_address_that_was_only_typed_gets_no_reminder(inbox, tournament):
    closing(tournament, "soon")
    join(tournament, make.user("typed", email="stranger@example.org"))
    member(tournament, "changed")
    member(tournament, "invited").entries.update(email="roster@example.org")
    User.objects.filter(username__in=["changed", "invited"]).update(email="other@example.org")
    remind()
    assert inbox.recipients == ["roster@example.org"]


def test_running_again_or_twice_at_once_repeats_nothing(transactional_db, inbox, tournament):
    closing(tournament, "soon")
    for number in range(8):
        member(tournament, f"s{number}")
    at_once(remind, remind)
    assert remind() == "Reminders sent: 0\n"
    assert len(set(inbox.recipients)) == len(inbox) == 8


def test_after_a_failure_the_next_run_sends_the_rest(inbox, tournament):
    closing(tournament, "soon")
    for name in "abcd":
        member(tournament, name)
    inbox.capacity, inbox.unknown = 1, ["a@example.org"]
    with pytest.raises(CommandError, match="mail server failed"):
        remind()
    inbox.capacity = 100
    assert "refused a@example.org" in remind()
    assert inbox.recipients == ["b@example.org", "c@example.org", "d@example.org"]


def test_a_mail_program_unsubscribes_in_one_post_but_a_scanner_does_not(inbox, tournament):
    closing(tournament, "soon")
    cy = member(tournament, "cy")
    remind()
    link, program = links_in(inbox[0])[-1], Client(enforce_csrf_checks=True)
    # As it was on the wire: mail programs ignore this header if it is encoded or broken across lines.
    assert dict(inbox[0].raw_items())["List-Unsubscribe"].strip() == f"<{link}>"
    assert inbox[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    program.get(link)
    assert program.post(link[:-2] + "/").status_code == 404
    assert User.objects.get(pk=cy.pk).wants_reminders
    program.post(link, {"List-Unsubscribe": "One-Click"})
    closing(tournament, "next")
    assert remind() == "Reminders sent: 0\n"


def test_peoples_text_stays_out_of_the_headers(inbox, tournament, upload):
    text = "Q&A <b>\r\nBcc: spy@example.org"
    Tournament.objects.update(title=text)
    closing(tournament, "soon", text=text)
    member(tournament, "cy")
    member(tournament, "odd", email="odd@example.org\nBcc: spy@example.org")
    remind()
    upload("email\nann@example.org\n", mail="on")
    assert inbox.recipients == ["ann@example.org", "cy@example.org"]
    assert all("Bcc" not in message and "Q&A <b>" in message.get_content() for message in inbox)


@pytest.mark.parametrize(("enabled", "missing"), [(False, "EMAIL_URL"), (True, "CANDOR_URL")])
def test_a_missing_setting_is_named_and_nothing_is_recorded(settings, tournament, enabled, missing):
    closing(tournament, "soon")
    member(tournament, "cy")
    settings.MAIL_ENABLED = enabled
    with pytest.raises(CommandError, match=missing):
        remind()
    assert not Reminder.objects.exists()
