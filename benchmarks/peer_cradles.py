"""A cradle of equal balls in heyoka and in solve_ivp, as a careful user of each would write it."""

from collections.abc import Callable
from math import cos, hypot, sin
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

Array = NDArray[np.float64]
Result = tuple[Array, int]  # the final angles, and the number of impulses

GRAVITY, LENGTH, RADIUS = 9.81, 0.3, 0.02
TOUCHING, STILL = 1e-12, 1e-12  # m and m/s


def strike(state: Array, balls: int, pitch: float, e: float, first: int) -> int:
    """The sequential law, from the contact that fired through all that touch it.

    Returns the number of impulses. It is plain Python, and Numba compiles it as it stands.
    """
    low = high = first
    left, right = np.zeros(balls), np.zeros(balls)
    for k, step in ((first, -1), (first + 1, 1)):
        while 0 <= k < balls - 1:
            a, b = state[k], state[k + 1]
            x, y = pitch + LENGTH * (sin(b) - sin(a)), LENGTH * (cos(a) - cos(b))
            distance = hypot(x, y)
            if k != first and distance - 2 * RADIUS > TOUCHING:
                break
            left[k] = -LENGTH * (x * cos(a) + y * sin(a)) / distance
            right[k] = LENGTH * (x * cos(b) + y * sin(b)) / distance
            low, high, k = min(low, k), max(high, k), k + step
    count = 0
    while True:
        fastest, rate = -1, -STILL
        for k in range(low, high + 1):
            u = left[k] * state[balls + k] + right[k] * state[balls + k + 1]
            if u < rate:
                fastest, rate = k, u
        if fastest < 0:
            return count
        impulse = -(1 + e) * rate / (left[fastest] ** 2 + right[fastest] ** 2)
        state[balls + fastest] += impulse * left[fastest]
        state[balls + fastest + 1] += impulse * right[fastest]
        count += 1


def strike_pair(state: Any, balls: int, pitch: float, e: float, k: int) -> int:
    """All that balls with gaps between them need: just two meet at a time."""
    a, b = state[k], state[k + 1]
    sin_a, cos_a, sin_b, cos_b = sin(a), cos(a), sin(b), cos(b)
    x, y = pitch + LENGTH * (sin_b - sin_a), LENGTH * (cos_a - cos_b)
    left, right = -(x * cos_a + y * sin_a), x * cos_b + y * sin_b
    u, v = state[balls + k], state[balls + k + 1]
    impulse = -(1 + e) * (left * u + right * v) / (left * left + right * right)
    state[balls + k], state[balls + k + 1] = u + impulse * left, v + impulse * right
    return 1


class Heyoka:
    """Building it compiles the integrator; `solve` reuses that for any restitution."""

    def __init__(
        self, balls: int, gap: float, tolerance: float, *, numba_map: bool, fast_math: bool = False
    ) -> None:
        import heyoka as hy

        self.balls, self.pitch = balls, 2 * RADIUS + gap
        law = strike_pair if gap > 0 else strike
        self.strike = njit(law) if numba_map else law
        angles = [hy.make_vars(f"theta{i}") for i in range(balls)]
        rates = [hy.make_vars(f"omega{i}") for i in range(balls)]
        pulls = [-GRAVITY / LENGTH * hy.sin(theta) for theta in angles]
        # Its automatic cooldown loses impacts between touching balls.
        options: dict[str, Any] = {"cooldown": 1e-12} if gap == 0 else {}
        options["direction"] = hy.event_direction.negative
        events = []
        for k, (a, b) in enumerate(zip(angles, angles[1:], strict=False)):
            x, y = self.pitch + LENGTH * (hy.sin(b) - hy.sin(a)), LENGTH * (hy.cos(a) - hy.cos(b))
            separation = x * x + y * y - (2 * RADIUS) ** 2
            events.append(hy.t_event(separation, callback=self._callback(k), **options))
        self.integrator = hy.taylor_adaptive(
            list(zip(angles + rates, rates + pulls, strict=True)),
            np.zeros(2 * balls),
            tol=tolerance,
            t_events=events,
            compact_mode=balls > 20,
            fast_math=fast_math,
        )
        self.state = self.integrator.state
        # A memoryview gives plain floats, on which Python is quicker.
        self.view: Any = self.state if numba_map else memoryview(self.state)

    def _callback(self, k: int) -> Callable[[Any, int], bool]:
        def callback(integrator: Any, direction: int) -> bool:
            self.impacts += self.strike(self.view, self.balls, self.pitch, self.e, k)
            return True

        return callback

    def solve(self, start: Array, duration: float, e: float) -> Result:
        self.e, self.impacts = e, 0
        self.state[: self.balls], self.state[self.balls :] = start, 0.0
        self.integrator.time = 0.0
        self.integrator.reset_cooldowns()
        self.integrator.propagate_until(duration)
        return self.state[: self.balls].copy(), self.impacts


class SolveIvp:
    """DOP853 with a terminal event for each gap, started again after each impact."""

    def __init__(self, balls: int, gap: float, tolerance: float) -> None:
        self.balls, self.pitch, self.tolerance = balls, 2 * RADIUS + gap, tolerance
        self.events = [self._event(k) for k in range(balls - 1)]
        # Touching balls would fire at t = 0 for ever, so their events lie just inside.
        self.reach = 2 * RADIUS - (1e-14 if gap == 0 else 0.0)

    def _event(self, k: int) -> Any:
        def event(t: float, y: Array) -> float:
            a, b = y[k], y[k + 1]
            x = self.pitch + LENGTH * (sin(b) - sin(a))
            return hypot(x, LENGTH * (cos(a) - cos(b))) - self.reach

        vars(event).update(terminal=True, direction=-1)
        return event

    def _rates(self, t: float, y: Array) -> Array:
        return np.concatenate((y[self.balls :], -GRAVITY / LENGTH * np.sin(y[: self.balls])))

    def solve(self, start: Array, duration: float, e: float) -> Result:
        t, y, impacts = 0.0, np.concatenate((start, np.zeros(self.balls))), 0
        options = {"method": "DOP853", "rtol": self.tolerance, "atol": self.tolerance}
        for _ in range(20_000):  # it may get stuck on one event
            leg = solve_ivp(self._rates, (t, duration), y, events=self.events, **options)
            t, y = leg.t[-1], leg.y[:, -1].copy()
            if leg.status != 1:
                break
            k = next(k for k, found in enumerate(leg.t_events) if len(found))
            impacts += strike(y, self.balls, self.pitch, e, k)
        return y[: self.balls], impacts
