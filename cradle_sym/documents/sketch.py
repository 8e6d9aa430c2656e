"""A diagram as plain geometry, so that a .tex file can draw it without an image or a package."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

Point = tuple[float, float]
_DASH = 0.11
_HEAD = 0.17


@dataclass
class Sketch:
    """Strokes and labels within (0, 0) to (`width`, `height`), in centimetres."""

    width: float
    height: float
    strokes: list[tuple[Point, Point, Point]] = field(default_factory=list)  # quadratic Béziers
    labels: list[tuple[Point, Any, str]] = field(default_factory=list)

    def line(self, start: Point, end: Point, *, dashed: bool = False) -> None:
        count = 2 * round(math.dist(start, end) / _DASH / 2) + 1 if dashed else 1
        for n in range(0, count, 2):
            a, b, c = (_between(start, end, (n + part) / count) for part in (0, 0.5, 1))
            self.strokes.append((a, b, c))

    def curve(self, points: Iterable[Any], *, dashed: bool = False) -> None:
        """A smooth line through close points. A dash is as long as the way between two."""
        places = [(float(x), float(y)) for x, y in points]
        if dashed or len(places) < 3:
            for start, end in list(pairwise(places))[:: 2 if dashed else 1]:
                self.line(start, end)
            return
        joints = [places[0], *(_between(a, b, 0.5) for a, b in pairwise(places[1:-1])), places[-1]]
        self.strokes += zip(joints, places[1:-1], joints[1:], strict=False)

    def arrow(self, start: Point, end: Point) -> None:
        self.line(start, end)
        back = math.atan2(start[1] - end[1], start[0] - end[0])
        for turn in (-0.35, 0.35):
            self.line(end, polar(end, _HEAD, back + turn))

    def arc(
        self,
        centre: Point,
        radius: float,
        start: float = 0,
        end: float = math.tau,
        *,
        dashed: bool = False,
    ) -> None:
        """Angles are in radians from the x axis. Without them it is a circle."""
        turn = end - start
        count = 2 * round(abs(turn) * (radius / _DASH if dashed else 2) / 2) + 1
        angles = [start + turn * n / count for n in range(count + 1)]
        for a, b in list(pairwise(angles))[:: 2 if dashed else 1]:
            corner = polar(centre, radius / math.cos((b - a) / 2), (a + b) / 2)
            self.strokes.append((polar(centre, radius, a), corner, polar(centre, radius, b)))

    def label(self, at: Point, what: Any, align: str = "center") -> None:
        """`what` is as a cell of a table. `align` is "left", "center" or "right"."""
        self.labels.append((at, what, align))


def polar(centre: Point, radius: float, angle: float) -> Point:
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])
