"""Typing a loss of one's own."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from scoring.families import STARTERS
from scoring.models import Loss
from tournament.actions.losses import delete_loss, is_frozen, save_loss
from tournament.admin.access import chosen_tournament
from tournament.admin.base import CandorAdmin, badge, page_url
from tournament.admin.forms import EditForm, confirm_page, field_of, form_page
from tournament.charts.expected_loss import verdict_context
from tournament.queries.checking import TYPED_SLOTS, findings_in_turn, wait_to_check
from tournament.visibility import offered_losses
from tournament.web import is_id, posted, signed_in, succeeds

COPIED = ["description", "formula", "binary", "floor", "outcome_count"]


class LossForm(EditForm):
    formula = field_of(
        Loss,
        "formula",
        help_text=_(
            "q is the list of reported probabilities, y the outcome's number, and o is 1 for it and else 0."
        ),
        widget=forms.TextInput(attrs={"class": "mono wide", "spellcheck": "false", "autocapitalize": "none"}),
    )
    binary = field_of(
        Loss, "binary", help_text=_("q is the chance of Yes and y is 0 or 1. For Yes-or-No questions only.")
    )
    floor = field_of(
        Loss,
        "floor",
        help_text=_("The lowest probability that anyone may report. A logarithm needs one, such as 0.001."),
        widget=forms.TextInput(attrs={"inputmode": "decimal"}),
    )
    outcome_count = field_of(
        Loss, "outcome_count", help_text=_("It is checked again for every question that uses it.")
    )
    name = field_of(Loss, "name", help_text=_("Letters, digits and hyphens, such as my-brier."))
    description = field_of(Loss, "description", widget=forms.TextInput(attrs={"class": "wide"}))

    def __init__(self, data: QueryDict | None, loss: Loss) -> None:
        super().__init__(data, loss)
        self.fields["name"].required = "check" not in self.data
        self.initial["floor"] = f"{loss.floor.normalize():f}"


def add(request: HttpRequest) -> HttpResponse:
    loss = Loss(author=signed_in(request), **_starting_point(request))
    return _edit(request, loss, _("New loss"))


def change(request: HttpRequest, loss: Loss) -> HttpResponse:
    return _edit(request, loss, loss.name)


def delete(request: HttpRequest, loss: Loss) -> HttpResponse:
    return confirm_page(
        request,
        lambda: delete_loss(loss),
        done=_("%s is deleted.") % loss.name,
        then="admin:scoring_loss_changelist",
        title=_("Delete the loss %s?") % loss.name,
        lede=loss.formula,
        button=_("Delete"),
        back=page_url(loss, "change"),
    )


def _starting_point(request: HttpRequest) -> dict[str, Any]:
    if starter := STARTERS.get(name := request.GET.get("starter", "")):
        floor = Decimal(starter.floor.numerator) / starter.floor.denominator
        return {"name": slugify(name), "formula": starter.formula, "binary": starter.binary, "floor": floor}
    pk = request.GET.get("copy", "")
    source = offered_losses(signed_in(request)).filter(pk=pk).values(*COPIED).first() if is_id(pk) else None
    return {**source} if source else {}


def _edit(request: HttpRequest, loss: Loss, title: object) -> HttpResponse:
    tournament, frozen = chosen_tournament(request), is_frozen(loss)
    if frozen and request.method == "POST":
        messages.error(request, _("Nothing was saved: this loss cannot be edited."))
        return redirect(request.get_full_path())
    form = LossForm(posted(request), loss)
    context = {"tournament": tournament, "loss": loss, "frozen": frozen, "title": title, "starters": STARTERS}

    def check() -> None:
        context["verdict"] = _verdict(request, loss)

    if loss.pk and not form.is_bound:
        with suppress(ValidationError):  # The page is still of use while the checker is busy.
            check()
    elif succeeds(form, check) and "check" not in request.POST and succeeds(form, lambda: save_loss(loss)):
        messages.success(request, _("%s is proved proper, and saved.") % loss.name)
        if tournament:
            return redirect(reverse("admin:rules", args=[tournament.slug], query={"loss": loss.name}))
        return redirect("admin:scoring_loss_change", loss.pk)
    return form_page(request, form, "admin/loss.html", **context)


def _verdict(request: HttpRequest, loss: Loss) -> dict[str, Any]:
    if request.method == "POST" and wait_to_check(signed_in(request)):
        raise ValidationError(_("That is a lot of formulas for one minute. Please wait a little."))
    loss.clean_fields(exclude=["name"])
    try:
        findings = findings_in_turn(loss.function, [loss.outcome_count], TYPED_SLOTS)
    except ValidationError as error:
        raise ValidationError({"formula": error}) from error
    finding = findings[loss.outcome_count]
    if finding.timed_out:  # It is not stored, so saving would spend the time again.
        raise ValidationError({"formula": finding.explanation})
    return verdict_context(loss.function, finding)


@admin.register(Loss)
class LossAdmin(CandorAdmin):
    pages = {"add": add, "change": change, "delete": delete}
    actions = None
    list_display = ["name", "written", "description", "kind"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Loss]:
        return offered_losses(signed_in(request))

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {
            "lede": _("A loss scores a forecast. Only one that is proved to reward honesty can be saved.")
        }

    @admin.display(description=_("formula"))
    def written(self, loss: Loss) -> str:
        return format_html("<code>{}</code>", loss.formula)

    @admin.display(description=_("kind"))
    def kind(self, loss: Loss) -> str:
        return badge(_("Built in")) if loss.built_in else badge(_("Typed"), "info")
