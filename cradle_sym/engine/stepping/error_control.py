"""The estimated error of a step, against what is allowed. Round-off in the forces sets a floor."""

from math import inf, isfinite, sqrt

import numpy as np

from cradle_sym.engine.packing import integrals_start, state_size
from cradle_sym.engine.stepping.stage_sums import combine
from cradle_sym.engine.thresholds import FINE, ROUNDOFF, TINY, acceleration_scale, along_contact
from cradle_sym.engine.workspace import (
    END_STAGE,
    ESTIMATES,
    FIFTH_ORDER,
    IMPULSE,
    LIMIT,
    LOSS,
    THIRD_ORDER,
    Workspace,
)
from cradle_sym.generated.dop853 import E3, E5
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.linking import kernel

ESTIMATORS = np.array([E5, E3])  # FIFTH_ORDER, THIRD_ORDER
PERSISTENT = 0.1  # of the tolerance, with a persistent contact: errors of position become overlap
HAIRER_WEIGHT = 0.01  # of the third order's square in the blend, as DOP853 defines it
# The fifth order's estimate can vanish by chance. That of the third guards against it, but on a
# smooth stretch it is far too large, so only this share of it counts.
THIRD_ORDER_SHARE = 1e-3

Worst = tuple[float, float]  # the greatest error over that allowed, by each estimate


@kernel
def worse(w: Workspace, worst: Worst, i: int, allowed: float) -> Worst:
    """Include entry i of `stepper.errors`."""
    weight, errors = 1.0 / (allowed + TINY), w.stepper.errors
    fifth, third = abs(errors[FIFTH_ORDER][i]) * weight, abs(errors[THIRD_ORDER][i]) * weight
    return max(worst[0], fifth), max(worst[1], third)


@kernel
def motion_error(w: Workspace, h: float, tolerance: float) -> Worst:
    """Over q and v. Each may be off by a share of its scale, and by what round-off does in h."""
    nq, nv, count = w.model.nq, w.model.nv, w.island.count
    scales, new = w.scales, w.stepper.y_new
    worst = (0.0, 0.0)
    for c in range(nq):
        noise = 0.0
        if c < nv:
            noise = h * (ROUNDOFF * scales.a[c] + scales.roundoff[c] + scales.propagated[c])
            noise += h * scales.clock[c]
        for body in range(count):
            i = body * nq + c
            worst = worse(w, worst, i, tolerance * max(abs(new[i]), scales.q[c]) + h * noise)
        if c >= nv:
            continue
        speed = max(scales.v[c], scales.reach[c])
        if w.model.law == COMPLIANT:  # bodies that lean at rest have no speed to go by
            speed = max(speed, sqrt(scales.a[c] * scales.q[c]))
        for body in range(count):
            i = count * nq + body * nv + c
            worst = worse(w, worst, i, tolerance * max(abs(new[i]), speed) + noise)
    return worst


@kernel
def contact_error(w: Workspace, h: float, tolerance: float, worst: Worst) -> Worst:
    """Include the integrals: a contact's force and loss can change unseen in q and v.

    An impulse may be off by what would change the gap's rate by the error allowed in a speed.
    """
    scales, new = w.scales, w.stepper.y_new
    for n in range(w.island.closed_count):
        k, start = w.island.closed[n], integrals_start(w, n)
        speed = along_contact(w, k, scales.v) + h * acceleration_scale(w, k)
        if w.model.law == COMPLIANT:
            speed += sqrt(along_contact(w, k, scales.a) * along_contact(w, k, scales.q))
        change = tolerance * speed + h * along_contact(w, k, scales.roundoff)
        if w.model.frictions:
            change += tolerance * along_contact(w, k, scales.reach)
            speed += along_contact(w, k, scales.reach)
            change += h * w.grips.jitter * acceleration_scale(w, k)
        impulse = change / (w.contacts.inverse_effective_mass[k] + TINY)
        i, j = start + IMPULSE, start + LOSS
        worst = worse(w, worst, i, max(tolerance * abs(new[i]), impulse))
        worst = worse(w, worst, j, max(tolerance * abs(new[j]), impulse * speed))
        if k >= w.model.contacts:
            worst = worse(
                w, worst, start + LIMIT, max(tolerance * abs(new[start + LIMIT]), impulse)
            )
    return worst


@kernel
def has_kink(w: Workspace) -> bool:
    """Whether a compliant force or loss starts or ends among the stages."""
    stages = w.stepper.stages
    for i in range(integrals_start(w, 0), state_size(w)):
        for j in range(END_STAGE):
            if (stages[j][i] == 0.0) != (stages[END_STAGE][i] == 0.0):
                return True
    return False


@kernel
def error_ratio(w: Workspace, h: float) -> float:
    """The error over that allowed, or infinity if the step is not finite. Writes `stepper.errors`.

    It is that of the worst entry, so that bodies at rest do not dilute it. Hairer's blend,
    fifth² / √(fifth² + 0.01 third²), shrinks as h⁸ like the true error, but only in smooth motion.
    """
    stepper, n = w.stepper, state_size(w)
    check = 0.0
    for i in range(n):
        check += stepper.y_new[i] + stepper.stages[END_STAGE][i]
    combine(h, ESTIMATORS, ESTIMATES, END_STAGE, stepper.stages, n, stepper.errors)
    compressed = w.model.law == COMPLIANT and w.island.closed_count > 0
    compressed = compressed and w.island.closed[0] < w.model.contacts
    tolerance = w.model.tolerance
    if w.island.closed_count:  # under a compression's great force, errors of position become energy
        tolerance = (FINE if compressed else PERSISTENT) * tolerance + ROUNDOFF
    fifth, third = contact_error(w, h, tolerance, motion_error(w, h, tolerance))
    if not isfinite(check + fifth + third):
        return inf
    blend = fifth / sqrt(1.0 + HAIRER_WEIGHT * (third / fifth) ** 2) if fifth > 0.0 else 0.0
    if compressed:  # the plain estimates must meet the run's own tolerance as well
        return max(blend, FINE * max(fifth, third if has_kink(w) else THIRD_ORDER_SHARE * third))
    return max(blend, fifth) if w.model.rough else blend
