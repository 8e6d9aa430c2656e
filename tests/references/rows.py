"""One collision in a straight row of touching balls, by the plainest means."""

import math

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq


def cascade(velocities, mass, restitution):
    """The sequential law, one pair at a time. Returns the velocities and the impulses' count."""
    v, count = [float(speed) for speed in velocities], 0
    while True:
        closing, k = max((v[k] - v[k + 1], k) for k in range(len(v) - 1))
        if closing <= 1e-14:
            return v, count
        impulse = (1 + restitution[k]) * closing / (1 / mass[k] + 1 / mass[k + 1])
        v[k] -= impulse / mass[k]
        v[k + 1] += impulse / mass[k + 1]
        count += 1


def hertz_stiffness(left, right, modulus=200e9, poisson=0.3):
    return 4 / 3 * modulus / (2 * (1 - poisson**2)) * np.sqrt(1 / (1 / left + 1 / right))


def damping_ratio(restitution):
    def parts_with(zeta):
        if zeta < 1:
            return math.exp(-2 * zeta * math.acos(zeta) / math.sqrt(1 - zeta**2))
        return math.exp(-2 * zeta * math.acosh(zeta) / math.sqrt(zeta**2 - 1))

    return brentq(lambda zeta: parts_with(zeta) - restitution, 0, 10, xtol=1e-15)


class ElasticRow:
    """Balls joined by forces k δ^power that never pull, for solve_ivp."""

    def __init__(self, law, mass, stiffness, restitution):
        self.mass, self.stiffness = np.asarray(mass, dtype=float), stiffness
        self.power, factor = {"hertz": (1.5, math.sqrt(5)), "spring": (1.0, 2.0)}[law]
        self.reduced = 1 / (1 / self.mass[:-1] + 1 / self.mass[1:])
        self.damping = factor * damping_ratio(restitution) * np.sqrt(self.reduced * stiffness)

    def forces(self, x, v):
        depth, rate = np.maximum(-np.diff(x), 0), -np.diff(v)
        viscous = self.damping * depth ** ((self.power - 1) / 2) * rate
        return np.maximum(self.stiffness * depth**self.power + viscous, 0) * (depth > 0)

    def rates(self, _t, y):
        x, v = y[: len(self.mass)], y[len(self.mass) :]
        push = np.concatenate(([0], self.forces(x, v), [0]))
        return np.concatenate((v, -np.diff(push) / self.mass))

    def solve(self, velocities, duration, events=None):
        """From just touching. The state is the displacements, then the velocities."""
        balls, speed = len(self.mass), np.ptp(velocities)
        return solve_ivp(
            self.rates,
            (0, duration),
            np.concatenate((np.zeros(balls), velocities)),
            method="DOP853",
            rtol=1e-11,
            atol=np.repeat([1e-15 * speed * duration, 1e-12 * speed], balls),
            first_step=1e-9 * duration,
            max_step=duration / 100,
            dense_output=True,
            events=events,
        )
