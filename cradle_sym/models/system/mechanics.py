"""Turns the objects of sympy.physics.mechanics into the arguments of `System`."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp
from sympy.physics import mechanics as me

from cradle_sym.checks import is_list, near, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.definition import (
    ARGUMENTS,
    Vector,
    by_coordinate,
    checked_constraints,
    checked_coordinates,
    expression,
    several,
)
from cradle_sym.symbolic.calculus import rate

PASSED_ON = [name for name in ARGUMENTS if name != "coords"]


def system_arguments(
    source: Any, bodies: Any, frame: Any, loads: Any, origin: Any, parts: dict[str, Any]
) -> dict[str, Any]:
    """Energies, forces and constraints in `parts` are added to those of the source."""
    if stray := next((name for name in parts if name not in PASSED_ON), None):
        hint = near(stray, [*PASSED_ON, "loads"]) or f" It takes loads, {', '.join(PASSED_ON)}."
        raise InputError(f"from_mechanics has no argument {stray}.{hint}")
    if not is_list(loads):
        raise InputError(f"loads is {shown(loads)}, but must be a list: [(point, force)].")
    if isinstance(source, me.LagrangesMethod):
        if bodies is not None:
            raise InputError("the LagrangesMethod has its Lagrangian already. Leave out bodies.")
        coords, constraints = checked_coordinates(source.q), _holonomic(source)
        frame, loads = source.inertial or frame, [*source.forcelist, *loads]
        kinetic, potential = _split(source, coords, frame)
    elif type(source).__module__.startswith(me.__name__):
        raise InputError(
            f"from_mechanics cannot take a {type(source).__name__} first. Give it a "
            "LagrangesMethod, or the coordinates, the bodies and the inertial frame."
        )
    else:
        coords, constraints = checked_coordinates(source), ()
        kinetic, potential = _energies(bodies, _inertial(frame))
    forces = by_coordinate("forces", parts.get("forces"), coords)
    for load in loads:
        for q, force in _generalised(load, coords, _inertial(frame)).items():
            forces[q] = forces.get(q, 0) + force
    return parts | {
        "coords": coords,
        "kinetic": kinetic + expression("kinetic", parts.get("kinetic", 0)),
        "potential": potential + expression("potential", parts.get("potential", 0)),
        "forces": {q: force for q, force in forces.items() if force != 0},
        "constraints": constraints + checked_constraints(parts.get("constraints", ())),
        "points": _places(parts.get("points"), origin, frame),
    }


def _inertial(frame: Any) -> Any:
    if not isinstance(frame, me.ReferenceFrame):
        raise InputError(f"frame is {shown(frame)}, but must be the inertial ReferenceFrame.")
    return frame


def _asked(what: str, question: Callable[[], Any]) -> Any:
    """SymPy raises ValueError where the user has not said how a point or a frame moves."""
    try:
        return question()
    except ValueError as error:
        raise InputError(
            f"SymPy cannot work out {what}: {str(error).strip().rstrip('.')}. Place each point "
            "with set_pos, orient each frame, and give the fixed point set_vel(frame, 0)."
        ) from error


def _holonomic(method: Any) -> Vector:
    held = tuple(method._hol_coneqs)  # noqa: SLF001 (`coneqs` has only their rates)
    if rolling := list(method.coneqs)[len(held) :]:
        raise InputError(
            f"the nonholonomic constraint {rolling[0]} (nonhol_coneqs) cannot be simulated. If it "
            "can be integrated, as rolling along a line can, give the result in hol_coneqs."
        )
    return held


def _energies(bodies: Any, frame: Any) -> tuple[sp.Expr, sp.Expr]:
    bodies = several(bodies)
    if not bodies or not all(isinstance(body, me.Particle | me.RigidBody) for body in bodies):
        raise InputError(
            f"bodies is {shown(bodies)}, but must be a list of Particles and RigidBodies."
        )
    if len(set(bodies)) < len(bodies):
        raise InputError(f"bodies is {shown(bodies)}, which holds one twice. List each once.")
    kinetic = _asked("the kinetic energy", lambda: me.kinetic_energy(frame, *bodies))
    return kinetic, me.potential_energy(*bodies)


def _split(method: Any, coords: Vector, frame: Any) -> tuple[sp.Expr, sp.Expr]:
    """T and V: those of the bodies if they make up the Lagrangian, or else V = −L at rest."""
    lagrangian = expression("the Lagrangian", method._L)  # noqa: SLF001
    if method.bodies and frame is not None:
        kinetic, potential = _energies(method.bodies, frame)
        if sp.expand(kinetic - potential - lagrangian) == 0:
            return kinetic, potential
    at_rest = lagrangian.xreplace({rate(q): sp.S.Zero for q in coords})
    return lagrangian - at_rest, -at_rest


def _generalised(load: Any, coords: Vector, frame: Any) -> dict[sp.Expr, sp.Expr]:
    """By virtual work: of a force at a point, or of a torque on a frame."""
    place, vector = load if is_list(load) and len(load) == 2 else (None, None)
    if not isinstance(place, me.Point | me.ReferenceFrame) or not (
        isinstance(vector, me.Vector) or vector == 0
    ):
        raise InputError(
            f"a load is {shown(load)}, but must be (Point, force) or (ReferenceFrame, torque), "
            "with a vector such as F * frame.x."
        )
    motion = place.vel if isinstance(place, me.Point) else place.ang_vel_in
    velocity = _asked(f"the velocity of {place}", lambda: motion(frame))
    if strays := me.find_dynamicsymbols(velocity, [*coords, *map(rate, coords)], frame):
        raise InputError(
            f"the velocity of {place} holds {min(strays, key=str)}, which is no coordinate or "
            "rate of one. Write it in those, as with q.diff()."
        )
    return {q: velocity.diff(rate(q), frame).dot(vector) for q in coords if vector != 0}


def _places(points: Any, origin: Any, frame: Any) -> Any:
    """Each `Point` as its (x, y) in the frame, from the origin."""

    def place(name: str, point: Any) -> Any:
        if not isinstance(point, me.Point):
            return point
        if not isinstance(origin, me.Point):
            raise InputError(f"the point {name!r} is a Point. Give origin=, a fixed Point, too.")
        axes = _inertial(frame)
        return _asked(f"where {point} is", lambda: point.pos_from(origin).to_matrix(axes)[:2])

    if not isinstance(points, Mapping):
        return points
    return {name: place(name, point) for name, point in points.items()}
