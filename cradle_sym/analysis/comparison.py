"""The linear model beside the nonlinear one."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.analysis.periods import PeriodRow, checked_amplitudes, period_table
from cradle_sym.engine.run import Run
from cradle_sym.engine.simulation import simulate
from cradle_sym.errors import InputError, SimulationError
from cradle_sym.models.cradle import Cradle


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two runs from one start and on the same times, and the periods of one ball."""

    linear: Run
    nonlinear: Run
    period: tuple[PeriodRow, ...]

    def summary(self) -> dict[str, Any]:
        """The object that `cradle-sym compare --json` prints."""
        return {
            "period": [asdict(row) for row in self.period],
            "linear": self.linear.summary(),
            "nonlinear": self.nonlinear.summary(),
        }


def compare(
    model: Cradle,
    q0: ArrayLike,
    v0: ArrayLike | None = None,
    *,
    duration: float,
    sample: float | None = None,
    tolerance: float = 1e-10,
    amplitudes: ArrayLike | None = None,
) -> Comparison:
    """Run a cradle from one start under both equations, whichever of them it was given.

    `amplitudes` are those of the period table, in radians and under pi; the default is 5, 15, 30,
    60 and 90 degrees. The periods are those of the ball that starts farthest from the vertical (the
    leftmost of equals), swinging alone and undamped. Without gravity the table is empty.
    The other arguments are those of `simulate`.
    """
    if not isinstance(model, Cradle):
        raise InputError(f"model: compare takes a Cradle, not a {type(model).__name__}.")
    angles = checked_amplitudes(model, amplitudes)
    settings: dict[str, Any] = {"duration": duration, "sample": sample, "tolerance": tolerance}
    own = simulate(model, q0, v0, **settings)
    equations = "nonlinear" if model.equations == "linear" else "linear"
    try:
        other = simulate(model.with_parameters(equations=equations), q0, v0, **settings)
    except SimulationError as error:
        raise SimulationError(f"with the {equations} equations: {error}", error.run) from error
    except InputError as error:
        raise InputError(f"with the {equations} equations: {error}") from error
    linear, nonlinear = (other, own) if equations == "linear" else (own, other)
    return Comparison(linear, nonlinear, period_table(model, lifted_ball(own), angles))


def lifted_ball(run: Run) -> int:
    """The index of the ball that starts farthest from the vertical, the leftmost of equals."""
    reach = np.abs(run.q[0])
    return int(np.argmax(reach >= reach.max() * (1 - 1e-9)))
