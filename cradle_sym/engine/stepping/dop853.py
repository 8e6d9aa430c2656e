"""One Dormand–Prince 8(5,3) step of the group, with its dense output."""

from math import inf, sqrt

from cradle_sym.engine.contact.forces import (
    add_contact_forces,
    carried_start,
    free_rates,
    measure_accelerations,
    state_size,
)
from cradle_sym.engine.interpolant import body_row, contact_row, model_time
from cradle_sym.engine.stepping.error_control import TINY, error_ratio
from cradle_sym.engine.stepping.roundoff import (
    measure_contact_jitter,
    measure_free_jitter,
    measure_support,
)
from cradle_sym.engine.stepping.stage_sums import advance_state, combine
from cradle_sym.engine.thresholds import EPSILON
from cradle_sym.engine.workspace import COMPLIANT, DIVERGED, END_STAGE, STAGES, Workspace
from cradle_sym.generated.dop853 import A, C, D
from cradle_sym.runtime.linking import kernel

SAFETY = 0.9
MOST_GROWTH = 10.0
MOST_SHRINKAGE = 0.02
MOST_FORCED_STEPS = 200
JITTER_EVERY = 128


@kernel
def run_stages(w: Workspace, h: float, start: int, stop: int) -> None:
    y, stages, n = w.group.y, w.stepper.stages, state_size(w)
    for stage in range(start, stop):
        trial = w.stepper.new if stage == END_STAGE else w.stepper.trial
        advance_state(y, h, A, stage, stages, n, trial)
        t = model_time(w, w.window.now + C[stage] * h)
        free_rates(w, t, trial, stages[stage])
        if stage == 0:
            measure_accelerations(w, stages[stage])
        if w.group.closed_count:
            add_contact_forces(w, t, trial, stages[stage])
        if stage == 0 and w.model.law == COMPLIANT:
            measure_contact_jitter(w)
        elif stage == 0 and w.group.closed_count:
            measure_support(w)
    w.effort += (stop - start) * (2 + n)


@kernel
def store_polynomial(w: Workspace, i: int, row: int, h: float) -> None:
    stages, sums, c = w.stepper.stages, w.stepper.sums, w.window.polynomials[row]
    start, first, last = w.group.y[i], h * stages[0][i], h * stages[END_STAGE][i]
    change = w.stepper.new[i] - start
    c[4], c[5], c[6], c[7] = sums[0][i], sums[1][i], sums[2][i], sums[3][i]
    c[0], c[1], c[2], c[3] = start, change, first - change, 2.0 * change - (first + last)


@kernel
def store_step(w: Workspace, h: float) -> None:
    model, group, count = w.model, w.group, w.group.count
    nq, nv, now, per_time = model.nq, model.nv, w.window.now, 1.0 / h
    for i in range(count):
        body = group.first + i
        w.window.start[body], w.window.inverse_span[body] = now, per_time
        for c in range(nq + nv + model.ledgers):
            if c < nq:
                packed = i * nq + c
            elif c < nq + nv:
                packed = count * nq + i * nv + c - nq
            else:
                packed = count * c + i
            store_polynomial(w, packed, body_row(w, body) + c, h)
    for i in range(2 * group.closed_count):
        row = contact_row(w, group.closed[i // 2]) + i % 2
        store_polynomial(w, carried_start(w) + i, row, h)
        # The force is this polynomial's slope: keep the sum so far from rounding it.
        w.window.polynomials[row][0] = group.before[i]


@kernel
def is_read_inside(w: Workspace, h: float) -> bool:
    """Otherwise only the step's ends are read, and its higher coefficients vanish there."""
    if w.model.contacts or w.model.watches:
        return True
    return w.record.times[w.record.rows] - w.window.origin <= w.window.now + 2.0 * h


@kernel
def step_factor(ratio: float) -> float:
    wanted = SAFETY / sqrt(sqrt(sqrt(ratio + TINY)))
    return min(MOST_GROWTH, max(MOST_SHRINKAGE, wanted))


@kernel
def carry_over(w: Workspace) -> None:
    """Start the next step from the end of the last, whose last stage is then its first."""
    stages = w.stepper.stages
    for i in range(state_size(w)):
        w.group.y[i], stages[0][i] = w.stepper.new[i], stages[END_STAGE][i]
    if not w.group.closed_count:  # else the first stage is taken anew, to measure the forces
        measure_accelerations(w, stages[0])


@kernel
def shortest_step(w: Workspace) -> float:
    """Below this the clock would not move. A jump in a force is crossed at this length."""
    return 4.0 * EPSILON * max(w.window.origin + w.window.now, 1e-12 * w.model.duration)


@kernel
def take_step(w: Workspace, h: float, whole: bool) -> float:
    """Step the group by h, or by less where the error demands it. Returns the step taken.

    Only a step of the `whole` model may lengthen the next one.
    """
    stepper = w.stepper
    shortest = shortest_step(w)
    known, retried = int(w.window.unbroken and not w.group.closed_count), False
    if stepper.accepted % JITTER_EVERY == JITTER_EVERY - 1 and w.model.law != COMPLIANT:
        measure_free_jitter(w, model_time(w, w.window.now), h)  # short steps need not fail
    while True:
        run_stages(w, h, known, END_STAGE + 1)
        ratio = error_ratio(w, h)
        if ratio > 1.0 and not retried and w.model.law != COMPLIANT:  # it may be chasing rounding
            measure_free_jitter(w, model_time(w, w.window.now), h)
            if h <= shortest:  # it is taken all the same, and needs its stages back
                run_stages(w, h, 1, END_STAGE + 1)
        if ratio <= 1.0 or h <= shortest:
            break
        h = max(shortest, h * step_factor(ratio))
        known, retried = 1, True
    stepper.forced = 0 if ratio <= 1.0 else stepper.forced + 1
    if ratio == inf or stepper.forced > MOST_FORCED_STEPS:
        w.status = DIVERGED
        return 0.0
    if retried:
        stepper.proposal = max(shortest, h * min(1.0, step_factor(ratio)))
    elif whole:
        stepper.proposal = max(shortest, h * step_factor(ratio))
    if is_read_inside(w, h):
        run_stages(w, h, END_STAGE + 1, STAGES)
        combine(h, D, 4, STAGES, stepper.stages, state_size(w), stepper.sums)
    store_step(w, h)
    stepper.accepted += 1
    return h
