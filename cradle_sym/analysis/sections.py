"""A run at its events or its impacts: the points of a Poincaré section."""

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.quantities import Array
from cradle_sym.run import Run

TIME = -1  # in place of a column of q or v


def at_events(run: Run, column: int, event: int | None = None) -> tuple[Array, Array]:
    """The times, and a column of q or v before any reset."""
    log = run.events if event is None else run.events[run.events["event"] == event]
    count = run.q.shape[1]
    if column == TIME:
        return log["t"], log["t"]
    return log["t"], log["q"][:, column] if column < count else log["v"][:, column - count]


def at_impacts(run: Run, column: int, contact: int | None = None) -> tuple[Array, Array]:
    """The instants at which the column's own body is struck, and the column just before each."""
    log = run.impacts if contact is None else run.impacts[run.impacts["contact"] == contact]
    if column == TIME:
        return np.unique(log["t"]), np.unique(log["t"])
    states, count = run.impact_states, run.q.shape[1]
    if len(log) and not len(states):
        raise InputError(
            f"a {run.model.noun} keeps no states at its impacts. Ask for their t, speed or impulse."
        )
    field, index = ("q", column) if column < count else ("v_before", column - count)
    body, part = divmod(index, states[field].shape[1])
    states = states[(states["body"] == body) & np.isin(states["t"], log["t"])]
    return states["t"], states[field][:, part]
