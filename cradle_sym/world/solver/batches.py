"""Rows side by side in the lanes of a vector.

The rows of a batch share no body that moves, and each body meets its rows in their given order.
So a sweep of the batches is the very sweep that would take the rows one by one. That order
matters: by colours instead, a large pyramid moves sixty times as far. But in a tower or a chain it
leaves the lanes empty, so a short one, which has sweeps to spare, is taken in turns.
"""

from math import inf

from cradle_sym.runtime.lane_operators import Lanes, greater, joined, transposed
from cradle_sym.runtime.lanes import load, store, zeros
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Floats, Ints, Table
from cradle_sym.world.vectors import STILL, get_six, put_six
from cradle_sym.world.workspace import BATCH_INTEGERS, BILATERAL, Solver, Workspace

# Where a batch has its numbers, after the 36 entries of the Jacobian.
MASS, TANGENT_MASS, FRICTION, TARGET, LEAST, INVERSE = range(36, 42)
IMPULSE, CHANGE, DIRECTION = 42, 45, 48
# And its integers: for each lane the row and its two bodies, to read and to write.
ROW, READ, WRITE, FILLED, ONWARD = 0, 4, 12, 20, 21
INTEGERS = BATCH_INTEGERS
FEW = 256  # rows
FIXED, NOWHERE = 0, 1  # rows of `search`: one that stays zero, and one that is never read


@kernel
def entry(batch: Floats, at: int) -> Lanes:
    return load(batch, LANES * at)


@kernel
def set_entry(batch: Floats, at: int, lanes: Lanes) -> None:
    store(batch, LANES * at, lanes)


@kernel
def three(batch: Floats, at: int) -> Lanes:
    return entry(batch, at), entry(batch, at + 1), entry(batch, at + 2)


@kernel
def set_three(batch: Floats, at: int, x: Lanes, y: Lanes, z: Lanes) -> None:
    set_entry(batch, at, x)
    set_entry(batch, at + 1, y)
    set_entry(batch, at + 2, z)


@kernel
def six(batch: Floats, at: int) -> Lanes:
    return three(batch, at) + three(batch, at + 3)


@kernel
def _columns(table: Table, rows: Ints, at: int, column: int) -> Lanes:
    a, b, c, d = table[rows[at]], table[rows[at + 1]], table[rows[at + 2]], table[rows[at + 3]]
    return transposed(load(a, column), load(b, column), load(c, column), load(d, column))


@kernel
def gather(solver: Solver, index: int, side: int, column: int) -> Lanes:
    """Six columns of `search`, for one body of each of a batch's rows."""
    at = INTEGERS * index + READ + LANES * side
    rest = _columns(solver.search, solver.layout, at, column + 4)
    return _columns(solver.search, solver.layout, at, column) + rest[:2]


@kernel
def scatter(solver: Solver, index: int, side: int, z: Lanes) -> None:
    at = INTEGERS * index + WRITE + LANES * side
    front, back = transposed(z[0], z[1], z[2], z[3]), transposed(z[4], z[5], zeros(), zeros())
    for k in range(LANES):
        body = solver.search[solver.layout[at + k]]
        store(body, 0, front[k])
        store(body, 4, back[k])


@kernel
def _enrol(w: Workspace, i: int, velocity: Table) -> int:
    """A body's row of `search`."""
    solver = w.solver
    if i >= w.bodies.moving:
        return FIXED
    if solver.seen[i] != solver.stamp:
        place = solver.enrolled
        solver.seen[i], solver.place[i], solver.enrolled = solver.stamp, place, place + 1
        solver.bodies[place], solver.ready[place], solver.turn[place] = i, 0, 0
        put_six(solver.search[place], 0, get_six(velocity[i], 0))
        put_six(solver.search[place], 16, STILL)
        put_six(solver.search[place], 24, get_six(w.bodies.previous[i], 0))
    return solver.place[i]


@kernel
def arrange(w: Workspace, velocity: Table) -> None:
    solver = w.solver
    _place_rows(w, velocity, False)
    if 2 * LANES < solver.count <= FEW and 2 * solver.batch_count > solver.count:
        _place_rows(w, velocity, True)
    for index in range(solver.batch_count):
        _pack(w, index)


