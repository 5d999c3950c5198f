"""Every refusal in one shape: a sentence, and the item and field of each problem."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, RequestDataTooBig, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI, errors
from pydantic import BaseModel, Field

from tournament.actions.forecasts import TooManySubmissions
from tournament.api.wire import Paging

# Enough to mend a request by, without echoing a huge one back.
MOST_FIELD_PROBLEMS = 20


class Problem(BaseModel):
    item: int | None = Field(default=None, description="The position in `forecasts`, counted from 0.")
    question: str | None = Field(default=None, description="That item's question.")
    field: str | None = None
    message: str

    def __str__(self) -> str:
        item = None if self.item is None else f"forecasts[{self.item}]"
        place = ".".join(filter(None, [item, self.field])) + (f" ({self.question})" if self.question else "")
        return f"{place}: {self.message}" if place else self.message


class Refusal(BaseModel):
    detail: str = Field(description="What went wrong, or the first thing if there are several.")
    errors: list[Problem] = []


class Invalid(Exception):
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = problems


def replies(success: Any, *refusals: int) -> dict[int, Any]:
    """An operation's replies by status, for the reference."""
    return {200: success} | dict.fromkeys(sorted({401, 404, 422, 429, *refusals}), Refusal)


def refusal(status: int, detail: str, problems: Sequence[Problem] = ()) -> HttpResponse:
    body = Refusal(detail=detail, errors=[*problems]).model_dump_json()
    return HttpResponse(body, status=status, content_type="application/json")


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Attribute to `field` a refusal that names none."""
    try:
        yield
    except ValidationError as error:
        raise error if hasattr(error, "error_dict") else ValidationError({field: error}) from None


def refusing_unknown_filters(view: Callable[..., object]) -> Callable[..., object]:
    """Ninja drops them, so `?staet=open` would list every question."""

    @wraps(view)
    def checked(request: HttpRequest, **arguments: object) -> object:
        filters = [type(value) for value in arguments.values() if isinstance(value, Paging)]
        known = [name for model in filters for name in model.model_fields]
        if unknown := [name for name in request.GET if name not in known]:
            message = (
                _("There is no such filter. This address takes %s.") % ", ".join(known)
                if known
                else _("This address takes nothing after the “?”.")
            )
            raise Invalid([Problem(field=unknown[0][:60], message=message)])
        return view(request, **arguments)

    return checked


def shape_problems(found: Sequence[Mapping[str, Any]], skip: int = 0) -> list[Problem]:
    """Pydantic's findings, without the first `skip` steps of each location."""
    wordings = {
        "missing": _("This is required."),
        "extra_forbidden": _("This field is misspelt, or cannot be set."),
        "model_type": _("This must be a JSON object."),
        "dict_type": _("This must be a JSON object."),
    }
    return [
        Problem(
            field=".".join(str(step)[:60] for step in error["loc"][skip:]) or None,
            message=wordings.get(error["type"]) or error["msg"].removesuffix(".") + ".",
        )
        for error in found[:MOST_FIELD_PROBLEMS]
    ]


def handle_refusals(api: NinjaAPI) -> None:
    handlers: dict[type[Exception], Any] = {
        Invalid: lambda request, error: _invalid(error.problems),
        errors.ValidationError: lambda request, error: _invalid(_request_problems(error.errors)),
        ValidationError: _broken_rule,
        errors.HttpError: _unreadable,
        errors.AuthenticationError: _unauthenticated,
        PermissionDenied: lambda request, error: refusal(403, str(error)),
        Http404: lambda request, error: refusal(404, _("There is no such tournament or question.")),
        RequestDataTooBig: _too_big,
        TooManySubmissions: lambda request, error: _wait(
            error.retry_after, _("Too many submissions; one can hold many forecasts.")
        ),
        errors.Throttled: lambda request, error: _wait(error.wait, _("Too many requests.")),
    }
    for kind, handler in handlers.items():
        api.add_exception_handler(kind, handler)


def _invalid(problems: Sequence[Problem]) -> HttpResponse:
    return refusal(422, str(problems[0]), problems)


def _request_problems(found: Sequence[Mapping[str, Any]]) -> list[Problem]:
    """Each location starts with the part of the request and the name of the view's argument."""
    if found[0]["loc"][0] == "body" and len(found[0]["loc"]) <= 2:
        return [Problem(message=_("The body of the request must be a JSON object."))]
    return shape_problems(found, skip=2 if found[0]["loc"][0] == "body" else -1)


def _broken_rule(request: HttpRequest, error: ValidationError) -> HttpResponse:
    by_field = ValidationError(error.update_error_dict({})).message_dict
    return _invalid(
        [
            Problem(field=None if field == NON_FIELD_ERRORS else field, message=message)
            for field, messages in by_field.items()
            for message in messages
        ]
    )


def _unreadable(request: HttpRequest, error: errors.HttpError) -> HttpResponse:
    cause = error.__cause__
    why = (
        str(cause) if isinstance(cause, ValueError) else _("it is nested too deeply or a number is too large")
    )
    return refusal(error.status_code, _("The body cannot be read as JSON: %s.") % why)


def _unauthenticated(request: HttpRequest, error: errors.AuthenticationError) -> HttpResponse:
    response = refusal(401, error.message)
    response["WWW-Authenticate"] = "Bearer"
    return response


def _too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return refusal(413, _("A request can have at most %d bytes.") % settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def _wait(seconds: int, cause: str) -> HttpResponse:
    response = refusal(429, f"{cause} " + _("Nothing was stored. Try again in %d s.") % seconds)
    response["Retry-After"] = seconds
    return response
