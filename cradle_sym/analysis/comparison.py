"""The linear model beside the nonlinear one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Generic

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym import kinds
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
from cradle_sym.checks import numbers
from cradle_sym.errors import InputError, SimulationError
from cradle_sym.language import Message
from cradle_sym.model import M, Model, Started, checked_model
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.schedule import checked_schedule
from cradle_sym.simulation import simulate

APART = 0.05  # of a coordinate's amplitude
STILL = 1e-9  # of its size: less motion is rounding


@dataclass(frozen=True)
class PeriodRow:
    """An amplitude in radians, and the undamped period in seconds.

    `nonlinear` is exact, `series` is its expansion to the eighth power of the amplitude, and
    `measured` is timed in a nonlinear run; None at an amplitude of 0.
    """

    amplitude: float
    linear: float
    nonlinear: float
    series: float
    measured: float | None

    @property
    def error_percent(self) -> float:
        """The error of the linear period, in per cent of the exact one."""
        return 100 * (self.linear / self.nonlinear - 1)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two runs from one start and on the same times, and perhaps a table of periods.

    What takes further runs to find is computed on first use.
    """

    linear: Run
    nonlinear: Run
    period: tuple[PeriodRow, ...]
    apart: Any  # one number, or an array over the coordinates
    equilibrium: Array | None = None  # where the model has several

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
        return parting_time(*self.fine, self.apart)

    @cached_property
    def impacts(self) -> tuple[ImpactRow, ...]:
        """The times of the main impacts, side by side."""
        return impact_table(self.linear, self.nonlinear)

    @property
    def largest_difference(self) -> float:
        """Of any coordinate at any time, also at the impacts between the rows."""
        return self.largest.size

    @cached_property
    def swing_period(self) -> dict[str, float | None]:
        """The mean time from peak to peak in each run, with its impacts and its damping."""
        linear, nonlinear = (swings(run, leading_coordinate(self.nonlinear)) for run in self.fine)
        return {"linear": linear.period, "nonlinear": nonlinear.period}

    @cached_property
    def largest(self) -> Largest:
        return largest_difference(*self.fine)

    @cached_property
    def fine(self) -> tuple[Run, Run]:
        """The linear and the nonlinear run, sampled finely enough to measure."""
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


class Comparer(Generic[M]):
    """What `compare` asks of a kind beside its linear model."""

    def __init__(self, model: M) -> None:
        self.model = model

    def amplitudes(self, given: ArrayLike | None) -> Sequence[float]:
        """Those of its table of periods."""
        if given is not None:
            raise InputError(
                f"amplitudes are for a table of periods, which a {self.model.noun} does not have. "
                "Leave them out, and read swing_period."
            )
        return ()

    def periods(self, nonlinear: Run, amplitudes: Sequence[float]) -> tuple[PeriodRow, ...]:
        return ()

    def notes(self) -> list[Message]:
        """Warnings about the comparison, which go with the nonlinear run."""
        return []

    def checked_apart(self, given: ArrayLike) -> Any:
        limits, count = numbers("apart", given, above=0), len(self.model.coordinates)
        if len(limits) not in (1, count):
            raise InputError(
                f"apart has {len(limits)} values. "
                f"Give one, or one for each of the {count} coordinates."
            )
        return np.resize(limits, count)

    def usual_apart(self, linear: Run, nonlinear: Run) -> Any:
        """A coordinate that moves only by rounding is judged by the other run, or by its size."""
        own, other = (np.ptp(run.q, axis=0) / 2 for run in (nonlinear, linear))
        size = np.abs(nonlinear.q).max(axis=0)
        moves = [own > STILL * size, other > STILL * size, size > 0]
        return APART * np.select(moves, [own, other, size], 1.0)


def compare(
    model: Model,
    q0: Any,
    v0: Any = None,
    *,
    duration: float,
    start_time: float = 0.0,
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
    comparer = kinds.part(checked_model(model).kind, "comparer", Comparer)(model)
    # All that can be refused comes before the algebra, which may take seconds.
    start_time = checked_schedule(duration, start_time, sample, tolerance, 1).start_time
    angles = comparer.amplitudes(amplitudes)
    limits = None if apart is None else comparer.checked_apart(apart)
    pair = model.linearised(q0, v0, start_time, at)
    settings: dict[str, Any] = {"duration": duration, "start_time": start_time}
    settings |= {"sample": sample, "tolerance": tolerance}
    nonlinear = _run(pair.nonlinear, "nonlinear", settings)
    linear = _run(pair.linear, "linear", settings)
    if nonlinear.stopped or linear.stopped:
        note = _stop_note(linear, nonlinear)
        # Just short of the first stop, so that no run at another tolerance meets it either.
        span = min(linear.t[-1], nonlinear.t[-1]) - start_time
        settings["duration"] = span * (1 - min(1000 * tolerance, 0.01))
        linear = _run(pair.linear, "linear", settings)
        nonlinear = _run(pair.nonlinear, "nonlinear", settings)
        nonlinear.warnings.append(note)
    limits = comparer.usual_apart(linear, nonlinear) if limits is None else limits
    periods = comparer.periods(nonlinear, angles)
    nonlinear = replace(nonlinear, warnings=[*nonlinear.warnings, *comparer.notes()])
    return Comparison(linear, nonlinear, periods, limits, pair.equilibrium)


def _stop_note(linear: Run, nonlinear: Run) -> Message:
    runs = {("linear", "线性"): linear, ("nonlinear", "非线性"): nonlinear}
    stops = {name: f"{run.t[-1]:.6g} s" for name, run in runs.items() if run.stopped}
    english = " and ".join(f"the {en} run at {time}" for (en, _), time in stops.items())
    chinese = "，".join(f"{zh}模型在 {time} 时" for (_, zh), time in stops.items())
    return Message(
        "compared-until-stop",
        f"An event stops {english}. They are compared for as long as both last.",
        f"{chinese}因事件而终止。对比只进行到二者中较早的终止时刻。",
    )


def _run(start: Started, equations: str, settings: dict[str, Any]) -> Run:
    try:
        run = simulate(start.model, start.q0, start.v0, **settings)
    except SimulationError as error:
        raise type(error)(f"with the {equations} equations: {error}", error.run) from error
    except InputError as error:
        raise InputError(f"with the {equations} equations: {error}") from error
    return replace(run, warnings=[*start.warnings, *run.warnings])
