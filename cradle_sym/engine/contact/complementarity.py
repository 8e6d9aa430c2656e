"""Solves a `Complementarity`, and knows nothing of what its rows stand for.

Guess the active rows, whose slack is zero, and put x = 0 on the others. That leaves linear
equations. The guess is right unless an active row pulls (x < 0) or an inactive one is violated
(slack < 0), and those rows change sides for the next guess. For n rows in a narrow band, each
such pivot costs O(n).
"""

from cradle_sym.engine.contact.banded import slack, solve_active
from cradle_sym.engine.workspace import Complementarity
from cradle_sym.runtime.linking import kernel

BLOCK_TRIES = 8  # block pivots in a row that may fail to leave fewer infeasible rows
# A problem without a solution would pivot for ever. One with a solution usually needs only a few.
LEAST_PIVOTS, PIVOTS_PER_ROW = 100, 20
# Round-off in redundant rows must not pass for a contradiction. So a slack has to be this share of
# the greatest b, and many tolerances too, for when b itself is hardly more than round-off.
CONTRADICTION, CONTRADICTION_TOLERANCES = 1e-3, 1e7


@kernel
def is_infeasible(lcp: Complementarity, i: int) -> bool:
    """Whether a unilateral row's x or slack is below zero by more than its tolerance."""
    if lcp.bilateral[i]:
        return False
    if lcp.active[i]:
        return lcp.x[i] * lcp.matrix[i][0] < -lcp.tolerance[i]
    return slack(lcp, i) < -lcp.tolerance[i]


@kernel
def solve(lcp: Complementarity) -> bool:
    """Write `x`, `active` and `pivots`. False if it found no active set that is feasible.

    This is Júdice and Pires's block pivoting: all infeasible rows change sides at once. Where that
    would cycle only the first does, which is Murty's rule. Every row starts active, so one that
    needs no force stays so. Bilateral rows may still contradict each other: see `is_contradictory`.
    """
    n = lcp.count
    for i in range(n):
        lcp.active[i] = 1
    fewest, tries = n + 1, BLOCK_TRIES
    for pivot in range(LEAST_PIVOTS + PIVOTS_PER_ROW * n):
        solve_active(lcp)
        lcp.pivots = pivot + 1
        infeasible = 0
        for i in range(n):
            if is_infeasible(lcp, i):
                if tries > 0 or infeasible == 0:
                    lcp.active[i] = 1 - lcp.active[i]
                infeasible += 1
        if infeasible == 0:
            return True
        tries = BLOCK_TRIES if infeasible < fewest else tries - 1
        fewest = min(fewest, infeasible)
    return False


@kernel
def is_contradictory(lcp: Complementarity) -> bool:
    """After `solve`: whether redundant active rows ask for things that no x can give."""
    missed = largest = 0.0
    for i in range(lcp.count):
        largest = max(largest, abs(lcp.b[i]) + CONTRADICTION_TOLERANCES * lcp.tolerance[i])
        missed = max(missed, abs(slack(lcp, i)) * lcp.active[i])
    return missed > CONTRADICTION * largest
