"""Which work runs on which shape. Each job has a process and a database of its own."""

from dataclasses import dataclass
from importlib import import_module

from tests.benchmarks.scratch import start_site
from tests.benchmarks.shapes import SHAPES, TENFOLD

# In running order: the last three change the tournament. Unless named, slow groups run on few shapes.
SLOW_GROUP_SHAPES = ("small", *TENFOLD)
ON_SHAPES = {
    "resolving": SHAPES,
    "leaderboard": SHAPES,
    "pages": SHAPES,
    "admin": SHAPES,
    "commands": SLOW_GROUP_SHAPES,
    "exporting": SLOW_GROUP_SHAPES,
    "server": ("medium", "large"),
    "members": SLOW_GROUP_SHAPES,
    "rescoring": SLOW_GROUP_SHAPES,
    "submitting": SHAPES,
}
ON_THEIR_OWN = {"checker": "The propriety checker", "library": "The library", "importing": "Importing"}
GROUPS = [*ON_SHAPES, *ON_THEIR_OWN]


@dataclass(frozen=True)
class ShapeJob:
    name: str
    groups: list[str]

    def run(self):
        """A title, and the results."""
        start_site()
        from tests.benchmarks.contest import Contest

        contest = Contest(SHAPES[self.name])
        title = f"{self.name}: {contest.shape}, {contest.forecast_count:,} forecasts"
        return title, [result for group in self.groups for result in _work(group).run(contest)]


@dataclass(frozen=True)
class OwnJob:
    name: str
    scale: float

    def run(self):
        start_site()
        return ON_THEIR_OWN[self.name], [*_work(self.name).run(self.scale)]


def jobs(shapes, groups, scale):
    """With shapes named and no groups, only the work that has a shape is run."""
    for shape in shapes or SHAPES:
        named = [group for group in ON_SHAPES if group in (groups or GROUPS)]
        if chosen := [group for group in named if (shapes and groups) or shape in ON_SHAPES[group]]:
            yield ShapeJob(shape, chosen)
    for group in ON_THEIR_OWN:
        if group in (groups or ([] if shapes else GROUPS)):
            yield OwnJob(group, scale)


def _work(group):
    return import_module(f"tests.benchmarks.work.{group}")
