"""From a source and the keywords of `from_mechanics` to the parts of a system."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.physics import mechanics as me

from cradle_sym.checks import is_list, near, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.arguments import by_coordinate, checked_constraints
from cradle_sym.models.system.definition import ARGUMENTS
from cradle_sym.models.system.expressions import expression, several
from cradle_sym.models.system.mechanics.bodies import energies_of
from cradle_sym.models.system.mechanics.friction import friction_apart
from cradle_sym.models.system.mechanics.loads import loads_of
from cradle_sym.models.system.mechanics.sources import Mechanism, asked, inertial, mechanism_of
from cradle_sym.models.system.mechanics.speeds import Kinematics
from cradle_sym.models.system.nonsmooth import Contact, Event, Friction

PASSED_ON = [name for name in (*ARGUMENTS, "frictions", "events") if name != "coords"]


def system_arguments(
    source: Any, bodies: Any, frame: Any, loads: Any, origin: Any, parts: dict[str, Any]
) -> dict[str, Any]:
    """Energies, forces, frictions and constraints in `parts` are added to those of the source."""
    if stray := next((name for name in parts if name not in PASSED_ON), None):
        hint = near(stray, [*PASSED_ON, "loads"]) or f" It takes loads, {', '.join(PASSED_ON)}."
        raise InputError(f"from_mechanics has no argument {stray}.{hint}")
    if not is_list(loads):
        raise InputError(f"loads is {shown(loads)}, but must be a list: [(point, force)].")
    mechanism = mechanism_of(source, bodies, frame)
    fixed = origin if isinstance(origin, me.Point) else mechanism.origin
    mechanism = mechanism._replace(loads=[*mechanism.loads, *loads], origin=fixed)
    coords, x = mechanism.coords, Kinematics(mechanism)
    energies = energies_of(mechanism, x)
    acting, frictions = friction_apart(loads_of(mechanism, x), x)
    given = by_coordinate("forces", parts.get("forces"), coords)
    forces = {q: force.xreplace(x.in_rates) for q, force in given.items()}
    for load in (load for load in acting if load.is_work):
        for q, force in zip(coords, load.forces, strict=True):
            forces[q] = forces.get(q, 0) + force

    def added(name: str, *own: sp.Expr) -> sp.Expr:
        return sp.Add(*own, expression(name, parts.get(name, 0)).xreplace(x.in_rates))

    def in_rates(name: str) -> list[Any]:
        return [_in_rates(part, x) for part in several(parts.get(name, ()))]

    held = [c.xreplace(x.in_rates) for c in checked_constraints(parts.get("constraints", ()))]
    return parts | {
        "coords": coords,
        "kinetic": added("kinetic", energies.kinetic),
        "potential": added("potential", energies.potential, *(load.potential for load in acting)),
        "dissipation": added("dissipation", *(load.dissipation for load in acting)),
        "forces": {q: force for q, force in forces.items() if force != 0},
        "constraints": [*mechanism.constraints, *x.nonholonomic, *held],
        "contacts": in_rates("contacts"),
        "frictions": frictions + in_rates("frictions"),
        "events": in_rates("events"),
        "points": _places(parts.get("points"), mechanism),
        "motions": energies.motions,
    }


def _in_rates(part: Any, x: Kinematics) -> Any:
    """A contact, friction or event without generalised speeds. `System` refuses anything else."""
    if isinstance(part, Event) and part.reset:
        rates = {u: rate for u, rate in x.in_rates.items() if rate.is_Derivative}
        part = replace(part, reset={rates.get(key, key): new for key, new in part.reset.items()})
    if isinstance(part, Contact | Friction | Event):
        return part.mapped(lambda expr: expr.xreplace(x.in_rates))
    return part


def _places(points: Any, mechanism: Mechanism) -> Any:
    """Each `Point` as its (x, y) in the frame, from the origin."""

    def place(name: str, point: Any) -> Any:
        if not isinstance(point, me.Point):
            return point
        if (origin := mechanism.origin) is None:
            raise InputError(f"the point {name!r} is a Point. Give origin=, a fixed Point, too.")
        axes = inertial(mechanism.frame)
        return asked(f"where {point} is", lambda: point.pos_from(origin).to_matrix(axes)[:2])

    if not isinstance(points, Mapping):
        return points
    return {name: place(name, point) for name, point in points.items()}
