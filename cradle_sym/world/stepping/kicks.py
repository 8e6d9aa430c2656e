"""The two half kicks of an island, each a contact problem, and their entries in the ledger."""

from math import sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.prefetching import prefetch
from cradle_sym.world.formulas import least_speed
from cradle_sym.world.shares import first_share, next_share
from cradle_sym.world.stepping.islands import CALM, is_large, island_grain
from cradle_sym.world.stepping.joints import aim_joints, choose, choose_joints, find_wrench
from cradle_sym.world.stepping.logs import log_impact, note_unlocated, now
from cradle_sym.world.stepping.motion import extent
from cradle_sym.world.stepping.problems import note_residual, run_solver
from cradle_sym.world.stepping.rows import TOUCH, mover_of, rate, size_of, touches, work_of
from cradle_sym.world.stepping.timing import is_located, slowest_impact
from cradle_sym.world.vectors import (
    STILL,
    ZERO,
    along,
    along_six,
    copy,
    dot,
    dot_six,
    get,
    get_six,
    put,
    put_six,
    scaled,
)
from cradle_sym.world.workspace import (
    AHEAD,
    BILATERAL,
    CLOSED,
    FRICTION,
    GUESS,
    IMPACTS,
    KICK,
    OPEN,
    POINTS,
    PUSHED,
    SOLVER,
    WATCHED,
    WORK,
    Workspace,
)

SCRAPING = 0.05  # of the speed of turning: a lasting contact can come to close so fast in a drift
ROW_GRAIN = 512
AIMS = 4  # times that the joints' targets are corrected
BRIEF = 1e-4  # of a step: in less, a joint's drift is mostly rounding
AT_REST, RESTLESS = 1e-9, 0.01  # of its size, each second: bounds on the speed of a body at rest
QUIET = 30.0  # times the solver's residual: between those bounds, a slower body is at rest


@kernel
def first_kick(w: Workspace, island: int, span: float) -> None:
    """Give the velocities with which the drift closes no gap beyond zero."""
    islands, manifolds, h = w.islands, w.manifolds, w.settings.step
    first, end = islands.first_contact[island], islands.end_row[island]
    choose_joints(w, island)
    jointed = w.solver.count > 0 and span > BRIEF * h
    for row in range(first, end):
        point = w.rows.point[row]
        if manifolds.state[point] != WATCHED:
            within = h if manifolds.state[point] == CLOSED else span
            choose(w, row, least_speed(max(manifolds.gap[point], 0.0), within))
    speed = _push(w, island)
    if jointed:
        aim_joints(w, island, span)
    run_solver(w, speed, w.settings.tolerance, 1.0, 1)
    for _ in range(AIMS if jointed else 0):
        if aim_joints(w, island, span) <= max(w.solver.tolerance, 10.0 * w.solver.residual):
            break
        run_solver(w, speed, w.settings.tolerance, 0.5, 0)
    _settle(w, island, speed, True)
    for row in range(first, end):
        point = w.rows.point[row]
        if manifolds.state[point] != WATCHED:
            closed = w.rows.impulse[row][0] > 0.0
            if not closed:
                gap = manifolds.gap[point] + span * rate(w, row, 0, w.bodies.velocity)
                closed = max(gap, manifolds.gap[point]) <= TOUCH * size_of(w, row)
            manifolds.state[point] = CLOSED if closed else OPEN


@kernel
def kick_all(w: Workspace) -> None:
    """The second kick of every island."""
    first, end = first_share(w, KICK, 0, w.islands.count, island_grain(w))
    while first < end:
        kick_islands(w, first, end, False)
        first, end = next_share(w, KICK)
    kick_islands(w, 0, w.islands.count, True)


@kernel
def kick_islands(w: Workspace, first: int, end: int, large: bool) -> None:
    for island in range(first, end):
        if is_large(w, island) == large:
            second_kick(w, island)


@kernel
def second_kick(w: Workspace, island: int) -> None:
    """Give the velocities at the end of the drift. A point that strikes is left to do so.

    Bodies that have only now come together may have drifted for different times, or for none.
    """
    islands, manifolds, h, longest = w.islands, w.manifolds, w.settings.step, 0.0
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        longest = max(longest, w.departure.span[islands.bodies[k]])
    if longest == 0.0:
        return
    first, end = islands.first_contact[island], islands.end_row[island]
    choose_joints(w, island)
    for row in range(first, end):
        point = w.rows.point[row]
        if is_located(w, row):
            _review(w, row)
        if manifolds.state[point] == CLOSED:
            choose(w, row, least_speed(max(manifolds.gap[point], 0.0), h))
    speed = _push(w, island)
    run_solver(w, speed, w.settings.tolerance, 0.6, 1)
    landed = _settle(w, island, speed, False)
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        if w.departure.span[islands.bodies[k]]:
            _observe(w, islands.bodies[k], landed)
    for k in range(islands.first_joint[island], islands.first_joint[island + 1]):
        find_wrench(w, islands.joints[k])


