"""Checks the numbers that a user gives a system: its parameters and its start."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.checks import Faults, listed, near, number, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.models.system.code import SystemCode
from cradle_sym.models.system.expressions import with_primes, without_units
from cradle_sym.models.system.parameters import ARRAYS, arrays_of, element_value, name_of
from cradle_sym.quantities import Array
from cradle_sym.symbolic.calculus import TIME

SINGULAR = 1e-13  # the least eigenvalue of a mass matrix scaled to a unit diagonal
MISFIT = 1e-9  # of the size of its terms: a start this far from a gap or constraint is put right


def checked_values(
    symbols: Sequence[sp.Symbol], given: Any, known: Mapping[str, float] | None = None
) -> dict[str, float]:
    """A number for each symbol, by name and in their order. `known` are those it has already."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"parameters is {shown(given)}, but must be a dict such as {{m: 1.0}}.")
    by_name, faults = {name_of(symbol): symbol for symbol in symbols}, Faults()
    values: dict[str, Any] = {}
    whole: dict[str, Any] = {}  # from arrays; an element that is given by itself wins
    for key, value in (given or {}).items():
        name = name_of(key)
        if isinstance(name, str) and name in by_name and not isinstance(key, ARRAYS):
            if name in values:
                faults.add(f"the parameter {name} is given twice. Give it once.")
            values[name] = faults.check(_checked_value, by_name[name], value)
        elif isinstance(name, str) and (elements := arrays_of(symbols).get(name)):
            whole |= faults.check(_checked_array, elements, value) or dict.fromkeys(
                map(name_of, elements)
            )
        else:
            faults.add(_unknown(key, list(by_name)))
    values = dict(known or {}) | whole | values
    if missing := [name for name in by_name if name not in values]:
        faults.add(f"there is no value for {listed(missing)}. Add {{{missing[0]}: ...}}.")
    faults.raise_any()
    return {name: values[name] for name in by_name}


def _unknown(key: Any, names: list[str]) -> str:
    known = f" The parameters are {listed(names)}." if names else " It has none."
    if str(key) == TIME.name:
        return "t is the time, and takes no value. Give a parameter of that name another."
    if isinstance(key, sp.Expr) and key.has(AppliedUndef):
        return f"{key} changes with time, so it is no parameter. Give the start to simulate."
    if not isinstance(name_of(key), str):
        return (
            f"{shown(key)} is no Symbol, so it takes no value (sympy.E, I, N, S and gamma are "
            f"SymPy's own; make yours with sympy.Symbol).{known}"
        )
    return f"the system has no parameter {key}.{near(key, names) or known}"


def _checked_array(elements: list[sp.Expr], values: Any) -> dict[str, float]:
    return {name_of(x): _checked_value(x, element_value(x, values)) for x in elements}


def _checked_value(symbol: sp.Symbol, value: Any) -> float:
    """SymPy has used the symbol's assumptions, so a value that breaks them would mislead."""
    name = name_of(symbol)
    result = number(name, value if type(value) is float else without_units(name, value))
    for declared, broken in (
        ("positive", symbol.is_nonnegative and result < 0),
        ("negative", symbol.is_nonpositive and result > 0),
        ("an integer", symbol.is_integer and not result.is_integer()),
    ):
        if broken:
            raise InputError(
                f"{name} is {shown(result)}, but its symbol was declared {declared}. "
                "Change the value, or make the symbol with real=True."
            )
    return result


def evaluate(code: SystemCode, name: str, t: float, q: Array, v: Array, p: Array) -> Array:
    if name not in code.routines:
        return np.zeros(0)
    with np.errstate(all="ignore"):
        return np.array(code.evaluate(name, np.float64(t), *q, *v, *p), dtype=float)


def rows(code: SystemCode, t: float, q: Array, v: Array, p: Array) -> Array:
    """For each contact and constraint: its gradient, its value, its rate at rest, and its bias."""
    table = [evaluate(code, name, t, q, v, p) for name in code.row_names]
    return np.array(table).reshape(-1, code.n + 3)


def mass_matrix(code: SystemCode, t: float, q: Array, p: Array) -> Array:
    return evaluate(code, "mass_triangle", t, q, 0 * q, p)[code.mass_places]


