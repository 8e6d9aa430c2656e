"""The first time within a step at which a row's guard falls through zero.

Between two points the guard is its Hermite cubic, give or take an error that is measured at the
middle. Pieces are halved until that band is clear of zero or crosses it just once, so a graze or
a double crossing cannot hide between the ends of a step.
"""

from math import inf

from cradle_sym.engine.effort import heed_signals
from cradle_sym.engine.events.guards import CLEARANCE, LOOK_BACK, guard_at, guards_force
from cradle_sym.engine.events.rows import Point
from cradle_sym.engine.thresholds import EPSILON, FINE, contact_tolerance
from cradle_sym.engine.workspace import SEARCH_DEPTH, Workspace
from cradle_sym.runtime.linking import kernel

RESOLVED = 0.02  # the error, as a share of the guard's variation, up to which a cubic is trusted
NOISE_MARGIN = 10.0  # a guard need not be smooth to within this many errors of a step
HALF_ERROR = 0.25  # halving divides a cubic's error by 16, so this is four times the estimate
MOST_ITERATIONS = 200  # far more than bisection alone needs for all the digits of a double
SMALL = 1e-6  # of the time: the error of a longer Newton step is not estimated well
NARROWEST_BRACKET, SHORTEST_PIECE = 4.0 * EPSILON, 64.0 * EPSILON  # of the time: its last digits
MOST_PIECES = 10_000  # then the window ends where the search stands
PIECE_EFFORT = 5


@kernel
def cubic_error(left: Point, middle: Point, right: Point, noise: float) -> float:
    """A bound on the error of the cubic on either half; infinite if the points are too few.

    `value` and `rise` are what the cubic through the ends gives at the middle: its value, and h
    times its rate. The rate is compared too, since an odd error vanishes at the middle.
    """
    h = right[0] - left[0]
    value = 0.5 * (left[1] + right[1]) + 0.125 * h * (left[2] - right[2])
    rise = 1.5 * (right[1] - left[1]) - 0.25 * h * (left[2] + right[2])
    error = abs(middle[1] - value) + 0.25 * abs(h * middle[2] - rise)
    variation = abs(middle[1] - left[1]) + abs(right[1] - middle[1])
    variation += 0.125 * h * (abs(left[2]) + abs(right[2]))
    if error > RESOLVED * variation + noise:
        return inf
    return HALF_ERROR * error


@kernel
def hull(left: Point, right: Point, error: float) -> tuple[float, float, float]:
    """The inner Bernstein coefficients of the quartic that bounds the guard from below.

    That is the cubic less 16 x² (1 - x)² error, whose only coefficient is 8/3 error at the centre.
    """
    h = right[0] - left[0]
    centre = 0.5 * (left[1] + right[1]) + h * (left[2] - right[2]) / 6.0 - error * 8.0 / 3.0
    return left[1] + 0.25 * h * left[2], centre, right[1] - 0.25 * h * right[2]


@kernel
def lower_bound(left: Point, right: Point, error: float) -> float:
    """Of the guard between two points: a polynomial stays above its least coefficient."""
    second, centre, fourth = hull(left, right, error)
    return min(min(left[1], right[1]), min(centre, min(second, fourth)))


@kernel
def is_plainly_clear(left: Point, middle: Point, right: Point) -> bool:
    """The usual case, which needs no threshold: well resolved, and above zero throughout."""
    error = cubic_error(left, middle, right, 0.0)
    return min(lower_bound(left, middle, error), lower_bound(middle, right, error)) >= 0.0


@kernel
def falls_throughout(left: Point, right: Point, error: float) -> bool:
    """Whether the coefficients fall, with the error added as well as with it taken away."""
    second, centre, fourth = hull(left, right, error)
    return left[1] >= second >= centre + error * 16.0 / 3.0 and centre >= fourth >= right[1]


@kernel
def locate(w: Workspace, k: int, left: Point, right: Point, level: float) -> Point:
    """Where the guard meets a level that lies between two points: Newton's method in a bracket."""
    low, high = left[0], right[0]
    s = low + (high - low) * (left[1] - level) / (left[1] - right[1])
    point = right
    for _ in range(MOST_ITERATIONS):
        previous, point = point, guard_at(w, k, s)
        low, high = (s, high) if point[1] > level else (low, s)
        change = (level - point[1]) / point[2]
        # The error that this last Newton step leaves, from the curvature seen so far.
        leftover = change * change * abs((point[2] - previous[2]) / (s - previous[0]))
        if not low <= s + change <= high:
            if point[1] == level or high - low <= NARROWEST_BRACKET * right[0]:
                break
            s = 0.5 * (low + high)
        elif leftover <= EPSILON * abs(point[2]) * right[0] and abs(change) < SMALL * right[0]:
            return s + change, level, point[2]
        else:
            s += change
    return point


@kernel
def time_of_fall(w: Workspace, k: int, left: Point, right: Point, band: float) -> float:
    """The zero where a gap came from clearly above it, and else the foot of the dead band.

    A force is always followed to the foot, where the contact is sure to open.
    """
    if guards_force(w, k):
        return locate(w, k, left, right, -band)[0]
    level = 0.0 if left[1] > CLEARANCE * band else -band
    found = locate(w, k, left, right, level)
    earlier = found[0] + LOOK_BACK * band / found[2]
    if level < 0.0 and w.window.now < earlier < found[0]:
        left = guard_at(w, k, earlier)
        if left[1] > CLEARANCE * band:
            return locate(w, k, left, found, 0.0)[0]
    return found[0]


@kernel
def push_piece(w: Workspace, depth: int, point: Point, error: float) -> None:
    """Put a piece on the search's stack: the point that ends it, and the error of its cubic."""
    entry = w.search.stack[depth]
    entry[0], entry[1], entry[2], entry[3] = point[0], point[1], point[2], error


@kernel
def first_crossing(
    w: Workspace, k: int, left: Point, middle: Point, right: Point, band: float
) -> float:
    """When the guard first falls, on its way to more than `band` below zero; infinite if never.

    Pieces are searched from left to right. Writes `search.unresolved` if the three points are too
    few, and `search.horizon` if it gives up.
    """
    if left[1] < -band:
        return left[0]
    noise = band * max(w.model.tolerance / contact_tolerance(w), 1.0 / FINE) * NOISE_MARGIN
    error = cubic_error(left, middle, right, noise)
    w.search.unresolved |= error == inf
    shortest, floor = SHORTEST_PIECE * right[0], -(1.0 + CLEARANCE) * band
    push_piece(w, 0, right, error)
    push_piece(w, 1, middle, error)
    depth = 1
    for _ in range(MOST_PIECES):
        if depth < 0:
            return inf
        entry = w.search.stack[depth]
        right, error = (entry[0], entry[1], entry[2]), entry[3]
        at_limit = right[0] - left[0] <= shortest or depth == SEARCH_DEPTH - 1
        if right[1] < -band and (at_limit or falls_throughout(left, right, error)):
            return time_of_fall(w, k, left, right, band)
        clear = right[1] >= -band and not lower_bound(left, right, error) < floor
        if clear or at_limit:
            left, depth = right, depth - 1
        else:
            middle = guard_at(w, k, 0.5 * (left[0] + right[0]))
            error = cubic_error(left, middle, right, noise)
            push_piece(w, depth, right, error)
            depth += 1
            push_piece(w, depth, middle, error)
            w.effort.spent += PIECE_EFFORT
            heed_signals(w.effort)
    w.search.horizon = min(w.search.horizon, left[0])
    return inf
