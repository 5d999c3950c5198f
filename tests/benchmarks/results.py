"""What was measured, and how it compares with its targets."""

from dataclasses import dataclass, field

MS, MB = 1e-3, 1e6
POSTGRES_ALLOWANCE = 2.5


def duration(seconds):
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds / MS:.{1 if seconds < 100 * MS else 0}f} ms"


def size(count):
    return f"{count / MB:,.{2 if count < MB else 1 if count < 10 * MB else 0}f} MB"


@dataclass
class Result:
    work: str
    median: float
    runs: int = 1
    first: float | None = None
    queries: int | None = None
    memory: float | None = None
    whole_process: bool = False  # Whether `memory` is a process's resident peak, or one call's allocations.
    cpu: float | None = None
    targets: list[tuple[str, bool]] = field(default_factory=list)

    def within(self, seconds=None, *, queries=None, memory=None, uses_database=True):
        """Add a target for each limit given. Times are those for SQLite."""
        from django.db import connection

        if seconds is not None:
            seconds *= POSTGRES_ALLOWANCE if uses_database and connection.vendor == "postgresql" else 1
            self.targets.append((duration(seconds), self.median <= seconds))
        if queries is not None:
            self.targets.append((f"{queries} queries", self.queries <= queries))
        if memory is not None:
            self.targets.append((size(memory), self.memory <= memory))
        return self

    def faster_than(self, other, factor):
        ratio = other.median / self.median
        self.targets.append((f"{factor:g}x faster (is {ratio:.1f}x)", ratio >= factor))
        return self

    def no_slower_than(self, other, factor):
        ratio = self.median / other.median
        self.targets.append((f"{factor:g}x the time (is {ratio:.2f}x)", ratio <= factor))
        return self

    def growing_linearly_from(self, tenth):
        self.no_slower_than(tenth, 12)
        if self.memory and tenth.memory:
            ratio = self.memory / tenth.memory
            self.targets.append((f"10x the memory (is {ratio:.1f}x)", ratio <= 10))
        return self

    @property
    def missed(self):
        return [target for target, met in self.targets if not met]
