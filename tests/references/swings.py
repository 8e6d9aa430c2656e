"""Recordings of a pendulum with known values, from SciPy's solver and seeded noise."""

from math import pi, sin

import numpy as np
from scipy.integrate import odeint
from scipy.signal import lfilter


def swing(t, period=1.8, damping=0.02, drag=0.03, angle=0.7, rate=0.0):
    """The angle and its rate at the times t, from this state at t[0]."""
    stiffness = (2 * pi / period) ** 2

    def rates(y, _):
        return y[1], -stiffness * sin(y[0]) - damping * y[1] - drag * y[1] * abs(y[1])

    return odeint(rates, [angle, rate], t, rtol=1e-11, atol=1e-12, mxstep=10**6).T


def noise(rng, count, size, memory=0.0):
    """Each value keeps the share `memory` of the one before."""
    fresh = size * np.sqrt(1 - memory**2) * rng.standard_normal(count + 500)
    return lfilter([1], [1, -memory], fresh)[500:]


def varied_recording(seed):
    """Times, angles and the truth. A third have white noise, the rest correlated noise."""
    rng = np.random.default_rng(seed)
    truth = {
        "period": rng.uniform(0.8, 2.5),
        "damping": rng.uniform(0.01, 0.06),
        "drag": rng.uniform(0.01, 0.06),
        "angle": rng.uniform(0.3, 1.2),
        "rate": rng.uniform(-0.5, 0.5),
    }
    t = np.arange(rng.integers(600, 1500)) / 30
    angles = swing(t, **truth)[0] + noise(rng, len(t), 0.003, (0.0, 0.6, 0.9)[seed % 3])
    truth["offset"] = rng.uniform(-0.05, 0.05)
    kept = np.append(True, rng.random(len(t) - 1) > 0.03)  # lost frames
    return t[kept], angles[kept] + truth["offset"], truth
