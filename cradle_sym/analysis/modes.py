"""When each contact of a run is closed, and when friction sticks, from the times in its logs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.language import Words
from cradle_sym.quantities import Array
from cradle_sym.run import Run


class Place(NamedTuple):
    """A contact, with friction or without, or else friction under a known load."""

    name: Words
    contact: int | None
    friction: int | None


def friction_places(run: Run) -> list[Place]:
    """In the order of `run.friction_forces`. Known loads are numbered among themselves."""
    places, loads, (en, zh) = [], 0, run.model.known_load
    for k, contact in enumerate(run.friction_contacts):
        loads += contact is None
        name = (f"{en} {loads}", f"{zh} {loads}") if contact is None else _name(contact)
        places.append(Place(name, contact, k))
    return places


def all_places(run: Run) -> list[Place]:
    """The contacts, then the known loads."""
    rough = friction_places(run)
    by_contact = {place.contact: place for place in rough}
    contacts = (by_contact.get(k, Place(_name(k), k, None)) for k in range(run.forces.shape[1]))
    return [*contacts, *(place for place in rough if place.contact is None)]


def _name(contact: int) -> Words:
    return f"Contact {contact + 1}", f"接触点 {contact + 1}"


def closed_spells(run: Run, place: Place) -> Array:
    """A row of two times for each. A known load never lets go."""
    if place.contact is None:
        return run.t[None, [0, -1]]
    log = run.contacts[run.contacts["contact"] == place.contact]
    return _spells(run, log["closed"], log["opened"])


def stuck_spells(run: Run, place: Place) -> Array:
    log = run.sticking[run.sticking["friction"] == place.friction]
    return _spells(run, log["stuck"], log["slipped"])


def _spells(run: Run, first: Array, last: Array) -> Array:
    return np.column_stack([first, np.nan_to_num(last, nan=run.t[-1])])[np.argsort(first)]


def within(spells: Array, t: Array) -> NDArray[np.bool_]:
    """Which of some times lie in a spell."""
    return np.append(spells[:, 1], -np.inf)[spells[:, 0].searchsorted(t, "right") - 1] >= t


def length_of(spells: Array) -> float:
    return float(np.diff(spells).sum())


class Times(NamedTuple):
    """Of a place with friction: how often it stuck, how long it stuck and slid, and how it ends."""

    spells: int
    stuck: float
    sliding: float
    last: Words


def times_at(run: Run, place: Place) -> Times:
    spells = stuck_spells(run, place)
    sliding = length_of(closed_spells(run, place)) - length_of(spells)
    sliding *= bool(sliding > 1e-12 * np.ptp(run.t))  # the rest is rounding
    return Times(len(spells), length_of(spells), abs(sliding), _last_mode(run, place))


def _last_mode(run: Run, place: Place) -> Words:
    if np.isnan(run.sticking["slipped"][run.sticking["friction"] == place.friction]).any():
        return "sticking", "黏着"
    opened = run.contacts["opened"][run.contacts["contact"] == place.contact]
    closed = place.contact is None or np.isnan(opened).any()
    return ("sliding", "滑动") if closed else ("apart", "分离")


def event_times(run: Run) -> dict[int, Array]:
    """Of each event that happened, by its index."""
    log = run.events
    return {k: log["t"][log["event"] == k] for k in np.unique(log["event"]).tolist()}


def has_modes(run: Run) -> bool:
    """Whether it has more to tell than its impacts and its contact forces do."""
    return bool(run.friction_contacts or len(run.events))
