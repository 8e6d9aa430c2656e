"""What makes a cradle's parameters valid."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cradle_sym.checks import Faults, choice, is_list, number, numbers, shown, whole_number
from cradle_sym.errors import InputError

MAX_BALLS = 10_000
DEFAULT_BALLS = 5
ELASTIC_LAWS = ("hertz", "spring")
MIN_ELASTIC_RESTITUTION = 0.01

PER_BALL = ("mass", "radius", "length")
PER_PAIR = ("gap", "restitution")
CHOICES = {
    "bob": ("point", "sphere"),
    "equations": ("nonlinear", "linear"),
    "contact": ("sequential", "simultaneous", *ELASTIC_LAWS),
}
# Far wider than any apparatus, yet narrow enough that no product of these overflows.
BOUNDS: dict[str, dict[str, Any]] = {
    "mass": {"above": 0, "at_least": 1e-30, "at_most": 1e30, "unit": "kg"},
    "radius": {"above": 0, "at_least": 1e-15, "at_most": 1e12, "unit": "m"},
    "length": {"above": 0, "at_least": 1e-15, "at_most": 1e12, "unit": "m"},
    "gap": {"at_least": -1e12, "at_most": 1e12, "unit": "m"},
    "restitution": {"at_least": 0, "at_most": 1},
    "gravity": {"at_least": 0, "at_most": 1e30, "unit": "m/s^2"},
    "damping": {"at_least": 0, "at_most": 1e15, "unit": "1/s"},
    "drag": {"at_least": 0, "at_most": 1e15, "unit": "1/rad"},
    "youngs_modulus": {"above": 0, "at_least": 1e-30, "at_most": 1e30, "unit": "Pa"},
    "poisson": {"above": -1, "at_most": 0.5},
    "stiffness": {"above": 0, "at_least": 1e-30, "at_most": 1e30, "unit": "N/m"},
}


def checked_parameters(given: Mapping[str, Any], faults: Faults) -> dict[str, Any]:
    """Clean values for every key of a cradle. What is wrong goes to `faults`."""
    values: dict[str, Any] = {
        name: faults.check(_checked, name, value) for name, value in given.items()
    }
    lists = {name: values[name] for name in PER_BALL + PER_PAIR if isinstance(values[name], tuple)}
    source = ""
    if given["balls"] is None:
        values["balls"] = DEFAULT_BALLS
        if lists:
            name = next(iter(lists))
            values["balls"] = len(lists[name]) + (name in PER_PAIR)
            source = f" (as {name} says)"
    if values["balls"] is not None:
        for name, items in lists.items():
            faults.check(_check_count, name, len(items), values["balls"], source)
    if values["contact"] in ELASTIC_LAWS and values["restitution"] is not None:
        faults.check(_check_elastic_restitution, values["contact"], values["restitution"])
    if not faults:
        faults.check(_check_strings, values)
        faults.check(_check_leaning, values)
    return values


def _checked(name: str, value: Any) -> Any:
    if name == "balls":
        return value if value is None else whole_number(name, value, at_least=1, at_most=MAX_BALLS)
    if name in CHOICES:
        return choice(name, value, CHOICES[name])
    if name not in PER_BALL + PER_PAIR or not is_list(value):
        return number(name, value, **BOUNDS[name])
    items = value if hasattr(value, "__len__") else list(value)
    if len(items) + (name in PER_PAIR) > MAX_BALLS:
        raise InputError(
            f"{name} has {len(items):,} values, but a cradle has at most {MAX_BALLS:,} balls."
        )
    if not len(items) and name in PER_BALL:
        raise InputError(f"{name} is an empty list. Give one value, or one per ball.")
    return tuple(numbers(name, items, **BOUNDS[name]).tolist())


def _check_count(name: str, count: int, balls: int, source: str) -> None:
    wanted, each = (balls - 1, "pair of neighbours") if name in PER_PAIR else (balls, "ball")
    if count != wanted:
        raise InputError(
            f"{name} is a list of {count}, but the number of balls is {balls}{source}. "
            f"Give a single number, or a list of {wanted}: one per {each}."
        )


def _check_elastic_restitution(law: str, restitution: float | tuple[float, ...]) -> None:
    least = min(restitution, default=1.0) if isinstance(restitution, tuple) else restitution
    if least < MIN_ELASTIC_RESTITUTION:
        raise InputError(
            f"restitution is {shown(least)}, but contact = {law} needs at least "
            f"{MIN_ELASTIC_RESTITUTION}. Raise it, or use contact = sequential."
        )


def _check_strings(values: Mapping[str, Any]) -> None:
    if values["balls"] == 1 and values["bob"] == "point":
        return  # the radius of a lone point bob plays no part
    radius, length = values["radius"], values["length"]
    if isinstance(radius, float) and isinstance(length, float) and radius <= length:
        return
    radius, length = np.broadcast_arrays(np.atleast_1d(radius), length)
    if (inside := np.flatnonzero(radius > length)).size:
        i = inside[0]
        raise InputError(
            f"ball {i + 1} has radius {radius[i]:g} m and length {length[i]:g} m, which puts its "
            "pivot inside it. Give a smaller radius, or a greater length (pivot to centre)."
        )


def _check_leaning(values: Mapping[str, Any]) -> None:
    """Refuse gaps so far below zero that the balls have nowhere to rest."""
    balls, gap = values["balls"], values["gap"]
    if balls == 1 or (min(gap) if isinstance(gap, tuple) else gap) >= 0:
        return
    gap = np.broadcast_to(gap, balls - 1)
    radius, length = (np.broadcast_to(values[name], balls) for name in ("radius", "length"))
    touching = radius[:-1] + radius[1:]
    if (crossed := np.flatnonzero(gap <= -touching)).size:
        i = crossed[0]
        raise InputError(
            f"gap is {gap[i]:g} m, which crosses the strings of balls {i + 1} and {i + 2}. "
            f"It must be above {-touching[i]:g} m, minus the sum of their radii."
        )
    # Pack the row as far left as the strings reach: each ball must still be within its own reach.
    pushed = np.concatenate([[0.0], np.cumsum(-gap)])
    leftmost = pushed + np.maximum.accumulate(-length - pushed)
    if np.any(leftmost >= length):
        raise InputError(
            f"gap is {gap.min():g} m, which spreads {balls} leaning balls further than their "
            "strings reach. Give a gap nearer 0, fewer balls or a greater length."
        )
