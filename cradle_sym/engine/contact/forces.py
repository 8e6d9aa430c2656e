"""The forces of the island's closed contacts during a step."""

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
from cradle_sym.engine.workspace import IMPULSE, LOSS, SUPPLIED, Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def add_contact_forces(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """Add the closed contacts to the free rates of a packed state, and write their integrals' own.

    Rigid contacts hold their gaps' accelerations at zero: J (a + M⁻¹ Jᵀ x) + bias = 0. They may
    pull here, which keeps the rates smooth; the search then finds where a force turned negative.
    Updates the contacts' rows, and leaves rigid forces in `w.lcp`.
    """
    model, island, contacts = w.model, w.island, w.contacts
    a = velocities(w, rates)
    factorise_masses(w, t, y)
    for n in range(island.closed_count):
        update_row(w, t, y, island.closed[n])
    if model.law != COMPLIANT:
        w.lcp.count = 0
        for n in range(island.closed_count):
            k = island.closed[n]
            add_row(w.lcp, k, project(w, k, a) + contacts.bias[k], 0.0, True)
        solve_rows(w)
        add_responses(w, a)
    for n in range(island.closed_count):
        k = island.closed[n]
        force, loss = w.lcp.x[n], 0.0
        if model.law == COMPLIANT:
            rate = gap_rate(w, k, velocities(w, y))
            force, elastic, _ = compliant_force(w, k, contacts.gap[k], rate)
            loss = (elastic - force) * rate
            add_response(w, k, force, a)
        integrands = tail(rates, integrals_start(w, n))
        integrands[IMPULSE], integrands[LOSS] = force, loss
        if model.ledgers > SUPPLIED:  # a moving obstacle does work on the contact's first body
            supplied = tail(a, island.count * (model.nv + SUPPLIED))
            supplied[model.first_body[k] - island.first] -= force * contacts.wall_rate[k]
