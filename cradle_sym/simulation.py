"""`simulate`, for every model."""

from dataclasses import replace
from math import ulp

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym import kinds
from cradle_sym.checks import choice, number
from cradle_sym.errors import InputError
from cradle_sym.model import M, checked_model
from cradle_sym.problem import Task
from cradle_sym.run import Run
from cradle_sym.schedule import (
    DEFAULT_TOLERANCE,
    FEWEST_DEFAULT_ROWS,
    Schedule,
    checked_schedule,
)


def simulate(
    model: M,
    q0: ArrayLike,
    v0: ArrayLike | None = None,
    *,
    duration: float,
    start_time: float = 0.0,
    sample: float | None = None,
    tolerance: float = DEFAULT_TOLERANCE,
    method: str = "auto",
) -> Run[M]:
    """Simulate a model from the coordinates q0 and the velocities v0, which default to zero.

    Args:
        duration, start_time: In seconds.
        sample: The spacing of the output, which has no effect on the motion. By default 0.005 s,
            or what keeps the run between 200 and 200,000 rows.
        tolerance: The error allowed in a step, relative to the size of the motion.
        method: "taylor" or "dop853", to overrule the engine's choice of its stepper.

    Raises:
        InputError: For a value or a start that cannot be used.
        SimulationError: If the run cannot reach its end. Its `run` holds the part before that.
    """
    problem = checked_model(model).problem(q0, v0, number("start_time", start_time))
    size = problem.columns, problem.most_default_values
    schedule = checked_schedule(duration, start_time, sample, tolerance, *size)
    if method != schedule.method:
        schedule = schedule._replace(method=choice("method", method, problem.methods))
    if schedule.times[-1] > problem.longest_run:
        raise InputError(
            f"duration is {schedule.times[-1]:g} s, but the limit for this model is "
            f"{problem.longest_run:.3g} s, which already takes a billion steps. Shorten it."
        )
    run = solve(model, problem, schedule)
    if sample is None and run.stopped and 1 < len(run.t) <= FEWEST_DEFAULT_ROWS:
        # The same steps again, with as many rows before the stop as any other run has.
        times = np.linspace(0, run.t[-1] - run.t[0], FEWEST_DEFAULT_ROWS + 1)
        times[-1] = schedule.times[-1]
        return solve(model, problem, schedule._replace(times=times))
    return run


def solve(model: M, task: Task, schedule: Schedule) -> Run[M]:
    """Run a task on the engine that it names."""
    run: Run[M] = kinds.imported(task.engine)(model, task, schedule)
    if len(run.events):
        end = schedule.start_time + float(schedule.times[-1])
        if run.t[-1] < end - 4 * ulp(abs(schedule.start_time) + schedule.times[-1]):
            return replace(run, planned_end=end)
    return run
