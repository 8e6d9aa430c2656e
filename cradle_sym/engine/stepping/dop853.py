"""One Dormand–Prince 8(5,3) step of the island, with its dense output."""

from math import inf, sqrt

from cradle_sym.engine.dynamics import measure_accelerations
from cradle_sym.engine.interpolant import body_row, contact_row, model_time
from cradle_sym.engine.packing import integrals_start, packed_place, state_size
from cradle_sym.engine.stepping.error_control import error_ratio
from cradle_sym.engine.stepping.rates import can_reuse_rates, evaluate_rates, evaluate_start
from cradle_sym.engine.stepping.roundoff import measure_clock_roundoff, measure_roundoff
from cradle_sym.engine.stepping.stage_sums import advance_state, combine
from cradle_sym.engine.stepping.stairs import measure_stairs
from cradle_sym.engine.thresholds import TINY, shortest_step, widen
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import (
    DENSE_SUMS,
    DIVERGED,
    END_STAGE,
    STAGES,
    SUPPLIED,
    Workspace,
)
from cradle_sym.generated.dop853 import A, C, D
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.linking import kernel

SAFETY = 0.9  # aim a little below the error allowed, since a rejected step is wasted
MOST_GROWTH, MOST_SHRINKAGE = 10.0, 0.02  # the error's estimate holds only near the step tried
MOST_FORCED_STEPS = 200  # a jump in a force takes a few in a row; a singularity never ends them
# Bodies pressed together at rest have no error to stop a leap far past the limit of stability.
STIFF_GROWTH = 1.5
ROUNDOFF_EVERY = 128  # steps; measuring takes half of one
JOLT = 100.0  # times the error allowed: smooth forces seldom make a first try miss by so much
STAGE_EFFORT = 2  # besides one for each entry of the state


@kernel
def run_stages(w: Workspace, h: float, start: int, stop: int) -> None:
    """Fill these rows of `stepper.stages` from those before, for a step h from `island.y`.

    Stage i is the rate at t + C[i] h and y + h Σ A[i, j] stages[j]. That state goes to `y_new`
    for END_STAGE, whose weights are those of the result.
    """
    y, stages, n = w.island.y, w.stepper.stages, state_size(w)
    for stage in range(start, stop):
        state = w.stepper.y_new if stage == END_STAGE else w.stepper.stage_state
        advance_state(y, h, A, stage, stages, n, state)
        t = model_time(w, w.window.now + C[stage] * h)
        if stage:
            evaluate_rates(w, t, state, stages[stage])
        else:
            evaluate_start(w, t, state, stages[stage])
    w.effort.spent += (stop - start) * (STAGE_EFFORT + n)


@kernel
def store_polynomial(w: Workspace, i: int, row: int, h: float) -> None:
    """Write the interpolant of entry i of the packed state to a row of the window's polynomials.

    Its first four coefficients are the Hermite cubic through the ends of the step. The others
    change neither value nor slope there.
    """
    stages, sums, c = w.stepper.stages, w.stepper.dense_sums, w.window.polynomials[row]
    start, first, last = w.island.y[i], h * stages[0][i], h * stages[END_STAGE][i]
    change = w.stepper.y_new[i] - start
    c[4], c[5], c[6], c[7] = sums[0][i], sums[1][i], sums[2][i], sums[3][i]
    c[0], c[1], c[2], c[3] = start, change, first - change, 2.0 * change - (first + last)


@kernel
def store_step(w: Workspace, h: float) -> None:
    """Give the island's bodies and closed contacts the polynomials of the step just taken."""
    model, island, count = w.model, w.island, w.island.count
    nq, nv, now, per_time = model.nq, model.nv, w.window.now, 1.0 / h
    for i in range(count):
        body = island.first + i
        w.window.start[body], w.window.inverse_span[body] = now, per_time
        w.window.expanded[body] = False
        for c in range(nq + nv + model.ledgers):
            packed = packed_place(w, count, i, c) if c < nq + nv else count * c + i
            store_polynomial(w, packed, body_row(w, body) + c, h)
    for n in range(island.closed_count):
        for entry in range(model.integrands):
            row = contact_row(w, island.closed[n]) + entry
            store_polynomial(w, integrals_start(w, n) + entry, row, h)
            w.window.polynomials[row][0] = island.integrals[model.integrands * n + entry]


@kernel
def is_read_inside(w: Workspace, h: float) -> bool:
    """Otherwise only the step's ends are read, where `dense_sums` have no effect.

    It looks two steps ahead for a sample, so that round-off in the times cannot hide one.
    """
    if w.model.rows or w.model.watches:
        return True
    return w.record.times[w.record.rows] - w.window.origin <= w.window.now + 2.0 * h


@kernel
def step_factor(ratio: float) -> float:
    """By how much to scale a step whose error, of the eighth order, was this share of its limit."""
    wanted = SAFETY / sqrt(sqrt(sqrt(ratio + TINY)))
    return min(MOST_GROWTH, max(MOST_SHRINKAGE, wanted))


@kernel
def carry_over(w: Workspace) -> None:
    """Make the end of the last step `island.y`, and its last stage the first of the next."""
    stages = w.stepper.stages
    for i in range(state_size(w)):
        w.island.y[i], stages[0][i] = w.stepper.y_new[i], stages[END_STAGE][i]
    if can_reuse_rates(w):
        measure_accelerations(w, stages[0])


@unit
def take_step(w: Workspace, h: float, whole: bool) -> float:
    """Step from `island.y` by h, or by less where the error demands it. Returns the step taken.

    Writes the island's polynomials, `scales.q_ahead` and `proposal`, or else the status DIVERGED.
    Only a step of the `whole` model may lengthen the next one.
    """
    stepper = w.stepper
    shortest = shortest_step(w)
    known, retried = int(w.window.uninterrupted and can_reuse_rates(w)), False
    routine, searched = stepper.accepted % ROUNDOFF_EVERY == ROUNDOFF_EVERY - 1, False
    for c in range(w.model.nv):
        w.scales.clock[c] = 0.0
    if routine:
        measure_roundoff(w, h)  # it can keep steps short without ever failing one
    while True:
        run_stages(w, h, known, END_STAGE + 1)
        ratio = error_ratio(w, h)
        if ratio > 1.0 and not retried:  # it may be chasing round-off
            measure_roundoff(w, h)
            if w.model.rough and w.model.ledgers > SUPPLIED:  # a force may set in at some time
                measure_clock_roundoff(w)
                ratio = error_ratio(w, h)
        jolted = ratio > (1.0 if retried or h <= shortest else JOLT)
        if (jolted or routine) and not searched:
            searched = measure_stairs(w, h, shortest, jolted)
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
        factor = step_factor(ratio)
        kept = stepper.proposal if factor == MOST_GROWTH else shortest  # a stop may have cut it
        if w.model.law == COMPLIANT and w.island.closed_count:
            factor = min(factor, STIFF_GROWTH)
        stepper.proposal = max(kept, h * factor)
    if is_read_inside(w, h):
        run_stages(w, h, END_STAGE + 1, STAGES)
        combine(h, D, DENSE_SUMS, STAGES, stepper.stages, state_size(w), stepper.dense_sums)
    store_step(w, h)
    for c in range(w.model.nq):
        w.scales.q_ahead[c] = 0.0
    widen(w.scales.q_ahead, w.model.nq, stepper.y_new, w.island.count)
    stepper.accepted += 1
    return h
