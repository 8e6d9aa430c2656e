"""A direct step, for small stiff problems: towers, chains, and heavy bodies on light ones.

Sweeps soon find which rows push and which stick, but are slow to carry a load along a chain. With
those rows J, each scaled to unit length, and their errors r, the least change of the impulses that
removes the errors is J H⁻² Jᵀ r, where H = Jᵀ J. That holds also for redundant rows, such as the
four corners of a face. H has a block for each body, and is factorised within its skyline.
"""

from math import sqrt

from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Floats
from cradle_sym.world.solver.batches import IMPULSE, find_seats
from cradle_sym.world.solver.parts import FIRST, FIXED, set_velocity, velocity_at
from cradle_sym.world.vectors import STILL, Six, along_six, dot_six, get_six, put_six
from cradle_sym.world.workspace import BILATERAL, SKYLINE, Solver, Workspace

LOOSE = 1e-12  # added to the diagonal, for the motions that no row holds
WITHIN = 1.0 - 1e-9  # of the cone's radius, squared: such a point sticks
OUTSIDE = 0.01  # of the step, squared: one that leaves the cones by more had the wrong rows
ROW_EFFORT, BLOCK_EFFORT = 12, 8


@kernel
def plan(solver: Solver) -> int:
    """Lay out the skyline. Returns the step's effort in rows of a sweep, or 0 if it has no room."""
    lowest, ends = solver.lowest, solver.ends
    for place in range(solver.enrolled):
        lowest[place] = place
    for k in range(0, 2 * solver.count, 2):
        low, high = min(ends[k], ends[k + 1]), max(ends[k], ends[k + 1])
        lowest[high] = min(lowest[high], high if low == FIXED else low)
    size, effort = 6 * solver.enrolled, ROW_EFFORT * solver.count  # the right side comes first
    for place in range(FIRST, solver.enrolled):
        blocks, solver.start[place] = place - lowest[place] + 1, size
        size, effort = size + 36 * blocks, effort + BLOCK_EFFORT * blocks * (blocks + 1) // 2
    solver.start[solver.enrolled] = size
    return effort if size <= SKYLINE else 0


@kernel
def _line(solver: Solver, place: int, k: int) -> Floats:
    """A row of the matrix, from its first block on."""
    width = 6 * (place - solver.lowest[place] + 1)
    return tail(solver.skyline, solver.start[place] + k * width)


@kernel
def _add(values: Floats, at: int, factor: float, z: Six) -> None:
    put_six(values, at, along_six(get_six(values, at), factor, z))


@kernel
def _add_block(solver: Solver, p: int, q: int, weight: float, left: Floats, right: Floats) -> None:
    if FIXED < q <= p:
        for k in range(6):
            at = 6 * (q - solver.lowest[p])
            _add(_line(solver, p, k), at, weight * left[k], get_six(right, 0))


