import secrets

from csp.constants import NONE, SELF

from tournament.settings.environment import DATA_DIR

_secret_file = DATA_DIR / "secret-key"
if not _secret_file.exists():
    _secret_file.touch(mode=0o600)
    _secret_file.write_text(secrets.token_urlsafe(50))
SECRET_KEY = _secret_file.read_text()

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {"default-src": [SELF], "base-uri": [NONE], "object-src": [NONE], "frame-ancestors": [NONE]}
}
