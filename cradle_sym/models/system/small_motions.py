"""A system's small motions about an equilibrium, and their normal modes."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.arguments import by_coordinate, checked_definition
from cradle_sym.models.system.definition import check_specified
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.equilibrium import Equilibrium, exact_equilibrium, numeric_equilibrium
from cradle_sym.models.system.modes import (
    exact_roots,
    exact_shapes,
    exact_squares,
    free_basis,
    grows,
    numeric_modes,
    numeric_roots,
)
from cradle_sym.models.system.parameters import name_of, symbols_in
from cradle_sym.models.system.rolling import exact_steered_roots, numeric_steered_roots, steering
from cradle_sym.models.system.series import expanded
from cradle_sym.models.system.sliding import SteadySliding
from cradle_sym.models.system.stability import (
    Linearisation,
    is_passive,
    is_symmetric,
    meeting_resets,
)
from cradle_sym.models.system.statics import Statics
from cradle_sym.models.system.steady_motion import (
    check_steady,
    checked_state,
    rolled_rates,
    tied_symbols,
)
from cradle_sym.models.system.values import checked_values

TYPED = 1e-4  # by which a value that follows from the others may miss it
_IGNORED = (
    "natural_frequencies leaves out the symmetric part of C, the friction, and here that {}. "
    "Read eigenvalues() instead, which counts every force."
)
_BETWEEN = (
    "The eigenvalues hold between events. Event {} resets even the smallest motion, so they do not "
    "decide whether it is stable. Simulate it, and read run.events."
)


@dataclass(frozen=True, eq=False)
class SmallMotions:
    """The equations of `source`, expanded about an equilibrium. They keep its parameters.

    About a steady motion, `rates` has those that are not zero, as they were given, and `tied`
    the value that the balance of forces gives to a symbol among them. Dry friction that slides on
    there has become one of the forces. Any other is kept, as contacts and events are.
    """

    equations: Equations
    equilibrium: dict[sp.Expr, sp.Expr]
    source: Equations
    values: dict[str, float] | None  # at which the equilibrium was found in numbers
    moves_with_parameters: bool
    rates: dict[sp.Expr, sp.Expr]
    tied: dict[sp.Expr, sp.Expr]
    loads: tuple[sp.Expr, ...]  # the multipliers there
    sliding: SteadySliding  # in the plain symbols of `source`

    @cached_property
    def matrices(self) -> Linearisation:
        """In plain symbols."""
        e, tidy = self.equations, self.equations.tidier()
        raw = e.mass, -e.forcing.jacobian(e.v), -e.forcing.jacobian(e.q)
        M, C, K = (e.tidy(matrix).applyfunc(tidy.oriented) for matrix in raw)
        return Linearisation(M, C, K, e.constraint_jacobian)

    @cached_property
    def steering(self) -> sp.Matrix:
        return self.equations.tidy(steering(self.equations))

    def frequencies(self, parameters: Mapping[Any, Any] | None) -> Any:
        """Warns if the friction that they leave out decides whether the motion is stable."""
        e, exact = self.equations, self._is_exact(parameters)
        if not exact or not (e.used or e.functions):
            frequencies = self.numeric_modes(parameters)[0]
            seems = grows(np.append(1j * frequencies, -1j * frequencies))
            if not self.matrices.damping.has(e.t) and seems != grows(self._roots(parameters)):
                verdict = "stable" if seems else "unstable"
                warnings.warn(_IGNORED.format(f"decides: the motion is {verdict}"), stacklevel=3)
            if not exact:
                return frequencies
        tidy, (M, C, K, _) = e.tidier(), self._along_basis()
        if e.used and any(C + C.T):
            plain = is_symmetric(C) and is_symmetric(K) and is_passive(tidy, C) is not sp.false
            if not plain:
                warnings.warn(_IGNORED.format("may decide the stability"), stacklevel=3)
        return [e.thaw(sp.sqrt(square)) for square in exact_squares(tidy, M, (C - C.T) / 2, K)]

    def shapes(self, parameters: Mapping[Any, Any] | None) -> Any:
        if not self._is_exact(parameters):
            return self.numeric_modes(parameters)[1]
        e, (M, C, K, basis) = self.equations, self._along_basis()
        tidy, G = e.tidier(), (C - C.T) / 2
        return e.thaw(exact_shapes(tidy, M, G, K, basis, exact_squares(tidy, M, G, K)))

    def roots(self, parameters: Mapping[Any, Any] | None) -> Any:
        e = self.equations
        if e.definition.frictions:
            raise InputError(
                "dry friction jumps where its slip is zero, so the motion there is no sum of "
                "exponentials and has no eigenvalues. Use natural_frequencies, which leaves "
                "friction out, or leave frictions out of the system."
            )
        if meeting := meeting_resets(e, {e.freeze(q): e.freeze(x) for q, x in self.state.items()}):
            warnings.warn(_BETWEEN.format(meeting[0] + 1), stacklevel=3)
        if not self._is_exact(parameters) or not (e.used or e.functions):
            return self._roots(parameters)
        if any(self.steering):
            matrices = [*self._constant(damped=True), self.steering]
            return list(map(e.thaw, exact_steered_roots(e.tidier(), matrices)))
        return list(map(e.thaw, exact_roots(e.tidier(), *self._along_basis(damped=True)[:3])))

    @property
    def state(self) -> dict[sp.Expr, sp.Expr]:
        """The rates, and the coordinates that do not advance."""
        time = self.equations.definition.time
        places = {q: x for q, x in self.equilibrium.items() if q not in self.rates}
        return places | {q.diff(time): self.rates.get(q, sp.S.Zero) for q in self.equilibrium}

    def _roots(self, parameters: Mapping[Any, Any] | None) -> Any:
        matrices = self._constant(damped=True)
        if any(self.steering):
            return numeric_steered_roots(*self._arrays(parameters, [*matrices, self.steering]))
        return numeric_roots(*self._arrays(parameters, matrices))

    def _is_exact(self, parameters: Mapping[Any, Any] | None) -> bool:
        """Without values the answer is in symbols, unless all is decimals with damping."""
        e = self.equations
        decimal = not (e.used or e.functions) and any(x.has(sp.Float) for x in self.matrices)
        return (
            parameters is None
            and self.values is None
            and not (decimal and any(self.matrices.damping))
        )

    def numeric_modes(self, parameters: Mapping[Any, Any] | None) -> tuple[Any, Any]:
        M, C, K, held = self._arrays(parameters, self._constant(damped=False))
        return numeric_modes(M, (C - C.T) / 2, K, held)

    def _constant(self, damped: bool) -> Linearisation:
        """Unless it is `damped`, friction that varies with time is left out."""
        e, (M, C, K, held) = self.equations, self.matrices
        if any(self.steering) and not damped:
            raise InputError(
                "a displacement steers this rolling motion, so it has no normal modes. Use "
                "eigenvalues, whose imaginary parts are its frequencies."
            )
        if C.has(e.t) and not damped:
            C = e.tidy(C - C.T) / 2
        if any(matrix.has(e.t) for matrix in (M, C, K, held)):
            raise InputError(
                "M, C or K varies with time, so the system has no natural frequencies. "
                "Leave out the part that is driven."
            )
        return Linearisation(M, C, K, held)

    def _along_basis(self, damped: bool = False) -> tuple[sp.Matrix, ...]:
        """M, C and K along the free directions, and those directions."""
        *matrices, held = self._constant(damped)
        basis = free_basis(held)
        return *(
            self.equations.tidy(basis.T * x * basis) if held.rows else x for x in matrices
        ), basis

    def _arrays(self, parameters: Mapping[Any, Any] | None, matrices: Any) -> list[Any]:
        e = self.equations
        values = dict(zip(e.p, self.checked_values(parameters, self.values).values(), strict=True))
        return [np.array(x.xreplace(values), float).reshape(x.shape) for x in matrices]

    def checked_values(self, given: Any, known: Any = None) -> dict[str, float]:
        """Those that linearising has removed may be given, but need not be."""
        e = self.equations
        check_specified(e.definition)
        unused = {name_of(p): 0.0 for p in e.parameters if p not in e.used}
        values = checked_values(e.parameters, given, unused | (known or self.values or {}))
        numbers = {p: sp.Float(values[name_of(p)]) for p in e.parameters}
        for symbol, formula in self.tied.items():
            name, value = name_of(symbol), formula.xreplace(numbers)
            if not value.is_real:
                raise InputError(f"there is no such steady motion: {name} = {formula} is not real.")
            named = name in map(name_of, given or ())
            if named and not math.isclose(values[name], value, rel_tol=TYPED):
                raise InputError(
                    f"{name} is {values[name]:g}, but the motion is steady only at {name} = "
                    f"{formula} = {float(value):g}. Leave {name} out, to have it worked out."
                )
            values[name] = float(value)
        given_values = dict(zip(self.source.p, map(sp.Float, values.values()), strict=False))
        for name, slip in self.sliding.slips.items():
            if slip.xreplace(given_values).is_zero_matrix:
                raise InputError(
                    f"{name} was linearised as it slides, but with these values its slip is zero. "
                    "Give them to linearize as parameters."
                )
        if self.values is not None and values != self.values and self.moves_with_parameters:
            raise InputError(
                "this equilibrium was found in numbers, and holds only for the parameters that "
                "it was found with. Call linearize again with the new ones."
            )
        return values


def small_motions(
    e: Equations, at: Any, near: Any, parameters: Any, earlier: SmallMotions | None
) -> SmallMotions:
    """With `parameters` the equilibrium is found in numbers. `earlier` gave a linear `e`."""
    state = checked_state(e.definition, at)
    if new := state.new_symbols(e.definition, e.parameters):
        e = Equations(e.definition, [*e.parameters, *new], e.written)
    at, near = _place(e, "at", state.places), _place(e, "near", near)
    rates = {e.v[e.q.index(q)]: rate for q, rate in _place(e, "at", state.rates).items()}
    check_steady(e, rates)
    rolled = rolled_rates(e, rates, near | at)
    rates |= rolled
    tied = tied_symbols(Statics(e, rates), at, {*map(e.freeze, new)}) if new else {}
    at = {q: x.xreplace(tied) for q, x in at.items()}
    statics, numbers = Statics(e, {v: x.xreplace(tied) for v, x in rates.items()}), {}
    if parameters is None or tied:
        rest, values = exact_equilibrium(statics, at, near), None
    else:
        check_specified(e.definition)
        check = (
            earlier.checked_values if earlier and not new else partial(checked_values, e.parameters)
        )
        values = check(parameters)
        numbers = dict(zip(e.p, map(sp.Float, values.values()), strict=True))
        statics = Statics(e, statics.rates, numbers) if statics.sliding.slips else statics
        rest = numeric_equilibrium(statics, at, near, numbers)
    kept = {"coords": e.definition.coords, "title": e.definition.title}
    parts = kept | expanded(statics, rest, numbers) | {"point_forces": (), "meanings": None}
    definition = checked_definition(parts)._replace(notes=e.definition.notes)
    equations = Equations(definition, e.parameters, e.written)
    equations.check()
    motions = SmallMotions(
        equations,
        equilibrium={e.thaw(q): e.thaw(rest.q[q]) for q in e.q},
        source=earlier.source if earlier and not new else e,
        values=values,
        moves_with_parameters=values is not None and not _holds_for_all(statics, rest),
        rates=state.rates | {e.thaw(v).expr: e.thaw(x) for v, x in rolled.items()},
        tied={e.thaw(x): e.thaw(value) for x, value in tied.items()},
        loads=tuple(map(e.thaw, rest.multipliers)),
        sliding=statics.sliding,
    )
    if tied and parameters is not None:
        return replace(motions, values=motions.checked_values(parameters))
    return motions


def _holds_for_all(statics: Statics, rest: Equilibrium) -> bool:
    """Whether an equilibrium that was found in numbers is one whatever the parameters."""
    try:
        exact_equilibrium(statics, rest.q, {})
    except InputError:
        return False
    return not statics.multipliers


def _place(e: Equations, field: str, given: Any) -> dict[Any, Any]:
    place = {}
    for q, value in by_coordinate(field, given, e.definition.coords).items():
        if not symbols_in(value) <= set(e.parameters):
            raise InputError(
                f"{field} puts {q.name} at {value}, but that may hold only numbers and the "
                "system's parameters."
            )
        place[e.freeze(q)] = e.freeze(value)
    return place
