"""A tournament's deadlines, as a feed that calendar programs subscribe to."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournament.actions.access import NOTICES_LAST, admitted_users
from tournament.models import Question, Tournament, User, Visibility
from tournament.queries.caching import once
from tournament.text import tidy
from tournament.visibility import viewer_of
from tournament.web import is_id, site_url

HISTORY = timedelta(days=90)


def feed_url(request: HttpRequest, tournament: Tournament, user: User) -> str:
    """Calendar programs cannot sign in, so a private tournament's address says whose it is."""
    url = site_url(request) + reverse("calendar", args=[tournament.slug])
    return f"{url}?key={_key(user, tournament.slug)}" if tournament.visibility == Visibility.PRIVATE else url


@never_cache
@require_safe
def calendar(request: HttpRequest, slug: str) -> HttpResponse:
    key = request.GET.get("key", "")
    viewer = viewer_of(_holder(key, slug) or request.user, slug)
    questions = viewer.questions().filter(closes__gt=timezone.now() - HISTORY)
    site, title = site_url(request), viewer.tournament.title
    shown = list(questions.values_list("pk", "key", "text", "closes", "closed_at", "resolution"))
    feed = once(("calendar", site, slug, title, shown), lambda: _feed(title, list(questions), site))
    return HttpResponse(feed, content_type="text/calendar; charset=utf-8")


def _key(user: User, slug: str) -> str:
    # Whatever ends the user's sessions, such as a new password, withdraws a key that has got out.
    signature = salted_hmac(
        "calendar", f"{user.pk}:{slug}:{user.get_session_auth_hash()}", algorithm="sha256"
    )
    return f"{user.pk}-{signature.hexdigest()[:32]}"


def _holder(key: str, slug: str) -> User | None:
    user_id = key.partition("-")[0]
    user = admitted_users(NOTICES_LAST).filter(pk=int(user_id)).first() if is_id(user_id) else None
    return user if user and constant_time_compare(key, _key(user, slug)) else None


def _feed(title: str, questions: list[Question], site: str) -> bytes:
    from icalendar import Calendar, Event

    feed = Calendar(version="2.0", prodid="-//Candor//Deadlines//EN")
    feed.add("name", tidy(title))
    feed.add("x-wr-calname", tidy(title))
    for question in questions:
        link = site + question.get_absolute_url()
        event = Event(uid=f"question-{question.pk}@{urlsplit(site).hostname}", transp="TRANSPARENT")
        event.add("summary", _("Closes: %(question)s") % {"question": tidy(question.text)})
        event.add("dtstamp", timezone.now())
        event.add("dtstart", question.cutoff)
        event.add("url", link)
        event.add("description", f"{tidy(title)}\n{link}")
        feed.add_component(event)
    return bytes(feed.to_ical())
