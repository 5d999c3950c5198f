"""Creating, changing, copying and deleting tournaments."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from scoring import resolution
from scoring.models import DEFAULT_LOSS, Board, Loss
from scoring.timeline import DEFAULT_COVERAGE_PERCENT, Skips
from tournament.actions.log import Kind, record
from tournament.actions.questions import EDITABLE
from tournament.actions.rules import check_rules, lock_unchanged
from tournament.models import Forecast, Question, Rationale, Tournament, User

DETAILS = ["title", "slug", "description", "time_zone", "visibility", "crowd_display"]


def create_tournament(
    tournament: Tournament,
    actor: User | None,
    loss: Loss | None = None,
    skips: str = Skips.UNIFORM,
    coverage: int = DEFAULT_COVERAGE_PERCENT,
) -> Tournament:
    """Store a new tournament with its rules. Whoever creates it organises it."""
    loss = loss or Loss.objects.get(name=DEFAULT_LOSS)
    tournament.full_clean(exclude=["board"])
    check_rules(tournament, loss, skips, coverage)
    with transaction.atomic():
        lock_unchanged(loss)
        tournament.board = Board.objects.create(loss=loss, skips=str(skips), coverage=coverage)
        tournament.save()
        add_organisers(tournament, [actor] if actor else [])
    return tournament


@transaction.atomic
def save_details(tournament: Tournament, actor: User | None) -> None:
    """Once people have forecast, a change in who sees what is logged, so that nobody can peek unseen."""
    tournament.full_clean(exclude=["board"])
    resolution.touch(tournament.board_id)
    before = Tournament.objects.get(pk=tournament.pk)
    tournament.save(update_fields=DETAILS)
    if not tournament.questions.filter(forecast_count__gt=0).exists():
        return
    if before.visibility != tournament.visibility:
        record(tournament, actor, Kind.RULES, f"{tournament.get_visibility_display()}.")
    if before.crowd_display != tournament.crowd_display:
        shown = _("The crowd's forecast is shown: %s.") % tournament.get_crowd_display_display().lower()
        record(tournament, actor, Kind.RULES, shown)


@transaction.atomic
def add_organisers(tournament: Tournament, users: Iterable[User]) -> None:
    resolution.touch(tournament.board_id)
    for user in users:
        tournament.organisers.add(user)
        user.is_staff = True
        user.save(update_fields=["is_staff"])


@transaction.atomic
def remove_organisers(tournament: Tournament, users: Iterable[User]) -> None:
    resolution.touch(tournament.board_id)
    users = list(users)
    tournament.organisers.remove(*users)
    idle = User.objects.filter(is_superuser=False, creates_tournaments=False, organised=None)
    idle.filter(pk__in=[user.pk for user in users]).update(is_staff=False)


def copy_tournament(
    source: Tournament, actor: User | None, title: str, slug: str, shift: timedelta = timedelta()
) -> Tournament:
    """The same rules and questions, as drafts with their dates moved by `shift`, and nobody's forecasts."""
    copy = Tournament(**{name: getattr(source, name) for name in DETAILS} | {"title": title, "slug": slug})
    board = source.board
    # Before the transaction, prove the loss for the questions and for the copy while it has none.
    check_rules(source, board.loss, board.skips, board.coverage)
    check_rules(copy, board.loss, board.skips, board.coverage)
    with transaction.atomic():
        create_tournament(copy, actor, board.loss, board.skips, board.coverage)
        questions = [Question(tournament=copy, **values) for values in source.questions.values(*EDITABLE)]
        for question in questions:
            question.draft = True
            # Moved on the local clock, so that a noon deadline stays at noon across summer time.
            question.opens = question.opens and question.opens.astimezone(source.zone) + shift
            question.closes = question.closes and question.closes.astimezone(source.zone) + shift
        Question.objects.bulk_create(questions)
    return copy


@transaction.atomic
def delete_tournament(tournament: Tournament) -> None:
    """Remove it with all its questions, entries and forecasts, for good."""
    board = resolution.lock(tournament.board_id)
    list(tournament.questions.locked().values_list("pk"))
    Rationale.objects.filter(forecast__question__tournament=tournament).delete()
    Forecast.objects.filter(question__in=tournament.questions.all()).delete()
    tournament.delete()
    board.delete()
