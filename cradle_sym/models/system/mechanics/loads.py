"""A mechanism's loads as generalised forces, and as energies where they plainly have one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import sympy as sp
from sympy.physics import mechanics as me

from cradle_sym.checks import is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.trials import cancels
from cradle_sym.models.system.mechanics.sources import (
    Mechanism,
    asked,
    frames_of,
    inertial,
    points_around,
)
from cradle_sym.models.system.mechanics.speeds import Kinematics


class Load(NamedTuple):
    """In the user's symbols. Where it has a potential or a dissipation, that gives its `forces`."""

    forces: sp.Matrix
    potential: sp.Expr = sp.S.Zero
    dissipation: sp.Expr = sp.S.Zero
    weighs_on: Any = None  # a body

    @property
    def is_work(self) -> bool:
        return bool(self.potential == 0 and self.dissipation == 0)


def loads_of(mechanism: Mechanism, x: Kinematics) -> list[Load]:
    """Without those that repeat the bodies' potential energy."""
    if not mechanism.by_loads:
        pushes = [load for actuator in mechanism.actuators for load in actuator.to_loads()]
        return [Load(_forces([load], mechanism, x)) for load in (*mechanism.loads, *pushes)]
    loads = [part for load in mechanism.loads for part in _weight_apart(load, mechanism, x)]
    actuators = (part for actuator in mechanism.actuators for part in _viscous_apart(actuator))
    loads += [_of_actuator(actuator, mechanism, x) for actuator in actuators]
    return _without_repeats([load for load in loads if any(load.forces)], mechanism.bodies, x)


def _forces(loads: Iterable[Any], mechanism: Mechanism, x: Kinematics) -> sp.Matrix:
    """By virtual work: of forces at points, and of torques on frames."""
    total, rates = sp.zeros(len(x.q), 1), [x.thaw(v) for v in x.v]
    for place, vector in map(_checked, loads):
        frame = inertial(mechanism.frame)
        motion = place.vel if isinstance(place, me.Point) else place.ang_vel_in
        velocity = asked(f"the velocity of {place}", lambda: motion(frame))  # noqa: B023
        velocity = velocity.xreplace(x.in_rates)
        if strays := me.find_dynamicsymbols(velocity, [*x.coords, *rates], frame):
            raise InputError(
                f"the velocity of {place} holds {min(strays, key=str)}, which is no coordinate or "
                "rate of one. Write it in those, as with q.diff()."
            )
        if vector != 0:
            work = (velocity.diff(rate, frame).dot(vector) for rate in rates)
            total += asked(f"the work at {place}", lambda: sp.Matrix(list(work)))  # noqa: B023
    return total.xreplace(x.in_rates)


def _checked(load: Any) -> tuple[Any, Any]:
    place, vector = load if is_list(load) and len(load) == 2 else (None, None)
    if not isinstance(place, me.Point | me.ReferenceFrame) or not (
        isinstance(vector, me.Vector) or vector == 0
    ):
        raise InputError(
            f"a load is {shown(load)}, but must be (Point, force) or (ReferenceFrame, torque), "
            "with a vector such as F * frame.x."
        )
    return place, vector


def _weight_apart(load: Any, mechanism: Mechanism, x: Kinematics) -> Iterator[Load]:
    """A constant force on a centre of mass is that of a uniform field."""
    (place, vector), frame = _checked(load), mechanism.frame
    body = next((body for body in mechanism.bodies if body.masscenter is place), None)
    weight = me.Vector(0)
    for components, axes in vector.args if body and vector != 0 else ():
        for component, axis in zip(components, axes, strict=True):
            with suppress(ValueError):  # axes without an orientation
                if not (component * axis).to_matrix(frame).has(x.time):
                    weight += component * axis
    if weight == 0:
        yield Load(_forces([load], mechanism, x))
        return
    forces = _forces([(place, weight)], mechanism, x)
    potentials = _heights(place, weight, forces, mechanism, x)
    potential = next((V for V in potentials if _gives(V, x.q, forces, x)), sp.S.Zero)
    # A constant would move nothing, and might need values of its own.
    potential = sp.expand_mul(potential).as_independent(x.time, as_Add=True)[1]
    yield Load(forces, sp.factor_terms(potential), weighs_on=body)
    yield Load(_forces([(place, vector - weight)], mechanism, x))


def _heights(
    place: Any, weight: Any, forces: sp.Matrix, mechanism: Mechanism, x: Kinematics
) -> Iterator[sp.Expr]:
    """What the potential energy of a weight may be. A point may have been given no position."""
    frame = mechanism.frame
    around = (point for point in points_around(place) if frame in frames_of(point))
    resting = (point for point in around if point.vel(frame).xreplace(x.in_rates) == 0)
    for fixed in filter(None, [mechanism.origin, *resting]):
        with suppress(ValueError):
            yield -weight.dot(place.pos_from(fixed))
    if not forces.has(x.time):
        yield -forces.dot(x.coords)


