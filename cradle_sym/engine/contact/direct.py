"""The quick way through a complementarity problem, for contacts that are plainly independent.

It forms the Delassus matrix, solves by Cholesky's method, and lets go of the rows that pull. Where
that would lose digits or does not settle at once, it gives up, and `complementarity` takes over.
"""

from cradle_sym.engine.contact.jacobians import delassus_entry
from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.linking import kernel

MOST_CANCELLATION = 1e5  # in a pivot or a slack: it costs five of the sixteen digits
ROUNDS = 4
ROW_EFFORT = 3  # for each entry of the band


@kernel
def solve_equalities(w: Workspace) -> bool:
    """Write the x that holds the active rows at zero slack. False if it would lose digits."""
    lcp = w.lcp
    n, bandwidth, factor, x, entries = lcp.count, lcp.bandwidth, lcp.factor, lcp.x, lcp.vector
    asked = exerted = 0.0
    for i in range(n):
        k, active, start = lcp.contacts[i], lcp.active[i], max(0, i - bandwidth)
        pivot = lcp.diagonal[i] = w.contacts.inverse_effective_mass[k]
        total = -lcp.b[i]
        asked = max(asked, abs(total))
        for j in range(start, i * active):
            entry = delassus_entry(w, lcp.contacts[j], k)
            for earlier in range(start, j):
                entry -= entries[earlier] * factor[earlier][j - earlier]
            multiplier = entry * factor[j][0]
            entries[j], factor[j][i - j] = entry, multiplier
            pivot -= entry * multiplier
            total -= multiplier * x[j]
        for j in range(start, i * (1 - active)):
            factor[j][i - j] = 0.0
        if not MOST_CANCELLATION * pivot > lcp.diagonal[i]:
            return False
        x[i], factor[i][0] = total, active / pivot
    for i in range(n - 1, -1, -1):
        total = x[i] * factor[i][0]
        for d in range(1, min(n - i, bandwidth + 1)):
            total -= factor[i][d] * x[i + d]
        x[i] = total
        exerted = max(exerted, abs(total) * lcp.diagonal[i])
    w.effort.spent += ROW_EFFORT * n * min(n, bandwidth + 1)
    return exerted <= MOST_CANCELLATION * asked


@kernel
def is_violated(w: Workspace, i: int) -> bool:
    """Whether a row's slack is below zero by more than its tolerance."""
    lcp, slack = w.lcp, w.lcp.b[i]
    for j in range(max(0, i - lcp.bandwidth), min(lcp.count, i + lcp.bandwidth + 1)):
        slack += lcp.x[j] * delassus_entry(w, lcp.contacts[min(i, j)], lcp.contacts[max(i, j)])
    return slack < -lcp.tolerance[i]


@kernel
def solve_directly(w: Workspace) -> bool:
    """Write x and `active`, with no `shift` and no `slack`. False if it gave up."""
    lcp = w.lcp
    for i in range(lcp.count):
        lcp.active[i], lcp.shift[i], lcp.slack[i] = 1, 0.0, 0.0
    for _ in range(ROUNDS):
        if not solve_equalities(w):
            return False
        settled = True
        for i in range(lcp.count):
            if lcp.bilateral[i]:
                continue
            pulls = lcp.x[i] * lcp.diagonal[i] < -lcp.tolerance[i]
            if pulls if lcp.active[i] else is_violated(w, i):
                lcp.active[i], settled = 1 - lcp.active[i], False
        if settled:
            return True
    return False
