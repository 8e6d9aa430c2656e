"""A cradle's parameters, and what makes them valid together."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from cradle_sym.checks import Faults, shown
from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import MissingFormula
from cradle_sym.laws import RIGID_LAW_WORDS
from cradle_sym.model import Coordinate, DeclaredModel
from cradle_sym.models.cradle.formulas import LINKAGE, hertz, pendulum, period, spring
from cradle_sym.models.damping import LEAST_RESTITUTION
from cradle_sym.quantities import Array, Label
from cradle_sym.schema import Each, Members, declare

MAX_BALLS = 10_000
MOST_WITH_FRICTION = 100  # the engine then steps all balls together, with dense matrices
ELASTIC_LAWS = ("hertz", "spring")
OF_A_COLLISION = (
    "mass", "radius", "restitution", "contact", "youngs_modulus", "poisson", "stiffness",
    *(name for name in LINKAGE.added if name in spring.added("force") | hertz.added("force")
      | hertz.added("two_materials")),
)  # fmt: skip

BALL = Members("ball", "balls", MAX_BALLS)
PAIR = Members("pair of neighbours", "balls", MAX_BALLS, fewer=1)
# Far wider than any apparatus, yet narrow enough that no product of these overflows.
POSITIVE = {"above": 0, "at_least": 1e-30, "at_most": 1e30}
LENGTH = {"above": 0, "at_least": 1e-15, "at_most": 1e12}
LOSS = {"at_least": 0, "at_most": 1e15, "size": 0.1, "moves_start": False}
_NEAR_REST = np.array([[-1e-6], [1e-6]])


class Pendulums(DeclaredModel):
    """A cradle as its parameters describe it, for the modules that `Cradle` is made of."""

    linkage = LINKAGE
    known_load = ("Pivot", "悬点")

    # fmt: off
    balls: int = declare(
        ("Balls", "球数"), None, shape="count", at_least=1, at_most=MAX_BALLS, usual=5,
        positional=True, note="how many; if left out, as many as a list implies, or else 5",
    )
    mass: Each = declare(
        ("Mass", "质量"), 0.1, "kg", per=BALL, **POSITIVE, note="one value, or one per ball",
    )
    radius: Each = declare(
        ("Radius", "半径"), 0.02, "m", per=BALL, **LENGTH, note="one value, or one per ball",
    )
    length: Each = declare(
        ("Length", "摆长"), 0.3, "m", per=BALL, **LENGTH,
        note="pivot to centre; one value, or one per ball",
    )
    gap: Each = declare(
        ("Gap", "间隙"), 0.0, "m", per=PAIR, at_least=-1e12, at_most=1e12, size=1e-3,
        note="one value, or one per pair; below 0 the balls lean",
    )
    restitution: Each = declare(
        ("Restitution", "恢复系数"), 0.98, per=PAIR, at_least=0, at_most=1, moves_start=False,
        note="0 (clay) to 1 (no loss); one value, or one per pair",
    )
    gravity: float = declare(
        ("Gravity", "重力加速度"), 9.81, "m/s^2", at_least=0, at_most=1e30,
        note="acceleration of free fall",
    )
    damping: float = declare(
        ("Linear damping", "线性阻尼系数"), 0.0, "1/s", **LOSS,
        note="resistance in proportion to the rate",
    )
    drag: float = declare(
        ("Quadratic drag", "二次阻力系数"), 0.0, "1/rad", **LOSS,
        note="resistance in proportion to the rate squared",
    )
    pivot_friction: Each = declare(
        ("Dry friction at the pivot", "悬点处的干摩擦系数"), 0.0, "rad/s^2", per=BALL, at_least=0,
        at_most=1e15, size=0.1, moves_start=False, late=True,
        note="a dry torque over the inertia; one value, or one per ball",
    )
    bob: str = declare(
        ("Bob", "摆球"), "point", note="point, or sphere to count a ball's own inertia",
        options={"point": ("point mass", "质点"), "sphere": ("uniform sphere", "均匀球体")},
    )
    equations: str = declare(
        ("Equations", "运动方程"), "nonlinear", note="nonlinear, or linear for small angles",
        options={"nonlinear": ("nonlinear", "非线性"), "linear": ("linear", "线性")},
    )
    contact: str = declare(
        ("Law of contact", "接触模型"), "sequential",
        options={
            **RIGID_LAW_WORDS,
            "hertz": ("elastic, after Hertz", "弹性，赫兹接触"),
            "spring": ("elastic, a linear spring", "弹性，线性弹簧"),
        },
        applies=lambda cradle: cradle["balls"] > 1,
        note="sequential, simultaneous, hertz or spring",
    )
    youngs_modulus: Each = declare(
        ("Young's modulus", "杨氏模量"), 200e9, "Pa", per=BALL, **POSITIVE,
        note="for hertz; one value, or one per ball",
        applies=lambda cradle: cradle["balls"] > 1 and cradle["contact"] == "hertz",
    )
    poisson: Each = declare(
        ("Poisson's ratio", "泊松比"), 0.3, per=BALL, above=-1, at_most=0.5,
        applies=lambda cradle: cradle["balls"] > 1 and cradle["contact"] == "hertz",
        note="Poisson's ratio, for hertz; one value, or one per ball",
    )
    stiffness: float = declare(
        ("Stiffness", "刚度"), 1e7, "N/m", **POSITIVE, note="of a contact, for spring",
        applies=lambda cradle: cradle["balls"] > 1 and cradle["contact"] == "spring",
    )
    # fmt: on

    def complete(self, values: dict[str, Any], given: dict[str, Any], faults: Faults) -> None:
        lists = [
            (name, len(values[name]), one.per)
            for name, one in self.schema.items()
            if one.per and isinstance(values[name], tuple)
        ]
        source = ""
        if given["balls"] is None:
            values["balls"] = self.schema["balls"].usual
            for name, count, per in [one for one in lists if one[1] + one[2].fewer][:1]:
                values["balls"], source = count + per.fewer, f" (as {name} says)"
        if values["balls"] is not None:
            for name, count, per in lists:
                faults.check(_check_count, name, count, per, values["balls"], source)
        if values["contact"] in ELASTIC_LAWS and values["restitution"] is not None:
            faults.check(_check_elastic_restitution, values["contact"], values["restitution"])
        if not faults:
            faults.check(_check_strings, values)
            faults.check(_check_leaning, values)
            faults.check(_check_friction, values["balls"], values["pivot_friction"])

    @property
    def has_friction(self) -> bool:
        return _any(self.pivot_friction)

    @property
    def coordinates(self) -> tuple[Coordinate, ...]:
        return angles_of(self.balls)

    def inertia(self) -> Array:
        """Each ball's moment of inertia about its pivot."""
        formulas = pendulum.of(self)
        return np.asarray(
            formulas.inertia_sphere() if self.bob == "sphere" else formulas.inertia_point()
        )

    def effective_mass(self) -> Array:
        """What a push along each ball's arc feels: more than its mass if it must turn too."""
        return np.asarray(pendulum.of(self).effective_mass(theta=0.0))

    def swing_times(self) -> Array:
        """Each ball's period at small angles; infinite where nothing draws it back."""
        with np.errstate(all="ignore"):
            try:
                times = period.of(self).small_angle_period()
            except MissingFormula:  # a run needs only a scale of time, which the slope gives
                near = pendulum.of(self).angular_acceleration(theta=_NEAR_REST, omega=0.0)
                times = 2 * np.pi / np.sqrt((near[0] - near[1]) / np.ptp(_NEAR_REST))
        return np.fmin(times, np.full(self.balls, np.inf))


