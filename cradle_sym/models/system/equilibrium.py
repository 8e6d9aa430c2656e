"""Where a system can rest: in symbols, or in numbers where the parameters have values."""

import random
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.checks import listed
from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.conditions import positive
from cradle_sym.models.system.algebra.roots import Unsolved, is_zero, solutions
from cradle_sym.models.system.algebra.trials import Trial
from cradle_sym.models.system.algebra.unspecified import Unspecified
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.statics import Statics
from cradle_sym.models.system.typed_start import rounding

BALANCED = 1e-9  # of the size of the terms of a force
MOST_TO_SOLVE = 120  # operations: beyond this SymPy may never answer
MOST_SOLUTIONS = 64
TRIALS = 61


class Equilibrium(NamedTuple):
    q: dict[sp.Symbol, sp.Expr]  # by the frozen coordinates
    multipliers: list[sp.Expr]


def exact_equilibrium(statics: Statics, at: dict[Any, Any], near: dict[Any, Any]) -> Equilibrium:
    e = statics.equations
    free = [q for q in e.q if q not in at]
    point = at | {q: near.get(q, sp.S.Zero) for q in free}
    multipliers, fault = _balance(statics, point)
    loose = (at or statics.rates) and not statics.depends_on(*free)
    if fault is not None and (not free or loose):
        if e.functions and not statics.multipliers and sp.S(fault[1]).has(Unspecified):
            return Equilibrium(point, [])  # where such a function balances is for the user to say
        raise statics.refusal(point, *fault)
    if fault is not None or (statics.rates and free and _is_pole(e, point)):
        point = at | _solve(statics, at, free, point, aimed=bool(near))
        multipliers, fault = _balance(statics, point)
    if fault is not None:
        raise _none_found(free)
    return Equilibrium(point, multipliers)


def _is_pole(e: Equations, point: dict[Any, Any]) -> bool:
    """Whether a coordinate has no inertia there, as the azimuth of a pendulum that hangs."""
    return not e.multipliers and any(x.xreplace(point) == 0 for x in e.mass.diagonal())


def _balance(statics: Statics, point: dict[Any, Any]) -> tuple[list[sp.Expr], Any]:
    """The multipliers that best hold the system at a point, and what is still out of balance."""
    e, unknowns = statics.equations, statics.multipliers
    balances = sp.Matrix(statics.balances).xreplace(point)
    found: list[sp.Expr] = []
    if unknowns:
        forces = balances[: len(e.q), :]
        slopes, rest = forces.jacobian(unknowns), forces.xreplace(dict.fromkeys(unknowns, 0))
        if e.vanishes((slopes.T * slopes).det()):
            return [], (len(e.q), balances[len(e.q)] or sp.nan)
        found = list(e.tidy(-(slopes.T * slopes).LUsolve(slopes.T * rest)))
        balances = balances.xreplace(dict(zip(unknowns, found, strict=True)))
    for index, value in enumerate(balances):
        if not _is_balanced(statics, index, value, point):
            return found, (index, e.tidy(value))
    return found, None


def _is_balanced(statics: Statics, index: int, value: sp.Expr, point: dict[Any, Any]) -> bool:
    """A point given in floats, such as math.pi or 3.14159, balances only to their rounding."""
    e = statics.equations
    if value.has(sp.nan, sp.zoo):
        return False
    if not value.has(sp.Float):
        return (statics.rates and is_zero(value)) or e.vanishes(value)
    force = statics.balances[index]
    slopes = (force.diff(q).xreplace(point) * _leeway(x) for q, x in point.items())
    trial = e.trial_values([*e.p, *statics.multipliers])
    size = sum(abs(slope.xreplace(trial)) for slope in slopes)
    return bool(abs(value.xreplace(trial)) <= size)


def _leeway(value: sp.Expr) -> sp.Expr:
    return BALANCED * abs(value) + (rounding(float(value)) if value.is_Float else 0)


