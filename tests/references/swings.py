"""Recordings of a pendulum with known values, from SciPy's solver and seeded noise."""

from math import pi, sin

import numpy as np
from scipy.integrate import odeint, solve_ivp
from scipy.signal import lfilter


def swing(t, period=1.8, damping=0.02, drag=0.03, angle=0.7, rate=0.0, pivot_friction=0.0):
    """The angle and its rate at the times t, from this state at t[0]."""
    stiffness = (2 * pi / period) ** 2
    if pivot_friction:
        return _rubbing(t, stiffness, damping, drag, pivot_friction, angle, rate)

    def rates(y, _):
        return y[1], -stiffness * sin(y[0]) - damping * y[1] - drag * y[1] * abs(y[1])

    return odeint(rates, [angle, rate], t, rtol=1e-11, atol=1e-12, mxstep=10**6).T


def _rubbing(t, stiffness, damping, drag, friction, angle, rate):
    """From each turning point to the next, until the friction holds the bob."""
    now, states = t[0], np.zeros((2, len(t)))

    def rates(_, y, way):
        return y[1], -stiffness * sin(y[0]) - damping * y[1] - way * (drag * y[1] ** 2 + friction)

    def turns(time, y, way):
        return way * y[1] if time > now else 1.0

    turns.terminal = True
    while now < t[-1] and (rate or stiffness * abs(sin(angle)) > friction):
        way = np.sign(rate or -sin(angle))
        options = {"events": turns, "args": (way,), "rtol": 1e-11, "atol": 1e-12}
        part = solve_ivp(rates, (now, t[-1]), [angle, rate], "DOP853", dense_output=True, **options)
        if (rows := (now <= t) & (t <= part.t[-1])).any():
            states[:, rows] = part.sol(t[rows])
        now, angle, rate = part.t[-1], part.y[0, -1], 0.0
    states[0, t > now if now > t[0] else ...] = angle
    return states


def noise(rng, count, size, memory=0.0):
    """Each value keeps the share `memory` of the one before."""
    fresh = size * np.sqrt(1 - memory**2) * rng.standard_normal(count + 500)
    return lfilter([1], [1, -memory], fresh)[500:]


def varied_recording(seed, friction=(0.0, 0.0)):
    """Times, angles and the truth. A third have white noise, the rest correlated noise.

    The dry friction alone would take a share of the first amplitude in the range `friction`.
    """
    rng = np.random.default_rng(seed)
    truth = {
        "period": rng.uniform(0.8, 2.5),
        "damping": rng.uniform(0.01, 0.06),
        "drag": rng.uniform(0.01, 0.06),
        "angle": rng.uniform(0.3, 1.2),
        "rate": rng.uniform(-0.5, 0.5),
    }
    t = np.arange(rng.integers(600, 1500)) / 30
    share = np.random.default_rng([seed, 1]).uniform(*friction)
    truth["pivot_friction"] = share * truth["angle"] * pi**2 / truth["period"] / t[-1]
    angles = swing(t, **truth)[0] + noise(rng, len(t), 0.003, (0.0, 0.6, 0.9)[seed % 3])
    truth["offset"] = rng.uniform(-0.05, 0.05)
    kept = np.append(True, rng.random(len(t) - 1) > 0.03)  # lost frames
    return t[kept], angles[kept] + truth["offset"], truth
