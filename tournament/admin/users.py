"""The site owner's view of accounts."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from tournament.actions.access import sign_out_everywhere
from tournament.actions.accounts import delete_account, password_reset_path
from tournament.actions.owners import save_rights
from tournament.admin.base import CandorAdmin, badge, list_url, page_url
from tournament.admin.filters import Choice
from tournament.admin.forms import EditForm, Form, confirm_page, field_of, form_page
from tournament.models import User
from tournament.visibility import may_manage_accounts
from tournament.web import posted, signed_in, site_url, succeeds


class RightsForm(EditForm):
    creates_tournaments = field_of(
        User, "creates_tournaments", help_text=_("They see only the tournaments that they organise.")
    )
    is_superuser = field_of(
        User, "is_superuser", label=_("Site owner"), help_text=_("Manages every tournament and account.")
    )
    is_active = field_of(
        User,
        "is_active",
        label=_("May sign in"),
        help_text=_("Untick to suspend the account, with its sessions and API tokens. Its forecasts stay."),
    )


def change(request: HttpRequest, user: User) -> HttpResponse:
    form = RightsForm(posted(request), user)
    if succeeds(form, lambda: save_rights(user, signed_in(request))):
        messages.success(request, _("Saved: %s.") % user.username)
        return redirect(list_url("user"))
    return form_page(
        request,
        form,
        "admin/user.html",
        account=user,
        title=user.username,
        button=_("Save"),
        has_passwords=not settings.SOCIALACCOUNT_ONLY,
    )


def reset(request: HttpRequest, user: User) -> HttpResponse:
    if settings.SOCIALACCOUNT_ONLY:
        raise Http404
    form = Form(posted(request))
    return form_page(
        request,
        form,
        "admin/user_reset.html",
        title=_("A new password for %s") % user.username,
        warning=_("Whoever has the link can take over the account, so be sure who is asking."),
        button=_("Make the link"),
        back=page_url(user, "change"),
        link=form.is_valid() and site_url(request) + password_reset_path(user),
    )


def sign_out(request: HttpRequest, user: User) -> HttpResponse:
    return confirm_page(
        request,
        lambda: sign_out_everywhere(user),
        done=_("%s is signed out everywhere, and has no API tokens.") % user.username,
        then=list_url("user"),
        title=_("Sign %s out everywhere?") % user.username,
        warning=_(
            "Their sessions, API tokens and secret calendar addresses end for good. They can still sign in"
            " again, unless you suspend the account."
        ),
        button=_("Sign out and revoke tokens"),
        back=page_url(user, "change"),
    )


def delete(request: HttpRequest, user: User) -> HttpResponse:
    return confirm_page(
        request,
        lambda: delete_account(user),
        done=_("The account is deleted."),
        then=list_url("user"),
        title=_("Delete the account %s?") % user.username,
        warning=_(
            "Their name, address and notes go for good. Their forecasts stay, so nobody's score changes."
        ),
        button=_("Delete for good"),
        back=page_url(user, "change"),
    )


class RoleChoice(Choice):
    title = _("Role")
    parameter_name = "role"
    FLAGS = {
        "is_superuser": _("Site owner"),
        "creates_tournaments": _("Creates tournaments"),
        "is_staff": _("Organiser"),
        "is_bot": _("Bot"),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(self.FLAGS.items())

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(**{value: True}) if value in self.FLAGS else queryset.none()


@admin.register(User)
class UserAdmin(CandorAdmin):
    pages = {"change": change, "reset": reset, "sign_out": sign_out, "delete": delete}
    actions = None
    list_display = ["username", "public_name", "email", "role"]
    list_filter = [RoleChoice]
    ordering = ["username"]
    search_fields = ["username", "public_name", "email"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.all() if may_manage_accounts(request.user) else User.objects.none()

    def has_view_or_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_manage_accounts(request.user)

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {
            "title": _("Accounts"),
            "lede": _("People sign up by themselves. Open an account to let it create tournaments."),
        }

    @admin.display(description=_("role"))
    def role(self, user: User) -> str:
        if not user.is_active:
            return badge(_("Suspended"), "error")
        return next(
            (badge(label, "info") for flag, label in RoleChoice.FLAGS.items() if getattr(user, flag)), ""
        )
