"""The figures of a drum's run."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis.motion import states_with_impacts
from cradle_sym.figures import style
from cradle_sym.figures.catalogue import Figures
from cradle_sym.figures.names import Names
from cradle_sym.figures.runs import (
    OF_A_RUN,
    Panels,
    coordinate_panels,
    energy_panels,
    stacked,
    unless_selected,
)
from cradle_sym.figures.vectors import vector_panel
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.pulse import first_pulse
from cradle_sym.models.pose import rigid
from cradle_sym.run import Run

MOST_NAMED = 10  # lines of tension in the legend
LEAST_TILT_AXIS = 0.01  # degrees, so that rounding does not fill the panel


def _tilt(axes: Axes, run: Run[Drum], names: Names) -> None:
    tilt = np.degrees(run.model.tilt(run.q))
    axes.plot(run.t, tilt, color=style.BLUE)
    top = max(tilt.max(), LEAST_TILT_AXIS)
    axes.set_ylim(-0.05 * top, 1.08 * top)
    style.finish(axes, names.say("Tilt (°)", "倾角 (°)"))


def _direction(axes: Axes, run: Run[Drum], names: Names) -> None:
    direction = np.degrees(run.model.tilt_direction(run.q))
    label = names.say("From player 1,\nanticlockwise", "从队员 1 起\n逆时针计")
    axes.plot(run.t, direction, ".", color=style.BLUE, markersize=2, label=label)
    axes.set(ylim=(-20, 380), yticks=range(0, 361, 90))
    style.finish(axes, names.say("Lowest side (°)", "最低处方位 (°)"))


def _heights(axes: Axes, run: Run[Drum], names: Names) -> None:
    drum = run.model
    axes.plot(run.t, run.q[:, 2], color=style.BLUE, label=names.say("Drum", "鼓"))
    if drum.ball:
        strikes = run.impact_states
        t = np.concatenate([run.t, strikes["t"]])
        height = np.concatenate([run.q[:, -1], strikes["q"][:, -1]]) - drum.height / 2
        order = np.argsort(t)
        axes.plot(t[order], height[order], color=style.VERMILION, label=names.say("Ball", "球"))
    style.finish(axes, names.say("Above rest (m)", "高出静止位置 (m)"))


def _tensions(axes: Axes, run: Run[Drum], names: Names[Drum]) -> None:
    """Players who pull alike share a line."""
    tensions = run.model.tensions(run.t)
    groups: dict[bytes, list[int]] = {}
    for i, column in enumerate(tensions.T):
        groups.setdefault(column.tobytes(), []).append(i)
    for n, players in enumerate(groups.values()):
        label = _who(players, names) if len(groups) <= MOST_NAMED else None
        colour, dashes = colormaps["tab10"](n % 10), ("-", "--", "-.", ":")[n % 4]
        axes.step(
            run.t, tensions[:, players[0]], where="post", label=label, color=colour, ls=dashes
        )
    axes.axhline(run.model.holding_tension, color=style.GREY, linewidth=0.7, zorder=1)
    style.finish(axes, names.say("Tension (N)", "张力 (N)"))


def _forces(run: Run[Drum], names: Names[Drum]) -> Figure:
    """A soft strike is so brief that it gets a time axis of its own."""
    if (pulse := first_pulse(run)) is None:
        return stacked(_panels((_tensions, 3.0)))(run, names)
    figure = style.new_figure(style.WIDTH, 5.6)
    ropes, strike = figure.subplots(2)
    _tensions(ropes, run, names)
    ropes.set_title(names.title(), loc="left")
    ropes.set_xlabel(names.time)
    strike.plot(1e3 * np.append(0, pulse.t), np.append(0, pulse.force), color=style.VERMILION)
    style.finish(strike, names.say("Force on the ball (N)", "球受到的力 (N)"))
    strike.margins(x=0.02)
    strike.set_xlabel(names.say("Time into the first strike (ms)", "第一次碰撞开始后的时间 (ms)"))
    figure.align_ylabels()
    return figure


def _who(players: list[int], names: Names[Drum]) -> str:
    if len(players) == names.run.model.players:
        return names.say("All players", "全体队员")
    numbers = ", ".join(str(i + 1) for i in players[:7]) + ", …" * (len(players) > 7)
    return names.say(f"Player{'s' * (len(players) > 1)} {numbers}", f"队员 {numbers}")


def _momenta(run: Run[Drum], names: Names) -> list[style.Panel]:
    """The ropes change the total, and a strike only passes momentum between drum and ball."""
    drum, (t, _, v) = run.model, states_with_impacts(run)
    parts = [(("Drum", "鼓"), rigid.linear_momentum(v=v.T[:3], m=drum.mass))]
    if drum.ball:
        parts.append((("Ball", "球"), rigid.linear_momentum(v=v.T[-3:], m=drum.ball_mass)))
        parts.append((("Both", "总和"), np.add(parts[0][1], parts[1][1])))
    return [
        vector_panel(t, np.transpose(values), names.say(f"{en} (kg m/s)", f"{zh} (kg m/s)"), 0, 2.0)
        for (en, zh), values in parts
    ]


def _panels(*parts: tuple[Callable[..., None], float]) -> Panels:
    """A level drum has no lowest side to show."""

    def panels(run: Run[Drum], names: Names) -> list[style.Panel]:
        level = np.isnan(run.model.tilt_direction(run.q)).all()
        shown = (part for part in parts if not (level and part[0] is _direction))
        return [(partial(draw, run=run, names=names), height) for draw, height in shown]

    return panels


class DrumNames(Names[Drum]):
    def representatives(self) -> list[int]:
        """The heights of the drum and of the ball."""
        return [2, *[self.count - 1] * self.run.model.ball]

    def subject(self) -> str:
        players = self.run.model.players
        return self.say(f"A drum with {players:,} players", f"{players} 人的同心鼓")


_OVERVIEW = _panels((_tilt, 1.6), (_direction, 1.3), (_heights, 1.8), (_tensions, 2.1))


class DrumFigures(Figures):
    names = DrumNames
    of_run = OF_A_RUN | {
        "overview": stacked(unless_selected(_OVERVIEW, coordinate_panels)),
        "angles": stacked(
            unless_selected(_panels((_tilt, 2.6), (_direction, 1.6)), coordinate_panels)
        ),
        "energy": stacked(energy_panels),
        "forces": _forces,
        "momentum": stacked(_momenta),
    }
