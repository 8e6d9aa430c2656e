"""Several contacts at once, as the complementarity problem `w.lcp`.

Forces x change the accelerations by M⁻¹ Jᵀ x, and so those of the gaps by A x, where A = J M⁻¹ Jᵀ
is the Delassus matrix. The same A takes impulses to the gaps' rates, and displacements along the
normals to the gaps. Only b differs: it is what the gaps would do with x = 0. With M = L D Lᵀ, the
general solver is given A as the rows U = J L⁻ᵀ and the weights 1/D.
"""

from cradle_sym.engine.contact.complementarity import solve
from cradle_sym.engine.contact.direct import solve_directly
from cradle_sym.engine.contact.jacobians import add_response
from cradle_sym.engine.packing import copy
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import JAMMED, Complementarity, Workspace
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.ldl import substitute_back, substitute_forward
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

ROW_TOLERANCE = 0.01  # of a contact's threshold, so that what a solution leaves raises no event


@kernel
def add_row(lcp: Complementarity, k: int, b: float, tolerance: float, bilateral: bool) -> None:
    """Append a contact. They must come in ascending order, which keeps the matrix banded."""
    i = lcp.count
    lcp.contacts[i], lcp.b[i], lcp.tolerance[i], lcp.bilateral[i] = k, b, tolerance, bilateral
    lcp.count = i + 1


@unit
def solve_carefully(w: Workspace) -> None:
    """`solve_rows` by way of U, which also leaves all that `complementarity.solve` writes."""
    lcp, first_body, nv, factors = w.lcp, w.model.first_body, w.model.nv, w.island.mass_factors
    start, lcp.direct = first_velocity(w), False
    for i in range(lcp.count):
        lcp.first[i] = (first_body[lcp.contacts[i]] - first_body[lcp.contacts[0]]) * nv
        copy(w.contacts.jacobian[lcp.contacts[i]], lcp.rows[i], lcp.width)
        for at in range(0, lcp.width, nv):
            factor = tail(factors, (start + lcp.first[i] + at) * nv)
            substitute_forward(factor, nv, tail(lcp.rows[i], at))
    lcp.columns = lcp.first[lcp.count - 1] + lcp.width
    for at in range(0, lcp.columns, nv):
        for c in range(nv):
            lcp.weights[at + c] = factors[(start + at + c) * nv + c]
    if not solve(lcp, w.effort):
        w.status = JAMMED


@kernel
def solve_rows(w: Workspace) -> None:
    """Solve the rows that were added. Failing that, it is JAMMED."""
    w.lcp.direct = solve_directly(w)
    if not w.lcp.direct:
        solve_carefully(w)


@kernel
def first_velocity(w: Workspace) -> int:
    """Which of the island's velocities the first column of `w.lcp` stands for."""
    return (w.model.first_body[w.lcp.contacts[0]] - w.island.first) * w.model.nv


@kernel
def add_responses(w: Workspace, v: Floats) -> None:
    """Add M⁻¹ Jᵀ x, for the solution x, to a vector with an entry for each velocity.

    This uses up `lcp.y`.
    """
    nv = w.model.nv
    if w.lcp.direct:
        for i in range(w.lcp.count):
            add_response(w, w.lcp.contacts[i], w.lcp.x[i], v)
        return
    for at in range(0, w.lcp.columns, nv):
        start, change = first_velocity(w) + at, tail(w.lcp.y, at)
        substitute_back(tail(w.island.mass_factors, start * nv), nv, change)
        for c in range(nv):
            v[start + c] += change[c]
