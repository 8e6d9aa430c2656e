"""The forces of the island's closed rows during a step."""

from cradle_sym.engine.contact.delassus import add_responses, add_row, solve_rows
from cradle_sym.engine.contact.jacobians import (
    add_response,
    factorise_masses,
    gap_rate,
    project,
    update_row,
)
from cradle_sym.engine.dynamics import compliant_force
from cradle_sym.engine.packing import integrals_start, velocities
from cradle_sym.engine.requests import request_forces
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import IMPULSE, LIMIT, LOSS, SUPPLIED, Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def write_integrands(w: Workspace, n: int, force: float, loss: float, rates: Floats) -> None:
    """Write the force and the lost power of the nth closed row, and the power that it supplies."""
    model, island, k = w.model, w.island, w.island.closed[n]
    integrands = tail(rates, integrals_start(w, n))
    w.contacts.force[k] = integrands[IMPULSE] = force
    integrands[LOSS] = loss
    if model.frictions:
        integrands[LIMIT] = 0.0
    if model.ledgers > SUPPLIED:  # a moving obstacle does work on the contact's first body
        supplied = tail(velocities(w, rates), island.count * (model.nv + SUPPLIED))
        supplied[model.first_body[k] - island.first] -= force * w.contacts.wall_rate[k]


@kernel
def push_apart(w: Workspace, k: int, y: Floats, rates: Floats) -> tuple[float, float]:
    """Add a compressed contact to the rates. Returns its force and its lost power."""
    rate = gap_rate(w, k, velocities(w, y))
    force, elastic, _ = compliant_force(w, k, w.contacts.gap[k], rate)
    add_response(w, k, force, velocities(w, rates))
    return force, (elastic - force) * rate


@unit
def add_contact_forces(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """Add the closed rows to the free rates of a packed state, and write their integrals' own.

    Rigid contacts hold their gaps' accelerations at zero: J (a + M⁻¹ Jᵀ x) + bias = 0. They may
    pull here, which keeps the rates smooth; the search then finds where a force turned negative.
    Updates the rows in `w.contacts`.
    """
    model, island, a = w.model, w.island, velocities(w, rates)
    factorise_masses(w, t, y)
    for n in range(island.closed_count):
        k = island.closed[n]
        update_row(w, t, y, k)
        if model.law == COMPLIANT and k < model.contacts:
            force, loss = push_apart(w, k, y, rates)
            write_integrands(w, n, force, loss, rates)
    if model.frictions:
        request_forces(w, t, y, rates)
    elif model.law != COMPLIANT:
        w.lcp.count = 0
        for n in range(island.closed_count):
            k = island.closed[n]
            add_row(w.lcp, k, project(w, k, a) + w.contacts.bias[k], 0.0, True)
        solve_rows(w)
        add_responses(w, a)
        for n in range(island.closed_count):
            write_integrands(w, n, w.lcp.x[n], 0.0, rates)
