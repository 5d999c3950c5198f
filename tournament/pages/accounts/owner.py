"""The first start: the operator claims the site."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tournament.actions.owners import claim_site, may_claim_site
from tournament.models import User
from tournament.pages.accounts.browsers import remember_browser
from tournament.pages.accounts.forms import Form, SignUpForm
from tournament.web import posted, signed_in, succeeds


@never_cache
@sensitive_post_parameters()
def claim(request: HttpRequest, token: str) -> HttpResponse:
    if not may_claim_site(token):
        return render(request, "account/site_claimed.html", status=404)
    if settings.SOCIALACCOUNT_ONLY and not request.user.is_authenticated:
        return redirect_to_login(request.path)

    def become_owner(username: str = "", password1: str = "", email: str = "") -> None:
        if isinstance(user := request.user, User):
            return claim_site(token, user)
        user = User(username=username, email=email)
        user.set_password(password1)
        claim_site(token, user)
        return login(request, user)

    form_class = Form if request.user.is_authenticated else SignUpForm
    form = form_class(posted(request))
    if succeeds(form, lambda: become_owner(**form.cleaned_data)):
        messages.success(request, _("You own this site. Start by creating a tournament."))
        return remember_browser(redirect("admin:index"), signed_in(request))
    return render(request, "account/claim_site.html", {"form": form})
