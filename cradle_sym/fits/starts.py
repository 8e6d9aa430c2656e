"""A model's starting state as a few unknowns, none of which can push one body into another."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple

import numpy as np

from cradle_sym.checks import listed, numbers
from cradle_sym.errors import InputError
from cradle_sym.fits.results import Fit
from cradle_sym.fits.unknowns import Unknown, freed
from cradle_sym.model import M
from cradle_sym.quantities import Array
from cradle_sym.recordings.series import Series

FIRST_ROWS = 7
DOUBT = 5.0  # errors: within this of resting or of touching, a body is taken to do so


class Glimpse(NamedTuple):
    """The start as the first rows show it. What they do not show has no error."""

    q: Array
    v: Array
    q_error: Array
    v_error: Array


class Start(NamedTuple):
    """`state(x)` gives q and v. The first half of x moves the coordinates, the second the rates.

    Where something rolls, x begins with `more` that move the coordinates alone.
    """

    x: Array
    state: Callable[[Array], tuple[Array, Array]]
    more: int = 0


def glimpse(series: Series, coordinates: list[int], q: Array, v: Array) -> Glimpse:
    """q and its rates v, with the recorded coordinates from a parabola through their first rows."""
    t, y = series.t, series.values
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


class Fitter(Generic[M]):
    """What a fit may vary in one kind of model."""

    def __init__(self, model: M) -> None:
        self.model = model

    @staticmethod
    def without_model(
        data: Any, reading: dict[str, Any], span: tuple[Any, Any], known: dict[str, Any]
    ) -> Fit:
        """The fit that needs no guess. Only the default kind is asked for one."""
        raise InputError("model is missing. Give the model to fit, and its free parameters.")

    def unknowns(self, free: Any) -> list[Unknown]:
        return freed(self.model, free)

    def start(self, series: Series, recorded: list[int], q0: Any, v0: Any) -> Start:
        """It moves along each velocity that changes a recorded coordinate, and no other."""
        q, v = self.given_start(series, recorded, q0, v0)
        rates = self.model.rates(q[np.newaxis], v[np.newaxis])[0]
        seen = glimpse(series, recorded, q, rates)
        turn = self.model.rates(np.tile(seen.q, (len(v), 1)), np.eye(len(v))).T
        loose = np.flatnonzero(turn[recorded].any(axis=0))
        v[loose] += np.linalg.lstsq(turn[recorded][:, loose], (seen.v - turn @ v)[recorded])[0]

        def state(x: Array) -> tuple[Array, Array]:
            shift, push = np.split(x, 2)
            return self.nearest(
                seen.q + turn[:, loose] @ shift, v + np.eye(len(v))[:, loose] @ push
            )

        return Start(np.zeros(2 * len(loose)), state)

    def given_start(
        self, series: Series, recorded: list[int], q0: Any, v0: Any
    ) -> tuple[Array, Array]:
        """As new arrays. The recorded coordinates have yet to be put in."""
        count = len(self.model.coordinates)
        if q0 is None and len(recorded) < count:
            raise InputError(
                f"the data hold {len(recorded)} of the {count} coordinates. Give q0, and v0 unless "
                "they start at rest, for the start of the others."
            )
        return self.state(np.zeros(count) if q0 is None else q0, v0)

    def state(self, q0: Any, v0: Any) -> tuple[Array, Array]:
        q = numbers("q0", q0)
        v = np.zeros(len(self.model.velocities)) if v0 is None else numbers("v0", v0)
        for name, values, wanted in (
            ("q0", q, self.model.coordinates),
            ("v0", v, self.model.velocities),
        ):
            if len(values) != len(wanted):
                names = listed(one.name for one in wanted)
                raise InputError(
                    f"{name} has {len(values)} values, but needs one for each of {names}."
                )
        return q, v

    def nearest(self, q: Array, v: Array) -> tuple[Array, Array]:
        """The nearest state from which the model can start."""
        return q, v
