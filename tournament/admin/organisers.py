"""Adding and removing a tournament's organisers, without a list of the site's users."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from tournament.actions.addresses import holder_of
from tournament.actions.tournaments import add_organisers, remove_organisers
from tournament.admin.access import organiser_view
from tournament.admin.forms import Form, form_page
from tournament.limits import seconds_to_wait
from tournament.models import Tournament, User
from tournament.visibility import may_remove_organiser, organisers_in_order
from tournament.web import posted, signed_in, succeeds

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
    sure = forms.BooleanField(label=_("They told me that this is their username"), required=False)

    def shown_fields(self) -> list[forms.BoundField]:
        return super().shown_fields() if "sure" in self.errors else [self["username"]]


@organiser_view
def manage(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if "remove" in request.POST:
        return _remove(request, tournament)
    form = OrganiserForm(posted(request))
    if succeeds(form, lambda: add_organisers(tournament, [_find(request, form)])):
        messages.success(request, _("%s now organises this tournament.") % form.cleaned_data["username"])
        return redirect("admin:organisers", tournament.slug)
    people = organisers_in_order(tournament)
    return form_page(
        request,
        form,
        "admin/organisers.html",
        tournament=tournament,
        title=_("Organisers"),
        lede=_("They ask and resolve questions, change the rules and see the roster, here only."),
        organisers=[(person, may_remove_organiser(signed_in(request), person, people)) for person in people],
        button=_("Add organiser"),
    )


def _find(request: HttpRequest, form: OrganiserForm) -> User:
    if seconds_to_wait("find-organiser", request.user.pk, TRIES_PER_MINUTE):
        raise ValidationError(_("That was a lot of tries. Please wait a minute."))
    typed, active = form.cleaned_data["username"], User.objects.filter(is_active=True)
    if (user := holder_of(typed)) and user.is_active:
        return user
    user = active.filter(username=typed).first() or active.filter(username__iexact=typed).first()
    if user is None:
        raise ValidationError({"username": _("Nobody has that username, or has confirmed that address.")})
    if "@" in typed and not form.cleaned_data["sure"]:
        doubt = _("Someone has that as a username, but anyone could have chosen it. Ask before you add them.")
        raise ValidationError({"sure": doubt})
    return user


def _remove(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    user, people = signed_in(request), organisers_in_order(tournament)
    for person in people:
        if str(person.pk) == request.POST["remove"]:
            if not may_remove_organiser(user, person, people):
                raise PermissionDenied
            remove_organisers(tournament, [person])
            messages.success(request, _("%s no longer organises this tournament.") % person.username)
            if person == user and not user.is_superuser:
                return redirect("/")
    return redirect("admin:organisers", tournament.slug)
