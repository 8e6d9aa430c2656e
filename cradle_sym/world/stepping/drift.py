"""Moving an island's bodies, and displacing them out of each other without adding speed."""

from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.world.stepping.balance import angular_momentum, floats, restore
from cradle_sym.world.stepping.joints import choose, choose_joints, target_errors
from cradle_sym.world.stepping.kicks import first_kick
from cradle_sym.world.stepping.logs import now, prolong_spells
from cradle_sym.world.stepping.motion import (
    MOST_TURNING,
    get_turn,
    linear_of,
    load,
    nudged,
    orient,
    scaled_spin,
    spin_of,
    turned,
)
from cradle_sym.world.stepping.problems import run_solver
from cradle_sym.world.stepping.rows import rate, size_of
from cradle_sym.world.vectors import (
    STILL,
    ZERO,
    add,
    along,
    copy,
    dot,
    get,
    get_six,
    norm,
    put,
    put_six,
    scaled,
)
from cradle_sym.world.workspace import (
    DIVERGED,
    FLEW,
    MIDDLE,
    PUSHED,
    SOLVER,
    START,
    WATCHED,
    Workspace,
)

SLOP = 1e-5  # of the size: so much overlap may stay, which keeps a contact closed
LOOSE = 1e-7  # of the size: and so much play in a joint
FARTHEST = 0.1  # of the inner radius: the greatest displacement in a step
RUNAWAY = 1e12  # sizes in a step
TOLERANCE = 1e-4  # of a displacement


@kernel
def carry(w: Workspace, island: int, span: float) -> None:
    """Take an island on from its own time, by the first kick and a drift."""
    if span <= 0.0:
        return
    w.clock.into = w.islands.into[island]
    _depart(w, island, span)
    first_kick(w, island, span)
    prolong_spells(w, island, now(w) + span)
    _separate(w, island, span)
    _drift(w, island, span)


@kernel
def _separate(w: Workspace, island: int, span: float) -> None:
    """Find the `shift` that undoes the overlap which the drift would leave."""
    islands, rows, bodies = w.islands, w.rows, w.bodies
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        put_six(bodies.shift[islands.bodies[k]], 0, STILL)
    if span < w.settings.step / 16:
        return
    choose_joints(w, island)
    for k in range(islands.first_joint[island], islands.first_joint[island + 1]):
        target_errors(w, islands.joints[k], get_six(w.joints.error[islands.joints[k]], 0), -1.0)
    worst, first, end = 0.0, islands.first_contact[island], islands.end_row[island]
    for row in range(islands.first_row[island], first):
        if abs(rows.target[row]) > LOOSE * w.shapes.outer[rows.second[row]]:
            worst = max(worst, abs(rows.target[row]))
    for row in range(first, end):
        gap = w.manifolds.gap[rows.point[row]] + span * rate(w, row, 0, bodies.velocity)
        slop = SLOP * size_of(w, row)
        if w.manifolds.state[rows.point[row]] == WATCHED:
            gap = max(gap, 0.0)
        rows.target[row] = -gap if gap > 0.0 else max(-gap - 0.5 * slop, 0.0)
        if -gap > slop:
            worst = max(worst, -gap)
    if worst == 0.0:
        return
    for row in range(first, end):
        if rows.target[row] > -2.0 * worst:
            choose(w, row, rows.target[row])
    w.solver.displaces = 1
    run_solver(w, worst, TOLERANCE, 0.6, 0)
    w.solver.displaces = 0


@kernel
def _depart(w: Workspace, island: int, span: float) -> None:
    bodies, departure, members = w.bodies, w.departure, w.islands.bodies
    first, end = w.islands.first_body[island], w.islands.first_body[island + 1]
    for k in range(first, end):
        i = members[k]
        departure.moved[i], departure.since[i], departure.span[i] = FLEW, now(w), span
        departure.leads[i], departure.next[i] = k == first, members[k + 1] if k + 1 < end else -1
        copy(bodies.position[i], departure.position[i], 3)
        copy(bodies.turn[i], departure.turn[i], 4)
        copy(bodies.velocity[i], departure.velocity[i], 6)
        copy(bodies.ledger[i], tail(bodies.ledger[i], START), 4)
    departure.floats[members[first]] = floats(w, island)


@kernel
def _drift(w: Workspace, island: int, span: float) -> None:
    bodies, farthest = w.bodies, 0.0
    first, end = w.islands.first_body[island], w.islands.first_body[island + 1]
    for k in range(first, end):
        i = w.islands.bodies[k]
        far = norm(linear_of(w, i, bodies.shift[i])) / w.shapes.inner[i]
        farthest = max(farthest, far, norm(spin_of(w, i, bodies.shift[i])))
    share, leader = FARTHEST / max(farthest, FARTHEST), w.islands.bodies[first]
    balanced = farthest > 0.0 and w.departure.floats[leader] > 0
    momentum = angular_momentum(w, first, end) if balanced else ZERO
    for k in range(first, end):
        i = w.islands.bodies[k]
        z, shift = bodies.velocity[i], bodies.shift[i]
        put(shift, 0, scaled(get(shift, 0), share))
        put(shift, 3, scaled(get(shift, 3), share))
        copy(z, w.departure.drift[i], 6)
        if balanced:
            w.departure.moved[i] = PUSHED
        way = along(linear_of(w, i, shift), span, linear_of(w, i, z))
        put(bodies.position[i], 0, add(get(bodies.position[i], 0), way))
        bodies.ledger[i][SOLVER] += bodies.mass[i] * dot(get(w.settings.gravity, 0), way)
        q, spin = turned(
            get_turn(bodies.turn[i]), spin_of(w, i, z), get(bodies.moments[i], 0), span
        )
        turn = bodies.turn[i]
        turn[0], turn[1], turn[2], turn[3] = nudged(q, spin_of(w, i, shift))
        put(z, 3, scaled_spin(w, i, spin))
        orient(w, i)
        if bodies.loaded[i]:
            load(w, i)
        if not (norm(way) < RUNAWAY * w.shapes.outer[i] and norm(spin) * span < MOST_TURNING):
            w.status = DIVERGED
    if balanced:
        bodies.ledger[leader][SOLVER] += restore(w, first, end, momentum)
    for k in range(first, end):
        ledger = bodies.ledger[w.islands.bodies[k]]
        copy(ledger, tail(ledger, MIDDLE), 4)
