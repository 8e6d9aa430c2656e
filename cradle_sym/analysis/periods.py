"""The period of one freely swinging ball, against its amplitude."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from cradle_sym.checks import numbers
from cradle_sym.errors import InputError
from cradle_sym.generated.period import exact_period, small_angle_period
from cradle_sym.models.cradle import Cradle

DEFAULT_AMPLITUDES = tuple(math.radians(degrees) for degrees in (5, 15, 30, 60, 90))
# Nearer the top, the elliptic integral's parameter rounds toward 1 and the period loses its digits.
WIDEST_AMPLITUDE = math.radians(179.999)


@dataclass(frozen=True)
class PeriodRow:
    """An amplitude in radians, and the undamped period in seconds under each equation."""

    amplitude: float
    linear: float
    nonlinear: float


def period_table(cradle: Cradle, ball: int, amplitudes: Sequence[float]) -> tuple[PeriodRow, ...]:
    """The periods of one ball (indexed from 0), without its neighbours, damping or drag."""
    mass, length = cradle._each("mass")[ball], cradle._each("length")[ball]
    pendulum = (mass, cradle.gravity, length, cradle._inertia()[ball])
    return tuple(
        PeriodRow(
            amplitude,
            linear=float(small_angle_period(*pendulum)),
            nonlinear=float(exact_period(amplitude, *pendulum)),
        )
        for amplitude in amplitudes
    )


def checked_amplitudes(cradle: Cradle, amplitudes: ArrayLike | None) -> Sequence[float]:
    """The amplitudes asked for, or the default ones, at which this cradle's balls have a period."""
    if amplitudes is None:
        return DEFAULT_AMPLITUDES if cradle.gravity else ()
    angles: list[float] = numbers("amplitudes", amplitudes).tolist()
    if angles and not cradle.gravity:
        raise InputError(
            "amplitudes were given, but with gravity = 0 a pendulum has no period. "
            "Leave them out, or give a gravity above 0."
        )
    for angle in angles:
        if abs(angle) > WIDEST_AMPLITUDE:
            raise InputError(
                f"amplitudes holds {math.degrees(angle):.10g} degrees ({angle:g} rad), but a ball "
                "swings back only from under 180 degrees. "
                f"Give at most {math.degrees(WIDEST_AMPLITUDE):g} degrees."
            )
    return angles
