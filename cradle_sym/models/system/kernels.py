"""A system as a `Mechanism`: which of its generated functions gives what."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from cradle_sym.symbolic.table_source import name_in_code
from cradle_sym.tapes import layout
from cradle_sym.tapes.layout import Values, Vector
from cradle_sym.tapes.mechanism import Mechanism


class Layout(NamedTuple):
    """Which generated function is which, and what they take."""

    coordinates: int
    parameters: int
    tables: int  # the parameters are followed by where each of these begins
    places: tuple[int, ...]  # of the contacts and constraints among the engine's rows
    rows: tuple[str, ...]
    grips: tuple[str, ...]
    resets: tuple[str, ...]


@cache  # code is never unloaded, so forgetting it would free nothing
def system_mechanism(source: str, own: Layout) -> Mechanism:
    """`source` is without the numbers of its tables, so that its machine code serves any."""
    values = layout.Layout((("values", own.parameters), ("starts", own.tables)))
    key, n = (repr(own).encode(), Path(__file__).read_bytes()), own.coordinates
    return Mechanism("system", lambda: (source, {}), values, n, n, 1, partial(_functions, own), key)


def _functions(own: Layout, formulas: dict[str, Any]) -> dict[str, Any]:
    n, contacts = own.coordinates, len(own.places)

    def call(name: str, t: Any, q: Vector, v: Vector, p: Values) -> Vector:
        def reading(function: str, x: Any, start: Any) -> Any:
            return p.tape.record("reading", x, start, detail=function)

        formulas.update({name_in_code(k): start for k, start in enumerate(p.starts)})
        formulas.update(_value=partial(reading, "table_value"))
        formulas.update(_slope=partial(reading, "table_slope"))
        return list(formulas[name](t, *q, *v, *p.values)) if name in formulas else []

    def motion(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
        *terms, dissipated, supplied = call("dynamics", t, q, v, p)
        return v, p.tape.solve(terms[:-n], terms[-n:]), dissipated, supplied

    def gaps(*state: Any) -> Vector:
        found, order = call("gaps", *state), sorted(range(contacts), key=own.places.__getitem__)
        return [found[k] for k in order], [found[contacts + k] for k in order]

    def split(names: Sequence[str], size: int, *state: Any) -> Vector:
        return [(found[:size], found[size:]) for found in (call(name, *state) for name in names)]

    events = own.rows[len(own.rows) - len(own.resets) :]
    functions = {
        "motion": motion,
        "energy": partial(call, "energies"),
        "gaps": gaps,
        "whens": lambda *state: [call(name, *state)[n] for name in events],
        "rows": partial(split, own.rows, n),
        "grips": lambda *state: [call(name, *state) for name in own.grips],
        "resets": partial(split, own.resets, 2 * n),
    }
    if own.rows:
        functions["mass"] = lambda t, q, p: call("mass_triangle", t, q, [0.0] * n, p)
    return functions
