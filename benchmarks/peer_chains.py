"""A chain of unit masses on unit rods: as a `System`, and as a careful user of each peer has it."""

from collections.abc import Callable, Sequence
from math import cos, sin
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

Array = NDArray[np.float64]

GRAVITY = 9.81


def chain(links: int) -> tuple[cs.System, dict[sp.Symbol, float]]:
    """Each link has its own symbols. Two links are the double pendulum."""
    angles, g = dynamicsymbols(f"theta:{links}"), sp.Symbol("g", positive=True)
    place, kinetic, potential, values = sp.zeros(2, 1), 0, 0, {g: GRAVITY}
    for n, angle in enumerate(angles):
        m, l = sp.symbols(f"m{n} l{n}", positive=True)
        place += l * sp.Matrix([sp.sin(angle), -sp.cos(angle)])
        velocity = place.diff(dynamicsymbols._t)
        kinetic += m * velocity.dot(velocity) / 2
        potential += m * g * place[1]
        values |= {m: 1.0, l: 1.0}
    return cs.System(angles, kinetic=kinetic, potential=potential), values


def accelerations(
    q: Sequence[Any], v: Sequence[Any], sin: Callable[[Any], Any], cos: Callable[[Any], Any]
) -> list[Any]:
    """Simplified by hand, with the numbers put in, and solved by symmetric elimination."""
    n = len(q)
    mass = [[(n - i) * cos(q[i] - q[j]) for j in range(i)] + [float(n - i)] for i in range(n)]
    force = [-(n - i) * GRAVITY * sin(q[i]) for i in range(n)]
    for i in range(n):
        for j in range(i):
            coupling = (n - i) * sin(q[i] - q[j])
            force[i] -= coupling * (v[j] * v[j])
            force[j] += coupling * (v[i] * v[i])
    for k in range(n):
        shares = {i: mass[i][k] / mass[k][k] for i in range(k + 1, n)}
        for i, share in shares.items():
            force[i] -= share * force[k]
            for j in range(k + 1, i + 1):
                mass[i][j] -= share * mass[j][k]
        for i, share in shares.items():
            mass[i][k] = share
    for k in reversed(range(n)):
        force[k] /= mass[k][k]
        for i in range(k + 1, n):
            force[k] -= mass[i][k] * force[i]
    return force


def _heyoka_equations(links: int) -> list[tuple[Any, Any]]:
    import heyoka as hy

    q, v = ([hy.make_vars(f"{name}{i}") for i in range(links)] for name in ("theta", "omega"))
    return list(zip(q + v, v + accelerations(q, v, hy.sin, hy.cos), strict=True))


class Heyoka:
    """Building it compiles the integrator, with the `settings` of `taylor_adaptive`."""

    def __init__(self, links: int, tolerance: float, **settings: bool) -> None:
        import heyoka as hy

        self.integrator = hy.taylor_adaptive(
            _heyoka_equations(links),
            np.zeros(2 * links),
            tol=tolerance,
            **settings,
        )

    def solve(self, start: Array, duration: float) -> Array:
        integrator, links = self.integrator, len(start)
        integrator.state[:links], integrator.state[links:], integrator.time = start, 0.0, 0.0
        integrator.propagate_until(duration)
        return np.array(integrator.state[:links])


class HeyokaBatch:
    """Several runs at once, one in each of the processor's vector lanes."""

    def __init__(self, links: int, tolerance: float) -> None:
        import heyoka as hy

        self.lanes = hy.recommended_simd_size()
        state = np.zeros((2 * links, self.lanes))
        self.integrator = hy.taylor_adaptive_batch(
            _heyoka_equations(links), state, tol=tolerance, fast_math=True
        )

    def solve(self, starts: Array, duration: float) -> Array:
        """A row for each run, of which there must be a whole number of batches."""
        integrator, links, ends = self.integrator, starts.shape[1], []
        for batch in starts.reshape(-1, self.lanes, links):
            integrator.state[:links], integrator.state[links:] = batch.T, 0.0
            integrator.set_time(0.0)
            integrator.propagate_until(duration)
            ends.append(integrator.state[:links].T.copy())
        return np.concatenate(ends)


class SolveIvp:
    """DOP853, with plain floats and the functions of `math`."""

    def __init__(self, tolerance: float) -> None:
        self.tolerance = tolerance

    def solve(self, start: Array, duration: float) -> Array:
        from scipy.integrate import solve_ivp  # not at the top, where a first result would wait

        links = len(start)

        def rates(_: float, y: Array) -> list[float]:
            q, v = y[:links].tolist(), y[links:].tolist()
            return [*v, *accelerations(q, v, sin, cos)]

        options = {"rtol": max(self.tolerance, 2.3e-14), "atol": self.tolerance}  # its least rtol
        y = solve_ivp(rates, (0, duration), [*start, *[0.0] * links], "DOP853", **options).y
        return np.array(y[:links, -1])
