"""The modes along time: a band for each contact or place of friction, and a row for each event."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis import modes
from cradle_sym.analysis.modes import Place
from cradle_sym.figures import style
from cradle_sym.figures.names import Names
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_BANDS, MOST_EVENTS = 12, 6
MOST_MARKS = 4000  # in a row: more would lie within a pixel of each other
BAND = 0.6  # of a row's height
MODES = {
    "apart": (("Apart", "分离"), "0.92"),
    "closed": (("In contact", "接触"), "0.6"),
    "sliding": (("Sliding", "滑动"), style.ORANGE),
    "sticking": (("Sticking", "黏着"), style.BLUE),
}


def why_no_modes(run: Run) -> str:
    if modes.has_modes(run) or run.forces.shape[1]:
        return ""
    if run.min_gap is not None or run.impact_count:
        return f"a {run.model.noun} keeps no log of its lasting contacts"
    return "the run has no contacts, no dry friction and no events"


def modes_figure(run: Run, names: Names) -> Figure:
    title, count = names.say("Modes along time", "各时段的状态"), len(modes.all_places(run))
    if count > MOST_BANDS:
        title += names.say(
            f": the {MOST_BANDS} most active of {count:,}",
            f"（{count} 处中最活跃的 {MOST_BANDS} 处）",
        )
    return style.stack([_panel(run, names, 0.45)], title, names.time)


def mode_panels(run: Run, names: Names) -> list[style.Panel]:
    """To stand among other panels, where there is friction or an event."""
    return [_panel(run, names, 0.25)] if modes.has_modes(run) else []


def _panel(run: Run, names: Names, row_height: float) -> style.Panel:
    places, events = _busiest(run), dict(list(modes.event_times(run).items())[:MOST_EVENTS])
    draw = partial(_draw, run=run, names=names, places=places, events=events)
    return draw, max(1.1 if places else 0.5, 0.3 + row_height * (len(places) + len(events)))


def _busiest(run: Run) -> list[Place]:
    places = modes.all_places(run)
    changes = np.bincount(run.contacts["contact"], minlength=len(places)).astype(float)
    changes += np.bincount(run.impacts["contact"], minlength=len(places))
    changes[[place.friction is not None for place in places]] = np.inf
    return [places[k] for k in sorted(np.argsort(-changes, kind="stable")[:MOST_BANDS])]


def _draw(
    axes: Axes, run: Run, names: Names, places: list[Place], events: dict[int, Array]
) -> None:
    keys: dict[str, Any] = {}
    look: dict[str, Any]
    for row, place in enumerate(places):
        closed, stuck = modes.closed_spells(run, place), modes.stuck_spells(run, place)
        below = "closed" if place.friction is None else "sliding"
        layers = {"apart": run.t[None, [0, -1]], below: closed, "sticking": stuck}
        for (mode, spells), above in zip(layers.items(), (closed, stuck, stuck[:0]), strict=True):
            if modes.length_of(spells) - modes.length_of(above) > 1e-12 * np.ptp(run.t):
                bars = np.column_stack([spells[:, 0], np.diff(spells)]).tolist()
                look = {
                    "color": MODES[mode][1],
                    "linewidth": 0,
                    "label": names.say(*MODES[mode][0]),
                }
                keys[mode] = axes.broken_barh(bars, (row - BAND / 2, BAND), **look)
        if len(hits := run.impacts["t"][run.impacts["contact"] == place.contact]):
            hits, label = _thinned(run, hits), names.say("Impact", "碰撞")
            look = {"color": style.BLACK, "markersize": 4, "label": label, "markeredgewidth": 0}
            (keys["impact"],) = axes.plot(hits, 0 * hits + row - BAND / 2, "v", **look)
    for row, times in enumerate(events.values(), len(places)):
        times = _thinned(run, times)
        look = {"color": style.GREEN, "markersize": 9, "markeredgewidth": 1.2, "clip_on": False}
        axes.plot(times, 0 * times + row, "|", zorder=3, **look)
    if run.stopped:
        label = names.say("Stopped", "终止")
        keys["stop"] = axes.axvline(run.t[-1], color=style.VERMILION, label=label, clip_on=False)
    labels = [names.say(*place.name) for place in places]
    labels += [names.say(f"Event {k + 1}", f"事件 {k + 1}") for k in events]
    style.finish(axes, "", legend=False)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(ylim=(len(labels) - 0.5, -0.6), xlim=(run.t[0], run.t[-1]))
    axes.tick_params(axis="y", length=0)
    axes.grid(False, axis="y")
    if handles := [keys[key] for key in (*MODES, "impact", "stop") if key in keys]:
        axes.legend(handles=handles, labelspacing=0.2, **style.BESIDE)


def _thinned(run: Run, times: Array) -> Array:
    if len(times) <= MOST_MARKS:
        return times
    cells = np.floor((times - run.t[0]) / np.ptp(run.t) * MOST_MARKS)
    return times[np.unique(cells, return_index=True)[1]]
