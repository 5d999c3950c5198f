"""Finding the question that a header or a cell names."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tournament.sheets.table.cells import squash
from tournament.text import fold, tidy

LONGEST_TEXT = 500
LEADING_NUMBER = re.compile(
    r"(?:question|q|@|#|x)?[ _]?0*(\d{1,6})(?:$|[.):_]+(?!\d)|\s+[-–—]?)\s*(.*)", re.I | re.S
)
SPSS_NUMBER = re.compile(r"@0*(\d{1,6})[._]*(.*)")  # SPSS takes out the spaces, and puts @ before a digit.
LEADING_KEY = re.compile(r"(\S+?)(?:[.:)]| [-–—]) ")
BRACKETED = re.compile(r"(.*\S)\s*\[(.+)\]", re.S)


@dataclass(frozen=True)
class Target:
    """A question, as far as reading its forecasts goes."""

    key: str
    text: str
    outcomes: tuple[str, ...]
    binary: bool
    cutoff: int | None = None  # In microseconds.
    averaged: bool = False


def split_number(text: str) -> tuple[str, str]:
    """
    >>> split_number("Q07: Will it rain?"), split_number("1.5 degrees?")
    (('7', 'Will it rain?'), ('', '1.5 degrees?'))
    """
    match = LEADING_NUMBER.fullmatch(text) or SPSS_NUMBER.fullmatch(text)
    return (match[1], match[2]) if match else ("", text)


def split_outcome(header: str) -> tuple[str, str]:
    match = BRACKETED.fullmatch(header) if header.endswith("]") and len(header) < 5000 else None
    return (match[1], match[2].strip()) if match else (header, "")


def wording(text: str) -> str:
    """A header too long to be a question's text still matches the question made of its start."""
    return squash(tidy(text)[: LONGEST_TEXT - 1]).rstrip("?*.:")


def starts_alike(one: str, other: str) -> bool:
    """Whether two wordings agree as far as the shorter goes, whatever their numbers and punctuation.

    >>> starts_alike("@3.WillitraininPa", "Will it rain in Paris?"), starts_alike("3. Snow?", "3. Rain?")
    (True, False)
    """
    first, second = (re.sub(r"[\W_]", "", fold(split_number(text)[1])) for text in (one, other))
    return first.startswith(second) or second.startswith(first)


class Finder:
    def __init__(self, targets: Sequence[Target]) -> None:
        self.targets = targets
        self.keys = self._unique(lambda target: squash(target.key))
        self.keys |= {target.key: target for target in targets}
        self.texts = self._unique(lambda target: wording(split_number(target.text)[1]))
        self.texts |= self._unique(lambda target: wording(target.text))
        self.texts |= self._unique(lambda target: wording(f"{target.key}:{target.text}"))
        self.numbers = self._unique(lambda target: split_number(target.text)[0])
        self.numbers |= self._unique(lambda target: split_number(target.key)[0])

    def _unique(self, name: Callable[[Target], str]) -> dict[str, Target]:
        names = [name(target) for target in self.targets]
        uses = Counter(names)
        return {
            name: target for name, target in zip(names, self.targets, strict=True) if name and uses[name] == 1
        }

    def exactly(self, text: str) -> Target | None:
        """By key or by text."""
        return self.keys.get(text) or self.keys.get(squash(text)) or self.by_text(text)

    def by_text(self, text: str) -> Target | None:
        return self.texts.get(wording(text)) or self.texts.get(wording(split_number(text)[1]))

    def loosely(self, text: str) -> Target | None:
        """By the key or the number that the text starts with."""
        key = LEADING_KEY.match(fold(text))
        return (key and self.keys.get(key[1])) or self.numbers.get(split_number(text)[0])

    def recognises(self, header: str) -> bool:
        stem, bracket = split_outcome(header)
        return bool(self.exactly(header) or self.exactly(stem) or self.loosely(stem) or self.exactly(bracket))
