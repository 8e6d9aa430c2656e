"""Solves `Cones` with every mode open: the frictional contact problem, on the round cone.

The laws hold just where x is the projection of x - m (A x + b) onto the forces allowed, for any
masses m (Alart and Curnier). Newton's method solves that exactly, but only from nearby, and not for
redundant rows. So each solve has a penalty on leaving the x of the one before, which is relaxed for
as long as Newton's method succeeds: a proximal point method. It starts from x = 0, so it finds a
solution with small forces, and keeps every symmetry of the problem.
"""

from math import inf, sqrt

from cradle_sym.engine.friction.lu import back_solve, decompose
from cradle_sym.engine.packing import copy
from cradle_sym.engine.thresholds import ROUNDOFF, TINY
from cradle_sym.engine.workspace import DRAGGING, GRIPPING, NONE, UNILATERAL, Cones
from cradle_sym.runtime.linking import kernel

FIRST_PENALTY, LEAST_PENALTY = 1.0, 1e-12  # as shares of the diagonal of A
BOLD, CAUTIOUS, RETREAT = 0.03, 0.5, 5.0  # its factor after two successes, after one, and else
MOST_SOLVES, NEWTON_STEPS = 300, 10
PATIENCE = 12  # solves at the least penalty that bring no progress: the rows are in conflict
ENOUGH = 1e-3  # of its first error: the next solve will correct the rest
MOST_FORCE = 1e6  # times what b asks for: greater forces do not excuse more round-off


@kernel
def prepare(c: Cones) -> float:
    """Write the masses, and start from x = 0. Returns the size of the problem, by its energy."""
    size = 0.0
    for i in range(c.count):
        first = c.first[i]
        diagonal = c.matrix[first][first] + c.matrix[c.last[i]][c.last[i]]
        c.mass[i] = 2.0 / diagonal if diagonal > 0.0 else 1.0  # a row of zeros is free to have any
        c.x[i] = c.anchor[i] = c.best[i] = 0.0
        size = max(size, abs(c.b[i]) * sqrt(c.mass[i]))
        if c.role[i] == DRAGGING and c.normal[i] == NONE:
            size = max(size, c.coefficient[i] / sqrt(c.mass[i]))
    return size


@kernel
def project_on_cone(c: Cones, i: int) -> None:
    """Correct `residual` and `jacobian` for the slips from row i on, unless they are inside it."""
    z, jacobian, k, last = c.trial, c.jacobian, c.normal[i], c.last[i]
    pair = 1.0 if last > i else 0.0
    slope = c.coefficient[i] if k != NONE and z[k] > 0.0 else 0.0
    radius = c.coefficient[i] if k == NONE else slope * z[k]
    slope, radius = slope * (radius > c.margin[i]), max(0.0, radius - c.margin[i])
    along, across, shrinkage = -c.direction[i], -pair * c.direction[last], 0.0
    if c.role[i] == GRIPPING:
        length = sqrt(z[i] * z[i] + pair * z[last] * z[last]) + TINY
        if length < radius:
            return
        along, across, shrinkage = z[i] / length, pair * z[last] / length, radius / length
    for j in range(c.count):
        first, second = (i == j) - jacobian[i][j], (last == j) - jacobian[last][j]
        growth = slope * ((k == j) - jacobian[k][j]) if slope else 0.0
        turn = shrinkage * (along * second - across * first) * pair
        jacobian[last][j] = (last == j) - across * growth - along * turn
        jacobian[i][j] = (i == j) - along * growth + across * turn
    c.residual[last] = c.x[last] - radius * across
    c.residual[i] = c.x[i] - radius * along


@kernel
def linearise(c: Cones, penalty: float, size: float) -> float:
    """Write `slack`, and x less its projection, with the Jacobian. Returns that in tolerances."""
    n, share = c.count, 1.0 / (1.0 + penalty)
    greatest = friction = 0.0
    for i in range(n):
        total, terms, weight = c.b[i], abs(c.b[i]), share * c.mass[i]
        for j in range(n):
            total += c.matrix[i][j] * c.x[j]
            terms += abs(c.matrix[i][j] * c.x[j])
            c.jacobian[i][j] = weight * c.matrix[i][j]
        c.jacobian[i][i] += share * penalty
        c.slack[i] = total
        c.residual[i] = weight * total + share * penalty * (c.x[i] - c.anchor[i])
        c.trial[i] = c.x[i] - c.residual[i]
        greatest = max(greatest, terms * sqrt(c.mass[i]))
        friction = max(friction, c.coefficient[i] if c.normal[i] != NONE else 0.0)
    for i in range(n):
        if c.role[i] >= GRIPPING and c.first[i] == i:
            project_on_cone(c, i)
    c.noise = ROUNDOFF * (1.0 + friction) * min(greatest, MOST_FORCE * size)
    miss = 0.0
    for i in range(n):
        if c.role[i] == UNILATERAL and c.trial[i] <= 0.0:
            c.residual[i] = c.x[i]
            for j in range(n):
                c.jacobian[i][j] = i == j
        allowed = c.mass[i] * c.tolerance[i] + c.noise * sqrt(c.mass[i]) + TINY
        error = abs(c.residual[i]) / allowed
        miss = max(miss, error) if error < inf else inf
    return miss


@kernel
def solve_penalised(c: Cones, penalty: float, size: float) -> bool:
    """Newton's method from `anchor`. False if it does not converge."""
    copy(c.anchor, c.x, c.count)
    goal = 0.0
    for step in range(NEWTON_STEPS):
        miss = linearise(c, penalty, size)
        error = 0.0  # unlike the miss, it does not depend on the noise of a wild step
        for i in range(c.count):
            error += abs(c.residual[i]) / sqrt(c.mass[i])
        if step and (miss * (1.0 + penalty) <= 0.5 or error <= goal):
            return True
        goal = goal if step else ENOUGH * error
        decompose(c.jacobian, c.count, c.swaps)
        back_solve(c.jacobian, c.count, c.swaps, c.residual)
        for i in range(c.count):
            c.x[i] -= c.residual[i]
    return False


@kernel
def solve_cones(c: Cones) -> float:
    """Write the best x found, and its slack. Returns by how many tolerances it misses the laws."""
    size = prepare(c)
    least = linearise(c, 0.0, size)
    penalty, factor, idle = FIRST_PENALTY, BOLD, 0
    for _ in range(MOST_SOLVES):
        if least <= 1.0 or idle > PATIENCE:
            break
        if not solve_penalised(c, penalty, size):
            penalty, factor = RETREAT * penalty, CAUTIOUS
            continue
        copy(c.x, c.anchor, c.count)
        miss = linearise(c, 0.0, size)
        idle += penalty == LEAST_PENALTY
        if miss <= 1.0 or miss < 0.5 * least:
            least, idle = miss, 0
            copy(c.x, c.best, c.count)
        penalty, factor = max(LEAST_PENALTY, factor * penalty), max(BOLD, CAUTIOUS * factor)
    copy(c.best, c.x, c.count)
    return linearise(c, 0.0, size)
