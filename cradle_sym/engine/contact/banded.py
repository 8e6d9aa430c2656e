"""Solves with the rows of a complementarity problem's basis, which overlap only within a band.

A = U W Uᵀ is never formed. Between two heavy bodies a light one would round their masses away.
Instead each column of U is rotated into L D Lᵀ, by Gentleman's Givens rotations without roots.
"""

from cradle_sym.engine.workspace import Complementarity, Effort
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

NEGLIGIBLE = 1e-100  # of a row's diagonal entry: a smaller square could underflow in a rotation


@kernel
def rotate_in(lcp: Complementarity, low: int, high: int, weight: float) -> None:
    """Add weight z zᵀ to L D Lᵀ, where z is `vector` between these places in the basis."""
    z = lcp.vector
    for i in range(low, high):
        column, entry = lcp.factor[i], z[i]
        added = weight * entry * entry
        if added > NEGLIGIBLE * lcp.diagonal[lcp.basis[i]]:
            kept, taken = column[0] / (column[0] + added), weight * entry / (column[0] + added)
            column[0] += added
            weight *= kept
            for d in range(1, high - i):
                below, multiplier = z[i + d], column[d]
                z[i + d] = below - entry * multiplier
                column[d] = kept * multiplier + taken * below


@kernel
def factorise_basis(lcp: Complementarity, effort: Effort) -> None:
    """Write L D Lᵀ to `factor` by columns, with 1/D first."""
    basis, first, rank = lcp.basis, lcp.first, lcp.rank
    for i in range(rank):
        for d in range(min(rank - i, lcp.bandwidth + 1)):
            lcp.factor[i][d] = 0.0
    low = high = 0
    for c in range(lcp.columns):
        while high < rank and first[basis[high]] <= c:
            high += 1
        while low < high and first[basis[low]] + lcp.width <= c:
            low += 1
        for i in range(low, high):
            lcp.vector[i] = lcp.rows[basis[i]][c - first[basis[i]]]
        rotate_in(lcp, low, high, lcp.weights[c])
        effort.spent += (high - low) * (high - low) >> 4
    for i in range(rank):
        pivot = lcp.factor[i][0]
        lcp.factor[i][0] = 1.0 / pivot if pivot > 0.0 else 0.0


@kernel
def solve_basis(lcp: Complementarity, z: Floats) -> None:
    """Replace z, which has an entry for each row of the basis, by A⁻¹ z."""
    rank = lcp.rank
    for i in range(rank):
        for d in range(1, min(rank - i, lcp.bandwidth + 1)):
            z[i + d] -= lcp.factor[i][d] * z[i]
    for i in range(rank - 1, -1, -1):
        z[i] *= lcp.factor[i][0]
        for d in range(1, min(rank - i, lcp.bandwidth + 1)):
            z[i] -= lcp.factor[i][d] * z[i + d]
