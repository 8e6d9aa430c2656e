"""Displacing bodies out of each other, which adds no speed.

What the rows foresee is undone within the drift. They cannot foresee all: a blow may spin a body,
or send it beyond its margin. So a look that finds a deep overlap mends that at once.
"""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.prefetching import prefetch
from cradle_sym.world.stepping.balance import angular_momentum, floats, restore
from cradle_sym.world.stepping.islands import is_large
from cradle_sym.world.stepping.joints import choose, choose_joints, target_errors
from cradle_sym.world.stepping.motion import get_turn, linear_of, move, nudged, spin_of
from cradle_sym.world.stepping.problems import run_solver
from cradle_sym.world.stepping.rows import rate, size_of
from cradle_sym.world.vectors import STILL, ZERO, along_six, get_six, norm, put_six
from cradle_sym.world.workspace import AHEAD, PUSHED, SOLVER, WATCHED, Workspace

SLOP = 1e-5  # of the size: so much overlap may stay, which keeps a contact closed
LARGE_SLOP = 1e-4  # in a large island, whose displacements are inexact and would make it sway
LOOSE = 1e-7  # of the size: and so much play in a joint
FARTHEST = 0.1  # of the inner radius: the greatest displacement
TOLERANCE = 1e-4  # of a displacement
NOTABLE = 3e-3  # of the size: a deeper overlap is mended at once
SLIGHT = 0.1  # of that: a mend leaves alone what it would move by less
MOST_MENDS = 4  # after one drift


@kernel
def forestall(w: Workspace, island: int, span: float) -> bool:
    """Find the `shift` that undoes the overlap which the drift would leave, if there is any."""
    islands, rows, bodies = w.islands, w.rows, w.bodies
    _begin(w, island)
    if span < w.settings.step / 16:
        return False
    worst, first, end = 0.0, islands.first_contact[island], islands.end_row[island]
    allowed = LARGE_SLOP if is_large(w, island) else SLOP
    for row in range(islands.first_row[island], first):
        if abs(rows.target[row]) > LOOSE * w.shapes.outer[rows.second[row]]:
            worst = max(worst, abs(rows.target[row]))
    for row in range(first, end):
        prefetch(rows.jacobian[min(row + AHEAD, end - 1)], 0)
        prefetch(rows.jacobian[min(row + AHEAD, end - 1)], 11)
        gap = w.manifolds.gap[rows.point[row]] + span * rate(w, row, 0, bodies.velocity)
        slop = allowed * size_of(w, row)
        if w.manifolds.state[rows.point[row]] == WATCHED:
            gap = max(gap, 0.0)
        rows.target[row] = -gap if gap > 0.0 else max(-gap - 0.5 * slop, 0.0)
        if -gap > slop:
            worst = max(worst, -gap)
    if worst > 0.0:
        _solve(w, island, worst, -inf, TOLERANCE, 0.6)  # the kick has packed all the rows
    return worst > 0.0


@kernel
def _begin(w: Workspace, island: int) -> None:
    islands = w.islands
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        put_six(w.bodies.shift[islands.bodies[k]], 0, STILL)
    choose_joints(w, island)
    for k in range(islands.first_joint[island], islands.first_joint[island + 1]):
        target_errors(w, islands.joints[k], get_six(w.joints.error[islands.joints[k]], 0), -1.0)


@kernel
def _solve(
    w: Workspace, island: int, worst: float, least: float, tolerance: float, share: float
) -> None:
    """A row whose target is below `least` is too far from closing to count."""
    islands, rows, shift, farthest = w.islands, w.rows, w.bodies.shift, 0.0
    for row in range(islands.first_contact[island], islands.end_row[island]):
        if rows.target[row] > least:
            choose(w, row, rows.target[row])
    w.solver.displaces = 1
    run_solver(w, worst, tolerance, share, 0)
    w.solver.displaces = 0
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        i = islands.bodies[k]
        far = norm(linear_of(w, i, shift[i])) / w.shapes.inner[i]
        farthest = max(farthest, far, norm(spin_of(w, i, shift[i])))
    if farthest > FARTHEST:
        for k in range(islands.first_body[island], islands.first_body[island + 1]):
            i = islands.bodies[k]
            put_six(shift[i], 0, along_six(STILL, FARTHEST / farthest, get_six(shift[i], 0)))


@kernel
def mend(w: Workspace, island: int) -> bool:
    """Returns whether it has moved any body, which calls for another look."""
    islands, rows, gaps, worst = w.islands, w.rows, w.manifolds.gap, 0.0
    for row in range(islands.first_contact[island], islands.end_row[island]):
        if -gaps[rows.point[row]] > worst and -gaps[rows.point[row]] > NOTABLE * size_of(w, row):
            worst = -gaps[rows.point[row]]
    if worst == 0.0 or w.clock.mends == MOST_MENDS:
        return False
    _begin(w, island)
    for row in range(islands.first_contact[island], islands.end_row[island]):
        rows.target[row] = -gaps[rows.point[row]] - 0.25 * NOTABLE * size_of(w, row)
    _solve(w, island, worst, -2.0 * worst, 0.01, 2.0)
    return _displace(w, island)


@kernel
def _displace(w: Workspace, island: int) -> bool:
    """As part of the last drift. A body that has had none must be where its output says."""
    bodies, departure, balanced, moved = w.bodies, w.departure, floats(w, island), False
    first, end = w.islands.first_body[island], w.islands.first_body[island + 1]
    momentum = angular_momentum(w, first, end) if balanced else ZERO
    for k in range(first, end):
        i = w.islands.bodies[k]
        way, angle = linear_of(w, i, bodies.shift[i]), spin_of(w, i, bodies.shift[i])
        far = norm(way) / w.shapes.outer[i] + norm(angle)
        if departure.span[i] and (balanced or far > SLIGHT * NOTABLE):
            move(w, i, way, nudged(get_turn(bodies.turn[i]), angle))
            total = along_six(get_six(departure.shift[i], 0), 1.0, get_six(bodies.shift[i], 0))
            put_six(departure.shift[i], 0, total)
            departure.moved[i], bodies.mended[i], moved = PUSHED, 1, True
    if balanced and moved:
        bodies.ledger[w.islands.bodies[first]][SOLVER] += restore(w, first, end, momentum)
    return moved


@kernel
def note_gaps(w: Workspace, island: int) -> None:
    least = w.record.min_gap
    for row in range(w.islands.first_contact[island], w.islands.end_row[island]):
        least = min(least, w.manifolds.gap[w.rows.point[row]])
    w.record.min_gap = least
