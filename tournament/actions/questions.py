"""Adding, changing and deleting questions."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from scoring import resolution
from scoring.models import Board
from scoring.verdicts import require_already_proved, require_usable
from tournament.actions.log import Kind, record
from tournament.actions.resolutions import lock
from tournament.formats import written
from tournament.models import Question, State, Timing, Tournament, User
from tournament.queries.rescoring import fresh_scores
from tournament.text import fold, tidy

EDITABLE = ["key", "text", "description", "outcomes", "timing", "opens", "closes", "weight", "draft"]


def save_question(question: Question, actor: User | None) -> None:
    save_questions(question.tournament, actor, [question])


def save_questions(tournament: Tournament, actor: User | None, questions: Sequence[Question]) -> None:
    """Store new questions, and changes to the EDITABLE fields of others."""
    for question in questions:
        clean_question(question)
    counts = {len(question.outcomes) for question in questions}
    _require_proper_loss(tournament, counts)
    with transaction.atomic():
        board, before = lock(tournament, questions)
        require_already_proved(board.loss.function, counts)
        _check_keys(tournament, questions)
        edits = [(before[question.pk], question) for question in questions if question.pk]
        Question.objects.bulk_create(question for question in questions if not question.pk)
        reweighted = [old for old, new in edits if old.resolution_id and old.weight != new.weight]
        for old, new in edits:
            _apply(old, new, actor)
        if reweighted:
            resolution.rebuild(board, fresh_scores(reweighted, board.rules, tournament.disqualified_ids()))
        resolution.touch(board.pk)


def is_in_play(question: Question) -> bool:
    """Whether it has forecasts or an outcome, after which changes are limited and logged."""
    return bool(question.forecast_count or question.resolution_id)


def check_edit(old: Question, new: Question) -> None:
    """Once people have forecast, nothing may change what their forecasts meant or whether they count."""
    if is_in_play(old) and (problems := dict(_forbidden_changes(old, new))):
        raise ValidationError(problems)


@transaction.atomic
def delete_question(question: Question) -> None:
    board, current = lock(question.tournament, [question])
    question = current[question.pk]
    if is_in_play(question):
        raise ValidationError(
            _("A question with forecasts or an outcome cannot be deleted. Annul it instead.")
        )
    question.log.all().delete()
    question.delete()
    resolution.touch(board.pk)


def clean_question(question: Question) -> None:
    question.key, question.text = tidy(question.key), tidy(question.text)
    question.clean_fields(exclude=["tournament", "resolution"])
    question.clean()


def _require_proper_loss(tournament: Tournament, counts: set[int]) -> None:
    try:
        require_usable(Board.objects.select_related("loss").get(pk=tournament.board_id).loss.function, counts)
    except ValidationError as error:
        raise ValidationError({"outcomes": error}) from error


def _check_keys(tournament: Tournament, questions: Sequence[Question]) -> None:
    owners: dict[str, object] = {fold(key): pk for pk, key in tournament.questions.values_list("pk", "key")}
    for question in questions:
        identity = question.pk or object()
        if owners.setdefault(fold(question.key), identity) != identity:
            raise ValidationError({"key": _("Another question already has the key “%s”.") % question.key})


def _forbidden_changes(old: Question, new: Question) -> Iterator[tuple[str, str]]:
    if not _only_typos_fixed(old.outcomes, new.outcomes):
        yield (
            "outcomes",
            _(
                "Outcomes cannot be added, removed or reordered once there are forecasts;"
                " only a typo can be fixed. Annul the question and ask it again."
            ),
        )
    if new.timing != old.timing:
        yield "timing", _("The timing cannot change once there are forecasts.")
    if new.draft and not old.draft:
        yield "draft", _("A question with forecasts cannot go back to being a draft.")
    if new.opens != old.opens:
        yield "opens", _("The opening time cannot change once there are forecasts.")
    if new.closes != old.closes:
        if old.timing == Timing.AVERAGED:
            yield "closes", _("An averaged question keeps its closing time once there are forecasts.")
        elif old.state not in (State.OPEN, State.DRAFT, State.UPCOMING):
            yield (
                "closes",
                _("This question has closed and its forecasts are visible. Reopen it to extend it."),
            )
        elif new.closes and new.closes <= timezone.now():
            yield "closes", _("That time has passed. To stop forecasts now, close the question early.")


def _only_typos_fixed(old_labels: list[str], new_labels: list[str]) -> bool:
    old, new = [fold(label) for label in old_labels], [fold(label) for label in new_labels]
    return len(old) == len(new) and all(
        before == after or _respells(before, after, old) for before, after in zip(old, new, strict=True)
    )


def _respells(before: str, after: str, labels: list[str]) -> bool:
    """Whether `after` is like `before`, and more like it than like any other of the `labels`."""
    likeness = {label: SequenceMatcher(None, label, after).ratio() for label in labels}
    own = likeness.pop(before)
    return (before in after or after in before or own >= 0.5) and own > max(likeness.values())


def _apply(old: Question, new: Question, actor: User | None) -> None:
    check_edit(old, new)
    if is_in_play(old) and (changes := [*_describe_changes(old, new)]):
        record(old.tournament, actor, Kind.EDITED, " ".join(changes), question=old)
    changed = [name for name in EDITABLE if getattr(old, name) != getattr(new, name)]
    for name in changed:
        setattr(old, name, getattr(new, name))
    old.save(update_fields=changed)


def _describe_changes(old: Question, new: Question) -> Iterator[str]:
    wordings = [(old.key, new.key), (old.text, new.text), *zip(old.outcomes, new.outcomes, strict=True)]
    for before, after in wordings:
        if before != after:
            yield _("“%(old)s” now reads “%(new)s”.") % {"old": before, "new": after}
    if old.description.split() != new.description.split():
        yield _("The description was edited.")
    if old.weight != new.weight:
        yield _("The weight went from %(old)g to %(new)g.") % {"old": old.weight, "new": new.weight}
    if old.closes != new.closes:
        until = written(new.closes, old.tournament.zone) if new.closes else _("further notice")
        yield _("It is now open until %s.") % until
