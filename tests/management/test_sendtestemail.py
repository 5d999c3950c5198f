import pytest
from django.core.management import CommandError, call_command


def test_a_trial_mail_is_refused_where_it_would_go_nowhere(settings):
    settings.MAIL_ENABLED = False
    with pytest.raises(CommandError, match="EMAIL_URL"):
        call_command("sendtestemail", "you@example.org")


def test_a_trial_mail_is_sent(settings, mailoutbox):
    settings.MAIL_ENABLED = True
    call_command("sendtestemail", "you@example.org")
    assert [mail.to for mail in mailoutbox] == [["you@example.org"]]