def without_inertia(code: SystemCode, matrix: Array) -> list[str]:
    """The coordinates of a motion that has no kinetic energy, if there is one."""
    if _is_plainly_positive(matrix.tolist()):
        return []
    names, diagonal = np.array([q.name for q in code.equations.q]), np.diag(matrix)
    if np.any(diagonal <= 0):
        return list(names[diagonal <= 0])
    values, vectors = np.linalg.eigh(matrix / np.outer(np.sqrt(diagonal), np.sqrt(diagonal)))
    return list(names[np.abs(vectors[:, 0]) > 1e-6]) if values[0] < SINGULAR else []


def _is_plainly_positive(rows: list[list[float]]) -> bool:
    """Spares a short run the call of LAPACK, which would be a tenth of its time.

    With a unit diagonal, the least eigenvalue is over a third of the determinant.
    """
    determinant, diagonal = 1.0, [row[i] for i, row in enumerate(rows)]
    for i, pivot in enumerate(rows):
        if not pivot[i] > 0:
            return False
        determinant *= pivot[i] / diagonal[i]
        for row in rows[i + 1 :]:
            factor = row[i] / pivot[i]
            row[:] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
    return determinant > 3 * SINGULAR


def check_parameters(code: SystemCode, p: Array) -> Array:
    """Refuse values that no start can save. Returns the restitutions."""
    places = np.random.default_rng(0).uniform(0.1, 0.9, (4, code.n))
    restitutions = evaluate(code, "restitutions", 0.0, places[0], places[0], p)
    for k, e in enumerate(restitutions):
        if not 0 <= e <= 1:
            formula = code.equations.definition.contacts[k].restitution
            raise InputError(
                f"the restitution of contact {k + 1}, {formula}, is {e:g}, but must be from 0 to 1."
            )
    for k in code.steady_grips:
        _check_grip(code, k, evaluate(code, code.grip_names[k], 0.0, places[0], places[0], p), "")
    # A mass matrix that varies may well be sound at the start, if only there.
    steady = not code.equations.mass.has(code.equations.t, *code.equations.q)
    matrices = [mass_matrix(code, 0.3, q, p) for q in places]
    if all(np.isfinite(m).all() and (steady or np.all(np.diag(m) >= 0)) for m in matrices):
        idle = [without_inertia(code, matrix) for matrix in matrices]
        if all(idle):
            raise _singular(idle[0], "")
    return restitutions


def _check_grip(code: SystemCode, k: int, values: Array, where: str, ordered: bool = True) -> None:
    e = code.equations

    def told(i: int) -> str:
        name, formula = e.dry_frictions[k].grips[i]
        return f"{name}{'' if formula.is_Number else f', {e.thaw(formula)},'} is {values[i]:g}"

    for i in (i for i, value in enumerate(values) if not 0 <= value < np.inf):
        raise InputError(
            f"{told(i)}{where}, but must be finite, and 0 or more. Friction opposes the slip by "
            "itself: give only its size."
        )
    if ordered and values[1] < values[0] * (1 - MISFIT):
        raise InputError(
            f"{told(1)}{where}, but {told(0)}. Make the static value at least the sliding one, or "
            "leave it out."
        )


def _check_grips_at_start(code: SystemCode, t: float, q: Array, v: Array, p: Array) -> None:
    """Friction may grow with the speed, so it is held against the static value at no slip."""
    names = iter(code.slip_names)
    for k, friction in enumerate(code.frictions):
        own = [next(names) for _ in range(friction.slips)]
        if k in code.steady_grips:
            continue
        slips = np.array([evaluate(code, name, t, q, v, p) for name in own])
        stuck = v - np.linalg.lstsq(slips[:, :-3], slips[:, :-3] @ v + slips[:, -2])[0]
        now, at_rest = (evaluate(code, code.grip_names[k], t, q, x, p) for x in (v, stuck))
        _check_grip(code, k, now, " at the start", ordered=False)
        _check_grip(code, k, at_rest, " at no slip")


def _singular(names: list[str], where: str) -> InputError:
    remedy = (
        "Start elsewhere, or use other coordinates."
        if where
        else (
            "Give every body a positive mass, and use no more coordinates than there are motions."
        )
    )
    return InputError(
        f"the mass matrix is singular or negative{where}: a motion of {listed(names)} has no "
        f"positive kinetic energy. {remedy}"
    )


