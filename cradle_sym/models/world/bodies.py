"""The bodies of a world: a shape, what it is made of, and how it starts."""

from collections.abc import Mapping
from functools import cached_property
from math import hypot, inf, pi
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from cradle_sym.checks import Faults, is_list, listed, near, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.models.rigid_checks import (
    Vector,
    checked_inertia,
    quaternion_of,
    typed_rotation,
    vector,
)
from cradle_sym.models.world.formulas import inertias, solids
from cradle_sym.models.world.hulls import Polytope, checked_points, polytope_of
from cradle_sym.quantities import Array
from cradle_sym.schema import REQUIRED, Parameter, by_name
from cradle_sym.world import workspace

WATER = 1000.0  # kg/m³
SMALLEST, LARGEST = 1e-9, 1e9  # m
ZERO = (0.0, 0.0, 0.0)
LOADS = ("world_force", "body_force", "world_torque", "body_torque")


class Geometry(NamedTuple):
    """As the engine takes it: a core within a box of these half edges, and a skin."""

    half: Vector
    skin: float
    inner: float
    outer: float
    volume: float


def _key(name: str, unit: str = "", default: Any = None, **others: Any) -> Parameter:
    return Parameter((name, name), default, unit, name=name, **others)


def _vector_key(name: str, unit: str, default: Any = None, check: Any = vector) -> Parameter:
    return _key(name, unit, default, shape="list", check=check)


def _length(name: str, note: str) -> Parameter:
    return _key(name, "m", REQUIRED, at_least=SMALLEST, at_most=LARGEST, note=note)