@kernel
def log_landings(w: Workspace, island: int) -> None:
    """The impacts that its last two kicks have carried out."""
    for row in range(w.islands.first_contact[island], w.islands.end_row[island]):
        landing = w.manifolds.landing[w.rows.point[row] // POINTS]
        if landing[1] > 0.0:
            log_impact(w, row, landing[0], landing[1], landing[2], landing[3])
            if not is_located(w, row):
                note_unlocated(w, landing[0])
            landing[1] = 0.0


@kernel
def _review(w: Workspace, row: int) -> None:
    """A new point may be part of a lasting contact, and one taken for such may be a new corner."""
    manifolds, bodies, point = w.manifolds, w.bodies, w.rows.point[row]
    if manifolds.state[point] == WATCHED or manifolds.landing[point // POINTS][1] > 0.0:
        return
    speed, a, b = rate(w, row, 0, bodies.velocity), w.rows.first[row], w.rows.second[row]
    if manifolds.state[point] == OPEN:
        if touches(w, row) and abs(speed) <= slowest_impact(w, row, 0.0):
            manifolds.state[point] = CLOSED
        return
    allowed = 2.0 * w.settings.step * (bodies.gain[a] + bodies.gain[b])
    allowed += SCRAPING * (bodies.swing[a] + bodies.swing[b])
    if -speed > allowed and -speed > allowed + slowest_impact(w, row, 0.0):
        manifolds.state[point], manifolds.force[point][0] = OPEN, 0.0
        put(manifolds.force[point], 1, ZERO)


@kernel
def _push(w: Workspace, island: int) -> float:
    """Apply gravity and the loads, and guess the impulses. Returns the size of the speeds."""
    bodies, islands, speed = w.bodies, w.islands, 0.0
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        i = islands.bodies[k]
        z, free = get_six(bodies.velocity[i], 0), get_six(bodies.free[i], 0)
        half = 0.5 * w.departure.span[i]
        put_six(bodies.previous[i], 0, z)
        put_six(bodies.velocity[i], 0, along_six(z, half, free))
        squared = dot_six(z, z) + w.settings.step**2 * dot_six(free, free)
        speed = max(speed, squared * bodies.scale[i][0] ** 2)
        bodies.held[i] *= half == 0.0
    first, end = first_share(w, GUESS, 0, w.solver.count, ROW_GRAIN)
    while first < end:
        guess_impulses(w, first, end)
        first, end = next_share(w, GUESS)
    return sqrt(speed)


@kernel
def guess_impulses(w: Workspace, first: int, end: int) -> None:
    """Of some of the chosen rows, from their last forces."""
    rows = w.rows
    for k in range(first, end):
        _fetch(w, w.solver.chosen[min(k + AHEAD, end - 1)])
        row = w.solver.chosen[k]
        impulse, point = rows.impulse[row], rows.point[row]
        half = 0.5 * w.departure.span[mover_of(w, row)]
        if rows.friction[row] == BILATERAL:
            impulse[0] = half * w.joints.force[point // 6][point % 6]
        elif w.manifolds.force[point][0] > 0.0:
            force, tangents = w.manifolds.force[point], rows.tangents[row]
            x, y = dot(get(force, 1), get(tangents, 0)), dot(get(force, 1), get(tangents, 3))
            put(impulse, 0, scaled((force[0], x, y), half))


@kernel
def _fetch(w: Workspace, row: int) -> None:
    point = w.rows.point[row] if w.rows.friction[row] != BILATERAL else 0
    prefetch(w.manifolds.force[point], 0)
    prefetch(w.manifolds.landing[point // POINTS], 0)
    prefetch(w.rows.tangents[row], 0)
    prefetch(w.rows.impulse[row], 0)


@kernel
def _settle(w: Workspace, island: int, speed: float, first: bool) -> bool:
    """Book the kick's work, and keep its forces. Returns whether anything landed."""
    bodies, islands, landed = w.bodies, w.islands, False
    note_residual(w, speed)
    for k in range(w.solver.count):
        _fetch(w, w.solver.chosen[min(k + AHEAD, w.solver.count - 1)])
        landed |= _book_row(w, w.solver.chosen[k], first)
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        i = islands.bodies[k]
        ledger, half = bodies.ledger[i], 0.5 * w.departure.span[i]
        twice = along_six(get_six(bodies.previous[i], 0), 1.0, get_six(bodies.velocity[i], 0))
        # The drift takes this back. What is left is the error of the trapezoidal rule.
        falling = 0.5 * half * dot(get(w.settings.gravity, 0), twice[:3]) / bodies.scale[i][0]
        ledger[SOLVER] -= falling
        if bodies.loaded[i]:
            ledger[WORK] += 0.5 * half * dot_six(get_six(bodies.free[i], 0), twice) - falling
        # One hard blow in a pile must not make all its other impacts pass for noise.
        noise = min(w.solver.residual, 1e-3 * speed + 0.1 * w.settings.step * bodies.gain[i])
        bodies.noise[i] = max(0.9 * bodies.noise[i], noise, 1e-13 * speed)
        if bodies.held[i] and w.departure.moved[i]:
            w.departure.moved[i] = PUSHED
    return landed


@kernel
def _book_row(w: Workspace, row: int, first: bool) -> bool:
    rows, manifolds, ledger = w.rows, w.manifolds, w.bodies.ledger[mover_of(w, row)]
    half = 0.5 * w.departure.span[mover_of(w, row)]
    impulse, point = rows.impulse[row], rows.point[row]
    if impulse[0] == 0.0 and rows.friction[row] != BILATERAL:
        if half:
            manifolds.force[point][0] = 0.0
            put(manifolds.force[point], 1, ZERO)
        return False
    for i in (rows.first[row], rows.second[row]):
        if i < w.bodies.moving:
            w.bodies.held[i] += 1
    pushing, rubbing, before = work_of(w, row)
    ledger[FRICTION] -= rubbing
    # The impulse of a short kick is mostly error, so it changes the force only by its share.
    weight = 2.0 / w.settings.step
    kept = 1.0 - weight * half if 2.0 * half != w.settings.step else 0.0
    if rows.friction[row] == BILATERAL:
        force = w.joints.force[point // 6]
        force[point % 6] = kept * force[point % 6] + weight * impulse[0]
        ledger[SOLVER] -= pushing
        return False
    force, tangents = manifolds.force[point], rows.tangents[row]
    friction = along(scaled(get(tangents, 0), impulse[1]), impulse[2], get(tangents, 3))
    force[0] = kept * force[0] + weight * impulse[0]
    put(force, 1, along(scaled(get(force, 1), kept), weight, friction))
    landing = manifolds.landing[point // POINTS]
    # It may also be driven shut within the kick, by a body that is stopped further on.
    closing = max(-before, before - 2.0 * pushing / impulse[0])
    loads = w.settings.step * max(w.bodies.gain[rows.first[row]], w.bodies.gain[rows.second[row]])
    if first and manifolds.state[point] == OPEN and closing > max(landing[1], 0.5 * loads):
        landed = closing > slowest_impact(w, row, 0.0)
        if landed and landing[1] == 0.0:
            landing[2] = landing[3] = 0.0
        if landed:
            wait = min(max(manifolds.gap[point], 0.0) / closing, 2.0 * half)
            landing[0], landing[1] = now(w) + wait, closing
    if landing[1] == 0.0:
        struck = closing > loads and not is_located(w, row)  # a blow that a pile passes on
        ledger[IMPACTS if struck else SOLVER] -= pushing
        return False
    ledger[IMPACTS] -= pushing
    landing[2], landing[3] = landing[2] + impulse[0], landing[3] - pushing
    if not first:  # the blow is over, and is no guess for the next kick
        force[0] = 0.0
        put(force, 1, ZERO)
    return True


@kernel
def _observe(w: Workspace, i: int, landed: bool) -> None:
    """Note how a body accelerates, and for how long it has been at rest."""
    bodies, size, trend = w.bodies, w.shapes.outer[i], w.bodies.trend[i]
    span = w.departure.span[i]
    if not bodies.held[i]:
        copy(bodies.free[i], trend, 6)
    else:
        for axis in range(6):
            surprise = (
                bodies.velocity[i][axis] - bodies.previous[i][axis] - 0.5 * span * trend[axis]
            )
            trend[axis] += surprise / max(0.5 * span, w.settings.step / 32)
            trend[axis] *= not landed
    # A pile jitters faster than it creeps, so what counts is how far a body gets.
    wander = bodies.wander[i]
    way = along_six(get_six(w.departure.shift[i], 0), span, get_six(w.departure.drift[i], 0))
    put_six(wander, 0, along_six(get_six(wander, 0), 1.0, way))
    creep = min(AT_REST * size + QUIET * bodies.noise[i], RESTLESS * size)
    bodies.still[i] += span
    if extent(w, i, wander) > creep * CALM or extent(w, i, bodies.velocity[i]) > RESTLESS * size:
        bodies.still[i] = 0.0
        put_six(wander, 0, STILL)
