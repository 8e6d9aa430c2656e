"""What an animation tells beside its clock: counts, and where friction now sticks or slides."""

from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import NDArray

from cradle_sym.analysis.modes import closed_spells, friction_places, stuck_spells
from cradle_sym.figures.modes import MODES
from cradle_sym.language import Words
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_NAMED = 4  # places with friction; more are only counted
SHOWN_MODES = ("apart", "sliding", "sticking")


class Counter(NamedTuple):
    """A count that equals `unknown` stands for at least so many."""

    label: Words
    counts: Array
    unknown: int = -1

    def reading(self, row: int) -> str:
        return f"{self.counts[row]:,}{'+' * bool(self.counts[row] == self.unknown)}"


class Lamp(NamedTuple):
    label: Words
    colour: str


class Status(NamedTuple):
    """Each row of lamps that occurs, and which of them is lit at each time."""

    rows: list[list[Lamp]]
    lit: NDArray[np.intp]


def counters(run: Run, t: Array) -> list[Counter]:
    """At times that end with the run. Past a shortened log, only the last count is known."""

    def counts(times: Array, last: int) -> Array:
        return np.append(np.searchsorted(np.sort(times), t[:-1], side="right"), last)

    found, logged = [], len(run.impacts)
    if run.min_gap is not None:
        impacts = counts(run.impacts["t"], run.impact_count)
        unknown = logged if logged < run.impact_count else -1
        found.append(Counter(("Impacts: ", "碰撞次数："), impacts, unknown))
    if len(run.events):
        found.append(Counter(("Events: ", "事件次数："), counts(run.events["t"], len(run.events))))
    return found


def status(run: Run, t: Array) -> Status:
    places = friction_places(run)
    modes = np.zeros((len(t), len(places)), int)
    for k, place in enumerate(places):
        modes[_during(closed_spells(run, place), t, run), k] = SHOWN_MODES.index("sliding")
        modes[_during(stuck_spells(run, place), t, run), k] = SHOWN_MODES.index("sticking")
    if len(places) <= MOST_NAMED:
        rows, lit = np.unique(modes, axis=0, return_inverse=True)
        lamps = [list(map(_named, (place.name for place in places), row)) for row in rows]
    else:
        totals = np.column_stack([(modes == mode).sum(axis=1) for mode in (2, 1)])
        rows, lit = np.unique(totals, axis=0, return_inverse=True)
        lamps = [list(map(_counted, (2, 1), row)) for row in rows]
    return Status(lamps, lit.ravel())


def changes(run: Run) -> Array:
    """The instants, other than impacts, at which a reading changes."""
    spells = [
        found(run, place).ravel()
        for place in friction_places(run)
        for found in (closed_spells, stuck_spells)
    ]
    instants = np.concatenate([run.t[:0], *spells])
    return np.union1d(instants[(run.t[0] < instants) & (instants < run.t[-1])], run.events["t"])


def _during(spells: Array, t: Array, run: Run) -> NDArray[np.bool_]:
    """At the instant of a change, the new mode holds."""
    ends = np.append(np.where(spells[:, 1] < run.t[-1], spells[:, 1], np.inf), -np.inf)
    return ends[spells[:, 0].searchsorted(t, "right") - 1] > t


def _named(name: Words, mode: int) -> Lamp:
    (english, chinese), colour = MODES[SHOWN_MODES[mode]]
    return Lamp((f"{name[0]}: {english.lower()}", f"{name[1]}：{chinese}"), to_hex(colour))


def _counted(mode: int, count: int) -> Lamp:
    (english, chinese), colour = MODES[SHOWN_MODES[mode]]
    return Lamp((f"{english}: {count:,}", f"{chinese}：{count:,}"), to_hex(colour))
