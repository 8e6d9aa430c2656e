"""Checks of what describes any rigid body: vectors, an inertia and an orientation."""

from typing import Any

import numpy as np

from cradle_sym.checks import is_list, listed, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.quantities import Array

Vector = tuple[float, ...]

ROUNDED = 1e-9  # of the greatest moment: so much asymmetry, or excess in a flat body, is rounding
THINNEST = 1e-13  # the least moment over the greatest
NEARLY_UNIT = 1e-3  # lets a quaternion be typed to three digits
AXIS_AND_ANGLE = 'orientation = {axis = [1, 0, 0], angle = "30 deg"}'
TWICE = "orientation is given, and so is an axis or an angle. Keep one of the two."
TURN = ("axis", "angle")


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


def quaternion_of(orientation: Any) -> Array:
    from scipy.spatial.transform import Rotation

    if orientation is None:
        return np.array([1.0, 0.0, 0.0, 0.0])
    if not isinstance(orientation, Rotation) or orientation.as_quat().size != 4:
        raise InputError(
            f"orientation is {shown(orientation)}, but must be one scipy.spatial.transform."
            'Rotation, such as Rotation.from_euler("x", 30, degrees=True).'
        )
    return np.roll(orientation.as_quat().ravel(), 1)


def typed_rotation(quaternion: Any, axis: Any, angle: float | None) -> Any:
    """From a file's quaternion, or its axis and angle. None if it has neither."""
    if quaternion is None and axis is None and angle is None:
        return None
    from scipy.spatial.transform import Rotation

    if quaternion is not None:
        if axis is not None or angle is not None:
            raise InputError(TWICE)
        if len(quaternion) != 4 or abs(np.linalg.norm(quaternion) - 1) > NEARLY_UNIT:
            raise InputError(
                f"orientation is {shown(list(quaternion))}, but a quaternion w, x, y, z has four "
                f"values and a norm of 1. Or give an axis and an angle: {AXIS_AND_ANGLE}."
            )
        return Rotation.from_quat(np.roll(quaternion, -1))
    if axis is None or angle is None:
        given, missing = ("angle", "axis") if axis is None else TURN
        raise InputError(f"{given} is given without an {missing}. Give both: {AXIS_AND_ANGLE}.")
    direction = np.array(vector("axis", axis))
    if not direction.any():
        raise InputError("axis is [0, 0, 0], but must have a direction, as [1, 0, 0] has.")
    direction /= abs(direction).max()
    return Rotation.from_rotvec(angle * direction / np.linalg.norm(direction))
