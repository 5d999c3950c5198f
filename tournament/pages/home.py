"""The list of tournaments."""

from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.models import Participant, Question, State
from tournament.models.questions import state_filters
from tournament.visibility import may_create_tournaments, readable_tournaments

TOURNAMENTS_PER_PAGE = 24


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    entries = Participant.objects.filter(tournament=OuterRef("pk"), user__pk=request.user.pk or 0)
    tournaments = readable_tournaments(request.user).annotate(joined=Exists(entries))
    paginator = Paginator(tournaments.order_by("-joined", "-created_at", "-pk"), TOURNAMENTS_PER_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    ids = [tournament.pk for tournament in page]
    states = state_filters()
    questions = Question.objects.published().filter(tournament__in=ids).values("tournament").order_by()
    counts = {
        row["tournament"]: row
        for row in questions.annotate(
            open=Count("pk", filter=states[State.OPEN]), total=Count("pk"), settled=Count("resolution")
        )
    }
    context = {
        "page": page,
        "cards": [(tournament, counts.get(tournament.pk)) for tournament in page],
        "may_create": may_create_tournaments(request.user),
    }
    return render(request, "home.html", context)