def _viscous_apart(actuator: Any) -> list[Any]:
    """SymPy's Coulomb friction, which came with 1.14, has a damper built in."""
    coulomb: Any = getattr(me, "CoulombKineticFriction", ())
    if not isinstance(actuator, coulomb) or actuator.sigma == 0:
        return [actuator]
    damper = me.LinearDamper(actuator.sigma, actuator.pathway)
    return [me.ForceActuator(actuator.force - damper.force, actuator.pathway), damper]


def _of_actuator(actuator: Any, mechanism: Mechanism, x: Kinematics) -> Load:
    """A spring or a damper is one whose force follows its length, or the rate of that, alone."""
    load = Load(_forces(asked(f"the loads of {actuator}", actuator.to_loads), mechanism, x))
    if not isinstance(actuator, me.ForceActuator):
        return load
    force, length = actuator.force, actuator.pathway.length
    if isinstance(actuator, me.LinearDamper):
        power = -force * actuator.pathway.extension_velocity
        dissipation = power.xreplace(x.in_rates) / 2
        # At the end of a path that is moved, a damper also supplies work.
        still = x.cancel([x.plain(length).diff(x.t)])
        if still and _gives(dissipation, x.v, load.forces, x):
            return load._replace(dissipation=dissipation)
    elif isinstance(actuator, me.LinearSpring | me.DuffingSpring):
        stretch = length - actuator.equilibrium_length
        linear = isinstance(actuator, me.LinearSpring)
        potential = (actuator.stiffness if linear else actuator.linear_stiffness) * stretch**2 / 2
        potential += 0 if linear else actuator.nonlinear_stiffness * stretch**4 / 4
        if _gives(potential, x.q, load.forces, x):
            return load._replace(potential=potential)
    return load


def _gives(energy: sp.Expr, by: tuple[sp.Symbol, ...], forces: sp.Matrix, x: Kinematics) -> bool:
    """Whether the forces are minus the energy's gradient, wherever the system is free to move."""
    rest = x.gradient(x.plain(energy), by) + forces.applyfunc(x.plain)
    if x.constraints and not x.constraints.has(x.t) and not rest.has(*x.v):
        return cancels([rest.dot(x.v)], x.within_constraints())
    return x.cancel(rest)


def _without_repeats(loads: list[Load], bodies: list[Any], x: Kinematics) -> list[Load]:
    """Kane's method ignores potential energies, so people give a force both ways. It acts once."""
    potentials, zero = [], sp.zeros(len(x.q), 1)
    for body in bodies:
        weight = sum((load.forces for load in loads if load.weighs_on is body), zero)
        if _gives(body.potential_energy, x.q, weight, x):
            loads = [load for load in loads if load.weighs_on is not body]
        elif not _gives(body.potential_energy, x.q, zero, x):
            potentials.append(body.potential_energy)
    if not potentials:
        return loads
    for is_kept in (lambda load: load.weighs_on is None, lambda load: load.potential == 0):
        others = sum((load.forces for load in loads if not is_kept(load)), zero)
        if _gives(sum(potentials), x.q, others, x):
            return list(filter(is_kept, loads))
    steady = [load.forces.applyfunc(lambda force: _steady(force, x)) for load in loads]
    if _gives(sum(potentials), x.q, sum(steady, zero), x):
        return [
            Load((load.forces - part).applyfunc(sp.expand_mul)) if any(part) else load
            for load, part in zip(loads, steady, strict=True)
        ]
    _refuse_shared_terms(potentials, steady, x)
    return loads


def _steady(force: sp.Expr, x: Kinematics) -> sp.Expr:
    """Its terms in the coordinates alone."""
    return x.thaw(sp.expand_mul(x.plain(force)).as_independent(x.t, *x.v, as_Add=True)[0])


def _refuse_shared_terms(potentials: list[sp.Expr], loads: list[sp.Matrix], x: Kinematics) -> None:
    def terms(forces: Iterable[sp.Expr]) -> set[sp.Expr]:
        return {term for f in forces for term in sp.Add.make_args(sp.expand(f)) if term != 0}

    for i, q in enumerate(x.q):
        applied = terms(x.plain(forces[i]) for forces in loads)
        for term in sorted(terms(-x.plain(V).diff(q) for V in potentials), key=str):
            if any(x.cancel([term - other]) for other in applied):
                raise InputError(
                    f"the force {x.thaw(term)} on {q.name} comes both from a load and from a "
                    "body's potential_energy, but not all of that energy is among the loads. Give "
                    "each force once, or set potential_energy to 0 and give the rest as potential=."
                )
