"""Short runs that differ only in restitution share a workspace, which takes as long to set up."""

from typing import Any

import numpy as np

from cradle_sym.engine.driver import EFFORT_PER_CALL, workspace_for
from cradle_sym.engine.machine_code import compiled_engine
from cradle_sym.engine.results import collect_run, ledger_warning, run_warnings
from cradle_sym.engine.workspace import FINISHED
from cradle_sym.problem import Problem
from cradle_sym.records import changed
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.schedule import checked_schedule
from cradle_sym.sweeps.outcomes import Outcomes


class Repeater:
    """Made of a case that has already run. Each run that it gives is overwritten by the next."""

    def __init__(self, case: Scenario, outcomes: Outcomes, ends_only: bool) -> None:
        """With `ends_only`, just the states, count of impacts and warnings are kept up to date."""
        self.advance, self.model = compiled_engine(), case.model
        self.outcomes = outcomes
        problem = case.model.problem(case.q0, case.v0, case.start_time)
        assert isinstance(problem, Problem)  # only such a model has `with_restitution`
        self.problem = changed(problem, restitution=problem.restitution.copy())
        schedule = checked_schedule(case.span, case.start_time, case.span, case.tolerance, 1)
        self.w = w = workspace_for(self.problem, schedule)
        logs = (w.record.impacts, w.record.states, w.record.contacts)  # written before being read
        arrays = [np.asarray(w.words), *(a for a in w.bound.values() if isinstance(a, np.ndarray))]
        self.fresh = [
            (array, array.copy())
            for array in arrays
            if array.flags.writeable and not any(array is log for log in logs)
        ]
        self.restitution, self.record, self.ends_only = w.model.restitution, w.record, ends_only
        self.first: Run | None = None

    def run(self, restitution: Any) -> Run | None:
        """None for a run that is long, fails or has a bad value: `simulate` deals with those."""
        if not (isinstance(restitution, float) and 0 <= restitution <= 1):
            return None
        for array, contents in self.fresh:
            array[...] = contents
        self.restitution[:] = restitution
        self.advance(self.w.address, EFFORT_PER_CALL)
        if self.w.status != FINISHED:
            return None
        if self.ends_only and self.first:  # whose states are views of the workspace
            warnings = run_warnings(self.problem, self.record)
            warnings += ledger_warning(self.record.energy, self.record.least_energy)
            return changed(self.first, impact_count=self.record.impact_count, warnings=warnings)
        model = self.outcomes.with_restitution(self.model, restitution) or self.model
        self.first = collect_run(model, self.problem, self.w)
        return self.first
