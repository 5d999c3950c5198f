"""What someone typed while signed out, kept in their session until they have signed in or up."""

from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from tournament.pages.limits import network_wait, too_many_requests

KEPT_FIELDS = ("chance/", "was/", "rationale")
# Anyone can leave a draft, so it is bounded: room for a full page of questions with ten outcomes each.
MOST_CHARACTERS = 100_000
# {seconds: drafts} from one network address, which a whole lecture hall may share.
DRAFT_LIMITS = {60: 600, 3600: 1200}


def sign_in_first(request: HttpRequest) -> HttpResponse:
    """Asks nothing about the tournament, so the reply is the same if it is private or does not exist."""
    fields = {name: text for name, text in request.POST.items() if name.startswith(KEPT_FIELDS)}
    back = request.GET.copy()
    if fields and len(urlencode(fields)) <= MOST_CHARACTERS:
        if wait := network_wait(request, "draft", DRAFT_LIMITS):
            return too_many_requests(request, wait)
        request.session["draft"] = {request.path: fields}
        back["draft"] = "1"
        messages.info(request, _("What you typed is kept. You need to be signed in to save it."))
    door = "account_signup" if request.POST.get("action") == "sign-up" else "account_login"
    return redirect_to_login(f"{request.path}?{back.urlencode()}".rstrip("?"), reverse(door))


def draft_of(request: HttpRequest) -> dict[str, str]:
    """The fields left for this page, once. They fill the form: only a checked POST ever saves."""
    if "draft" not in request.GET or not request.user.is_authenticated:
        return {}
    fields: dict[str, str] = request.session.pop("draft", {}).get(request.path, {})
    if fields:
        messages.warning(request, _("Here is what you typed. It is not saved yet: check it, then save."))
    return fields
