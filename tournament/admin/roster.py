"""Inviting people: the join link, the roster and personal links."""

from collections.abc import Iterable

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from tournament.actions import invitations
from tournament.actions.roster import load_roster
from tournament.admin.access import organiser_view
from tournament.admin.import_forms import TABLES
from tournament.models import Participant, Tournament
from tournament.sheets.attachments import table_response
from tournament.sheets.limits import UPLOAD, UnreadableFile
from tournament.sheets.report import some
from tournament.sheets.roster import EXAMPLE, link_rows, read_roster
from tournament.web import is_local, page_of, search_text, site_url

PER_PAGE = 50
MOST_PROBLEMS = 50


class RosterForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("Roster file"), widget=TABLES)
    mail = forms.BooleanField(required=False)


@organiser_view
def roster(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    problems = _upload(request, tournament) if request.method == "POST" else None
    if problems == []:
        return redirect("admin:roster", tournament.slug)
    site, search = site_url(request), search_text(request, "search")
    waiting = invitations.claimable(tournament)
    listed = _matching(waiting, search).order_by("real_name", "email", "pk")
    context = {
        "tournament": tournament,
        "form": RosterForm(),
        "problems": (problems or [])[:MOST_PROBLEMS],
        "more_problems": len((problems or [])[MOST_PROBLEMS:]),
        "site": site,
        "is_local": is_local(site),
        "join_link": tournament.join_token and site + reverse("join", args=[tournament.join_token]),
        "mail_enabled": settings.MAIL_ENABLED,
        "joined": tournament.participants.exclude(user=None).count(),
        "waiting": waiting.count(),
        "uninvited": invitations.uninvited(tournament).count(),
        "search": search,
        "page": page_of(request, listed, PER_PAGE),
    }
    return render(request, "admin/roster.html", context)


@organiser_view
@require_POST
def join_link(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    invitations.set_join_link(tournament, wanted="revoke" not in request.POST)
    if not tournament.join_token:
        messages.success(request, _("The join link no longer works. Those who have joined stay."))
    return redirect("admin:roster", tournament.slug)


@organiser_view
@require_POST
def links(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    invitations.make_links(tournament)
    rows = link_rows(invitations.claimable(tournament).order_by("real_name", "pk"), site_url(request))
    return table_response(
        rows, f"{tournament.slug}-personal-links", "xlsx" if "xlsx" in request.POST else "csv"
    )


@organiser_view
def template(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return table_response(EXAMPLE, "roster", "csv")


@organiser_view
@require_POST
def mail(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    _mail(request, tournament)
    return redirect("admin:roster", tournament.slug)


@organiser_view
@require_POST
def renew(request: HttpRequest, tournament: Tournament, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(invitations.claimable(tournament), pk=entry_id)
    invitations.renew_link(entry)
    done = _("%(name)s has a new link. Any earlier one no longer works.")
    messages.success(request, done % {"name": entry.real_name or entry.name})
    return redirect(reverse("admin:roster", args=[tournament.slug], query=request.GET))


def _upload(request: HttpRequest, tournament: Tournament) -> list[str]:
    """The problems that kept the file from loading, if any."""
    form = RosterForm(request.POST, request.FILES)
    if not form.is_valid():
        return [_("Choose a file that is not empty.")]
    file = form.cleaned_data["file"]
    try:
        UPLOAD.check_size(file.name, file.size)
        found = read_roster(file.read(), file.name)
        enrolment = load_roster(tournament, found.members)
    except UnreadableFile as refusal:
        return [str(refusal)]
    except ValidationError as refusal:
        return refusal.messages
    counts = {name: len(entries) for name, entries in vars(enrolment).items()}
    messages.success(
        request, _("Roster loaded: %(new)d new, %(updated)d updated, %(unchanged)d unchanged.") % counts
    )
    if enrolment.new and (enrolment.updated or enrolment.unchanged):
        names = some([entry.real_name or entry.email or entry.student_id for entry in enrolment.new], 10)
        messages.info(request, _("New: %s.") % names)
    if rows := [_("row %d") % member.row for member in enrolment.departed]:
        note = _("Left out, as the person deleted their account: %s. To come back, they can use a join link.")
        messages.info(request, note % some(rows, 10))
    for note in found.notes:
        messages.info(request, note)
    if form.cleaned_data["mail"]:
        _mail(request, tournament, [*enrolment.new, *enrolment.updated, *enrolment.unchanged])
    return []


def _mail(request: HttpRequest, tournament: Tournament, only: Iterable[Participant] | None = None) -> None:
    try:
        delivery = invitations.send_invitations(tournament, only)
    except ValidationError as refusal:
        return messages.error(request, refusal.message)
    messages.info(
        request, ngettext("%d invitation mailed.", "%d invitations mailed.", delivery.sent) % delivery.sent
    )
    if delivery.refused:
        refused = _("The mail server refused these addresses: %s.")
        messages.warning(request, refused % ", ".join(delivery.refused[:MOST_PROBLEMS]))
    if delivery.failure:
        messages.error(request, delivery.failure)
    if delivery.unfinished:
        messages.warning(request, _("Some are still to be mailed. Send them below; nobody gets two."))
    return None


def _matching(entries: QuerySet[Participant], search: str) -> QuerySet[Participant]:
    fields = ["real_name", "email", "student_id", "group", "name"]
    anywhere = Q(*((f"{name}__icontains", search) for name in fields), _connector=Q.OR)
    return entries.filter(anywhere) if search else entries


urls = [
    path("t/<slug:slug>/roster/", roster, name="roster"),
    path("t/<slug:slug>/roster/join-link/", join_link, name="roster_join_link"),
    path("t/<slug:slug>/roster/links/", links, name="roster_links"),
    path("t/<slug:slug>/roster/template.csv", template, name="roster_template"),
    path("t/<slug:slug>/roster/mail/", mail, name="roster_mail"),
    path("t/<slug:slug>/roster/<int:entry_id>/renew/", renew, name="roster_renew"),
]
