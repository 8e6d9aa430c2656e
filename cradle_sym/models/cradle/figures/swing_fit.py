"""A recorded swing, both pendulums that were fitted to it, and what they leave over."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.fits import POINTS, draw_points, draw_residuals
from cradle_sym.language import choose
from cradle_sym.models.cradle.swing_fit.results import PendulumFit

CLOSE_UP, CROWDED = 2.5, 8  # swings: in a close-up, and in a recording that gets close-ups
POINTS_PER_SWING, MOST_POINTS = 48, 100_000


def pendulum_figure(fit: PendulumFit, lang: str) -> Figure:
    say, (first, last) = partial(choose, lang), fit.t[[0, -1]]
    unit, time = "°/s" if fit.gyroscope else "°", say("time (s)", "时间 (s)")
    quantity = f"{say('rate', '角速度') if fit.gyroscope else say('angle', '角度')} ({unit})"
    crowded = bool(last - first > CROWDED * fit.period.value)
    rows: list[Any] = [["first", "last"]] * crowded
    rows += [[name] * 2 for name in ("all", "nonlinear", "linear")]
    heights = [1.9] * crowded + [2.4, 1.2, 1.2]
    figure = style.new_figure(style.WIDTH, 1.0 + sum(heights))
    panels = figure.subplot_mosaic(rows, height_ratios=heights)
    _draw_swings(panels["all"], fit, first, last, lang)
    style.finish(panels["all"], quantity, legend=False)
    legend = figure.legend(loc="outside upper center", ncols=3, frameon=False)
    for sample in legend.get_lines():  # those of a long recording are too fine to tell apart
        sample.set(linewidth=1.4, markersize=7)
    if crowded:
        span, stops = CLOSE_UP * fit.period.value, fit.t[fit.curves[0].moving(fit.t) - 1]
        end = np.clip(stops + span / 4, first + span, last)
        for name, start, title in (
            ("first", first, say("The first swings", "最初几次摆动")),
            ("last", end - span, say("The last swings", "最后几次摆动")),
        ):
            _draw_swings(panels[name], fit, start, start + span, lang)
            style.finish(panels[name], quantity * (name == "first"), legend=False)
            panels[name].set_title(title, loc="left", fontsize="medium")
        panels["all"].set_title(say("The whole fit", "全部数据"), loc="left", fontsize="medium")
    for name, model, fitted, colour in (
        ("nonlinear", say("Nonlinear", "非线性模型"), fit.fitted, style.BLUE),
        ("linear", say("Linear", "线性模型"), fit.linear.fitted, style.VERMILION),
    ):
        axes, residuals = panels[name], np.degrees(fit.measured - fitted)
        draw_residuals(axes, fit.t, residuals, colour)
        rms = f"{float(f'{np.sqrt(np.mean(residuals**2)):.2g}'):g}{unit}"
        title = say(f"{model} model: rms {rms}", f"{model}：均方根 {rms}")
        axes.set_title(title, loc="left", fontsize="medium")
        style.finish(axes, f"{say('residual', '残差')} ({unit})", legend=False)
        axes.sharex(panels["all"])
    panels["linear"].set_xlabel(time)
    figure.align_ylabels([panel for name, panel in panels.items() if name != "last"])
    return figure


def _draw_swings(axes: Axes, fit: PendulumFit, start: float, end: float, lang: str) -> None:
    swings = (end - start) / fit.period.value
    t = np.linspace(start, end, int(min(MOST_POINTS, 200 + POINTS_PER_SWING * swings)))
    rows, (nonlinear, linear) = (start <= fit.t) & (fit.t <= end), fit.curves
    width = float(np.clip(14 / swings, 0.3, 1.1))
    measured = choose(lang, "measured", "实测")
    draw_points(axes, fit.t[rows], np.degrees(fit.measured[rows]), POINTS, measured)
    for curve, label, colour, line, layer in (
        (nonlinear, choose(lang, "nonlinear fit", "非线性拟合"), style.BLUE, "-", 2.1),
        (linear, choose(lang, "linear fit", "线性拟合"), style.VERMILION, "--", 2.0),
    ):
        y = np.degrees(curve(t))
        axes.plot(t, y, line, color=colour, linewidth=width, label=label, zorder=layer)
    axes.set_xlim(start, end)
