"""The geometry of a drag: what is gripped, and which coordinates bring it to a point."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from cradle_sym.errors import InputError
from cradle_sym.lab.request import Grip
from cradle_sym.quantities import Array
from cradle_sym.shapes import Balls, Crowd, Floor, Marker, Shape, Solid

DIGITS = 4  # of a dragged start: finer than a pointer
RELUCTANCE = 1e-3  # of the squared miss: the price of a move, so that what need not move stays
STEP = 1e-6

Function = Callable[[Array], Array]


def gripped(shapes: Sequence[Shape], grip: Grip) -> Shape:
    """A marker is known by its name, since what stands before it in the list may vary."""
    named = (one for one in shapes if isinstance(one, Marker) and one.name == grip.name)
    if (shape := next(named, None)) is None and grip.shape >= len(shapes):
        raise InputError("there is nothing to drag there.")
    return shapes[grip.shape] if shape is None else shape


def centre_of(shapes: Sequence[Shape], grip: Grip) -> Array:
    """In the first frame."""
    match gripped(shapes, grip):
        case Marker(path=centres) | Solid(centres=centres):
            places = centres[:1]
        case Balls(centres=centres):
            places = centres[0]
        case Crowd(poses=poses, moving=moving):
            places = poses[0, :moving, :3]
        case _:
            places = np.zeros((0, 0))
    if grip.item >= len(places) or places.shape[1:] != grip.point.shape:
        raise InputError("there is nothing to drag there.")
    return np.array(places[grip.item])


def clear_of_floors(shapes: Sequence[Shape], grip: Grip) -> Array:
    """The grip's point, moved out until its solid is on the free side of every floor."""
    centre_of(shapes, grip)
    point, corners, skin = short(grip.point), np.zeros((1, 3)), 0.0
    match gripped(shapes, grip):
        case Solid(points=points, turns=turns) if len(points):
            corners = points @ turns[0].T
        case Crowd(outlines=outlines, poses=poses):
            if isinstance(outline := outlines[grip.item], float | int):
                skin = outline
            else:
                turn = Rotation.from_quat(np.roll(poses[0, grip.item, 3:], -1))
                corners = turn.apply(outline.corners)
    for floor in (one for one in shapes if isinstance(one, Floor)):
        height = ((point + corners) @ floor.normal).min() - skin - floor.offset
        point = point - min(height, 0) * floor.normal
    return point


def reaching(
    place: Function,
    point: Array,
    near: Array,
    *,
    weights: Array | None = None,
    gaps: Function | None = None,
    held: Function | None = None,
) -> Array:
    """The coordinates whose `place` is nearest the point, with no gap below 0 and all `held` at 0.

    Of several, it takes those that are nearest to `near`, as the `weights` measure it.
    """
    slopes = np.array([place(near + STEP * x) - place(near) for x in np.eye(len(near))]) / STEP
    weights = np.ones(len(near)) if weights is None else weights
    leverage = np.max(np.sum(slopes**2, axis=1) / weights)
    if not leverage > 0:  # what is gripped stands still
        return near
    scales = 1 / np.sqrt(weights * leverage)  # so that a unit of each moves it by a metre at most
    scales *= (size := max(float(np.linalg.norm(point - place(near))), STEP))

    def cost(shares: Array) -> float:
        miss = (place(near + scales * shares) - point) / size
        return float(miss @ miss + RELUCTANCE * shares @ shares)

    limits = [
        {"type": kind, "fun": lambda shares, f=function: f(near + scales * shares)}
        for kind, function in (("ineq", gaps), ("eq", held))
        if function is not None and len(function(near))
    ]
    options = {"ftol": 1e-13, "maxiter": 100}
    found = minimize(cost, 0 * near, method="SLSQP", constraints=limits, options=options).x
    return near + scales * found if np.isfinite(found).all() else near


def short(values: Array, digits: int = DIGITS) -> Array:
    """To so many digits of the largest."""
    largest = np.abs(values).max(initial=0)
    return np.round(values, digits - 1 - int(np.floor(np.log10(largest or 1)))) + 0.0
