"""A system's kernels: its generated functions, traced to tapes. `Kernels` says what each does."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from cradle_sym.engine.machine_code import trace_kernels
from cradle_sym.problem import Kernels
from cradle_sym.runtime import trigonometry
from cradle_sym.runtime.ldl import factorise, substitute
from cradle_sym.runtime.tape import Number, Pointer, Tape
from cradle_sym.symbolic.source import load_source
from cradle_sym.symbolic.table_source import name_in_code

MOST_UNROLLED = 3000  # steps to solve for the accelerations: a loop compiles sooner than more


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
def system_kernels(source: str, layout: Layout) -> Kernels:
    """`source` is without the numbers of its tables, so that its machine code serves any."""
    own = Path(__file__).read_bytes()
    return trace_kernels(
        "system", source, lambda: _tapes(source, layout), repr(layout).encode(), own
    )


def _tapes(source: str, layout: Layout) -> dict[str, list[Tape]]:
    formulas, n = vars(load_source(source)), layout.coordinates
    state = range(n)

    def call(name: str, moving: bool = True) -> tuple[Tape, Sequence[Any]]:
        tape = Tape()
        return tape, _traced(formulas, name, tape, layout, moving) if name in formulas else ()

    def split(names: Sequence[str], *sizes: int) -> list[Tape]:
        """The results of each go to the arguments after its index, so many to each."""
        tapes = []
        for tape, results in map(call, names):
            for argument, size in enumerate(sizes, 5):
                Pointer(tape, argument).write(results[:size])
                results = results[size:]
            tapes.append(tape)
        return tapes

    motion, (*terms, dissipated, supplied) = call("dynamics")
    outputs = Pointer(motion, 2).read(n), _solution(motion, terms, n), [dissipated], [supplied]
    for argument, values in enumerate(outputs, 6):
        Pointer(motion, argument).write(values)
    probe, probed = call("gaps")
    Pointer(probe, 6).write(probed[: len(layout.places)], layout.places)
    Pointer(probe, 7).write(probed[len(layout.places) :], layout.places)
    mass, lower = call("mass_triangle" if layout.rows else "", moving=False)
    Pointer(mass, 5).write(lower, [i * n + j for i in state for j in range(i + 1) if lower])
    energy, energies = call("energies")
    Pointer(energy, 4).write(energies)
    return {
        "motion": [motion],
        "probe": [probe],
        "row": split(layout.rows, n, 3) or [Tape()],
        "mass": [mass],
        "energy": [energy],
        "grip": split(layout.grips, 2) or [Tape()],
        "react": split(layout.resets, 2 * n, 1) or [Tape()],
    }


def _traced(
    formulas: dict[str, Any], name: str, tape: Tape, layout: Layout, moving: bool
) -> Sequence[Any]:
    """Call a generated function with the arguments t, q, v, p, or unless `moving` t, q, p."""
    n, p = layout.coordinates, Pointer(tape, 3 if moving else 2)

    def reader(function: str) -> Any:
        return lambda x, start: tape.record("reading", x, start, detail=(function, p.argument))

    stand_ins = {
        "where": lambda *operands: tape.record("where", *operands),
        "sin": lambda x: trigonometry.sin(tape.number(x)),
        "cos": lambda x: trigonometry.cos(tape.number(x)),
        "_value": reader("table_value"),
        "_slope": reader("table_slope"),
        **{name_in_code(k): p[layout.parameters + k] for k in range(layout.tables)},
    }
    function = FunctionType(formulas[name].__code__, formulas | stand_ins)
    v = Pointer(tape, 2).read(n) if moving else [tape.number(0.0)] * n
    t, q = tape.record("argument", detail=0), Pointer(tape, 1).read(n)
    return list(function(t, *q, *v, *p.read(layout.parameters)))


def _solution(tape: Tape, terms: Sequence[Any], n: int) -> list[Number]:
    """The accelerations, from the lower triangle of the mass matrix and the forces."""
    entries, before = map(tape.number, terms), len(tape.steps)
    matrix: Any = [next(entries) if j <= i else None for i in range(n) for j in range(n)]
    x: Any = list(entries)
    coupled = sum(entry is not None and entry.value != 0 for entry in matrix)
    if coupled <= MOST_UNROLLED:
        factorise(matrix, n)
        substitute(matrix, n, x)
    if coupled <= MOST_UNROLLED and len(tape.steps) - before <= MOST_UNROLLED:
        return list(x)
    solved = tape.record("solution", *terms, detail=("solve_symmetric", n))
    return [tape.record("item", solved, detail=i) for i in range(n)]
