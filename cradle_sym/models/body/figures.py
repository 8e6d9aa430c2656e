"""The figures of a rigid body's run. Its vectors are drawn by their components."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.figures import runs as running
from cradle_sym.figures import style
from cradle_sym.figures.forces import draw_impulses, force_panels, forces_figure
from cradle_sym.figures.names import Names
from cradle_sym.run import Array, Run

AXIS_COLOURS = (style.VERMILION, style.GREEN, style.BLUE)  # x, y and z
LINES = ((style.BLACK, "-"), *zip(AXIS_COLOURS, ("-", "--", "-"), strict=True))
ROUNDING = 1e-9  # of a vector's natural size: less is drawn as no change
STEADY = 1e-4  # of the angular velocity: a shorter path is drawn as a point


def _vector(t: Array, values: Array, label: str, size: float = 0.0) -> style.Panel:
    def draw(axes: Axes) -> None:
        count = values.shape[1]
        for column, name, (colour, dashes) in zip(
            values.T, "wxyz"[-count:], LINES[-count:], strict=True
        ):
            axes.plot(t, column, dashes, color=colour, linewidth=1.2, label=name)
        axes.update_datalim([(t[0], 0)])
        if abs(values).max() < ROUNDING * size:
            axes.update_datalim([(t[0], -size), (t[0], size)])
        style.finish(axes, label)

    return draw, 1.7


def _with_impacts(run: Run) -> tuple[Array, Array, Array]:
    """t, q and v, with the states before and after each impact."""
    hits = run.impact_states
    off = ~np.isin(run.t, hits["t"])
    jumps = np.stack((hits["v_before"], hits["v_after"]), axis=1).reshape(-1, 6)
    t = np.concatenate((run.t[off], hits["t"].repeat(2)))
    q = np.concatenate((run.q[off], hits["q"].repeat(2, axis=0)))
    order = np.argsort(t, kind="stable")
    return t[order], q[order], np.concatenate((run.v[off], jumps))[order]


def _motion(run: Run, names: Names) -> list[style.Panel]:
    (t, q, v), say, size = _with_impacts(run), names.say, run.model._size
    spin = say("Angular velocity in\nbody axes (rad/s)", "体坐标系中的\n角速度 (rad/s)")
    centre = _vector(t, q[:, :3], say("Centre of mass (m)", "质心位置 (m)"), size)
    return [
        *([centre] if np.ptp(q[:, :3], axis=0).max() > ROUNDING * size else []),
        _vector(t, q[:, 3:], say("Quaternion", "四元数")),
        _vector(t, v[:, 3:], spin, abs(v[:, :3]).max() / size),
    ]


def _pivot(run: Run, names: Names) -> list[style.Panel]:
    label = names.say("Force of the pivot (N)", "支点约束力 (N)")
    return [] if run.model.pivot is None else [_vector(run.t, run.constraint_forces, label)]


def _stack(*parts: Callable[[Run, Names], Sequence[style.Panel]]) -> Callable[[Run, Names], Figure]:
    def figure(run: Run, names: Names) -> Figure:
        panels = [panel for part in parts for panel in part(run, names)]
        return style.stack(panels, names.title(), names.time)

    return figure


def _momenta(run: Run, names: Names) -> list[style.Panel]:
    body, say = run.model, names.say
    about, chinese = ("centre", "质心") if body.pivot is None else ("pivot", "支点")
    linear, angular = body.linear_momentum(run), body.angular_momentum(run, about)
    turning = say(f"Angular momentum about\nthe {about}", f"对{chinese}的角动量\n")
    return [
        (_vector(run.t, values, label, size)[0], 2.4)
        for values, label, size in (
            (linear, say("Momentum (kg m/s)", "动量 (kg m/s)"), abs(angular).max() / body._size),
            (angular, f"{turning} (kg m²/s)", abs(linear).max() * body._size),
        )
    ]


def _forces(run: Run, names: Names) -> Figure:
    if run.model.pivot is None:
        return forces_figure(run, names)
    panels = force_panels(run, names)[: int(run.forces.any())] + _pivot(run, names)
    if len(run.impacts):
        panels.append((partial(draw_impulses, run=run, names=names), 2.0))
    return style.stack([(draw, 2.4) for draw, _ in panels], names.title(), names.time)


def _polhode(run: Run, names: Names) -> Figure:
    """The path of the angular velocity through the body, seen along each axis."""
    spin, figure = _with_impacts(run)[2][:, 3:], style.new_figure(style.WIDTH, 3.5)
    middle, span = (spin.min(axis=0) + spin.max(axis=0)) / 2, np.ptp(spin, axis=0).max()
    reach = 0.55 * span if span > STEADY * abs(spin).max() else abs(spin).max() or 1.0
    for axes, pair in zip(figure.subplots(1, 3), ([0, 1], [0, 2], [1, 2]), strict=True):
        across, up = (rf"$\omega_{'xyz'[i]}$ (rad/s)" for i in pair)
        axes.plot(*spin[:, pair].T, color=style.BLUE, linewidth=0.9)
        axes.plot(*spin[0, pair], "o", color=style.BLACK, label=names.say("Start", "起点"))
        style.finish(axes, up, legend=False)
        xlim, ylim = ((middle[i] - reach, middle[i] + reach) for i in pair)
        axes.set(xlabel=across, xlim=xlim, ylim=ylim, aspect="equal")
    figure.suptitle(names.say("Angular velocity in body axes", "体坐标系中的角速度"))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", frameon=False)
    return figure


KINDS: dict[str, Callable[[Run, Names], Figure]] = running.KINDS | {
    "overview": _stack(_motion, _pivot, running.energy_panels),
    "angles": _stack(_motion),
    "forces": _forces,
    "phase": _polhode,
    "momentum": _stack(_momenta),
}
