"""The diagrams of the pages on rigid bodies. Lengths are centimetres on the page."""

import math
from itertools import pairwise
from typing import Any

from cradle_sym.documents.sketch import Point, Sketch, polar

_UP = math.pi / 2


def _polygon(sketch: Sketch, *corners: Point) -> None:
    for start, end in pairwise([*corners, corners[0]]):
        sketch.line(start, end)


def _slab(sketch: Sketch, centre: Point, length: float, width: float, angle: float) -> None:
    ends = [polar(centre, side * length / 2, angle) for side in (1, 1, -1, -1)]
    sides = [side * width / 2 for side in (1, -1, -1, 1)]
    _polygon(sketch, *(polar(p, s, angle + _UP) for p, s in zip(ends, sides, strict=True)))


def top(theta: Any, length: Any, weight: Any, precession: Any, spin: Any) -> Sketch:
    sketch = Sketch(7.0, 5.2)
    pivot, axis = (2.4, 0.4), _UP - 0.65
    centre = polar(pivot, 3.2, axis)
    sketch.line((1.4, 0.4), (3.4, 0.4))
    sketch.label((1.2, 0.4), ("pivot", "支点"), "right")
    sketch.line(pivot, polar(pivot, 3.7, _UP), dashed=True)
    sketch.arrow(polar(pivot, 3.7, _UP), polar(pivot, 4.6, _UP))
    sketch.label((2.2, 4.7), precession, "right")
    sketch.arrow(pivot, polar(pivot, 4.9, axis))
    sketch.label(polar(pivot, 5.2, axis), spin)
    _slab(sketch, centre, 0.3, 2.2, axis)
    sketch.arc(centre, 0.05)
    sketch.arrow(centre, (centre[0], centre[1] - 1.7))
    sketch.label((centre[0] + 0.15, centre[1] - 1.5), weight, "left")
    sketch.arc(pivot, 1.2, axis, _UP)
    sketch.label(polar(pivot, 1.5, (axis + _UP) / 2), theta)
    sketch.label(polar(pivot, 1.7, axis - 0.16), length)
    return sketch


def planar(centre_name: Any, point_name: Any, angle: Any, x: Any, y: Any) -> Sketch:
    sketch = Sketch(8.0, 4.4)
    origin, centre, turned = (0.6, 0.4), (4.2, 2.3), 0.45
    sketch.arrow(origin, (2.2, 0.4))
    sketch.arrow(origin, (0.6, 2.0))
    sketch.label((2.45, 0.4), x)
    sketch.label((0.6, 2.25), y)
    _slab(sketch, centre, 3.8, 2.0, turned)
    sketch.line(centre, polar(centre, 3.2, 0), dashed=True)
    sketch.line(centre, polar(centre, 3.2, turned), dashed=True)
    sketch.arc(centre, 2.6, 0, turned)
    sketch.label(polar(centre, 2.9, turned / 2), angle)
    point = polar(centre, 1.2, turned + 0.6)
    for place, name in ((centre, centre_name), (point, point_name)):
        sketch.arc(place, 0.05)
        sketch.label((place[0] - 0.15, place[1] - 0.1), name, "right")
    return sketch


def contact(masses: list[Any], arms: list[Any], normal: Any) -> Sketch:
    sketch = Sketch(9.0, 4.2)
    point, tilt = (4.4, 3.0), -0.3
    left = polar(polar(point, -1.5, tilt), -0.8, tilt + _UP)
    right = (5.4, 2.0)
    _slab(sketch, left, 3.0, 1.6, tilt)
    _slab(sketch, right, 2.0, 3.4, 0)
    sketch.arrow(point, (7.4, point[1]))
    sketch.label((7.7, point[1]), normal)
    for centre, mass, arm in zip((left, right), masses, arms, strict=True):
        sketch.arc(centre, 0.05)
        sketch.arrow(centre, point)
        sketch.label((centre[0], centre[1] - 0.3), mass)
        side = math.copysign(0.35, centre[0] - point[0])
        sketch.label(((centre[0] + point[0]) / 2 + side, (centre[1] + point[1]) / 2 + 0.1), arm)
    return sketch


def drum(
    radius: Any, height: Any, rope: Any, sag: Any, circle: Any, tension: Any, weight: Any
) -> Sketch:
    sketch = Sketch(12.0, 4.4)
    x, y, hands = 6.0, 1.8, 3.6
    _slab(sketch, (x, y), 2.8, 1.6, 0)
    sketch.line((x - 5.4, hands), (x + 5.4, hands), dashed=True)
    sketch.line((x, y), (x, hands), dashed=True)
    sketch.line((x, y), (x + 1.4, y), dashed=True)
    for side in (-1, 1):
        sketch.line((x + 1.4 * side, y), (x + 5.4 * side, hands))
        sketch.arc((x + 5.4 * side, hands), 0.07)
        sketch.label((x + 5.4 * side, hands + 0.35), ("hand", "手"))
    sketch.arrow((x - 1.4, y), (x - 3.0, y + 0.72))
    sketch.arc((x, y), 0.05)
    sketch.arrow((x, y), (x, 0.2))
    sketch.label((x - 2.9, y + 0.3), tension)
    sketch.label((x + 0.15, 0.4), weight, "left")
    sketch.label((x + 0.7, y + 0.2), radius)
    sketch.label((x + 3.6, y + 0.65), rope)
    sketch.label((x + 2.7, hands + 0.25), circle)
    sketch.label((x - 0.15, hands - 0.6), sag, "right")
    for end in (-0.8, 0.8):
        sketch.arrow((x - 1.1, y), (x - 1.1, y + end))
    sketch.label((x - 0.95, y), height, "left")
    return sketch
