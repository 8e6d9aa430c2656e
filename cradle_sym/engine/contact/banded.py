"""The active rows of a complementarity problem as equalities: banded, and perhaps singular.

A = L D Lᵀ has a zero pivot at each row r that depends on those before it. Leaving such rows out
gives one solution of A x = -b. The vector s with Lᵀ s = e_r has A s = 0: it is a self-stress, a
set of forces that cancel. The solution of least norm has no part along any of those.
"""

from math import sqrt

from cradle_sym.engine.workspace import Complementarity
from cradle_sym.runtime.ldl import dot
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

REDUNDANT = 1e-11  # a pivot this far below its diagonal entry is round-off, and its row redundant
B_ROUNDOFF = 1e-12  # a conflict that is this small a share of b is none
LEAST_SHARE = 1e-6  # of a unit self-stress: a row with less takes part only through round-off
FAR = 1e9  # stands in for infinity along a ray, and leaves x some digits


@kernel
def factorise_active(lcp: Complementarity) -> None:
    """Write L D Lᵀ to `factor`, with 1/D on the diagonal: 0 for an inactive or redundant row."""
    bandwidth = lcp.bandwidth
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
def slack(lcp: Complementarity, i: int) -> float:
    """Row i of A x + b."""
    total, bandwidth = lcp.b[i], lcp.bandwidth
    for d in range(min(i, bandwidth) + 1):
        total += lcp.matrix[i][d] * lcp.x[i - d]
    for d in range(1, min(lcp.count - 1 - i, bandwidth) + 1):
        total += lcp.matrix[i + d][d] * lcp.x[i + d]
    return total


@kernel
def substitute_back(lcp: Complementarity, z: Floats) -> None:
    """Replace z by L⁻ᵀ z."""
    n, bandwidth = lcp.count, lcp.bandwidth
    for i in range(n - 1, -1, -1):
        for d in range(1, min(n - 1 - i, bandwidth) + 1):
            z[i] -= lcp.factor[i + d][d] * z[i + d]


@kernel
def add_multiple(target: Floats, amount: float, source: Floats, n: int) -> None:
    """target += amount * source."""
    for i in range(n):
        target[i] += amount * source[i]


@kernel
def find_self_stress(lcp: Complementarity, redundant: int, found: int) -> Floats:
    """Append to `self_stresses` that of a redundant row, made orthonormal to those found before."""
    n, stresses = lcp.count, lcp.self_stresses
    stress = stresses[found]
    for i in range(n):
        stress[i] = 1.0 if i == redundant else 0.0
    substitute_back(lcp, stress)
    for earlier in range(found):
        add_multiple(stress, -dot(stress, stresses[earlier], n), stresses[earlier], n)
    norm = sqrt(dot(stress, stress, n))
    for i in range(n):
        stress[i] /= norm
    return stress


@kernel
def remove_self_stress(lcp: Complementarity, stress: Floats) -> None:
    """Take a self-stress s out of x, which leaves the least norm.

    No x changes s · (A x + b) = s · b, so unless that is zero the rows conflict. Then x goes far
    along the ray on which x·A x / 2 + b·x falls, and the next pivot frees the rows that pull.
    """
    n, conflict, allowed, largest, unilateral = lcp.count, 0.0, 0.0, 0.0, False
    for i in range(n):
        conflict += stress[i] * lcp.b[i]
        allowed += abs(stress[i]) * (lcp.tolerance[i] + B_ROUNDOFF * abs(lcp.b[i]))
        largest = max(largest, lcp.matrix[i][0])
        unilateral |= abs(stress[i]) > LEAST_SHARE and not lcp.bilateral[i]
    ray = FAR * conflict / largest if unilateral and abs(conflict) > allowed else 0.0
    add_multiple(lcp.x, -dot(stress, lcp.x, n) - ray, stress, n)


@kernel
def solve_active(lcp: Complementarity) -> None:
    """Write the x that holds the active rows as equalities, and is zero on the others."""
    n, bandwidth, x = lcp.count, lcp.bandwidth, lcp.x
    factorise_active(lcp)
    for i in range(n):
        x[i] = -lcp.b[i]
        for d in range(1, min(i, bandwidth) + 1):
            x[i] -= lcp.factor[i][d] * x[i - d]
    for i in range(n):
        x[i] *= lcp.factor[i][0]
    substitute_back(lcp, x)
    found = 0
    for i in range(n):
        # There is room for every self-stress of one body. Beyond that, x solves but is not least.
        if lcp.active[i] and lcp.factor[i][0] == 0.0 and found <= bandwidth:
            remove_self_stress(lcp, find_self_stress(lcp, i, found))
            found += 1
