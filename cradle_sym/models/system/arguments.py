"""Checks what a user wrote for a `System`, and names each mistake in the user's own symbols."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.checks import Faults, is_list, near, shown
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.models.system.algebra.unspecified import open_functions
from cradle_sym.models.system.definition import Definition
from cradle_sym.models.system.expressions import Vector, expression, several, zero_of
from cradle_sym.models.system.masses import kinetic_energy, potential_energy
from cradle_sym.models.system.meanings import checked_meanings
from cradle_sym.models.system.nonsmooth import Contact, Event, Friction, reset_of
from cradle_sym.models.system.parameters import name_of
from cradle_sym.symbolic.calculus import TIME

MOST_FRICTIONS = 100  # the engine solves for them all at once, with dense matrices
HOW_TO_MAKE = "Make it with sympy.physics.mechanics.dynamicsymbols"


def checked_definition(given: dict[str, Any]) -> Definition:
    faults = Faults()
    coords = faults.check(checked_coordinates, given["coords"])
    if coords is None:
        raise faults.error()
    clean: dict[str, Any] = {"coords": coords, "title": str(given["title"])}
    clean["motions"] = tuple(given.get("motions", ()))
    if given["kinetic"] is None and given.get("masses"):
        given = given | {"kinetic": 0}
    elif given["kinetic"] is None:
        raise InputError(
            "kinetic is missing. Give the kinetic energy, or masses at named points, as in "
            "masses={'bob': m}."
        )
    for name in ("kinetic", "potential", "dissipation", "gravity"):
        clean[name] = faults.check(expression, name, given.get(name, 0))
    clean["forces"] = faults.check(by_coordinate, "forces", given["forces"], coords)
    clean["contacts"] = faults.check(_each, Contact, "gap, restitution", given["contacts"])
    clean["frictions"] = faults.check(_each, Friction, "slip, force", given.get("frictions", ()))
    clean["events"] = faults.check(_events, given.get("events", ()), coords)
    clean["constraints"] = faults.check(checked_constraints, given["constraints"])
    points = clean["points"] = faults.check(_points, given["points"])
    if points is not None:
        clean["point_forces"] = faults.check(_point_forces, given["point_forces"], points)
        clean["links"] = faults.check(_links, given["links"], points)
        clean["masses"] = faults.check(_masses, given.get("masses"), points, clean["gravity"])
    faults.raise_any()
    _check_count(clean["contacts"], clean["frictions"])
    definition = _with_one_time(Definition(**clean, meanings={}))
    for name, expr, takes_rates in definition.expressions():
        faults.check(_check_contents, name, expr, takes_rates, coords)
    faults.check(_check_names, definition)
    faults.raise_any()
    definition = _with_masses(definition)
    meanings = checked_meanings(given["meanings"], coords, definition.symbols)
    return definition._replace(meanings=meanings)


def _with_masses(definition: Definition) -> Definition:
    masses, points = dict(definition.masses), definition.points
    return definition._replace(
        kinetic=definition.kinetic + kinetic_energy(masses, points, definition.time),
        potential=definition.potential + potential_energy(masses, points, definition.gravity),
    )


def _with_one_time(definition: Definition) -> Definition:
    """A second symbol with the time's name is the time, made with other assumptions."""
    time = definition.time
    twins = {x: time for x in definition.symbols if name_of(x) == time.name}
    if not twins:
        return definition
    note = Message(
        "two-times",
        f"Two different symbols are named {time.name}, and both were taken for the time. To SymPy, "
        "a derivative by one ignores the other: make sure that no rate was lost, by using the "
        f"coordinates' own {time.name} throughout.",
        f"有两个不同的符号都名为 {time.name}，二者均按时间处理。SymPy 对其中一个求导时会把另一个"
        f"当作常量，可能因此丢失速度项；请统一使用坐标自身的 {time.name}。",
    )
    return definition.mapped(lambda expr: expr.xreplace(twins))._replace(notes=(note,))


