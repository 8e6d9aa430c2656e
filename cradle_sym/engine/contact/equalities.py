"""The active rows of a complementarity problem as equalities, which may be redundant.

Of the x that bring their slacks nearest to zero, in the sense of least squares, it finds the one of
least norm. What is then left of those slacks is their conflict, and no x can change it.
"""

from math import inf

from cradle_sym.engine.contact.banded import factorise_basis, solve_basis
from cradle_sym.engine.contact.redundancy import choose_basis, combined
from cradle_sym.engine.thresholds import ROUNDOFF
from cradle_sym.engine.workspace import Complementarity, Effort
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.ldl import substitute
from cradle_sym.runtime.linking import kernel

REFINEMENTS = 8  # each gains the digits that the ratio of the masses leaves
ROW_EFFORT = 2


@kernel
def update_slacks(lcp: Complementarity) -> None:
    """Write `slack` from y, `roundoff` in it, and `noise` from the worst of the active rows."""
    noise = 0.0
    for i in range(lcp.count):
        y, weights = tail(lcp.y, lcp.first[i]), tail(lcp.weights, lcp.first[i])
        total = lcp.b[i] + lcp.shift[i]
        size = abs(total)
        for c in range(lcp.width):
            term = lcp.rows[i][c] * weights[c] * y[c]
            total += term
            size += abs(term)
        lcp.slack[i], lcp.roundoff[i] = total, ROUNDOFF * size
        noise = max(noise, lcp.active[i] * size / lcp.lengths[i])
    lcp.noise = (ROUNDOFF + lcp.neglected) * noise


@kernel
def fit_slacks(lcp: Complementarity) -> float:
    """Write to `vector` the slacks of the basis that best fit those of all the active rows.

    Returns the greatest that is more than round-off, for a row of unit length.
    """
    z, basis = lcp.vector, lcp.basis
    for j in range(lcp.rank):
        z[j] = 0.0 if lcp.redundant else lcp.slack[basis[j]]
        for i in range(lcp.count * lcp.redundant):
            z[j] += lcp.active[i] * lcp.combinations[i][basis[j]] * lcp.slack[i]
    if lcp.redundant:
        substitute(lcp.gram, lcp.rank, z)
    greatest = 0.0
    for j in range(lcp.rank):
        if abs(z[j]) > lcp.roundoff[basis[j]]:
            greatest = max(greatest, abs(z[j]) / lcp.lengths[basis[j]])
    return greatest


@kernel
def correct(lcp: Complementarity) -> None:
    """Cancel the slacks in `vector` by forces on the basis, and add those to `on_basis` and y.

    y keeps the digits of each correction, which their sum would round away.
    """
    z = lcp.vector
    solve_basis(lcp, z)
    for j in range(lcp.rank):
        row, y = lcp.rows[lcp.basis[j]], tail(lcp.y, lcp.first[lcp.basis[j]])
        lcp.on_basis[j] -= z[j]
        for c in range(lcp.width):
            y[c] -= z[j] * row[c]


@kernel
def solve_active(lcp: Complementarity, effort: Effort) -> None:
    """Write `trial`, which is zero on the inactive rows, with its y and its slacks."""
    n, active = lcp.count, 0
    for i in range(n):
        lcp.trial[i] = lcp.on_basis[i] = 0.0
        lcp.basis[active] = i
        active += lcp.active[i]
    for c in range(lcp.columns):
        lcp.y[c] = 0.0
    lcp.rank, lcp.neglected = active, 0.0
    if lcp.may_be_redundant:
        choose_basis(lcp, effort)
    lcp.redundant = lcp.rank < active
    factorise_basis(lcp, effort)
    previous = inf
    for refinement in range(REFINEMENTS + 1):
        update_slacks(lcp)
        effort.spent += n * (ROW_EFFORT + (lcp.width >> 2))
        missed = fit_slacks(lcp)
        if not 0.0 < missed < 0.5 * previous or refinement == REFINEMENTS:
            break
        previous = missed if refinement else inf
        correct(lcp)
    if lcp.redundant:
        substitute(lcp.gram, lcp.rank, lcp.on_basis)
        for i in range(n):
            lcp.trial[i] = lcp.active[i] * combined(lcp, i, lcp.on_basis)
    else:
        for j in range(lcp.rank):
            lcp.trial[lcp.basis[j]] = lcp.on_basis[j]
