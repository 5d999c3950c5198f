"""Submitting forecasts, withdrawing them, and reading one's own."""

import math
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Self

import pydantic
from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.utils.translation import gettext as _
from ninja import Query, Router
from pydantic import BaseModel, Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator
from pydantic_core import PydanticCustomError
from typing_extensions import TypedDict

from scoring.models import MAX_OUTCOMES
from scoring.timeline import NO_TIME
from tournament.actions.forecasts import Answer, submit
from tournament.api.access import SUBMITTERS, TOKEN_HOLDERS, TournamentRequest
from tournament.api.errors import Invalid, Problem, replies, shape_problems
from tournament.api.wire import Body, Key, Paging, Probability, ShortPaging, long_reply
from tournament.clock import from_micros
from tournament.models import Forecast
from tournament.models.forecasts import is_late
from tournament.models.questions import BINARY, cutoff_from
from tournament.text import tidy
from tournament.visibility import Viewer

LARGEST_BATCH = 1000
CUTOFFS = ["question__closes", "question__closed_at", "question__resolution__known_at"]

router = Router(auth=TOKEN_HOLDERS, tags=["Forecasts"])


class Item(Body):
    """A forecast on one question. Give exactly one of `probability`, `probabilities` and `withdraw`."""

    question: str = Field(max_length=200, description="The question's key.")
    probability: Probability | None = Field(None, description="The chance of Yes, on a binary question.")
    probabilities: Annotated[dict[str, Probability], Field(max_length=MAX_OUTCOMES)] | None = Field(
        None, description="The chance of each outcome, by its name. They must add up to 1, within 0.02."
    )
    withdraw: bool = False
    rationale: str | None = Field(None, description="Markdown. Others see it once the question closes.")

    @model_validator(mode="after")
    def says_one_thing(self) -> Self:
        # A null never withdraws: it is what many languages make of NaN.
        if [self.probability is not None, self.probabilities is not None, self.withdraw].count(True) != 1:
            raise PydanticCustomError(
                "one_of", _("Give exactly one of “probability”, “probabilities” and “withdraw”.")
            )
        return self

    def answer(self) -> Answer:
        given = self.probability if self.probabilities is None else self.probabilities
        return Answer(tidy(self.question), given, self.rationale or "")

    def problem(self, error: ValidationError) -> Problem:
        numbers = "probability" if self.probabilities is None else "probabilities"
        field = error.code if error.code in ("question", "rationale") else numbers
        messages = error.messages
        if field == numbers and any(1 < value <= 100 for value in self.numbers()):
            messages = [*messages, _("Send fractions, not percentages: 0.7 for 70%.")]
        return Problem(question=self.question, field=field, message=" ".join(messages))

    def numbers(self) -> list[Decimal]:
        return [self.probability] if self.probability else [*(self.probabilities or {}).values()]


