"""The constants of a cradle's `hertz` or `spring` contacts."""

import numpy as np

from cradle_sym.models.cradle.formulas import collision, hertz, spring
from cradle_sym.models.cradle.parameters import Pendulums
from cradle_sym.models.damping import damping_ratio, require_law
from cradle_sym.quantities import Array


class ElasticContacts:
    """One value for each pair of neighbours. `law` has the formulas, with these constants."""

    def __init__(self, cradle: Pendulums) -> None:
        law = (hertz if cradle.contact == "hertz" else spring).of(cradle)
        require_law(law)
        self.restitution = cradle.each("restitution")
        self.stiffness = np.full(cradle.balls - 1, cradle.stiffness)
        if cradle.contact == "hertz":
            E, nu, R = map(cradle.each, ("youngs_modulus", "poisson", "radius"))
            left, right = {"E1": E[:-1], "nu1": nu[:-1]}, {"E2": E[1:], "nu2": nu[1:]}
            self.stiffness = law.two_materials(**left, **right, R1=R[:-1], R2=R[1:])
        felt = cradle.effective_mass()
        self.reduced_mass = collision.reduced_mass(m1=felt[:-1], m2=felt[1:])
        self.law = law.of(cradle, mu=self.reduced_mass, k=self.stiffness)

    def damping(self) -> Array:
        if np.all(self.restitution == 1):  # so an edited law runs without a formula for it
            return np.zeros(len(self.restitution))
        return np.asarray(self.law.damping_constant(zeta=damping_ratio(self.restitution)))
