"""The figures of a comparison. The nonlinear model is always solid, and the linear dashed."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis.comparison import Comparison
from cradle_sym.analysis.differences import difference_trace, parting_time
from cradle_sym.analysis.motion import motion_of
from cradle_sym.figures import style
from cradle_sym.figures.coordinates import draw_column
from cradle_sym.figures.names import Names
from cradle_sym.figures.phases import phase_figure
from cradle_sym.figures.timings import impacts_figure, period_figure, swing_period_figure
from cradle_sym.figures.traces import energy_trace

LIGHTER = {style.BLUE: style.SKY, style.VERMILION: style.ORANGE, style.GREEN: style.PURPLE}
ROUNDING = 1e-16  # of the motion: the logarithmic axis ends there

Draw = Callable[[Axes, Comparison, Names, list[int]], None]


def _figure(both: Comparison, names: Names, *, rows: list[tuple[Draw, float]]) -> Figure:
    """The given panels, for each group of coordinates."""
    names = names.as_coordinates()
    groups = names.chosen_groups() if names.selected or names.unlike else names.groups()
    rows = rows[:2] if len(groups) > 1 else rows  # or the overview would outgrow a page
    panels: list[style.Panel] = [
        (partial(_draw, draw, both, names, group), names.panel_height(height))
        for group in groups
        for draw, height in rows
    ]
    title = names.say("The linear model beside the nonlinear", "线性模型与非线性模型的对比")
    return style.stack(panels, title, names.time)


def _draw(draw: Draw, both: Comparison, names: Names, group: list[int], axes: Axes) -> None:
    draw(axes, both, names, group)


def _shown(names: Names, group: list[int]) -> list[int]:
    return [i for i in names.chosen() if i in group] or group[:1]


def _draw_overlay(axes: Axes, both: Comparison, names: Names, group: list[int]) -> None:
    for i in _shown(names, group):
        colour, name = style.colour_of(i, names.count), names.name(i)
        label = name + names.say(", nonlinear", "，非线性")
        draw_column(axes, both.nonlinear, names, i, colour, label)
        label = name + names.say(", linear", "，线性")
        draw_column(axes, both.linear, names, i, LIGHTER[colour], label, "--")
    shown = _shown(names, group)
    curves = (run.q[:, shown] * names.scale(group[0]) for run in (both.nonlinear, both.linear))
    if limits := style.limits_for(*curves):
        axes.set_ylim(limits)
    style.finish(axes, names.own_quantity(group[0]))


def _draw_difference(axes: Axes, both: Comparison, names: Names, group: list[int]) -> None:
    for i in _shown(names, group):
        t, difference = difference_trace(*(motion_of(run, i) for run in both.fine))
        colour = style.colour_of(i, names.count)
        axes.plot(t, difference * names.scale(i), color=colour, linewidth=1, label=names.name(i))
    limits = np.resize(both.apart, names.count)
    apart = names.amount(limits[group[0]], group[0])
    if len(group) == names.count:
        t_parted = both.parting_time
    else:
        own = np.where(np.isin(range(names.count), group), limits, np.inf)
        t_parted = parting_time(*both.fine, own)
    if t_parted is None:
        axes.plot([], [], " ", label=names.say(f"Never {apart} apart", f"相差始终不到 {apart}"))
    else:
        label = names.say(f"{apart} apart at {t_parted:.3g} s", f"{t_parted:.3g} s 时相差 {apart}")
        axes.axvline(t_parted, color=style.BLACK, linestyle=":", linewidth=1.2, label=label)
    style.finish(axes, names.axis("Nonlinear − linear", "非线性 − 线性", group[0]))


def _draw_sizes(axes: Axes, both: Comparison, names: Names, group: list[int]) -> None:
    """Only a logarithmic scale can show the models' difference and the integrator's error."""
    scale = names.scale(group[0])
    floor = ROUNDING * (np.abs(both.nonlinear.q[:, group]).max() or 1.0)
    for values, colour, dashes, label in (
        (both.difference, style.BLACK, "-", names.say("Between the models", "模型之差")),
        (both.integrator_error, style.GREEN, "-.", names.say("Integrator's error", "积分误差")),
    ):
        so_far = np.maximum.accumulate(np.abs(values[:, group]).max(axis=1))
        sizes = np.maximum(so_far, floor) * scale
        axes.semilogy(both.linear.t[1:], sizes[1:], dashes, color=colour, label=label)
    style.finish(axes, names.axis("Largest so far", "迄今最大值", group[0]))
    style.trim_decades(axes)


def _energy_figure(both: Comparison, names: Names) -> Figure:
    def draw(axes: Axes) -> None:
        for run, label, colour, linestyle in (
            (both.nonlinear, names.say("Nonlinear", "非线性"), style.BLUE, "-"),
            (both.linear, names.say("Linear", "线性"), style.ORANGE, "--"),
        ):
            steps = energy_trace(run)
            axes.plot(steps.t, steps.total, color=colour, linestyle=linestyle, label=label)
        axes.update_datalim([(both.linear.t[0], 0)])  # or rounding error would fill the panel
        style.finish(axes, names.say("Total energy (J)", "总能量 (J)"))

    return style.stack(
        [(draw, 3.0)], names.say("Energy in each model", "两种模型的能量"), names.time
    )


def _phase_figure(both: Comparison, names: Names) -> Figure:
    nonlinear, linear = names.say("Nonlinear", "非线性"), names.say("Linear", "线性")
    return phase_figure({nonlinear: both.nonlinear, linear: both.linear}, names)


def _period_figure(both: Comparison, names: Names) -> Figure:
    return (period_figure if both.period else swing_period_figure)(both, names.as_coordinates())


_DIFFERENCES: list[tuple[Draw, float]] = [(_draw_difference, 2.0), (_draw_sizes, 2.0)]
OF_A_COMPARISON: dict[str, Callable[[Comparison, Names], Figure]] = {
    "overview": partial(_figure, rows=[(_draw_overlay, 3.0), *_DIFFERENCES]),
    "angles": partial(_figure, rows=[(_draw_overlay, 3.0)]),
    "difference": partial(_figure, rows=_DIFFERENCES),
    "energy": _energy_figure,
    "phase": _phase_figure,
    "impacts": impacts_figure,
    "period": _period_figure,
}
