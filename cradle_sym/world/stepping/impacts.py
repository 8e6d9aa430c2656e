"""Impacts within an island, by Newton's law with Coulomb's friction.

One that is not located happens at the start of the drift in which it is due.
"""

from cradle_sym.laws import SEQUENTIAL
from cradle_sym.runtime.linking import kernel
from cradle_sym.world.formulas import rebound
from cradle_sym.world.stepping.joints import choose, choose_joints
from cradle_sym.world.stepping.logs import log_impact, log_states, note_unlocated, now
from cradle_sym.world.stepping.problems import note_residual, run_solver
from cradle_sym.world.stepping.rows import mover_of, rate, restitution_of, size_of, touches, work_of
from cradle_sym.world.stepping.timing import NOISE, arrival, is_located, slowest_impact
from cradle_sym.world.vectors import ZERO, copy, put
from cradle_sym.world.workspace import (
    BILATERAL,
    CLOSED,
    FRICTION,
    IMPACTS,
    OPEN,
    POINTS,
    Workspace,
)

ROUND_EFFORT, FEWEST_ROUNDS, MOST_ROUNDS = 400_000, 4, 10_000
SPENT = 1e-10  # of the first speed: a sequence ends where nothing closes faster
TIED = 1e-9  # pairs whose speeds differ by less collide together
LASTING = 1e-3  # of the size: the widest gap of a lasting contact that passes a blow on
GAIN = 1e-6  # of the work of the pushes: more than this is no rounding
LOWER, LOWERINGS = 0.9, 20


@kernel
def _is_due(w: Workspace, row: int, speed: float) -> bool:
    gap = w.manifolds.gap[w.rows.point[row]]
    if w.manifolds.state[w.rows.point[row]] == CLOSED:
        return gap <= LASTING * size_of(w, row)
    if touches(w, row):
        return True
    if speed >= 0.0 or restitution_of(w, row) == 0.0 or is_located(w, row):
        return False
    wait = arrival(gap, speed, rate(w, row, 0, w.bodies.trend))[0]
    return wait <= 1.1 * (w.settings.step - w.clock.into)


