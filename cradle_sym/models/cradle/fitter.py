"""What a fit may vary in a cradle, and the fit of one pendulum with no guess."""

from typing import Any

import numpy as np

from cradle_sym.checks import number, refuse_given
from cradle_sym.errors import InputError
from cradle_sym.fits.estimate import Estimate
from cradle_sym.fits.rows import between
from cradle_sym.fits.starts import DOUBT, Fitter, Glimpse, Start, glimpse
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.rest import Row, held_angle, resting_angles
from cradle_sym.models.cradle.start import checked_start
from cradle_sym.models.cradle.swing_fit.curve import GRAVITY
from cradle_sym.models.cradle.swing_fit.fit import fit_swing
from cradle_sym.models.cradle.swing_fit.results import PendulumFit
from cradle_sym.quantities import Array
from cradle_sym.recordings.series import Series
from cradle_sym.recordings.swing import read_swing


class CradleFitter(Fitter[Cradle]):
    @staticmethod
    def without_model(
        data: Any, reading: dict[str, Any], span: tuple[Any, Any], known: dict[str, Any]
    ) -> PendulumFit:
        """One pendulum, of which the friction, and the length or else gravity, may be `known`."""
        length = _length(known["length"], known["length_error"])
        gravity = _gravity(known["gravity"], known["length"])
        friction = _friction(known["pivot_friction"])
        swing = read_swing(data, **reading, pivot=known["pivot"], length=known["length"])
        trim = (span[0] is None, span[1] is None)
        return fit_swing(*between(swing, *span), trim, length, gravity, friction)

    def start(self, series: Series, recorded: list[int], q0: Any, v0: Any) -> Start:
        q, v = checked_start(self.model, () if q0 is None else q0, v0)
        start = _start(self.model, glimpse(series, recorded, q, v))
        if q0 is None and v0 is None and not len(start.x):
            raise InputError(
                "the recorded balls all hang at rest at first, so nothing would set them moving. "
                "Give q0 for the lifted ball, or a start at which they swing."
            )
        return start


def _start(cradle: Cradle, seen: Glimpse) -> Start:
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


def _length(length: Any, error: Any) -> Estimate | None:
    if length is None:
        refuse_given("needs --length. Add that, or leave it out", **{"--length-error": error})
        return None
    value = number("--length", length, above=0, at_least=1e-6, at_most=1e6, unit="m")
    doubt = number(
        "--length-error", 0.0 if error is None else error, at_least=0, below=value, unit="m"
    )
    return Estimate(value, doubt)


def _friction(friction: Any) -> float | None:
    bounds = Cradle.schema["pivot_friction"].bounds
    return None if friction is None else number("--pivot-friction", friction, **bounds)


def _gravity(gravity: Any, length: Any) -> float:
    if length is not None:
        refuse_given("is what --length measures. Give only one of them", **{"--gravity": gravity})
    if gravity is None:
        return GRAVITY
    return number("--gravity", gravity, above=0, at_least=1e-6, at_most=1e6, unit="m/s^2")
