"""Solves `Cones` with every mode fixed, which makes it linear, though not symmetric.

Each row but the DRAGGING ones is held at zero slack, whatever force that takes. Of redundant rows
only a basis is: the others are combinations C of those, and forces change by S C z, as those of
springs of the stiffnesses S would. For equal springs and from x = 0, that is the least norm.
"""

from math import sqrt

from cradle_sym.engine.contact.redundancy import REDUNDANT
from cradle_sym.engine.friction.lu import back_solve, decompose
from cradle_sym.engine.workspace import BILATERAL, DRAGGING, NONE, Cones
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

# Of a normal force, by its own friction. The slip then ends within as small a share of the time.
MOST_AMPLIFICATION = 1e5


@kernel
def next_pivot(c: Cones) -> int:
    """The held row that is least like the basis, or NONE. Constraints come first."""
    best, greatest = NONE, 0.0
    for i in range(c.count):
        if c.remainder[i] > REDUNDANT * c.matrix[i][i]:
            merit = c.remainder[i] / c.matrix[i][i] + (c.role[i] == BILATERAL)
            if merit > greatest:
                best, greatest = i, merit
    return best


@kernel
def choose_basis(c: Cones) -> None:
    """Cholesky's method with pivoting. Writes the basis, and the factor to `influence`."""
    factor, held = c.influence, 0
    for i in range(c.count):
        c.remainder[i] = c.matrix[i][i] if c.role[i] != DRAGGING else 0.0
        held += c.role[i] != DRAGGING
    c.rank = 0
    while True:
        pivot, rank = next_pivot(c), c.rank
        if pivot == NONE:
            break
        column, inverse = factor[rank], 1.0 / sqrt(c.remainder[pivot])
        for i in range(c.count):
            column[i] = c.matrix[pivot][i] * inverse
        for j in range(rank):
            multiple = factor[j][pivot] * inverse
            for i in range(c.count * (multiple != 0.0)):
                column[i] -= multiple * factor[j][i]
        for i in range(c.count):
            c.remainder[i] -= column[i] * column[i]
        c.basis[rank], c.remainder[pivot], c.rank = pivot, 0.0, rank + 1
    c.redundant = c.rank < held


@kernel
def follow_loads(c: Cones, x: Floats, known: float) -> None:
    """Write the sliding forces from the normal ones, with this share of the known loads."""
    for i in range(c.count):
        if c.role[i] == DRAGGING:
            load = known if c.normal[i] == NONE else x[c.normal[i]]
            x[i] = -c.coefficient[i] * load * c.direction[i]


@kernel
def factorise_held(c: Cones) -> None:
    """Write `influence`, the forces that go with a force on each row of the basis.

    Then factorise what those do to the slacks of the basis.
    """
    choose_basis(c)
    n, rank, influence = c.count, c.rank, c.influence
    for j in range(rank - 1, -1, -1):  # C = L L_B⁻¹, column by column
        column, pivot = influence[j], c.basis[j]
        for later in range(j + 1, rank * c.redundant):
            multiple = column[c.basis[later]]
            for i in range(n * (multiple != 0.0)):
                column[i] -= multiple * influence[later][i]
        inverse = 1.0 / column[pivot] if c.redundant else 0.0
        for i in range(n):
            column[i] *= inverse
        column[pivot] = 1.0
    for j in range(rank):
        for i in range(n * c.redundant):
            influence[j][i] *= c.stiffness[i]
        follow_loads(c, influence[j], 0.0)
        for row in range(rank):
            c.jacobian[row][j] = 0.0
        for i in range(n):
            for row in range(rank * (influence[j][i] != 0.0)):
                c.jacobian[row][j] += c.matrix[i][c.basis[row]] * influence[j][i]
    decompose(c.jacobian, rank, c.swaps)


@kernel
def cancel_slacks(c: Cones) -> None:
    """Write to `trial` the change of x that takes `slack` out of the held rows."""
    for j in range(c.rank):
        c.residual[j] = -c.slack[c.basis[j]]
    back_solve(c.jacobian, c.rank, c.swaps, c.residual)
    for i in range(c.count):
        total = 0.0
        for j in range(c.rank):
            total += c.influence[j][i] * c.residual[j]
        c.trial[i] = total


@kernel
def is_jamming(c: Cones) -> bool:
    """After `factorise_held`: whether friction multiplies a sliding contact's force without bound.

    Overwrites `slack` and `trial`.
    """
    for i in range(c.count):
        k = c.normal[i]
        if c.role[i] == DRAGGING and k != NONE and c.first[i] == i:
            for j in range(c.count):
                c.slack[j] = c.matrix[k][j]
            cancel_slacks(c)
            if abs(c.trial[k]) > MOST_AMPLIFICATION:
                return True
    return False
