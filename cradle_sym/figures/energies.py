"""Panels of the energy ledger."""

import numpy as np
from matplotlib.axes import Axes

from cradle_sym.figures import style
from cradle_sym.figures.names import Names
from cradle_sym.figures.traces import energy_trace
from cradle_sym.run import Run

ROUNDING = 1e-14  # of the energy


def draw_ledger(axes: Axes, run: Run, names: Names) -> None:
    """Where the energy is, and where it went. Entries that stay at zero are left out."""
    energy, steps, say = run.energy, energy_trace(run), names.say
    axes.plot(steps.t, steps.total, color=style.BLACK, label=say("Total", "总能量"), zorder=4)
    axes.plot(
        run.t, energy.kinetic, color=style.ORANGE, label=say("Kinetic", "动能"), linewidth=0.9
    )
    axes.plot(
        run.t, energy.potential, color=style.SKY, label=say("Potential", "势能"), linewidth=0.9
    )
    rounding = ROUNDING * max(energy.kinetic.max(), np.abs(energy.potential).max())
    for t, values, label, colour, linestyle in (
        (steps.t, steps.lost_in_impacts, say("Lost in impacts", "碰撞损失"), style.VERMILION, "-"),
        (run.t, energy.lost_to_damping, say("Lost to damping", "阻尼损失"), style.GREEN, "--"),
        (run.t, energy.lost_to_friction, say("Lost to friction", "摩擦损失"), style.BLUE, "--"),
        (run.t, energy.lost_to_solver, say("Solver's error", "求解器误差"), "0.5", ":"),
        (run.t, energy.work, say("Work done", "外力做功"), style.PURPLE, "-."),
    ):
        if np.abs(values).max() > rounding:
            axes.plot(t, values, color=colour, linestyle=linestyle, label=label, zorder=3)
    style.finish(axes, say("Energy (J)", "能量 (J)"))


def draw_residual(axes: Axes, run: Run, names: Names) -> None:
    """By how much the ledger fails to balance, which shows the error of the integration."""
    label = names.say("Ledger residual", "收支残差")
    axes.plot(run.t, run.energy.residual, color="0.35", linewidth=0.8, label=label)
    axes.yaxis.set_major_formatter("{x:.2g}")
    style.finish(axes, names.say("Error (J)", "误差 (J)"))
