"""Vectors as tuples, which stay in registers. A frame is a row that holds its three axes."""

from math import sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
Six = tuple[float, float, float, float, float, float]
ZERO = (0.0, 0.0, 0.0)
STILL = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@kernel
def get(row: Floats, at: int) -> Vector:
    return row[at], row[at + 1], row[at + 2]


@kernel
def put(row: Floats, at: int, a: Vector) -> None:
    row[at], row[at + 1], row[at + 2] = a


@kernel
def copy(source: Floats, target: Floats, count: int) -> None:
    for k in range(count):
        target[k] = source[k]


@kernel
def unit(axis: int) -> Vector:
    return 1.0 * (axis == 0), 1.0 * (axis == 1), 1.0 * (axis == 2)


@kernel
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scaled(a: Vector, s: float) -> Vector:
    return s * a[0], s * a[1], s * a[2]


@kernel
def times(a: Vector, b: Vector) -> Vector:
    """Entry by entry."""
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@kernel
def along(a: Vector, s: float, b: Vector) -> Vector:
    """a + s b."""
    return a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2]


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def norm(a: Vector) -> float:
    return sqrt(dot(a, a))


@kernel
def perpendicular(a: Vector) -> Vector:
    """A unit vector at right angles to a, which must not be zero."""
    across = (-a[1], a[0], 0.0) if abs(a[0]) > 0.7 * abs(a[2]) else (0.0, -a[2], a[1])
    return scaled(across, 1.0 / norm(across))


@kernel
def out_of(frame: Floats, a: Vector) -> Vector:
    """From a frame's axes to the world's."""
    return along(along(scaled(get(frame, 0), a[0]), a[1], get(frame, 3)), a[2], get(frame, 6))


@kernel
def into(frame: Floats, a: Vector) -> Vector:
    return dot(get(frame, 0), a), dot(get(frame, 3), a), dot(get(frame, 6), a)


@kernel
def clamp(x: float, low: float, high: float) -> float:
    return low if x < low else high if x > high else x


@kernel
def get_six(row: Floats, at: int) -> Six:
    return row[at], row[at + 1], row[at + 2], row[at + 3], row[at + 4], row[at + 5]


@kernel
def put_six(row: Floats, at: int, a: Six) -> None:
    row[at], row[at + 1], row[at + 2], row[at + 3], row[at + 4], row[at + 5] = a


@kernel
def dot_six(a: Six, b: Six) -> float:
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4] + a[5] * b[5])


@kernel
def along_six(a: Six, s: float, b: Six) -> Six:
    return (
        a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2],
        a[3] + s * b[3], a[4] + s * b[4], a[5] + s * b[5],
    )  # fmt: skip
