"""The damping of an elastic contact that gives it a restitution."""

import numpy as np

from cradle_sym.formulas.calls import Formulas
from cradle_sym.quantities import Array

LEAST_RESTITUTION = 0.01
MOST_DAMPING = 8.0  # its restitution is below that
HALVINGS = 52


def require_law(law: Formulas) -> None:
    """The kernels compile without an elastic law's formulas, for the sake of rigid contacts."""
    for name in ("force", "elastic_force", "stored_energy"):
        law.arguments(name)


def damping_ratio(restitution: Array) -> Array:
    """Invert the restitution by bisection. Both formulas are 0/0 at 1, which it never tries."""
    wanted, where = np.unique(restitution, return_inverse=True)
    spring = Formulas("spring")
    below, above = (spring.in_terms_of("zeta", f"{x}damped_restitution") for x in ("under", "over"))
    under = wanted > below(1.0 - 1e-15)
    low, high = np.where(under, 0.0, 1.0), np.where(under, 1.0, MOST_DAMPING)
    with np.errstate(invalid="ignore"):
        for _ in range(HALVINGS):
            zeta = (low + high) / 2
            found = np.where(under, below(zeta), above(zeta))
            low, high = np.where(found > wanted, (zeta, high), (low, zeta))
    return np.asarray(low[where])
