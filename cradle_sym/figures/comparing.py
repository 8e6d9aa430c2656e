"""The figure of a comparison. The nonlinear model is always solid, and the linear dashed."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis.comparison import Comparison, lifted_ball
from cradle_sym.figures import style
from cradle_sym.figures.angles import draw_ball
from cradle_sym.figures.traces import energy_trace


def comparison_figure(comparison: Comparison) -> Figure:
    rows = 4 if comparison.period else 3
    figure = style.new_figure(9, 1 + 2 * rows)
    panels = figure.subplots(rows, height_ratios=[3, 1.5, 2, 2][:rows])
    angles, difference, energy = panels[:3]
    _draw_overlay(angles, comparison)
    _draw_difference(difference, comparison)
    _draw_totals(energy, comparison)
    for axes in (angles, difference):
        axes.sharex(energy)
        axes.tick_params(labelbottom=False)
    energy.set_xlabel("Time (s)")
    if comparison.period:
        _draw_periods(panels[3], comparison)
    angles.set_title("The linear model beside the nonlinear", loc="left")
    figure.align_ylabels()
    return figure


def _draw_overlay(axes: Axes, comparison: Comparison) -> None:
    last = comparison.nonlinear.q.shape[1] - 1
    colours = {
        lifted_ball(comparison.nonlinear): (style.GREEN, style.PURPLE),
        last: (style.VERMILION, style.ORANGE),
        0: (style.BLUE, style.SKY),
    }
    for ball, (strong, light) in sorted(colours.items()):
        draw_ball(axes, comparison.nonlinear, ball, strong, f"Ball {ball + 1:,}, nonlinear")
        draw_ball(axes, comparison.linear, ball, light, f"Ball {ball + 1:,}, linear", "--")
    style.finish(axes, "Angle (°)")


def _draw_difference(axes: Axes, comparison: Comparison) -> None:
    apart = np.abs(comparison.linear.q - comparison.nonlinear.q).max(axis=1)
    label = "Largest of any ball" if comparison.linear.q.shape[1] > 1 else None
    axes.plot(comparison.linear.t, np.degrees(apart), color="0.25", linewidth=1, label=label)
    style.finish(axes, "Difference (°)")
    axes.set_ylim(bottom=0)


def _draw_totals(axes: Axes, comparison: Comparison) -> None:
    for run, label, colour, linestyle in (
        (comparison.nonlinear, "Nonlinear", style.BLACK, "-"),
        (comparison.linear, "Linear", style.GREY, "--"),
    ):
        steps = energy_trace(run)
        axes.plot(steps.t, steps.total, color=colour, linestyle=linestyle, label=label)
    axes.update_datalim([(comparison.linear.t[0], 0)])  # or rounding error would fill the panel
    style.finish(axes, "Total energy (J)")


def _draw_periods(axes: Axes, comparison: Comparison) -> None:
    rows = sorted(comparison.period, key=lambda row: abs(row.amplitude))
    degrees = np.degrees([abs(row.amplitude) for row in rows])
    axes.plot(degrees, [row.nonlinear for row in rows], "o-", color=style.BLACK, label="Nonlinear")
    axes.plot(degrees, [row.linear for row in rows], "x--", color=style.GREY, label="Linear")
    style.finish(axes, f"Period of ball {lifted_ball(comparison.nonlinear) + 1:,} (s)")
    axes.margins(x=0.03, y=0.1)
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.set_xlabel("Amplitude (°)")
