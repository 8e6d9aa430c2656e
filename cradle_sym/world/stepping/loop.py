"""The order of a step. A pass looks at the contacts, ends one drift and makes the next."""

from math import inf

from cradle_sym.runtime.intrinsics import call
from cradle_sym.runtime.linking import kernel
from cradle_sym.world.stepping.drift import depart, drift, separate
from cradle_sym.world.stepping.impacts import collide, now, strike
from cradle_sym.world.stepping.islands import find_islands, is_awake, sleep_if_calm, wake
from cradle_sym.world.stepping.joints import add_joint_rows, choose_joints
from cradle_sym.world.stepping.kicks import first_kick, second_kick
from cradle_sym.world.stepping.motion import bound, load, orient
from cradle_sym.world.stepping.output import sample
from cradle_sym.world.stepping.rows import add_contact_rows, rate
from cradle_sym.world.stepping.timing import ALL, BOUNCES, MOST_CUTS, NONE, next_span
from cradle_sym.world.vectors import copy
from cradle_sym.world.workspace import (
    CROWDED,
    IMPACTS,
    MIDDLE,
    NOW,
    OVERLAPPING,
    RUNNING,
    SOLVER,
    START,
    STAYED,
    Workspace,
)

# Effort counts rows in sweeps. It is never a time, so that every machine gives the same run.
BODY_EFFORT, ROW_EFFORT, PASS_EFFORT = 8, 12, 50
INCOME, SAVINGS = 60_000, 6_000_000  # for locating impacts: in each step, and at most
SMALL = 1_000  # bodies and rows: in a larger world an impact without restitution is not located
DEEP = 0.25  # of the inner radius: a start that overlaps more is refused
EFFORT_PER_CALL = 1_000_000  # some hundredths of a second; Ctrl-C acts between calls


@kernel
def advance(w: Workspace) -> None:
    clock = w.clock
    if not w.record.rows:
        _begin(w)
    clock.effort = 0
    while w.status == RUNNING and clock.effort < EFFORT_PER_CALL:
        before = clock.effort
        _pass(w)
        clock.effort += PASS_EFFORT + BODY_EFFORT * w.islands.first_body[w.islands.count]
        clock.effort += ROW_EFFORT * w.rows.count + w.bodies.moving // 8
        if clock.into or clock.struck:
            clock.credit = max(clock.credit - (clock.effort - before), -SAVINGS)


@kernel
def _begin(w: Workspace) -> None:
    bodies = w.bodies
    w.clock.credit = SAVINGS
    for i in range(bodies.count):
        orient(w, i)
        if i < bodies.moving:
            load(w, i)
            copy(bodies.free[i], bodies.trend[i], 6)
        else:
            bodies.asleep[i] = 1
        if i < bodies.solids:
            bound(w, i)
    sample(w, 0.0)


@kernel
def _pass(w: Workspace) -> None:
    clock, islands, ledger = w.clock, w.islands, w.record.ledger
    _detect(w)
    if w.status == RUNNING and not (clock.steps or clock.into or clock.struck):
        _check_start(w)
    if w.status != RUNNING:
        return
    if clock.span:
        for island in range(islands.count):
            second_kick(w, island, clock.span)
        sample(w, now(w))
        clock.span = 0.0
        if w.status != RUNNING:
            return
        for island in range(islands.count if w.settings.sleeps else 0):
            ledger[NOW][SOLVER] += sleep_if_calm(w, island)
    if not clock.struck and _strike(w):
        return
    span = next_span(w)
    copy(ledger[NOW], ledger[START], 4)
    for i in range(w.bodies.moving):
        w.departure.moved[i] = STAYED
    for island in range(islands.count):
        if is_awake(w, island):
            depart(w, island)
            first_kick(w, island, span)
            separate(w, island, span)
            drift(w, island, span)
    copy(ledger[NOW], ledger[MIDDLE], 4)
    _tick(w, span)


@kernel
def _detect(w: Workspace) -> None:
    """It may stop for want of room, and is then done again."""
    islands, rows, record = w.islands, w.rows, w.record
    for i in range(w.bodies.moving):
        if not w.bodies.asleep[i]:
            bound(w, i)
    if w.broad.stale:
        call(w.units.broad, (w.units.workspace,))
        if w.status != RUNNING:
            return
    call(w.units.narrow, (w.units.workspace,))
    while wake(w):
        call(w.units.narrow, (w.units.workspace,))
    rows.count = find_islands(w)
    if rows.count > rows.capacity:
        w.status = CROWDED
        return
    rows.count, record.last_gap = 0, inf
    for island in range(islands.count):
        islands.first_row[island] = rows.count
        for k in range(islands.first_joint[island], islands.first_joint[island + 1]):
            add_joint_rows(w, islands.joints[k])
        islands.first_contact[island] = rows.count
        for k in range(islands.first_pair[island], islands.first_pair[island + 1]):
            add_contact_rows(w, islands.pairs[k])
    islands.first_row[islands.count] = rows.count
    record.min_gap = min(record.min_gap, record.last_gap)


@kernel
def _check_start(w: Workspace) -> None:
    """Refuse a deep overlap, and take from the velocities what the joints do not allow."""
    rows, inner, record = w.rows, w.shapes.inner, w.record
    for island in range(w.islands.count):
        for row in range(w.islands.first_contact[island], w.islands.first_row[island + 1]):
            a, b = rows.first[row], rows.second[row]
            size = min(inner[a], inner[b]) if b < w.bodies.moving else inner[a]
            if w.manifolds.gap[rows.point[row]] < -DEEP * size:
                w.status, record.culprit = OVERLAPPING, row
                return
        choose_joints(w, island)
        speed = 0.0
        for k in range(w.solver.count):
            speed = max(speed, abs(rate(w, w.solver.chosen[k], 0, w.bodies.velocity)))
        if speed:
            collide(w, speed, 0.0)
    record.start_loss = record.ledger[NOW][IMPACTS]


@kernel
def _strike(w: Workspace) -> bool:
    """Returns whether the new velocities call for another look at what is near."""
    clock, islands, again = w.clock, w.islands, False
    clock.locates = NONE
    if clock.credit > 0.0 and clock.cuts < MOST_CUTS:
        small = islands.first_body[islands.count] + w.rows.count <= SMALL
        clock.locates = ALL if small else BOUNCES
    for island in range(islands.count):
        blow = strike(w, island) if is_awake(w, island) else 0.0
        if blow > 0.0:
            again |= clock.locates != NONE
            for k in range(islands.first_body[island], islands.first_body[island + 1]):
                again |= blow * w.settings.step > 0.5 * w.shapes.inner[islands.bodies[k]]
    clock.struck = again
    return again


@kernel
def _tick(w: Workspace, span: float) -> None:
    clock = w.clock
    clock.since, clock.span, clock.struck = now(w), span, 0
    if span < w.settings.step - clock.into:
        clock.into, clock.cuts = clock.into + span, clock.cuts + 1
    else:
        clock.steps, clock.into, clock.cuts = clock.steps + 1, 0.0, 0
        clock.credit = min(clock.credit + INCOME, SAVINGS)
