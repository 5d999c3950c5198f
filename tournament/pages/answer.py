"""All the open questions on one page."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tournament.models import Question, State
from tournament.pages.drafts import draft_of, sign_in_first
from tournament.pages.forecast_form import (
    ONLY_BOX,
    ForecastForm,
    Texts,
    is_blank,
    looks_like_a_fraction,
    save,
    signature,
    typed_texts,
)
from tournament.queries.progress import standing_forecasts
from tournament.visibility import Viewer, viewer_of
from tournament.web import is_id

QUESTIONS_PER_PAGE = 100


def answer_page(request: HttpRequest, slug: str) -> HttpResponse:
    if not request.user.is_authenticated:
        return sign_in_first(request)
    viewer = viewer_of(request.user, slug)
    if not viewer.may_forecast:
        raise PermissionDenied
    if request.method != "POST":
        return _render(request, viewer, _changed(draft_of(request)), {})
    typed = _changed(request.POST)
    if request.POST.get("action") in ("preview", "scale"):
        return _render(request, viewer, typed, {})
    saved = save(viewer, typed)
    if count := len(saved.stored):
        messages.success(request, ngettext("%d forecast saved.", "%d forecasts saved.", count) % count)
    if small := [f"{typed[key][ONLY_BOX]}%" for key in saved.stored if looks_like_a_fraction(typed[key])]:
        doubt = _("Saved as less than 1%%: %s. For seven chances in ten, type 70.")
        messages.warning(request, doubt % "; ".join(small))
    if saved.errors:
        refused = {key: texts for key, texts in typed.items() if key in saved.errors}
        viewer = viewer_of(request.user, slug)  # What was saved may have just made their entry.
        return saved.refusal(_render(request, viewer, refused, saved.errors))
    if not saved.stored:
        messages.info(request, _("You changed no forecast, so there was nothing to save."))
    return redirect(request.get_full_path())


def _changed(fields: Mapping[str, Any]) -> dict[str, Texts]:
    """Boxes left as they were are not sent again: they could undo an update made since, elsewhere."""
    return {
        key: texts
        for key, texts in typed_texts(fields).items()
        if not is_blank(texts) and signature(texts) != fields.get(f"was/{key}")
    }


def _render(
    request: HttpRequest, viewer: Viewer, typed: dict[str, Texts], errors: dict[str, str]
) -> HttpResponse:
    questions, following = _open_questions(viewer, request.GET.get("from", ""))
    # A question that closed meanwhile stays on the page, with what was typed and why it was refused.
    missing = typed.keys() - {question.key for question in questions}
    closed = [*viewer.questions().filter(key__in=[key for key in missing if "\0" not in key])]
    standing = standing_forecasts(viewer, questions + closed)
    forms = [ForecastForm.showing(question, standing.get(question.pk)) for question in closed + questions]
    for form in forms:
        if texts := typed.get(form.question.key):
            form.texts, form.error = texts, errors.get(form.question.key, "")
            if request.POST.get("action") == "scale":
                form.scale(viewer.tournament.board.loss)
            if not form.error:
                form.preview(viewer.tournament.board.loss)
    context = {
        "tournament": viewer.tournament,
        "viewer": viewer,
        "forms": forms,
        "refused": [form for form in forms if form.question.key in errors],
        "vanished": sorted(missing - {question.key for question in closed}),
        "answered": sum(question.pk in standing for question in questions),
        "open_count": len(questions),
        "following": following,
    }
    return render(request, "tournament/answer.html", context)


def _open_questions(viewer: Viewer, start: str) -> tuple[list[Question], Question | None]:
    """A page of them, and the first of the next. Pages start at an id, which a closing does not shift."""
    first = int(start) if is_id(start) else 0
    questions = [*viewer.questions().in_state(State.OPEN).filter(pk__gte=first)[: QUESTIONS_PER_PAGE + 1]]
    return questions[:QUESTIONS_PER_PAGE], next(iter(questions[QUESTIONS_PER_PAGE:]), None)
