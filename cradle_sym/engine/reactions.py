"""What a model's own events do: they are logged, and may reset the state or stop the run."""

from cradle_sym.engine.contact.jacobians import factorise_masses, gap_rate, update_row
from cradle_sym.engine.events.triggers import counts, is_due
from cradle_sym.engine.interpolant import hold_state, model_time
from cradle_sym.engine.output import log_event, set_contact, set_grip
from cradle_sym.engine.packing import copy, velocities
from cradle_sym.engine.thresholds import (
    CASCADE_AT_SPEED,
    DRIFT_MARGIN,
    cascade_distance,
    rest_speed,
    touch_distance,
    widen,
)
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import (
    FINISHED,
    RESET_BREAKS_CONSTRAINT,
    RESET_INSIDE_WALL,
    RUNNING,
    SLIDING,
    STICKING,
    Workspace,
)
from cradle_sym.runtime.intrinsics import call, part, stack
from cradle_sym.runtime.linking import kernel


@kernel
def energies(w: Workspace, t: float) -> tuple[float, float]:
    """The kinetic energy of `island.y`, and the rest of what the ledger must explain."""
    model, y, terms = w.model, w.island.y, stack(3)
    terms[2] = 0.0  # a model need not write it
    nq, nv = model.bodies * model.nq, model.bodies * model.nv
    call(model.energy, (t, part(y, 0, nq), part(y, nq, nv), model.parameters, terms))
    return terms[0], terms[1] - terms[2]


@kernel
def release_moved(w: Workspace, k: int, n: int) -> None:
    """Free a row that a reset has moved, so that its change cannot pass for drift.

    Stops the run if it is now inside its wall, or is a constraint that no longer holds.
    """
    model, gap, rate = w.model, w.contacts.gap[k], gap_rate(w, k, velocities(w, w.island.y))
    old_gap, old_rate = w.triggers.gap_before[k], w.triggers.rate_before[k]
    kicked = abs(rate - old_rate) > rest_speed(w, k)
    if k >= model.contacts:
        if kicked and w.grips.mode[model.friction_of[k]] == STICKING:
            set_grip(w, model.friction_of[k], SLIDING)
        return
    slack, fault = CASCADE_AT_SPEED * touch_distance(w, k), RUNNING
    if k < model.unilateral:
        if kicked or gap > cascade_distance(w, k, 0.0):
            set_contact(w, k, False)
        if gap < min(0.0, old_gap) - slack:
            fault = RESET_INSIDE_WALL
    elif abs(gap) > abs(old_gap) + slack or abs(rate) > DRIFT_MARGIN * (
        abs(old_rate) + rest_speed(w, k)
    ):
        fault = RESET_BREAKS_CONSTRAINT
    if fault != RUNNING:
        w.status, w.event.culprit, w.event.victim = fault, n, k


@kernel
def evaluate_rows(w: Workspace, t: float) -> None:
    if w.model.carriers:
        factorise_masses(w, t, w.island.y)
    for k in range(w.model.carriers):
        update_row(w, t, w.island.y, k)


@kernel
def reset(w: Workspace, n: int, t: float) -> None:
    """Make `triggers.state` the state. The kinetic energy that it takes is lost in an impact.

    Every other change of energy is work.
    """
    model, record, y = w.model, w.record, w.island.y
    evaluate_rows(w, t)
    for k in range(model.carriers):
        w.triggers.gap_before[k] = w.contacts.gap[k]
        w.triggers.rate_before[k] = gap_rate(w, k, velocities(w, y))
    kinetic, other = energies(w, t)
    copy(w.triggers.state, y, model.bodies * (model.nq + model.nv))
    new_kinetic, new_other = energies(w, t)
    record.lost += max(0.0, kinetic - new_kinetic)
    record.work += max(0.0, new_kinetic - kinetic) + (new_other - other)
    widen(w.scales.q, model.nq, y, model.bodies)
    widen(w.scales.v, model.nv, velocities(w, y), model.bodies)
    evaluate_rows(w, t)
    for k in range(model.carriers):
        release_moved(w, k, n)


@unit
def react(w: Workspace) -> None:
    """Fire the events that cross at this instant, in their order. Sets `triggers.was_reset`."""
    model, triggers, y, holds = w.model, w.triggers, w.island.y, stack(1)
    t, nq, nv = model_time(w, w.window.now), model.bodies * model.nq, model.bodies * model.nv
    stop = triggers.was_reset = False
    for n in range(model.triggers):
        if not is_due(w, n):
            continue
        side = triggers.side[n]
        triggers.side[n] = -side if w.event.trigger == model.carriers + n else 0.0
        if not counts(w, n, side) or w.status != RUNNING:
            continue
        q, v, state = part(y, 0, nq), part(y, nq, nv), part(triggers.state, 0, nq + nv)
        call(model.react, (t, q, v, model.parameters, n, state, holds))
        if holds[0]:
            log_event(w, n, triggers.state if model.resets[n] else y)
            stop |= model.halts[n] != 0
            if model.resets[n]:
                reset(w, n, t)
                triggers.was_reset = True
    if triggers.was_reset and w.status == RUNNING:
        hold_state(w, y)
    if stop and w.status == RUNNING:
        w.status = FINISHED
