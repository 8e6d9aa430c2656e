"""A problem's bodies, and the parts of a large problem that threads can sweep at the same time.

The rows are cut into equal runs, as many as their number alone decides. A body belongs to the first
part that has a row of it. A row with a body of an earlier part lies in the seam, which is swept
after all the parts. So most rows keep their order, and no result depends on the threads.
"""

from cradle_sym.runtime.lane_operators import joined
from cradle_sym.runtime.lanes import store
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Table
from cradle_sym.world.vectors import Six, get
from cradle_sym.world.workspace import BILATERAL, MOST_PARTS, POINTS, Workspace

FIXED, NOWHERE, FIRST = 0, 1, 2  # places: one that stays zero, one never read, the first body's
SPLIT, FURTHER = 2048, 4  # rows for two parts, and how many times more for twice as many parts
WIDEST_SEAM = 0.3  # of the rows. Bodies that are numbered at random make it wider.
DEEP = 2.3  # rows for each pair, from which on it pays to keep a pair's rows in one lane


@kernel
def is_as_before(w: Workspace) -> bool:
    """Whether the batches still hold just the chosen rows. If not, they are about to."""
    solver = w.solver
    same = solver.count == solver.packed_count and w.rows.version == solver.packed_version
    for k in range(solver.count):
        same &= solver.packed[k] == solver.chosen[k]
        solver.packed[k] = solver.chosen[k]
    solver.packed_count = solver.count if same or not solver.displaces else 0
    solver.packed_version = w.rows.version
    return same


@kernel
def divide(w: Workspace) -> None:
    solver, parts, enough = w.solver, 1, SPLIT
    while solver.count >= enough and parts < MOST_PARTS:
        parts, enough = 2 * parts, FURTHER * enough
    while not _divided(w, parts):
        parts //= 2


@kernel
def _divided(w: Workspace, parts: int) -> bool:
    """List the rows of each part in `queue`, and after them those of the seam."""
    solver, rows, count = w.solver, w.rows, w.solver.count
    solver.stamp, solver.enrolled, solver.parts = solver.stamp + 1, FIRST, parts
    own, seam, pairs, a, b, last = 0, 0, 0, FIXED, FIXED, (-1, -1)
    for part in range(parts):
        solver.first_entry[part], solver.first_place[part] = own, solver.enrolled
        earliest = solver.enrolled
        for k in range(count * part // parts, count * (part + 1) // parts):
            row = solver.chosen[k]
            bodies = rows.first[row], rows.second[row]
            if bodies != last or rows.friction[row] == BILATERAL:
                a, b = _enrol(w, bodies[0]), _enrol(w, bodies[1])
                pairs, last = pairs + 1, bodies
            solver.ends[2 * k], solver.ends[2 * k + 1] = a, b
            if FIXED < a < earliest or FIXED < b < earliest:
                solver.seat[seam], seam = k, seam + 1
            else:
                solver.queue[own], own = k, own + 1
    for k in range(seam):
        solver.queue[own + k] = solver.seat[k]
    solver.first_entry[parts], solver.first_entry[parts + 1] = own, count
    solver.first_place[parts] = solver.first_place[parts + 1] = solver.enrolled
    solver.depth = POINTS if count > DEEP * pairs else 1
    return seam <= WIDEST_SEAM * count


@kernel
def _enrol(w: Workspace, i: int) -> int:
    """A body's place in the solver's tables."""
    solver = w.solver
    if i >= w.bodies.moving:
        return FIXED
    if solver.seen[i] != solver.stamp:
        place = solver.enrolled
        solver.seen[i], solver.place[i], solver.enrolled = solver.stamp, place, place + 1
        solver.bodies[place], solver.ready[place], solver.seam_ready[place] = i, 0, 0
    return solver.place[i]


@kernel
def velocity_at(table: Table, place: int) -> Six:
    """The solver's tables give a body's translation and its spin a vector each."""
    return get(table[place], 0) + get(table[place], LANES)


@kernel
def set_velocity(table: Table, place: int, z: Six) -> None:
    store(table[place], 0, joined(z[0], z[1], z[2], 0.0))
    store(table[place], LANES, joined(z[3], z[4], z[5], 0.0))
