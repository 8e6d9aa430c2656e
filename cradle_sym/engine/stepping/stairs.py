"""Round-off that a nudge in the last digits cannot show, because larger terms swallow the nudge.

After a start from rest, cos(a - b) or L + x stays constant and then moves in stairs of one last
digit. An acceleration that is no larger than those stairs cannot be resolved. They are told from
real features of a force by three signs together: they are far too slight to matter to the motion
as a whole, they set in abruptly as one looks further ahead, and from there on they are everywhere.
"""

from math import inf, sqrt

import numpy as np

from cradle_sym.engine.dynamics import free_rates
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.packing import velocities
from cradle_sym.engine.stepping.roundoff import rates_when_nudged
from cradle_sym.engine.workspace import FIFTH_ORDER, NUDGES, Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import call, part, stack
from cradle_sym.runtime.linking import kernel

SLIGHT = 1e-9  # of the greatest acceleration, where each is weighed by the root of its inertia
IDLE = 1e-20  # of the potential energy: a force that gives no more in the whole run is slight too
YOUNG, PREVIEW = 1e-3, 0.618  # of the duration: until the first, forces at the second count as well
HUGE = 2.0**100  # a velocity beside whose kinetic energy all lower terms vanish
MATTERS = 0.01  # of the error allowed
FAR_AHEAD = 100.0  # times the run so far, which may only just have reached its first stair
WIDENING = 8.0  # of the spacing. It multiplies a smooth force's differences by 64, or at most 512.
ABRUPT, LEVEL = 1000.0, 4.0  # growth that is faster than that, and growth that is none
MARGIN = 8.0  # a stair is about twice its bend, and the error's estimate adds up several
# In spacings, for two stretches. Even ones would often meet equal numbers of stairs, and see none.
POINTS = np.array([1.0, 1.83, 3.07, 3.96, 5.11, 5.89, 7.13, 8.0])


@kernel
def weigh_velocities(w: Workspace) -> None:
    """Write `scales.inertia` and `scales.potential`, from the energies at the start."""
    model, v, terms = w.model, w.nudges.y, stack(3)
    q, v = part(model.start, 0, model.bodies * model.nq), part(v, 0, model.bodies * model.nv)
    for c in range(model.nv):
        v[c] = HUGE
        call(model.energy, (model.start_time, q, v, model.parameters, terms))
        v[c], w.scales.inertia[c] = 0.0, 2.0 * terms[0] / (HUGE * HUGE)
        w.scales.potential = abs(terms[1])


@kernel
def set_ceilings(w: Workspace) -> None:
    """Write for each velocity the greatest acceleration that is slight."""
    model, scales, later = w.model, w.scales, velocities(w, w.nudges.rates[0])
    young = w.window.origin < YOUNG * model.duration
    if young:  # a force that starts from zero has no size yet
        free_rates(w, model.start_time + PREVIEW * model.duration, w.island.y, w.nudges.rates[0])
    greatest = IDLE * scales.potential / (model.duration * model.duration)
    for c in range(model.nv):
        a = SLIGHT * (abs(later[c]) if young and scales.a[c] < abs(later[c]) < inf else scales.a[c])
        greatest = max(greatest, scales.inertia[c] * a * a)
    for c in range(model.nv):
        w.nudges.ceiling[c] = sqrt(greatest / scales.inertia[c])


@kernel
def bend(w: Workspace, i: int, n: int) -> float:
    """How far a rate at the nth point ahead lies off the chord through its neighbours."""
    rates, share = w.nudges.rates, (POINTS[n] - POINTS[n - 1]) / (POINTS[n + 1] - POINTS[n - 1])
    return abs(rates[n][i] - rates[n - 1][i] - share * (rates[n + 1][i] - rates[n - 1][i]))


@kernel
def look_ahead(w: Workspace, spacing: float) -> None:
    """Compare the roughness of the accelerations along the motion's tangent with that nearer by.

    Of two stretches it takes the smoother: the other may span a real jump.
    """
    nudges, roundoff, nv = w.nudges, w.scales.roundoff, w.model.nv
    coordinates, count = w.island.count * w.model.nq, w.island.count * nv
    for n in range(NUDGES):
        ahead = POINTS[n] * spacing
        for i in range(coordinates + count):
            nudges.y[i] = w.island.y[i] + ahead * w.stepper.stages[0][i]
        rates_when_nudged(w, model_time(w, w.window.now + ahead), nudges.rates[n])
    for i in range(count):
        at, c, candidate = coordinates + i, i % nv, nudges.candidate[i]
        rough = min(max(bend(w, at, 1), bend(w, at, 2)), max(bend(w, at, 5), bend(w, at, 6)))
        if not rough <= LEVEL * candidate:
            abrupt = rough > ABRUPT * (nudges.roughness[i] - roundoff[c])
            nudges.candidate[i] = rough if abrupt and rough <= nudges.ceiling[c] else 0.0
        elif rough > 0.0:
            roundoff[c] = max(roundoff[c], MARGIN * max(rough, candidate))
        nudges.roughness[i] = rough
    w.effort.spent += NUDGES * (coordinates + count)


@kernel
def measure_stairs(w: Workspace, h: float, shortest: float, jolted: bool) -> bool:
    """Widen `scales.roundoff` to any stairs. False unless a slight error held back the step h.

    The spacings run from the `shortest` step to h. One that was `jolted` may have met a lone stair.
    """
    if w.model.law == COMPLIANT:  # each step sets the round-off anew, from the gaps
        return False
    set_ceilings(w)
    errors, suspect = velocities(w, w.stepper.errors[FIFTH_ORDER]), False
    for i in range(w.island.count * w.model.nv):
        c = i % w.model.nv
        allowed = w.model.tolerance * w.scales.v[c] + h * w.scales.roundoff[c]
        suspect |= MATTERS * allowed < abs(errors[i]) <= h * w.nudges.ceiling[c]
        w.nudges.roughness[i] = w.nudges.candidate[i] = 0.0
    spacing, widest = shortest, max(h, FAR_AHEAD * w.window.origin * jolted)
    widest = min(widest, (w.model.duration - w.window.origin - w.window.now) / POINTS[NUDGES - 1])
    while suspect and spacing <= widest:
        look_ahead(w, spacing)
        spacing *= WIDENING
    return suspect
