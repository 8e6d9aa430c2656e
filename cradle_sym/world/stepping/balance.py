"""Keeps an island's angular momentum while its bodies are displaced, or interpolated.

A displacement changes the arms of the bodies' momenta. Where nothing fixed could have taken the
difference, a slight turning of the whole island gives it back. That changes no contact's speed,
and an island at rest gets none.
"""

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.stepping.motion import linear_of, scaled_spin, spin_of
from cradle_sym.world.vectors import (
    ZERO,
    Vector,
    add,
    along,
    cross,
    dot,
    dot_six,
    get,
    get_six,
    into,
    out_of,
    put,
    scaled,
    sub,
    times,
    unit,
)
from cradle_sym.world.workspace import Workspace


@kernel
def floats(w: Workspace, island: int) -> bool:
    for row in range(w.islands.first_row[island], w.islands.end_row[island]):
        if max(w.rows.first[row], w.rows.second[row]) >= w.bodies.moving:
            return False
    return True


@kernel
def centre_of(w: Workspace, first: int, end: int) -> Vector:
    moment, mass = ZERO, 0.0
    for k in range(first, end):
        i = w.islands.bodies[k]
        moment = along(moment, w.bodies.mass[i], get(w.bodies.position[i], 0))
        mass += w.bodies.mass[i]
    return scaled(moment, 1.0 / mass)


@kernel
def mean_velocity(w: Workspace, first: int, end: int) -> Vector:
    momentum, mass = ZERO, 0.0
    for k in range(first, end):
        i = w.islands.bodies[k]
        momentum = along(momentum, w.bodies.mass[i], linear_of(w, i, w.bodies.velocity[i]))
        mass += w.bodies.mass[i]
    return scaled(momentum, 1.0 / mass)


@kernel
def _momentum(w: Workspace, i: int, arm: Vector, linear: Vector, spin: Vector) -> Vector:
    own = out_of(w.bodies.axes[i], times(spin, get(w.bodies.moments[i], 0)))
    return along(own, w.bodies.mass[i], cross(arm, linear))


@kernel
def angular_momentum(w: Workspace, first: int, end: int) -> Vector:
    """Of some of the islands' bodies, about their common centre."""
    centre, total = centre_of(w, first, end), ZERO
    for k in range(first, end):
        i = w.islands.bodies[k]
        z, arm = w.bodies.velocity[i], sub(get(w.bodies.position[i], 0), centre)
        total = add(total, _momentum(w, i, arm, linear_of(w, i, z), spin_of(w, i, z)))
    return total


@kernel
def _inertia_column(w: Workspace, first: int, end: int, centre: Vector, axis: Vector) -> Vector:
    total = ZERO
    for k in range(first, end):
        i = w.islands.bodies[k]
        arm = sub(get(w.bodies.position[i], 0), centre)
        total = add(total, _momentum(w, i, arm, cross(axis, arm), into(w.bodies.axes[i], axis)))
    return total


@kernel
def restore(w: Workspace, first: int, end: int, wanted: Vector) -> float:
    """Returns the energy that this took."""
    bodies, centre, loss = w.bodies, centre_of(w, first, end), 0.0
    lack = sub(wanted, angular_momentum(w, first, end))
    x = _inertia_column(w, first, end, centre, unit(0))
    y = _inertia_column(w, first, end, centre, unit(1))
    z = _inertia_column(w, first, end, centre, unit(2))
    cramer = dot(lack, cross(y, z)), dot(lack, cross(z, x)), dot(lack, cross(x, y))
    turning = scaled(cramer, 1.0 / dot(x, cross(y, z)))
    for k in range(first, end):
        i = w.islands.bodies[k]
        velocity, arm = bodies.velocity[i], sub(get(bodies.position[i], 0), centre)
        before = dot_six(get_six(velocity, 0), get_six(velocity, 0))
        put(velocity, 0, along(get(velocity, 0), 1.0 / bodies.scale[i][0], cross(turning, arm)))
        put(velocity, 3, add(get(velocity, 3), scaled_spin(w, i, into(bodies.axes[i], turning))))
        after = dot_six(get_six(velocity, 0), get_six(velocity, 0))
        loss += 0.5 * (before - after)
    return loss
