"""The sizes of tournament that are timed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    name: str
    people: int
    questions: int
    outcomes: int = 2
    participation: float = 1.0
    updating: float = 0.5  # The share of answers that are later updated.
    bot_updates: int = 0  # By one participant, on each of the two questions that are timed.

    def __str__(self):
        notes = [
            f"{self.people:,} people x {self.questions:,} questions",
            f"K={self.outcomes}" * (self.outcomes > 2),
            f"{self.participation:.0%} participation" * (self.participation < 1),
            f"a bot with {self.bot_updates:,} updates" * (self.bot_updates > 0),
        ]
        return ", ".join(filter(None, notes))


SHAPES = {
    shape.name: shape
    for shape in [
        Shape("small", 30, 10),
        Shape("medium", 1000, 100),
        Shape("tenth", 1000, 200),
        Shape("large", 10_000, 200),
        Shape("outcomes", 1000, 20, outcomes=50),
        Shape("sparse", 10_000, 200, participation=0.05),
        Shape("bot", 100, 10, bot_updates=10_000),
        Shape("questions", 20, 5000),
        Shape("people", 100_000, 20, updating=0),
    ]
}
# The second has ten times the data of the first.
TENFOLD = ("tenth", "large")
