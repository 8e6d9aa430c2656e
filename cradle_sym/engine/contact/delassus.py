"""Several contacts at once, as the complementarity problem `w.lcp`.

Forces x change the accelerations by M⁻¹ Jᵀ x, and so those of the gaps by A x, where A = J M⁻¹ Jᵀ
is the Delassus matrix. The same A takes impulses to the gaps' rates, and displacements along the
normals to the gaps. Only b differs: it is what the gaps would do with x = 0.
"""

from cradle_sym.engine.contact.complementarity import solve
from cradle_sym.engine.contact.jacobians import add_response
from cradle_sym.engine.workspace import JAMMED, Complementarity, Workspace
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.ldl import dot
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

ROW_TOLERANCE = 0.01  # of a contact's threshold, so that what a solution leaves raises no event
PIVOT_EFFORT = 3  # for each entry of the band


@kernel
def delassus_entry(w: Workspace, left: int, right: int) -> float:
    """J M⁻¹ Jᵀ between two contacts, the lower number first. Only shared bodies add to it."""
    model = w.model
    shift = (model.first_body[right] - model.first_body[left]) * model.nv
    shared = model.reach * model.nv - shift
    if shared <= 0:
        return 0.0
    return dot(tail(w.contacts.jacobian[left], shift), w.contacts.response[right], shared)


@kernel
def add_row(lcp: Complementarity, k: int, b: float, tolerance: float, bilateral: bool) -> None:
    """Append a contact. They must come in ascending order, which keeps the matrix banded."""
    i = lcp.count
    lcp.contacts[i], lcp.b[i], lcp.tolerance[i], lcp.bilateral[i] = k, b, tolerance, bilateral
    lcp.count = i + 1


@kernel
def solve_rows(w: Workspace) -> None:
    """Fill in the matrix of the rows that were added, and solve. Failing that, it is JAMMED."""
    lcp, bandwidth = w.lcp, w.model.bandwidth
    lcp.bandwidth = bandwidth
    for i in range(lcp.count):
        for d in range(min(i, bandwidth) + 1):
            lcp.matrix[i][d] = delassus_entry(w, lcp.contacts[i - d], lcp.contacts[i])
    if not solve(lcp):
        w.status = JAMMED
    w.effort += PIVOT_EFFORT * lcp.pivots * lcp.count * (bandwidth + 1)


@kernel
def add_responses(w: Workspace, v: Floats) -> None:
    """Add M⁻¹ Jᵀ x, for the solution x, to a vector with an entry for each velocity."""
    for i in range(w.lcp.count):
        add_response(w, w.lcp.contacts[i], w.lcp.x[i], v)
