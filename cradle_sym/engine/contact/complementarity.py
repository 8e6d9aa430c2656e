"""Solves a `Complementarity`, and knows nothing of what its rows stand for.

Its solutions are the minima of x·A x / 2 + b·x within the bounds on x. This is Lawson and Hanson's
active-set method for those, except that rows enter in blocks and may be redundant. x stays within
its bounds and the minimum over the active rows keeps falling, so no set of them can come back. For
n independent rows in a narrow band, each pivot costs O(n).
"""

from math import inf, sqrt

from cradle_sym.engine.contact.equalities import solve_active
from cradle_sym.engine.contact.redundancy import combined
from cradle_sym.engine.effort import heed_signals
from cradle_sym.engine.workspace import Complementarity, Effort
from cradle_sym.runtime.linking import kernel

LEAST_PIVOTS, PIVOTS_PER_ROW = 1000, 50  # far beyond what any problem has been seen to need
MOST_SPREADS = 50  # each leaves a solution, so stopping early could cost only the least norm
TINY = 1e-150  # stands in for the length of a row of zeros


@kernel
def prepare(lcp: Complementarity) -> None:
    """Measure the rows, and start from x = 0 with all of them active."""
    for i in range(lcp.count):
        plain = weighted = TINY * TINY
        for c in range(lcp.width):
            square = lcp.rows[i][c] * lcp.rows[i][c]
            plain += square
            weighted += square * lcp.weights[lcp.first[i] + c]
        lcp.lengths[i], lcp.diagonal[i], lcp.leeway[i] = sqrt(plain), weighted, lcp.tolerance[i]
        lcp.active[i] = 1
        lcp.x[i] = lcp.shift[i] = 0.0


@kernel
def is_in_conflict(lcp: Complementarity) -> bool:
    """Whether redundant active rows ask for things that no x can give."""
    found = False
    for i in range(lcp.count * lcp.redundant):
        found |= lcp.active[i] * abs(lcp.slack[i]) > lcp.leeway[i] + lcp.noise * lcp.lengths[i]
    return found


@kernel
def room(lcp: Complementarity, i: int, conflict: bool) -> float:
    """How far `descend` can go before a row's x is zero. Infinite if that does not matter."""
    if lcp.bilateral[i] or not lcp.active[i]:
        return inf
    x = max(0.0, lcp.x[i])
    if conflict:
        return x / lcp.slack[i] if lcp.slack[i] > lcp.noise * lcp.lengths[i] else inf
    return x / (x - lcp.trial[i]) if lcp.trial[i] * lcp.diagonal[i] < -lcp.leeway[i] else inf


@kernel
def descend(lcp: Complementarity, conflict: bool) -> bool:
    """Move x until rows would pull, and make those inactive. False if none would.

    It moves toward `trial`, or else against the `conflict`: forces in that proportion cancel, and
    the objective falls along them without end.
    """
    step = inf
    for i in range(lcp.count):
        step = min(step, room(lcp, i, conflict))
    if step == inf:
        return False
    for i in range(lcp.count):
        lcp.active[i] &= room(lcp, i, conflict) > step
        way = -lcp.slack[i] if conflict else lcp.trial[i] - lcp.x[i]
        lcp.x[i] = lcp.active[i] * (lcp.x[i] + step * way)
    return True


@kernel
def enter(lcp: Complementarity, i: int) -> None:
    """Activate a row. It gains leeway each time, so round-off cannot keep it going in and out."""
    lcp.active[i] = 1
    lcp.leeway[i] += lcp.leeway[i] - lcp.tolerance[i] + lcp.noise * lcp.lengths[i]


@kernel
def enter_violated(lcp: Complementarity) -> bool:
    """Take `trial` as x, and activate the rows whose slack is negative. False if there are none."""
    found = False
    for i in range(lcp.count):
        lcp.x[i] = lcp.trial[i]
        if not lcp.active[i] and lcp.slack[i] < -lcp.leeway[i] - lcp.roundoff[i]:
            enter(lcp, i)
            found = True
    return found


@kernel
def enter_idle(lcp: Complementarity, effort: Effort) -> bool:
    """Activate the rows that have no slack, and would lower the norm of x by taking a share."""
    found = False
    for i in range(lcp.count * lcp.may_be_redundant):
        allowed = lcp.leeway[i] + lcp.count * lcp.noise * lcp.lengths[i]
        if lcp.active[i] or lcp.slack[i] > allowed:
            continue
        if combined(lcp, i, lcp.on_basis) * lcp.diagonal[i] > allowed:
            lcp.shift[i] -= lcp.slack[i]
            enter(lcp, i)
            found = True
    return found


@kernel
def solve(lcp: Complementarity, effort: Effort) -> bool:
    """Write x, y, `slack` and `active`. False only if the pivots ran out.

    Every row starts active, so one that needs no force stays so. A conflict that is within the
    tolerance, or that no row can end by letting go, is taken out of b: see `is_contradictory`.
    """
    prepare(lcp)
    spreads = 0
    for _ in range(LEAST_PIVOTS + PIVOTS_PER_ROW * lcp.count):
        heed_signals(effort)
        solve_active(lcp, effort)
        if is_in_conflict(lcp) and descend(lcp, True):
            continue
        for i in range(lcp.count * lcp.redundant):
            lcp.shift[i] -= lcp.active[i] * lcp.slack[i]
            lcp.slack[i] *= 1 - lcp.active[i]
        if descend(lcp, False) or enter_violated(lcp):
            continue
        spreads += 1
        if spreads > MOST_SPREADS or not enter_idle(lcp, effort):
            for i in range(lcp.count):
                lcp.slack[i] -= lcp.shift[i]
                # An idle row that took no share after all is parting, however slowly.
                idle = lcp.slack[i] > 0.0 and lcp.x[i] * lcp.diagonal[i] <= lcp.leeway[i]
                lcp.active[i] &= lcp.bilateral[i] or not idle
            return True
    return False


@kernel
def shortfall(lcp: Complementarity, i: int) -> float:
    """After `solve`: what would have to be added to a row's b for its slack to be as it should."""
    return -lcp.slack[i] if lcp.bilateral[i] or lcp.slack[i] < 0.0 else 0.0


@kernel
def is_contradictory(lcp: Complementarity, tolerances: float) -> bool:
    """After `solve`: whether a row falls short by more than so many tolerances, and round-off."""
    missed = allowed = 0.0
    for i in range(lcp.count):
        missed = max(missed, abs(shortfall(lcp, i)) / lcp.lengths[i])
        own = tolerances * lcp.tolerance[i] + lcp.leeway[i] + lcp.roundoff[i]
        allowed = max(allowed, own / lcp.lengths[i])
    return not missed <= allowed + lcp.count * lcp.noise