def _item_or_problem(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """One malformed item must not sink a partial submission."""
    try:
        return validate(value)
    except pydantic.ValidationError as error:
        problem = shape_problems(error.errors())[0]
        key = value.get("question") if isinstance(value, dict) else None
        problem.question = key[:200] if isinstance(key, str) and key.isprintable() else None
        if error.errors()[0]["type"] == "one_of":
            problem.field = "probability"
        return problem


class Submission(Body):
    forecasts: list[Annotated[Item, WrapValidator(_item_or_problem)]] = Field(
        max_length=LARGEST_BATCH,
        examples=[
            [
                {"question": "rain", "probability": 0.7},
                {"question": "cup", "probabilities": {"A": 0.2, "B": 0.8}},
            ]
        ],
    )
    partial: bool = Field(False, description="Store the good items even if others are refused.")


class Receipt(BaseModel):
    time: datetime = Field(description="The server's stamp on everything stored.")
    stored: list[str] = Field(description="The questions on which a row was added.")
    unchanged: list[str] = Field(description="The questions on which this already stood.")
    errors: list[Problem] = Field(description="The items left out of a partial submission.")


class OwnForecast(TypedDict):
    question: str
    time: Annotated[datetime | None, Field(description="Null if imported without one.")]
    probability: Annotated[float | None, Field(description="The chance of Yes, on a binary question.")]
    probabilities: Annotated[dict[str, float] | None, Field(description="As given. Null for a withdrawal.")]
    withdrawn: bool
    late: Annotated[bool, Field(description="Made at or after the cutoff, so never scored.")]
    rationale: str


@router.post(
    "/{slug}/forecasts", response=replies(Receipt, 400, 403, 413), url_name="forecasts", auth=SUBMITTERS
)
def submit_forecasts(request: TournamentRequest, slug: str, body: Submission) -> Receipt:
    """All or nothing, unless `partial`. Repeating a standing forecast adds no row, so a retry is safe."""
    return _submit(request.auth, [*body.forecasts], partial=body.partial)


@router.get("/{slug}/forecasts", response=replies(list[OwnForecast]), url_name="forecasts")
def list_your_forecasts(request: TournamentRequest, slug: str, paging: Query[Paging]) -> HttpResponse:
    """Your newest forecast or withdrawal on each question."""
    viewer = request.auth
    if not viewer.entry:
        return long_reply([])
    newest = _own_rows(viewer).filter(question=OuterRef("pk")).values("pk")[:1]
    rows = Forecast.objects.filter(pk__in=viewer.questions().values(newest=Subquery(newest)))
    return _listed(rows.order_by("question_id"), paging.page)


@router.get("/{slug}/questions/{key}/forecasts", response=replies(list[OwnForecast]), url_name="history")
def read_your_history(
    request: TournamentRequest, slug: str, key: Key, paging: Query[ShortPaging]
) -> HttpResponse:
    """All your forecasts and withdrawals on one question, newest first."""
    viewer = request.auth
    return _listed(_own_rows(viewer).filter(question=viewer.question(key)), paging.page)


@router.delete(
    "/{slug}/questions/{key}/forecasts", response=replies(Receipt, 403), url_name="history", auth=SUBMITTERS
)
def withdraw_your_forecast(request: TournamentRequest, slug: str, key: Key) -> Receipt:
    """From now on you count as having skipped the question. Your earlier rows are kept."""
    item = Item.model_validate({"question": request.auth.question(key).key, "withdraw": True})
    return _submit(request.auth, [item], partial=False)


def _submit(viewer: Viewer, given: list[Item | Problem], *, partial: bool) -> Receipt:
    positions = [position for position, item in enumerate(given) if isinstance(item, Item)]
    items = [item for item in given if isinstance(item, Item)]
    problems = {position: item for position, item in enumerate(given) if isinstance(item, Problem)}
    if problems and not partial:
        raise Invalid(_numbered(problems))
    receipt = submit(viewer, [item.answer() for item in items], partial=partial)
    problems |= {positions[index]: items[index].problem(error) for index, error in receipt.errors.items()}
    if problems and not partial:
        raise Invalid(_numbered(problems))
    return Receipt(
        time=receipt.at,
        stored=[items[index].question for index in receipt.stored],
        unchanged=[items[index].question for index in receipt.unchanged],
        errors=_numbered(problems),
    )


def _numbered(problems: dict[int, Problem]) -> list[Problem]:
    return [problems[position].model_copy(update={"item": position}) for position in sorted(problems)]


def _own_rows(viewer: Viewer) -> QuerySet[Forecast]:
    rows = Forecast.objects.filter(participant=viewer.entry) if viewer.entry else Forecast.objects.none()
    return rows.order_by("-at", "-pk")


def _listed(rows: QuerySet[Forecast], page: slice) -> HttpResponse:
    """From bare values, as thousands of model instances would take three times as long."""
    columns = ["at", "probabilities", "rationale__text", "question__key", "question__outcomes", *CUTOFFS]
    return long_reply([_reply(row) for row in rows.values(*columns)[page]])


def _reply(row: Mapping[str, Any]) -> OwnForecast:
    at, chances, outcomes = row["at"], row["probabilities"].tolist(), row["question__outcomes"]
    withdrawn = math.isnan(chances[0])
    return {
        "question": row["question__key"],
        "time": None if at == NO_TIME else from_micros(at),
        "probability": chances[1] if outcomes == BINARY and not withdrawn else None,
        "probabilities": None if withdrawn else dict(zip(outcomes, chances, strict=True)),
        "withdrawn": withdrawn,
        "late": is_late(at, cutoff_from(*(row[name] for name in CUTOFFS))),
        "rationale": row["rationale__text"] or "",
    }
