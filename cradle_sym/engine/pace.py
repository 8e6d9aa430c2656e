"""Tells from the steps of a run that it could never reach its end, and says why."""

from cradle_sym.engine.workspace import RUNNING, Workspace
from cradle_sym.problem import Problem

MOST_STEPS = 1e10  # hours of computing
FEWEST_STEPS = 1_000  # to measure a pace by
PATIENCE = 300_000  # steps for each body: enough to outlast a stiff moment
EXPLAINS = 1e-3  # a rate times the step: below this, something else keeps the steps short


class Pace:
    """Watches the steps. `verdict` becomes a message once the run is hopeless."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.verdict = problem, ""
        self.steps, self.time = 0, 0.0  # when the pace was last good enough

    def check(self, w: Workspace) -> None:
        steps = w.stepper.accepted - self.steps
        if steps < FEWEST_STEPS or w.status != RUNNING or w.model.until_parted:
            return
        elapsed, duration = w.window.origin + w.window.now, w.model.duration
        step = (elapsed - self.time) / steps
        if duration - elapsed <= MOST_STEPS * step:
            self.steps, self.time = w.stepper.accepted, elapsed
            return
        causes = [fast for fast in self.problem.fast_rates() if fast.rate * step > EXPLAINS]
        certain = [fast for fast in causes if fast.lasting and fast.rate * duration > MOST_STEPS]
        if not certain and steps < PATIENCE * self.problem.bodies:
            return
        cause = max(certain or causes, default=None)
        remedy = (
            "soften the stiffest force or damping, smooth a force that keeps jumping, or give "
            "each side of a corner its own contact"
        )
        self.verdict = (
            f"{f'{cause.given} and ' if cause else ''}duration is {duration:g} s, but at "
            f"t = {w.model.start_time + elapsed:.3g} s the steps are only {step:.2g} s long, so "
            "the run would pass the limit of ten billion steps. Use a duration well below "
            f"{elapsed + MOST_STEPS * step:.2g} s, or {cause.remedy if cause else remedy}."
        )
