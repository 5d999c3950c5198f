"""JSON in and out, and the field types that keep a value of the wrong kind from being guessed at."""

import json
from collections import Counter
from decimal import Decimal
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja.parser import Parser
from ninja.renderers import JSONRenderer
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError, to_json

from tournament.text import tidy

LARGEST_COUNT = 10**9


class DecimalParser(Parser):
    """Numbers are read as written, so 0.49 and 0.49 are exactly 0.02 short of 1."""

    def parse_body(self, request: HttpRequest) -> Any:
        return json.loads(
            request.body,
            parse_float=Decimal,
            parse_int=Decimal,
            parse_constant=Decimal,
            object_pairs_hook=_without_repeats,
        )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = Counter(name for name, _value in pairs).most_common(1)[0][0]
        raise ValueError(_("%r appears twice in one object") % repeated[:60])
    return members


class Renderer(JSONRenderer):
    """Django's encoder would cut times to milliseconds, and one sent back would then count as a change."""

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data)


def long_reply(data: object) -> HttpResponse:
    """Ninja would copy and validate each row again, which costs several times more than making it."""
    return HttpResponse(to_json(data), content_type="application/json; charset=utf-8")


def _number(value: object) -> Decimal:
    if isinstance(value, Decimal) and value.is_finite():
        return value
    raise PydanticCustomError("number", _("This must be a finite number, without quotes, such as 0.7."))


Number = Annotated[Decimal, PlainValidator(_number), WithJsonSchema({"type": "number"})]
Probability = Annotated[Number, WithJsonSchema({"type": "number", "minimum": 0, "maximum": 1})]
# Tidied as keys are when stored, so that whatever spelling made a question also finds it.
Key = Annotated[str, AfterValidator(tidy)]
Moment = Annotated[str, Field(examples=["2030-06-30T18:00:00Z"])]


class Body(BaseModel):
    """A misspelt field is refused, not ignored. Any `str_*` setting also refuses half a surrogate pair."""

    model_config = ConfigDict(strict=True, extra="forbid", str_min_length=0, str_max_length=LARGEST_COUNT)


class Paging(BaseModel):
    limit: int = Field(LARGEST_COUNT, ge=0, le=LARGEST_COUNT, description="The most items to return.")
    offset: int = Field(0, ge=0, le=LARGEST_COUNT, description="How many items to pass over.")

    @model_validator(mode="before")
    @classmethod
    def without_blanks(cls, given: dict[str, object]) -> dict[str, object]:
        """`?limit=&offset=` is what a script sends when it has no values to fill in."""
        return {name: value for name, value in given.items() if value != ""}

    @property
    def page(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class ShortPaging(Paging):
    """For a list that can be far longer than a tournament has questions."""

    limit: int = Field(100, ge=0, le=LARGEST_COUNT, description="The most items to return.")
