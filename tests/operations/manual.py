"""The manual's own configuration files, so that what it gives is what is tested."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def listing(path, replacing=None):
    """The code block that starts with a comment naming `path`, with example names swapped for real ones."""
    pages = "".join(page.read_text() for page in sorted((ROOT / "docs").glob("*.md")))
    (text,) = re.findall(rf"```\w*\n(# {re.escape(path)}\n.*?)```", pages, re.DOTALL)
    for example, actual in (replacing or {}).items():
        assert example in text, f"The manual's {path} no longer has {example}"
        text = text.replace(example, str(actual))
    return text


def variables(path, replacing=None):
    lines = listing(path, replacing).splitlines()
    return dict(line.split("=", 1) for line in lines if line and not line.startswith("#"))
