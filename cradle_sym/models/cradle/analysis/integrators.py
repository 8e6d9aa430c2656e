"""Fixed-step integrators beside the adaptive one, on a free pendulum."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.analysis.differences import TIGHTEST_TOLERANCE, reference_run, run_again
from cradle_sym.checks import number
from cradle_sym.errors import InputError
from cradle_sym.model import leading_index
from cradle_sym.models.cradle.analysis.fixed_step import METHODS, Method, march
from cradle_sym.models.cradle.analysis.periods import lone_pendulum
from cradle_sym.models.cradle.formulas import pendulum
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.start import checked_start
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.simulation import simulate

STEPS_PER_PERIOD = 100  # for the energy drift, unless a step is given
MOST_STEPS = 500_000
STEP_COUNTS = (16, 32, 64, 128, 256, 512, 1024)  # in one period, for the order
FITTED = 3  # the smallest steps, where the leading term of the error rules
ROUNDING = 1e-12  # of the motion: an error below this says nothing of the method


@dataclass(frozen=True, eq=False)
class MethodResult:
    """`drift` is E/E(0) - 1 on the times `t`. `errors`, in rad, go with the study's `steps`."""

    t: Array
    drift: Array
    errors: Array
    order: float | None


@dataclass(frozen=True, eq=False)
class IntegratorComparison:
    """Each fixed-step method's energy drift at `step`, and its error in one period at `steps`."""

    step: float
    steps: Array
    methods: dict[str, MethodResult]
    adaptive: Run[Cradle]
    adaptive_error: float

    @property
    def adaptive_drift(self) -> Array:
        return self.adaptive.energy.total / self.adaptive.energy.total[0] - 1

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym compare --integrators --json` prints."""
        methods = {
            name: {"order": one.order, "errors": one.errors.tolist(), **_drifts(one.drift)}
            for name, one in self.methods.items()
        }
        adaptive = {"tolerance": self.adaptive.tolerance, "error": self.adaptive_error}
        return {
            "step": self.step,
            "steps": self.steps.tolist(),
            "methods": methods,
            "adaptive": adaptive | _drifts(self.adaptive_drift),
        }


def compare_integrators(
    model: Cradle,
    q0: ArrayLike,
    v0: ArrayLike | None = None,
    *,
    duration: float,
    step: float | None = None,
    tolerance: float = 1e-10,
) -> IntegratorComparison:
    """Swing the lifted ball alone, without losses and nonlinear, with five integrators.

    `step`, in s, is that of the energy drift over `duration`; by default a hundredth of the
    period. `tolerance` is that of the adaptive method.
    """
    if not isinstance(model, Cradle):
        raise InputError(f"model must be a Cradle, not a {type(model).__name__}.")
    q, v = checked_start(model, q0, v0)
    ball = leading_index(q, v)
    swing = _Swing(lone_pendulum(model, ball), float(q[ball]), float(v[ball]))
    duration = number("duration", duration, above=0, unit="s")
    step = _checked_step(step, swing.period, duration)
    adaptive = simulate(swing.model, *swing.start, duration=duration, tolerance=tolerance)
    grid = {"duration": swing.period, "sample": swing.period / STEP_COUNTS[0]}
    exact = run_again(adaptive, **grid, tolerance=TIGHTEST_TOLERANCE)
    methods = {name: swing.study(one, step, duration, exact) for name, one in METHODS.items()}
    steps = swing.period / np.array(STEP_COUNTS)
    # Of the whole run, since the engine takes shorter steps than it needs in a short one.
    whole = run_again(adaptive, duration=max(duration, swing.period))
    tight = reference_run(whole)
    errors = swing.distance(whole.q[:, 0], whole.v[:, 0], tight)
    error = float(errors[whole.t <= swing.period + whole.t[1]].max())
    return IntegratorComparison(step, steps, methods, adaptive, error)


class _Swing:
    """One pendulum and its start, in the generated formulas."""

    def __init__(self, model: Cradle, angle: float, rate: float) -> None:
        self.model, self.start = model, (angle, rate)
        sizes = {"m": model.mass, "L": model.length, "R": model.radius}
        self.formulas = formulas = pendulum.of(model, **sizes, I=float(model.inertia()[0]))
        self.acceleration = formulas.in_terms_of("theta", "angular_acceleration", omega=0.0)
        if self.acceleration(angle) != formulas.angular_acceleration(theta=angle, omega=1.0):
            raise InputError(
                "the integrators are compared under a force of the angle alone, but that of "
                "derivations/pendulum.py depends on the rate too. Take that term out."
            )
        if not model.gravity or not self.energy(angle, rate):
            raise InputError(
                "the integrators are compared on a swinging pendulum, but this one does not "
                "swing. Give a gravity above 0, and a starting angle or rate other than 0."
            )
        # A ball that is thrown over the top turns faster than it would swing.
        turn = math.tau / abs(rate) if rate else math.inf
        self.period = min(float(model.swing_times()[0]), turn)

    def energy(self, angle: Any, rate: Any) -> Any:
        potential = self.formulas.potential_energy(theta=angle)
        return self.formulas.kinetic_energy(theta=angle, omega=rate) + potential

    def study(self, method: Method, step: float, duration: float, exact: Run) -> MethodResult:
        count = int(duration / step * (1 + 1e-12))
        energy = self.energy(*march(method, self.acceleration, *self.start, step, count))
        errors = np.array([self._error(method, steps, exact) for steps in STEP_COUNTS])
        order = _order(errors, ROUNDING * np.abs(exact.q).max())
        return MethodResult(
            np.linspace(0, step * count, count + 1), energy / energy[0] - 1, errors, order
        )

    def _error(self, method: Method, steps: int, exact: Run) -> float:
        """The largest along the way: at a whole period, errors cancel and flatter the order."""
        angles, rates = march(method, self.acceleration, *self.start, self.period / steps, steps)
        every = steps // STEP_COUNTS[0]
        return float(self.distance(angles[::every], rates[::every], exact).max())

    def distance(self, angles: Array, rates: Array, exact: Run) -> Array:
        """In the phase plane, in rad. In angle alone, semi-implicit Euler can be of order 2."""
        return np.hypot(angles - exact.q[:, 0], (rates - exact.v[:, 0]) * self.period / math.tau)


def _order(errors: Array, rounding: float) -> float | None:
    usable = np.flatnonzero(errors > rounding)[-FITTED:]
    if len(usable) < 2:
        return None
    return float(-np.polyfit(np.log(STEP_COUNTS)[usable], np.log(errors[usable]), 1)[0])


def _checked_step(step: float | None, period: float, duration: float) -> float:
    if step is None:
        step = min(period / STEPS_PER_PERIOD, duration)
    step = number("step", step, above=0, at_most=duration, unit="s")
    if duration / step > MOST_STEPS:
        raise InputError(
            f"step is {step:.3g} s, which takes over {MOST_STEPS:,} steps in {duration:g} s. "
            "Give a longer step or a shorter duration."
        )
    return step


def _drifts(drift: Array) -> dict[str, float]:
    return {"final_drift": float(drift[-1]), "largest_drift": float(np.abs(drift).max())}
