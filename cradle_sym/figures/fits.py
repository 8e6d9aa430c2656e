"""A recording, the models that were fitted to it, and what they leave over."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.letters import as_symbols, font_language
from cradle_sym.fits.least_squares import motion_at
from cradle_sym.fits.results import ModelFit, PendulumFit
from cradle_sym.language import choose, figure_language
from cradle_sym.run import Array

CLOSE_UP, CROWDED = 2.5, 8  # swings: in a close-up, and in a recording that gets close-ups
POINTS_PER_SWING, MOST_POINTS = 48, 100_000
MANY_ROWS = 3000  # more are drawn as an image, which keeps a PDF small
MOST_PANELS, MODEL_POINTS = 6, 2000
POINTS = "0.45"


def fit_figure(fit: PendulumFit | ModelFit, lang: str) -> Figure:
    if isinstance(fit, PendulumFit):
        with figure_language(lang):
            return _pendulum_figure(fit, lang)
    with figure_language(font_language(lang, (label.name for label in fit._labels))):
        return _model_figure(fit, lang)


def _pendulum_figure(fit: PendulumFit, lang: str) -> Figure:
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
        span = CLOSE_UP * fit.period.value
        for name, start, title in (
            ("first", first, say("The first swings", "最初几次摆动")),
            ("last", last - span, say("The last swings", "最后几次摆动")),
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
        _draw_residuals(axes, fit.t, residuals, colour)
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
    rows, (nonlinear, linear) = (start <= fit.t) & (fit.t <= end), fit._curves
    width = float(np.clip(14 / swings, 0.3, 1.1))
    measured = choose(lang, "measured", "实测")
    _draw_points(axes, fit.t[rows], np.degrees(fit.measured[rows]), POINTS, measured)
    for curve, label, colour, line, layer in (
        (nonlinear, choose(lang, "nonlinear fit", "非线性拟合"), style.BLUE, "-", 2.1),
        (linear, choose(lang, "linear fit", "线性拟合"), style.VERMILION, "--", 2.0),
    ):
        y = np.degrees(curve(t))
        axes.plot(t, y, line, color=colour, linewidth=width, label=label, zorder=layer)
    axes.set_xlim(start, end)


def _model_figure(fit: ModelFit, lang: str) -> Figure:
    """Of many coordinates, those at both ends."""
    say, count = partial(choose, lang), len(fit._labels)
    shown = [i for i in range(count) if not MOST_PANELS // 2 <= i < count - MOST_PANELS // 2]
    names = as_symbols([label.name for label in fit._labels])
    in_degrees = fit._labels[0].unit == "rad"
    factor, unit = (180 / np.pi, " (°)") if in_degrees else (1.0, "")
    if in_degrees:
        balls = (label.name.rpartition("_")[2] for label in fit._labels)
        names = [say(f"ball {ball}", f"球 {ball}") for ball in balls]
    t = np.union1d(fit.t, np.linspace(fit.t[0], fit.t[-1], MODEL_POINTS))  # to show each impact
    fitted = motion_at(fit.model, fit.q0, fit.v0, t[0], t)[0][:, fit._recorded]

    def motion(axes: Axes, i: int) -> None:
        _draw_points(axes, fit.t, factor * fit.measured[:, i], POINTS, say("measured", "实测"))
        axes.plot(t, factor * fitted[:, i], color=style.BLUE, label=say("fit", "拟合"))
        style.finish(axes, names[i] + unit, legend=i == 0)

    def residuals(axes: Axes) -> None:
        colours = (style.BLUE, style.VERMILION, style.GREEN, style.ORANGE, style.PURPLE, style.SKY)
        for i, colour in zip(shown, colours, strict=False):
            _draw_residuals(axes, fit.t, factor * fit.residuals[:, i], colour, names[i])
        style.finish(axes, say("residual", "残差") + unit, legend=count > 1)

    height = max(1.3, 3.0 / len(shown))
    panels: list[style.Panel] = [(partial(motion, i=i), height) for i in shown]
    title = say("The fitted model beside the recording", "拟合模型与实测数据")
    return style.stack([*panels, (residuals, 1.6)], title, say("time (s)", "时间 (s)"))


def _draw_points(axes: Axes, t: Array, y: Array, colour: str, label: str) -> None:
    size = float(np.clip(110 / np.sqrt(1 + len(t)), 1.2, 7.0))
    many = len(t) > MANY_ROWS
    axes.plot(t, y, ".", color=colour, markersize=size, label=label, zorder=1.9, rasterized=many)


def _draw_residuals(axes: Axes, t: Array, y: Array, colour: str, label: str = "") -> None:
    axes.axhline(0, color="0.4", linewidth=0.6)
    _draw_points(axes, t, y, colour, label)
