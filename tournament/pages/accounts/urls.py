"""Only those of allauth's pages that Candor uses are served."""

from allauth.account import views as allauth
from allauth.socialaccount import views as provider
from django.urls import path, re_path

from tournament.pages.accounts import account, address, forms, invitations, owner, signin
from tournament.pages.accounts.signin import needs_passwords
from tournament.pages.limits import limited

sign_in = limited("login", allauth.LoginView.as_view(form_class=forms.SignInForm))
sign_up = limited("signup", signin.SignUpView.as_view())
new_password = allauth.PasswordResetFromKeyView.as_view(form_class=forms.NewPasswordForm)
change_password = signin.ChangePasswordView.as_view()

urlpatterns = [
    path("accounts/login/", sign_in, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/signup/", needs_passwords(sign_up), name="account_signup"),
    path("accounts/password/change/", needs_passwords(change_password), name="account_change_password"),
    path(
        "accounts/password/reset/", needs_passwords(signin.ResetView.as_view()), name="account_reset_password"
    ),
    path("accounts/password/reset/done/", allauth.password_reset_done, name="account_reset_password_done"),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9a-z]{1,12})-(?P<key>[-\w]+)/$",
        needs_passwords(new_password),
        name="account_reset_password_from_key",
    ),
    path("accounts/oidc/<slug:provider_id>/login/", signin.provider_login, name="openid_connect_login"),
    path(
        "accounts/oidc/<slug:provider_id>/login/callback/",
        signin.provider_callback,
        name="openid_connect_callback",
    ),
    path("accounts/oidc/cancelled/", provider.login_cancelled, name="socialaccount_login_cancelled"),
    path(
        "accounts/oidc/signup/",
        provider.SignupView.as_view(form_class=forms.ProviderSignUpForm),
        name="socialaccount_signup",
    ),
    path("account/", account.account, name="account"),
    path("account/email/", address.change, name="account_email"),
    path("account/email/resend/", address.resend, name="account_resend"),
    path("account/email/confirm/<str:token>/", address.confirm, name="account_confirm"),
    path("account/tokens/", account.tokens, name="account_tokens"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke, name="account_revoke_token"),
    path("account/data.json", account.download, name="account_download"),
    path("account/delete/", account.delete, name="account_delete"),
    path("unsubscribe/<str:token>/", account.unsubscribe, name="unsubscribe"),
    path("join/<slug:token>/", invitations.join, name="join"),
    path("invitation/<slug:token>/", invitations.claim, name="claim_entry"),
    path("claim-site/<str:token>/", owner.claim, name="claim_site"),
]
