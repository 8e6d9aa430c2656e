"""The constants of a cradle's `hertz` or `spring` contacts."""

from typing import Any

import numpy as np

from cradle_sym.generated import collision, hertz, spring
from cradle_sym.models.cradle.parameters import Pendulums
from cradle_sym.quantities import Array

MOST_DAMPING = 8.0  # its restitution is below the least that these laws accept
HALVINGS = 52


class ElasticContacts:
    """One value for each pair of neighbours. `law` is the generated module."""

    def __init__(self, cradle: Pendulums) -> None:
        self.law: Any = hertz if cradle.contact == "hertz" else spring
        self.restitution = cradle.each("restitution")
        radius = cradle.each("radius")
        self.stiffness = np.full(cradle.balls - 1, cradle.stiffness)
        if self.law is hertz:
            material = (cradle.youngs_modulus, cradle.poisson)
            self.stiffness = hertz.two_materials(*material, radius[:-1], *material, radius[1:])
        felt = cradle.effective_mass()
        self.reduced_mass = collision.reduced_mass(felt[:-1], felt[1:])

    def damping(self) -> Array:
        zeta = damping_ratio(self.restitution)
        return np.asarray(self.law.damping_constant(zeta, self.reduced_mass, self.stiffness))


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
