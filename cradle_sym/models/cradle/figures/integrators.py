"""The figure of the integrators: their drift in energy, and their error against the step."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.names import Names
from cradle_sym.models.cradle.analysis.fixed_step import NAMES
from cradle_sym.models.cradle.analysis.integrators import IntegratorComparison
from cradle_sym.quantities import Array

METHODS = {
    "explicit_euler": ("显式欧拉法", style.VERMILION, "o", "-"),
    "semi_implicit_euler": ("半隐式欧拉法", style.ORANGE, "s", "--"),
    "velocity_verlet": ("速度 Verlet 法", style.GREEN, "^", "-."),
    "rk4": ("四阶龙格–库塔法", style.BLUE, "D", "-"),
}
ROUNDING = 1e-16


def integrators_figure(study: IntegratorComparison, names: Names) -> Figure:
    figure = style.new_figure(style.WIDTH, 8.6)
    energy, drift, errors = figure.subplots(3, height_ratios=[2, 2, 3])
    _draw_energy(energy, study, names)
    _draw_drift(drift, study, names)
    _draw_errors(errors, study, names)
    figure.align_ylabels()
    return figure


def _draw_energy(axes: Axes, study: IntegratorComparison, names: Names) -> None:
    """On the scale of the methods that stay bounded. Explicit Euler soon leaves it."""
    for key, method in study.methods.items():
        chinese, colour, _, dashes = METHODS[key]
        label = names.say(NAMES[key], chinese)
        axes.plot(method.t, 100 * method.drift, dashes, color=colour, linewidth=1.2, label=label)
    style.finish(axes, "E / E₀ − 1 (%)")
    reach = 100 * np.abs(study.methods["semi_implicit_euler"].drift).max() or 1.0
    axes.set(xlim=(0, study.adaptive.t[-1]), ylim=(-1.5 * reach, 3 * reach))
    step = f"{study.step:.3g} s"
    title = names.say(f"Energy drift at a step of {step}", f"能量漂移（步长 {step}）")
    axes.set_title(title, loc="left")


def _draw_drift(axes: Axes, study: IntegratorComparison, names: Names) -> None:
    for key, method in study.methods.items():
        chinese, colour, _, dashes = METHODS[key]
        label = names.say(NAMES[key], chinese)
        axes.semilogy(method.t[1:], _so_far(method.drift), dashes, color=colour, label=label)
    label = names.say("Adaptive", "自适应方法")
    axes.semilogy(study.adaptive.t[1:], _so_far(study.adaptive_drift), "k:", label=label)
    style.finish(axes, names.say("Largest |E / E₀ − 1|\nso far", "|E / E₀ − 1|\n的迄今最大值"))
    style.trim_decades(axes)
    axes.set_xlim(0, study.adaptive.t[-1])
    axes.set_xlabel(names.time)


def _so_far(drift: Array) -> Array:
    return np.maximum.accumulate(np.maximum(np.abs(drift[1:]), ROUNDING))


def _draw_errors(axes: Axes, study: IntegratorComparison, names: Names) -> None:
    for key, method in study.methods.items():
        chinese, colour, marker, dashes = METHODS[key]
        order = "?" if method.order is None else f"{method.order:.2f}"
        label = names.say(f"{NAMES[key]},\norder {order}", f"{chinese}，\n实测 {order} 阶")
        errors = np.degrees(method.errors)
        axes.loglog(study.steps, errors, marker + dashes, color=colour, markersize=5, label=label)
    tolerance = f"{study.adaptive.tolerance:g}"
    label = names.say(f"Adaptive,\ntolerance {tolerance}", f"自适应方法，\n容差 {tolerance}")
    level = np.degrees([study.adaptive_error] * 2)
    axes.loglog(study.steps[[0, -1]], level, "k:", label=label)
    style.finish(axes, names.say("Largest error in the phase plane (°)", "相平面上的最大误差 (°)"))
    axes.margins(x=0.03)
    axes.set_xlabel(names.say("Step (s)", "步长 (s)"))
    axes.set_title(names.say("Error in one period", "一个周期内的误差"), loc="left")
