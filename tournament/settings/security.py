from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.http.request import split_domain_port

from tournament.settings.environment import PUBLIC_URL, TRUSTED_PROXIES, given, stored_secret

SECRET_KEY = given("CANDOR_SECRET_KEY") or stored_secret()
DEBUG = False

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *given("CANDOR_HOSTS").replace(",", " ").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

if PUBLIC_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Binding subdomains to HTTPS, and asking browsers to build that in, is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

NINJA_NUM_PROXIES = TRUSTED_PROXIES
if TRUSTED_PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
    }
}

SUBMISSIONS_PER_MINUTE = 600
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000
# Room for the page that answers every open question, and under SQLite's 32,766 variables a query.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 30_000
# An organiser's request may also carry a 50 MB file.
LARGEST_REQUEST = 50_000_000 + DATA_UPLOAD_MAX_MEMORY_SIZE
