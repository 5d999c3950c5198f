"""Tables and archives as downloads."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from tournament.sheets.writing import CONTENT_TYPES, Rows, write_table


def table_response(rows: Rows, name: str, format: str) -> HttpResponse:
    if format not in CONTENT_TYPES:
        raise Http404
    return _attachment(write_table(rows, format), f"{name}.{format}", CONTENT_TYPES[format])


def archive_response(content: bytes, name: str) -> HttpResponse:
    return _attachment(content, f"{name}.zip", "application/zip")


def _attachment(content: bytes, name: str, content_type: str) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, content_type=content_type, headers=headers)
