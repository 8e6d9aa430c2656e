"""Every equilibrium of a system, with when it exists and when it is stable."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.conditions import positive
from cradle_sym.models.system.algebra.forms import shortest
from cradle_sym.models.system.algebra.roots import Solution, TooMany, Unsolved, is_zero, solutions
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.algebra.trials import Trial
from cradle_sym.models.system.algebra.trigonometry import put
from cradle_sym.models.system.answers.terms import Terms
from cradle_sym.models.system.corners import sides
from cradle_sym.models.system.equilibrium import numeric_equilibrium
from cradle_sym.models.system.rolling import steering
from cradle_sym.models.system.stability import (
    Linearisation,
    flat_stability,
    meeting_resets,
    stability,
)
from cradle_sym.models.system.statics import Statics

MOST = 256
GUESSES = 150


@dataclass(frozen=True)
class Equilibrium:
    """A place where a system can rest.

    Attributes:
        at: The value of each coordinate. One that may have any value is left out.
        exists, stable: Conditions on the parameters, or bools where those have values. `stable`
            is None where it cannot be decided.
    """

    at: dict[sp.Expr, Any]
    exists: Any
    stable: Any


class Rest(NamedTuple):
    """An equilibrium in plain symbols, with the linear equations about it."""

    at: dict[sp.Symbol, sp.Expr]
    exists: Any
    stable: Any
    linear: Linearisation


def equilibria(terms: Terms, values: dict[str, float] | None) -> list[Equilibrium]:
    e, finder = terms.e, RestFinder(terms, values)
    if stuck := finder.statics.sliding.stuck:
        raise InputError(
            f"{next(iter(stuck.values())).name} can stick anywhere that it needs no more than its "
            "static force, so the places of rest fill a range. The derivation gives its condition. "
            "For the middle of the range, leave frictions out of the system."
        )
    try:
        found = finder.rests(MOST)
    except TooMany:
        raise InputError(
            f"this system has over {MOST} equilibria. Look for one with linearize(near=...)."
        ) from None
    except Unsolved:
        if values is None:
            remedy = "Give parameters, such as {m: 1.0}, to get numbers."
            if e.functions:
                remedy = "Replace the unspecified functions by formulas, or read its derivation."
            raise InputError(f"its equilibria have no short closed form. {remedy}") from None
        found = finder.searched()
    if values is None:
        return [
            Equilibrium(
                {e.thaw(q): e.thaw(x) for q, x in one.at.items()},
                e.thaw(one.exists),
                None if one.stable is None else e.thaw(one.stable),
            )
            for one in found
        ]
    return [
        Equilibrium(
            {e.thaw(q): float(x) if x.is_number else e.thaw(x.evalf()) for q, x in one.at.items()},
            True,
            bool(one.stable) if one.stable in (sp.true, sp.false) else None,
        )
        for one in found
    ]


class RestFinder:
    """With `values`, they are put in exactly, so that a critical case is seen as one."""

    def __init__(self, terms: Terms, values: dict[str, float] | None = None) -> None:
        self.terms, self.e = terms, terms.e
        exact = (sp.Rational(repr(value)) for value in (values or {}).values())
        self.numbers = dict(zip(self.e.p, exact, strict=False))
        self.statics = Statics(self.e, numbers=self.numbers)
        self.tidy = terms.tidier() if values is None else Tidier(self.e.q)
        self.balances = [self.tidy(x.xreplace(self.numbers)) for x in self.statics.balances]

    def rests(self, most: int) -> list[Rest]:
        """Raises Unsolved."""
        found = solutions(self.tidy, self.balances, [*self.e.q, *self.statics.multipliers], most)
        return self._judged(found)

    def at_origin(self) -> list[Rest]:
        """The equilibrium that needs no solving, if there is one."""
        origin = {q: sp.S.Zero for q in self.e.q if self.statics.depends_on(q)}
        if self.statics.multipliers or not all(is_zero(x.xreplace(origin)) for x in self.balances):
            return []
        return self._judged([Solution(origin, ())])

    def searched(self) -> list[Rest]:
        """By Newton's method from many guesses, which may miss some."""
        e, draw = self.e, np.random.default_rng(0)
        angles = [self._is_angle(q) for q in e.q]
        found: list[Solution] = []
        for _ in range(GUESSES):
            scales = np.where(angles, np.pi, 10 ** draw.uniform(-2, 2))
            guess = dict(
                zip(e.q, map(sp.Float, scales * draw.uniform(-1, 1, len(e.q))), strict=True)
            )
            with suppress(InputError, ValueError):
                rest = numeric_equilibrium(self.statics, {}, guess, self.numbers)
                place = [
                    _wrapped(float(x), turns)
                    for x, turns in zip(rest.q.values(), angles, strict=True)
                ]
                at = {
                    q: x for q, x in zip(e.q, place, strict=True) if sp.Tuple(*self.balances).has(q)
                }
                at |= dict(zip(self.statics.multipliers, rest.multipliers, strict=True))
                if not any(_is_close(at, other.values) for other in found):
                    found.append(Solution(at, ()))
        return self._judged(found) or self.at_origin()

    def _is_angle(self, q: sp.Symbol) -> bool:
        return all(is_zero(x.xreplace({q: q + 2 * sp.pi}) - x) for x in self.balances)

    def _judged(self, found: list[Solution]) -> list[Rest]:
        rests = [rest for one in found if (rest := self._rest(one))]
        return sorted(rests, key=lambda rest: (rest.exists is not sp.true, _place(rest.at)))

    def _rest(self, solution: Solution) -> Rest | None:
        e, tidy = self.e, self.tidy
        point = {x: readable(tidy, value) for x, value in solution.values.items()}
        at = {q: point[q] for q in e.q if q in point}
        limits = [*solution.limits, *((self._at(row.value, point), True) for row in self._gaps())]
        limits += [
            (self._at(x, at), False)
            for x in self._radii
            if x.free_symbols & at.keys() and self._at(x, at) != 0
        ]
        exists = sp.And(*(positive(tidy, x, or_zero=closed) for x, closed in limits))
        fixed = [i for i, q in enumerate(e.q) if q not in at]
        linear = self._linearised(point)
        # At r = 0 an angle has no inertia, and a balance there is an artefact of the coordinates.
        inert = (
            linear.mass[i, i] != 0 or any(linear.held.col(i))
            for i in range(len(e.q))
            if i not in fixed
        )
        if exists is sp.false or not all(inert):
            return None
        return Rest(at, exists, self._stable(linear, fixed, point, exists), linear)

    @cached_property
    def _radii(self) -> list[sp.Expr]:
        """What cannot be negative: a coordinate declared so, or the r of an inertia m r²."""
        e = self.e
        radii = [q for q in e.q if e.thaw(q).is_positive]
        for inertia in self.terms.mass.diagonal():
            for base, power in inertia.as_powers_dict().items():
                slopes = [x for x in e.gradient(sp.S(base), e.q) if x != 0]
                if power == 2 and slopes == [1]:
                    radii.append(base)
        return radii

    def _gaps(self) -> list[Any]:
        rows = self.e.rows[: len(self.e.definition.contacts)]
        return [row for row in rows if not row.value.has(self.e.t)]

    def _stable(self, linear: Linearisation, fixed: list[int], point: Any, exists: Any) -> Any:
        e = self.e
        if any(matrix.has(e.t, sp.nan, sp.zoo, sp.DiracDelta, sp.Heaviside) for matrix in linear):
            return None
        # A coordinate that rolling ties to another moves with it, even if no force holds it.
        fixed = [i for i in fixed if not any(linear.held[k, i] for k in e.definition.rolling)]
        moving = [i for i in range(len(e.q)) if i not in fixed]
        state = {x: value.xreplace(self.numbers) for x, value in point.items()} | e.at_rest
        if not moving or self._is_corner(point) or meeting_resets(e, state | self.numbers):
            return None
        if any(steering(e).xreplace(e.at_rest)):  # a moving floor; see `SmallMotions.roots`
            return None
        verdict = stability(self.tidy, linear, fixed, exists)
        flat = not (any(linear.stiffness) or any(linear.damping) or linear.held.rows)
        if verdict is None and len(moving) == 1 and flat:
            return flat_stability(self.tidy, self.balances[moving[0]], e.q[moving[0]], point)
        return verdict

    def _is_corner(self, point: dict[Any, Any]) -> bool:
        """There the forces have no one slope."""
        shift = {q: q + point[q] for q in self.e.q if q in point}
        return any(any(True for _ in sides(x.xreplace(shift), self.e.q, {})) for x in self.balances)

    def _at(self, expr: Any, point: dict[Any, Any]) -> Any:
        return put(expr.xreplace(self.numbers), point)

    def _linearised(self, point: dict[Any, Any]) -> Linearisation:
        e, terms = self.e, self.terms
        loads = sp.Matrix(len(self.statics.multipliers), 1, self.statics.multipliers)
        forces = terms.forcing + self.statics.sliding.forces + terms.held.T * loads
        matrices = terms.mass, -e.jacobian(forces, e.v), -e.jacobian(forces, e.q), terms.held

        def there(entry: sp.Expr) -> sp.Expr:
            value = self._at(entry.xreplace(e.at_rest), point)
            if is_zero(value):
                return sp.S.Zero
            if value.is_number or value.has(sp.nan, sp.zoo):
                return value
            return self.tidy(value) if value.is_polynomial() else self.tidy.quotient(value)

        return Linearisation(*(matrix.applyfunc(there) for matrix in matrices))


def readable(tidy: Tidier, value: sp.Expr) -> sp.Expr:
    return value if value.is_number else shortest(tidy.quotient(value), value)


def _place(at: dict[Any, Any]) -> list[tuple[float, bool]]:
    """The nearest to zero first, and of two as near the positive."""
    values = [Trial().measure(x)[0] for x in at.values()]
    return [(round(abs(x), 9), (x.real or x.imag) < 0) for x in values]


def _wrapped(value: float, turns: bool) -> sp.Expr:
    value = (
        np.pi - (np.pi - value + 1e-9) % (2 * np.pi) + 1e-9 if turns and abs(value) > 3 else value
    )
    return sp.Float(value) if abs(value) > 1e-12 else sp.S.Zero


def _is_close(first: dict[Any, Any], second: dict[Any, Any]) -> bool:
    a, b = (np.array([*one.values()], float) for one in (first, second))
    return bool(np.allclose(a, b, rtol=1e-6, atol=1e-9))
