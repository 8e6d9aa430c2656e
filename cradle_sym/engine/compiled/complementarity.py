"""Forces or impulses for several contacts at once. In a row of n, each pivot costs O(n)."""

from cradle_sym.engine.compiled.linking import kernel
from cradle_sym.engine.compiled.rows import coupling, push
from cradle_sym.engine.structs import Floats
from cradle_sym.engine.workspace import JAMMED, Complementarity, Workspace

REDUNDANT = 1e-11  # a pivot this far below its diagonal entry marks a redundant contact
RIDGE = 1e-9  # then this share of the largest entry joins the diagonal: it picks the least norm
REFINEMENTS = 3  # and these take its bias out again
BLOCK_TRIES = 8
CONTRADICTION, CONTRADICTION_SLACK = 1e-3, 1e7


@kernel
def enlist(lcp: Complementarity, k: int, b: float, slack: float, two_sided: bool) -> None:
    """Add a contact. They must come in ascending order."""
    i = lcp.count
    lcp.contacts[i], lcp.b[i], lcp.slack[i], lcp.two_sided[i] = k, b, slack, two_sided
    lcp.count = i + 1


@kernel
def factorise_active(lcp: Complementarity, bandwidth: int, ridge: float) -> bool:
    """Banded L D Lᵀ with 1/D on the diagonal; an idle row is all zero. False if singular."""
    for i in range(lcp.count):
        row, entries, active = lcp.factor[i], lcp.matrix[i], lcp.active[i]
        reach = min(i, bandwidth)
        for d in range(reach, 0, -1):
            above = lcp.factor[i - d]
            entry = entries[d] * active
            for further in range(d + 1, reach + 1):
                entry -= row[further] * above[further - d]
            row[d] = entry
        pivot = entries[0] + ridge
        for d in range(1, reach + 1):
            multiplier = row[d] * lcp.factor[i - d][0]
            pivot -= multiplier * row[d]
            row[d] = multiplier
        if active and not pivot > REDUNDANT * entries[0]:
            return False
        row[0] = 1.0 / pivot if active else 0.0
    return True


@kernel
def excess(lcp: Complementarity, bandwidth: int, i: int) -> float:
    """Row i of A x + b."""
    total = lcp.b[i]
    for d in range(min(i, bandwidth) + 1):
        total += lcp.matrix[i][d] * lcp.x[i - d]
    for d in range(1, min(lcp.count - 1 - i, bandwidth) + 1):
        total += lcp.matrix[i + d][d] * lcp.x[i + d]
    return total


@kernel
def refine(lcp: Complementarity, bandwidth: int) -> None:
    n, z = lcp.count, lcp.correction
    for i in range(n):
        z[i] = -excess(lcp, bandwidth, i)
        for d in range(1, min(i, bandwidth) + 1):
            z[i] -= lcp.factor[i][d] * z[i - d]
    for i in range(n - 1, -1, -1):
        z[i] *= lcp.factor[i][0]
        for d in range(1, min(n - 1 - i, bandwidth) + 1):
            z[i] -= lcp.factor[i + d][d] * z[i + d]
    for i in range(n):
        lcp.x[i] += z[i]


@kernel
def solve_active(lcp: Complementarity, bandwidth: int) -> None:
    """Hold the active rows as equalities, with x = 0 on the others."""
    largest = 0.0
    for i in range(lcp.count):
        lcp.x[i] = 0.0
        largest = max(largest, lcp.matrix[i][0])
    for ridge, rounds in ((0.0, 1), (RIDGE * largest, REFINEMENTS)):
        if factorise_active(lcp, bandwidth, ridge):
            for _ in range(rounds):
                refine(lcp, bandwidth)
            return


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