def _solve(
    statics: Statics, at: dict[Any, Any], free: list[Any], guess: dict[Any, Any], aimed: bool
) -> Any:
    """Where an equilibrium lies may depend on the parameters, so many values of them are tried.

    If the user `aimed`, the one that can come nearest to the guess is taken, and otherwise the one
    that is usually nearest.
    """
    e, points = statics.equations, []
    for solution in _solutions(statics, at, free):
        unsolved = {q: guess[q] for q in free if q not in solution}
        point = {q: solution.get(q, q).xreplace(unsolved) for q in free}
        point = _nearest_turn(statics, at, point, guess)
        distances = sorted(_distances(e, point, guess))
        if distances and not _is_pole(e, at | point):
            negatives = sum(x.could_extract_minus_sign() for x in point.values())  # to decide a tie
            distance = distances[0 if aimed else len(distances) // 2]
            points.append(((round(distance, 9), negatives), point))
    if not points:
        raise _none_found(free)
    return min(points, key=lambda entry: entry[0])[1]


def _solutions(statics: Statics, at: dict[Any, Any], free: list[Any]) -> list[dict[Any, Any]]:
    balances, tidy = [x.xreplace(at) for x in statics.balances], statics.equations.tidier()
    unknowns = [*free, *statics.multipliers]
    try:
        return [
            one.values
            for one in solutions(tidy, balances, unknowns, MOST_SOLUTIONS)
            if all(positive(tidy, x, or_zero=True) is not sp.false for x, _ in one.limits)
        ]
    except Unsolved:
        if sp.count_ops(balances) > MOST_TO_SOLVE or statics.equations.functions:
            return []
    try:
        return list(sp.solve(balances, unknowns, dict=True))
    except NotImplementedError:
        return []


def _distances(e: Equations, point: dict[Any, Any], guess: dict[Any, Any]) -> list[float]:
    """At each trial of the parameters for which the point is real."""
    found = []
    for n in range(TRIALS):
        trial, draw = Trial(), random.Random(n)
        for x in e.p:
            turned = x.is_nonpositive or (n % 4 == 3 and not x.is_nonnegative)
            trial.values[x] = (-1 if turned else 1) * 10 ** draw.uniform(-0.7, 0.7)
        misses = np.array([trial.measure(x - guess[q])[0] for q, x in point.items()], complex)
        if np.all(np.abs(misses.imag) <= BALANCED * np.abs(misses)):
            found.append(float(np.abs(misses).sum()))
    return found


def _nearest_turn(statics: Statics, at: Any, point: dict[Any, Any], guess: Any) -> dict[Any, Any]:
    """SymPy solves for an angle within one turn, which need not be that of the guess."""
    for q in list(point):
        turns = ((guess[q] - point[q]) / (2 * sp.pi)).evalf()
        if turns.is_Float and abs(turns) > 0.5 + BALANCED:
            turned = point | {q: point[q] + 2 * sp.pi * round(turns)}
            point = turned if _balance(statics, at | turned)[1] is None else point
    return point


def _none_found(free: list[Any]) -> InputError:
    return InputError(
        f"no equilibrium of {listed(q.name for q in free)} was found. If there is one, give it "
        "as `at`, or give `parameters` and a guess as `near` to search in numbers."
    )


def numeric_equilibrium(
    statics: Statics, at: dict[Any, Any], near: dict[Any, Any], values: dict[Any, float]
) -> Equilibrium:
    """Gauss-Newton from the guess. Least squares lets a coordinate that nothing holds stay put."""
    e = statics.equations
    free = [q for q in e.q if q not in at]
    unknowns = [*e.q, *statics.multipliers]
    p = np.array([values[symbol] for symbol in e.p], float)
    x = np.array([_number(u, (near | at).get(u, sp.S.Zero).xreplace(values)) for u in unknowns])
    guess, moving = x.copy(), np.array([u not in at for u in unknowns])
    with np.errstate(all="ignore"):
        for _ in range(200):
            residual, size, jacobian = statics.in_numbers(x, p)
            if not np.isfinite(size).all():
                raise _none_found(free or list(e.q))
            step = np.linalg.lstsq(jacobian[:, moving], -residual)[0] if moving.any() else x[:0]
            if np.all(np.abs(step) <= 1e-15 * np.abs(x[moving])):
                break
            # Where a force is flat, a whole step would leap past any number of equilibria.
            leaps = (np.abs(step) / np.maximum(np.abs(x[moving]), 1))[: len(free)]
            x[moving] += step / leaps.max(initial=1)
        else:  # without stiffness, as in x**4, the steps only creep towards zero
            x[np.abs(x) < 1e-15 * np.abs(guess)] = 0
            residual, size, jacobian = statics.in_numbers(x, p)
    point = {q: at.get(q, _exact_zero(value)) for q, value in zip(e.q, x, strict=False)}
    typed = np.abs(jacobian[:, ~moving]) @ np.array([*map(rounding, x[~moving])])
    for index in np.flatnonzero(np.abs(residual) > BALANCED * size + typed).tolist():
        force = sp.Float(residual[index], 3)
        raise _none_found(free) if free else statics.refusal(point, index, force)
    return Equilibrium(point, list(map(_exact_zero, x[len(e.q) :])))


def _number(coordinate: sp.Symbol, value: sp.Expr) -> float:
    if not (value.is_number and value.is_real):
        raise InputError(f"{coordinate.name} is put at {value}, which is no real number here.")
    return float(value)


def _exact_zero(value: float) -> sp.Expr:
    return sp.Float(value) if abs(value) > 1e-200 else sp.S.Zero