@kernel
def strike(w: Workspace, island: int, hurried: bool) -> float:
    """Carry out the impacts that are due. Returns the speed of the fastest, or zero."""
    first, end = w.islands.first_contact[island], w.islands.end_row[island]
    velocity, blow, bouncy = w.bodies.velocity, 0.0, False
    for row in range(first, end):
        bouncy |= restitution_of(w, row) > 0.0
        if w.manifolds.state[w.rows.point[row]] == CLOSED:
            continue
        if restitution_of(w, row) > 0.0 or is_located(w, row):
            speed = rate(w, row, 0, velocity)
            if -speed > blow and _is_due(w, row, speed):
                slowest = slowest_impact(w, row, rate(w, row, 0, w.bodies.trend))
                blow = -speed if -speed > slowest else blow
    if blow == 0.0:
        return blow
    for k in range(w.islands.first_body[island], w.islands.first_body[island + 1]):
        copy(velocity[w.islands.bodies[k]], w.departure.velocity[w.islands.bodies[k]], 6)
    in_turn = w.settings.law == SEQUENTIAL and bouncy
    rounds = min(MOST_ROUNDS, ROUND_EFFORT // (end - w.islands.first_row[island]))
    rounds = FEWEST_ROUNDS if hurried or not in_turn else max(FEWEST_ROUNDS, rounds)
    spent = SPENT * blow
    for _ in range(rounds):
        fastest = 0.0
        for row in range(first, end):
            fastest = max(fastest, _closing(w, row, spent))
        w.clock.effort += end - first
        if fastest == 0.0:
            break
        least = 0.0 if not in_turn else spent if hurried else (1.0 - TIED) * fastest
        _round(w, island, least, spent, in_turn and hurried, fastest)
        if not in_turn:
            spent = max(spent, 100.0 * w.solver.residual)
    _release(w, first, end)
    log_states(w, island)
    return blow


@kernel
def _closing(w: Workspace, row: int, spent: float) -> float:
    """How fast a row closes, if it is due and that is more than a lasting contact's creep."""
    speed, point = rate(w, row, 0, w.bodies.velocity), w.rows.point[row]
    if speed >= -spent:
        return 0.0
    noise, h = NOISE * w.bodies.noise[w.rows.first[row]], w.settings.step
    if w.manifolds.state[point] == CLOSED:
        # Its load would end a slower bounce at once.
        load = w.manifolds.force[point][0] / w.rows.normal_mass[row]
        noise += max(w.manifolds.gap[point], 0.0) / h
        noise += 0.25 * h * min(load, w.bodies.gain[w.rows.first[row]])
    return -speed if -speed > spent + noise and _is_due(w, row, speed) else 0.0


@kernel
def _round(
    w: Workspace, island: int, least: float, spent: float, singly: bool, fastest: float
) -> None:
    """Collide the pairs that close at least so fast: all at once, or `singly` in their order."""
    row, end = w.islands.first_contact[island], w.islands.end_row[island]
    choose_joints(w, island)
    joints = w.solver.count
    while row < end:
        last, closing = row, 0.0
        while last < end and w.rows.point[last] // POINTS == w.rows.point[row] // POINTS:
            closing = max(closing, _closing(w, last, spent))
            last += 1
        if closing >= least:
            for own in range(row, last):
                if _is_due(w, own, rate(w, own, 0, w.bodies.velocity)):
                    choose(w, own, 0.0)
        row = last
        if (singly or row == end) and w.solver.count > joints:
            collide(w, fastest, spent)
            w.solver.count = joints


@kernel
def collide(w: Workspace, speed: float, spent: float) -> None:
    """One impact of the chosen rows. Restitution is lowered until it gains no energy."""
    solver, rows, bodies = w.solver, w.rows, w.bodies
    for k in range(solver.count):
        for i in (rows.first[solver.chosen[k]], rows.second[solver.chosen[k]]):
            copy(bodies.velocity[i], bodies.previous[i], 6)
    for attempt in range(LOWERINGS + 1):
        share = LOWER**attempt if attempt < LOWERINGS else 0.0
        for k in range(solver.count):
            row = solver.chosen[k]
            for i in (rows.first[row], rows.second[row]):
                copy(bodies.previous[i], bodies.velocity[i], 6)
            put(rows.impulse[row], 0, ZERO)
            if rows.friction[row] != BILATERAL:
                before = rate(w, row, 0, bodies.previous)
                rows.target[row] = rebound(before, share * restitution_of(w, row))
        run_solver(w, speed, w.settings.tolerance, 2.0, 0)
        gain, size = 0.0, 0.0
        for k in range(solver.count):
            pushing, rubbing, before = work_of(w, solver.chosen[k])
            gain += pushing + rubbing
            size += abs(rows.impulse[solver.chosen[k]][0] * before)
        if gain <= GAIN * size:
            break
        w.record.first_lowered = min(w.record.first_lowered, now(w))
    note_residual(w, speed)
    _book(w, spent)


@kernel
def _book(w: Workspace, spent: float) -> None:
    """The points of one pair make one entry in the log."""
    solver, rows = w.solver, w.rows
    speed, push, loss, early = 0.0, 0.0, 0.0, False
    for k in range(solver.count):
        row = solver.chosen[k]
        pushing, rubbing, before = work_of(w, row)
        ledger = w.bodies.ledger[mover_of(w, row)]
        ledger[IMPACTS] -= pushing
        ledger[FRICTION] -= rubbing
        if rows.friction[row] == BILATERAL:
            continue
        if rows.impulse[row][0] > 0.0:
            speed, push, loss = max(speed, -before), push + rows.impulse[row][0], loss - pushing
            early |= w.manifolds.state[rows.point[row]] != CLOSED and not touches(w, row)
        slot = rows.point[row] // POINTS
        if k + 1 == solver.count or rows.point[solver.chosen[k + 1]] // POINTS != slot:
            if speed > spent + NOISE * w.bodies.noise[rows.first[row]]:
                log_impact(w, row, now(w), speed, push, loss)
                if early:
                    note_unlocated(w, now(w))
            speed, push, loss, early = 0.0, 0.0, 0.0, False


@kernel
def _release(w: Workspace, first: int, end: int) -> None:
    """Open the lasting contacts that have been knocked apart. A body that lost one flies free."""
    bodies, manifolds = w.bodies, w.manifolds
    for row in range(first, end):
        point = w.rows.point[row]
        if manifolds.state[point] != CLOSED:
            continue
        if rate(w, row, 0, bodies.velocity) > slowest_impact(w, row, 0.0):
            for i in (w.rows.first[row], w.rows.second[row]):
                bodies.held[i] -= manifolds.force[point][0] > 0.0
                if bodies.held[i] <= 0:
                    copy(bodies.free[i], bodies.trend[i], 6)
            manifolds.state[point], manifolds.force[point][0] = OPEN, 0.0
            put(manifolds.force[point], 1, ZERO)
