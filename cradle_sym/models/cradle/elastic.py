"""The constants of a cradle's `hertz` or `spring` contacts."""

from typing import Any

import numpy as np

from cradle_sym.generated import collision, hertz, spring
from cradle_sym.models.cradle.parameters import Pendulums
from cradle_sym.models.damping import damping_ratio
from cradle_sym.quantities import Array


class ElasticContacts:
    """One value for each pair of neighbours. `law` is the generated module."""

    def __init__(self, cradle: Pendulums) -> None:
        self.law: Any = hertz if cradle.contact == "hertz" else spring
        self.restitution = cradle.each("restitution")
        self.stiffness = np.full(cradle.balls - 1, cradle.stiffness)
        if self.law is hertz:
            balls = np.array(
                [cradle.each(name) for name in ("youngs_modulus", "poisson", "radius")]
            )
            self.stiffness = hertz.two_materials(*balls[:, :-1], *balls[:, 1:])
        felt = cradle.effective_mass()
        self.reduced_mass = collision.reduced_mass(felt[:-1], felt[1:])

    def damping(self) -> Array:
        zeta = damping_ratio(self.restitution)
        return np.asarray(self.law.damping_constant(zeta, self.reduced_mass, self.stiffness))
