"""The active rows of a complementarity problem as equalities: banded, and perhaps singular."""

from math import sqrt

from cradle_sym.engine.workspace import Complementarity
from cradle_sym.runtime.ldl import dot
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

REDUNDANT = 1e-11  # a pivot this far below its diagonal entry marks a redundant contact
FAR = 1e9


@kernel
def factorise_active(lcp: Complementarity, bandwidth: int) -> None:
    """L D Lᵀ with 1/D on the diagonal. That is 0 for an idle row, and for a redundant one."""
    for i in range(lcp.count):
        row, entries, active = lcp.factor[i], lcp.matrix[i], lcp.active[i]
        reach = min(i, bandwidth)
        for d in range(reach, 0, -1):
            above = lcp.factor[i - d]
            entry = entries[d] * active
            for further in range(d + 1, reach + 1):
                entry -= row[further] * above[further - d]
            row[d] = entry
        pivot = entries[0]
        for d in range(1, reach + 1):
            multiplier = row[d] * lcp.factor[i - d][0]
            pivot -= multiplier * row[d]
            row[d] = multiplier
        row[0] = 1.0 / pivot if active and pivot > REDUNDANT * entries[0] else 0.0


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
def substitute_back(lcp: Complementarity, bandwidth: int, z: Floats) -> None:
    for i in range(lcp.count - 1, -1, -1):
        for d in range(1, min(lcp.count - 1 - i, bandwidth) + 1):
            z[i] -= lcp.factor[i + d][d] * z[i + d]


@kernel
def add_multiple(target: Floats, amount: float, source: Floats, n: int) -> None:
    for i in range(n):
        target[i] += amount * source[i]


@kernel
def find_self_stress(lcp: Complementarity, bandwidth: int, redundant: int, found: int) -> Floats:
    """Unit forces that cancel among the contacts, at right angles to those found before."""
    n, stress = lcp.count, lcp.stresses[found]
    for i in range(n):
        stress[i] = 1.0 if i == redundant else 0.0
    substitute_back(lcp, bandwidth, stress)
    for earlier in range(found):
        add_multiple(stress, -dot(stress, lcp.stresses[earlier], n), lcp.stresses[earlier], n)
    norm = sqrt(dot(stress, stress, n))
    for i in range(n):
        stress[i] /= norm
    return stress


@kernel
def share_out(lcp: Complementarity, stress: Floats) -> None:
    """Take a self-stress out of x, which leaves the least norm.

    If the rows contradict each other along it, go far that way: a contact must then let go.
    """
    n, conflict, allowed, largest, one_sided = lcp.count, 0.0, 0.0, 0.0, False
    for i in range(n):
        conflict += stress[i] * lcp.b[i]
        allowed += abs(stress[i]) * (lcp.slack[i] + 1e-12 * abs(lcp.b[i]))
        largest = max(largest, lcp.matrix[i][0])
        one_sided |= abs(stress[i]) > 1e-6 and not lcp.two_sided[i]
    ray = FAR * conflict / largest if one_sided and abs(conflict) > allowed else 0.0
    add_multiple(lcp.x, -dot(stress, lcp.x, n) - ray, stress, n)


@kernel
def solve_active(lcp: Complementarity, bandwidth: int) -> None:
    """Hold the active rows as equalities, with x = 0 on the others."""
    n, x = lcp.count, lcp.x
    factorise_active(lcp, bandwidth)
    for i in range(n):
        x[i] = -lcp.b[i]
        for d in range(1, min(i, bandwidth) + 1):
            x[i] -= lcp.factor[i][d] * x[i - d]
    for i in range(n):
        x[i] *= lcp.factor[i][0]
    substitute_back(lcp, bandwidth, x)
    found = 0
    for i in range(n):
        # There is room for every self-stress of one body. Beyond that, x solves but is not least.
        if lcp.active[i] and lcp.factor[i][0] == 0.0 and found <= bandwidth:
            share_out(lcp, find_self_stress(lcp, bandwidth, i, found))
            found += 1
