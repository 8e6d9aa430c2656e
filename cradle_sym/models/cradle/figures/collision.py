"""The figure of one collision: the force pulse along the row, and the velocities it leaves."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cradle_sym.figures import style
from cradle_sym.figures.traces import extremes
from cradle_sym.language import choose
from cradle_sym.models.cradle.analysis.collision import Collision
from cradle_sym.quantities import Array
from cradle_sym.run import Run

COLOURS = (style.BLUE, style.VERMILION, style.GREEN, style.ORANGE, style.PURPLE, style.SKY)
MOST_BARS = 12  # balls
MOST_CELLS = 400  # of the map, along the row
VISIBLE = 1e-3  # of the greatest force: the time axis ends when all forces stay below it
CHINESE_LAWS = {
    "sequential": "逐对碰撞",
    "simultaneous": "同时碰撞",
    "hertz": "赫兹接触",
    "spring": "弹簧接触",
}
TIME_UNITS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))


def collision_figure(laws: Mapping[str, Collision], lang: str = "en") -> Figure:
    """One collision under one law or several. Only an elastic law has a force to show."""
    pulses = {
        law: pulse
        for law, collision in laws.items()
        if (pulse := collision.pulse()) is not None and pulse.forces.any()
    }
    figure = style.new_figure(8, 0.3 + 2.7 * (len(pulses) + 1))
    *upper, last = figure.subplots(len(pulses) + 1, squeeze=False)[:, 0]
    for axes, (law, pulse) in zip(upper, pulses.items(), strict=True):
        _draw_pulse(axes, pulse, lang)
        axes.set_title(
            choose(
                lang,
                f"Force between the balls, {law} contact",
                f"球间的作用力，{CHINESE_LAWS[law]}",
            ),
            loc="left",
        )
    _draw_velocities(last, laws, lang)
    figure.align_ylabels([*upper, last])
    return figure


def _draw_pulse(axes: Axes, pulse: Run, lang: str) -> None:
    strongest = pulse.forces.max(axis=1)
    rows = np.flatnonzero(strongest >= VISIBLE * strongest.max())[-1] + 2
    t, forces = pulse.t[:rows], pulse.forces[:rows]
    size, unit = next((pair for pair in TIME_UNITS if t[-1] >= 2 * pair[0]), TIME_UNITS[-1])
    draw = _draw_force_lines if forces.shape[1] <= len(COLOURS) else _draw_force_map
    draw(axes, t / size, forces, lang)
    axes.set_xlabel(choose(lang, f"Time ({unit})", f"时间 ({unit})"))


def _draw_force_lines(axes: Axes, t: Array, forces: Array, lang: str) -> None:
    for k, (force, colour) in enumerate(zip(forces.T, COLOURS, strict=False), start=1):
        axes.plot(
            t,
            force,
            color=colour,
            label=choose(lang, f"Balls {k} and {k + 1}", f"球 {k} 与球 {k + 1}"),
        )
    axes.set_ylim(bottom=0)
    style.finish(axes, choose(lang, "Force (N)", "力 (N)"))


def _draw_force_map(axes: Axes, t: Array, forces: Array, lang: str) -> None:
    image = axes.imshow(
        extremes(forces.T, MOST_CELLS, axis=0),
        extent=(t[0], t[-1], 0.5, forces.shape[1] + 0.5),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        cmap="Blues",
        vmin=0,
    )
    axes.figure.colorbar(
        image, cax=axes.inset_axes((1.02, 0, 0.025, 1)), label=choose(lang, "Force (N)", "力 (N)")
    )
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylabel(choose(lang, "Contact", "接触点"))


def _draw_velocities(axes: Axes, laws: Mapping[str, Collision], lang: str) -> None:
    before = next(iter(laws.values())).before
    series = [(choose(lang, "Before", "碰撞前"), before, style.GREY)] + [
        (
            choose(lang, f"After, {law}", f"碰撞后，{CHINESE_LAWS[law]}"),
            collision.velocities,
            colour,
        )
        for (law, collision), colour in zip(laws.items(), COLOURS, strict=False)
    ]
    balls, width = np.arange(1, len(before) + 1), 0.8 / len(series)
    for i, (label, values, colour) in enumerate(series):
        if len(balls) <= MOST_BARS:
            # The edge keeps a ball at rest in sight.
            at = balls - 0.4 + (i + 0.5) * width
            axes.bar(at, values, 0.85 * width, color=colour, edgecolor=colour, label=label)
        else:
            axes.plot(balls, values, ".-", color=colour, linewidth=0.7, markersize=4, label=label)
    axes.axhline(0, color=style.BLACK, linewidth=0.5, zorder=0.9)
    style.finish(axes, choose(lang, "Velocity (m/s)", "速度 (m/s)"))
    axes.use_sticky_edges = False
    axes.margins(x=0.02)
    if len(balls) <= MOST_BARS:
        axes.set_xticks(balls)
        axes.grid(visible=False, axis="x")
    else:
        axes.set_xticks(style.counting_ticks(len(balls)))
    axes.set_xlabel(choose(lang, "Ball", "球的编号"))
    axes.set_title(choose(lang, "Velocities before and after", "碰撞前后的速度"), loc="left")
