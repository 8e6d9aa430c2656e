"""The linear model beside the nonlinear one."""

import math
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.analysis.differences import (
    Largest,
    finely_sampled,
    integration_error,
    largest_difference,
    parting_time,
)
from cradle_sym.analysis.impact_times import ImpactRow, impact_table
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.oscillation import swings
from cradle_sym.analysis.system_comparison import checked_apart, default_apart, system_runs
from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.checks import number, numbers, refuse_uncompiled
from cradle_sym.engine.driver import simulate
from cradle_sym.errors import InputError, SimulationError
from cradle_sym.models.cradle.analysis.periods import PeriodRow, checked_amplitudes, period_table
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.rest import Row, held_angle
from cradle_sym.models.cradle.start import checked_start
from cradle_sym.run import Array, Run

DEFAULT_APART = math.radians(1)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two runs from one start and on the same times, and the periods of one ball.

    What takes further runs to find is computed on first use.
    """

    linear: Run
    nonlinear: Run
    period: tuple[PeriodRow, ...]
    apart: Any = DEFAULT_APART  # a cradle's angle, or an array over a system's coordinates
    equilibrium: Array | None = None  # of a system

    @property
    def difference(self) -> Array:
        """Nonlinear less linear, in the shape of a run's `q`."""
        return self.nonlinear.q - self.linear.q

    @cached_property
    def integrator_error(self) -> Array:
        """How much of `difference` may be error of integration: both runs' estimates, added."""
        return integration_error(self.linear) + integration_error(self.nonlinear)

    @cached_property
    def parting_time(self) -> float | None:
        """When a coordinate first differs by `apart`, or None if none does."""
        return parting_time(*self._fine, self.apart)

    @cached_property
    def impacts(self) -> tuple[ImpactRow, ...]:
        """The times of the main impacts, side by side."""
        return impact_table(self.linear, self.nonlinear)

    @property
    def largest_difference(self) -> float:
        """Of any coordinate at any time, also at the impacts between the rows."""
        return self._largest.size

    @cached_property
    def swing_period(self) -> dict[str, float | None]:
        """The mean time from peak to peak in each run, with its impacts and its damping."""
        linear, nonlinear = (swings(run, leading_coordinate(self.nonlinear)) for run in self._fine)
        return {"linear": linear.period, "nonlinear": nonlinear.period}

    @cached_property
    def _largest(self) -> Largest:
        return largest_difference(*self._fine)

    @cached_property
    def _fine(self) -> tuple[Run, Run]:
        return finely_sampled(self.linear), finely_sampled(self.nonlinear)

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym compare --json` prints."""
        about = {} if self.equilibrium is None else {"equilibrium": self.equilibrium.tolist()}
        return about | {
            "period": [asdict(row) | {"error_percent": row.error_percent} for row in self.period],
            "largest_difference": self.largest_difference,
            "integrator_error": float(self.integrator_error.max()),
            "apart": np.asarray(self.apart).tolist(),
            "parting_time": self.parting_time,
            "swing_period": dict(self.swing_period),
            "impacts": [asdict(row) for row in self.impacts],
            "linear": self.linear.summary(),
            "nonlinear": self.nonlinear.summary(),
        }


def compare(
    model: Any,
    q0: Any,
    v0: Any = None,
    *,
    duration: float,
    sample: float | None = None,
    tolerance: float = 1e-10,
    amplitudes: ArrayLike | None = None,
    apart: ArrayLike | None = None,
    at: Any = None,
) -> Comparison:
    """Run a cradle or a compiled system from one start under its linear and nonlinear equations.

    A system is linearised about the equilibrium `at`, a list or a dict by coordinate; by default
    about the stable one nearest the start.

    `amplitudes` are those of a cradle's period table, in radians and under pi; by default 5, 15,
    30, 60 and 90 degrees. The periods are those of the ball that starts farthest from the vertical
    (the leftmost of equals), swinging alone and undamped. Without gravity the table is empty.
    `apart` is the difference at which the models count as parted: by default 1 degree for a cradle,
    and for a system a twentieth of each coordinate's amplitude.
    The other arguments are those of `simulate`.
    """
    settings: dict[str, Any] = {"duration": duration, "sample": sample, "tolerance": tolerance}
    if isinstance(model, UserSystem) and not isinstance(model, type):
        if amplitudes is not None:
            raise InputError(
                "amplitudes are for a cradle's period table. Leave them out, and read swing_period."
            )
        linear, nonlinear, equilibrium = system_runs(model, q0, v0, at, settings)
        limits = default_apart(linear, nonlinear) if apart is None else checked_apart(apart, linear)
        return Comparison(linear, nonlinear, (), limits, equilibrium)
    refuse_uncompiled(model)
    if not isinstance(model, Cradle):
        raise InputError(
            f"model: compare takes a Cradle or a compiled System, not a {type(model).__name__}."
        )
    if at is not None:
        raise InputError("at is for a System. A cradle is linearised as it hangs: leave it out.")
    angles = checked_amplitudes(model, amplitudes)
    apart = number("apart", DEFAULT_APART if apart is None else apart, above=0, unit="rad")
    given = numbers("angles", q0)
    own = simulate(model, given, v0, **settings)
    other = _under_other_equations(own, given, settings)
    linear, nonlinear = (own, other) if model.equations == "linear" else (other, own)
    periods = period_table(model, leading_coordinate(nonlinear), angles, own.tolerance)
    return Comparison(linear, nonlinear, periods, apart)


def _under_other_equations(own: Run, given: Array, settings: dict[str, Any]) -> Run:
    equations = "nonlinear" if own.model.equations == "linear" else "linear"
    try:
        model = own.model.with_parameters(equations=equations)
        start, notes = _fitted_start(model, given, own.q[0])
        run = simulate(model, start, own.v[0], **settings)
    except SimulationError as error:
        raise SimulationError(f"with the {equations} equations: {error}", error.run) from error
    except InputError as error:
        raise InputError(f"with the {equations} equations: {error}") from error
    return replace(run, warnings=notes + run.warnings)


def _fitted_start(model: Cradle, given: Array, start: Array) -> tuple[Array, list[str]]:
    """The given angles or, with a warning, `start` spread outward until no balls overlap.

    Unequal balls that just touch in one geometry can overlap a little in the other.
    """
    with suppress(InputError):
        return checked_start(model, given, None)[0], []
    row, q = Row(model), start.copy()
    middle = int(np.argmin(np.abs(q)))
    outward = [(pair, pair + 1, pair, "right") for pair in reversed(range(middle))]
    outward += [(pair, pair, pair + 1, "left") for pair in range(middle, len(q) - 1)]
    for pair, inner, outer, side in outward:
        if row.gaps(q)[pair] < -row.rounding[pair]:
            touching = held_angle(row, pair, q[inner], side)
            q[outer] = q[outer] if touching is None else touching
    ball = int(np.argmax(np.abs(q - start)))
    return q, [
        f"The starting balls would overlap under the {model.equations} equations, so that run "
        f"starts with them moved apart: most of all ball {ball + 1}, "
        f"by {np.degrees(abs(q[ball] - start[ball])):.3g} degrees."
    ]
