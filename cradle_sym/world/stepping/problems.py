"""Handing the chosen rows to the solver, with a tolerance and a counted budget."""

from math import sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.solver.sweeps import serve
from cradle_sym.world.workspace import SOLVE, Workspace

EFFORT = 2_400  # rows times sweeps for each of `iterations`, which the islands share
FEW = 16  # rows: such a problem gets its sweeps whatever else is in the world
MOST_SWEEPS = 300  # for each of `iterations`
PATIENCE, ROUGH = 6, 1e-6  # after so many times `iterations`, this tolerance will do
COLD_STEPS, COLD = 3, 12  # the first steps have no forces to start from, and get more sweeps
SHORT = 1e-3  # of the speeds: a solve that leaves a greater residual has stopped short


@kernel
def run_solver(w: Workspace, speed: float, tolerance: float, share: float, warm: int) -> None:
    """`speed` is the size of the problem's speeds, and `share` its part of the usual budget.

    An impact has more than the usual share, and never settles for the rough tolerance.
    """
    solver = w.solver
    solver.residual = 0.0
    if not solver.count:
        return
    rows = max(solver.count, w.clock.rows if solver.count > FEW else 0)
    fair = min(max(1.0, EFFORT / sqrt(solver.count * rows)), MOST_SWEEPS)
    fair *= COLD if w.clock.steps < COLD_STEPS else 1
    solver.sweeps = max(2, int(share * fair * w.settings.iterations))
    solver.tolerance, solver.warm = tolerance * speed, warm
    solver.patience = solver.sweeps if share > 1.0 else PATIENCE * w.settings.iterations
    solver.rough = max(solver.tolerance, ROUGH * speed)
    serve(w, SOLVE, 0, 0)


@kernel
def note_residual(w: Workspace, speed: float) -> None:
    record, residual = w.record, w.solver.residual
    record.solves += w.solver.count > 0
    record.short_solves += residual > max(SHORT, w.settings.tolerance) * speed
    record.residual = max(record.residual, residual)
