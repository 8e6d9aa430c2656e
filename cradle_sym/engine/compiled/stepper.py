"""One Dormand–Prince 8(5,3) step of the group, with its dense output."""

from math import inf, isfinite, sqrt

from cradle_sym.engine.compiled.dense import body_row, contact_row, model_time
from cradle_sym.engine.compiled.dynamics import (
    add_contact_forces,
    carried_start,
    free_rates,
    measure_accelerations,
    measure_contact_jitter,
    measure_free_jitter,
    measure_support,
)
from cradle_sym.engine.compiled.linking import kernel
from cradle_sym.engine.compiled.thresholds import (
    EPSILON,
    FINE,
    ROUNDING,
    acceleration_scale,
    along_contact,
)
from cradle_sym.engine.workspace import COMPLIANT, DIVERGED, STAGES, Workspace
from cradle_sym.generated.dop853 import E3, E5, A, C, D

END_STAGE = 12  # its state is the step's result
SAFETY = 0.9
MOST_GROWTH = 10.0
MOST_SHRINKAGE = 0.02
MOST_FORCED_STEPS = 200
TINY = 1e-300


@kernel
def state_size(w: Workspace) -> int:
    return carried_start(w) + 2 * w.group.closed_count


@kernel
def run_stages(w: Workspace, h: float, start: int, stop: int) -> None:
    y, stages, n = w.group.y, w.stepper.stages, state_size(w)
    for stage in range(start, stop):
        trial = w.stepper.new if stage == END_STAGE else w.stepper.trial
        for i in range(n):
            total = 0.0
            for j in range(stage):
                total += A[stage, j] * stages[j][i]
            trial[i] = y[i] + h * total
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
def step_tolerance(w: Workspace) -> float:
    """Tighter in a compression: its great force turns small errors into energy."""
    if w.model.law == COMPLIANT and w.group.closed_count:
        return FINE * w.model.tolerance + ROUNDING
    return w.model.tolerance


@kernel
def allowed_error(w: Workspace, i: int, h: float, tolerance: float) -> float:
    """For entry i of the packed state. Rounding in the forces sets a floor."""
    model, scales = w.model, w.scales
    coordinates = w.group.count * model.nq
    size = abs(w.stepper.new[i])
    if i < coordinates:
        c = i % model.nq
        noise = h * h * (ROUNDING * scales.a[c] + scales.jitter[c]) if c < model.nv else 0.0
        return tolerance * max(size, scales.q[c]) + noise
    if i < coordinates + w.group.count * model.nv:
        c = (i - coordinates) % model.nv
        if model.law == COMPLIANT:  # bodies that lean at rest have no speed to go by
            size = max(size, sqrt(scales.a[c] * scales.q[c]))
        return tolerance * max(size, scales.v[c]) + h * (ROUNDING * scales.a[c] + scales.jitter[c])
    entry = i - carried_start(w)
    if entry < 0:
        return inf
    # A contact's force can change, and it can lose energy, while the state tells nothing of it.
    k = w.group.closed[entry // 2]
    speed = along_contact(w, k, scales.v) + h * acceleration_scale(w, k)
    if model.law == COMPLIANT:
        speed += sqrt(along_contact(w, k, scales.a) * along_contact(w, k, scales.q))
    impulse = (tolerance * speed + h * along_contact(w, k, scales.jitter)) / w.contacts.mobility[k]
    return max(tolerance * size, impulse * speed if entry % 2 else impulse)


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
    """The worst estimated error over what is allowed: balls at rest must not dilute it."""
    stages, tolerance = w.stepper.stages, step_tolerance(w)
    fifth = third = check = 0.0
    for i in range(state_size(w)):
        error5 = error3 = 0.0
        for j in range(END_STAGE):
            error5 += E5[j] * stages[j][i]
            error3 += E3[j] * stages[j][i]
        weight = h / (allowed_error(w, i, h, tolerance) + TINY)
        fifth, third = max(fifth, abs(error5) * weight), max(third, abs(error3) * weight)
        check += w.stepper.new[i] + stages[END_STAGE][i]
    if not isfinite(check + fifth + third):
        return inf
    blend = fifth / sqrt(1.0 + 0.01 * (third / fifth) ** 2) if fifth > 0.0 else 0.0
    if w.model.law == COMPLIANT and w.group.closed_count:  # the blend trusts smooth motion only
        return max(blend, FINE * max(fifth, third if has_kink(w) else 1e-3 * third))
    return blend


@kernel
def store_polynomial(w: Workspace, i: int, row: int, h: float) -> None:
    stages, c = w.stepper.stages, w.window.polynomials[row]
    change = w.stepper.new[i] - w.group.y[i]
    c[0], c[1], c[2] = w.group.y[i], change, h * stages[0][i] - change
    c[3] = 2.0 * change - h * (stages[0][i] + stages[END_STAGE][i])
    for order in range(4):
        total = 0.0
        for j in range(STAGES):
            total += D[order, j] * stages[j][i]
        c[4 + order] = h * total


@kernel
def store_step(w: Workspace, h: float) -> None:
    model, group, count = w.model, w.group, w.group.count
    nq, nv = model.nq, model.nv
    for i in range(count):
        body = group.first + i
        w.window.start[body], w.window.inverse_span[body] = w.window.now, 1.0 / h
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
def step_factor(ratio: float) -> float:
    wanted = SAFETY / sqrt(sqrt(sqrt(ratio + TINY)))
    return min(MOST_GROWTH, max(MOST_SHRINKAGE, wanted))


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
    first_stage = 0
    while True:
        run_stages(w, h, first_stage, END_STAGE + 1)
        ratio = error_ratio(w, h)
        if ratio <= 1.0 or h <= shortest:
            break
        if first_stage == 0 and w.model.law != COMPLIANT:  # it may be chasing rounding
            measure_free_jitter(w, model_time(w, w.window.now))
        h = max(shortest, h * step_factor(ratio))
        first_stage = 1
    stepper.forced = 0 if ratio <= 1.0 else stepper.forced + 1
    if ratio == inf or stepper.forced > MOST_FORCED_STEPS:
        w.status = DIVERGED
        return 0.0
    if first_stage:
        stepper.proposal = max(shortest, h * min(1.0, step_factor(ratio)))
    elif whole:
        stepper.proposal = max(shortest, h * step_factor(ratio))
    run_stages(w, h, END_STAGE + 1, STAGES)
    store_step(w, h)
    stepper.accepted += 1
    return h
