"""Motions in which some coordinates advance at constant rates, and the others stand still."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.roots import Unsolved, is_zero, solutions
from cradle_sym.models.system.algebra.trials import Trial
from cradle_sym.models.system.arguments import by_coordinate
from cradle_sym.models.system.definition import Definition
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.parameters import symbols_in
from cradle_sym.models.system.rolling import constraint_rows, tied_rates
from cradle_sym.models.system.statics import Statics


class State(NamedTuple):
    """What `at` gives, by coordinate."""

    places: dict[sp.Expr, sp.Expr]
    rates: dict[sp.Expr, sp.Expr]

    def new_symbols(self, definition: Definition, known: Any) -> set[sp.Expr]:
        """Such as the r₀ of a circular orbit. A plain equilibrium is fixed by the parameters."""
        if not (self.rates or definition.functions):
            return set()
        taken = {x.name for x in (*known, *definition.coords, definition.time)}
        found = symbols_in(*self.places.values(), *self.rates.values())
        return {x for x in found if x.name not in taken}


def checked_state(definition: Definition, at: Any) -> State:
    """A rate is named as q.diff(), or as "q'"."""
    places, rates = at, {}
    if isinstance(at, Mapping):
        places = {}
        for key, value in at.items():
            if isinstance(key, sp.Derivative) and key.variables == (definition.time,):
                rates[key.expr] = value
            elif isinstance(key, str) and key.endswith("'"):
                rates[key[:-1]] = value
            else:
                places[key] = value
    coords = definition.coords
    moving = {q: rate for q, rate in by_coordinate("at", rates, coords).items() if rate != 0}
    return State(by_coordinate("at", places, coords), moving)


def check_steady(e: Equations, rates: Mapping[sp.Symbol, sp.Expr]) -> None:
    for q, v in zip(e.q, e.v, strict=True):
        if v in rates and not _can_advance(e, q):
            raise InputError(
                f"at gives {q.name} a rate, but the equations of motion contain {q.name} itself, "
                "so they would change as it advances. Only a cyclic coordinate can move steadily."
            )


def _can_advance(e: Equations, q: sp.Symbol) -> bool:
    rolling = [constraint_rows(e)[k].rate for k in e.definition.rolling]
    terms = [*e.forcing, *e.mass, *e.constraint_jacobian, *rolling, *e.sliding_forces]
    return all(map(is_zero, e.jacobian(sp.Matrix(terms), [q])))


def rolled_rates(e: Equations, rates: dict[Any, Any], place: dict[Any, Any]) -> dict[Any, Any]:
    """The rates that were left out, and that rolling gives: a wheel that turns also advances."""
    if not (rates and e.definition.rolling):
        return {}
    others = [v for q, v in zip(e.q, e.v, strict=True) if v not in rates and _can_advance(e, q)]
    given = dict.fromkeys(e.q, sp.S.Zero) | place
    given |= {v: rates.get(v, sp.S.Zero) for v in e.v if v not in others}
    rows = [constraint_rows(e)[k] for k in e.definition.rolling]
    found = tied_rates([row._replace(rate=row.rate.xreplace(given)) for row in rows], others)
    values = {v: value.xreplace(e.at_rest) for v, value in found.items()}
    return {v: e.tidy(value) for v, value in values.items() if value != 0}


def tied_symbols(
    statics: Statics, at: Mapping[Any, Any], new: set[sp.Symbol]
) -> dict[sp.Symbol, sp.Expr]:
    """What the balance of forces makes of the new symbols: of a rate rather than a place."""
    e = statics.equations
    whole = sp.Tuple(*statics.balances)
    free = [q for q in e.q if q not in at]
    if statics.depends_on(*free):
        return {}  # the coordinates that are left out will be solved for
    balances = [x for x in whole.xreplace(dict.fromkeys(free, 0) | dict(at)) if not is_zero(x)]
    spare = len(balances) - len(statics.multipliers)
    names = [x for x in (*reversed([*statics.rates.values()]), *at.values()) if x in new]
    for start in range(len(names) if balances else 0):
        unknowns = names[start : start + max(spare, 1)]
        try:
            found = solutions(e.tidier(), balances, [*unknowns, *statics.multipliers], 8)
        except Unsolved:
            continue
        choices = [{x: one.values[x] for x in unknowns if x in one.values} for one in found]
        if choices := [one for one in choices if not any(x.is_zero for x in one.values())]:
            return min(choices, key=_misfits)
    return {}


def _misfits(values: dict[sp.Symbol, sp.Expr]) -> int:
    """How many have the other sign than their symbol, which is positive unless declared so."""
    sizes = ((x, Trial().measure(value)[0]) for x, value in values.items())
    return sum(((size.real or size.imag) < 0) != bool(x.is_negative) for x, size in sizes)
