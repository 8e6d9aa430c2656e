"""A nonlinear cradle by Moreau's midpoint scheme: small fixed steps, and no events at all.

Each step finds the impulses that keep the closed contacts from closing further. An impact is one
large impulse and a lasting contact many small ones, so nothing has to tell them apart. The error is
of first order in the step.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

GRAVITY = 9.81
TOUCHING = 1e-9  # m
AT_REST = 1e-11  # m/s


class Steps(NamedTuple):
    t: np.ndarray
    q: np.ndarray
    force: np.ndarray  # the impulse of the step that ends at t, over the step


def step_cradle(q0, *, duration, step, mass, length, radius, gap, restitution, contact):
    """Point bobs from rest. `contact` is "sequential" or "simultaneous"."""
    m, L, R = (np.full(len(q0), value, dtype=float) for value in (mass, length, radius))
    count, together = round(duration / step), contact == "simultaneous"
    start = np.array(q0, dtype=float)
    q, force = _march(start, m, L, R, float(gap), float(restitution), together, step, count)
    return Steps(step * np.arange(count + 1), q, force)


@njit
def _march(q, m, L, R, gap, e, together, h, count):
    n = len(q)
    v, arms, target = np.zeros(n), np.zeros((n - 1, 2)), np.zeros(n - 1)
    inertia, closed = m * L * L, np.zeros(n - 1, np.bool_)
    angles, impulses = np.empty((count + 1, n)), np.zeros((count + 1, n - 1))
    for row in range(count + 1):
        for i in range(n):
            angles[row, i] = q[i]
            q[i] += h / 2 * v[i]
        if row == count:
            break
        for k in range(n - 1):
            closed[k] = _geometry(k, q, L, R[k] + R[k + 1], gap, arms) <= TOUCHING
            target[k] = -e * min(_parting(k, v, arms), 0.0)
        for i in range(n):
            v[i] -= h * GRAVITY / L[i] * math.sin(q[i])
        if together:
            _gauss_seidel(v, arms, inertia, closed, target, impulses[row + 1])
        else:
            _pair_by_pair(v, arms, inertia, closed, e, impulses[row + 1])
        for i in range(n):
            q[i] += h / 2 * v[i]
    return angles, impulses / h


@njit
def _geometry(k, q, L, reach, gap, arms):
    """Return the gap of contact k, and store the moment arms of a push along its centres."""
    dx = reach + gap + L[k + 1] * math.sin(q[k + 1]) - L[k] * math.sin(q[k])
    dy = L[k + 1] * (1 - math.cos(q[k + 1])) - L[k] * (1 - math.cos(q[k]))
    slope = math.atan2(dy, dx)
    arms[k, 0] = -L[k] * math.cos(q[k] - slope)
    arms[k, 1] = L[k + 1] * math.cos(q[k + 1] - slope)
    return math.hypot(dx, dy) - reach


@njit
def _parting(k, v, arms):
    return arms[k, 0] * v[k] + arms[k, 1] * v[k + 1]


@njit
def _push(k, change, v, arms, inertia, impulse):
    """Change the parting speed of contact k, but never pull in all. Return the change made."""
    give = arms[k, 0] ** 2 / inertia[k] + arms[k, 1] ** 2 / inertia[k + 1]
    extra = max(change / give, -impulse[k])
    impulse[k] += extra
    v[k] += extra * arms[k, 0] / inertia[k]
    v[k + 1] += extra * arms[k, 1] / inertia[k + 1]
    return abs(extra * give)


@njit
def _gauss_seidel(v, arms, inertia, closed, target, impulse):
    moved = math.inf
    while moved > AT_REST:
        moved = 0.0
        for k in range(len(closed)):
            if closed[k]:
                moved += _push(k, target[k] - _parting(k, v, arms), v, arms, inertia, impulse)


@njit
def _pair_by_pair(v, arms, inertia, closed, e, impulse):
    while True:
        fastest, speed = -1, AT_REST
        for k in range(len(closed)):
            if closed[k] and -_parting(k, v, arms) > speed:
                fastest, speed = k, -_parting(k, v, arms)
        if fastest < 0:
            return
        _push(fastest, (1 + e) * speed, v, arms, inertia, impulse)
