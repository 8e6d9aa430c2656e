"""The two runs of a user's system, and when they count as parted."""

from dataclasses import replace
from typing import Any

import numpy as np

from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.checks import numbers
from cradle_sym.engine.driver import simulate
from cradle_sym.errors import InputError, SimulationError
from cradle_sym.run import Array, Run
from cradle_sym.schedule import checked_schedule

APART = 0.05  # of a coordinate's amplitude


def system_runs(
    model: UserSystem, q0: Any, v0: Any, at: Any, settings: dict[str, Any]
) -> tuple[Run, Run, Array]:
    """The linear run, the nonlinear run, and the equilibrium."""
    # Before the algebra, which takes seconds.
    checked_schedule(settings["duration"], 0.0, settings["sample"], settings["tolerance"], 1)
    pair = model._both_models(q0, v0, at)
    nonlinear = _run(pair.nonlinear, "nonlinear", settings)
    return _run(pair.linear, "linear", settings), nonlinear, pair.equilibrium


def _run(start: Any, equations: str, settings: dict[str, Any]) -> Run:
    try:
        run = simulate(start.model, start.q0, start.v0, **settings)
    except SimulationError as error:
        raise SimulationError(f"with the {equations} equations: {error}", error.run) from error
    except InputError as error:
        raise InputError(f"with the {equations} equations: {error}") from error
    return replace(run, warnings=start.warnings + run.warnings)


def default_apart(linear: Run, nonlinear: Run) -> Array:
    """A coordinate that moves only by rounding is judged by the other run, or by its own size."""
    own, other = (np.ptp(run.q, axis=0) / 2 for run in (nonlinear, linear))
    size = np.abs(nonlinear.q).max(axis=0)
    moves = [own > 1e-9 * size, other > 1e-9 * size, size > 0]
    return APART * np.select(moves, [own, other, size], 1.0)


def checked_apart(apart: Any, run: Run) -> Array:
    limits, count = numbers("apart", apart, above=0), run.q.shape[1]
    if len(limits) not in (1, count):
        raise InputError(
            f"apart has {len(limits)} values. Give one, or one for each of the {count} coordinates."
        )
    return np.resize(limits, count)
