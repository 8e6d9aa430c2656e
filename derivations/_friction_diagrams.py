"""The diagrams of the page on friction. Lengths are centimetres on the page."""

import math
from itertools import pairwise
from typing import Any

from cradle_sym.documents.sketch import Point, Sketch, polar

_UP = math.pi / 2


def _ground(sketch: Sketch, left: float, right: float, height: float) -> None:
    sketch.line((left, height), (right, height))
    for n in range(1, int((right - left) / 0.3) + 1):
        sketch.line((left + 0.3 * n, height), (left + 0.3 * n - 0.15, height - 0.15))


def _spin(sketch: Sketch, centre: Point, radius: float, start: float, end: float) -> None:
    """A clockwise arrow, from the angle `start` down to `end`."""
    sketch.arc(centre, radius, end, start)
    sketch.arrow(polar(centre, radius, end + 0.1 / radius), polar(centre, radius, end))


def cone(normal: Any, friction: Any, slip: Any, angle: Any, static: Any, sliding: Any) -> Sketch:
    sketch = Sketch(12.5, 4.6)
    tip, top, radius = (2.8, 0.4), 3.7, 2.0
    _ground(sketch, 0.4, 5.2, tip[1])
    turns = [math.tau * n / 48 for n in range(49)]
    sketch.curve((tip[0] + radius * math.cos(a), top + 0.4 * math.sin(a)) for a in turns)
    for side in (-1, 1):
        sketch.line(tip, (tip[0] + side * radius * 0.99, top - 0.05))
    sketch.arrow(tip, (tip[0], top))
    sketch.arrow((tip[0], top), (tip[0] + 1.2, top))
    sketch.line(tip, (tip[0] + 1.2, top), dashed=True)
    edge = math.atan2(radius, top - tip[1])
    sketch.arc(tip, 1.2, _UP, _UP + edge)
    sketch.label(polar(tip, 1.5, _UP + edge / 2), angle)
    sketch.label((tip[0] - 0.15, 2.7), normal, "right")
    sketch.label((tip[0] + 1.3, top), friction, "left")

    centre, heading = (9.2, 2.3), 0.45
    sketch.arc(centre, 2.0, dashed=True)
    sketch.arc(centre, 1.4)
    sketch.arc(centre, 0.05)
    sketch.arrow(centre, polar(centre, 2.9, heading))
    sketch.label(polar(centre, 3.15, heading), slip)
    sketch.arrow(centre, polar(centre, -1.4, heading))
    sketch.label(polar(centre, -0.8, heading - 0.4), friction)
    for size, turn, name, place in ((2.0, 1.9, static, 0.9), (1.4, -1.2, sliding, 0.75)):
        sketch.line(centre, polar(centre, size, turn), dashed=True)
        x, y = polar(centre, place, turn)
        sketch.label((x + 0.15, y), name, "left")
    return sketch


def slope(angle: Any, normal: Any, friction: Any, weight: Any, along: Any) -> Sketch:
    sketch = Sketch(8.0, 4.6)
    foot, rise = (7.4, 0.3), 0.45
    uphill, outward = math.pi - rise, _UP - rise
    summit = polar(foot, 7.6, uphill)
    for start, end in pairwise([foot, summit, (summit[0], foot[1]), foot]):
        sketch.line(start, end)
    sketch.arc(foot, 1.3, uphill, math.pi)
    sketch.label(polar(foot, 1.6, math.pi - rise / 2), angle)
    base = polar(foot, 4.4, uphill)
    lower, upper = (polar(base, side * 0.8, uphill) for side in (-1, 1))
    for start, end in pairwise([lower, *(polar(p, 1.0, outward) for p in (lower, upper)), upper]):
        sketch.line(start, end)
    centre = polar(base, 0.5, outward)
    sketch.arc(centre, 0.05)
    for length, direction, name in ((1.6, outward, normal), (1.8, uphill, friction)):
        sketch.arrow(centre, polar(centre, length, direction))
        sketch.label(polar(centre, length + 0.25, direction), name)
    sketch.arrow(centre, polar(centre, 1.8, -_UP))
    sketch.label((centre[0] - 0.15, centre[1] - 1.6), weight, "right")
    sketch.arrow(polar(centre, -1.4, uphill), polar(centre, -2.6, uphill))
    sketch.label(polar(centre, -2.85, uphill), along)
    return sketch


def sliding_ball(speed: Any, spin: Any, friction: Any, radius: Any, rim: Any, end: Any) -> Sketch:
    """The ball, and beside it the speeds of its centre and of its rim along the time."""
    sketch = Sketch(12.5, 3.9)
    floor, centre = 0.6, (2.4, 1.8)
    _ground(sketch, 0.2, 5.0, floor)
    sketch.arc(centre, 1.2)
    sketch.arc(centre, 0.05)
    sketch.arrow(centre, (4.6, centre[1]))
    sketch.label((4.85, centre[1]), speed)
    _spin(sketch, centre, 1.5, 2.1, 1.0)
    sketch.label((centre[0], 3.55), spin)
    sketch.line(centre, (centre[0], floor), dashed=True)
    sketch.label((centre[0] + 0.12, 1.25), radius, "left")
    sketch.arrow((centre[0] - 0.5, floor + 0.12), (0.6, floor + 0.12))
    sketch.label((0.7, floor + 0.45), friction)

    origin, start = (7.0, floor), 2.6
    meeting = (9.6, floor + start * 5 / 7)
    sketch.arrow(origin, (12.2, floor))
    sketch.arrow(origin, (origin[0], 3.7))
    sketch.label((12.1, floor - 0.3), ("time", "时间"), "right")
    sketch.line((origin[0], floor + start), meeting)
    sketch.line(origin, meeting)
    sketch.line(meeting, (12.0, meeting[1]))
    sketch.line(meeting, (meeting[0], floor), dashed=True)
    sketch.label((8.2, 3.15), speed)
    sketch.label((8.5, 1.3), rim, "left")
    sketch.label((meeting[0], floor - 0.3), end)
    sketch.label((10.9, meeting[1] + 0.3), ("rolling", "纯滚动"))
    return sketch


def bounce(angles: list[Any], spin: Any, normal: Any, tangential: Any) -> Sketch:
    sketch = Sketch(9.0, 4.6)
    floor, centre = 0.9, (4.5, 1.8)
    _ground(sketch, 0.6, 8.4, floor)
    sketch.arc(centre, 0.9)
    sketch.line(centre, polar(centre, 2.7, _UP), dashed=True)
    arriving, leaving = _UP + 0.8, _UP - 0.95
    sketch.arrow(polar(centre, 3.6, arriving), polar(centre, 1.1, arriving))
    sketch.arrow(polar(centre, 1.1, leaving), polar(centre, 3.2, leaving))
    for turn, size, name in zip((arriving, leaving), (1.7, 1.9), angles, strict=True):
        sketch.arc(centre, size, *sorted([turn, _UP]))
        sketch.label(polar(centre, size + 0.3, (turn + _UP) / 2), name)
    _spin(sketch, centre, 1.15, 0.35, -0.5)
    sketch.label((centre[0] + 1.3, centre[1] - 0.1), spin, "left")
    sketch.arrow((centre[0], floor), centre)
    sketch.label((centre[0] + 0.12, 1.45), normal, "left")
    sketch.arrow((centre[0] - 0.45, floor + 0.12), (2.6, floor + 0.12))
    sketch.label((2.8, floor + 0.45), tangential)
    return sketch
