"""Convex sets of reports cut out by linear tests, held exactly by their vertices."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self

from scoring.formula.terms import Vector
from scoring.propriety.problem import Problem, dot


class Vertex(NamedTuple):
    report: Vector
    walls: frozenset[int]  # those that it lies on


@dataclass(frozen=True)
class Polytope:
    """The convex hull of the vertices, without the points that lie on an open wall."""

    vertices: list[Vertex]
    wall_count: int
    open_walls: frozenset[int] = frozenset()

    @classmethod
    def whole(cls, problem: Problem) -> Self:
        walls = frozenset(range(problem.count))
        return cls([Vertex(problem.corner(i), walls - {i}) for i in walls], problem.count)

    def signs(self, weights: Vector) -> set[int]:
        """The signs that sum(weights*q) takes."""
        heights = [dot(weights, vertex.report) for vertex in self.vertices]
        found = {1 if height > 0 else -1 for height in heights if height}
        level = [vertex for vertex, height in zip(self.vertices, heights, strict=True) if not height]
        if len(found) == 2 or (level and not self.open_walls.intersection(*(v.walls for v in level))):
            found.add(0)
        return found

    def cut(self, weights: Vector) -> Iterator["Polytope"]:
        """A part for each of those signs."""
        wall = self.wall_count
        height = {vertex: dot(weights, vertex.report) for vertex in self.vertices}
        sides = {side: [vertex for vertex in self.vertices if height[vertex] * side > 0] for side in (1, -1)}
        level = [
            Vertex(vertex.report, vertex.walls | {wall}) for vertex in self.vertices if not height[vertex]
        ]
        for above, below in product(sides[1], sides[-1]):
            shared = above.walls & below.walls
            if sum(shared <= vertex.walls for vertex in self.vertices) == 2:  # they span an edge
                share = height[above] / (height[above] - height[below])
                report = tuple(a + share * (b - a) for a, b in zip(above.report, below.report, strict=True))
                level.append(Vertex(report, shared | {wall}))
        for side in self.signs(weights):
            yield Polytope(
                level + sides.get(side, []), wall + 1, self.open_walls | ({wall} if side else set())
            )
