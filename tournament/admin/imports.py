"""Importing: upload, preview, confirm."""

from dataclasses import replace

from django.contrib import messages
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from tournament.actions.uploads import discard_uploads, keep_upload
from tournament.admin.access import organiser_view
from tournament.admin.import_forms import KINDS, OptionsForm, UploadForm
from tournament.models import State, Tournament, Upload
from tournament.queries.caching import digest
from tournament.sheets import exports
from tournament.sheets.attachments import table_response
from tournament.sheets.importing import File, Import
from tournament.sheets.limits import UPLOAD
from tournament.sheets.options import Options
from tournament.sheets.report import Report
from tournament.web import signed_in


@organiser_view
def upload(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    form.label_suffix = ""
    if form.is_valid():
        files = {kind: file for kind, file in form.cleaned_data.items() if file}
        kept = {
            kind: keep_upload(tournament, signed_in(request), file.name, file.read()).pk
            for kind, file in files.items()
        }
        return redirect(reverse("admin:import_preview", args=[tournament.slug], query=kept))
    return render(request, "admin/imports/upload.html", {"tournament": tournament, "form": form})


@organiser_view
def preview(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    uploads = _uploads(request, tournament)
    if not uploads:
        messages.info(
            request, _("Those files have been imported, or have expired. The log lists each import.")
        )
        return redirect("admin:import", tournament.slug)
    has_nothing_to_match = list(uploads) == ["forecasts"] and not tournament.questions.exists()
    form = OptionsForm(request.POST or {"make_questions": has_nothing_to_match})
    files = {kind: File(each.name, bytes(each.content)) for kind, each in uploads.items()}
    job = Import(tournament.slug, files, form.options, UPLOAD)
    # Only what was previewed is imported: a changed choice is shown first.
    is_confirmed = request.POST.get("confirm") == _digest(job.options)
    report = _run(job, request, tournament) if is_confirmed else job.preview()
    if is_confirmed and report.allows(job.options.skip_invalid):
        discard_uploads([*uploads.values()])
        messages.success(
            request, _("Imported. %s") % report.summary if report.summary else _("Nothing was new.")
        )
        has_board = tournament.questions.in_state(State.RESOLVED).exists()
        if not has_board and tournament.questions.in_state(State.CLOSED).exists():
            messages.info(request, _how_to_resolve(tournament))
        return redirect("leaderboard" if has_board else "admin:hub", tournament.slug)
    context = {
        "tournament": tournament,
        "report": report,
        "form": form,
        "doubts": form.doubts(report),
        "settings": form.settings(report),
        "tables": form.tables(report),
        "offers_questions": report.offer and all(doubt.option != "make_questions" for doubt in report.doubts),
        "may_import": report.allows(skip_invalid=True),
        "was_not_imported": "confirm" in request.POST,
        "digest": _digest(job.options),
    }
    return render(request, "admin/imports/preview.html", context)


def _how_to_resolve(tournament: Tournament) -> str:
    return format_html(
        _('To resolve many at once, fill in the outcomes in <a href="{}">this sheet</a> and import it.'),
        reverse("admin:import_questions_template", args=[tournament.slug, "xlsx"]),
    )


def _uploads(request: HttpRequest, tournament: Tournament) -> dict[str, Upload]:
    own = tournament.uploads.filter(user=signed_in(request))
    try:
        return {kind: own.get(pk=request.GET[kind]) for kind in KINDS if kind in request.GET}
    except (Upload.DoesNotExist, ValidationError):
        return {}


def _digest(options: Options) -> str:
    # The bad cells are on the page beside the box that leaves them out, so ticking it needs no new preview.
    return digest(replace(options, skip_invalid=False))


def _run(job: Import, request: HttpRequest, tournament: Tournament) -> Report:
    key = _progress_key(request, tournament)
    shown = 0

    def show(done: int, total: int) -> None:
        nonlocal shown
        if done - shown >= 10_000:
            cache.set(key, {"done": (shown := done), "total": total}, 600)

    try:
        return job.run(signed_in(request), show)
    except ValidationError as refusal:
        report = job.preview()
        report.refuse(refusal.messages)
        return report
    finally:
        cache.delete(key)


@organiser_view
def progress(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return JsonResponse(cache.get(_progress_key(request, tournament), {}))


def _progress_key(request: HttpRequest, tournament: Tournament) -> str:
    return f"import-progress:{tournament.pk}:{request.user.pk}"


@organiser_view
def questions_template(request: HttpRequest, tournament: Tournament, format: str) -> HttpResponse:
    return table_response(exports.questions_template(tournament), f"{tournament.slug}-questions", format)


@organiser_view
def forecasts_template(request: HttpRequest, tournament: Tournament, format: str) -> HttpResponse:
    return table_response(exports.forecasts_template(tournament), f"{tournament.slug}-forecasts", format)


urls = [
    path("t/<slug:slug>/import/", upload, name="import"),
    path("t/<slug:slug>/import/preview/", preview, name="import_preview"),
    path("t/<slug:slug>/import/progress/", progress, name="import_progress"),
    path(
        "t/<slug:slug>/import/questions.<slug:format>", questions_template, name="import_questions_template"
    ),
    path(
        "t/<slug:slug>/import/forecasts.<slug:format>", forecasts_template, name="import_forecasts_template"
    ),
]
