"""Reminding people of unanswered questions that are about to close, once for each question."""

from dataclasses import dataclass, field
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.db import IntegrityError, transaction
from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import ngettext

from tournament.actions.access import NOTICES_LAST, admitted_users
from tournament.actions.addresses import confirmed_users
from tournament.actions.mail import Delivery, Letter, compose, deliver
from tournament.formats import written
from tournament.models import Forecast, Participant, Question, Reminder, State, User, Visibility

MOST_LISTED = 20
SALT = "unsubscribe"


@dataclass
class Due:
    """What one person is to be reminded of, across their tournaments, soonest first."""

    user_id: int
    address: str
    questions: list[tuple[int, Question]] = field(default_factory=list)  # With the id of their entry.


def due_reminders(within: timedelta) -> list[Due]:
    closing = Question.objects.in_state(State.OPEN).filter(closes__lte=timezone.now() + within)
    due: dict[int, Due] = {}
    for question in closing.select_related("tournament").order_by("closes", "pk"):
        for entry_id, user_id, address in _to_remind(question):
            due.setdefault(user_id, Due(user_id, address)).questions.append((entry_id, question))
    return list(due.values())


def send_reminders(within: timedelta) -> Delivery:
    return deliver(map(_letter, due_reminders(within)))


def unsubscribe_path(user_id: int) -> str:
    return reverse("unsubscribe", args=[signing.Signer(salt=SALT).sign(str(user_id))])


def subscriber(token: str) -> User | None:
    """Whose unsubscribe link this is."""
    try:
        return User.objects.filter(pk=signing.Signer(salt=SALT).unsign(token)).first()
    except signing.BadSignature:
        return None


def _to_remind(question: Question) -> list[tuple[int, int, str]]:
    """Someone who confirmed no address of their own is written to where their invitation went."""
    entries = Participant.objects.filter(
        Forecast.objects.none_standing(question=question, participant=OuterRef("pk")),
        tournament=question.tournament_id,
        disqualified=False,
        is_bot=False,
        user__is_active=True,
        user__wants_reminders=True,
    ).exclude(reminders__question=question)
    if question.tournament.visibility == Visibility.PRIVATE:
        entries = entries.filter(user__in=admitted_users(NOTICES_LAST))
    confirmed = confirmed_users().filter(pk=OuterRef("user")).values("email")
    rows = entries.values_list("pk", "user", Subquery(confirmed), "email")
    return [(entry, user, own or invited) for entry, user, own, invited in rows if own or invited]


def _letter(due: Due) -> Letter:
    unsubscribe = settings.PUBLIC_URL + unsubscribe_path(due.user_id)
    count = len(due.questions)
    subject = ngettext("%d question closes soon", "%d questions close soon", count) % count
    context = {
        "questions": [_line(question) for _entry, question in due.questions[:MOST_LISTED]],
        "more": max(count - MOST_LISTED, 0),
        "unsubscribe": unsubscribe,
    }
    headers = {"List-Unsubscribe": f"<{unsubscribe}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    rows = [Reminder(participant_id=entry, question_id=question.pk) for entry, question in due.questions]
    return Letter(
        compose(due.address, subject, "mail/reminder.txt", context, headers),
        reserve=lambda: _reserve(rows),
        release=lambda: Reminder.objects.filter(pk__in=[row.pk for row in rows]).delete(),
    )


def _line(question: Question) -> dict[str, object]:
    assert question.closes
    link = settings.PUBLIC_URL + question.get_absolute_url()
    return {"question": question, "closes": written(question.closes, question.tournament.zone), "link": link}


def _reserve(rows: list[Reminder]) -> bool:
    try:
        with transaction.atomic():
            Reminder.objects.bulk_create(rows)
    except IntegrityError:  # Another run got to this person first.
        return False
    return True
