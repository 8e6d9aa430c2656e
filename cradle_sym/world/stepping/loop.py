"""The order of a step.

It begins with a look at all the bodies, which ends their last drifts. Each island then has its own
time. One whose step is cut is looked at by itself, the soonest first, while the others wait. So any
island that it comes near can still be brought to the same time. Last, all drift to the step's end.
"""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.stepping.budget import charge, choose_impacts, effort_of, repay
from cradle_sym.world.stepping.detection import look_at_all, look_at_island
from cradle_sym.world.stepping.drift import carry, carry_all
from cradle_sym.world.stepping.helpers import assist
from cradle_sym.world.stepping.impacts import collide, strike
from cradle_sym.world.stepping.islands import sleep_if_calm
from cradle_sym.world.stepping.joints import choose_joints
from cradle_sym.world.stepping.kicks import kick_all, log_landings, second_kick
from cradle_sym.world.stepping.logs import log_forces, prolong_spells
from cradle_sym.world.stepping.motion import bound, extent, load, orient
from cradle_sym.world.stepping.output import sample
from cradle_sym.world.stepping.overlaps import mend, note_gaps
from cradle_sym.world.stepping.queue import reorder, soonest, start_queue
from cradle_sym.world.stepping.rows import rate
from cradle_sym.world.stepping.timing import next_span
from cradle_sym.world.vectors import copy
from cradle_sym.world.workspace import (
    DEEP,
    FAST,
    FINISHED,
    FORCE_ROOM,
    IMPACTS,
    OVERLAPPING,
    RUNNING,
    Workspace,
)

ROUNDING = 1e-12  # of a body's speed
EFFORT_PER_CALL = 1_000_000  # some hundredths of a second; Ctrl-C acts between calls


@kernel
def advance(w: Workspace) -> None:
    """A stage that stops for want of room is done again at the next call.

    Given a helper's view of the workspace, it assists the leader instead.
    """
    clock, record = w.clock, w.record
    if w.team.leader:
        assist(w)
        return
    if not record.rows:
        _begin(w)
    clock.effort = 0
    while w.status == RUNNING and clock.effort < EFFORT_PER_CALL:
        if record.force_count > FORCE_ROOM:
            return
        if not clock.begun:
            _begin_step(w)
        elif clock.island >= 0 or soonest(w) >= 0:
            _cut(w)
        else:
            _end_step(w)
            if 2 * clock.effort > EFFORT_PER_CALL:  # only between steps can Python sort the slots
                return


@kernel
def _begin(w: Workspace) -> None:
    bodies = w.bodies
    for i in range(bodies.count):
        orient(w, i)
        if i < bodies.moving:
            load(w, i)
            copy(bodies.free[i], bodies.trend[i], 6)
            sample(w, i)
        else:
            bodies.asleep[i] = 1
        if i < bodies.solids:
            bound(w, i)
    w.record.rows, w.clock.island = 1, -1


@kernel
def _begin_step(w: Workspace) -> None:
    clock, islands, record = w.clock, w.islands, w.record
    look_at_all(w)
    if w.status == RUNNING and not clock.steps:
        _check_start(w)
    if w.status != RUNNING:
        return
    again = False
    for island in range(islands.count):
        again |= mend(w, island)
    clock.mends = clock.mends + 1 if again else 0
    if again:
        return
    kick_all(w)
    for island in range(islands.count):
        note_gaps(w, island)
        log_landings(w, island)
    for i in range(w.bodies.moving):
        sample(w, i)
    record.rows = w.bodies.written[0]
    if clock.steps:
        log_forces(w)
    if record.rows == record.wanted and clock.steps:
        w.status = FINISHED
        return
    clock.rows, clock.crowd = w.rows.count, w.rows.count + islands.first_body[islands.count]
    clock.begun, clock.effort = 1, clock.effort + w.bodies.moving // 8 + 1
    for island in range(islands.count):
        islands.cuts[island] = islands.struck[island] = 0
        clock.effort += effort_of(w, island)
        if w.settings.sleeps and sleep_if_calm(w, island):
            prolong_spells(w, island, inf)
            islands.due[island] = inf
        else:
            _plan(w, island)
    start_queue(w)


@kernel
def _cut(w: Workspace) -> None:
    """Take the soonest island to the end of its drift, and plan its next."""
    clock, islands, before = w.clock, w.islands, w.clock.effort
    if clock.island < 0:
        clock.island = soonest(w)
        carry(w, clock.island, islands.span[clock.island])
        clock.into = islands.due[clock.island]
    island = clock.island
    searching = look_at_island(w, island) if w.status == RUNNING else 0
    if w.status != RUNNING:
        return
    clock.mends = clock.mends + 1 if mend(w, island) else 0
    if clock.mends:
        return
    note_gaps(w, island)
    second_kick(w, island)
    log_landings(w, island)
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        sample(w, islands.bodies[k])
    islands.cuts[island] += islands.span[island] > 0.0
    _plan(w, island)
    reorder(w, island)
    clock.island, clock.effort = -1, clock.effort + effort_of(w, island)
    charge(w, island, clock.effort - before)
    clock.effort += searching  # no island pays for the size of the world


@kernel
def _end_step(w: Workspace) -> None:
    clock = w.clock
    carry_all(w)
    clock.steps, clock.into, clock.begun = clock.steps + 1, 0.0, 0
    repay(w)


@kernel
def _plan(w: Workspace, island: int) -> None:
    """Carry out the impacts that are due, and choose the next drift: of no length, for a look."""
    islands, into = w.islands, w.clock.into
    again = not islands.struck[island] and _strike(w, island)
    span = 0.0 if again else next_span(w, island)
    islands.struck[island], islands.into[island], islands.span[island] = again, into, span
    islands.due[island] = into + span if span < w.settings.step - into else inf


@kernel
def _strike(w: Workspace, island: int) -> bool:
    """Returns whether the new velocities call for another look at what is near."""
    islands, locates = w.islands, choose_impacts(w, island)
    blow = strike(w, island, locates <= FAST)
    if blow > 0.0:
        for k in range(islands.first_body[island], islands.first_body[island + 1]):
            if locates > FAST or blow * w.settings.step > 0.5 * w.shapes.inner[islands.bodies[k]]:
                return True
    return False


@kernel
def _check_start(w: Workspace) -> None:
    """Refuse a deep overlap, and take from the velocities what the joints do not allow."""
    rows, inner, record = w.rows, w.shapes.inner, w.record
    for island in range(w.islands.count):
        for row in range(w.islands.first_contact[island], w.islands.end_row[island]):
            a, b = rows.first[row], rows.second[row]
            size = min(inner[a], inner[b]) if b < w.bodies.moving else inner[a]
            if w.manifolds.gap[rows.point[row]] < -DEEP * size:
                w.status, record.culprit = OVERLAPPING, row
                return
        choose_joints(w, island)
        speed, pace = 0.0, 0.0
        for k in range(w.solver.count):
            row = w.solver.chosen[k]
            speed = max(speed, abs(rate(w, row, 0, w.bodies.velocity)))
            pace = max(pace, extent(w, rows.second[row], w.bodies.velocity[rows.second[row]]))
        if speed > ROUNDING * pace:
            collide(w, max(speed, pace), 0.0)
    for i in range(w.bodies.moving):
        record.start_loss += w.bodies.ledger[i][IMPACTS]