@kernel
def _place_rows(w: Workspace, velocity: Table, in_turns: bool) -> None:
    """In a turn, each body has the rows of one pair at most."""
    solver, left, turn = w.solver, w.solver.count, 0
    solver.stamp, solver.enrolled, solver.batch_count = solver.stamp + 1, 2, 0
    while left:
        count, left, turn, last, placed = left, 0, turn + 1, (FIXED, FIXED), False
        for k in range(count):
            row = solver.chosen[k] if turn == 1 else solver.waiting[k]
            a, b = _enrol(w, w.rows.first[row], velocity), _enrol(w, w.rows.second[row], velocity)
            if (a, b) != last:
                placed = not in_turns or max(solver.turn[a], solver.turn[b]) < turn
            if placed:
                solver.turn[a], solver.turn[b], solver.turn[FIXED] = turn, turn, 0
                _place(solver, row, a, b)
            else:
                solver.waiting[left], left = row, left + 1
            last = a, b


@kernel
def _place(solver: Solver, row: int, a: int, b: int) -> None:
    """In the first batch that has room, after those of its bodies' earlier rows."""
    layout, index = solver.layout, _with_room(solver, max(solver.ready[a], solver.ready[b]), row)
    solver.ready[a], solver.ready[b], solver.ready[FIXED] = index + 1, index + 1, 0
    at = INTEGERS * index + layout[INTEGERS * index + FILLED]
    layout[at + ROW], layout[at + READ], layout[at + READ + LANES] = row, a, b
    layout[at + WRITE], layout[at + WRITE + LANES] = max(a, NOWHERE), max(b, NOWHERE)
    layout[INTEGERS * index + FILLED] += 1


@kernel
def _with_room(solver: Solver, start: int, row: int) -> int:
    """A full batch points onward, past others that are full."""
    layout, index = solver.layout, start
    while index < solver.batch_count and layout[INTEGERS * index + FILLED] == LANES:
        index = layout[INTEGERS * index + ONWARD]
    while start < index:
        at = INTEGERS * start + ONWARD
        start, layout[at] = layout[at], index
    if index == solver.batch_count:
        solver.batch_count, at = index + 1, INTEGERS * index
        layout[at + FILLED], layout[at + ONWARD] = 0, index + 1
        for k in range(2 * LANES):
            layout[at + READ + k], layout[at + WRITE + k] = FIXED, NOWHERE
        for k in range(LANES):
            layout[at + ROW + k] = row
    return index


@kernel
def _of_rows(values: Floats, rows: Ints, at: int) -> Lanes:
    a, b, c, d = rows[at], rows[at + 1], rows[at + 2], rows[at + 3]
    return joined(values[a], values[b], values[c], values[d])


@kernel
def _pack(w: Workspace, index: int) -> None:
    """An empty lane has the first one's row, between fixed bodies and with no mass or impulse."""
    solver, rows, layout = w.solver, w.rows, w.solver.layout
    batch, at, filled = solver.batches[index], INTEGERS * index, layout[INTEGERS * index + FILLED]
    for column in range(0, 12 if solver.displaces else 36, LANES):
        columns = _columns(rows.jacobian, layout, at, column)
        for k in range(LANES):
            set_entry(batch, column + k, columns[k])
    used = joined(1.0, 1.0 * (filled > 1), 1.0 * (filled > 2), 1.0 * (filled > 3))
    mass, friction = _of_rows(rows.normal_mass, layout, at), _of_rows(rows.friction, layout, at)
    set_entry(batch, MASS, mass * used)
    set_entry(batch, INVERSE, 1.0 / mass)
    set_entry(batch, TANGENT_MASS, _of_rows(rows.tangent_mass, layout, at))
    set_entry(batch, FRICTION, greater(friction, 0.0))
    set_entry(batch, TARGET, _of_rows(rows.target, layout, at))
    for k in range(LANES):
        batch[LANES * LEAST + k] = -inf if rows.friction[layout[at + k]] == BILATERAL else 0.0
    push, x, y, _ = _columns(rows.impulse, layout, at, 0)
    set_three(batch, IMPULSE, push * used, x * used, y * used)
    set_three(batch, CHANGE, zeros(), zeros(), zeros())
    set_three(batch, DIRECTION, zeros(), zeros(), zeros())
