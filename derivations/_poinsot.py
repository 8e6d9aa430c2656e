"""The figure of Poinsot's construction. Lengths are centimetres on the page."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from cradle_sym.documents.sketch import Point, Sketch

MOMENTS = np.array([1.0, 2.0, 3.0])
_ROUND = np.linspace(0, math.tau, 73)


def construction(omega: Any, momentum: Any, distance: Any) -> Sketch:
    sketch = Sketch(15.0, 5.6)
    _rolling(sketch, omega, momentum, distance)
    _polhodes(sketch)
    return sketch


def _rolling(sketch: Sketch, omega: Any, momentum: Any, distance: Any) -> None:
    centre, tilt = np.array([3.7, 3.3]), 0.6
    turn = np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    shape = turn @ np.diag([2.2, 1.25])
    sketch.curve(centre + (shape @ [np.cos(_ROUND), np.sin(_ROUND)]).T)
    contact = centre - shape @ shape[1] / np.linalg.norm(shape[1])
    (x, y), floor = centre, contact[1]
    sketch.line((0.3, floor), (6.9, floor))
    sketch.label((6.9, floor - 0.3), ("fixed plane", "不变平面"), "right")
    for place in (centre, contact):
        sketch.arc(_point(place), 0.05)
    tip = centre + 1.55 * (contact - centre)
    sketch.arrow((x, y), _point(tip))
    sketch.label((tip[0] - 0.3, tip[1]), omega)
    sketch.arrow((x, y), (x, floor - 1.1))
    sketch.label((x + 0.3, floor - 1.0), momentum)
    sketch.line((x, y), (6.5, y), dashed=True)
    for end in (y, floor):
        sketch.arrow((6.3, (y + floor) / 2), (6.3, end))
    sketch.label((6.45, (y + floor) / 2), distance, "left")
    sketch.label((2.6, 4.75), ("inertia ellipsoid", "惯量椭球"), "right")


def _polhodes(sketch: Sketch) -> None:
    """The half of the ellipsoid that faces the reader, seen from near its second axis."""
    centre, scale = np.array([11.3, 2.7]), 2.7
    toward = np.array([0.45, 1.0, 0.42]) / np.linalg.norm([0.45, 1.0, 0.42])
    across = np.cross(toward, [0, 0, 1]) / np.linalg.norm(toward[:2])
    view = scale * np.array([across, np.cross(across, toward)])
    radii = 1 / np.sqrt(MOMENTS)
    outline = np.linalg.cholesky(view @ np.diag(radii**2) @ view.T)
    sketch.curve(centre + (outline @ [np.cos(_ROUND), np.sin(_ROUND)]).T)
    for level in (1.12, 1.4, 1.72, 2.0, 2.3, 2.6, 2.87):
        for path in _paths(level):
            facing = (MOMENTS * path) @ toward > 0
            for part in np.split(np.arange(len(path)), np.flatnonzero(np.diff(facing)) + 1):
                if facing[part[0]] and len(part) > 1:
                    sketch.curve(centre + path[part] @ view.T, dashed=level == MOMENTS[1])
    for n, (axis, beyond) in enumerate(zip(np.diag(radii), (0.7, 0.0, 0.6), strict=True)):
        surface = view @ axis
        outward = surface / np.linalg.norm(surface)
        sketch.arc(_point(centre + surface), 0.05)
        if beyond:
            sketch.line(_point(centre + surface), _point(centre + surface + beyond * outward))
        offset = (beyond + 0.25) * outward if beyond else (0.0, 0.32)
        sketch.label(_point(centre + surface + offset), str(n + 1))


def _paths(level: float) -> Iterator[Any]:
    """The two curves of the ellipsoid on which H²/2T is `level`."""
    pole, *others = (0, 1, 2) if level <= MOMENTS[1] else (2, 1, 0)
    path = np.zeros((len(_ROUND), 3))
    for axis, wave in zip(others, (np.cos, np.sin), strict=True):
        share = (level - MOMENTS[pole]) / (MOMENTS[axis] - MOMENTS[pole])
        path[:, axis] = math.sqrt(share / MOMENTS[axis]) * wave(_ROUND)
    height = np.sqrt(np.maximum(1 - path**2 @ MOMENTS, 0) / MOMENTS[pole])
    for sign in (1, -1):
        path[:, pole] = sign * height
        yield path.copy()


def _point(place: Any) -> Point:
    return float(place[0]), float(place[1])
