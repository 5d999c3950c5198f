"""Where a join link and a personal link lead. Opening one changes nothing."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from tournament.actions.invitations import check_merge, claim_entry, join_by_link
from tournament.models import Participant, Tournament, User
from tournament.pages.accounts.forms import JoinForm, NameForm
from tournament.web import posted, succeeds


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    tournament = Tournament.objects.filter(join_token=token).first()
    if tournament is None:
        return render(request, "invitation/gone.html", status=404)
    if _own_entry(request, tournament):
        return redirect(tournament)
    return _invitation(request, tournament, partial(join_by_link, tournament))


@never_cache
def claim(request: HttpRequest, token: str) -> HttpResponse:
    invited = Participant.objects.filter(claim_token=token, user=None).select_related("tournament").first()
    if invited is None:
        return render(request, "invitation/gone.html", {"personal": True}, status=404)
    tournament = invited.tournament
    if own := _own_entry(request, tournament):
        try:
            check_merge(own, invited)
        except ValidationError as refusal:
            context = {"tournament": tournament, "reason": refusal.message}
            return render(request, "invitation/refused.html", context, status=409)
    return _invitation(request, tournament, partial(claim_entry, tournament, token), invited=invited, own=own)


def _own_entry(request: HttpRequest, tournament: Tournament) -> Participant | None:
    return (
        tournament.participants.filter(user=request.user).first() if request.user.is_authenticated else None
    )


def _invitation(
    request: HttpRequest,
    tournament: Tournament,
    accept: Callable[..., None],
    invited: Participant | None = None,
    own: Participant | None = None,
) -> HttpResponse:
    context = {"tournament": tournament, "invited": invited, "own": own, "redirect_field_value": request.path}
    if not isinstance(user := request.user, User):
        return render(request, "invitation/accept.html", context)
    initial = {"public_name": own.name if own else user.display_name}
    form_class = NameForm if invited else JoinForm
    form = form_class(posted(request), initial=initial)
    if succeeds(form, lambda: accept(user, **form.cleaned_data)):
        messages.success(request, _("You are in, as %(public_name)s.") % form.cleaned_data)
        return redirect(tournament)
    return render(request, "invitation/accept.html", {**context, "form": form})
