"""The one place that says who may see and do what."""

from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, FilteredRelation, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from scoring.models import Loss
from tournament.models import (
    CrowdDisplay,
    LogEntry,
    Participant,
    Question,
    State,
    Tournament,
    User,
    Visibility,
)
from tournament.models.questions import QuestionQuerySet, state_filters

# With fewer forecasters, a live mean would give their numbers away.
SMALLEST_LIVE_CROWD = 5
REVEALED = (State.CLOSED, State.RESOLVED, State.ANNULLED)

Anyone = User | AnonymousUser


@dataclass(frozen=True)
class Viewer:
    """Someone who may read a tournament, and their part in it."""

    tournament: Tournament
    user: User | None = None
    entry: Participant | None = None
    organises: bool = False

    @property
    def may_forecast(self) -> bool:
        if self.entry:
            return not self.entry.disqualified
        return self.user is not None and (self.organises or self.tournament.visibility == Visibility.PUBLIC)

    @property
    def may_sign_up_to_forecast(self) -> bool:
        return self.user is None and self.tournament.visibility == Visibility.PUBLIC

    def questions(self) -> QuestionQuerySet:
        """What the public pages list. Drafts and unopened questions are for the admin."""
        return self.tournament.questions.published().select_related("resolution")

    def previewable(self) -> QuestionQuerySet:
        """`questions()`, and for organisers those that are still hidden too."""
        return self.tournament.questions.select_related("resolution") if self.organises else self.questions()

    def question(self, key: str) -> Question:
        try:
            return self.previewable().get(key=_storable(key))
        except Question.DoesNotExist:
            raise Http404 from None

    def participant(self, pk: int) -> Participant:
        """Someone who is only on the roster, or whose forecasts are all hidden, has no page for others."""
        entry = get_object_or_404(self.tournament.participants, pk=pk)
        own = entry == self.entry
        if not (own or self.organises or revealed_questions().filter(forecasts__participant=entry).exists()):
            raise Http404
        return entry

    def log(self) -> QuerySet[LogEntry]:
        visible = Q(question=None) | Q(question__in=self.tournament.questions.published())
        return self.tournament.log.filter(visible).select_related("question", "participant", "actor")

    def sees_crowd(self, question: Question, has_answered: bool) -> bool:
        """Before the close, queries.crowd also holds back what would give one person's number away."""
        display = self.tournament.crowd_display
        live = display == CrowdDisplay.ALWAYS or (display == CrowdDisplay.AFTER_ANSWER and has_answered)
        return forecasts_revealed(question) or live


def forecasts_revealed(question: Question) -> bool:
    """Other people's forecasts and rationales wait for the close, for organisers too: they may compete.

    There are two ways round this, a full archive and an entry's personal link, and the public log shows both.
    """
    return question.state in REVEALED


def revealed_questions() -> QuestionQuerySet:
    filters = state_filters()
    return Question.objects.filter(Q(*(filters[state] for state in REVEALED), _connector=Q.OR))


def viewer_of(user: Anyone, slug: str) -> Viewer:
    """In one query. To an outsider, a private tournament does not exist."""
    tournaments = Tournament.objects.select_related("board__loss").order_by()
    if user.is_authenticated:
        tournaments = tournaments.annotate(
            entry=FilteredRelation("participants", condition=Q(participants__user=user.pk)),
            organises=Exists(
                Tournament.organisers.through.objects.filter(tournament=OuterRef("pk"), user=user.pk)
            ),
        ).select_related("entry")  # type: ignore[misc]
    try:
        tournament = tournaments.get(slug=_storable(slug))
    except Tournament.DoesNotExist:
        raise Http404 from None
    viewer = Viewer(tournament)
    if isinstance(user, User):
        found = vars(tournament)
        viewer = Viewer(tournament, user, found.get("entry"), user.is_superuser or found["organises"])
    if tournament.visibility == Visibility.PRIVATE and not (viewer.entry or viewer.organises):
        raise Http404
    return viewer


def may_be_embedded(tournament: Tournament) -> bool:
    return tournament.visibility == Visibility.PUBLIC


def readable_tournaments(user: Anyone) -> QuerySet[Tournament]:
    readable = ~Q(visibility=Visibility.PRIVATE)
    if isinstance(user, User):
        readable |= Q(pk__in=organised_tournaments(user)) | Q(pk__in=user.entries.values("tournament"))
    return Tournament.objects.filter(readable)


def organised_tournaments(user: Anyone) -> QuerySet[Tournament]:
    if not isinstance(user, User):
        return Tournament.objects.none()
    return Tournament.objects.all() if user.is_superuser else user.organised.all()


def may_create_tournaments(user: Anyone) -> bool:
    return isinstance(user, User) and (user.is_superuser or user.creates_tournaments)


def may_delete_tournament(user: User, tournament: Tournament) -> bool:
    """Not a colleague who was asked to help, even one who runs tournaments of their own."""
    return user.is_superuser or (may_create_tournaments(user) and organisers_in_order(tournament)[0] == user)


def organisers_in_order(tournament: Tournament) -> list[User]:
    """Whoever has organised it longest comes first."""
    rows = Tournament.organisers.through.objects.filter(tournament=tournament)
    return [row.user for row in rows.select_related("user").order_by("pk")]


def may_remove_organiser(user: User, organiser: User, in_order: list[User]) -> bool:
    """The last one stays. Nobody pushes out someone who came before them, nor an assistant a creator."""
    if user.is_superuser:
        return True
    is_junior = in_order.index(organiser) >= in_order.index(user)
    is_protected = may_create_tournaments(organiser) and not may_create_tournaments(user)
    return is_junior and not is_protected and len(in_order) > 1


def may_manage_accounts(user: Anyone) -> bool:
    return user.is_superuser


def readable_losses(user: Anyone) -> QuerySet[Loss]:
    """A loss written for a private tournament is as private as the tournament."""
    return _losses_of(user, readable_tournaments(user))


def offered_losses(user: User) -> QuerySet[Loss]:
    """What an organiser may choose from."""
    return Loss.objects.all() if user.is_superuser else _losses_of(user, organised_tournaments(user))


def comparable_losses(tournament: Tournament) -> QuerySet[Loss]:
    """For unofficial boards, which any reader sees: the built-ins, and what its organisers use openly."""
    return _losses_of(
        AnonymousUser(),
        readable_tournaments(AnonymousUser()).filter(organisers__in=tournament.organisers.all()),
    )


def _losses_of(user: Anyone, tournaments: QuerySet[Tournament]) -> QuerySet[Loss]:
    shared = Q(built_in=True) | Q(pk__in=tournaments.values("board__loss"))
    return Loss.objects.filter(shared | Q(author=user) if isinstance(user, User) else shared)


def _storable(text: str) -> str:
    # PostgreSQL raises an error for a NUL, where it should simply match nothing.
    if "\0" in text:
        raise Http404
    return text
