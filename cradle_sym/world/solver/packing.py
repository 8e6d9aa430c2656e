"""Copying the chosen rows into their batches.

A lane that is empty in a layer repeats some row, with no mass and no impulse.
"""

from math import inf

from cradle_sym.runtime.lane_operators import Lanes, greater, joined
from cradle_sym.runtime.lanes import zeros
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.prefetching import prefetch
from cradle_sym.runtime.structs import LANES, Floats, Ints
from cradle_sym.world.solver.batches import (
    CHANGE,
    DEPTH,
    DIRECTION,
    ENTRY,
    FRICTION,
    IMPULSE,
    INVERSE,
    LAYER,
    LEAST,
    MASS,
    MOBILITY,
    ROWS,
    TANGENT_MASS,
    TARGET,
    columns,
    four,
    layout_of,
    set_entry,
    set_three,
    three,
)
from cradle_sym.world.vectors import dot
from cradle_sym.world.workspace import BILATERAL, Solver, Workspace

Four = tuple[int, int, int, int]
BATCHES_AHEAD = 3


@kernel
def pack(w: Workspace, part: int, whole: bool) -> None:
    """Or only the targets and the guesses, where the batches have the rest."""
    solver, rows, end = w.solver, w.rows, w.solver.end_batch[part]
    for batch in range(solver.first_entry[part], end):
        layout, coming = (
            layout_of(solver, batch),
            layout_of(solver, min(batch + BATCHES_AHEAD, end - 1)),
        )
        for level in range(layout[DEPTH]):
            own, index, (a, b, c, d) = (
                _rows_at(solver, layout, level),
                layout[LAYER] + level,
                four(layout, ROWS),
            )
            used = joined(
                1.0 * (a > level), 1.0 * (b > level), 1.0 * (c > level), 1.0 * (d > level)
            )
            if whole:
                _fetch(w, _rows_at(solver, coming, level))
                _pack_layer(w, solver.layers[index], own, used)
                if level == 0:
                    _pack_head(w, solver.heads[batch], own)
            set_entry(solver.layers[index], TARGET, _of_rows(rows.target, own))
            push, x, y, _ = columns(rows.impulse, own, 0)
            set_three(solver.impulses[index], IMPULSE, (push * used, x * used, y * used))
            set_three(solver.impulses[index], CHANGE, (zeros(), zeros(), zeros()))
            set_three(solver.impulses[index], DIRECTION, (zeros(), zeros(), zeros()))


@kernel
def _row_at(solver: Solver, layout: Ints, lane: int, level: int) -> int:
    return solver.chosen[layout[ENTRY + lane] + (level if level < layout[ROWS + lane] else 0)]


@kernel
def _rows_at(solver: Solver, layout: Ints, level: int) -> Four:
    a, b = _row_at(solver, layout, 0, level), _row_at(solver, layout, 1, level)
    return a, b, _row_at(solver, layout, 2, level), _row_at(solver, layout, 3, level)


@kernel
def _fetch(w: Workspace, own: Four) -> None:
    for lane in range(LANES):
        for column in range(0, 36, 8):
            prefetch(w.rows.jacobian[own[lane]], column)
        prefetch(w.rows.impulse[own[lane]], 0)


@kernel
def _of_rows(values: Floats, own: Four) -> Lanes:
    return joined(values[own[0]], values[own[1]], values[own[2]], values[own[3]])


@kernel
def _pack_layer(w: Workspace, layer: Floats, own: Four, used: Lanes) -> None:
    for side in range(2 if w.solver.displaces else 6):
        set_three(layer, 3 * side, columns(w.rows.jacobian, own, 6 * side + 2)[1:])
    mass = _of_rows(w.rows.normal_mass, own)
    set_entry(layer, MASS, mass * used)
    set_entry(layer, INVERSE, 1.0 / mass)
    set_entry(layer, TANGENT_MASS, _of_rows(w.rows.tangent_mass, own) * used)


@kernel
def _pack_head(w: Workspace, head: Floats, own: Four) -> None:
    for side in range(2 if w.solver.displaces else 6):
        set_three(head, 3 * side, columns(w.rows.jacobian, own, 6 * side)[:3])
    a, b = three(head, 0), three(head, 3)
    set_entry(head, MOBILITY, dot(a, a) + dot(b, b))
    set_entry(head, FRICTION, greater(_of_rows(w.rows.friction, own), 0.0))
    for lane in range(LANES):
        head[LANES * LEAST + lane] = -inf if w.rows.friction[own[lane]] == BILATERAL else 0.0