def checked_coordinates(given: Any) -> Vector:
    coords = several(given)
    if not coords:
        raise InputError(f"coords is empty, but a system needs a coordinate. {HOW_TO_MAKE}.")
    for q in coords:
        if isinstance(q, sp.Symbol | str):
            raise InputError(
                f"the coordinate {q} is a plain {type(q).__name__}, but must be a function of "
                f"time. {HOW_TO_MAKE}({str(q)!r})."
            )
        if not isinstance(q, AppliedUndef) or [x.is_Symbol for x in q.args] != [True]:
            raise InputError(
                f"coords holds {shown(q)}, but a coordinate must be a function of the time "
                f"alone. {HOW_TO_MAKE}, or as sympy.Function('x')(t)."
            )
        if q.args != coords[0].args:
            raise InputError(
                f"the coordinates {coords[0]} and {q} depend on different symbols; SymPy also "
                "tells them apart by their assumptions, such as real=True. Make all with one time."
            )
    for name, count in Counter(q.name for q in coords).items():
        if count > 1:
            raise InputError(f"coords holds {name} twice. List each coordinate once.")
    return tuple(coords)


def by_coordinate(field: str, given: Any, coords: Vector) -> dict[sp.Expr, sp.Expr]:
    """A mapping from coordinates, or their names, to expressions."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(
            f"{field} is {shown(given)}, but must be a dict such as {{{coords[0].name}: 0}}."
        )
    names = {q.name: q for q in coords}
    result = {}
    for key, value in given.items():
        q: Any = names.get(key) if isinstance(key, str) else key
        if q not in coords:
            raise InputError(
                f"{field} names {key}, which is no coordinate. They are {', '.join(names)}."
            )
        if q in result:
            raise InputError(f"{field} names {q.name} twice. Give it once.")
        result[q] = expression(f"{field}[{q.name}]", value)
    return result


def _each(kind: type, arguments: str, given: Any) -> tuple[Any, ...]:
    for part in (parts := several(given)):
        if not isinstance(part, kind):
            name = kind.__name__
            raise InputError(f"{name.lower()}s holds {shown(part)}. Write {name}({arguments}).")
    return tuple(parts)


def _events(given: Any, coords: Vector) -> tuple[Event, ...]:
    events = enumerate(_each(Event, "when", given), 1)
    return tuple(replace(one, reset=reset_of(f"event {n}", one, coords)) for n, one in events)


def _check_count(contacts: tuple[Contact, ...], frictions: tuple[Friction, ...]) -> None:
    count = len(frictions) + sum(contact.slip is not None for contact in contacts)
    if count > MOST_FRICTIONS:
        raise InputError(
            f"contacts and frictions have {count:,} places with friction, but the limit is "
            f"{MOST_FRICTIONS}. Use fewer, or a World, which is made for many bodies."
        )


def checked_constraints(given: Any) -> Vector:
    return tuple(zero_of(f"constraint {n}", c) for n, c in enumerate(several(given), 1))


def _vector(name: str, given: Any) -> Vector:
    return tuple(expression(name, part) for part in several(given))


def _points(given: Any) -> dict[str, Vector]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"points is {shown(given)}, but must be a dict such as {{'bob': (x, y)}}.")
    points = {str(name): _vector(f"the point {name!r}", xy) for name, xy in (given or {}).items()}
    for name, point in points.items():
        if len(point) not in (2, 3):
            raise InputError(
                f"the point {name!r} is {point}, but must be a pair (x, y), or (x, y, z)."
            )
        first = next(iter(points))
        if len(point) != len(points[first]):
            raise InputError(
                f"the point {name!r} has {len(point)} components, but {first!r} has "
                f"{len(points[first])}. Give all in the same axes."
            )
    return points


def _masses(given: Any, points: dict[str, Vector], gravity: Any) -> tuple[tuple[str, sp.Expr], ...]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"masses is {shown(given)}, but must be a dict such as {{'bob': m}}.")
    if gravity and not given:
        raise InputError(
            f"gravity is {sp.sstr(gravity, full_prec=False)}, but it acts only on masses, and "
            "there are none. Give them, as in masses={'bob': m}, or write the weight into "
            "potential."
        )
    masses = {}
    for name, value in (given or {}).items():
        _named_point("masses", name, points)
        mass = masses[name] = expression(f"masses[{name!r}]", value)
        if mass.is_negative or mass.has(TIME, AppliedUndef):
            raise InputError(
                f"masses[{name!r}] is {mass}, but a mass must be constant and not negative."
            )
    return tuple(masses.items())


def _named_point(field: str, name: Any, points: dict[str, Vector]) -> Vector:
    if not isinstance(name, str) or name not in points:
        hint = near(name, points) or " Add it there."
        raise InputError(f"{field} names {shown(name)}, which is not in points.{hint}")
    return points[name]


def _pairs(field: str, given: Any, example: str) -> list[Any]:
    if not is_list(given) or not all(is_list(pair) and len(pair) == 2 for pair in given):
        raise InputError(f"{field} is {shown(given)}, but must be a list of pairs: [{example}].")
    return list(given)


def _point_forces(given: Any, points: dict[str, Vector]) -> tuple[tuple[Vector, Vector], ...]:
    result = []
    for n, (where, force) in enumerate(_pairs("point_forces", given, "((x, y), (Fx, Fy))"), 1):
        name = f"point force {n}"
        point = (
            _named_point(name, where, points) if isinstance(where, str) else _vector(name, where)
        )
        force = _vector(name, force)
        if len(point) != len(force):
            raise InputError(
                f"{name} has {len(force)} components, but its point has {len(point)}. "
                "Give both in the same axes."
            )
        result.append((point, force))
    return tuple(result)


def _links(given: Any, points: dict[str, Vector]) -> tuple[tuple[str, str], ...]:
    links = tuple((first, second) for first, second in _pairs("links", given, "('pivot', 'bob')"))
    for name in sum(links, ()):
        _named_point("links", name, points)
    return links


def _check_contents(name: str, expr: sp.Expr, takes_rates: bool, coords: Vector) -> None:
    functions = open_functions(expr, coords)
    for function in functions:
        if function.name in (q.name for q in coords):
            raise InputError(
                f"{name} holds {function}, which is not among the coordinates, though one has its "
                "name. Use the very object that is in coords."
            )
    for derivative in sorted(expr.atoms(sp.Derivative), key=str):
        if derivative.expr in functions and set(derivative.variables) <= set(derivative.expr.args):
            continue
        if derivative.expr not in coords:
            raise InputError(f"{name} holds {derivative}, which SymPy cannot work out. Rewrite it.")
        if derivative.derivative_count > 1:
            raise InputError(
                f"{name} depends on the acceleration of {derivative.expr.name}. "
                "Inertia belongs in the kinetic energy."
            )
        if not takes_rates:
            raise InputError(
                f"{name} depends on the velocity of {derivative.expr.name}, but may hold only "
                "coordinates, parameters and the time."
            )
    if name.startswith("the restitution") and expr.has(*coords[0].args):
        raise InputError(f"{name} is {expr}, but may hold only numbers and parameters.")
    if name.startswith(("the gap", "constraint")) and not expr.has(*coords):
        raise InputError(f"{name} is {expr}, which no coordinate changes. Write it in coordinates.")
    if name.startswith("the when") and not expr.has(*coords, *coords[0].args):
        raise InputError(
            f"{name} is {expr}, which never changes. Write it in the coordinates, their rates or "
            "the time."
        )


def _check_names(definition: Definition) -> None:
    coords = {q.name for q in definition.coords}
    for name, count in Counter(f.name for f in {f.func for f in definition.functions}).items():
        if count > 1:
            raise InputError(
                f"two different functions are named {name}; SymPy tells them apart by their "
                "assumptions, such as real=True. Make it once and use that one throughout."
            )
    for name, count in sorted(Counter(map(name_of, definition.symbols)).items()):
        if name == TIME.name:
            raise InputError(
                f"a symbol is named t, but the time of the coordinates is {definition.time}. For "
                "the time use that; give a parameter another name."
            )
        if name in coords:
            raise InputError(
                f"{name} is both a coordinate and a plain Symbol. Use the coordinate throughout, "
                "or give the parameter another name."
            )
        if count > 1:
            raise InputError(
                f"two different symbols are named {name}; SymPy tells them apart by their "
                "assumptions, such as positive=True. Make it once and use that one throughout."
            )
