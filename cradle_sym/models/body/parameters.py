"""Checks of a rigid body's parameters."""

import inspect
from typing import Any

import numpy as np

from cradle_sym.checks import Faults, choice, is_list, listed, near, number, numbers, shown
from cradle_sym.engine.workspace import SEQUENTIAL, SIMULTANEOUS
from cradle_sym.errors import InputError
from cradle_sym.models.body.layout import LOAD_NAMES

Vector = tuple[float, ...]

LAWS = {"sequential": SEQUENTIAL, "simultaneous": SIMULTANEOUS}
MOST_POINTS = 200
ROUNDED = 1e-9  # of the greatest moment: so much asymmetry, or excess in a flat body, is rounding
THINNEST = 1e-13  # the least moment over the greatest


def vector(name: str, value: Any) -> Vector:
    values = numbers(name, value)
    if len(values) != 3:
        raise InputError(f"{name} is {shown(value)}, but must be three numbers: x, y and z.")
    return tuple(values.tolist())


def checked_inertia(name: str, value: Any) -> tuple[Vector, ...]:
    """The matrix, from itself or from its principal values."""
    given = value.tolist() if hasattr(value, "tolist") and not hasattr(value, "units") else value
    rows = list(given) if is_list(given) else []
    if len(rows) != 3:
        raise InputError(f"{name} is {shown(value)}, but must be three moments or a 3x3 matrix.")
    if any(map(is_list, rows)):
        matrix = np.array([vector(f"{name} (row {i})", row) for i, row in enumerate(rows, 1)])
    else:
        matrix = np.diag(numbers(name, rows))
    skew = np.abs(matrix - matrix.T)
    if skew.max() > ROUNDED * np.abs(matrix).max():
        i, j = np.unravel_index(skew.argmax(), (3, 3))
        raise InputError(
            f"{name} is not symmetric: row {i + 1}, column {j + 1} is {shown(matrix[i, j])}, but "
            f"row {j + 1}, column {i + 1} is {shown(matrix[j, i])}. Make them equal."
        )
    matrix = (matrix + matrix.T) / 2
    least, middle, most = moments = np.linalg.eigvalsh(matrix)
    has = f"{name} has the principal moments {listed(f'{x:.10g}' for x in moments)}"
    if least <= THINNEST * most or most <= 0:
        raise InputError(f"{has}, but each must be positive. Give even a thin rod its thickness.")
    if most - least - middle > ROUNDED * most:
        raise InputError(
            f"{has}, which breaks the triangle inequality: in a real body no moment exceeds the "
            "sum of the other two. Check the values, and give all their digits for a flat body."
        )
    return tuple(map(tuple, matrix.tolist()))


def _points(name: str, value: Any) -> tuple[Vector, ...]:
    rows = list(value) if is_list(value) else [value]
    if not all(map(is_list, rows)):
        raise InputError(f"{name} is {shown(value)}, but must be a list of points [x, y, z].")
    if len(rows) > MOST_POINTS:
        raise InputError(f"{name} has {len(rows):,} points, but the limit is {MOST_POINTS}.")
    return tuple(vector(f"{name} (point {i})", row) for i, row in enumerate(rows, 1))


def _direction(name: str, value: Any) -> Vector:
    direction = vector(name, value)
    if not any(direction):
        raise InputError(f"{name} is {shown(value)}, but must point out of the plane's free side.")
    return direction


def _load(name: str, value: Any) -> Any:
    if not callable(value):
        return None if value is None else vector(name, value)
    try:
        inspect.signature(value).bind("t", "q", "v")
    except TypeError:
        raise InputError(
            f"{name} takes {inspect.signature(value)}, but must take (t, q, v): the time, the 7 "
            "coordinates and the 6 velocities."
        ) from None
    except ValueError:  # it has no signature to read, and is tried at the start of a run
        pass
    return value


def _restitution(name: str, value: Any) -> float | Vector:
    values = numbers(name, value, at_least=0, at_most=1).tolist()
    return tuple(values) if is_list(value) else values[0]


CHECKS: dict[str, Any] = {
    "mass": lambda name, value: number(name, value, above=0, unit="kg"),
    "inertia": checked_inertia,
    "gravity": lambda name, value: number(name, value, at_least=0, unit="m/s²"),
    "pivot": lambda name, value: None if value is None else vector(name, value),
    **dict.fromkeys(LOAD_NAMES, _load),
    "switch_times": lambda name, value: tuple(numbers(name, value).tolist()),
    "contact_points": _points,
    "plane_normal": _direction,
    "plane_point": vector,
    "restitution": _restitution,
    "contact": lambda name, value: choice(name, value, tuple(LAWS)),
}


def checked_parameters(given: dict[str, Any]) -> dict[str, Any]:
    faults, values = Faults(), {}
    for name, value in given.items():
        if name in CHECKS:
            values[name] = faults.check(CHECKS[name], name, value)
        elif name in ("force", "torque"):
            faults.add(f"{name} needs its axes named. Use world_{name} or body_{name}.")
        elif "friction" in name:
            faults.add(f"{name} is given, but a body's plane has no friction. Leave it out.")
        else:
            hint = near(name, CHECKS) or f" Its parameters are {listed(CHECKS)}."
            faults.add(f"a RigidBody has no parameter {name!r}.{hint}")
    bounces, points = values["restitution"], values["contact_points"]
    if isinstance(bounces, tuple) and points is not None and len(bounces) != len(points):
        faults.add(
            f"restitution has {len(bounces)} values, but there are {len(points)} contact_points. "
            "Give one value, or one for each."
        )
    faults.raise_any()
    return values
