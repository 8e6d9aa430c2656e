"""After the impulses: which rigid contacts carry force, and putting them exactly in place."""

from cradle_sym.engine.contact.banded import excess
from cradle_sym.engine.contact.complementarity import enlist, push_all, solve
from cradle_sym.engine.contact.forces import free_rates, measure_accelerations
from cradle_sym.engine.contact.impulses import SLACK, apply_impulse, rate_in_cascade
from cradle_sym.engine.contact.jacobians import gap_rate, project, velocities
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.output import copy, set_contact
from cradle_sym.engine.thresholds import (
    idle_acceleration,
    rest_speed,
    still_speed,
    touch_distance,
)
from cradle_sym.engine.workspace import OPEN, Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

MOVING, RESTING, LEAVING, HOLDING = range(4)  # the marks of the touching contacts


@kernel
def support(w: Workspace, free: Floats, a: Floats) -> None:
    """Find the forces of the resting contacts, and the accelerations a that they leave."""
    group = w.group
    w.lcp.count = 0
    for i in range(group.touching_count):
        k = group.touching[i]
        if w.event.marks[i] == RESTING:
            b = project(w, k, free) + w.contacts.bias[k]
            enlist(w.lcp, k, b, 0.5 * idle_acceleration(w, k), k >= w.model.unilateral)
    solve(w)
    copy(free, a, group.count * w.model.nv)
    push_all(w, a)


@kernel
def capture(w: Workspace, a: Floats) -> bool:
    """Bring to rest each contact that is still pressed, or whose next bounce would not clear."""
    marks, caught = w.event.marks, False
    for i in range(w.group.touching_count):
        k = w.group.touching[i]
        pressing = -(project(w, k, a) + w.contacts.bias[k])
        dying = rate_in_cascade(w, k) ** 2 < 2.0 * pressing * touch_distance(w, k)
        if (marks[i] == MOVING and dying) or (marks[i] == LEAVING and pressing > 0.0):
            marks[i], caught = RESTING, True
    return caught


@kernel
def choose_closed(w: Workspace) -> None:
    group, marks, lcp = w.group, w.event.marks, w.lcp
    for i in range(group.touching_count):
        k = group.touching[i]
        moving = k < w.model.unilateral and rate_in_cascade(w, k) > rest_speed(w, k)
        marks[i] = MOVING if moving else RESTING
        if k == w.event.trigger and w.contacts.state[k] != OPEN and marks[i] == RESTING:
            marks[i] = LEAVING  # its force is zero just now, which cannot tell which way it goes
    free_rates(w, model_time(w, w.window.now), group.y, group.rates)
    measure_accelerations(w, group.rates)
    while True:
        support(w, velocities(w, group.rates), w.stepper.trial)
        if not capture(w, w.stepper.trial):
            break
    row = 0
    for i in range(group.touching_count):
        if marks[i] == RESTING:
            marks[i] = HOLDING if lcp.active[row] else LEAVING
            row += 1
        set_contact(w, group.touching[i], marks[i] == HOLDING)


@kernel
def stop_relative_motion(w: Workspace) -> None:
    """A plastic impulse takes what is left of the rates of the contacts at rest."""
    group, lcp = w.group, w.lcp
    lcp.count = 0
    for i in range(group.touching_count):
        k, mark = group.touching[i], w.event.marks[i]
        if mark != MOVING:
            rate = gap_rate(w, k, velocities(w, group.y))
            enlist(lcp, k, rate, SLACK * still_speed(w, k), mark == HOLDING)
    solve(w)
    for i in range(lcp.count):
        apply_impulse(w, lcp.contacts[i], lcp.x[i], lcp.b[i], excess(lcp, w.model.bandwidth, i))


@kernel
def remove_overlap(w: Workspace) -> None:
    """Make the least displacement that shuts the closed contacts and clears the others.

    A cascade took all its contacts as shut, so it shuts them. Else the small gaps left would grow
    from one return of the bodies to the next, until they split the instant.
    """
    group, shifted = w.group, w.stepper.trial
    w.lcp.count = 0
    needed = cascaded = w.event.impulses > 0 and group.touching_count > 1
    for i in range(group.touching_count):
        k, holding = group.touching[i], cascaded or w.event.marks[i] == HOLDING
        gap, touch = w.contacts.gap[k], touch_distance(w, k)
        needed |= (abs(gap) if holding else -gap) > 0.4 * touch
        enlist(w.lcp, k, gap, SLACK * touch, holding)
    if not needed:
        return
    solve(w)
    # The model turns velocities into rates of q, so it can turn a displacement into a change of q.
    coordinates = group.count * w.model.nq
    copy(group.y, shifted, coordinates)
    for c in range(group.count * w.model.nv):
        shifted[coordinates + c] = 0.0
    push_all(w, velocities(w, shifted))
    free_rates(w, model_time(w, w.window.now), shifted, group.rates)
    for c in range(coordinates):
        group.y[c] += group.rates[c]


@kernel
def settle(w: Workspace) -> None:
    choose_closed(w)
    stop_relative_motion(w)
    remove_overlap(w)
