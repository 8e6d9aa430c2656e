"""The diagrams of the topics. Lengths are centimetres on the page."""

import math
from typing import Any

from cradle_sym.documents.sketch import Sketch, polar

_DOWN = -math.pi / 2


def pendulum(theta: Any, length: Any, weight: Any, tension: Any, x: Any, y: Any) -> Sketch:
    sketch = Sketch(9.0, 6.0)
    pivot, reach, radius, swing = (3.0, 5.5), 4.5, 0.33, _DOWN + 0.6
    rest, bob = polar(pivot, reach, _DOWN), polar(pivot, reach, swing)
    sketch.line((2.1, 5.5), (3.9, 5.5))
    for n in range(9):
        sketch.line((2.15 + 0.2 * n, 5.5), (2.32 + 0.2 * n, 5.7))
    sketch.label((1.9, 5.5), ("pivot", "悬点"), "right")

    sketch.line(pivot, polar(pivot, reach - radius, swing))
    sketch.label(polar(pivot, 1.9, swing + 0.17), length)
    sketch.arc(bob, radius)
    sketch.label((bob[0] + 0.5, bob[1]), ("bob", "摆球"), "left")
    sketch.arrow(polar(pivot, reach - radius, swing), polar(pivot, 2.9, swing))
    sketch.label(polar(pivot, 3.3, swing + 0.11), tension)
    sketch.arrow(bob, (bob[0], bob[1] - 1.5))
    sketch.label((bob[0] + 0.15, bob[1] - 1.3), weight, "left")

    sketch.line(pivot, (rest[0], rest[1] + 1.3), dashed=True)
    sketch.arc(pivot, 1.2, _DOWN, swing)
    sketch.label(polar(pivot, 1.5, (_DOWN + swing) / 2), theta)
    sketch.arc(pivot, reach, _DOWN - 0.3, swing - radius / reach, dashed=True)
    sketch.arrow(rest, (rest[0] + 1.9, rest[1]))
    sketch.arrow(rest, (rest[0], rest[1] + 1.2))
    sketch.label((rest[0] + 1.8, rest[1] - 0.25), x)
    sketch.label((rest[0] - 0.25, rest[1] + 1.05), y)
    sketch.label((rest[0], rest[1] - 0.35), ("lowest point", "最低点"))
    return sketch


def collision(masses: tuple[Any, Any], before: tuple[Any, Any], after: tuple[Any, Any]) -> Sketch:
    sketch = Sketch(11.0, 2.6)
    scenes = [
        (1.0, before, (1.2, 0.4), ("before", "碰前")),
        (7.2, after, (0.5, 1.1), ("after", "碰后")),
    ]
    for left, speeds, arrows, words in scenes:
        for n, (mass, speed, arrow) in enumerate(zip(masses, speeds, arrows, strict=True)):
            x = left + 2 * n
            sketch.arc((x, 1.2), 0.48)
            sketch.label((x, 1.2), mass)
            sketch.arrow((x - 0.3, 1.9), (x - 0.3 + arrow, 1.9))
            sketch.label((x - 0.3 + arrow / 2, 2.25), speed)
        sketch.label((left + 1, 0.3), words)
    return sketch
