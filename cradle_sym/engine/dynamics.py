"""What the model says of forces: the island's motion without contact, and a compliant contact."""

from cradle_sym.engine.packing import velocities
from cradle_sym.engine.thresholds import widen
from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.intrinsics import call, part, stack
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def free_rates(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """Write the rates of a packed state y, as they would be without contact forces.

    The model may write both ledgers even if fewer are integrated. So write the rates of the
    contacts' integrals, which follow the integrated ones, only after this.
    """
    model, first, count = w.model, w.island.first, w.island.count
    nq, nv = count * model.nq, count * model.nv
    q, v, dq, dv = part(y, 0, nq), part(y, nq, nv), part(rates, 0, nq), part(rates, nq, nv)
    dissipated, supplied = part(rates, nq + nv, count), part(rates, nq + nv + count, count)
    call(model.motion, (t, q, v, model.parameters, first, count, dq, dv, dissipated, supplied))


@kernel
def measure_accelerations(w: Workspace, rates: Floats) -> None:
    """Widen `scales.a` to the accelerations in the island's rates."""
    widen(w.scales.a, w.model.nv, velocities(w, rates), w.island.count)


@kernel
def compliant_force(w: Workspace, k: int, gap: float, rate: float) -> tuple[float, float, float]:
    """A compliant contact's force, the elastic part of it, and the energy that it stores."""
    terms = stack(3)
    call(w.model.push, (gap, rate, w.model.parameters, k, terms))
    return terms[0], terms[1], terms[2]
