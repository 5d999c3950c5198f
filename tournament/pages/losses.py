"""/losses/: try a loss, and see whether it rewards honesty."""

from itertools import pairwise
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from scoring.families import STARTERS
from scoring.losses import BUILT_INS, LossFunction
from scoring.models import DEFAULT_LOSS
from scoring.propriety import Finding
from scoring.verdicts import stored_findings
from tournament.charts.expected_loss import signed_plot, verdict_context
from tournament.pages.images import image_policy, svg_response
from tournament.pages.limits import retry_after
from tournament.pages.loss_examples import EXAMPLES
from tournament.pages.loss_form import LossForm, fields_for
from tournament.queries.checking import (
    READY_SLOTS,
    TYPED_SLOTS,
    Busy,
    findings_in_turn,
    wait_to_check,
)
from tournament.visibility import readable_losses

READY = {*BUILT_INS.values(), *STARTERS.values(), *(example.loss for example in EXAMPLES.values())}
NEXT_EXAMPLE = dict(pairwise(EXAMPLES))
MOST_LISTED = 30


class Refused(Exception):
    def __init__(self, status: int, message: str, retry_after: int = 0) -> None:
        self.status, self.message, self.retry_after = status, message, retry_after


@require_safe
def losses(request: HttpRequest) -> HttpResponse:
    form, context = _chosen(request)
    context |= {
        "form": form,
        "losses": readable_losses(request.user)[:MOST_LISTED],
        "starters": STARTERS,
        "examples": EXAMPLES,
    }
    try:
        if form.is_valid():
            data = form.cleaned_data
            finding = _finding(request, data["loss"], data["outcomes"])
            context["verdict"] = verdict_context(data["loss"], finding, data["belief"], data["report"])
    except Refused as refused:
        return _refuse(request, context, refused)
    except Busy as busy:
        return _refuse(request, context, Refused(503, busy.messages[0], retry_after=5))
    except ValidationError as error:
        form.add_error("formula", error)
    return render(request, "losses.html", context)


@require_safe
@image_policy
def loss_chart(request: HttpRequest) -> HttpResponseBase:
    return svg_response(request, signed_plot(request.GET.get("curve", "")))


def _chosen(request: HttpRequest) -> tuple[LossForm, dict[str, Any]]:
    """The form as typed, or as filled in by the example, starter or stored loss that the address names."""
    query = request.GET
    if "formula" in query:
        return LossForm(query), {}
    if example := EXAMPLES.get(key := query.get("example", "")):
        fields = fields_for(example.loss, example.outcomes, example.belief, example.report)
        return LossForm(fields), {"example": example, "next_example": NEXT_EXAMPLE.get(key)}
    if (name := query.get("starter")) in STARTERS:
        return LossForm(fields_for(STARTERS[name])), {"starter": name}
    name = query.get("loss", DEFAULT_LOSS)
    if "\0" in name or not (loss := readable_losses(request.user).filter(name=name).first()):
        raise Http404
    return LossForm(fields_for(loss.function, loss.outcome_count)), {"chosen": loss}


def _finding(request: HttpRequest, loss: LossFunction, count: int) -> Finding:
    if loss in READY:
        return findings_in_turn(loss, [count], READY_SLOTS)[count]
    # A stored verdict alone is not enough: showing it would reveal what others have typed.
    if _is_readable(request, loss) and (finding := stored_findings(loss).get(count)):
        return finding
    if not request.user.is_authenticated:
        raise Refused(403, _("Checking a new formula takes real work, so it needs an account."))
    if wait := wait_to_check(request.user):
        message = _("That is a lot of formulas for one minute. Please try again in %d seconds.")
        raise Refused(429, message % wait, wait)
    return findings_in_turn(loss, [count], TYPED_SLOTS)[count]


def _is_readable(request: HttpRequest, loss: LossFunction) -> bool:
    return any(
        stored.function == loss for stored in readable_losses(request.user).filter(formula=loss.formula)
    )


def _refuse(request: HttpRequest, context: dict[str, Any], refused: Refused) -> HttpResponse:
    response = render(request, "losses.html", context | {"refused": refused}, status=refused.status)
    return retry_after(response, refused.retry_after)
