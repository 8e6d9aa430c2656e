"""Panels of the energy ledger."""

from matplotlib.axes import Axes

from cradle_sym.engine.run import Run
from cradle_sym.figures import style
from cradle_sym.figures.traces import energy_trace


def draw_ledger(axes: Axes, run: Run) -> None:
    """Where the energy is, and where it went. Entries that stay at zero are left out."""
    energy, steps = run.energy, energy_trace(run)
    axes.plot(steps.t, steps.total, color=style.BLACK, label="Total", zorder=4)
    axes.plot(run.t, energy.kinetic, color=style.ORANGE, label="Kinetic", linewidth=0.9)
    axes.plot(run.t, energy.potential, color=style.SKY, label="Potential", linewidth=0.9)
    for t, values, label, colour, linestyle in (
        (steps.t, steps.lost_in_impacts, "Lost in impacts", style.VERMILION, "-"),
        (run.t, energy.lost_to_damping, "Lost to damping", style.GREEN, "--"),
        (run.t, energy.work, "Work done", style.PURPLE, "-."),
    ):
        if values.any():
            axes.plot(t, values, color=colour, linestyle=linestyle, label=label, zorder=3)
    style.finish(axes, "Energy (J)")


def draw_residual(axes: Axes, run: Run) -> None:
    """By how much the ledger fails to balance, which shows the error of the integration."""
    axes.plot(run.t, run.energy.residual, color="0.35", linewidth=0.8, label="Ledger residual")
    axes.yaxis.set_major_formatter("{x:.2g}")
    style.finish(axes, "Error (J)")
