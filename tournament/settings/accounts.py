"""Signing in and mail; see docs/accounts.md."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from tournament.settings.environment import PUBLIC_URL, TRUSTED_PROXIES, env, given

AUTH_USER_MODEL = "tournament.User"
AUTHENTICATION_BACKENDS = ["tournament.pages.accounts.backend.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"

ACCOUNT_ADAPTER = "tournament.pages.accounts.adapters.AccountAdapter"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "email"]
ACCOUNT_USERNAME_VALIDATORS = "tournament.pages.accounts.adapters.USERNAME_RULES"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
# Signing up must work without mail. Where there is mail, actions/addresses.py confirms addresses.
ACCOUNT_EMAIL_VERIFICATION = "none"
# With this, allauth lets several accounts give one address. The adapter refuses one that is confirmed.
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# A lecture hall shares one network address, so the tight limits are on each account ("key").
ACCOUNT_RATE_LIMITS = {
    "login_failed": "10/10m/key",
    "reset_password": "100/m/ip,5/h/key",
    "reset_password_from_key": "100/m/ip",
    "signup": None,
    "login": None,
}
# {seconds: uses}. Candor counts these itself: allauth takes a lock for each address and refuses whoever
# waits a second for it, as some do when a whole class arrives at once.
ADDRESS_LIMITS = {"signup": {60: 600, 3600: 3000}, "login": {60: 600}}
ALLAUTH_TRUSTED_PROXY_COUNT = TRUSTED_PROXIES

SOCIALACCOUNT_ADAPTER = "tournament.pages.accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = False  # A newcomer first chooses a public name.
SOCIALACCOUNT_EMAIL_AUTHENTICATION = False
SOCIALACCOUNT_ONLY = env.bool("CANDOR_OIDC_ONLY", False)
SOCIALACCOUNT_PROVIDERS = {}
if _issuer := given("CANDOR_OIDC_URL"):
    if not given("CANDOR_OIDC_CLIENT_ID"):
        raise ImproperlyConfigured(
            "CANDOR_OIDC_URL needs CANDOR_OIDC_CLIENT_ID, which the provider gives you."
        )
    _provider = {
        "provider_id": "sso",
        "name": given("CANDOR_OIDC_NAME", "single sign-on"),
        "client_id": given("CANDOR_OIDC_CLIENT_ID"),
        "secret": given("CANDOR_OIDC_SECRET"),
        "settings": {"server_url": _issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {"APPS": [_provider]}
elif SOCIALACCOUNT_ONLY:
    raise ImproperlyConfigured("CANDOR_OIDC_ONLY needs a provider to sign in with. Set CANDOR_OIDC_URL too.")

MAIL_ENABLED = bool(given("EMAIL_URL"))
# Django's own default would try a mail server on this machine.
_mail_server = given("EMAIL_URL", "dummymail://")
if urlsplit(_mail_server).scheme not in env.EMAIL_SCHEMES:
    raise ImproperlyConfigured("EMAIL_URL must look like smtp+tls://USER:PASSWORD@mail.example.org:587.")
vars().update(env.email_url_config(_mail_server))
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = given(
    "CANDOR_MAIL_FROM", f"Candor <candor@{urlsplit(PUBLIC_URL).hostname or 'localhost'}>"
)
