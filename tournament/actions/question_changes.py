"""Changing some fields of a question that is known only by its key, as a script does."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from scoring import resolution
from scoring.verdicts import require_usable
from tournament.actions.questions import clean_question, save_question
from tournament.models import Question, Tournament, User


def put_question(tournament: Tournament, actor: User | None, key: str, changes: Mapping[str, object]) -> bool:
    """Set these fields, leave the rest, and return whether the question had to be created."""
    # A first proof takes a while, so it comes before the lock.
    require_usable(tournament.board.loss.function, {len(_changed(tournament, key, changes).outcomes)})
    with transaction.atomic():
        resolution.lock(tournament.board_id)
        # Read again under the lock, or someone else's change would be overwritten with what it replaced.
        question = _changed(tournament, key, changes)
        created = question.pk is None
        save_question(question, actor)
    return created


def _changed(tournament: Tournament, key: str, changes: Mapping[str, object]) -> Question:
    # PostgreSQL cannot search for a NUL, which cleaning then refuses.
    stored = None if "\0" in key else tournament.questions.filter(key=key).first()
    question = stored or Question(tournament=tournament, key=key)
    for name, value in changes.items():
        setattr(question, name, value)
    if not question.timing:
        raise ValidationError({"timing": _("Choose a timing: “final” or “averaged”.")})
    clean_question(question)
    return question
