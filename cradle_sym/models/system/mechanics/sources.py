"""Reads SymPy's several descriptions of a mechanical system into one.

SymPy 1.13 and 1.14 keep some parts of a method in private attributes alone. They are read here.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

import sympy as sp
from sympy.physics import mechanics as me

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.arguments import checked_constraints, checked_coordinates
from cradle_sym.models.system.expressions import Vector, expression, several


class Mechanism(NamedTuple):
    """What all sources come to.

    Attributes:
        lagrangian: That of a `LagrangesMethod`, which then need not have bodies.
        by_loads: Whether SymPy's own equations take no force from a potential energy.
        speeds, kinematics: Generalised speeds, and what is zero in them and the rates.
        auxiliary: Speeds that only bring forces of constraint into evidence. They are zero.
        velocity_constraints: In the speeds or the rates, those that follow from `constraints` too.
    """

    coords: Vector
    frame: Any
    bodies: list[Any]
    loads: list[Any]
    actuators: tuple[Any, ...] = ()
    origin: Any = None
    lagrangian: sp.Expr | None = None
    by_loads: bool = False
    speeds: Vector = ()
    kinematics: Vector = ()
    auxiliary: Vector = ()
    constraints: Vector = ()
    velocity_constraints: Vector = ()


def mechanism_of(source: Any, bodies: Any, frame: Any) -> Mechanism:
    if isinstance(source, me.LagrangesMethod):
        return _of_lagrange(source, bodies, frame)
    if isinstance(source, me.KanesMethod):
        return _of_kane(source, bodies)
    if isinstance(source, me.System):
        return _of_system(source, bodies)
    if type(source).__module__.startswith(me.__name__):
        raise InputError(
            f"from_mechanics cannot take a {type(source).__name__} first. Give it a KanesMethod, a "
            "LagrangesMethod, a System, or the coordinates, the bodies and the inertial frame."
        )
    coords = _coordinates(source)
    return Mechanism(coords, inertial(frame), _checked_bodies(bodies), [])


def _of_lagrange(method: Any, bodies: Any, frame: Any) -> Mechanism:
    held = checked_constraints(method._hol_coneqs)  # noqa: SLF001 (`coneqs` has only their rates)
    bodies = _bodies(method, bodies) if method.bodies or bodies is not None else []
    return Mechanism(
        _coordinates(method.q),
        method.inertial or frame,
        bodies,
        list(method.loads or ()),
        lagrangian=expression("the Lagrangian", method._L),  # noqa: SLF001
        constraints=held,
        velocity_constraints=tuple(method.coneqs)[len(held) :],
    )


def _of_kane(method: Any, bodies: Any) -> Mechanism:
    implicit = copy(method)
    implicit.explicit_kinematics = False  # as they were written, which is mostly solved for speeds
    if not implicit.mass_matrix_kin:
        raise InputError("the KanesMethod has no kd_eqs. Give it one for each coordinate.")
    coords = _coordinates(method.q)
    rates = method.q.diff(*coords[0].args)
    slopes, rest = method._k_nh, method._f_nh  # noqa: SLF001
    return Mechanism(
        coords,
        method._inertial,  # noqa: SLF001
        _bodies(method, bodies),
        list(method.loads or ()),
        by_loads=True,
        speeds=tuple(method.u),
        kinematics=tuple(implicit.mass_matrix_kin * rates - implicit.forcing_kin),
        auxiliary=tuple(method._uaux),  # noqa: SLF001
        constraints=checked_constraints(method._f_h),  # noqa: SLF001
        velocity_constraints=tuple(slopes * method.u + rest) if slopes else (),
    )


def _of_system(system: Any, bodies: Any) -> Mechanism:
    mechanism = Mechanism(
        _coordinates(system.q),
        system.frame,
        _bodies(system, bodies),
        list(system.loads),
        system.actuators,
        system.fixed_point,
        by_loads=True,
        speeds=tuple(system.u),
        kinematics=tuple(system.kdes),
        auxiliary=tuple(system.u_aux),
        constraints=checked_constraints(system.holonomic_constraints),
        velocity_constraints=(*system.nonholonomic_constraints, *system.velocity_constraints),
    )
    if isinstance(method := system.eom_method, me.LagrangesMethod):
        lagrangian = method._L[0]  # noqa: SLF001
        if lagrangian != me.Lagrangian(system.frame, *system.bodies):  # form_eoms was given another
            return mechanism._replace(lagrangian=lagrangian, by_loads=False)
    return mechanism


def _coordinates(given: Any) -> Vector:
    coords = checked_coordinates(given)
    if coords[0].args != (me.dynamicsymbols._t,):  # noqa: SLF001
        raise InputError(
            f"{coords[0]} is a function of your own time, but SymPy differentiates frames and "
            "points by dynamicsymbols._t. Set dynamicsymbols._t to yours before you make them."
        )
    return coords


def _bodies(source: Any, given: Any) -> list[Any]:
    name = type(source).__name__
    if given is None and not source.bodies:
        raise InputError(f"the {name} has no bodies. Give them to it, or to from_mechanics.")
    if given is not None and source.bodies and several(given) != list(source.bodies):
        raise InputError(f"the {name} has its bodies already. Leave out bodies.")
    return _checked_bodies(source.bodies or given)


def _checked_bodies(given: Any) -> list[Any]:
    bodies = several(given)
    if not bodies or not all(isinstance(body, me.Particle | me.RigidBody) for body in bodies):
        raise InputError(
            f"bodies is {shown(bodies)}, but must be a list of Particles and RigidBodies."
        )
    if len(set(bodies)) < len(bodies):
        raise InputError(f"bodies is {shown(bodies)}, which holds one twice. List each once.")
    return bodies


def inertial(frame: Any) -> Any:
    if not isinstance(frame, me.ReferenceFrame):
        raise InputError(f"frame is {shown(frame)}, but must be the inertial ReferenceFrame.")
    return frame


def asked(what: str, question: Callable[[], Any]) -> Any:
    """SymPy raises ValueError where the user has not said how a point or a frame moves."""
    try:
        return question()
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"SymPy cannot work out {what}: {str(error).strip().rstrip('.')}. Place each point "
            "with set_pos, orient each frame, and give the fixed point set_vel(frame, 0)."
        ) from error


def frames_of(point: Any) -> list[Any]:
    """Those in which it has been given a velocity."""
    return list(point._vel_dict)  # noqa: SLF001


def points_around(point: Any) -> list[Any]:
    """Those from which it has a position, the nearest first."""
    found = [point]
    for one in found:
        found += [other for other in one._pos_dict if other not in found]  # noqa: SLF001
    return found
