"""Which approaches are impacts, and how long the next drift may be."""

from math import inf, sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.stepping.joints import longest_stable
from cradle_sym.world.stepping.rows import rate, restitution_of, size_of, touches
from cradle_sym.world.vectors import clamp, get, norm, sub
from cradle_sym.world.workspace import (
    ALL,
    BOUNCES,
    CLOSED,
    FAST,
    MOST_CUTS,
    OPEN,
    POINTS,
    WATCHED,
    Workspace,
)

SHORTEST_HOP = 1 / 16  # of a step: a bounce that would be back sooner is none
NOISE = 10.0  # times the solver's residual: a slower approach is no impact
CAUTION = 0.95  # a distant impact is approached in two drifts, so that its forecast may be off
WIDEST_TURN = 0.15  # radians that a body may turn between two looks at its points of contact


@kernel
def is_located(w: Workspace, row: int) -> bool:
    """A pair that could pass through each other is located whatever the cost."""
    locates = w.bodies.locates[w.rows.first[row]]
    if locates == ALL or (locates >= FAST and w.manifolds.fast[w.rows.point[row] // POINTS]):
        return True
    return locates == BOUNCES and restitution_of(w, row) > 0.0


@kernel
def slowest_impact(w: Workspace, row: int, pull: float) -> float:
    """`pull` is the gap's acceleration. Where nothing pulls, any speed above noise counts."""
    bodies, h, a, b = w.bodies, w.settings.step, w.rows.first[row], w.rows.second[row]
    loads, pace = bodies.gain[a] + bodies.gain[b], _pace(w, a, b)
    # A forecast beyond what loads and circling can do is the echo of a blow.
    pull = clamp(-pull, 0.0, 2.0 * loads + 4.0 * pace * pace / size_of(w, row))
    slowest = 0.5 * SHORTEST_HOP * h * pull + NOISE * max(bodies.noise[a], bodies.noise[b])
    slot = w.rows.point[row] // POINTS
    for point in range(POINTS * slot, POINTS * slot + w.manifolds.count[slot]):
        if w.manifolds.state[point] == CLOSED:  # the points of a lasting contact come and go
            return slowest + 0.25 * h * max(bodies.gain[a], bodies.gain[b])
    return slowest


@kernel
def _pace(w: Workspace, a: int, b: int) -> float:
    """The most that two bodies' surfaces can close at."""
    bodies = w.bodies
    linear = sub(get(bodies.linear[a], 0), get(bodies.linear[b], 0))
    return norm(linear) + bodies.swing[a] + bodies.swing[b]


@kernel
def _tumbling(w: Workspace, a: int, b: int) -> float:
    """In rad/s, without the spin of a round body about its axis."""
    return w.bodies.swing[a] / w.shapes.outer[a] + w.bodies.swing[b] / w.shapes.outer[b]


@kernel
def arrival(gap: float, speed: float, pull: float) -> tuple[float, float]:
    """When a gap closes under a steady acceleration, and how fast."""
    squared = speed * speed - 2.0 * pull * max(gap, 0.0)
    if squared <= 0.0 or (speed >= 0.0 and pull >= 0.0):
        return inf, 0.0
    closing = sqrt(squared)
    if speed < 0.0:
        return 2.0 * max(gap, 0.0) / (closing - speed), closing
    return (speed + closing) / -pull, closing


@kernel
def next_span(w: Workspace, island: int) -> float:
    """Also marks the points that are watched, which the solver must leave to arrive."""
    islands, h = w.islands, w.settings.step
    left = h - w.clock.into
    span, smooth = left, left
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        w.bodies.shock[islands.bodies[k]] = 0.0
    for k in range(islands.first_joint[island], islands.first_joint[island + 1]):
        smooth = min(smooth, longest_stable(w, islands.joints[k]))
    for row in range(islands.first_contact[island], islands.end_row[island]):
        if w.manifolds.state[w.rows.point[row]] != CLOSED:
            span = min(span, _watch(w, row))
        if is_located(w, row):
            smooth = min(smooth, _longest_turn(w, row))
    if smooth < left:  # equal parts
        span = min(span, left / (int(left / max(smooth, h / MOST_CUTS)) + 1))
    return left if span > left - 1e-9 * h else span


@kernel
def _watch(w: Workspace, row: int) -> float:
    bodies, point, h = w.bodies, w.rows.point[row], w.settings.step
    w.manifolds.state[point], speed = OPEN, rate(w, row, 0, bodies.velocity)
    if not is_located(w, row):
        for i in (w.rows.first[row], w.rows.second[row]):
            if i < bodies.moving:
                bodies.shock[i] = max(bodies.shock[i], -0.5 * speed)
        return inf
    gap, pull = w.manifolds.gap[point], min(rate(w, row, 0, bodies.trend), 0.0)
    if speed <= 0.0 and touches(w, row):
        return inf
    closing = arrival(gap, speed, pull)[1]
    a, b = w.rows.first[row], w.rows.second[row]
    # Turning bends the gap's course. To reckon with the worst is to arrive early, and try again.
    bend = 2.0 * _tumbling(w, a, b) * _pace(w, a, b) if speed < 0.0 else 0.0
    wait = arrival(gap, speed, pull - bend)[0]
    if wait > 2.0 * h or closing <= slowest_impact(w, row, pull):
        return inf
    w.manifolds.state[point] = WATCHED
    return CAUTION * wait if wait > SHORTEST_HOP * h else max(wait, 1e-12 * h)


@kernel
def _longest_turn(w: Workspace, row: int) -> float:
    """Far apart, the bodies may turn for as long as they cannot meet even at their worst."""
    a, b = w.rows.first[row], w.rows.second[row]
    spin = _tumbling(w, a, b)
    if spin * w.settings.step <= WIDEST_TURN:
        return inf
    return max(WIDEST_TURN / spin, w.manifolds.gap[w.rows.point[row]] / _pace(w, a, b))
