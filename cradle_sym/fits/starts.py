"""A model's starting state as a few unknowns, none of which can push one body into another."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import null_space

from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.rest import Row, held_angle, resting_angles
from cradle_sym.run import Array

FIRST_ROWS = 7
DOUBT = 5.0  # errors: within this of resting or of touching, a body is taken to do so


class Glimpse(NamedTuple):
    """The start as the first rows show it. What they do not show has no error."""

    q: Array
    v: Array
    q_error: Array
    v_error: Array


class Start(NamedTuple):
    """`state(x)` gives q and v. The first half of x moves the coordinates, the second the rates."""

    x: Array
    state: Callable[[Array], tuple[Array, Array]]


def glimpse(t: Array, y: Array, coordinates: list[int], q: Array, v: Array) -> Glimpse:
    """q and v, with the recorded coordinates from a parabola through their first rows."""
    seen = Glimpse(q.copy(), v.copy(), np.zeros(len(q)), np.zeros(len(v)))
    for column, i in zip(y.T, coordinates, strict=True):
        times, values = t[np.isfinite(column)] - t[0], column[np.isfinite(column)]
        # Fourth differences of a smooth motion are its noise, √70 times over.
        noise = np.median(np.abs(np.diff(values, 4))) / 0.6745 / np.sqrt(70)
        noise = max(noise, 1e-4 * np.nanmax(np.nanmax(y, axis=0) - np.nanmin(y, axis=0)))
        for rows in range(FIRST_ROWS, 2, -1):  # fewer, if an impact is among them
            terms = np.vander(times[:rows] / times[rows - 1], 3, increasing=True)
            weights = np.linalg.pinv(terms)
            if np.abs(terms @ weights @ values[:rows] - values[:rows]).max() < 3 * noise:
                break
        weights = weights[:2] / [[1], [times[rows - 1]]]
        seen.q[i], seen.v[i] = weights @ values[:rows]
        seen.q_error[i], seen.v_error[i] = noise * np.linalg.norm(weights, axis=1)
    return seen


def cradle_start(cradle: Cradle, seen: Glimpse) -> Start:
    """Balls that seem to hang do so exactly. Those that swing together stay together."""
    rest, row = resting_angles(cradle, slice(None)), Row(cradle)
    recorded = seen.q_error > 0
    moving = recorded & (
        (np.abs(seen.q - rest) > DOUBT * seen.q_error) | (np.abs(seen.v) > DOUBT * seen.v_error)
    )
    q, v = np.where(recorded & ~moving, rest, seen.q), np.where(recorded & ~moving, 0.0, seen.v)
    near, alike = (DOUBT * np.hypot(e[1:], e[:-1]) for e in (seen.q_error, seen.v_error))
    close = row.gaps(q) < np.maximum(row.hanging_gap, 0) + near * row.length[1:]
    follows = np.append(False, moving[1:] & moving[:-1] & close & (np.abs(np.diff(v)) < alike))
    leaders = np.flatnonzero(moving & ~follows)

    def state(x: Array) -> tuple[Array, Array]:
        angles, rates = q.copy(), v.copy()
        angles[leaders], rates[leaders] = np.split(x, 2)
        for i in np.flatnonzero(follows).tolist():
            held = held_angle(row, i - 1, angles[i - 1], "left")
            angles[i], rates[i] = angles[i] if held is None else held, rates[i - 1]
        return angles, rates

    return Start(np.concatenate([q[leaders], v[leaders]]), state)


def system_start(system: Any, t: float, seen: Glimpse) -> Start:
    """It moves freely along the constraints, and along the contacts that seem to touch."""
    table = system._rows(t, seen.q, seen.v)
    gradients, gaps, wall_rates = table[:, :-3], table[:, -3], table[:, -2]
    bound = np.arange(len(table)) >= len(system.system.contacts)
    touching = bound | (gaps <= DOUBT * np.abs(gradients) @ seen.q_error)
    speeds = np.abs(gradients @ seen.v + wall_rates)
    resting = bound | (touching & (speeds <= DOUBT * np.abs(gradients) @ seen.v_error))
    # A gap that is merely near may be a bob on its way: the start keeps out of it, and no more.
    recorded = seen.q_error > 0
    loose = recorded | (np.abs(gradients[resting]).sum(axis=0) > 0)
    ways = np.eye(len(seen.q))[:, loose]
    if resting.any():
        ways = ways @ null_space(gradients[resting][:, loose])

    def state(x: Array) -> tuple[Array, Array]:
        shift, push = np.split(x, 2)
        q, v, held = seen.q + ways @ shift, seen.v + ways @ push, resting
        for _ in range(8):
            table = system._rows(t, q, v)
            held = held | (table[:, -3] < 0)
            if not held.any() or not np.isfinite(table).all():
                return q, v
            q[loose] -= np.linalg.lstsq(table[held, :-3][:, loose], table[held, -3])[0]
        table = system._rows(t, q, v)[resting]
        v[loose] -= np.linalg.lstsq(table[:, :-3][:, loose], table[:, :-3] @ v + table[:, -2])[0]
        return q, v

    return Start(np.zeros(2 * ways.shape[1]), state)