@kernel
def _chosen(w: Workspace, k: int) -> tuple[int, int, int, Floats]:
    """The row, its bodies, and its impulses, which lie `LANES` apart."""
    solver, seat = w.solver, w.solver.seat[k]
    impulse = tail(solver.impulses[seat // LANES], LANES * IMPULSE + seat % LANES)
    return solver.chosen[k], solver.ends[2 * k], solver.ends[2 * k + 1], impulse


@kernel
def _held_axes(w: Workspace, row: int, impulse: Floats) -> int:
    friction = w.rows.friction[row]
    if friction == BILATERAL or impulse[0] <= 0.0:
        return int(friction == BILATERAL)
    rubbing = impulse[LANES] ** 2 + impulse[2 * LANES] ** 2
    return 3 if rubbing < WITHIN * (friction * impulse[0]) ** 2 and not w.solver.displaces else 1


@kernel
def _mass(w: Workspace, row: int, axis: int) -> float:
    return w.rows.tangent_mass[row] if axis else w.rows.normal_mass[row]


@kernel
def _assemble(w: Workspace) -> None:
    solver, side = w.solver, w.solver.skyline
    for k in range(solver.start[solver.enrolled]):
        side[k] = 0.0
    for k in range(solver.count):
        row, a, b, impulse = _chosen(w, k)
        for axis in range(_held_axes(w, row, impulse)):
            own, mass = tail(w.rows.jacobian[row], 12 * axis), _mass(w, row, axis)
            other, error = tail(own, 6), 0.0 if axis else w.rows.target[row]
            error -= dot_six(get_six(own, 0), velocity_at(solver.search, a))
            error -= dot_six(get_six(other, 0), velocity_at(solver.search, b))
            _add(side, 6 * a, mass * error, get_six(own, 0))
            _add(side, 6 * b, mass * error, get_six(other, 0))
            _add_block(solver, a, a, mass, own, own)
            _add_block(solver, b, b, mass, other, other)
            _add_block(solver, a, b, mass, own, other)
            _add_block(solver, b, a, mass, other, own)
    put_six(side, 6 * FIXED, STILL)


@kernel
def _product(a: Floats, b: Floats, blocks: int, rest: int) -> float:
    total = 0.0
    for block in range(blocks):
        total += dot_six(get_six(a, 6 * block), get_six(b, 6 * block))
    for k in range(6 * blocks, 6 * blocks + rest):
        total += a[k] * b[k]
    return total


@kernel
def _factorise(solver: Solver) -> None:
    """Cholesky's method, in place. The diagonal is kept as its inverse."""
    lowest = solver.lowest
    for p in range(FIRST, solver.enrolled):
        for q in range(lowest[p], p + 1):
            both = max(lowest[p], lowest[q])
            for m in range(6):
                other, at = tail(_line(solver, q, m), 6 * (both - lowest[q])), 6 * (q - both) + m
                for k in range(m if q == p else 0, 6):
                    own = tail(_line(solver, p, k), 6 * (both - lowest[p]))
                    rest = own[at] - _product(own, other, q - both, m)
                    if q == p and k == m:
                        own[at] = 1.0 / sqrt(max(rest, 0.0) + LOOSE)
                    else:
                        own[at] = rest * other[at]


@kernel
def _divide(solver: Solver) -> None:
    """The right side by the matrix."""
    for p in range(FIRST, solver.enrolled):
        side, blocks = tail(solver.skyline, 6 * solver.lowest[p]), p - solver.lowest[p]
        for k in range(6):
            line, at = _line(solver, p, k), 6 * blocks + k
            side[at] = (side[at] - _product(line, side, blocks, k)) * line[at]
    for p in range(solver.enrolled - 1, FIRST - 1, -1):
        side, blocks = tail(solver.skyline, 6 * solver.lowest[p]), p - solver.lowest[p]
        for k in range(5, -1, -1):
            line, at = _line(solver, p, k), 6 * blocks + k
            side[at] *= line[at]
            for block in range(blocks):
                _add(side, 6 * block, -side[at], get_six(line, 6 * block))
            for column in range(6 * blocks, at):
                side[column] -= side[at] * line[column]


@kernel
def _change(w: Workspace, row: int, a: int, b: int, axis: int) -> float:
    j, side = w.rows.jacobian[row], w.solver.skyline
    rate = dot_six(get_six(j, 12 * axis), get_six(side, 6 * a))
    return _mass(w, row, axis) * (rate + dot_six(get_six(j, 12 * axis + 6), get_six(side, 6 * b)))


@kernel
def _keeps_to_the_cones(w: Workspace) -> bool:
    size, outside = 0.0, 0.0
    for k in range(w.solver.count):
        row, a, b, impulse = _chosen(w, k)
        axes, friction = _held_axes(w, row, impulse), w.rows.friction[row]
        push, x, y, beyond = _change(w, row, a, b, 0) if axes else 0.0, 0.0, 0.0, 0.0
        if friction != BILATERAL:
            beyond = max(-impulse[0] - push, 0.0)
        if axes == 3:
            x, y = _change(w, row, a, b, 1), _change(w, row, a, b, 2)
            rubbing = sqrt((impulse[LANES] + x) ** 2 + (impulse[2 * LANES] + y) ** 2)
            beyond = max(beyond, rubbing - friction * (impulse[0] + push))
        size += (push * push + x * x + y * y) / w.rows.normal_mass[row]
        outside += beyond * beyond / w.rows.normal_mass[row]
    return outside < OUTSIDE * size


@kernel
def leap(w: Workspace) -> bool:
    """Returns whether the step was taken. A sweep must follow, to bring it within the cones."""
    solver = w.solver
    find_seats(solver)
    _assemble(w)
    _factorise(solver)
    _divide(solver)
    _divide(solver)
    if not _keeps_to_the_cones(w):
        return False
    for k in range(solver.count):
        row, a, b, impulse = _chosen(w, k)
        for axis in range(_held_axes(w, row, impulse)):
            change = _change(w, row, a, b, axis)
            impulse[LANES * axis] += change
            for side, place in enumerate((a, b)):
                j, z = (
                    get_six(w.rows.jacobian[row], 12 * axis + 6 * side),
                    velocity_at(solver.search, place),
                )
                set_velocity(solver.search, place, along_six(z, change, j))
    return True
