"""Moves a start that was typed to a few digits onto the contacts that it rounds to."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from math import degrees, radians

import numpy as np

from cradle_sym.language import Message
from cradle_sym.quantities import Array

FEWEST_DIGITS = 3  # a shorter number is read with four, as 0.99 may stand for 0.9900
MOST_DIGITS = 10  # a longer one was computed
CLEAN_DIGITS = 14  # a change of units leaves dirt beyond these
MOST_MOVED = 1000  # numbers: the slopes are a dense matrix
EXACTLY = 1e-4  # of the slack
START_MOVED = "start-moved"

Gaps = Callable[[Array], Array]


def rounding(value: float, *, fewest: int = FEWEST_DIGITS, short: bool = False) -> float:
    """Half a unit in the last digit of a number as it was typed, perhaps in degrees.

    A whole number is exact. So is one of under `fewest` digits, unless `short` is set.
    """
    return max(_half_unit(value, fewest, short), radians(_half_unit(degrees(value), fewest, short)))


def _half_unit(value: float, fewest: int, short: bool) -> float:
    _, digits, exponent = Decimal(f"{value:.{CLEAN_DIGITS}g}").normalize().as_tuple()
    if not isinstance(exponent, int) or exponent >= 0 or len(digits) > MOST_DIGITS:
        return 0.0
    if len(digits) >= fewest:
        return 0.5 * 10.0**exponent
    return 0.5 * 10.0 ** (exponent + len(digits) - 4) * short


def settled(
    q: Array, gaps: Gaps, slack: Array | float, notes: list[Message], constraints: int = 0
) -> Array:
    """Coordinates within the rounding of `q` at which nothing overlaps, with a note; or else `q`.

    Args:
        gaps: Those of all contacts, then the values of the constraints.
        slack: By how much each may be off without anything being done.
    """
    values = gaps(q)
    contacts = len(values) - constraints
    misses = _misses(values, contacts)
    if not np.any(misses > slack):
        return q
    for leeway in _leeways(q):
        if (moved := nearest(q, leeway, gaps, slack, constraints)) is not None:
            worst = int(np.argmax(misses * (misses > slack)))
            notes.append(_note(worst, contacts, misses[worst], np.abs(moved - q).max()))
            return moved
    return q


def _misses(values: Array, contacts: int) -> Array:
    return np.append(-values[:contacts], np.abs(values[contacts:]))


def _leeways(q: Array) -> Iterator[Array]:
    """A short number is more likely meant exactly, so it moves only if the others do not do."""
    for short in (False, True):
        yield np.array([rounding(x, short=short) for x in q.tolist()])


def nearest(
    start: Array, leeway: Array, gaps: Gaps, slack: Array | float, constraints: int
) -> Array | None:
    """The least change, in units of each number's leeway, that fits. None if it takes more."""
    loose, values = np.flatnonzero(leeway), gaps(start)
    if not 0 < len(loose) <= MOST_MOVED:
        return None

    def place(shares: Array) -> Array:
        moved = start.copy()
        moved[loose] += leeway[loose] * shares
        return moved

    slopes = np.transpose([gaps(place(x)) - gaps(place(-x)) for x in np.eye(len(loose))]) / 2
    if not np.isfinite(slopes).all() or not np.isfinite(values).all():
        return None
    contacts, slack = len(values) - constraints, slack + 0 * values
    reach = np.abs(slopes).sum(axis=1)
    near = (values < 2 * reach) & (reach > slack)
    held = near & (np.arange(len(values)) >= contacts)
    # An overlap that is within the slack may stay.
    floor = np.where((values >= -slack) & ~held, np.minimum(values, 0), 0) - EXACTLY * slack * held
    rows, shares = np.vstack([slopes[near], -slopes[held]]), np.zeros(len(loose))
    for _ in range(4):
        rest = gaps(place(shares)) - slopes @ shares
        shares = _shortest(rows, np.append((floor - rest)[near], (floor + rest)[held]))
        if not shares @ shares <= np.count_nonzero(shares):
            return None
    return place(shares) if np.all(_misses(gaps(place(shares)), contacts) <= slack) else None


def _shortest(rows: Array, bounds: Array) -> Array:
    """The shortest x with rows @ x >= bounds, or NaN: Lawson and Hanson's least distance."""
    from scipy.optimize import nnls

    nowhere = np.full(rows.shape[1], np.nan)
    if not len(rows) or not np.isfinite(bounds).all():
        return nowhere
    matrix = np.column_stack([rows, bounds]).T / np.linalg.norm(rows, axis=1)
    target = np.eye(len(matrix))[-1]
    try:
        residual = matrix @ nnls(matrix, target)[0] - target
    except (RuntimeError, np.linalg.LinAlgError):
        return nowhere
    return np.asarray(-residual[:-1] / residual[-1]) if residual[-1] < -1e-9 else nowhere


def _note(row: int, contacts: int, miss: float, change: float) -> Message:
    en, zh = (
        (f"overlaps at contact {row + 1}", f"在接触 {row + 1} 处重叠了")
        if row < contacts
        else (f"misses constraint {row - contacts + 1}", f"偏离约束 {row - contacts + 1} 达")
    )
    return Message(
        START_MOVED,
        f"The start {en} by {miss:.2g}, which is within the rounding of its digits, so it was "
        f"moved to fit. No coordinate changed by more than {change:.2g}.",
        f"初始位置{zh} {miss:.2g}，在所给数字的舍入误差之内，因此已将其移到恰好吻合的位置。"
        f"各坐标的改变量不超过 {change:.2g}。",
    )
