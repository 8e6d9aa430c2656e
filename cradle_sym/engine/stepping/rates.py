"""The equations that a stepper integrates: the rates of the island's packed state."""

from cradle_sym.engine.contact.forces import add_contact_forces
from cradle_sym.engine.dynamics import free_rates, measure_accelerations
from cradle_sym.engine.requests import request
from cradle_sym.engine.stepping.roundoff import measure_compliant_roundoff, measure_rigid_roundoff
from cradle_sym.engine.workspace import BEGIN_STEP, Workspace
from cradle_sym.laws import COMPLIANT
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def evaluate_rates(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """Write the rates of y, with the forces of the closed contacts."""
    free_rates(w, t, y, rates)
    if w.island.closed_count:
        add_contact_forces(w, t, y, rates)


@kernel
def evaluate_start(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """The same at a step's start, which alone is sure to lie on the motion. Updates the scales."""
    free_rates(w, t, y, rates)
    measure_accelerations(w, rates)
    if w.model.frictions:
        request(w, BEGIN_STEP)
    if w.island.closed_count:
        add_contact_forces(w, t, y, rates)
    if w.model.law == COMPLIANT:
        measure_compliant_roundoff(w)
    if w.island.closed_count:
        measure_rigid_roundoff(w)


@kernel
def can_reuse_rates(w: Workspace) -> bool:
    """Whether the rates that ended a step can start the next. Contact forces need measuring."""
    return not w.island.closed_count
