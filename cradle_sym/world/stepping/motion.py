"""A body by itself: its axes, its loads, its free turning, and its bounding box."""

from math import ceil, sqrt, tan

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats
from cradle_sym.world.formulas import acceleration, angular_acceleration, quaternion_rate, to_world
from cradle_sym.world.vectors import (
    ZERO,
    Quaternion,
    Vector,
    add,
    along,
    copy,
    cross,
    dot,
    get,
    into,
    norm,
    out_of,
    put,
    scaled,
    sub,
    times,
    unit,
)
from cradle_sym.world.workspace import CYLINDER, SOLVER, SPHERE, Workspace

WIDEST_TURN = 0.25  # radians in one use of the midpoint rule
MOST_TURNING = 10_000.0  # radians in a step
BODY_GRAIN = 96  # bodies in a thread's share
PAD, SLACK = 0.02, 0.15  # of the inner radius: in which points are kept, and room in a box


@kernel
def get_turn(row: Floats) -> Quaternion:
    return row[0], row[1], row[2], row[3]


@kernel
def nudged(q: Quaternion, angle: Vector) -> Quaternion:
    """Turned by a small angle in the body's axes. This is Cayley's map."""
    w, x, y, z = quaternion_rate(q, angle)
    w, x, y, z = q[0] + w, q[1] + x, q[2] + y, q[3] + z
    s = 1.0 / sqrt(w * w + x * x + y * y + z * z)
    return s * w, s * x, s * y, s * z


@kernel
def turned(q: Quaternion, spin: Vector, moments: Vector, span: float) -> tuple[Quaternion, Vector]:
    """Free rotation by the implicit midpoint rule, which keeps energy and angular momentum."""
    angle = norm(spin) * span
    if not 0.0 < angle < MOST_TURNING:
        return q, spin
    parts = ceil(angle / WIDEST_TURN)
    # Stretched, so that a steady spin turns by just its angle.
    h = span * tan(0.5 * angle / parts) / (0.5 * angle)
    for _ in range(parts):
        middle = spin
        for _ in range(40):
            rate = angular_acceleration(middle, ZERO, moments)
            last, middle = middle, along(spin, 0.5 * h, rate)
            if dot(sub(middle, last), sub(middle, last)) <= 1e-31 * dot(spin, spin):
                break
        q, spin = nudged(q, scaled(middle, h)), along(spin, h, rate)
    return q, spin


@kernel
def linear_of(w: Workspace, i: int, scaled_velocity: Floats) -> Vector:
    return scaled(get(scaled_velocity, 0), w.bodies.scale[i][0])


@kernel
def spin_of(w: Workspace, i: int, scaled_velocity: Floats) -> Vector:
    return times(get(scaled_velocity, 3), get(w.bodies.scale[i], 1))


@kernel
def extent(w: Workspace, i: int, motion: Floats) -> float:
    """The most that a scaled velocity or displacement means for any point of a body."""
    return norm(linear_of(w, i, motion)) + w.shapes.outer[i] * norm(spin_of(w, i, motion))


@kernel
def scaled_spin(w: Workspace, i: int, spin: Vector) -> Vector:
    return times(times(spin, get(w.bodies.moments[i], 0)), get(w.bodies.scale[i], 1))


@kernel
def orient(w: Workspace, i: int) -> None:
    bodies = w.bodies
    q, axes, mount = get_turn(bodies.turn[i]), bodies.axes[i], get_turn(bodies.mount[i])
    put(axes, 0, to_world(q, (1.0, 0.0, 0.0)))
    put(axes, 3, to_world(q, (0.0, 1.0, 0.0)))
    put(axes, 6, to_world(q, (0.0, 0.0, 1.0)))
    if mount[1] == 0.0 and mount[2] == 0.0 and mount[3] == 0.0:
        copy(axes, bodies.frame[i], 9)
        return
    for k in range(3):
        axis = to_world(mount, unit(k))
        put(bodies.frame[i], 3 * k, out_of(axes, axis))


@kernel
def load(w: Workspace, i: int) -> None:
    """Find the acceleration that gravity and the loads would give."""
    bodies, loads, m = w.bodies, w.bodies.loads[i], w.bodies.mass[i]
    force = add(get(loads, 0), out_of(bodies.frame[i], get(loads, 3)))
    falling = add(acceleration(force, m), get(w.settings.gravity, 0))
    put(bodies.free[i], 0, scaled(falling, 1.0 / bodies.scale[i][0]))
    torque = into(bodies.axes[i], add(get(loads, 6), out_of(bodies.frame[i], get(loads, 9))))
    put(
        bodies.free[i],
        3,
        scaled_spin(w, i, angular_acceleration(ZERO, torque, get(bodies.moments[i], 0))),
    )


@kernel
def move(w: Workspace, i: int, way: Vector, q: Quaternion) -> None:
    """The kicks book gravity's work with the other sign, so only their error is left."""
    bodies, turn = w.bodies, w.bodies.turn[i]
    put(bodies.position[i], 0, add(get(bodies.position[i], 0), way))
    bodies.ledger[i][SOLVER] += bodies.mass[i] * dot(get(w.settings.gravity, 0), way)
    bodies.travel[i] += norm(way)
    if w.shapes.kind[i] != SPHERE:
        change = sub(q[1:], get(turn, 1))
        chord = sqrt((q[0] - turn[0]) ** 2 + dot(change, change))
        bodies.travel[i] += 2.0 * chord * w.shapes.outer[i]
    turn[0], turn[1], turn[2], turn[3] = q
    orient(w, i)
    if bodies.loaded[i]:
        load(w, i)


@kernel
def bound(w: Workspace, i: int) -> bool:
    """Give the body a new box if it could leave the old one within a step, or rattles in it.

    Returns whether it did.
    """
    bodies, shapes, h = w.bodies, w.shapes, w.settings.step
    linear, frame = linear_of(w, i, bodies.velocity[i]), bodies.frame[i]
    spin = out_of(bodies.axes[i], spin_of(w, i, bodies.velocity[i]))
    arm = 0.0 if shapes.kind[i] == SPHERE else shapes.outer[i]
    swing = arm * norm(cross(spin, get(frame, 6)) if shapes.kind[i] <= CYLINDER else spin)
    gain = norm(linear_of(w, i, bodies.free[i])) + arm * norm(spin_of(w, i, bodies.free[i]))
    put(bodies.linear[i], 0, linear)
    bodies.swing[i], bodies.gain[i] = swing, gain
    bodies.pad[i] = PAD * shapes.inner[i] + h * (2.0 * h * gain + bodies.shock[i])
    skin = shapes.radius[i] + bodies.pad[i] + min(1.25 * h * swing, 2.0 * arm)
    box, half, fits = w.broad.boxes[i], get(shapes.half[i], 0), True
    for attempt in range(2):
        for k in range(3):
            reach = skin + dot(half, (abs(frame[k]), abs(frame[3 + k]), abs(frame[6 + k])))
            way = 1.25 * h * linear[k]
            low = bodies.position[i][k] - reach + min(way, 0.0)
            high = bodies.position[i][k] + reach + max(way, 0.0)
            if attempt:
                room = SLACK * shapes.inner[i]
                box[k], box[k + 3] = low - room + min(way, 0.0), high + room + max(way, 0.0)
            else:
                fits &= box[k] <= low and high <= box[k + 3] <= box[k] + 3.0 * (high - low)
        if fits:
            return False
    return True
