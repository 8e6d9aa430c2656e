"""A rigid body: free or on a pivot, under loads, and bouncing, sliding or rolling on a plane."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from cradle_sym.checks import choice, number, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.model import Coordinate, ModelPair
from cradle_sym.models import pose
from cradle_sym.models.body import solid, start
from cradle_sym.models.body.formulas import inertias
from cradle_sym.models.body.parameters import Body
from cradle_sym.models.body.problem import body_problem
from cradle_sym.models.pose import rigid
from cradle_sym.models.rigid_checks import vector
from cradle_sym.problem import Problem
from cradle_sym.quantities import Array, Label
from cradle_sym.run import Run
from cradle_sym.shapes import Shape

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from scipy.spatial.transform import Rotation


class RigidBody(Body):
    """A model for `simulate`. Immutable; all values are in SI units.

    Its q is the centre of mass x, y, z and the quaternion w, x, y, z from body to world. Its v is
    the centre's velocity in the world and the angular velocity in the body's axes. Points of the
    body are given in those axes, from the centre of mass.

    Args:
        inertia: About the centre of mass: three principal moments, or a 3x3 matrix.
        gravity: In m/s², along -z.
        pivot: A point of the body that stays where the start puts it.
        world_force, body_force: At the centre of mass, in the world's or the body's axes: three
            numbers, or a function of (t, q, v) that returns them.
        world_torque, body_torque: About the centre of mass, likewise.
        switch_times: When a load jumps. No pulse between two of them is missed, however short.
        contact_points: The points of the body that touch the plane.
        contact_radius: Makes each the centre of a sphere: one value, or one per contact point.
        plane_normal, plane_point: In the world. The normal points to the body's side.
        restitution: 0 to 1: one value, or one per contact point.
        friction, static_friction: Coulomb's coefficients on the plane. By default they are equal.
        contact: The law for points that strike together: "simultaneous" or "sequential".
    """

    kind, noun = "rigid_body", "rigid body"

    @classmethod
    def box(cls, mass: float, size: ArrayLike, **others: Any) -> RigidBody:
        """A uniform box with these edges along x, y and z. It bounces on its eight corners."""
        edges = numbers("size", vector("size", size), above=0, unit="m")
        moments = inertias.box(m=number("mass", mass, above=0, unit="kg"), edges=edges)
        corners = np.array(list(product((-0.5, 0.5), repeat=3)))[:, ::-1] * edges
        return cls(mass, **{"inertia": moments, "contact_points": corners} | others)

    def state(
        self,
        *,
        position: ArrayLike | None = None,
        orientation: Rotation | None = None,
        velocity: ArrayLike | None = None,
        angular_velocity: ArrayLike = (0, 0, 0),
    ) -> tuple[Array, Array]:
        """q and v, for `simulate(body, *body.state(...), duration=...)`.

        Position and velocity are those of the centre of mass. By default the pivot, or without one
        the centre, is still and at the origin. The angular velocity is in the body's axes.
        """
        return start.state(self, position, orientation, velocity, angular_velocity)

    @staticmethod
    def orientation(run: Run | ArrayLike, /) -> Rotation:
        """The rotation from body to world at each time of a run, or that of one q or several."""
        from scipy.spatial.transform import Rotation

        q = run.q if isinstance(run, Run) else np.asarray(run)
        foreign = isinstance(run, Run) and not isinstance(run.model, RigidBody)
        if foreign or q.shape[-1:] != (7,) or q.dtype.kind not in "fiu":
            raise InputError(
                f"run is {shown(run)}, but must be a body's run, or its q of 7 values."
            )
        return Rotation.from_quat(q[..., [4, 5, 6, 3]])

    def path(self, run: Run, /, point: ArrayLike) -> Array:
        """Where a point of the body is in the world, shape (len(run.t), 3)."""
        q = self._own(run).q
        return q[:, :3] + np.column_stack(rigid.to_world(q=q.T[3:], c=vector("point", point)))

    def linear_momentum(self, run: Run, /) -> Array:
        """In the world's axes, shape (len(run.t), 3)."""
        return np.column_stack(rigid.of(self).linear_momentum(v=self._own(run).v.T[:3]))

    def angular_momentum(self, run: Run, /, about: str | ArrayLike = "centre") -> Array:
        """In the world's axes, about the "centre" of mass, the "pivot" or a point of the world."""
        from scipy.spatial.transform import Rotation

        moments, axes = self.principal
        arm = self._own(run).q[:, :3] - self._reference(run, about)
        turn = (self.orientation(run) * Rotation.from_quat(np.roll(axes, -1))).as_quat()
        spin = rigid.to_body(q=axes, c=run.v.T[3:])
        moving = rigid.of(self, r=arm.T, q=np.roll(turn.T, 1, axis=0), v=run.v.T[:3], w=spin)
        return np.column_stack(moving.angular_momentum(moments=moments))

    @property
    def coordinates(self) -> Sequence[Coordinate]:
        return pose.COORDINATES

    @property
    def velocities(self) -> Sequence[Label]:
        return pose.VELOCITIES

    def problem(self, q0: Any, v0: Any, start_time: float = 0.0) -> Problem:
        return body_problem(self, q0, v0, start_time)

    def topics(self) -> list[str]:
        spheres = any((*self.radii, *self.coefficients))
        return ["rigid_motion", *["sphere_contact"] * spheres]

    def linearised(self, q0: Any, v0: Any, start_time: float, at: Any) -> ModelPair:
        if self.pivot is None:
            raise InputError(
                "a free rigid body has no equilibrium to swing about, and so no linear model to "
                "compare with. Run it instead."
            )
        raise InputError(
            "a rigid body turns by a quaternion, which has no linear model to compare with. For "
            "small swings about its pivot, write it as a System in Euler angles."
        )

    def shapes(self, t: Array, q: Array) -> list[Shape]:
        return solid.shapes(self, q)

    def rates(self, q: Array, v: Array) -> Array:
        return pose.rates(q, v)

    def leading_coordinate(self, t: Array, q: Array, v: Array) -> int:
        return pose.leading_coordinate(q, self.extent)

    def _reference(self, run: Run, about: Any) -> Array:
        if not isinstance(about, str):
            return np.array(vector("about", about))
        if choice("about", about.replace("center", "centre"), ("centre", "pivot")) == "centre":
            return run.q[:, :3]
        if self.pivot is None:
            raise InputError('about is "pivot", but the body has none. Give "centre" or a point.')
        return self.path(run, self.pivot)

    def _own(self, run: Any) -> Run:
        if not isinstance(run, Run) or not isinstance(run.model, RigidBody) or run.model != self:
            raise InputError(f"run is {shown(run)}, but must be a run of this very body.")
        return run
