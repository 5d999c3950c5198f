"""The admin's front page, and each tournament's."""

from django.db.models import F, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournament.admin.access import organiser_view
from tournament.models import LogEntry, Question, State, Tournament
from tournament.queries.states import state_counts
from tournament.visibility import may_create_tournaments, organised_tournaments
from tournament.web import is_local, site_url

SHOWN_TOURNAMENTS = 12
SHOWN_ROWS = 8


def home(request: HttpRequest) -> HttpResponse:
    mine = organised_tournaments(request.user)
    tournaments = list(mine[: SHOWN_TOURNAMENTS + 1])
    counted = Question.objects.filter(tournament__in=tournaments).order_by().values("tournament")
    counts = {row["tournament"]: row for row in counted.annotate(**state_counts())}
    context = {
        "cards": [(tournament, counts.get(tournament.pk)) for tournament in tournaments[:SHOWN_TOURNAMENTS]],
        "has_more": len(tournaments) > SHOWN_TOURNAMENTS,
        "may_create": may_create_tournaments(request.user),
        "waiting": _soonest(mine, State.CLOSED),
        "log": _latest_changes(mine),
    }
    return render(request, "admin/home.html", context)


@organiser_view
def hub(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    address = site_url(request) + tournament.get_absolute_url()
    only = Tournament.objects.filter(pk=tournament.pk)
    context = {
        "tournament": tournament,
        "counts": tournament.questions.aggregate(**state_counts(), made=Sum("forecast_count", default=0)),
        "participants": tournament.participants.count(),
        "waiting": _soonest(only, State.CLOSED),
        "open": _soonest(only, State.OPEN),
        "address": address,
        "is_local": is_local(address),
        "may_create": may_create_tournaments(request.user),
    }
    return render(request, "admin/hub.html", context)


def _soonest(tournaments: QuerySet[Tournament], state: State) -> QuerySet[Question]:
    questions = Question.objects.in_state(state).filter(tournament__in=tournaments)
    return questions.select_related("tournament").order_by(F("closes").asc(nulls_last=True), "pk")[
        :SHOWN_ROWS
    ]


def _latest_changes(tournaments: QuerySet[Tournament]) -> QuerySet[LogEntry]:
    entries = LogEntry.objects.filter(tournament__in=tournaments)
    return entries.select_related("tournament", "question", "participant", "actor")[:SHOWN_ROWS]
