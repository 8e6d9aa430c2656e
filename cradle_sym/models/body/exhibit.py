"""A rigid body in the lab."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp
from scipy.linalg import block_diag
from scipy.spatial.transform import Rotation

from cradle_sym.documents.notation import Product
from cradle_sym.documents.steps import Equation
from cradle_sym.lab.dragging import clear_of_floors
from cradle_sym.lab.equations import COLLISION, Card, collision_matrix
from cradle_sym.lab.exhibit import Exhibit
from cradle_sym.lab.request import Blow, Grip
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.pose import rigid
from cradle_sym.models.rigid_cards import newton_euler
from cradle_sym.quantities import Array
from cradle_sym.scenario.settings import Settings, Trail

MATRIX = sp.Symbol(r"\mathbf{C}")
BEFORE, AFTER = (
    sp.ImmutableMatrix([sp.Symbol(x + mark) for x in (r"\mathbf{v}", r"\boldsymbol{\omega}")])
    for mark in ("", "^{+}")
)


class BodyExhibit(Exhibit[RigidBody]):
    def dragged(self, grip: Grip, near: Array) -> tuple[Array, Array]:
        """It keeps its spin, and a free one its velocity. One on a pivot turns about that."""
        body, q, v = self.model, self.q0, self.v0
        if body.pivot is None:
            return np.append(clear_of_floors(self.shapes(q), grip), q[3:]), v
        arm = -np.array(rigid.to_world(q=q[3:], c=body.pivot))
        wanted = grip.point - (self.place(grip, q) - arm)
        if not (arm.any() and wanted.any()):
            return q, v
        swing = Rotation.align_vectors([wanted], [arm])[0]
        turn = swing * body.orientation(q)
        centre = q[:3] - arm + swing.apply(arm)
        moved = body.state(position=centre, orientation=turn, angular_velocity=v[3:])
        return moved if self.accepts(*moved) else (q, v)

    def entries(self, q: Array, v: Array, settings: Settings) -> dict[Trail, Any]:
        entries: dict[str, Any] = {"position": q[:3].tolist()}
        if self.model.pivot is not None:
            placed = ("start", "position") in settings  # else the pivot is at the origin
            entries = entries if placed else {}
            entries |= {
                "orientation": q[3:].tolist(),
                **dict.fromkeys(("axis", "angle", "velocity")),
            }
        return {("start", key): value for key, value in entries.items()}

    def equations(self, blow: Blow | None) -> Iterator[Card]:
        body = self.model
        remark = ("About the principal axes, at the centre of mass.", "取过质心的惯量主轴。")
        yield from newton_euler(body.mass, body.principal[0].tolist(), remark)
        if blow and blow.q.shape == self.q0.shape and blow.contact < len(body.contact_points):
            yield self._collision(blow)

    def _collision(self, blow: Blow) -> Card:
        body, (k, t, q) = self.model, blow

        def gradient(point: Any, normal: Any) -> Array:
            return np.array(rigid.gap_gradient(q=q[3:], c=point, n=normal), dtype=float)

        held = [] if body.pivot is None else [gradient(body.pivot, axis) for axis in np.eye(3)]
        mass = block_diag(body.mass * np.eye(3), body.inertia)
        e = np.broadcast_to(body.restitution, len(body.contact_points))[k]
        row = gradient(body.contact_points[k], body.plane[0])
        remark = (
            f"Point {k + 1} alone and without friction, at the first impact, at {t:.4g} s.",
            f"仅接触点 {k + 1}，不计摩擦，取首次碰撞（{t:.4g} s）时的位形。",
        )
        symbolic = Equation("map", (AFTER, Product(MATRIX, BEFORE)))
        return Card(COLLISION, [symbolic], [collision_matrix(MATRIX, mass, row, e, held)], remark)
