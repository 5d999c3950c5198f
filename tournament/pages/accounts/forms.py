"""The forms for signing in and for one's account."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.socialaccount.forms import SignupForm as AllauthProviderSignupForm
from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from tournament.actions.accounts import clean_public_name
from tournament.actions.addresses import accounts_at
from tournament.models import User
from tournament.models.accounts import NAME_LENGTH

PASSWORD_RULES = _("At least 8 characters, and hard to guess. A few words work well.")
OPTIONAL_EMAIL = (_("E-mail (optional)"), _("Never shown. For reminders, and to reset your password."))
NEW_PASSWORD = {
    "password1": (_("New password"), PASSWORD_RULES),
    "password2": (_("New password, again"), ""),
}


def uses_password(user: User) -> bool:
    return user.has_usable_password() and not settings.SOCIALACCOUNT_ONLY


class Form(forms.Form):
    """`wording` replaces the label and help of inherited fields."""

    wording: dict[str, Any] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for name, (label, help_text) in self.wording.items():
            self.fields[name].label, self.fields[name].help_text = label, help_text
            self.fields[name].widget.attrs.pop("placeholder", None)


class SignInForm(Form, allauth.LoginForm):  # type: ignore[misc]
    wording = {
        "login": (_("Username or e-mail"), ""),
        "password": (_("Password"), ""),
        "remember": (_("Keep me signed in on this device"), ""),
    }


class SignUpForm(Form, allauth.SignupForm):  # type: ignore[misc]
    wording = {
        "username": (
            _("Username"),
            _("Also your name on leaderboards, until you choose another. A nickname is fine; no spaces."),
        ),
        "password1": (_("Password"), PASSWORD_RULES),
        "email": OPTIONAL_EMAIL,
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.MAIL_ENABLED:
            self.fields["email"].help_text = _("Never shown. Only for signing in: this site sends no mail.")


class NameForm(Form):
    public_name = forms.CharField(
        label=_("Public name"),
        max_length=NAME_LENGTH,
        help_text=_("Shown beside your scores. A nickname is fine."),
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )

    def clean_public_name(self) -> str:
        return clean_public_name(self.cleaned_data["public_name"])


class JoinForm(NameForm):
    real_name = forms.CharField(
        label=_("Real name (optional)"),
        required=False,
        max_length=200,
        help_text=_("Only the organisers see it. Give it if they need to know who you are, as for a grade."),
        widget=forms.TextInput({"autocomplete": "name"}),
    )


class ProviderSignUpForm(NameForm, AllauthProviderSignupForm):  # type: ignore[misc]
    wording = {"email": (OPTIONAL_EMAIL[0], _("Never shown. For reminders."))}
    field_order = ["public_name", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["username"]


class ResetForm(Form, allauth.ResetPasswordForm):  # type: ignore[misc]
    wording = {"email": (_("E-mail"), "")}

    def clean_email(self) -> str:
        """An account made through the provider gets no password, which would outlast its access there."""
        email: str = self.cleaned_data["email"]
        self.users = [user for user in accounts_at(email) if user.is_active and user.has_usable_password()]
        return email


class NewPasswordForm(Form, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    wording = NEW_PASSWORD


class ChangePasswordForm(Form, allauth.ChangePasswordForm):  # type: ignore[misc]
    wording = {"oldpassword": (_("Current password"), ""), **NEW_PASSWORD}


class ProfileForm(NameForm):
    wording = {"public_name": (_("Public name"), _("Changing it renames you in all your tournaments."))}

    is_bot = forms.BooleanField(label=_("Label this account as a bot"), required=False)
    wants_reminders = forms.BooleanField(
        label=_("E-mail me when a question that I have not answered is about to close"), required=False
    )


class ConfirmedForm(Form):
    """Asks for the password, if there is one, so that a browser left signed in cannot lose the account."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        if uses_password(user):
            self.fields["password"] = forms.CharField(
                label=_("Your password"),
                strip=False,
                widget=forms.PasswordInput({"autocomplete": "current-password"}),
            )

    def clean_password(self) -> None:
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise ValidationError(_("That is not your password."))


class EmailForm(ConfirmedForm):
    email = forms.EmailField(
        label=_("E-mail"), required=False, max_length=254, help_text=_("Leave it empty to remove it.")
    )


class DeleteForm(ConfirmedForm):
    sure = forms.BooleanField(label=_("I understand that this cannot be undone"))


class TokenForm(Form):
    name = forms.CharField(label=_("Name of the new token"), max_length=NAME_LENGTH)
