"""The estimated error of a step, against what is allowed. Rounding in the forces sets a floor."""

from math import inf, isfinite, sqrt

import numpy as np

from cradle_sym.engine.contact.forces import carried_start, state_size
from cradle_sym.engine.stepping.stage_sums import combine
from cradle_sym.engine.thresholds import FINE, ROUNDING, acceleration_scale, along_contact
from cradle_sym.engine.workspace import COMPLIANT, END_STAGE, Workspace
from cradle_sym.generated.dop853 import E3, E5
from cradle_sym.runtime.linking import kernel

ESTIMATORS = np.array([E5, E3])
LASTING = 0.1
TINY = 1e-300

Worst = tuple[float, float]  # by the estimates of fifth and of third order


@kernel
def worse(w: Workspace, worst: Worst, i: int, allowed: float) -> Worst:
    weight, sums = 1.0 / (allowed + TINY), w.stepper.sums
    return max(worst[0], abs(sums[0][i]) * weight), max(worst[1], abs(sums[1][i]) * weight)


@kernel
def motion_error(w: Workspace, h: float, tolerance: float) -> Worst:
    nq, nv, count, scales, new = w.model.nq, w.model.nv, w.group.count, w.scales, w.stepper.new
    worst = (0.0, 0.0)
    for c in range(nq):
        noise = h * (ROUNDING * scales.a[c] + scales.jitter[c] + scales.echo[c]) if c < nv else 0.0
        for body in range(count):
            i = body * nq + c
            worst = worse(w, worst, i, tolerance * max(abs(new[i]), scales.q[c]) + h * noise)
        if c >= nv:
            continue
        speed = scales.v[c]
        if w.model.law == COMPLIANT:  # bodies that lean at rest have no speed to go by
            speed = max(speed, sqrt(scales.a[c] * scales.q[c]))
        for body in range(count):
            i = count * nq + body * nv + c
            worst = worse(w, worst, i, tolerance * max(abs(new[i]), speed) + noise)
    return worst


@kernel
def contact_error(w: Workspace, h: float, tolerance: float, worst: Worst) -> Worst:
    """A contact's force can change, and it can lose energy, while the state tells nothing of it."""
    scales, new = w.scales, w.stepper.new
    for n in range(w.group.closed_count):
        k, i = w.group.closed[n], carried_start(w) + 2 * n
        speed = along_contact(w, k, scales.v) + h * acceleration_scale(w, k)
        if w.model.law == COMPLIANT:
            speed += sqrt(along_contact(w, k, scales.a) * along_contact(w, k, scales.q))
        change = tolerance * speed + h * along_contact(w, k, scales.jitter)
        impulse = change / w.contacts.mobility[k]
        worst = worse(w, worst, i, max(tolerance * abs(new[i]), impulse))
        worst = worse(w, worst, i + 1, max(tolerance * abs(new[i + 1]), impulse * speed))
    return worst


@kernel
def has_kink(w: Workspace) -> bool:
    """Whether a compliant force or loss starts or ends within the step."""
    stages = w.stepper.stages
    for i in range(carried_start(w), state_size(w)):
        for j in range(END_STAGE):
            if (stages[j][i] == 0.0) != (stages[END_STAGE][i] == 0.0):
                return True
    return False


@kernel
def error_ratio(w: Workspace, h: float) -> float:
    """That of the worst entry, so that bodies at rest do not dilute it."""
    stepper, n = w.stepper, state_size(w)
    check = 0.0
    for i in range(n):
        check += stepper.new[i] + stepper.stages[END_STAGE][i]
    combine(h, ESTIMATORS, 2, END_STAGE, stepper.stages, n, stepper.sums)
    compressed = w.model.law == COMPLIANT and w.group.closed_count > 0
    tolerance = w.model.tolerance
    if w.group.closed_count:  # errors of position become overlap, and under great force, energy
        tolerance = (FINE if compressed else LASTING) * tolerance + ROUNDING
    fifth, third = contact_error(w, h, tolerance, motion_error(w, h, tolerance))
    if not isfinite(check + fifth + third):
        return inf
    blend = fifth / sqrt(1.0 + 0.01 * (third / fifth) ** 2) if fifth > 0.0 else 0.0
    if compressed:  # Hairer's blend of the two trusts smooth motion only
        return max(blend, FINE * max(fifth, third if has_kink(w) else 1e-3 * third))
    return max(blend, fifth) if w.model.rough else blend