def checked_name(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise InputError(f"{name} is {shown(value)}, but must be a body's name, such as 'block'.")
    return value


def direction(name: str, value: Any) -> Vector:
    x, y, z = vector(name, value)
    if not (length := hypot(x, y, z)):
        raise InputError(f"{name} is [0, 0, 0], but must have a direction, as [0, 0, 1] has.")
    return x / length, y / length, z / length


def _orientation(name: str, value: Any) -> Vector:
    plain = isinstance(value, list | tuple | np.ndarray)
    turn = typed_rotation(numbers(name, value), None, None) if plain else value
    return tuple(quaternion_of(turn).tolist())


def _load(name: str, value: Any) -> Vector:
    if callable(value):
        raise InputError(
            f"{name} is a function, but a world's loads are constant. Give x, y and z."
        )
    return vector(name, value)


def _edges(name: str, value: Any) -> Vector:
    if not is_list(value):
        raise InputError(f"{name} is {shown(value)}, but must be the three edges, as in [1, 1, 1].")
    edges = numbers(name, vector(name, value), at_least=SMALLEST, at_most=LARGEST, unit="m")
    return tuple(edges.tolist())


SURFACE = by_name(
    _key("name", shape="raw", check=checked_name),
    _key("friction", at_least=0, at_most=1000),
    _key("restitution", at_least=0, at_most=1),
)
SOLID = SURFACE | by_name(
    _key("mass", "kg", at_least=1e-30, at_most=1e30),
    _key("density", "kg/m^3", at_least=1e-9, at_most=1e20),
    _key("inertia", "kg m^2", shape="array", check=checked_inertia),
    _key("fixed", default=False, shape="flag"),
    _vector_key("position", "m"),
    _vector_key("orientation", "", check=_orientation),
    _vector_key("velocity", "m/s"),
    _vector_key("angular_velocity", "rad/s"),
    *(_vector_key(name, "N m" if "torque" in name else "N", check=_load) for name in LOADS),
)
MOTION = ("velocity", "angular_velocity", *LOADS)


class Body:
    """Immutable. All values are in SI units.

    Args:
        name: For joints and results. By default its shape and its number, such as "box2".
        mass, density: One of them; by default the density is 1000 kg/m³.
        inertia: About the centre of mass: three principal moments, or a 3x3 matrix. By default
            that of the uniform solid.
        fixed: It never moves.
        friction, restitution: By default the world's. A pair takes the smaller of each.
        position, velocity: Of the centre of mass.
        orientation: A SciPy `Rotation`, or a quaternion w, x, y, z, from the body to the world.
        angular_velocity: In the body's axes.
        world_force, body_force, world_torque, body_torque: Constant loads at the centre of mass.
    """

    shape: ClassVar[str]
    code: ClassVar[int]
    schema: ClassVar[Mapping[str, Parameter]]
    given: dict[str, Any]
    name: str | None
    friction: float | None
    restitution: float | None
    fixed: bool

    def __init__(self, **named: Any) -> None:
        faults, values = Faults(), {}
        for name, value in named.items():
            if name not in self.schema:
                faults.add(self.unknown(name))
            elif value is not None or self.schema[name].default is not None:
                values[name] = faults.check(self.schema[name].checked, value)
        if "mass" in values and "density" in values:
            faults.add("mass and density are both given. Keep one of the two.")
        if values.get("fixed"):
            for name in (name for name in MOTION if any(values.get(name) or ())):
                faults.add(f"{name} is given, but the body is fixed. Leave out one of the two.")
        if faults:
            own = f" {shown(values['name'])}" if values.get("name") else ""
            faults.messages = [f"{self.shape}{own}: {message}" for message in faults.messages]
            raise faults.error()
        defaults = {"name": None, "friction": None, "restitution": None, "fixed": False}
        plain = {name: x for name, x in values.items() if not hasattr(type(self), name)}
        vars(self).update(defaults | plain, given=values)

    def moved(self, offset: Array, name: str | None) -> Self:
        """A copy of a solid in another place, without checking it all again."""
        copy, position = object.__new__(type(self)), tuple((self.position + offset).tolist())
        given = self.given | {"position": position} | ({"name": name} if name else {})
        vars(copy).update(vars(self), given=given, name=name)
        return copy

    @classmethod
    def unknown(cls, name: str) -> str:
        if name in ("force", "torque"):
            return f"{name} needs its axes named. Use world_{name} or body_{name}."
        hint = near(name, cls.schema) or f" It takes {listed(cls.schema)}."
        return f"a {cls.shape} has no {shown(name)}.{hint}"

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"a {self.shape} cannot be changed. Make a new one.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Body) and (self.shape, self.given) == (other.shape, other.given)

    def __hash__(self) -> int:
        return hash((self.shape, frozenset(self.given.items())))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={shown(value)}" for name, value in self.given.items())
        return f"{type(self).__name__}({values})"

    @property
    def geometry(self) -> Geometry:
        raise NotImplementedError

    def uniform_inertia(self, mass: float) -> Array:
        raise NotImplementedError

    @property
    def mass(self) -> float:
        return self.given.get("mass") or self.given.get("density", WATER) * self.geometry.volume

    @property
    def inertia(self) -> Array:
        """The matrix about the centre of mass, in the body's axes."""
        return np.array(self.given.get("inertia") or self.uniform_inertia(self.mass))

    @property
    def position(self) -> Vector:
        return self.given.get("position", ZERO)

    @property
    def quaternion(self) -> Vector:
        return self.given.get("orientation", (1.0, 0.0, 0.0, 0.0))


class Plane(Body):
    """A fixed half-space below `point`; `normal` points out of it. By default the floor z = 0.

    It takes `name`, `friction` and `restitution`.
    """

    shape, code = "plane", workspace.PLANE
    schema = SURFACE | by_name(
        _vector_key("normal", "", (0, 0, 1), direction),
        _vector_key("point", "m", ZERO),
        _key("fixed", default=True, shape="flag"),
    )
    normal: Vector
    point: Vector

    def __init__(self, normal: Any = (0, 0, 1), point: Any = ZERO, **others: Any) -> None:
        super().__init__(normal=normal, point=point, **{"fixed": True} | others)
        if not self.fixed:
            raise InputError("plane: fixed is False, but a plane cannot move. Use a Box.")

    @property
    def geometry(self) -> Geometry:
        return Geometry(ZERO, 0.0, 0.0, inf, inf)

    @property
    def position(self) -> Vector:
        return self.point

    @property
    def quaternion(self) -> Vector:
        """Its z axis is the normal."""
        x, y, z = self.normal
        turn = (1 + z, -y, x, 0.0) if z >= 0 else (-y, 1 - z, 0.0, x)
        return tuple(part / hypot(*turn) for part in turn)


class Sphere(Body):
    """A ball. For the other keywords see `World`."""

    shape, code = "sphere", workspace.SPHERE
    schema = by_name(_length("radius", "as in radius = 0.1")) | SOLID
    radius: float

    def __init__(self, radius: float = REQUIRED, **others: Any) -> None:
        super().__init__(radius=radius, **others)

    @property
    def geometry(self) -> Geometry:
        r = self.radius
        return Geometry(ZERO, r, r, r, solids.capsule_volume(R=r, L=0.0))

    def uniform_inertia(self, mass: float) -> Array:
        return inertias.sphere(m=mass, R=self.radius)


class Box(Body):
    """`size` has the whole edges along x, y and z. For the other keywords see `World`."""

    shape, code = "box", workspace.BOX
    schema = by_name(_key("size", "m", REQUIRED, shape="list", check=_edges, note="three edges"))
    schema |= SOLID
    size: Vector

    def __init__(self, size: Any = REQUIRED, **others: Any) -> None:
        super().__init__(size=size, **others)

    @property
    def geometry(self) -> Geometry:
        x, y, z = self.size
        half = (x / 2, y / 2, z / 2)
        return Geometry(half, 0.0, min(half), hypot(*half), x * y * z)

    def uniform_inertia(self, mass: float) -> Array:
        return inertias.box(m=mass, edges=self.size)


class Cylinder(Body):
    """Its axis is the body's z. For the other keywords see `World`."""

    shape, code = "cylinder", workspace.CYLINDER
    schema = by_name(_length("radius", "as in radius = 0.1"), _length("height", "along z")) | SOLID
    radius: float
    height: float

    def __init__(self, radius: float = REQUIRED, height: float = REQUIRED, **others: Any) -> None:
        super().__init__(radius=radius, height=height, **others)

    @property
    def geometry(self) -> Geometry:
        r, z = self.radius, self.height / 2
        return Geometry((r, r, z), 0.0, min(r, z), hypot(r, z), pi * r * r * self.height)

    def uniform_inertia(self, mass: float) -> Array:
        return inertias.cylinder(m=mass, R=self.radius, h=self.height)


class Capsule(Body):
    """A cylinder of this `height` along the body's z, with a hemisphere added to each end.

    For the other keywords see `World`.
    """

    shape, code, schema = "capsule", workspace.CAPSULE, Cylinder.schema
    radius: float
    height: float

    def __init__(self, radius: float = REQUIRED, height: float = REQUIRED, **others: Any) -> None:
        super().__init__(radius=radius, height=height, **others)

    @property
    def geometry(self) -> Geometry:
        r, z = self.radius, self.height / 2
        return Geometry((0.0, 0.0, z), r, r, r + z, solids.capsule_volume(R=r, L=self.height))

    def uniform_inertia(self, mass: float) -> Array:
        across = solids.capsule_across(m=mass, R=self.radius, L=self.height)
        return np.diag([across, across, solids.capsule_axial(m=mass, R=self.radius, L=self.height)])


class Hull(Body):
    """The convex hull of some points. Without a `position` it stays where they are.

    For the other keywords see `World`.
    """

    shape, code = "hull", workspace.HULL
    schema = by_name(
        _key(
            "points", "m", REQUIRED, shape="array", check=checked_points, note="a list of [x, y, z]"
        )
    )
    schema |= SOLID
    points: tuple[Vector, ...]

    def __init__(self, points: Any = REQUIRED, **others: Any) -> None:
        super().__init__(points=points, **others)

    @cached_property
    def polytope(self) -> Polytope:
        return polytope_of(self.points)

    @property
    def geometry(self) -> Geometry:
        corners, _, normals = self.polytope.outline
        half, outer = tuple(abs(corners).max(axis=0)), np.linalg.norm(corners, axis=1).max()
        inner = (corners @ normals.T).max(axis=0).min()
        return Geometry(half, 0.0, inner, outer, self.polytope.volume)

    def uniform_inertia(self, mass: float) -> Array:
        return mass * self.polytope.gyration

    @property
    def position(self) -> Vector:
        return self.given.get("position", self.polytope.centre)


SHAPES: dict[str, type[Body]] = {
    kind.shape: kind for kind in (Plane, Sphere, Box, Cylinder, Capsule, Hull)
}
