"""A cradle with gaps, written straight from the physics for SciPy's solve_ivp.

It handles one impact at a time, so it suits rows whose balls hang apart.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp


class Solution(NamedTuple):
    q: np.ndarray  # at the requested times, shape (times, balls)
    v: np.ndarray
    impact_times: np.ndarray
    impact_contacts: np.ndarray
    impact_losses: np.ndarray


class ScipyCradle:
    def __init__(
        self,
        balls=5,
        mass=0.1,
        radius=0.02,
        length=0.3,
        gap=1e-4,
        restitution=0.98,
        gravity=9.81,
        damping=0.0,
        drag=0.0,
        bob="point",
        equations="nonlinear",
    ):
        m, R, L = (np.full(balls, value, dtype=float) for value in (mass, radius, length))
        self.balls, self.gravity, self.damping = balls, gravity, damping
        self.linear = {"linear": True, "nonlinear": False}[equations]
        self.drag = 0.0 if self.linear else drag
        self.mass, self.length = m, L.tolist()
        self.inertia = m * (L**2 + {"point": 0, "sphere": 2 / 5}[bob] * R**2)
        self.stiffness = -m * gravity * L / self.inertia
        self.reach = (R[:-1] + R[1:]).tolist()
        self.rest_gap = np.full(balls - 1, gap, dtype=float).tolist()
        self.restitution = np.full(balls - 1, restitution, dtype=float)

    def rates(self, _t, y):
        theta, omega = y[: self.balls], y[self.balls :]
        alpha = self.stiffness * (theta if self.linear else np.sin(theta))
        if self.damping or self.drag:
            alpha -= (self.damping + self.drag * np.abs(omega)) * omega
        return np.concatenate((omega, alpha))

    def separation(self, k, y):
        """The vector from the centre of ball k to that of ball k + 1."""
        a, b, La, Lb = y[k], y[k + 1], self.length[k], self.length[k + 1]
        dx = self.reach[k] + self.rest_gap[k] + Lb * math.sin(b) - La * math.sin(a)
        return dx, Lb * (1 - math.cos(b)) - La * (1 - math.cos(a))

    def gap(self, k, y):
        if self.linear:
            return self.rest_gap[k] + self.length[k + 1] * y[k + 1] - self.length[k] * y[k]
        return math.hypot(*self.separation(k, y)) - self.reach[k]

    def levers(self, k, y):
        """The moment arms, about the two pivots, of a push along the line of centres."""
        if self.linear:
            return np.array([-self.length[k], self.length[k + 1]])
        dx, dy = self.separation(k, y)
        slope = math.atan2(dy, dx)
        left, right = (self.length[i] * math.cos(y[i] - slope) for i in (k, k + 1))
        return np.array([-left, right])

    def strike(self, k, y):
        """Apply the impact at contact k to y, and return the kinetic energy that it took."""
        omega = y[self.balls + k : self.balls + k + 2]
        inertia, levers = self.inertia[k : k + 2], self.levers(k, y)
        before = inertia @ omega**2 / 2
        impulse = -(1 + self.restitution[k]) * (levers @ omega) / (levers @ (levers / inertia))
        omega += impulse * levers / inertia
        return before - inertia @ omega**2 / 2

    def energy(self, q, v):
        drop = q**2 / 2 if self.linear else 1 - np.cos(q)
        return v**2 @ self.inertia / 2 + drop @ (self.mass * self.gravity * np.array(self.length))

    def events(self):
        def closing(k):
            def event(_t, y):
                return self.gap(k, y)

            event.terminal, event.direction = True, -1
            return event

        return [closing(k) for k in range(self.balls - 1)]

    def solve(self, q0, v0=None, *, times, tolerance, max_step=np.inf):
        """Run from 0 to times[-1]. With one time, no dense output is built but for the events."""
        t, end = 0.0, times[-1]
        y = np.concatenate((q0, np.zeros(self.balls) if v0 is None else v0), dtype=float)
        events, rows, impacts = self.events(), [], []
        while True:
            leg = solve_ivp(
                self.rates,
                (t, end),
                y,
                method="DOP853",
                t_eval=times[len(rows) :],
                events=events or None,
                rtol=tolerance,
                atol=tolerance,
                max_step=max_step,
            )
            if not leg.success:
                raise RuntimeError(leg.message)
            rows.extend(np.transpose(leg.y))
            if leg.status == 0:
                break
            k = next(k for k, found in enumerate(leg.t_events) if len(found))
            if leg.t_events[k][0] <= t:
                raise RuntimeError(f"time stands still at t = {t}: the reference needs gaps")
            t, y = leg.t_events[k][0], leg.y_events[k][0]
            self.check_apart(t, y)
            impacts.append((t, k, self.strike(k, y)))
        self.check_apart(end, rows[-1])
        q, v = np.hsplit(np.array(rows), 2)
        return Solution(q, v, *np.reshape(impacts, (-1, 3)).T)

    def check_apart(self, t, y):
        """solve_ivp sees a gap only at the ends of a step, and can miss an impact."""
        if any(self.gap(k, y) < -1e-12 for k in range(self.balls - 1)):
            raise RuntimeError(f"the reference missed an impact before t = {t}; lower max_step")
