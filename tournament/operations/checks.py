import os
from typing import Any

from django.conf import settings
from django.core import checks

OTHERS_READ, OTHERS_ENTER = 0o044, 0o011


def private_files(**kwargs: Any) -> list[checks.CheckMessage]:
    """Candor makes them private, but a copy from another machine may not be."""
    files = [settings.DATA_DIR / name for name in ("secret-key", "candor.sqlite3")]
    return [
        checks.Warning(f"Other users can read {file}.", hint=f"Run: chmod 600 {file}", id="candor.W001")
        for file in files
        if os.name == "posix"
        and file.exists()
        and file.stat().st_mode & OTHERS_READ
        and file.parent.stat().st_mode & OTHERS_ENTER
    ]
