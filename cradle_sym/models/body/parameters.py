"""A rigid body's parameters, and what makes them valid."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.checks import Faults, is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.laws import RIGID_LAW_WORDS
from cradle_sym.model import DeclaredModel
from cradle_sym.models.body.formulas import LINKAGE
from cradle_sym.models.pose import rigid
from cradle_sym.models.rigid_checks import Vector, checked_inertia, vector
from cradle_sym.quantities import Array
from cradle_sym.schema import Each, Members, declare

Load = Vector | Callable[[float, Array, Array], ArrayLike] | None

MOST_POINTS = 200
MOST_WITH_FRICTION = 100  # the engine solves for all their forces at once, with dense matrices
POINT = Members("point", most=MOST_POINTS)
COEFFICIENT = {"at_least": 0, "at_most": 1e6, "size": 0.3, "moves_start": False, "late": True}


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
        return vector(name, value)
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


def _bounces(body: Mapping[str, Any]) -> bool:
    return bool(body["contact_points"])


def _load_parameter(english: str, chinese: str, unit: str, note: str) -> Any:
    others = {"shape": "list", "check": _load, "example": (0, 0, 1)}
    return declare((english, chinese), None, unit, note=note, **others)


class Body(DeclaredModel):
    """A rigid body as its parameters describe it, for the modules that `RigidBody` is made of."""

    linkage = LINKAGE

    # fmt: off
    mass: float = declare(
        ("Mass", "质量"), unit="kg", above=0, positional=True, note="of the whole body",
    )
    inertia: tuple[Vector, ...] = declare(
        ("Inertia", "转动惯量"), unit="kg m^2", shape="array", check=checked_inertia,
        positional=True, example=(0.004, 0.008, 0.01),
        note="about the centre of mass: three principal moments, or a matrix",
    )
    gravity: float = declare(
        ("Gravity", "重力加速度"), 9.81, "m/s^2", at_least=0, note="along -z",
    )
    pivot: Vector | None = declare(
        ("Pivot", "支点"), None, "m", shape="list", check=vector, example=(0, 0, -0.05),
        note="a point of the body that stays where it starts",
    )
    world_force: Load = _load_parameter(
        "Force in the world's axes", "世界坐标系中的力", "N", "at the centre, in the world's axes",
    )
    body_force: Load = _load_parameter(
        "Force in the body's axes", "体坐标系中的力", "N", "at the centre, in the body's axes",
    )
    world_torque: Load = _load_parameter(
        "Torque in the world's axes", "世界坐标系中的力矩", "N m", "in the world's axes",
    )
    body_torque: Load = _load_parameter(
        "Torque in the body's axes", "体坐标系中的力矩", "N m", "in the body's axes",
    )
    switch_times: Vector = declare(
        ("Times at which a load jumps", "载荷突变的时刻"), (), "s", shape="list",
        example=(1, 1.1), applies=lambda body: body["switch_times"],
        note="when a load that is a Python function jumps",
    )
    contact_points: tuple[Vector, ...] = declare(
        ("Contact points", "接触点"), (), "m", shape="array", check=_points, applies=_bounces,
        per=POINT, example=((0, 0, -0.05), (0.1, 0, -0.05)),
        note="points of the body that bounce on the plane",
    )
    contact_radius: Each = declare(
        ("Radius of a contact", "接触球面的半径"), 0.0, "m", per=POINT, at_least=0, at_most=1e12,
        size=0.01, late=True, applies=lambda body: np.any(body["contact_radius"]),
        note="makes each contact point the centre of a sphere; one value, or one per point",
    )
    plane_normal: Vector = declare(
        ("Normal of the plane", "平面的法向"), (0, 0, 1), shape="list", check=_direction,
        applies=_bounces, note="toward the body's side of the plane",
    )
    plane_point: Vector = declare(
        ("A point of the plane", "平面上的一点"), (0, 0, 0), "m", shape="list", check=vector,
        applies=_bounces, note="any point of the plane",
    )
    restitution: Each = declare(
        ("Restitution", "恢复系数"), 0.5, per=POINT, at_least=0, at_most=1, moves_start=False,
        applies=_bounces,
        note="0 to 1; one value, or one per contact point",
    )
    friction: float = declare(
        ("Coefficient of friction", "动摩擦因数"), 0.0, "", **COEFFICIENT, applies=_bounces,
        note="of sliding on the plane",
    )
    static_friction: float | None = declare(
        ("Static coefficient of friction", "静摩擦因数"), None, "", **COEFFICIENT, example=0.6,
        applies=_bounces, note="at least friction; if left out, equal to it",
    )
    contact: str = declare(
        ("Law of impact", "碰撞模型"), "simultaneous", options=RIGID_LAW_WORDS, applies=_bounces,
        note="simultaneous or sequential, for points that strike together",
    )
    # fmt: on

    def unknown(self, name: str) -> str:
        return mistaken_parameter(name) or super().unknown(name)

    def complete(self, values: dict[str, Any], given: dict[str, Any], faults: Faults) -> None:
        if (points := values["contact_points"]) is None:
            return
        for name in ("restitution", "contact_radius"):
            if isinstance(values[name], tuple) and len(values[name]) != len(points):
                faults.add(
                    f"{name} has {len(values[name])} values, but there are {len(points)} "
                    "contact_points. Give one value, or one for each."
                )
        if not faults:
            faults.check(_check_friction, values)

    @property
    def coefficients(self) -> tuple[float, float]:
        """Of sliding and of static friction."""
        return self.friction, self.static_friction or self.friction

    @cached_property
    def radii(self) -> Array:
        """Of the sphere about each contact point."""
        return np.full(len(self.contact_points), self.contact_radius)

    @cached_property
    def principal(self) -> tuple[Array, Array]:
        """The principal moments, and the quaternion from their axes to the body's."""
        matrix = np.array(self.inertia)
        if not np.triu(matrix, 1).any():
            return np.diag(matrix), np.array([1.0, 0.0, 0.0, 0.0])
        from scipy.spatial.transform import Rotation

        moments, axes = np.linalg.eigh(matrix)
        return moments, np.roll(Rotation.from_matrix(axes * np.linalg.det(axes)).as_quat(), 1)

    @cached_property
    def extent(self) -> float:
        """The distance of the farthest known point, or else the greatest radius of gyration."""
        spheres = zip(self.contact_points, self.radii.tolist(), strict=True)
        reaches = [hypot(*(self.pivot or ())), *(hypot(*c) + a for c, a in spheres)]
        return max(float(np.sqrt(self.principal[0].max() / self.mass)), *reaches)

    @cached_property
    def plane(self) -> tuple[Array, float]:
        """Its unit normal, and its distance from the origin."""
        normal = np.array(self.plane_normal) / hypot(*self.plane_normal)
        return normal, float(normal @ self.plane_point)

    def gaps(self, q: Array) -> list[float]:
        """The height of each contact point, or of its sphere, over the plane."""
        placed = rigid.of(self, r=q[:3], q=q[3:], n=self.plane[0])
        spheres = zip(self.contact_points, self.radii.tolist(), strict=True)
        return [placed.gap(c=c, d=self.plane[1] + a) for c, a in spheres]


def _check_friction(values: Mapping[str, Any]) -> None:
    sliding, static, points = (
        values["friction"],
        values["static_friction"],
        values["contact_points"],
    )
    if static is not None and static < sliding:
        raise InputError(
            f"static_friction is {static:g}, but must be at least friction, which is {sliding:g}. "
            "Raise it, or leave it out to make them equal."
        )
    for name in ("friction", "static_friction", "contact_radius"):
        if not points and np.any(values[name]):
            raise InputError(
                f"{name} is {shown(values[name])}, but the body has no contact_points with which "
                "to touch the plane. Give some: a ball has contact_points = [[0, 0, 0]]."
            )
    if (sliding or static) and len(points) > MOST_WITH_FRICTION:
        raise InputError(
            f"contact_points has {len(points)} points, but with friction the limit is "
            f"{MOST_WITH_FRICTION}. Give fewer; contact_radius makes a round surface from one."
        )


def mistaken_parameter(name: str) -> str | None:
    if name in ("force", "torque"):
        return f"{name} needs its axes named. Use world_{name} or body_{name}."
    if name in ("rolling_friction", "spinning_friction", "pivot_friction"):
        return f"{name} is given, but only sliding is resisted. Use friction, or a body_torque."
    return None
