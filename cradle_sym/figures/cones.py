"""The forces of dry friction: along time within their limits, and against their cone."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from cradle_sym.analysis.modes import Place, friction_places, stuck_spells, within
from cradle_sym.figures import style
from cradle_sym.figures.modes import MODES
from cradle_sym.figures.names import Names
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_PLACES = 6
ALIKE = 1e-6  # of a coefficient
INSIDE = "0.92"


def why_no_friction(run: Run) -> str:
    if run.friction_contacts:
        return ""
    if run.energy.lost_to_friction.any():
        return f"a {run.model.noun} keeps no forces of friction. Its loss to friction is in energy"
    return "the run has no dry friction"


def friction_figure(run: Run, names: Names) -> Figure:
    """A row for each place, or for those with the greatest forces."""
    places = friction_places(run)
    forces = run.friction_forces.reshape(len(run.t), len(places), -1)
    largest = np.abs(forces).max(axis=(0, 2))
    shown = sorted(np.argsort(-largest, kind="stable")[:MOST_PLACES].tolist())
    planar = {k: bool(forces[:, k, 1:].any()) for k in shown}
    coned = [k for k in shown if largest[k] and (planar[k] or places[k].contact is not None)]
    figure = style.new_figure(style.WIDTH, 0.8 + (2.6 if len(shown) < 4 else 1.9) * len(shown))
    grid, first = figure.add_gridspec(len(shown), 2, width_ratios=[2, 1]), None
    for row, k in enumerate(shown):
        force, limit = forces[:, k, : 1 + planar[k]], run.friction_limits[:, k]
        stuck = within(stuck_spells(run, places[k]), run.t)
        axes = figure.add_subplot(grid[row, 0] if coned else grid[row, :], sharex=first)
        _draw_in_time(axes, run, names, places[k], force, limit)
        first, last = first or axes, axes
        if k in coned and planar[k]:
            _draw_disc(figure.add_subplot(grid[row, 1]), names, force, limit, stuck)
        elif k in coned:
            load = run.forces[:, places[k].contact]
            _draw_wedge(figure.add_subplot(grid[row, 1]), names, force[:, 0], limit, load, stuck)
    last.set_xlabel(names.time)
    keys = {x.get_label(): x for axes in figure.axes for x in (*axes.lines, *axes.collections)}
    keys = {label: key for label, key in keys.items() if not str(label).startswith("_")}
    figure.legend(keys.values(), map(str, keys), loc="outside lower center", ncols=4, frameon=False)
    return figure


def _draw_in_time(
    axes: Axes, run: Run, names: Names, place: Place, force: Array, limit: Array
) -> None:
    """Over a plane it is the size of the force."""
    line, label = force.shape[1] == 1, names.say("Within the limit", "摩擦力的允许范围")
    values = force[:, 0] if line else np.linalg.norm(force, axis=1)
    axes.fill_between(run.t, -limit * line, limit, color=INSIDE, edgecolor="0.6", label=label)
    stuck = within(stuck_spells(run, place), run.t)
    axes.plot(run.t, values, color="0.6", linewidth=0.6)  # through each change of mode
    for mode, rows in (("sliding", ~stuck & (limit > 0)), ("sticking", stuck)):
        if rows.any():
            words, colour = MODES[mode]
            shown = np.where(rows, values, np.nan)
            axes.plot(run.t, shown, color=colour, linewidth=1.6, label=names.say(*words))
            alone = np.diff(rows.astype(int), 2, prepend=0, append=0) == -2  # no line shows them
            axes.plot(run.t[alone], values[alone], ".", color=colour)
    if not limit.any():
        style.note(axes, names.say("No lasting force", "没有持续的摩擦力"))
        axes.set_yticks([])
    words = ("Friction force", "摩擦力") if line else ("Size of the force", "摩擦力的大小")
    known = place.contact is None
    label = names.known_friction_axis(*words) if known else names.contact_axis(*words, "N")
    style.finish(axes, label, legend=False)
    axes.set_title(names.say(*place.name), loc="left")


def _draw_wedge(
    axes: Axes, names: Names, force: Array, limit: Array, load: Array, stuck: NDArray[np.bool_]
) -> None:
    """The cone of a line. It has edges for each coefficient that the run shows to be fixed."""
    pressed, reach = (load > 0) & (limit > 0), 1.08 * load.max()
    found: list[tuple[str, float]] = []
    for symbol, rows in (("μₛ", pressed & stuck), ("μ", pressed & ~stuck)):
        rows = rows & (load > ALIKE * reach)
        if rows.any() and np.ptp(ratios := limit[rows] / load[rows]) <= ALIKE * ratios.max():
            found.append((symbol, float(ratios.mean())))
    if len(found) == 2 and np.isclose(found[0][1], found[1][1], rtol=ALIKE):
        del found[0]
    for (_, slope), dashes in zip(found, ("-", "--"), strict=False):
        edges = np.array([-slope, 0, slope]) * reach, [reach, 0, reach]
        axes.fill(*edges, color=INSIDE, linewidth=0)
        axes.plot(*edges, dashes, color="0.5", linewidth=0.9)
    if not found:
        for side in (-1, 1):
            style.dots(axes, side * limit[pressed], load[pressed], "0.75")
    _draw_states(axes, force, load, pressed, stuck)
    style.finish(axes, names.contact_axis("Normal force", "法向力", "N"), legend=False)
    axes.set(xlabel=names.contact_axis("Friction force", "摩擦力", "N"), ylim=(0, reach))
    axes.margins(x=0.05)
    axes.locator_params(axis="x", nbins=3)
    title = [names.say("Cone", "摩擦锥"), *(f"{symbol} = {x:.3g}" for symbol, x in found)]
    axes.set_title(",  ".join(title), loc="left", fontsize="medium")


def _draw_disc(
    axes: Axes, names: Names, force: Array, limit: Array, stuck: NDArray[np.bool_]
) -> None:
    """The round cone, seen along its axis."""
    turn = np.linspace(0, 2 * np.pi, 181)
    axes.fill(np.cos(turn), np.sin(turn), color=INSIDE, edgecolor="0.5", linewidth=0.9)
    shares = force / np.where(limit > 0, limit, 1.0)[:, None]
    _draw_states(axes, shares[:, 0], shares[:, 1], limit > 0, stuck)
    style.finish(axes, names.say("Second part / limit", "第二分量 / 上限"), legend=False)
    axes.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.set(xlabel=names.say("First part / limit", "第一分量 / 上限"), aspect="equal")
    axes.set_title(names.say("Cone, from above", "摩擦锥（俯视）"), loc="left", fontsize="medium")


def _draw_states(
    axes: Axes, x: Array, y: Array, pressed: NDArray[np.bool_], stuck: NDArray[np.bool_]
) -> None:
    """Steady forces would be a speck, so dots are as large as their distinct places allow."""
    cells = np.round(200 * np.column_stack([z / (np.abs(z).max() or 1) for z in (x, y)]))
    for mode, rows in (("sliding", pressed & ~stuck), ("sticking", pressed & stuck)):
        distinct = len(np.unique(cells[rows], axis=0))
        style.dots(axes, x[rows], y[rows], MODES[mode][1], crowd=min(distinct, 500))
