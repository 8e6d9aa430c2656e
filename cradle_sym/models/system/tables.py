"""The tables in a system's formulas: where they cannot stand, and how they reach machine code."""

from collections.abc import Iterable, Sequence

import numpy as np
import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.definition import Definition
from cradle_sym.models.system.equations import Equations
from cradle_sym.quantities import Array
from cradle_sym.symbolic.interpolation import Bend, Slope, Table, Tabulated, tables_in


def tables_of(definition: Definition) -> list[Table]:
    return tables_in(*(expr for _, expr, _ in definition.expressions()))


def check_tables(e: Equations) -> None:
    """A table's slope jumps at each knot, so it has no second derivative."""
    if not tables_of(e.definition):
        return

    def refuse(kind: type, where: Iterable[sp.Expr], problem: str, *having: sp.Symbol) -> None:
        for part in sorted(sp.Tuple(*where).atoms(kind), key=str):
            if not having or part.has(*having):
                table = e.thaw(part.table(part.args[0]))
                raise InputError(problem.format(f"the slope of the table {table}"))

    held = e.rows[len(e.definition.contacts) :]
    refuse(
        Bend,
        [*e.applied],
        "a force holds the derivative of {}, which is infinite at each knot. Tabulate that second "
        "derivative itself, as with the acceleration of an earthquake.",
    )
    refuse(
        Bend,
        [*e.mass, *e.forcing, e.supplied_power],
        "an energy holds {}, which jumps at each knot and would take an infinite force. For a "
        "base that moves, use coordinates relative to it and tabulate its acceleration. For a "
        "track, give a Contact, or a smooth formula.",
    )
    refuse(
        Slope,
        [row.value for row in e.rows],
        "a gap or a constraint holds {}, which jumps at each knot and would move a body in no "
        "time. Tabulate that slope itself.",
    )
    refuse(
        Slope,
        [row.rate for row in held],
        "a constraint's rate holds {}, which jumps at each knot and would take an infinite force. "
        "Tabulate the rate in place of the position, or give a Contact or a stiff spring.",
    )
    refuse(
        Slope,
        [row.rate for row in e.slip_rows],
        "a slip holds {}, which jumps at each knot, so that nothing could stick across one. "
        "Tabulate the speed in place of the position.",
    )
    refuse(
        Slope,
        [*e.forcing],
        "a force holds {}, and so jumps with a velocity as dry friction does. Give the table "
        "as a force, and not in dissipation.",
        *e.v,
    )


def packed(p: Array, tables: Sequence[Table]) -> Array:
    """The parameters, where each table begins, and the tables."""
    if not tables:
        return p
    parts = [np.concatenate([[len(one.knots)], one.knots, one.values]) for one in tables]
    starts = len(p) + len(tables) + np.cumsum([0, *map(len, parts[:-1])])
    return np.concatenate([p, starts, *parts])


def as_given_functions(definition: Definition, names: dict[Table, str]) -> Definition:
    """For a page, where a table is a function that is not written out."""

    def function(part: Tabulated) -> sp.Expr:
        named, x = sp.Function(names[part.table], real=True), sp.Dummy("xi")
        if isinstance(part, Slope):
            return named(x).diff(x).subs(x, part.args[0])
        return named(*part.args) if part == part.table(*part.args) else part

    return definition.mapped(
        lambda expr: expr.replace(lambda x: isinstance(x, Tabulated), function)
    )
