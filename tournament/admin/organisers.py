"""Adding and removing a tournament's organisers, without a list of the site's users."""

from allauth.account.models import EmailAddress
from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from tournament.actions.tournaments import add_organisers, remove_organisers
from tournament.admin.access import actor, organiser_view
from tournament.admin.forms import Form, form_page, posted, succeeds
from tournament.limits import seconds_to_wait
from tournament.models import Tournament, User
from tournament.visibility import may_remove_organiser

# Enough for typing, and too few for finding out who has an account.
TRIES_PER_MINUTE = 20


class OrganiserForm(Form):
    username = forms.CharField(
        label=_("Add someone by username"),
        max_length=254,
        help_text=_(
            "They sign up first, and tell you their exact username. A confirmed e-mail address works too."
        ),
        widget=forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none"}),
    )


@organiser_view
def manage(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if "remove" in request.POST:
        return _remove(request, tournament)
    form = OrganiserForm(posted(request))
    if succeeds(form, lambda: add_organisers(tournament, [_find(request, form.cleaned_data["username"])])):
        messages.success(request, _("%s now organises this tournament.") % form.cleaned_data["username"])
        return redirect("admin:organisers", tournament.slug)
    people = list(tournament.organisers.order_by("username"))
    return form_page(
        request,
        form,
        "admin/organisers.html",
        tournament=tournament,
        title=_("Organisers"),
        lede=_("They ask and resolve questions, change the rules and see the roster, here only."),
        organisers=[(person, _removable(actor(request), person, people)) for person in people],
        button=_("Add organiser"),
    )


def _find(request: HttpRequest, username: str) -> User:
    if seconds_to_wait("find-organiser", request.user.pk, TRIES_PER_MINUTE):
        raise ValidationError(_("That was a lot of tries. Please wait a minute."))
    # Anyone can type another person's address into their account, so only a confirmed one counts.
    confirmed = EmailAddress.objects.filter(email=username.lower(), verified=True).values("user")
    for match in (Q(username=username), Q(pk__in=confirmed), Q(username__iexact=username)):
        if user := User.objects.filter(match, is_active=True).first():
            return user
    raise ValidationError({"username": _("Nobody has that username.")})


def _removable(user: User, organiser: User, everyone: list[User]) -> bool:
    return may_remove_organiser(user, organiser) and (len(everyone) > 1 or user.is_superuser)


def _remove(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    user, people = actor(request), list(tournament.organisers.all())
    for person in people:
        if str(person.pk) == request.POST["remove"]:
            if not _removable(user, person, people):
                raise PermissionDenied
            remove_organisers(tournament, [person])
            messages.success(request, _("%s no longer organises this tournament.") % person.username)
            if person == user and not user.is_superuser:
                return redirect("/")
    return redirect("admin:organisers", tournament.slug)
