"""What the operator chose, read and checked once."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

# Set before NumPy loads. There is a worker for each core already, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

env = environ.Env()


def given(name: str, default: str = "") -> str:
    """A variable's exact text. An empty one counts as unset."""
    return os.environ.get(name, "").strip() or default


def data_path(name: str) -> Path:
    """A place in the data folder, which is made only once something needs it."""
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    return DATA_DIR / name


def stored_secret() -> str:
    path = data_path("secret-key")
    if not path.exists():
        # Linked into place when complete, so processes that start together all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def _public_url() -> str:
    text = given("CANDOR_URL").rstrip("/").lower()
    with suppress(ValueError):
        url = urlsplit(text)
        usual_port = {"http": 80, "https": 443}.get(url.scheme)
        if usual_port and url.hostname and url.port != 0 and text == f"{url.scheme}://{url.netloc}":
            # Browsers leave the usual port out of the origin that they send.
            return text.removesuffix(f":{usual_port}")
    if text:
        raise ImproperlyConfigured(
            f"CANDOR_URL must be an address with no path, such as https://forecast.example.org, not {text!r}."
        )
    return ""


def _proxies() -> int:
    text = given("CANDOR_PROXIES", "0")
    if not text.isdecimal():
        raise ImproperlyConfigured(
            f"CANDOR_PROXIES must be the number of proxies in front of Candor, such as 1, not {text!r}."
        )
    return int(text)


DATA_DIR = Path(given("CANDOR_DATA_DIR", "candor-data")).expanduser().resolve()
PUBLIC_URL = _public_url()
TRUSTED_PROXIES = _proxies()
