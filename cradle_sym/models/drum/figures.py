"""The figures of a drum's run."""

from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.checks import choice
from cradle_sym.figures import style
from cradle_sym.figures.energies import draw_ledger, draw_residual
from cradle_sym.figures.names import Names
from cradle_sym.language import figure_language
from cradle_sym.run import Run

MOST_NAMED = 10  # lines of tension in the legend
LEAST_TILT_AXIS = 0.01  # degrees, so that rounding does not fill the panel


def drum_figure(run: Run, kind: str, lang: str) -> Figure:
    kind = choice("kind", kind, [*KINDS, "coordinates"])
    drum, names = run.model, Names(run, lang)
    level = np.isnan(drum.tilt_direction(run.q)).all()
    panels: list[style.Panel] = [
        (partial(draw, run=run, names=names), height)
        for draw, height in KINDS.get(kind, KINDS["angles"])
        if not (level and draw is _direction)
    ]
    with figure_language(lang):
        title = names.say(f"A drum with {drum.players:,} players", f"{drum.players} 人的同心鼓")
        title += (names.say(", ", "，") + names.title()) * drum.ball
        return style.stack(panels, title, names.time)


def _tilt(axes: Axes, run: Run, names: Names) -> None:
    tilt = np.degrees(run.model.tilt(run.q))
    axes.plot(run.t, tilt, color=style.BLUE)
    top = max(tilt.max(), LEAST_TILT_AXIS)
    axes.set_ylim(-0.05 * top, 1.08 * top)
    style.finish(axes, names.say("Tilt (°)", "倾角 (°)"))


def _direction(axes: Axes, run: Run, names: Names) -> None:
    direction = np.degrees(run.model.tilt_direction(run.q))
    label = names.say("From player 1,\nanticlockwise", "从队员 1 起\n逆时针计")
    axes.plot(run.t, direction, ".", color=style.BLUE, markersize=2, label=label)
    axes.set(ylim=(-20, 380), yticks=range(0, 361, 90))
    style.finish(axes, names.say("Lowest side (°)", "最低处方位 (°)"))


def _heights(axes: Axes, run: Run, names: Names) -> None:
    drum = run.model
    axes.plot(run.t, run.q[:, 2], color=style.BLUE, label=names.say("Drum", "鼓"))
    if drum.ball:
        strikes = run.impact_states
        t = np.concatenate([run.t, strikes["t"]])
        height = np.concatenate([run.q[:, -1], strikes["q"][:, -1]]) - drum.height / 2
        order = np.argsort(t)
        axes.plot(t[order], height[order], color=style.VERMILION, label=names.say("Ball", "球"))
    style.finish(axes, names.say("Above rest (m)", "高出静止位置 (m)"))


def _tensions(axes: Axes, run: Run, names: Names) -> None:
    """Players who pull alike share a line."""
    tensions = run.model._tensions(run.t)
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


def _who(players: list[int], names: Names) -> str:
    if len(players) == names.run.model.players:
        return names.say("All players", "全体队员")
    numbers = ", ".join(str(i + 1) for i in players[:7]) + ", …" * (len(players) > 7)
    return names.say(f"Player{'s' * (len(players) > 1)} {numbers}", f"队员 {numbers}")


KINDS = {
    "overview": [(_tilt, 1.6), (_direction, 1.3), (_heights, 1.8), (_tensions, 2.1)],
    "angles": [(_tilt, 2.6), (_direction, 1.6)],
    "energy": [(draw_ledger, 2.4), (draw_residual, 0.9)],
    "forces": [(_tensions, 3.0)],
}
