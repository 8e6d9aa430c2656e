"""How far the series of a Taylor step can be trusted: by their last terms, and by two checks."""

from math import inf, isfinite

from cradle_sym.engine.dynamics import free_rates
from cradle_sym.engine.events.series import series_of
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.packing import packed_place, velocities
from cradle_sym.engine.polynomials import LAST, derivative_at, early_size, last_terms, polynomial_at
from cradle_sym.engine.thresholds import ROUNDOFF, TINY, contact_tolerance
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import TERMS, Workspace
from cradle_sym.runtime.intrinsics import call
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

SHARE = 0.05  # of the tolerance, for the last two terms of a series
LEDGER_SLACK = 100.0  # a power has twice the frequencies of the motion, and its error does not grow
DEFECT = 100.0  # times the error allowed: a derivative has greater last terms
NEAR_REST, LOOK_AHEAD = 0.05, 0.25  # of a step
HIDDEN = 100.0  # times the last terms, a little later


@kernel
def size_of(w: Workspace, c: int, series: Floats) -> float:
    """What the error of entry c of a body's state is a share of."""
    scale = w.scales.q[c] if c < w.model.nq else w.scales.v[c - w.model.nq]
    size = max(scale, max(abs(series[1]), abs(series[2])))
    for k in range(3, TERMS // 2 * (size == 0.0)):
        size = max(size, abs(series[k]))
    return size


@kernel
def step_tolerance(w: Workspace) -> float:
    """A gap's series must agree with those of the state to within the touching distance."""
    return contact_tolerance(w) if w.model.rows else SHARE * w.model.tolerance + ROUNDOFF


@kernel
def excess_of_error(w: Workspace) -> float:
    """The island's worst error over the whole span, by that allowed. Infinite if not finite."""
    model, worst, check = w.model, 0.0, 0.0
    for body in range(w.island.first, w.island.first + w.island.count):
        for c in range(model.nq + model.nv):
            series = series_of(w, body, c)
            worst = max(worst, last_terms(series) / (size_of(w, c, series) + TINY))
            check += series[1]
        for c in range(model.nq + model.nv, model.nq + model.nv + model.ledgers):
            series = series_of(w, body, c)
            worst = max(worst, last_terms(series) / (LEDGER_SLACK * early_size(series, 1.0) + TINY))
        for row in range(model.series_rows - model.series_guards):
            check += series_of(w, body, row)[0] + series_of(w, body, row)[TERMS - 1]
    return worst / step_tolerance(w) if isfinite(check) else inf


@unit
def has_defect(w: Workspace, x: float) -> bool:
    """Whether the model's accelerations near the step's end differ from those of the series."""
    island, nq, nv, span = w.island, w.model.nq, w.model.nv, w.taylor.span
    y, rates = w.stepper.stage_state, w.stepper.y_new
    for i in range(island.count):
        for c in range(nq + nv):
            value = polynomial_at(series_of(w, island.first + i, c), x)
            y[packed_place(w, island.count, i, c)] = value
    free_rates(w, model_time(w, w.window.now + x * span), y, rates)
    for i in range(island.count):
        for c in range(nv):
            series = series_of(w, island.first + i, nq + c)
            defect = span * velocities(w, rates)[i * nv + c] - derivative_at(series, x)
            allowed = DEFECT * step_tolerance(w) * size_of(w, nq + c, series)
            if not x * abs(defect) <= allowed:
                return True
    return False


@kernel
def may_hide_terms(w: Workspace, x: float) -> bool:
    """Whether a step may start at a point of symmetry: cos(t²) has every fourth term only."""
    if w.model.bodies > 1:  # a row of pendulums has every second
        return False
    special = w.stepper.accepted == 0 or w.triggers.was_reset > 0
    for c in range(w.model.nq):
        series = series_of(w, 0, c)
        special |= abs(series[1]) < NEAR_REST * x * (abs(series[2]) + x * abs(series[3]))
    return special


@unit
def hides_terms(w: Workspace, x: float) -> bool:
    """Whether some series has far greater last terms when it is taken a little later."""
    model, later, span, ahead = w.model, w.taylor.later_rows, w.taylor.span, LOOK_AHEAD * x
    for c in range(model.nq + model.nv):
        later[c][0] = polynomial_at(series_of(w, 0, c), ahead)
    t = model_time(w, w.window.now + ahead * span)
    call(model.expand, (t, span, model.parameters, 0, 1, later[0]))
    for row in range(model.series_rows):
        series = series_of(w, 0, row)
        slight = step_tolerance(w) * early_size(series, x) / x ** (LAST - 1)
        bar = HIDDEN * last_terms(series) + slight
        # The far links of a chain start with no terms at all, and `has_defect` sees to those.
        if last_terms(later[row]) > bar and (bar > 0.0 or row >= model.nq + model.nv):
            return True
    return False
