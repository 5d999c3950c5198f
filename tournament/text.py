"""How names, keys and labels are compared."""

import unicodedata


def tidy(text: str) -> str:
    """One line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """Equal for texts that differ only in letter case, spacing or invisible characters."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join(text.casefold().split())
