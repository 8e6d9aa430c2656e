"""The default pendulum, let go from rest, in closed form."""

import numpy as np
from scipy.special import ellipj, ellipk

OMEGA = np.sqrt(9.81 / 0.3)


def nonlinear_angle(amplitude, t):
    k = np.sin(amplitude / 2)
    return 2 * np.arcsin(k * ellipj(ellipk(k**2) - OMEGA * t, k**2)[0])


def nonlinear_rate(amplitude, t):
    k = np.sin(amplitude / 2)
    return -2 * k * OMEGA * ellipj(ellipk(k**2) - OMEGA * t, k**2)[1]


def linear_angle(amplitude, t):
    return amplitude * np.cos(OMEGA * t)
