"""A world's parameters, and what makes them valid."""

from collections import Counter
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from cradle_sym.checks import Faults, is_list, listed, near, number, shown
from cradle_sym.errors import InputError
from cradle_sym.laws import RIGID_LAW_WORDS
from cradle_sym.model import DeclaredModel
from cradle_sym.models.rigid_checks import Vector, vector
from cradle_sym.models.world.bodies import Body
from cradle_sym.models.world.joints import Joint
from cradle_sym.quantities import Array
from cradle_sym.schema import declare

MOST_BODIES = 50_000
BROAD_PHASES = {
    "sweep": ("sweep and prune", "扫描剪枝"),
    "tree": ("a tree of boxes", "包围盒树"),
    "grid": ("a hashed grid", "哈希网格"),
}


def _listed(name: str, value: Any, kind: type, example: str) -> tuple[Any, ...]:
    if not is_list(value):
        raise InputError(f"{name} is {shown(value)}, but must be a list, such as [{example}].")
    items = tuple(islice(value, MOST_BODIES + 1))
    if len(items) > MOST_BODIES:
        count = f"{len(value):,}" if hasattr(value, "__len__") else "too many"
        raise InputError(f"{name} has {count} {name}, but the limit is {MOST_BODIES:,}.")
    for i, item in enumerate(items, 1):
        if not isinstance(item, kind):
            raise InputError(f"{name} (value {i}) is {shown(item)}, but must be such as {example}.")
    return items


def _bodies(name: str, value: Any) -> tuple[Body, ...]:
    bodies = _listed(name, value, Body, "Sphere(0.1)")
    if all(body.fixed for body in bodies):
        raise InputError(
            f"{name} has none that moves. Add one, such as a sphere that is not fixed."
        )
    if twice := [own for own, count in Counter(names_of(bodies)).items() if count > 1]:
        raise InputError(
            f"{name} has more than one named {shown(twice[0])}. Give each its own name."
        )
    return bodies


def _joints(name: str, value: Any) -> tuple[Joint, ...]:
    return _listed(name, value, Joint, 'Joint("ball", "bob", anchor=[0, 0, 1])')


def _gravity(name: str, value: Any) -> float | Vector:
    if is_list(value):
        return vector(name, value)
    if number(name, value) < 0:
        raise InputError(
            f"{name} is {shown(value)}, but a single number acts along -z and must be at least 0. "
            "For another direction give x, y and z."
        )
    return float(value)


def names_of(bodies: tuple[Body, ...]) -> list[str]:
    return [body.name or f"{body.shape}{i}" for i, body in enumerate(bodies, 1)]


def unknown_body(name: Any, names: list[str]) -> str:
    known = (
        near(name, names) or f" Its bodies are {listed(names[:12])}{', ...' * (len(names) > 12)}."
    )
    return f"{shown(name)}, but the world has no body of that name.{known}"


class Setup(DeclaredModel):
    """A world as its parameters describe it, for the modules that `World` is made of."""

    # fmt: off
    bodies: tuple[Body, ...] = declare(
        ("Bodies", "物体"), shape="raw", check=_bodies, positional=True, applies=lambda _: False,
        note="a list of shapes; in a file, a [[body]] for each",
    )
    joints: tuple[Joint, ...] = declare(
        ("Joints", "关节"), (), shape="raw", check=_joints, positional=True,
        applies=lambda _: False,
    )
    gravity: float | Vector = declare(
        ("Gravity", "重力加速度"), 9.81, "m/s^2", shape="each", check=_gravity,
        note="along -z, or as [x, y, z]",
    )
    friction: float = declare(
        ("Friction", "摩擦系数"), 0.5, at_least=0, at_most=1000,
        note="of a body that has none of its own; a pair takes the smaller",
    )
    restitution: float = declare(
        ("Restitution", "恢复系数"), 0.0, at_least=0, at_most=1, note="0 to 1; likewise",
    )
    contact: str = declare(
        ("Law of impact", "碰撞模型"), "sequential", options=RIGID_LAW_WORDS,
        note="sequential or simultaneous, for pairs that strike together",
    )
    step: float = declare(
        ("Time step", "时间步长"), 1 / 240, "s", at_least=1e-12, at_most=1e6, size=1 / 240,
        note="the longest; impacts cut it short",
    )
    iterations: int = declare(
        ("Sweeps of the solver", "求解器的迭代次数"), 6, shape="count", at_least=1, at_most=100_000,
        note="sweeps in each solve of a large pile; a small one gets more",
    )
    sleep: bool = declare(
        ("Sleeping", "休眠"), True, shape="flag", note="whether bodies at rest are left alone",
    )
    broad_phase: str = declare(
        ("Broad phase", "粗检测"), "sweep", options=BROAD_PHASES,
        note="sweep, tree or grid; no effect on results",
    )
    # fmt: on

    def complete(self, values: dict[str, Any], given: dict[str, Any], faults: Faults) -> None:
        if not (values["bodies"] and values["joints"]):
            return
        names = names_of(values["bodies"])
        fixed = {name: body.fixed for name, body in zip(names, values["bodies"], strict=True)}
        for i, joint in enumerate(values["joints"], 1):
            ends = [name for name in (joint.first, joint.second) if name is not None]
            if unknown := [name for name in ends if name not in fixed]:
                faults.add(f"joints: joint {i} names {unknown_body(unknown[0], names)}")
            elif all(fixed[name] for name in ends):
                faults.add(f"joints: joint {i} holds {listed(ends)}, but nothing there can move.")

    @cached_property
    def names(self) -> list[str]:
        """Of all the bodies, in order."""
        return names_of(self.bodies)

    @cached_property
    def moving(self) -> list[int]:
        """The places in `bodies` of those that q and v describe."""
        return [i for i, body in enumerate(self.bodies) if not body.fixed]

    @property
    def gravity_vector(self) -> Array:
        g = self.gravity
        return np.array(g if isinstance(g, tuple) else (0.0, 0.0, -g))
