"""The energies of a mechanism's bodies, and their motions where Lagrange's equations fail."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any, NamedTuple

import sympy as sp
from sympy.physics import mechanics as me

from cradle_sym.errors import InputError
from cradle_sym.models.system.dalembert import Motion
from cradle_sym.models.system.mechanics.sources import Mechanism, asked, frames_of, inertial
from cradle_sym.models.system.mechanics.speeds import Kinematics

MOST_AXES_TRIED = 3  # of the frames that a velocity is written in


class Energies(NamedTuple):
    kinetic: sp.Expr
    potential: sp.Expr
    motions: tuple[Motion, ...] = ()


def energies_of(mechanism: Mechanism, x: Kinematics) -> Energies:
    if mechanism.lagrangian is None:
        return _of_bodies(mechanism, x)
    lagrangian = mechanism.lagrangian.xreplace(x.in_rates)
    at_rest = lagrangian.xreplace({x.thaw(v): sp.S.Zero for v in x.v})
    unsplit = Energies(lagrangian - at_rest, -at_rest)
    if not mechanism.bodies:
        return unsplit
    if mechanism.frame is None:  # then the bodies only tell whether Lagrange's equations hold
        own = _in_unnamed_frame(mechanism, x)
        return _completed(own, lagrangian, x) if own and own.motions else unsplit
    own = _of_bodies(mechanism, x)
    if own.motions:
        return _completed(own, lagrangian, x)
    return own if sp.expand(own.kinetic - own.potential - lagrangian) == 0 else unsplit


def _of_bodies(mechanism: Mechanism, x: Kinematics) -> Energies:
    frame, bodies = inertial(mechanism.frame), mechanism.bodies
    potential = sp.sympify(me.potential_energy(*bodies)).xreplace(x.in_rates)
    motions = [
        motion
        for number, body in enumerate(bodies, 1)
        for motion in asked(f"how {body} moves", lambda: [*_motions(body, number, frame, x)])  # noqa: B023
    ]
    # Where a mass or an inertia changes with a coordinate, Kane's and Lagrange's equations differ
    # as models. Each source keeps its own.
    departure = Motion.departure if mechanism.by_loads else Motion.departure_of_velocity
    if x.cancel(force for motion in motions for force in departure(motion, x)):
        kinetic = asked("the kinetic energy", lambda: me.kinetic_energy(frame, *bodies))
        return Energies(kinetic.xreplace(x.in_rates), potential)
    thawed = tuple(motion.mapped(x.thaw) for motion in motions)
    return Energies(sp.Add(*(motion.energy for motion in thawed)), potential, thawed)


def _in_unnamed_frame(mechanism: Mechanism, x: Kinematics) -> Energies | None:
    """In the frame that a Lagrangian was formed in. That left each body a velocity there."""
    first, *others = (frames_of(body.masscenter) for body in mechanism.bodies)
    shared = [frame for frame in first if all(frame in frames for frames in others)]
    found = [_of_bodies(mechanism._replace(frame=frame), x) for frame in shared]
    fitting = (own for own in found if _is_all_of(own.kinetic, mechanism.lagrangian, x))
    return next(fitting, next((own for own in found if own.motions), None))


def _is_all_of(kinetic: sp.Expr, lagrangian: sp.Expr, x: Kinematics) -> bool:
    """Whether the rest of the Lagrangian has no inertia."""
    return x.cancel(x.gradient(x.plain(lagrangian - kinetic), x.v).jacobian(x.v))


def _completed(own: Energies, lagrangian: sp.Expr, x: Kinematics) -> Energies:
    """With what else the Lagrangian holds as potential energy."""
    if not _is_all_of(own.kinetic, lagrangian, x):
        raise InputError(
            "a body has a velocity that is no position's rate, so the equations must come from the "
            "bodies; but their kinetic energy is not that of the Lagrangian. Give from_mechanics "
            "the coordinates, the bodies and the frame, and any other energy as kinetic=."
        )
    rest = x.plain(own.kinetic - own.potential - lagrangian)
    slopes = x.gradient(rest, x.v).xreplace(x.at_rest)
    parts = [rest.xreplace(x.at_rest), *(slope * v for slope, v in zip(slopes, x.v, strict=True))]
    extra = sp.Add(*(part for part in parts if not x.cancel([part])))
    return own._replace(potential=own.potential + x.thaw(extra))


def _motions(body: Any, number: int, frame: Any, x: Kinematics) -> Iterator[Motion]:
    """In plain symbols, along the axes in which each is shortest. What stands still has none."""

    def along(axes: Any, vector: Any, inertia: Any) -> Motion:
        tensor = inertia.to_matrix(axes) if rotation else inertia * sp.eye(3)
        parts = tensor, vector.to_matrix(axes), _spin(axes, frame)
        matrices = (sp.ImmutableMatrix(part).applyfunc(x.plain) for part in parts)
        return Motion(str(body.name), number, rotation, str(axes.name), *matrices)

    parts = [(False, body.masscenter.vel(frame), body.mass)]
    if getattr(body, "is_rigidbody", isinstance(body, me.RigidBody)):
        parts.append((True, body.frame.ang_vel_in(frame), body.central_inertia))
    for rotation, velocity, inertia in parts:
        if not velocity.args or not (inertia.args if rotation else inertia != 0):
            continue
        frames = [part[1].args[0][1] for part in inertia.args] if rotation else None
        frames = list(dict.fromkeys(frames or (axes for _, axes in reversed(velocity.args))))
        choices = (along(axes, velocity, inertia) for axes in frames[:MOST_AXES_TRIED])
        if not (motion := min(choices, key=_length)).velocity.is_zero_matrix:
            yield _without_idle_inertia(motion) if rotation else motion


def _spin(axes: Any, frame: Any) -> sp.Matrix:
    try:
        spin = axes.ang_vel_in(frame)
    except ValueError:  # nothing says that they turn
        return sp.zeros(3, 1)
    return spin.to_matrix(axes)


def _length(motion: Motion) -> int:
    return len(sp.Tuple(*motion.velocity, *motion.inertia, *motion.spin).atoms(sp.Expr))


def _without_idle_inertia(motion: Motion) -> Motion:
    """A body in a plane then needs no values for its moments about the other axes."""
    turning = [k for k in range(3) if motion.velocity[k] != 0]
    carried = {j for j, k, m in permutations(range(3)) if k in turning and motion.spin[m] != 0}

    def entry(j: int, k: int) -> sp.Expr:
        acts = any(a in turning and b in {*turning, *carried} for a, b in ((j, k), (k, j)))
        return motion.inertia[j, k] if acts else sp.S.Zero

    return motion._replace(inertia=sp.ImmutableMatrix(3, 3, entry))
