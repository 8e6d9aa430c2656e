"""A world of solids that fall, collide, stack and rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.model import Coordinate, ModelPair
from cradle_sym.models import pose
from cradle_sym.models.rigid_checks import vector
from cradle_sym.models.world import scenery, tuning
from cradle_sym.models.world.assembly import Layout, assembly_of, layout_of, to_world
from cradle_sym.models.world.bodies import ZERO, Body
from cradle_sym.models.world.overlaps import refuse_deep_overlap
from cradle_sym.models.world.parameters import Setup, unknown_body
from cradle_sym.quantities import Array, Label
from cradle_sym.run import Run
from cradle_sym.schema import Parameter
from cradle_sym.shapes import Shape
from cradle_sym.world.task import Assembly

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from scipy.spatial.transform import Rotation


class World(Setup):
    """A model for `simulate`. Immutable; all values are in SI units.

    Its q and v hold seven and six numbers for each body that moves, in order, as for `RigidBody`.

    Args:
        bodies: Each a `Plane`, `Sphere`, `Box`, `Cylinder`, `Capsule` or `Hull`. A solid takes
            `name`, `fixed`, `friction` and `restitution`; `mass` or `density` (by default 1000),
            and `inertia`; the constant `world_force`, `body_force`, `world_torque` and
            `body_torque`; and `position`, `orientation`, `velocity` and `angular_velocity`, as
            `RigidBody.state` does.
        joints: Each a `Joint`.
        gravity: A number, along -z, or a vector.
        friction, restitution: Of a body that has none of its own. A pair takes the smaller.
        contact: The law for pairs that strike together: "sequential" or "simultaneous".
        step: The longest time step.
        iterations: The sweeps of each solve in a large pile. A small one gets up to 300 times that.
        sleep: Whether bodies at rest are left alone until something comes near.
        broad_phase: "sweep", "tree" or "grid". It changes the speed, and no result.
    """

    kind, noun = "world", "world"

    def state(self) -> tuple[Array, Array]:
        """q and v as the bodies were given, for `simulate(world, *world.state(), duration=...)`."""
        given = [self.bodies[i].given for i in self.moving]
        v = [(*one.get("velocity", ZERO), *one.get("angular_velocity", ZERO)) for one in given]
        return self._layout.poses[: len(given)].flatten(), np.ravel(v)

    def path(self, run: Run, /, body: str | int | Body, point: ArrayLike = ZERO) -> Array:
        """Where a body's centre of mass is, or another point in its axes: shape (len(run.t), 3).

        `body` is its name, its index in `bodies`, or itself.
        """
        q = self._pose(run, body)
        return q[:, :3] + to_world(q[:, 3:], np.array(vector("point", point)))

    def orientation(self, run: Run, /, body: str | int | Body) -> Rotation:
        """The rotation from a body to the world at each time of a run."""
        from scipy.spatial.transform import Rotation

        return Rotation.from_quat(self._pose(run, body)[:, [4, 5, 6, 3]])

    def linear_momentum(self, run: Run, /) -> Array:
        """Of all the bodies, shape (len(run.t), 3)."""
        return self._momenta(run).sum(axis=1)

    def angular_momentum(self, run: Run, /) -> Array:
        """Of all the bodies about the world's origin, shape (len(run.t), 3)."""
        q, v = self._own(run).q.reshape(len(run.t), -1, 7), run.v.reshape(len(run.t), -1, 6)
        inertias = np.array([self.bodies[i].inertia for i in self.moving])
        spins = to_world(q[..., 3:], np.einsum("bij,tbj->tbi", inertias, v[..., 3:]))
        return (spins + np.cross(q[..., :3], self._momenta(run))).sum(axis=1)

    @cached_property
    def coordinates(self) -> Sequence[Coordinate]:
        return [
            Coordinate(f"{self.names[i]}_{name}", unit, rate and self._label(i, rate))
            for i in self.moving
            for name, unit, rate in pose.COORDINATES
        ]

    @cached_property
    def velocities(self) -> Sequence[Label]:
        return [self._label(i, label) for i in self.moving for label in pose.VELOCITIES]

    def problem(self, q0: Any, v0: Any, start_time: float = 0.0) -> Assembly:
        task = assembly_of(self, self._layout, q0, v0)
        refuse_deep_overlap(task, self._layout.poses)
        return task

    def topics(self) -> list[str]:
        return ["contact_problem"]

    def linearised(self, q0: Any, v0: Any, start_time: float, at: Any) -> ModelPair:
        raise InputError(
            "a world of loose bodies has no linear model to compare with. Run it instead, or for "
            "small swings of a mechanism write that as a System."
        )

    def shapes(self, t: Array, q: Array) -> list[Shape]:
        return scenery.shapes(self, self._layout, q)

    def rates(self, q: Array, v: Array) -> Array:
        return pose.rates(q.reshape(-1, 7), v.reshape(-1, 6)).reshape(q.shape)

    def leading_coordinate(self, t: Array, q: Array, v: Array) -> int:
        """The coordinate of a centre that ranges widest."""
        body, axis = divmod(int(np.ptp(q, axis=0).reshape(-1, 7)[:, :3].argmax()), 3)
        return 7 * body + axis

    def start_for(self, changed: Self, q0: Any, v0: Any) -> tuple[Any, Any]:
        """What has changed in the bodies' own starts replaces that part of this one."""
        if changed.bodies == self.bodies:
            return q0, v0
        if changed.names != self.names or changed.moving != self.moving:
            return changed.state()
        (q, v), (new_q, new_v), start = self.state(), changed.state(), self.problem(q0, v0)
        moved = (q != new_q).reshape(-1, 7)
        moved[:, 3:] = moved[:, 3:].any(axis=1, keepdims=True)
        return np.where(moved.ravel(), new_q, start.q0), np.where(v != new_v, new_v, start.v0)

    def part_parameter(self, name: str) -> Parameter | None:
        own, dot, key = name.rpartition(".")
        if dot and own not in self.names:
            raise InputError(f"{name} names {unknown_body(own, self.names)}")
        return tuning.parameter_of(own, self.bodies[self._number(own)], key) if dot else None

    def with_parameters(self, **changes: Any) -> Self:
        """A copy with some parameters changed. A body's is named as in `**{"ball.mass": 2}`."""
        parts = {name: changes.pop(name) for name in list(changes) if "." in name}
        world = super().with_parameters(**changes) if changes or not parts else self
        by_body: dict[int, dict[str, Any]] = {}
        for name, value in parts.items():
            world.part_parameter(name)  # which checks it
            own, _, key = name.rpartition(".")
            by_body.setdefault(world.names.index(own), {})[key] = value
        bodies = [
            tuning.changed(x, by_body[i]) if i in by_body else x for i, x in enumerate(world.bodies)
        ]
        return world.with_parameters(bodies=bodies) if parts else world

    def identity(self) -> dict[str, Any]:
        bodies = [{"shape": body.shape, **dict(sorted(body.given.items()))} for body in self.bodies]
        return self.parameters | {"bodies": bodies, "joints": list(map(asdict, self.joints))}

    @cached_property
    def _layout(self) -> Layout:
        return layout_of(self)

    def _label(self, i: int, label: Label) -> Label:
        return Label(f"{self.names[i]}_{label.name}", label.unit)

    def _momenta(self, run: Run) -> Array:
        v = self._own(run).v.reshape(len(run.t), -1, 6).transpose(2, 0, 1)[:3]
        masses = self._layout.bodies["mass"][: len(self.moving)]
        return np.stack(pose.rigid.linear_momentum(v=v, m=masses), axis=-1)

    def _pose(self, run: Run, body: Any) -> Array:
        place = self._layout.numbers.index(self._number(body))
        if place < len(self.moving):
            return self._own(run).q[:, 7 * place : 7 * place + 7]
        return np.tile(self._layout.poses[place], (len(self._own(run).t), 1))

    def _number(self, body: Any) -> int:
        if isinstance(body, Body) and body in self.bodies:
            return self.bodies.index(body)
        if isinstance(body, int | np.integer) and not isinstance(body, bool):
            if not -len(self.bodies) <= body < len(self.bodies):
                raise InputError(f"body is {body}, but must be from 0 to {len(self.bodies) - 1}.")
            return int(body) % len(self.bodies)
        if not isinstance(body, str) or body not in self.names:
            raise InputError(f"body is {unknown_body(body, self.names)}")
        return self.names.index(body)

    def _own(self, run: Any) -> Run:
        model = run.model if isinstance(run, Run) else None
        if not isinstance(model, World) or model.bodies != self.bodies:
            raise InputError(
                f"run is {shown(run)}, but must be a run of a world with these bodies."
            )
        return run
