"""D'Alembert's principle, for bodies whose velocities are not the rates of their positions.

A disc that rolls has such a velocity. Its inertial forces are then the rates of its momenta,
projected on its partial velocities, and Lagrange's equations would give others.
"""

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp

from cradle_sym.models.system.variables import Variables


class Motion(NamedTuple):
    """The translation of a body's centre of mass, or its rotation, in components along some axes.

    Attributes:
        body, axes: Their names.
        number: Of the body, from 1.
        inertia: The central inertia tensor of a rotation, or the mass times the identity.
        velocity: Linear or angular, in the inertial frame.
        spin: The angular velocity of the axes.
    """

    body: str
    number: int
    rotation: bool
    axes: str
    inertia: sp.ImmutableMatrix
    velocity: sp.ImmutableMatrix
    spin: sp.ImmutableMatrix

    def mapped(self, change: Callable[[sp.Expr], sp.Expr]) -> "Motion":
        inertia, velocity, spin = (part.applyfunc(change) for part in self[-3:])
        return self._replace(inertia=inertia, velocity=velocity, spin=spin)

    @property
    def momentum(self) -> sp.Matrix:
        return self.inertia * self.velocity

    @property
    def energy(self) -> sp.Expr:
        return self.momentum.dot(self.velocity) / 2

    def momentum_rate(self, rate: Callable[[sp.Expr], sp.Expr]) -> sp.Matrix:
        """As the inertial frame sees it. `rate` differentiates a component by the time."""
        return self.momentum.applyfunc(rate) + self.spin.cross(self.momentum)

    def partial_velocities(self, x: Variables) -> sp.Matrix:
        """A column for each coordinate."""
        return x.jacobian(self.velocity, x.v)

    def inertial_forces(self, x: Variables) -> sp.Matrix:
        """On each coordinate, apart from the terms in the accelerations."""
        return -self.partial_velocities(x).T * self.momentum_rate(x.drift)

    def departure(self, x: Variables) -> sp.Matrix:
        """Those, less the inertial forces of Lagrange's equations for the same energy."""
        slopes = (self.velocity.dot(self.inertia.diff(q) * self.velocity) for q in x.q)
        return self.departure_of_velocity(x) - sp.Matrix(list(slopes)) / 2

    def departure_of_velocity(self, x: Variables) -> sp.Matrix:
        """The part of that which does not come from a change of the inertia's components."""
        partials = self.partial_velocities(x)
        curl = partials.applyfunc(x.drift) - x.jacobian(self.velocity, x.q)
        return curl.T * self.momentum - partials.T * self.spin.cross(self.momentum)
