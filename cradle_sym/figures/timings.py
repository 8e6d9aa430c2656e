"""The figures of a comparison's timing: its impacts and its periods."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis.comparison import Comparison, PeriodRow
from cradle_sym.analysis.impact_times import main_impacts
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.oscillation import swings
from cradle_sym.figures import style
from cradle_sym.figures.names import Names


def impacts_figure(both: Comparison, names: Names) -> Figure:
    panels: list[style.Panel] = [(partial(_draw_impacts, both=both, names=names), 2.4)]
    if both.impacts:
        panels.append((partial(_draw_lag, both=both, names=names), 2.0))
    return style.stack(panels, names.say("Times of the main impacts", "主要碰撞的时刻"), names.time)


def _draw_impacts(axes: Axes, both: Comparison, names: Names) -> None:
    contacts = both.linear.forces.shape[1]
    size = 7 if contacts <= 12 else 2.5
    for run, marker, colour, label in (
        (both.nonlinear, "o", style.BLUE, names.say("Nonlinear", "非线性")),
        (both.linear, "x", style.ORANGE, names.say("Linear", "线性")),
    ):
        if len(log := main_impacts(run)):
            points = (log["t"], log["contact"] + 1)
            axes.plot(*points, marker, color=colour, markersize=size, label=label)
    if not both.impacts:
        style.note(axes, names.say("No impacts", "没有碰撞"))
    style.finish(axes, names.say("Contact", "接触点"))
    axes.set_xlim(both.linear.t[0], both.linear.t[-1])
    axes.set_ylim(0.5 - contacts / 40, max(contacts, 1) + 0.5 + contacts / 40)
    axes.set_yticks(style.counting_ticks(contacts) if contacts else [])


def _draw_lag(axes: Axes, both: Comparison, names: Names) -> None:
    linear, nonlinear = np.array([(r.linear, r.nonlinear) for r in both.impacts], dtype=float).T
    axes.plot(nonlinear, 1000 * (nonlinear - linear), "o", color=style.BLACK, markersize=4)
    axes.axhline(0, color=style.GREY, linewidth=0.8)
    style.finish(axes, names.say("Nonlinear later by (ms)", "非线性滞后 (ms)"))


def period_figure(both: Comparison, names: Names) -> Figure:
    rows = sorted(both.period, key=lambda row: abs(row.amplitude))
    panels: list[style.Panel] = [
        (partial(_draw_periods, rows=rows, names=names), 2.8),
        (partial(_draw_period_errors, rows=rows, names=names), 1.6),
    ]
    name = names.name(leading_coordinate(both.nonlinear))
    title = names.say(f"{name}, swinging alone and undamped", f"{name} 单独摆动，无阻尼")
    return style.stack(panels, title, names.say("Amplitude (°)", "振幅 (°)"))


def swing_period_figure(both: Comparison, names: Names) -> Figure:
    """Where there is no table of periods, this shows those of the two runs."""
    title = names.say("Mean time from peak to peak", "相邻峰值的平均间隔")
    return style.stack([(partial(_draw_swing_periods, both, names), 3.0)], title, names.member())


def _draw_swing_periods(both: Comparison, names: Names, axes: Axes) -> None:
    chosen, (linear, nonlinear) = names.chosen(), both.fine
    for run, shift, colour, label in (
        (nonlinear, -0.17, style.BLUE, names.say("Nonlinear", "非线性")),
        (linear, 0.17, style.ORANGE, names.say("Linear", "线性")),
    ):
        periods = [swings(run, i).period or 0.0 for i in chosen]
        bars = axes.bar(np.arange(len(chosen)) + shift, periods, 0.3, color=colour, label=label)
        none = names.say("No swings", "没有摆动")
        axes.bar_label(bars, [f"{period:#.4g}" if period else none for period in periods], size=9)
    style.finish(axes, names.say("Period (s)", "周期 (s)"))
    axes.set_xticks(range(len(chosen)), map(names.name, chosen))
    axes.margins(y=0.1)
    axes.set(xlim=(-0.7, len(chosen) - 0.3), ylim=(0, None))


def _draw_periods(axes: Axes, rows: list[PeriodRow], names: Names) -> None:
    degrees = np.degrees([abs(row.amplitude) for row in rows])
    for field, line, colour, label in (
        ("nonlinear", ".-", style.BLUE, names.say("Exact", "精确值")),
        ("series", "+:", style.GREEN, names.say("Series", "级数")),
        ("measured", "o", style.BLACK, names.say("Measured", "模拟测得")),
        ("linear", "x--", style.ORANGE, names.say("Linear", "线性")),
    ):
        periods = np.array([getattr(row, field) for row in rows], dtype=float)
        axes.plot(degrees, periods, line, color=colour, label=label, markersize=9, fillstyle="none")
    style.finish(axes, names.say("Period (s)", "周期 (s)"))
    axes.margins(x=0.03, y=0.1)
    axes.ticklabel_format(axis="y", useOffset=False)


def _draw_period_errors(axes: Axes, rows: list[PeriodRow], names: Names) -> None:
    degrees = np.degrees([abs(row.amplitude) for row in rows])
    axes.plot(degrees, [row.error_percent for row in rows], "x--", color=style.ORANGE)
    style.finish(axes, names.say("Linear error (%)", "线性误差 (%)"))
    axes.margins(x=0.03, y=0.1)
