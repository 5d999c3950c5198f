"""The account page, and the pages that lead off it."""

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tournament.actions.access import TOKENS_LAST
from tournament.actions.accounts import delete_account, save_profile, set_reminders
from tournament.actions.addresses import needs_confirming
from tournament.actions.reminders import subscriber
from tournament.actions.tokens import create_token, revoke_token
from tournament.models import User
from tournament.pages.accounts.forms import DeleteForm, ProfileForm, TokenForm, uses_password
from tournament.pages.calendar import feed_url
from tournament.queries.personal_data import personal_data
from tournament.web import posted, signed_in, succeeds


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    profile = {
        "public_name": user.display_name,
        "is_bot": user.is_bot,
        "wants_reminders": user.wants_reminders,
    }
    form = ProfileForm(posted(request), initial=profile)
    if succeeds(form, lambda: save_profile(user, **form.cleaned_data)):
        messages.success(request, _("Your profile is saved."))
        return redirect("account")
    context = {
        "form": form,
        "places": _places(request, user),
        "token_count": user.tokens.count(),
        "connected": SocialAccount.objects.filter(user=user).exists(),
        "uses_password": uses_password(user),
        "unconfirmed": needs_confirming(user),
        "mail_enabled": settings.MAIL_ENABLED,
    }
    return render(request, "account/profile.html", context)


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    """A new token is in the reply itself, so that it is never stored in a session or a cookie."""
    user = signed_in(request)
    made: list[str] = []
    form = TokenForm(posted(request))
    if succeeds(form, lambda: made.append(create_token(user, form.cleaned_data["name"]))):
        form = TokenForm()
    context = {
        "form": form,
        "made": made,
        "tokens": user.tokens.order_by("-pk"),
        "days": None if uses_password(user) else TOKENS_LAST.days,
    }
    return render(request, "account/tokens.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).tokens, pk=token_id)
    revoke_token(token)
    messages.success(request, _("The token “%(name)s” no longer works.") % {"name": token.name})
    return redirect("account_tokens")


@never_cache
@login_required
def download(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="candor-my-data.json"'}
    return JsonResponse(personal_data(signed_in(request)), json_dumps_params={"indent": 1}, headers=headers)


@never_cache
@login_required
@sensitive_post_parameters()
def delete(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = DeleteForm(user, posted(request))
    if succeeds(form, lambda: delete_account(user)):
        logout(request)
        messages.success(request, _("Your account is deleted."))
        return redirect("/")
    return render(request, "account/delete.html", {"form": form})


@never_cache
@csrf_exempt  # Mail programs post here themselves (RFC 8058), and the token is the proof.
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET changes nothing, since mail scanners open every link; in a browser, the page posts itself."""
    user = subscriber(token)
    if user is None:
        raise Http404
    if request.method == "POST":
        set_reminders(user, wanted="resubscribe" in request.POST)
    context = {"subscribed": user.wants_reminders, "asking": request.method != "POST"}
    return render(request, "account/unsubscribe.html", context)


def _places(request: HttpRequest, user: User) -> list[dict[str, object]]:
    """The tournaments that the user takes part in or organises, newest first."""
    entries = {entry.tournament: entry for entry in user.entries.select_related("tournament")}
    organised = set(user.organised.all())
    return [
        {
            "tournament": tournament,
            "entry": entries.get(tournament),
            "organises": tournament in organised,
            "feed": feed_url(request, tournament, user),
        }
        for tournament in sorted({*entries, *organised}, key=lambda each: -each.pk)
    ]
