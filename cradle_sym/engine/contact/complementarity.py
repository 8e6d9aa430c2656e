"""Forces or impulses for several contacts at once. In a row of n, each pivot costs O(n)."""

from cradle_sym.engine.contact.banded import excess, solve_active
from cradle_sym.engine.contact.jacobians import coupling, push
from cradle_sym.engine.workspace import JAMMED, Complementarity, Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

BLOCK_TRIES = 8
CONTRADICTION, CONTRADICTION_SLACK = 1e-3, 1e7


@kernel
def enlist(lcp: Complementarity, k: int, b: float, slack: float, two_sided: bool) -> None:
    """Add a contact. They must come in ascending order."""
    i = lcp.count
    lcp.contacts[i], lcp.b[i], lcp.slack[i], lcp.two_sided[i] = k, b, slack, two_sided
    lcp.count = i + 1


@kernel
def is_broken(lcp: Complementarity, bandwidth: int, i: int) -> bool:
    if lcp.two_sided[i]:
        return False
    if lcp.active[i]:
        return lcp.x[i] * lcp.matrix[i][0] < -lcp.slack[i]
    return excess(lcp, bandwidth, i) < -lcp.slack[i]


@kernel
def solve(w: Workspace) -> None:
    """Júdice and Pires's block pivoting, which falls back on Murty's rule where it would cycle.

    Every contact starts active, so one that needs no force stays so.
    """
    lcp, bandwidth = w.lcp, w.model.bandwidth
    n = lcp.count
    for i in range(n):
        lcp.active[i] = 1
        for d in range(min(i, bandwidth) + 1):
            lcp.matrix[i][d] = coupling(w, lcp.contacts[i - d], lcp.contacts[i])
    fewest, tries = n + 1, BLOCK_TRIES
    for _ in range(100 + 20 * n):
        solve_active(lcp, bandwidth)
        w.effort += 3 * n * (bandwidth + 1)
        broken = 0
        for i in range(n):
            if is_broken(lcp, bandwidth, i):
                if tries > 0 or broken == 0:
                    lcp.active[i] = 1 - lcp.active[i]
                broken += 1
        if broken == 0:
            return
        tries = BLOCK_TRIES if broken < fewest else tries - 1
        fewest = min(fewest, broken)
    w.status = JAMMED


@kernel
def is_contradictory(lcp: Complementarity, bandwidth: int) -> bool:
    """Whether redundant contacts ask for things that no solution can give."""
    missed = largest = 0.0
    for i in range(lcp.count):
        largest = max(largest, abs(lcp.b[i]) + CONTRADICTION_SLACK * lcp.slack[i])
        missed = max(missed, abs(excess(lcp, bandwidth, i)) * lcp.active[i])
    return missed > CONTRADICTION * largest


@kernel
def push_all(w: Workspace, v: Floats) -> None:
    for i in range(w.lcp.count):
        push(w, w.lcp.contacts[i], w.lcp.x[i], v)
