"""One question: forecast on it, and see one's own history."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tournament.models import Question, State
from tournament.models.forecasts import RATIONALE_LENGTH
from tournament.pages.crowd import crowd_section
from tournament.pages.drafts import draft_of, sign_in_first
from tournament.pages.forecast_form import ONLY_BOX, ForecastForm, Texts, save, typed_texts
from tournament.probabilities import exact_percent, parse_percentage
from tournament.queries.progress import standing_forecasts, unanswered
from tournament.visibility import Viewer, viewer_of
from tournament.web import page_of

HISTORY_PER_PAGE = 10


def question_page(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    if request.method == "POST" and not request.user.is_authenticated:
        return sign_in_first(request)
    viewer = viewer_of(request.user, slug)
    if request.method != "POST":
        if viewer.may_forecast and (draft := draft_of(request)):
            form = _previewed(viewer, key, typed_texts(draft).get(key, {}), scale=False)
            return _render(request, viewer, form.question, form, draft.get("rationale", ""))
        return _render(request, viewer, viewer.question(key))
    texts, action = typed_texts(request.POST).get(key, {}), request.POST.get("action")
    if action in ("preview", "scale"):
        form = _previewed(viewer, key, texts, scale=action == "scale")
        return _render(request, viewer, form.question, form)
    return _save(request, viewer, key, None if action == "withdraw" else texts)


@require_safe
def costs(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    """For the form's script, so that the one loss that scores a forecast also previews it."""
    texts = typed_texts(request.GET).get(key, {})
    form = _previewed(viewer_of(request.user, slug), key, texts, scale="scale" in request.GET)
    html = render_to_string("forecasting/costs.html", {"form": form})
    return JsonResponse({"html": html, "texts": [box.text for box in form.boxes]})


def _previewed(viewer: Viewer, key: str, texts: Texts, *, scale: bool) -> ForecastForm:
    form = ForecastForm(viewer.question(key), texts)
    if scale:
        form.scale(viewer.tournament.board.loss)
    form.preview(viewer.tournament.board.loss)
    return form


def _save(request: HttpRequest, viewer: Viewer, key: str, texts: Texts | None) -> HttpResponse:
    saved = save(viewer, {key: texts}, "" if texts is None else request.POST.get("rationale", ""))
    if saved.errors:
        form = ForecastForm(viewer.question(key), texts or {}, error=saved.errors[key])
        return saved.refusal(_render(request, viewer, form.question, form))
    if saved.stored:
        messages.success(request, _confirmation(texts))
    else:
        messages.info(request, _("That is how your forecast already stood, so nothing has changed."))
    return redirect("question", viewer.tournament.slug, key)


def _confirmation(texts: Texts | None) -> str:
    if texts is None:
        return _("Your forecast is withdrawn. Until you make another, the question counts as skipped.")
    if ONLY_BOX in texts:
        # Said back, because 0.7 is easily typed for 70.
        return _("Saved: a %s chance of Yes.") % exact_percent(parse_percentage(texts[ONLY_BOX]))
    return _("Your forecast is saved.")


def _render(
    request: HttpRequest,
    viewer: Viewer,
    question: Question,
    form: ForecastForm | None = None,
    rationale: str = "",
) -> HttpResponse:
    standing = standing_forecasts(viewer, [question]).get(question.pk)
    is_open = question.state == State.OPEN
    if form is None and is_open and (viewer.may_forecast or viewer.may_sign_up_to_forecast):
        form = ForecastForm.showing(question, standing)
        form.preview(viewer.tournament.board.loss)
    context: dict[str, Any] = {
        "tournament": viewer.tournament,
        "viewer": viewer,
        "question": question,
        "is_open": is_open,
        "form": form,
        "rationale": request.POST.get("rationale", rationale),
        "rationale_length": RATIONALE_LENGTH,
        "standing": standing,
        "crowd": crowd_section(request, viewer, question),
    }
    if viewer.entry:
        rows = question.forecasts.filter(participant=viewer.entry).select_related("rationale")
        context["history"] = page_of(request, rows.order_by("-at", "-pk"), HISTORY_PER_PAGE, "history")
    if standing and is_open:
        context["next_key"] = unanswered(viewer).values_list("key", flat=True).first()
    return render(request, "tournament/question.html", context)
