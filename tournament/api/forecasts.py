"""Submitting forecasts, withdrawing them, and reading one's own."""

from datetime import datetime
from typing import Annotated, Any, Self

import pydantic
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from ninja import Query, Router
from pydantic import BaseModel, Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator
from pydantic_core import PydanticCustomError

from scoring.models import MAX_OUTCOMES
from tournament.actions.forecasts import Answer, submit
from tournament.api.access import TOKEN_HOLDERS, TournamentRequest
from tournament.api.errors import Invalid, Problem, replies, shape_problems
from tournament.api.wire import Body, Paging, Probability, ShortPaging
from tournament.models import Forecast, Rationale
from tournament.visibility import Viewer

LARGEST_BATCH = 1000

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
        return Answer(self.question, given, self.rationale or "")

    def problem(self, error: ValidationError) -> Problem:
        numbers = "probability" if self.probabilities is None else "probabilities"
        field = error.code if error.code in ("question", "rationale") else numbers
        return Problem(question=self.question, field=field, message=" ".join(error.messages))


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


class OwnForecast(BaseModel):
    question: str
    time: datetime | None = Field(description="Null if imported without one.")
    probability: float | None = Field(description="The chance of Yes, on a binary question.")
    probabilities: dict[str, float] | None = Field(description="As given. Null for a withdrawal.")
    withdrawn: bool
    late: bool = Field(description="Made at or after the cutoff, so never scored.")
    rationale: str


@router.post("/{slug}/forecasts", response=replies(Receipt, 400, 403, 413, 429), url_name="forecasts")
def submit_forecasts(request: TournamentRequest, slug: str, body: Submission) -> Receipt:
    """All or nothing, unless `partial`. Repeating a standing forecast adds no row, so a retry is safe."""
    return _submit(request.auth, [*body.forecasts], partial=body.partial)


@router.get("/{slug}/forecasts", response=replies(list[OwnForecast]), url_name="forecasts")
def list_your_forecasts(request: TournamentRequest, slug: str, paging: Query[Paging]) -> list[OwnForecast]:
    """Your newest forecast or withdrawal on each question."""
    viewer = request.auth
    if not viewer.entry:
        return []
    questions = viewer.questions().defer("description")
    newest = Forecast.objects.newest(viewer.entry, questions)
    for question in questions:
        if question.pk in newest:
            newest[question.pk].question = question
    return _listed([newest[pk] for pk in sorted(newest)][paging.page])


@router.get("/{slug}/questions/{key}/forecasts", response=replies(list[OwnForecast]), url_name="history")
def read_your_history(
    request: TournamentRequest, slug: str, key: str, paging: Query[ShortPaging]
) -> list[OwnForecast]:
    """All your forecasts and withdrawals on one question, newest first."""
    question, entry = request.auth.question(key), request.auth.entry
    if not entry:
        return []
    rows = question.forecasts.filter(participant=entry).order_by("-at", "-pk")
    return _listed([*rows[paging.page]])


@router.delete("/{slug}/questions/{key}/forecasts", response=replies(Receipt, 403, 429), url_name="history")
def withdraw_your_forecast(request: TournamentRequest, slug: str, key: str) -> Receipt:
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


def _listed(rows: list[Forecast]) -> list[OwnForecast]:
    rationales = Rationale.objects.in_bulk([row.pk for row in rows], field_name="forecast_id")
    return [_shown(row, rationales.get(row.pk)) for row in rows]


def _shown(row: Forecast, rationale: Rationale | None) -> OwnForecast:
    question, withdrawn = row.question, row.withdrawn
    chances = row.probabilities.tolist()
    return OwnForecast(
        question=question.key,
        time=row.time,
        probability=chances[1] if question.is_binary and not withdrawn else None,
        probabilities=None if withdrawn else dict(zip(question.outcomes, chances, strict=True)),
        withdrawn=withdrawn,
        late=row.late,
        rationale=rationale.text if rationale else "",
    )
