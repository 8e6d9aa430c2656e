"""A whole kind of model in one file: a pendulum that knocks against a stop.

docs/new-model.md walks through it.
"""

from functools import cache

import numpy as np

from cradle_sym import kinds
from cradle_sym.checks import numbers
from cradle_sym.errors import InputError
from cradle_sym.generated import pendulum
from cradle_sym.model import Coordinate, DeclaredModel
from cradle_sym.problem import Problem
from cradle_sym.quantities import Label
from cradle_sym.schema import declare
from cradle_sym.shapes import Lines, Marker
from cradle_sym.tapes.layout import pack
from cradle_sym.tapes.mechanism import Mechanism

KERNELS = """
def motion(t, q, v, p):
    return v, [pendulum.angular_acceleration(*q, *v, p.m, p.g, p.L, p.I, 0.0, 0.0)], 0.0, 0.0

def energy(t, q, v, p):
    return pendulum.kinetic_energy(*v, p.I), pendulum.potential_energy(*q, p.m, p.g, p.L)

def mass(t, q, p):
    return [p.I]

def gaps(t, q, v, p):
    return [q[0] - p.stop], v

def rows(t, q, v, p):
    return [([1.0], [q[0] - p.stop, 0.0, 0.0])]
"""


@cache
def mechanism(layout):
    return Mechanism("knocker", lambda: (KERNELS, {"pendulum": pendulum}), layout, nq=1, nv=1)


class Knocker(DeclaredModel):
    kind = noun = "knocker"

    mass: float = declare(("Mass", "质量"), 0.2, "kg", above=0, note="of the bob")
    length: float = declare(("Length", "摆长"), 0.5, "m", above=0, note="pivot to centre")
    gravity: float = declare(("Gravity", "重力加速度"), 9.81, "m/s^2", at_least=0)
    stop: float = declare(("Angle of the stop", "挡块的角度"), -0.1, "rad", at_most=0)
    restitution: float = declare(("Restitution", "恢复系数"), 0.8, at_least=0, at_most=1)

    coordinates = (Coordinate("angle", "rad", Label("rate", "rad/s")),)

    def problem(self, q0, v0, start_time=0.0):
        q, v = numbers("q0", q0, at_least=self.stop), numbers("v0", [0] if v0 is None else v0)
        if len(q) != 1 or len(v) != 1:
            raise InputError("a knocker starts from one angle and one rate.")
        inertia = pendulum.inertia_point(self.mass, self.length)
        values = {"m": self.mass, "g": self.gravity, "L": self.length, "I": inertia}
        parameters, layout = pack(values | {"stop": self.stop})
        return Problem(
            mechanism(layout),
            parameters,
            q,
            v,
            first_body=np.zeros(1, np.int64),
            restitution=np.array([self.restitution]),
            gap_size=np.array([-self.stop]),
        )

    def topics(self):
        return ["pendulum"]

    def shapes(self, t, q):
        bob = np.column_stack(pendulum.centre(q[:, 0], self.length))
        pivot = np.broadcast_to([0, self.length], bob.shape)
        return [Lines(pivot[:, None], bob[:, None], "rod"), Marker("bob", bob)]


kinds.register(kinds.Kind("knocker", Knocker))
