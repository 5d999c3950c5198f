"""Changing a tournament's rules, after seeing how the ranks would move."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from scoring.models import DEFAULT_LOSS, Board, Loss
from scoring.timeline import Skips
from tournament.actions.rules import change_rules, check_rules
from tournament.admin.access import organiser_view
from tournament.admin.forms import Form, explained, field_of, form_page
from tournament.models import Tournament, User
from tournament.queries.leaderboard import Row, leaderboard, leaderboard_under
from tournament.visibility import offered_losses
from tournament.web import posted, signed_in, succeeds

SHOWN_MOVES = 10
SKIP_NOTES = {
    Skips.UNIFORM.value: _("Recommended: skipping is never better than saying what you believe."),
    Skips.FIELD.value: _("Kinder to latecomers, but it pays to skip questions on which others know more."),
    Skips.OMIT.value: _("It pays to answer only easy questions, so a rank needs a minimum share of them."),
}


def skip_choices() -> list[tuple[str, str]]:
    return [(rule, explained(label, SKIP_NOTES[rule])) for rule, label in Board.SKIPS.items()]


class LossChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, loss: Loss) -> str:
        return f"{loss.name}: {loss.description or loss.formula}"


class RulesForm(Form):
    loss = LossChoice(
        Loss.objects.none(),
        label=_("Loss"),
        to_field_name="name",
        initial=DEFAULT_LOSS,
        empty_label=None,
        help_text=_(
            "How a forecast is scored: smaller is better. Each one here is proved to reward honesty."
        ),
    )
    skips = forms.ChoiceField(
        label=_("When someone skips a question"),
        choices=skip_choices,
        initial=Skips.UNIFORM.value,
        widget=forms.RadioSelect,
    )
    coverage = field_of(
        Board,
        "coverage",
        max_value=100,
        help_text=_("Applies only if skipped questions are left out of the mean."),
    )

    def offer_losses(self, user: User) -> None:
        field: Any = self.fields["loss"]
        field.queryset = offered_losses(user)

    def rules(self) -> tuple[Loss, str, int]:
        return self.cleaned_data["loss"], self.cleaned_data["skips"], self.cleaned_data["coverage"]


@dataclass(frozen=True)
class Move:
    before: Row
    after: Row

    @property
    def gain(self) -> int:
        return self.before.rank - self.after.rank if self.before.rank and self.after.rank else 0

    @property
    def places(self) -> int:
        return abs(self.gain)


@organiser_view
def change(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    board = tournament.board
    initial = {"loss": request.GET.get("loss", board.loss), "skips": board.skips, "coverage": board.coverage}
    form = RulesForm(posted(request), initial=initial)
    form.offer_losses(signed_in(request))
    has_ranks = bool(leaderboard(tournament).rows())
    preview: dict[str, Any] = {}

    def preview_or_apply() -> None:
        loss, skips, coverage = form.rules()
        # What was previewed: other rules, or a resolution since, need a fresh look.
        seen = f"{loss.pk} {skips} {coverage} {board.scores_version}"
        if has_ranks and request.POST.get("previewed") != seen:
            preview.update(_preview(tournament, loss, skips, coverage), seen=seen)
        else:
            change_rules(tournament, signed_in(request), loss, skips, coverage)

    if succeeds(form, preview_or_apply) and not preview:
        messages.success(request, _("The rules are saved, and the leaderboard follows them."))
        return redirect("admin:hub", tournament.slug)
    return form_page(
        request,
        form,
        "admin/rules.html",
        tournament=tournament,
        title=_("Rules"),
        button=_("Preview the ranks") if has_ranks else _("Save"),
        preview=preview,
    )


def _preview(tournament: Tournament, loss: Loss, skips: str, coverage: int) -> dict[str, Any]:
    proposed = leaderboard_under(tournament, check_rules(tournament, loss, skips, coverage))
    before = {row.participant_id: row for row in leaderboard(tournament).rows()}
    moves = [Move(before[row.participant_id], row) for row in proposed.rows() if row.participant_id in before]
    moved = [move for move in moves[SHOWN_MOVES:] if move.before.rank != move.after.rank]
    return {
        "people": len(moves),
        "moved": sum(move.before.rank != move.after.rank for move in moves),
        "unranked": sum(bool(move.before.rank and not move.after.rank) for move in moves),
        "leaders": moves[:SHOWN_MOVES],
        "movers": sorted(moved, key=lambda move: -move.places)[:SHOWN_MOVES],
    }
