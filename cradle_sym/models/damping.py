"""The damping of an elastic contact that gives it a restitution."""

import numpy as np

from cradle_sym.generated import spring
from cradle_sym.quantities import Array

LEAST_RESTITUTION = 0.01
MOST_DAMPING = 8.0  # its restitution is below that
HALVINGS = 52


def damping_ratio(restitution: Array) -> Array:
    """Invert the restitution by bisection. Both formulas are 0/0 at 1, which it never tries."""
    wanted, where = np.unique(restitution, return_inverse=True)
    under = wanted > spring.underdamped_restitution(1.0 - 1e-15)
    low, high = np.where(under, 0.0, 1.0), np.where(under, 1.0, MOST_DAMPING)
    with np.errstate(invalid="ignore"):
        for _ in range(HALVINGS):
            zeta = (low + high) / 2
            found = np.where(
                under, spring.underdamped_restitution(zeta), spring.overdamped_restitution(zeta)
            )
            low, high = np.where(found > wanted, (zeta, high), (low, zeta))
    return np.asarray(low[where])
