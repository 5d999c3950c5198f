"""Reading a request, for the pages and the admin alike."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase, QueryDict

from tournament.models import User

View = Callable[..., HttpResponseBase]


def signed_in(request: HttpRequest) -> User:
    """For views that have already turned visitors away."""
    assert isinstance(request.user, User)
    return request.user


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def succeeds(form: forms.BaseForm, action: Callable[[], object]) -> bool:
    """Run `action` if the form is valid. A refusal becomes the form's errors."""
    if not form.is_valid():
        return False
    try:
        action()
    except ValidationError as refusal:
        by_field = refusal.message_dict if hasattr(refusal, "error_dict") else {"": refusal.messages}
        for name, problems in by_field.items():
            form.add_error(name if name in form.fields else None, ValidationError(problems))
        return False
    return True


def page_of(request: HttpRequest, items: Any, size: int, parameter: str = "page") -> "Page[Any]":
    return Paginator(items, size).get_page(request.GET.get(parameter))


def search_text(request: HttpRequest, parameter: str) -> str:
    """Without NULs, which PostgreSQL cannot search for."""
    return request.GET.get(parameter, "").replace("\0", "").strip()[:200]


def is_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 19


def site_url(request: HttpRequest) -> str:
    """What links for use elsewhere start with."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def is_local(url: str) -> bool:
    """Whether a link would work on this computer only."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
