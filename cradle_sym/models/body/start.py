"""A rigid body's starting state: making one from its parts, and checking one."""

from typing import Any

import numpy as np

from cradle_sym.checks import numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.models.body.parameters import Body
from cradle_sym.models.pose import rigid
from cradle_sym.models.rigid_checks import NEARLY_UNIT, quaternion_of, vector
from cradle_sym.models.typed_start import settled
from cradle_sym.quantities import Array

MISFIT = 1e-9  # of the size of its terms: a start that sinks in by less is put right
SLIP = 2e-5  # of the speed about the pivot: likewise, so that six digits will do
REMEDY = "Make the start with body.state(...)."


def state(
    body: Body, position: Any, orientation: Any, velocity: Any, angular_velocity: Any
) -> tuple[Array, Array]:
    turn, spin = quaternion_of(orientation), vector("angular_velocity", angular_velocity)
    pivot = body.pivot or (0.0, 0.0, 0.0)
    if position is None:
        position = 0.0 - np.array(rigid.to_world(q=turn, c=pivot))
    if velocity is None:
        velocity = 0.0 + np.array(rigid.pivoted_velocity(q=turn, w=spin, c=pivot))
    q, v = (*vector("position", position), *turn), (*vector("velocity", velocity), *spin)
    return np.array(q), np.array(v)


def checked_start(
    body: Body, q0: Any, v0: Any, notes: list[Message] | None = None
) -> tuple[Array, Array]:
    q = _values("q0", q0, 7, "x, y, z and the quaternion w, x, y, z")
    v = np.zeros(6) if v0 is None else _values("v0", v0, 6, "a velocity and an angular velocity")
    norm = np.linalg.norm(q[3:])
    if abs(norm - 1) > NEARLY_UNIT:
        raise InputError(
            f"q0 has the quaternion {shown(q[3:])} of norm {norm:.6g}, but its norm must be 1. "
            f"Unturned is [1, 0, 0, 0]. {REMEDY}"
        )
    q = _clear_of_plane(body, q, [] if notes is None else notes)
    norm = np.linalg.norm(q[3:])
    if abs(norm - 1) > 4 * np.finfo(float).eps:  # so that a run's first row repeats the run
        q[3:] /= norm
    if body.pivot is not None:
        _hold_pivot(body, q, v)
    return q, v


def _values(name: str, value: Any, count: int, meaning: str) -> Array:
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], np.ndarray):
        raise InputError(f"{name} holds both q and v. Write simulate(body, *body.state(...), ...).")
    values = numbers(name, value)
    if len(values) != count:
        raise InputError(f"{name} has {len(values)} values, but needs {count}: {meaning}. {REMEDY}")
    return values


def _hold_pivot(body: Body, q: Array, v: Array) -> None:
    held = np.array(rigid.pivoted_velocity(q=q[3:], w=v[3:], c=body.pivot))
    slip, speed = np.linalg.norm(v[:3] - held), np.linalg.norm(v[3:]) * body.extent
    if slip > SLIP * speed:
        raise InputError(
            f"v0 moves the pivot at {slip:.3g} m/s. With this angular velocity the centre of mass "
            f"must move at {shown(held + 0.0)}. {REMEDY}"
        )
    if slip > 16 * np.finfo(float).eps * speed:
        v[:3] = held


def _clear_of_plane(body: Body, q: Array, notes: list[Message]) -> Array:
    normal, offset = body.plane

    def gaps_at(q: Array) -> Array:  # no gap depends on the quaternion's norm
        return np.array(body.gaps(q))

    slack = MISFIT * (body.extent + abs(offset) + abs(normal) @ abs(q[:3]))
    if not np.any((gaps := gaps_at(q)) < -slack):
        return q
    if (moved := settled(q, gaps_at, slack, notes)) is q:
        raise InputError(
            f"q0 puts contact point {np.argmin(gaps) + 1} behind the plane by {-min(gaps):.6g} m. "
            "Move the body at least so far along plane_normal, or move plane_point."
        )
    return moved
