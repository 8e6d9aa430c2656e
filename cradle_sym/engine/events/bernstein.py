"""The first time at which a polynomial falls below a level, so that none can be missed.

A polynomial stays above its least Bernstein coefficient, and crosses a level no more often than
those do. Pieces are halved until they are proved clear, or to hold just one crossing.
"""

from math import inf

from cradle_sym.engine.polynomials import LAST, derivative_at, polynomial_at
from cradle_sym.engine.thresholds import EPSILON
from cradle_sym.engine.workspace import SEARCH_DEPTH, TERMS, Workspace
from cradle_sym.runtime import lanes
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Floats

MOST_ITERATIONS = 200  # far more than bisection alone needs for all the digits of a double
SETTLED = 1e-9  # of the bracket's end: after so short a Newton step, the next would be round-off
PIECE_EFFORT = 10


@kernel
def convert(w: Workspace, c: Floats, sign: float, end: float, b: Floats) -> None:
    """Write the Bernstein coefficients of sign c from 0 to `end`."""
    for start in range(0, TERMS, LANES):
        total, power = lanes.zeros(), sign
        for k in range(start + LANES):
            total = lanes.add_scaled(
                total, c[k] * power, lanes.load(w.taylor.powers, k * TERMS + start)
            )
            power *= end
        lanes.store(b, start, total)


@kernel
def split(b: Floats, share: float, left: Floats) -> None:
    """De Casteljau's scheme. `b` keeps the right part."""
    for k in range(TERMS):
        left[k] = b[0]
        for i in range(LAST - k):
            b[i] += share * (b[i + 1] - b[i])


@kernel
def solve_between(c: Floats, level: float, above: float, below: float, guess: float) -> float:
    """Where c meets a level, by Newton's method between an x above it and one below."""
    x, settled = guess, SETTLED * max(above, below)
    for _ in range(MOST_ITERATIONS):
        excess = polynomial_at(c, x) - level
        above, below = (x, below) if excess > 0.0 else (above, x)
        change = -excess / derivative_at(c, x)
        if min(above, below) <= x + change <= max(above, below):
            x += change
            if abs(change) <= settled:
                break
        elif excess == 0.0 or abs(above - below) <= 4.0 * EPSILON * x:
            break
        else:
            x = 0.5 * (above + below)
    return x


@kernel
def first_fall(w: Workspace, c: Floats, sign: float, low: float, end: float, band: float) -> float:
    """The first x from `low` to `end` at which sign c is `band` below zero; infinite if none."""
    pieces, ends, depth = w.taylor.pieces, w.taylor.piece_ends, 0
    convert(w, c, sign, end, pieces[0])
    ends[0] = end
    if low > 0.0:
        split(pieces[0], low / end, pieces[1])
    while depth >= 0:
        b, high = pieces[depth], ends[depth]
        if b[0] < -band:
            return low
        above = changes = 0
        for i in range(LAST):
            changes += (b[i] < -band) != (b[i + 1] < -band)
            above += b[i + 1] >= -band
        narrow = depth == SEARCH_DEPTH - 1 or high - low <= 4.0 * EPSILON * high
        if changes == 1:
            share = (above + (b[above] + band) / (b[above] - b[above + 1])) / LAST
            sides = (low, high) if sign > 0.0 else (high, low)
            return solve_between(c, -sign * band, sides[0], sides[1], low + share * (high - low))
        if changes == 0 or narrow:
            low, depth = high, depth - 1
        else:
            depth += 1
            split(b, 0.5, pieces[depth])
            ends[depth] = 0.5 * (low + high)
            w.effort.spent += PIECE_EFFORT
    return inf
