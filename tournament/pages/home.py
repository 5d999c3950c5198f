"""The list of tournaments."""

from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.models import Participant, Question, State
from tournament.queries.states import state_counts
from tournament.visibility import may_create_tournaments, readable_tournaments
from tournament.web import page_of

TOURNAMENTS_PER_PAGE = 24


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    entries = Participant.objects.filter(tournament=OuterRef("pk"), user__pk=request.user.pk or 0)
    tournaments = readable_tournaments(request.user).annotate(joined=Exists(entries))
    page = page_of(request, tournaments.order_by("-joined", "-created_at", "-pk"), TOURNAMENTS_PER_PAGE)
    ids = [tournament.pk for tournament in page]
    questions = Question.objects.published().filter(tournament__in=ids).values("tournament").order_by()
    counted = questions.annotate(**state_counts([State.OPEN]), settled=Count("resolution"))
    counts = {row["tournament"]: row for row in counted}
    context = {
        "page": page,
        "cards": [(tournament, counts.get(tournament.pk)) for tournament in page],
        "may_create": may_create_tournaments(request.user),
    }
    return render(request, "home.html", context)
