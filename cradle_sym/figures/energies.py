"""Panels of the energy ledger."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from cradle_sym.figures import style
from cradle_sym.figures.names import Names
from cradle_sym.figures.traces import energy_trace
from cradle_sym.quantities import Array
from cradle_sym.run import Run

ROUNDING = 1e-14  # of the energy
LOOKS: dict[str, dict[str, Any]] = {
    "total": {"color": style.BLACK, "zorder": 4},
    "kinetic": {"color": style.ORANGE, "linewidth": 0.9},
    "potential": {"color": style.SKY, "linewidth": 0.9},
    "lost_in_impacts": {"color": style.VERMILION, "zorder": 3},
    "lost_to_damping": {"color": style.GREEN, "linestyle": "--", "zorder": 3},
    "lost_to_friction": {"color": style.BLUE, "linestyle": "--", "zorder": 3},
    "lost_to_solver": {"color": "0.5", "linestyle": ":", "zorder": 3},
    "work": {"color": style.PURPLE, "linestyle": "-.", "zorder": 3},
}


class LedgerLine(NamedTuple):
    key: str  # as in `Energy`
    label: str
    t: Array
    values: Array


def ledger_lines(run: Run, names: Names) -> list[LedgerLine]:
    """Where the energy is, and where it went. Losses and work that stay at zero are left out."""
    energy, steps, say = run.energy, energy_trace(run), names.say
    rounding = ROUNDING * max(energy.kinetic.max(), np.abs(energy.potential).max())
    held = [
        LedgerLine("total", say("Total", "总能量"), steps.t, steps.total),
        LedgerLine("kinetic", say("Kinetic", "动能"), run.t, energy.kinetic),
        LedgerLine("potential", say("Potential", "势能"), run.t, energy.potential),
    ]
    impacts = say("Lost in impacts", "碰撞损失")
    gone = [LedgerLine("lost_in_impacts", impacts, steps.t, steps.lost_in_impacts)] + [
        LedgerLine(key, label, run.t, getattr(energy, key))
        for key, label in (
            ("lost_to_damping", say("Lost to damping", "阻尼损失")),
            ("lost_to_friction", say("Lost to friction", "摩擦损失")),
            ("lost_to_solver", say("Solver's error", "求解器误差")),
            ("work", say("Work done", "外力做功")),
        )
    ]
    return held + [line for line in gone if np.abs(line.values).max() > rounding]


def draw_ledger(axes: Axes, run: Run, names: Names) -> None:
    for line in ledger_lines(run, names):
        axes.plot(line.t, line.values, label=line.label, **LOOKS[line.key])
    style.finish(axes, names.say("Energy (J)", "能量 (J)"))


def draw_residual(axes: Axes, run: Run, names: Names) -> None:
    """By how much the ledger fails to balance, which shows the error of the integration."""
    label = names.say("Ledger residual", "收支残差")
    axes.plot(run.t, run.energy.residual, color="0.35", linewidth=0.8, label=label)
    axes.yaxis.set_major_formatter("{x:.2g}")
    style.finish(axes, names.say("Error (J)", "误差 (J)"))