@lru_cache(maxsize=16)
def angles_of(balls: int) -> tuple[Coordinate, ...]:
    numbers = range(1, balls + 1)
    return tuple(Coordinate(f"angle_{i}", "rad", Label(f"rate_{i}", "rad/s")) for i in numbers)


def _check_count(name: str, count: int, per: Members, balls: int, source: str) -> None:
    wanted = balls - per.fewer
    if not count and not per.fewer:
        raise InputError(f"{name} is an empty list. Give one value, or one per ball.")
    if count != wanted:
        raise InputError(
            f"{name} is a list of {count}, but the number of balls is {balls}{source}. "
            f"Give a single number, or a list of {wanted}: one per {per.noun}."
        )


def _check_elastic_restitution(law: str, restitution: float | tuple[float, ...]) -> None:
    least = min(restitution, default=1.0) if isinstance(restitution, tuple) else restitution
    if least < LEAST_RESTITUTION:
        raise InputError(
            f"restitution is {shown(least)}, but contact = {law} needs at least "
            f"{LEAST_RESTITUTION}. Raise it, or use contact = sequential."
        )


def _any(values: Each) -> bool:
    return any(values) if isinstance(values, tuple) else bool(values)


def _check_friction(balls: int, friction: Each) -> None:
    if balls > MOST_WITH_FRICTION and _any(friction):
        raise InputError(
            f"balls is {balls:,}, but with pivot_friction the limit is {MOST_WITH_FRICTION}. "
            "Give fewer balls, or damping in place of pivot_friction."
        )


def _check_strings(values: Mapping[str, Any]) -> None:
    if values["balls"] == 1 and values["bob"] == "point":
        return  # the radius of a lone point bob plays no part
    radius, length = values["radius"], values["length"]
    if isinstance(radius, float) and isinstance(length, float) and radius <= length:
        return
    radius, length = np.broadcast_arrays(np.atleast_1d(radius), length)
    if (inside := np.flatnonzero(radius > length)).size:
        i = inside[0]
        raise InputError(
            f"ball {i + 1} has radius {radius[i]:g} m and length {length[i]:g} m, which puts its "
            "pivot inside it. Give a smaller radius, or a greater length (pivot to centre)."
        )


def _check_leaning(values: Mapping[str, Any]) -> None:
    """Refuse gaps so far below zero that the balls have nowhere to rest."""
    balls, gap = values["balls"], values["gap"]
    if balls == 1 or (min(gap) if isinstance(gap, tuple) else gap) >= 0:
        return
    gap = np.broadcast_to(gap, balls - 1)
    radius, length = (np.broadcast_to(values[name], balls) for name in ("radius", "length"))
    touching = radius[:-1] + radius[1:]
    if (crossed := np.flatnonzero(gap <= -touching)).size:
        i = crossed[0]
        raise InputError(
            f"gap is {gap[i]:g} m, which crosses the strings of balls {i + 1} and {i + 2}. "
            f"It must be above {-touching[i]:g} m, minus the sum of their radii."
        )
    # Pack the row as far left as the strings reach: each ball must still be within its own reach.
    pushed = np.concatenate([[0.0], np.cumsum(-gap)])
    leftmost = pushed + np.maximum.accumulate(-length - pushed)
    if np.any(leftmost >= length):
        raise InputError(
            f"gap is {gap.min():g} m, which spreads {balls} leaning balls further than their "
            "strings reach. Give a gap nearer 0, fewer balls or a greater length."
        )
