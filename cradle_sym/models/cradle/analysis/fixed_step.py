"""Four textbook methods for x'' = a(x). Each takes one step of size h.

They are here to be read and compared. Runs use the adaptive engine.
"""

from collections.abc import Callable

import numpy as np

from cradle_sym.quantities import Array

Acceleration = Callable[[float], float]
Method = Callable[[Acceleration, float, float, float], tuple[float, float]]


def explicit_euler(a: Acceleration, x: float, v: float, h: float) -> tuple[float, float]:
    return x + h * v, v + h * a(x)


def semi_implicit_euler(a: Acceleration, x: float, v: float, h: float) -> tuple[float, float]:
    v = v + h * a(x)
    return x + h * v, v


def velocity_verlet(a: Acceleration, x: float, v: float, h: float) -> tuple[float, float]:
    halfway = v + h / 2 * a(x)
    x = x + h * halfway
    return x, halfway + h / 2 * a(x)


def rk4(a: Acceleration, x: float, v: float, h: float) -> tuple[float, float]:
    v1, a1 = v, a(x)
    v2, a2 = v + h / 2 * a1, a(x + h / 2 * v1)
    v3, a3 = v + h / 2 * a2, a(x + h / 2 * v2)
    v4, a4 = v + h * a3, a(x + h * v3)
    return x + h / 6 * (v1 + 2 * v2 + 2 * v3 + v4), v + h / 6 * (a1 + 2 * a2 + 2 * a3 + a4)


METHODS: dict[str, Method] = {
    method.__name__: method
    for method in (explicit_euler, semi_implicit_euler, velocity_verlet, rk4)
}
NAMES = {
    "explicit_euler": "Explicit Euler",
    "semi_implicit_euler": "Semi-implicit Euler",
    "velocity_verlet": "Velocity Verlet",
    "rk4": "RK4",
}


def march(
    method: Method, a: Acceleration, x: float, v: float, h: float, steps: int
) -> tuple[Array, Array]:
    """The positions and velocities at the start and after each step."""
    states = [(x, v)]
    for _ in range(steps):
        states.append(method(a, *states[-1], h))
    positions, velocities = np.array(states).T
    return positions, velocities