def state_values(code: SystemCode, field: str, given: Any) -> Array:
    """One number for each coordinate, from a list or from a dict by coordinate."""
    coords = code.equations.definition.coords
    names = [q.name for q in coords]
    if isinstance(given, sp.MatrixBase):
        given = list(given)
    if isinstance(given, Mapping):
        if field == "q0" and any(isinstance(key, sp.Derivative) for key in given):
            raise InputError("q0 names a velocity, but holds only coordinates. Give it in v0.")
        by_name = {getattr(getattr(key, "expr", key), "name", key): x for key, x in given.items()}
        if strays := [str(name) for name in by_name if name not in names]:
            raise InputError(f"{field} names {listed(strays)}, but has only {listed(names)}.")
        if field == "q0" and (missing := [name for name in names if name not in by_name]):
            raise InputError(f"q0 has no value for {listed(missing)}. Give each coordinate one.")
        given = [by_name.get(name, 0.0) for name in names]
    if isinstance(given, list | tuple) and any(isinstance(x, sp.Expr) for x in given):
        given = [without_units(field, x) for x in given]
    values = np.zeros(len(names)) if given is None and field == "v0" else numbers(field, given)
    if len(values) != len(names):
        raise InputError(
            f"{field} has {len(values)} values, but needs {len(names)}: for {listed(names)}."
        )
    return values


def check_start(code: SystemCode, t: float, q: Array, v: Array, p: Array) -> Array:
    """Refuse a start that cannot be. Returns the size of the terms of each gap and constraint."""
    if t < 0 and (time := code.equations.definition.time).is_nonnegative:
        raise InputError(
            f"start_time is {shown(t)}, but the time {time} was declared positive. "
            "Start at 0 or later, or make the symbol with real=True."
        )
    arguments = np.float64(t), *q, *v, *p
    with np.errstate(all="ignore"):
        terms = {x: code.evaluate(x, *arguments) for x in ("dynamics", "energies", *code.titles)}
    for name, values in terms.items():
        if not all(map(isfinite, values)):
            place = ", ".join(f"{x.name} = {y:g}" for x, y in zip(code.equations.q, q, strict=True))
            what = code.titles.get(name, "an energy or a force")
            raise InputError(
                f"{what} has no finite value or slope at the start, {place}. Look for a division "
                "by zero or the root of a negative number, or start elsewhere."
            )
    if idle := without_inertia(code, np.array(terms["dynamics"], dtype=float)[code.mass_places]):
        raise _singular(idle, " at the start")
    sizes, faults = evaluate(code, "gap_sizes", t, q, v, p), Faults()
    for k, name in enumerate(code.row_names):
        faults.check(_check_row, code, k, np.array(terms[name], dtype=float), v, sizes[k])
    faults.check(_check_grips_at_start, code, t, q, v, p)
    faults.raise_any()
    return sizes


def _check_row(code: SystemCode, k: int, row: Array, v: Array, size: float) -> None:
    definition, name = code.equations.definition, code.titles[code.row_names[k]]
    gradient, (value, wall_rate, _) = row[:-3], row[-3:]
    if k < len(definition.contacts):
        if value < -MISFIT * size:
            raise InputError(
                f"the start overlaps at {name}: its gap, {definition.contacts[k].gap}, is "
                f"{value:.3g}. Start where it is 0 or more; a gap is positive while apart."
            )
        return
    formula = with_primes(str(definition.constraints[k - len(definition.contacts)]))
    if abs(value) > MISFIT * size:
        raise InputError(
            f"the start breaks {name}: {formula} is {value:.3g}, not 0. Give q0 that satisfies it "
            "to four digits or more."
        )
    if not gradient.any():
        raise InputError(
            f"{name}, {formula}, has no slope at the start, so no force can hold it. "
            "Write it without squaring the whole."
        )
    speed = gradient @ v + wall_rate
    if abs(speed) > MISFIT * (np.abs(gradient).max() * np.abs(v).max() + abs(wall_rate)):
        verb = "is" if code.is_rolling[k] else "changes at the rate"
        raise InputError(
            f"the starting velocities break {name}: {formula} {verb} {speed:.3g}, not 0. Give "
            "velocities along the constraint: v0, or in a file v under [start]."
        )
