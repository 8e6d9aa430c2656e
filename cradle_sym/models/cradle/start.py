"""A cradle's starting state: lifting balls, and refusing starts that cannot be."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from cradle_sym.checks import choice, number, numbers, whole_number
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.models.cradle.parameters import Pendulums
from cradle_sym.models.cradle.rest import Row, allowed_overlap, held_angle, resting_angles
from cradle_sym.models.typed_start import settled
from cradle_sym.quantities import Array

MAX_ANGLE = 1e6  # rad: beyond this an angle has too few digits left within its turn
MAX_RATE = 1e25  # rad/s


def lift(cradle: Pendulums, degrees: float, balls: int, side: str) -> Array:
    """All the angles of the classic start, in radians."""
    side = choice("side", side, ("left", "right"))
    balls = whole_number("balls (to lift)", balls, at_least=1, at_most=cradle.balls)
    degrees = number("degrees", degrees, at_most=180)
    if degrees < 0:
        raise InputError(
            f"degrees is {degrees:g}, but a lift has no sign. "
            f"Give {-degrees:g}, and side='left' or side='right'."
        )
    if side == "left":
        lifted = lifted_angles(cradle, -math.radians(degrees), balls, side)
        q = np.concatenate([lifted, resting_angles(cradle, slice(balls, None))])
    else:
        lifted = lifted_angles(cradle, math.radians(degrees), balls, side)
        q = np.concatenate([resting_angles(cradle, slice(cradle.balls - balls)), lifted])
    _check_order(cradle, q)
    return q


def lifted_angles(cradle: Pendulums, angle: float, balls: int, side: str = "left") -> Array:
    """The angles, from the left, of `balls` balls kept together with the outermost at `angle`."""
    row, angles = Row(cradle), [angle]
    for lifted in range(balls - 1):
        pair = lifted if side == "left" else cradle.balls - 2 - lifted
        held = held_angle(row, pair, angles[-1], side)
        if held is None:
            raise InputError(
                f"balls {pair + 1} and {pair + 2} cannot stay together in a lift of "
                f"{abs(math.degrees(angle)):g} degrees: their strings do not reach. "
                "Lift them less, or give each ball its own angle."
            )
        angles.append(held)
    return np.array(angles if side == "left" else angles[::-1])


def start_angles(cradle: Pendulums, angles: Array, balls: object = None) -> Array:
    """The angles that a [start] table gives, where `balls` is its `lift`. Radians in and out."""
    if balls is None:
        return angles
    count = whole_number("lift", balls, at_least=1, at_most=cradle.balls)
    if len(angles) != 1:
        raise InputError(
            f"lift is {count}, which needs exactly one angle, but angles has {len(angles)}. "
            "Give one angle, or leave lift out."
        )
    return lifted_angles(cradle, float(angles[0]), count)


def checked_start(
    cradle: Pendulums, q0: ArrayLike, v0: ArrayLike | None, notes: list[Message] | None = None
) -> tuple[Array, Array]:
    """An angle and a rate for every ball. Balls beyond those given are at rest."""
    q = _one_per_ball(cradle, "angles", q0, MAX_ANGLE, "rad")
    v = np.zeros(cradle.balls)
    if v0 is not None:
        given = _one_per_ball(cradle, "rates", v0, MAX_RATE, "rad/s")
        v[: len(given)] = given
    if len(q) < cradle.balls:
        q = np.concatenate([q, resting_angles(cradle, slice(len(q), None))])
    try:
        _check_order(cradle, q)
    except InputError:
        row = Row(cradle)
        q = settled(q, row.gaps, allowed_overlap(cradle, row), [] if notes is None else notes)
        _check_order(cradle, q)
    return q, v


def _one_per_ball(cradle: Pendulums, name: str, given: ArrayLike, most: float, unit: str) -> Array:
    values = numbers(name, given, at_least=-most, at_most=most, unit=unit)
    if len(values) > cradle.balls:
        raise InputError(
            f"{name} has {len(values)} values, but the number of balls is {cradle.balls}. "
            "Give at most one per ball, or more balls."
        )
    return values


@lru_cache(maxsize=4)  # most runs reuse their cradle
def _spacing(cradle: Pendulums) -> tuple[Row, Callable[..., Array], Callable[..., Array]]:
    row = Row(cradle)
    of_angles = partial(row.geometry.in_terms_of, "theta1 theta2")
    return row, of_angles("gap"), of_angles("horizontal_distance")


def _check_order(cradle: Pendulums, q: Array) -> None:
    row, *measures = _spacing(cradle)
    gaps, distances = (measure(q[:-1], q[1:]) for measure in measures)
    if np.minimum(gaps, distances).min(initial=0.0) == 0.0:
        return
    crossed = distances < 0
    faulty = np.flatnonzero(crossed | (gaps < -allowed_overlap(cradle, row)))
    if not faulty.size:
        return
    pair = faulty[0]
    left, right = (f"ball {i + 1} at {math.degrees(q[i]) + 0:g} degrees" for i in (pair, pair + 1))
    where = "on the far side of" if crossed[pair] else f"{-gaps[pair]:.3g} m inside"
    raise InputError(f"angles: {left} would start {where} {right}. {_remedy(row, q, pair)}")


def _remedy(row: Row, q: Array, pair: int) -> str:
    if np.max(np.abs(q[pair : pair + 2])) > math.pi:
        return (
            "Ball 1 is lifted with a negative angle of up to 180 degrees. "
            "Python takes radians; files and flags take degrees."
        )
    if np.all(q[: pair + 1] > 0):
        return "A positive angle is to the right: lift ball 1 with a negative angle."
    if row.hanging_gap[pair] < 0:
        return (
            "With a gap below 0 they lean on each other: lift the outer ball further, "
            "or use lift to raise several balls together."
        )
    return (
        "Angles count from the left, and a negative angle is to the left: move these two apart, "
        "or use lift to raise several balls together."
    )
