"""Rows side by side in the lanes of a vector.

The lanes of a batch share no body that moves, and each body meets its rows in their given order.
So a sweep of the batches is the very sweep that would take the rows one by one. That order
matters: by colours instead, a large pyramid moves sixty times as far. But in a tower or a chain it
leaves the lanes empty, so a short one, which has sweeps to spare, is taken in turns.

Where most pairs have several points, a lane holds all the rows of a pair, in the batch's layers.
They share their bodies and their directions, so those are loaded once, from the batch's head.
A part's batches and layers are numbered from its first entry in the queue.
"""

from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.lane_operators import Lanes, transposed
from cradle_sym.runtime.lanes import load, store, zeros
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Floats, Ints, Table
from cradle_sym.world.solver.parts import FIXED, NOWHERE
from cradle_sym.world.workspace import BATCH_INTEGERS, BILATERAL, Solver, Workspace

# A head and a layer begin with 18 entries of the Jacobian: for each direction, three for each body.
FRICTION, LEAST, MOBILITY = range(18, 21)  # of a head, whose entries are for translation
MASS, TANGENT_MASS, TARGET, INVERSE = range(18, 22)  # of a layer, whose entries are for spin
IMPULSE, CHANGE, DIRECTION = 0, 3, 6  # of a layer's row of `impulses`
# A batch's integers: for each lane its two bodies, to read and to write, and its rows in the queue.
READ, WRITE, ENTRY, ROWS = 0, 8, 16, 20
FILLED, ONWARD, LAYER, DEPTH = range(24, BATCH_INTEGERS)
FEW = 256  # rows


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
def set_three(batch: Floats, at: int, lanes: Lanes) -> None:
    set_entry(batch, at, lanes[0])
    set_entry(batch, at + 1, lanes[1])
    set_entry(batch, at + 2, lanes[2])


@kernel
def layout_of(solver: Solver, batch: int) -> Ints:
    return tail(solver.layout, BATCH_INTEGERS * batch)


@kernel
def four(values: Ints, at: int) -> tuple[int, int, int, int]:
    return values[at], values[at + 1], values[at + 2], values[at + 3]


@kernel
def columns(table: Table, rows: tuple[int, int, int, int], column: int) -> Lanes:
    a, b, c, d = table[rows[0]], table[rows[1]], table[rows[2]], table[rows[3]]
    return transposed(load(a, column), load(b, column), load(c, column), load(d, column))


@kernel
def gather(table: Table, layout: Ints, side: int) -> Lanes:
    """The velocity and the spin of one body of each lane."""
    places = four(layout, READ + LANES * side)
    x, y, z, _ = columns(table, places, 0)
    return (x, y, z), columns(table, places, LANES)[:3]


@kernel
def scatter(table: Table, layout: Ints, side: int, linear: Lanes, spin: Lanes) -> None:
    front = transposed(linear[0], linear[1], linear[2], zeros())
    back = transposed(spin[0], spin[1], spin[2], zeros())
    for k in range(LANES):
        body = table[layout[WRITE + LANES * side + k]]
        store(body, 0, front[k])
        store(body, LANES, back[k])


@kernel
def arrange(w: Workspace, part: int) -> None:
    solver, first = w.solver, w.solver.first_entry[part]
    layer = first
    _place_rows(w, part, False)
    if 2 * LANES < solver.count <= FEW and part == 0:
        lanes = 0
        for batch in range(solver.end_batch[0]):
            lanes += layout_of(solver, batch)[FILLED]
        if 2 * solver.end_batch[0] > lanes:
            for place in range(solver.enrolled):
                solver.ready[place] = solver.turn[place] = 0
            _place_rows(w, part, True)
    for batch in range(first, solver.end_batch[part]):
        layout = layout_of(solver, batch)
        layout[LAYER], layer = layer, layer + layout[DEPTH]


@kernel
def _place_rows(w: Workspace, part: int, in_turns: bool) -> None:
    """In a turn, each body has the rows of one pair at most."""
    solver, queue, ends, turn = w.solver, w.solver.queue, w.solver.ends, 0
    first, end = solver.first_entry[part], solver.first_entry[part + 1]
    ready, batches = solver.ready if part < solver.parts else solver.seam_ready, first
    while first < end:
        at, left, turn, last, placed = first, first, turn + 1, (FIXED, FIXED), True
        while at < end:
            k, rows = queue[at], 1
            a, b = ends[2 * k], ends[2 * k + 1]
            while rows < solver.depth and at + rows < end and _continues(w, k, queue[at + rows]):
                rows += 1
            if in_turns and (a, b) != last:
                placed, last = max(solver.turn[a], solver.turn[b]) < turn, (a, b)
                if placed:
                    solver.turn[a], solver.turn[b], solver.turn[FIXED] = turn, turn, 0
            if placed:
                batch = _with_room(
                    solver, max(ready[a], ready[b], solver.first_entry[part]), batches
                )
                if batch == batches:
                    _open(layout_of(solver, batch), batch, k)
                    batches += 1
                ready[a or b] = ready[b or a] = batch + 1  # a fixed body is always ready
                _seat(layout_of(solver, batch), k, rows, a, b)
            else:
                for other in range(at, at + rows):
                    queue[left], left = queue[other], left + 1
            at += rows
        end = left
    solver.end_batch[part] = batches


@kernel
def _continues(w: Workspace, k: int, other: int) -> bool:
    """Whether two of the chosen rows are points of one contact."""
    rows, row, following = w.rows, w.solver.chosen[k], w.solver.chosen[other]
    same = rows.first[row] == rows.first[following] and rows.second[row] == rows.second[following]
    return same and rows.friction[row] != BILATERAL


@kernel
def _with_room(solver: Solver, start: int, end: int) -> int:
    """The first batch from `start` on that has room. A full one points past others that are."""
    batch = start
    while batch < end and layout_of(solver, batch)[FILLED] == LANES:
        batch = layout_of(solver, batch)[ONWARD]
    while start < batch:
        layout = layout_of(solver, start)
        start, layout[ONWARD] = layout[ONWARD], batch
    return batch


@kernel
def _open(layout: Ints, batch: int, k: int) -> None:
    layout[FILLED], layout[ONWARD], layout[DEPTH] = 0, batch + 1, 1
    for lane in range(2 * LANES):
        layout[READ + lane], layout[WRITE + lane] = FIXED, NOWHERE
    for lane in range(LANES):
        layout[ENTRY + lane], layout[ROWS + lane] = k, 0


@kernel
def _seat(layout: Ints, k: int, rows: int, a: int, b: int) -> None:
    lane = layout[FILLED]
    layout[ENTRY + lane], layout[ROWS + lane] = k, rows
    layout[READ + lane], layout[READ + LANES + lane] = a, b
    layout[WRITE + lane], layout[WRITE + LANES + lane] = max(a, NOWHERE), max(b, NOWHERE)
    layout[FILLED], layout[DEPTH] = lane + 1, max(layout[DEPTH], rows)


@kernel
def find_seats(solver: Solver) -> None:
    """Where each chosen row's impulse lies: `LANES` times its layer, plus its lane."""
    for part in range(solver.parts + (solver.parts > 1)):
        for batch in range(solver.first_entry[part], solver.end_batch[part]):
            layout = layout_of(solver, batch)
            for lane in range(LANES):
                for level in range(layout[ROWS + lane]):
                    solver.seat[layout[ENTRY + lane] + level] = (
                        LANES * (layout[LAYER] + level) + lane
                    )
