"""One Taylor step of the island in flight. In any doubt it declines, and DOP853 takes the step."""

from math import inf, isfinite

from cradle_sym.engine.events.bernstein import first_fall
from cradle_sym.engine.events.series import guard_series, series_of, trusted_reach
from cradle_sym.engine.interpolant import (
    body_row,
    contact_row,
    fraction,
    model_time,
)
from cradle_sym.engine.packing import neighbourhood, packed_place
from cradle_sym.engine.polynomials import (
    copy_terms,
    floor_of,
    higher_terms,
    polynomial_at,
    reach_of,
)
from cradle_sym.engine.stepping.truncation import (
    excess_of_error,
    has_defect,
    hides_terms,
    may_hide_terms,
)
from cradle_sym.engine.thresholds import (
    FINE,
    ROUNDOFF,
    TINY,
    release_acceleration,
    shortest_step,
)
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import COEFFICIENTS, TERMS, Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import call
from cradle_sym.runtime.linking import kernel

LEAST_SHARE, TRIES = 0.25, 8  # of the span: the sizes read from a longer one would be too great
SPARE = 1.25  # the next span, over the step that this series would allow
MOST_GROWTH = 10.0  # a series that is flat so far may not stay so
FEWEST_DIGITS = 1e4  # times the shortest step: nearer to a singularity, DOP853 gives the verdict
LEAST_CUT = 1e-9  # of the span: a switch so near may be one that rounding keeps from being passed
CHECKED_AT = 1.0 - 1e-6  # of a step: just before a switch that may end it
BACK_OFF = 1 / 16  # of a step that is not to be trusted
EFFORT = 2  # for each row, and for each product


@kernel
def is_loaded(w: Workspace) -> bool:
    """Whether a closed contact carried a force when it was last evaluated."""
    for n in range(w.island.closed_count):
        k = w.island.closed[n]
        pressing = abs(w.contacts.force[k]) * w.contacts.inverse_effective_mass[k]
        if w.model.law == COMPLIANT or w.model.cornered or pressing > release_acceleration(w, k):
            return True
    return False


@kernel
def is_idle(w: Workspace, x: float) -> bool:
    """Whether the closed contacts stay so without force, as between balls that hang touching."""
    for n in range(w.island.closed_count):
        k = w.island.closed[n]
        allowed = FINE * release_acceleration(w, k) * (x * w.taylor.span) ** 2
        if higher_terms(guard_series(w, k), x) > allowed:
            return False
    return True


@kernel
def set_starts(w: Workspace, first: int, count: int) -> None:
    """From `island.y`, and for its neighbours from their own series."""
    island, nq, nv = w.island, w.model.nq, w.model.nv
    w.taylor.first = first
    for body in range(first, first + count):
        i, x = body - island.first, fraction(w, body, w.window.now)
        for c in range(nq + nv):
            if 0 <= i < island.count:
                start = island.y[packed_place(w, island.count, i, c)]
            else:
                start = polynomial_at(w.window.series[body_row(w, body) + c], x)
            series_of(w, body, c)[0] = start


@unit
def first_switch(w: Workspace, first: int, count: int, x: float) -> float:
    """How far up to x the series of these bodies hold."""
    model = w.model
    for row in range(model.series_rows - model.series_guards, model.series_rows):
        for body in range(first, first + count):
            c = series_of(w, body, row)
            if isfinite(c[0] + c[TERMS - 1]):  # else it belongs to a branch that is not taken
                band = ROUNDOFF * (abs(c[0]) + x * abs(c[1]))
                x = trusted_reach(w, c, x, band)
                if floor_of(c, x) < -band:
                    x = min(x, first_fall(w, c, 1.0, 0.0, x, band))
    return x


@kernel
def store_series(w: Workspace, x: float) -> None:
    """Give the island's bodies and closed contacts their polynomials, and update the scales."""
    model, island, window, scales = w.model, w.island, w.window, w.scales
    nq, nv, per_time = model.nq, model.nv, 1.0 / w.taylor.span
    for c in range(nq):
        scales.q_ahead[c] = 0.0
    for i in range(island.count):
        body = island.first + i
        window.start[body], window.inverse_span[body] = window.now, per_time
        window.expanded[body], row = True, body_row(w, body)
        for c in range(nq + nv + model.ledgers):
            copy_terms(series_of(w, body, c), window.series[row + c])
        for c in range(nq + nv, nq + nv + model.ledgers):
            window.series[row + c][0] = island.y[island.count * c + i]
        for c in range(nq * (model.rows > 0)):
            ahead = abs(polynomial_at(window.series[row + c], x))
            scales.q_ahead[c] = max(scales.q_ahead[c], ahead)
        for c in range(nv):
            scales.a[c] = max(scales.a[c], abs(window.series[row + nq + c][1]) * per_time)
    for n in range(island.closed_count):
        for entry in range(model.integrands):
            polynomial = window.polynomials[contact_row(w, island.closed[n]) + entry]
            for order in range(COEFFICIENTS):
                polynomial[order] = 0.0
            polynomial[0] = island.integrals[model.integrands * n + entry]


@kernel
def take_taylor_step(w: Workspace, h: float, whole: bool) -> float:
    """Like `dop853.take_step`, but it returns zero if it declines."""
    model, taylor = w.model, w.taylor
    if not model.expand or not (whole or taylor.intact) or is_loaded(w):
        return 0.0
    first, count = neighbourhood(w)
    set_starts(w, first, count)
    t, taylor.span, reach = model_time(w, w.window.now), h, 0.0
    for _ in range(TRIES):
        call(model.expand, (t, taylor.span, model.parameters, first, count, taylor.rows[0]))
        w.effort.spent += EFFORT * count * model.series_effort
        excess = excess_of_error(w)
        reach = reach_of(excess + TINY) if whole or excess > 1.0 else 1.0
        if excess == inf:
            break
        if reach >= LEAST_SHARE:
            if not (may_hide_terms(w, min(1.0, reach)) and hides_terms(w, min(1.0, reach))):
                break
            reach = BACK_OFF
        taylor.span *= SPARE * reach
    if reach < LEAST_SHARE or reach * taylor.span < min(h, FEWEST_DIGITS * shortest_step(w)):
        return 0.0
    x = min(1.0, reach)
    if model.series_guards:
        x = first_switch(w, first, count, x)
    if x < LEAST_CUT or (x * taylor.span < min(h, shortest_step(w))) or not is_idle(w, x):
        return 0.0
    unchecked = reach >= 1.0 or model.series_guards  # else its own last terms have set its length
    if unchecked and model.longest_step < model.duration and has_defect(w, CHECKED_AT * x):
        return 0.0
    store_series(w, x)
    if whole:
        kept = w.stepper.proposal if reach > MOST_GROWTH else 0.0  # a stop may have cut it
        w.stepper.proposal = max(kept, taylor.span * min(SPARE * reach, MOST_GROWTH))
    w.stepper.accepted, w.stepper.forced = w.stepper.accepted + 1, 0
    return x * taylor.span
