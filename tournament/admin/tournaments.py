"""Listing, creating, changing, copying and deleting tournaments."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from tournament.actions.tournaments import copy_tournament, create_tournament, delete_tournament, save_details
from tournament.admin.base import CandorAdmin, link
from tournament.admin.forms import EditForm, Form, field_of, form_page, free_slug
from tournament.admin.rules import RulesForm
from tournament.admin.times import ZoneSelect
from tournament.models import Tournament, User
from tournament.visibility import may_create_tournaments, may_delete_tournament, organised_tournaments
from tournament.web import posted, signed_in, succeeds

SLUG_HELP = _("Ends the tournament's address. Leave it empty to have one made from the title.")


class DetailsForm(EditForm):
    title = field_of(Tournament, "title")
    description = field_of(
        Tournament,
        "description",
        help_text=_("Optional: who it is for, and what is at stake. Markdown works."),
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    time_zone = field_of(
        Tournament,
        "time_zone",
        widget=ZoneSelect,
        help_text=_("You type deadlines on this clock. Participants see them on their own."),
    )
    visibility = field_of(Tournament, "visibility", widget=forms.RadioSelect)
    crowd_display = field_of(
        Tournament,
        "crowd_display",
        widget=forms.RadioSelect,
        help_text=_(
            "Before the close only the mean is shown, and it moves once five people have changed theirs."
            " Four people acting together, or one with four accounts, can still work out a fifth's number."
            " If that matters, show it after the close."
        ),
    )
    slug = field_of(
        Tournament, "slug", help_text=_("Ends the tournament's address. Changing it breaks shared links.")
    )


class NewTournamentForm(RulesForm, DetailsForm):
    slug = field_of(Tournament, "slug", required=False, help_text=SLUG_HELP)
    field_order = ["title", "description", "time_zone", "visibility", "loss", "skips", "coverage"]
    folded = ["skips", "coverage", "crowd_display", "slug"]

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data, Tournament())
        self.offer_losses(user)
        self.fields["time_zone"].widget.attrs["data-own-zone"] = data is None


class CopyForm(Form):
    title = field_of(Tournament, "title", label=_("New title"))
    weeks = forms.IntegerField(
        label=_("Weeks to move the dates by"),
        initial=26,
        min_value=0,
        max_value=520,
        help_text=_("Weekdays and times of day stay as they are. A year is 52 weeks."),
    )
    slug = field_of(Tournament, "slug", required=False, help_text=SLUG_HELP)


class DeleteForm(Form):
    slug = forms.CharField(label=_("To confirm, type its short name"))


def add(request: HttpRequest) -> HttpResponse:
    form = NewTournamentForm(posted(request), signed_in(request))

    def create() -> None:
        form.instance.slug = _slug(form.cleaned_data, signed_in(request))
        create_tournament(form.instance, signed_in(request), *form.rules())

    if succeeds(form, create):
        messages.success(request, _("Your tournament is ready."))
        return redirect("admin:hub", form.instance.slug)
    return form_page(
        request,
        form,
        title=_("New tournament"),
        lede=_("Only the title is needed, and you can change all of this later."),
        button=_("Create tournament"),
        back=reverse("admin:index"),
    )


def change(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    # A second instance, so that a refused title or short name does not reach the page's heading and links.
    form = DetailsForm(posted(request), Tournament.objects.get(pk=tournament.pk))
    if succeeds(form, lambda: save_details(form.instance, signed_in(request))):
        messages.success(request, _("The settings are saved."))
        return redirect("admin:hub", form.instance.slug)
    return form_page(
        request,
        form,
        "admin/tournament_form.html",
        tournament=tournament,
        title=_("Settings"),
        button=_("Save"),
        may_create=may_create_tournaments(request.user),
        may_delete=may_delete_tournament(signed_in(request), tournament),
    )


def copy(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if not may_create_tournaments(request.user):
        raise PermissionDenied
    form = CopyForm(posted(request))

    def make_copy() -> None:
        data = form.cleaned_data
        data["slug"] = _slug(data, signed_in(request))
        copy_tournament(
            tournament, signed_in(request), data["title"], data["slug"], timedelta(weeks=data["weeks"])
        )

    if succeeds(form, make_copy):
        messages.success(request, _("The questions are copied as drafts. Check them, then publish them."))
        return redirect("admin:hub", form.cleaned_data["slug"])
    return form_page(
        request,
        form,
        tournament=tournament,
        title=_("Copy for next term"),
        lede=_(
            "The copy has the same rules, and the same questions as drafts. People and forecasts stay behind."
        ),
        button=_("Make the copy"),
        back=reverse("admin:hub", args=[tournament.slug]),
    )


def delete(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if not may_delete_tournament(signed_in(request), tournament):
        raise PermissionDenied
    form = Form(posted(request)) if tournament.simulated else DeleteForm(posted(request))

    def remove() -> None:
        if form.cleaned_data.get("slug", tournament.slug) != tournament.slug:
            raise ValidationError({"slug": _("That is not this tournament's short name.")})
        delete_tournament(tournament)

    if succeeds(form, remove):
        messages.success(request, _("“%s” is deleted.") % tournament.title)
        return redirect("admin:index")
    return form_page(
        request,
        form,
        "admin/tournament_delete.html",
        tournament=tournament,
        title=_("Delete this tournament?"),
        forecasts=tournament.questions.aggregate(count=Sum("forecast_count", default=0))["count"],
        button=_("Delete for good"),
        danger=True,
        back=reverse("admin:hub", args=[tournament.slug]),
    )


def _slug(data: dict[str, Any], user: User) -> str:
    if data["slug"]:
        return str(data["slug"])
    # Most likely the form was sent twice.
    if user.organised.filter(title=data["title"]).exists():
        raise ValidationError(
            {"title": _("You already have a tournament with this title. Change it, or give a short name.")}
        )
    return free_slug(data["title"], "tournament", lambda slug: Tournament.objects.filter(slug=slug).exists())


@admin.register(Tournament)
class TournamentAdmin(CandorAdmin):
    pages = {"add": add, "change": change, "copy": copy, "delete": delete}
    actions = None
    list_display = ["name", "slug", "access", "time_zone"]
    list_display_links = None
    search_fields = ["title", "slug"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return organised_tournaments(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return may_create_tournaments(request.user)

    @admin.display(description=_("tournament"), ordering="title")
    def name(self, tournament: Tournament) -> str:
        return link(reverse("admin:hub", args=[tournament.slug]), tournament.title)

    @admin.display(description=_("visibility"), ordering="visibility")
    def access(self, tournament: Tournament) -> str:
        return tournament.get_visibility_display().partition(":")[0]
