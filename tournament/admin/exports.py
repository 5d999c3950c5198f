"""The gradebook and the full archive."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from tournament.admin.access import organiser_view
from tournament.models import Tournament
from tournament.sheets import exports
from tournament.sheets.archive import full_archive
from tournament.sheets.attachments import archive_response, table_response
from tournament.web import signed_in


@organiser_view
def export(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return render(request, "admin/imports/export.html", {"tournament": tournament})


@organiser_view
def gradebook(request: HttpRequest, tournament: Tournament, format: str) -> HttpResponse:
    return table_response(exports.gradebook_rows(tournament), f"{tournament.slug}-gradebook", format)


@organiser_view
@require_POST  # It can write to the public log.
def archive(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return archive_response(full_archive(tournament, signed_in(request)), f"{tournament.slug}-full")


urls = [
    path("t/<slug:slug>/export/", export, name="export"),
    path("t/<slug:slug>/export/gradebook.<slug:format>", gradebook, name="export_gradebook"),
    path("t/<slug:slug>/export/archive.zip", archive, name="export_archive"),
]
