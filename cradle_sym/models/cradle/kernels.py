"""The cradle as a `Mechanism`: each ball is a body, and item k the contact to its right.

The linear model is this same source, with the linear formulas under the same names.
Each call offers a formula more than it now takes, for the sake of edited derivations.
"""

from typing import Any

import numpy as np

from cradle_sym.models.cradle.formulas import gap, hertz, pendulum, spring
from cradle_sym.models.cradle.formulas import pendulum as string
from cradle_sym.tapes.layout import Values, Vector

SLACK_MARGIN = 1e-7  # of the weight: a swing to exactly 90° must not warn through its error


def ball(p: Values) -> Vector:
    own = p.body()
    losses = p.damping if p.has_damping else 0.0, p.drag if p.has_drag else 0.0
    return own.mass, own.length, own.radius, own.inertia, p.gravity, *losses


def pair(p: Values) -> Vector:
    left, right = p.body(0), p.body(1)
    return left.length, right.length, left.radius, right.radius, p.item().gap


def motion(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    acceleration = pendulum.angular_acceleration(theta=q[0], omega=v[0], ball=ball(p))
    return v, [acceleration], pendulum.dissipated_power(theta=q[0], omega=v[0], ball=ball(p)), 0.0


def energy(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    kinetic = pendulum.kinetic_energy(theta=q[0], omega=v[0], ball=ball(p))
    return kinetic, pendulum.potential_energy(theta=q[0], ball=ball(p))


def mass(t: Any, q: Vector, p: Values) -> Vector:
    """The energy is half of this times the rate squared."""
    return [2.0 * pendulum.kinetic_energy(theta=q[0], omega=1.0, ball=ball(p))]


def gaps(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    if len(q) == 1:
        return [], []
    return [gap.gap(angles=q, pair=pair(p))], [gap.gap_rate(angles=q, rates=v, pair=pair(p))]


def watches(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    """The string's tension, and how far the next ball is to the right."""
    tension, apart = string.tension(theta=q[0], omega=v[0], ball=ball(p)), np.inf
    if len(q) > 1:
        apart = gap.horizontal_distance(angles=q, pair=pair(p))
    return tension + SLACK_MARGIN * p.body().mass * p.gravity, apart


def rows(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    """A contact, then the pivots of a pair. A pivot slips at its ball's rate."""
    shapes = []
    if len(q) > 1:
        bias = gap.gap_bias(angles=q, rates=v, pair=pair(p))
        terms = gap.gap(angles=q, pair=pair(p)), 0.0, bias
        shapes.append((gap.gap_gradient(angles=q, pair=pair(p)), terms))
    return shapes + [(unit, (0.0, 0.0, 0.0)) for unit in np.eye(len(q)) if p.has_friction]


def grips(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    return [(p.body().torque, p.body().torque)] if p.has_friction else []


def push(distance: Any, rate: Any, p: Values) -> Vector:
    if not p.elastic_law:
        return []
    delta, k, c = np.maximum(0.0, -distance), p.item().stiffness, p.item().damping
    if p.elastic_law == "hertz":
        force = hertz.force(delta=delta, rate=-rate, k=k, c=c)
        return force, hertz.elastic_force(delta=delta, k=k), hertz.stored_energy(delta=delta, k=k)
    force = spring.force(delta=delta, rate=-rate, k=k, c=c)
    return force, spring.elastic_force(delta=delta, k=k), spring.stored_energy(delta=delta, k=k)
