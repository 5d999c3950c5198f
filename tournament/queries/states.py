"""Counting and ordering questions by their state."""

from collections.abc import Iterable

from django.db.models import Case, Count, When

from tournament.models import State
from tournament.models.questions import state_filters


def state_counts(states: Iterable[State] = State) -> dict[str, Count]:
    """Aggregates named `total` and, for each state, such as `open_count`."""
    filters = state_filters()
    return {"total": Count("pk")} | {f"{state}_count": Count("pk", filter=filters[state]) for state in states}


def state_order(states: Iterable[State]) -> Case:
    filters = state_filters()
    return Case(*(When(filters[state], then=place) for place, state in enumerate(states)))
