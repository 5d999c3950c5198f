"""The form for a forecast: what was typed, what it means, and what it would cost.

A field's name holds the question's key and the outcome's label. A submission can therefore be read without
a query, and can never be misread because the outcomes were reordered while the page was open.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Context, Decimal
from typing import Any, NamedTuple

import numpy as np
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.utils.translation import gettext as _

from scoring.losses import LossError
from scoring.models import Loss
from tournament.actions.forecasts import Answer, TooManySubmissions, probabilities_for, submit
from tournament.models import Forecast, Question
from tournament.probabilities import exact_percent, parse_percentage
from tournament.visibility import Viewer

# The label of a binary question's one box, the chance of Yes.
ONLY_BOX = ""

Texts = dict[str, str]


class Box(NamedTuple):
    label: str
    name: str
    text: str


class Cost(NamedTuple):
    outcome: str
    loss: float


@dataclass
class ForecastForm:
    """One question's boxes. `was` is what they held when the page was made."""

    question: Question
    texts: Texts = field(default_factory=dict)
    was: str = ""
    error: str = ""
    costs: list[Cost] = field(default_factory=list)

    @classmethod
    def showing(cls, question: Question, standing: Forecast | None) -> "ForecastForm":
        if standing is None or standing.withdrawn:
            return cls(question)
        values = [Decimal(f"{value:.15g}") for value in standing.probabilities]
        texts = as_texts(labels_of(question), values[1:] if question.is_binary else values)
        return cls(question, texts, signature(texts))

    @property
    def boxes(self) -> list[Box]:
        prefix = f"chance/{self.question.key}/"
        return [Box(label, prefix + label, self.texts.get(label, "")) for label in labels_of(self.question)]

    @property
    def looks_like_a_fraction(self) -> bool:
        return looks_like_a_fraction(self.texts)

    def preview(self, loss: Loss) -> None:
        """Work out the loss under each outcome, or why the forecast would be refused."""
        if is_blank(self.texts):
            return
        outcomes = self.question.outcomes
        try:
            report = probabilities_for(self.question, fractions(self.texts), loss.floor)
            losses = loss.function.score(np.tile(report, (len(outcomes), 1)), np.arange(len(outcomes)))
        except ValidationError as error:
            self.error = " ".join(error.messages)
        except LossError as error:
            self.error = str(error)
        else:
            costs = [*map(Cost, outcomes, losses.tolist())]
            self.costs = costs[::-1] if self.question.is_binary else costs

    def scale(self, loss: Loss) -> None:
        """Keep the proportions, and make the total 100%. What cannot be scaled stays as it was typed."""
        with suppress(ValidationError, ArithmeticError, ValueError):
            if isinstance(given := fractions(self.texts), dict):
                self.texts = as_texts([*given], scaled_to_one([*given.values()], loss))


@dataclass
class Saved:
    """What became of a form's answers, by question key."""

    stored: list[str] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)
    retry_after: int = 0

    def refusal(self, page: HttpResponse) -> HttpResponse:
        """The page that shows the errors, with the status that goes with them."""
        if self.retry_after:
            page.status_code, page["Retry-After"] = 429, str(self.retry_after)
        return page


def typed_texts(data: Mapping[str, Any]) -> dict[str, Texts]:
    """What is in each box, by question key and then by label."""
    typed: dict[str, Texts] = defaultdict(dict)
    for name, text in data.items():
        if name.startswith("chance/"):
            key, _slash, label = name.removeprefix("chance/").partition("/")
            typed[key][label] = text.strip()
    return dict(typed)


def save(viewer: Viewer, typed: Mapping[str, Texts | None], rationale: str = "") -> Saved:
    """Store each forecast that is valid, whatever becomes of the others. None withdraws."""
    saved, answers = Saved(), []
    for key, texts in typed.items():
        try:
            answers.append(Answer(key, None if texts is None else fractions(texts), rationale))
        except ValidationError as error:
            saved.errors[key] = " ".join(error.messages)
    try:
        receipt = submit(viewer, answers, partial=True)
    except TooManySubmissions as refusal:
        message = _("You are saving very often. Try again in %d seconds.") % refusal.retry_after
        return Saved([], dict.fromkeys(typed, message), refusal.retry_after)
    saved.stored = [answers[position].key for position in receipt.stored]
    saved.errors |= {answers[place].key: " ".join(error.messages) for place, error in receipt.errors.items()}
    return saved


def fractions(texts: Texts) -> Decimal | dict[str, Decimal]:
    """Among several outcomes, an empty box is 0%: the others must then make up the whole."""
    if is_blank(texts):
        raise ValidationError(_("Type a percentage, such as 70, or move a slider."))
    if ONLY_BOX in texts:
        return parse_percentage(texts[ONLY_BOX])
    return {label: parse_percentage(text or "0") for label, text in texts.items()}


def scaled_to_one(values: Sequence[Decimal], loss: Loss) -> list[Decimal]:
    """Shares to three digits, none below the floor. The largest takes up the rounding."""
    total = sum(map(abs, values), Decimal(0))
    lifted = loss.function.prepare([[float(value / total) for value in values]])[0][0]
    rounded = [max(Context(prec=3).create_decimal(share), loss.floor) for share in lifted.tolist()]
    rounded[rounded.index(max(rounded))] += 1 - sum(rounded)
    return rounded


def looks_like_a_fraction(texts: Texts) -> bool:
    """0.7 is easily typed for 70. With several outcomes, the total gives that away."""
    return bool(re.fullmatch(r"0?[.,]0*[1-9]\d*", texts.get(ONLY_BOX, "")))


def is_blank(texts: Texts) -> bool:
    return not any(texts.values())


def signature(texts: Texts) -> str:
    return " ".join(texts.values())


def labels_of(question: Question) -> list[str]:
    return [ONLY_BOX] if question.is_binary else question.outcomes


def as_texts(labels: Sequence[str], values: Sequence[Decimal]) -> Texts:
    return {
        label: exact_percent(value).removesuffix("%") for label, value in zip(labels, values, strict=True)
    }
