"""The rows of joints.

Each body carries three directions d and e and an anchor, which agree at the start; the third
direction is the axis. A joint locks some of six conditions: the anchors' offset along d0, d1 and
d2, and the products e2·d0, e2·d1 and e0·d1. Its rows are made orthogonal, so that one sweep solves
a joint exactly, however long its arms.
"""

from math import inf, sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.formulas import to_world
from cradle_sym.world.stepping.motion import get_turn, linear_of, spin_of, turned
from cradle_sym.world.stepping.rows import arm_to, body_row, product, rate
from cradle_sym.world.vectors import (
    STILL,
    ZERO,
    Six,
    Vector,
    add,
    along,
    along_six,
    cross,
    dot,
    get,
    get_six,
    into,
    norm,
    out_of,
    put,
    put_six,
    scaled,
    sub,
    times,
)
from cradle_sym.world.workspace import BILATERAL, Workspace

Frame = tuple[Vector, Vector, Vector, Vector]
# Radians in a step: of a body's spin, and of the arm to its anchor, which is what loses energy.
WIDEST_SPIN, WIDEST_SWING = 0.2, 0.07
STIFFEST = 0.7  # radians of the fastest quiver that a joint's pull can drive, in a step


@kernel
def _frame(w: Workspace, i: int, joint: int, at: int, span: float) -> Frame:
    """One body's part of a joint in the world, after a drift."""
    bodies, own = w.bodies, w.joints.frames[joint]
    spin, moments = spin_of(w, i, bodies.velocity[i]), get(bodies.moments[i], 0)
    q = turned(get_turn(bodies.turn[i]), spin, moments, span)[0]
    centre = along(get(bodies.position[i], 0), span, linear_of(w, i, bodies.velocity[i]))
    x, y = to_world(q, get(own, at)), to_world(q, get(own, at + 3))
    return x, y, cross(x, y), add(centre, to_world(q, get(own, at + 9)))


@kernel
def _errors(d: Frame, e: Frame) -> Six:
    offset = sub(e[3], d[3])
    x, y, z = dot(offset, d[0]), dot(offset, d[1]), dot(offset, d[2])
    return x, y, z, dot(e[2], d[0]), dot(e[2], d[1]), dot(e[0], d[1])


@kernel
def _turning_row(w: Workspace, i: int, axis: Vector) -> Six:
    x, y, z = times(into(w.bodies.axes[i], axis), get(w.bodies.scale[i], 1))
    return 0.0, 0.0, 0.0, x, y, z


@kernel
def add_joint_rows(w: Workspace, joint: int, first: int) -> int:
    """Returns the next free row."""
    joints, rows = w.joints, w.rows
    a, b, row = joints.first[joint], joints.second[joint], first
    d, e = _frame(w, a, joint, 0, 0.0), _frame(w, b, joint, 12, 0.0)
    put_six(joints.error[joint], 0, _errors(d, e))
    joints.row[joint], factor, mass = first, joints.factor[joint], w.bodies.mass[b]
    for k in range(6):
        if not joints.locks[joint] >> k & 1:
            continue
        own = row - first
        rows.first[row], rows.second[row], rows.point[row] = a, b, 6 * joint + own
        rows.friction[row], rows.normal_mass[row], j = BILATERAL, mass, rows.jacobian[row]
        if k < 3:
            put_six(j, 0, body_row(w, a, scaled(d[k], -1.0), arm_to(w, a, e[3])))
            put_six(j, 6, body_row(w, b, d[k], arm_to(w, b, e[3])))
        else:
            axis = cross(e[2 if k < 5 else 0], d[0 if k == 3 else 1])
            put_six(j, 0, _turning_row(w, a, scaled(axis, -1.0)))
            put_six(j, 6, _turning_row(w, b, axis))
        for earlier in range(own):
            other = rows.jacobian[first + earlier]
            share = factor[6 * own + earlier] = mass * product(j, 0, other, 0)
            for entry in range(12):
                j[entry] -= share * other[entry]
        length = factor[7 * own] = sqrt(mass * product(j, 0, j, 0))
        for entry in range(12):
            j[entry] /= length
        row += 1
    return row


@kernel
def target_errors(w: Workspace, joint: int, errors: Six, weight: float) -> None:
    """Make the rows' targets these multiples of the six conditions."""
    row, factor, target, own = w.joints.row[joint], w.joints.factor[joint], w.rows.target, 0
    for k in range(6):
        if w.joints.locks[joint] >> k & 1:
            rest = weight * errors[k]
            for earlier in range(own):
                rest -= factor[6 * own + earlier] * target[row + earlier]
            target[row + own] = rest / factor[7 * own]
            own += 1


@kernel
def aim_joints(w: Workspace, island: int, span: float) -> float:
    """Ask for the speeds with which a drift leaves each joint's error as it is, as RATTLE does.

    Returns the greatest change of speed that this asks for.
    """
    islands, joints, worst = w.islands, w.joints, 0.0
    for k in range(islands.first_joint[island], islands.first_joint[island + 1]):
        joint = islands.joints[k]
        d = _frame(w, joints.first[joint], joint, 0, span)
        then, now = (
            _errors(d, _frame(w, joints.second[joint], joint, 12, span)),
            joints.error[joint],
        )
        x, y, z = sub(then[:3], get(now, 0))
        growth = x, y, z, then[3] - now[3], then[4] - now[4], then[5] - now[5]
        target_errors(w, joint, growth, -1.0 / span)
    for row in range(islands.first_row[island], islands.first_contact[island]):
        worst = max(worst, abs(w.rows.target[row]))
        w.rows.target[row] += rate(w, row, 0, w.bodies.velocity)
    return worst


@kernel
def find_wrench(w: Workspace, joint: int) -> None:
    """From the second kick: the force on the second body, and the torque about the anchor."""
    joints, b, total, row = w.joints, w.joints.second[joint], STILL, w.joints.row[joint]
    # The impulse of a short kick is mostly error, so it changes the wrench only by its share.
    span = max(w.departure.span[b], w.settings.step / 16)
    for k in range(6):
        if joints.locks[joint] >> k & 1:
            force = 2.0 * w.rows.impulse[row][0] / span
            total, row = along_six(total, force, get_six(w.rows.jacobian[row], 6)), row + 1
    s, axes = w.bodies.scale[b], w.bodies.axes[b]
    pull = scaled(total[:3], 1.0 / s[0])
    torque = out_of(axes, (total[3] / s[1], total[4] / s[2], total[5] / s[3]))
    arm = out_of(axes, get(joints.frames[joint], 21))
    kept, wrench = 1.0 - w.departure.span[b] / span, joints.wrench[joint]
    put_six(wrench, 0, along_six(pull + sub(torque, cross(arm, pull)), kept, get_six(wrench, 0)))


@kernel
def longest_stable(w: Workspace, joint: int) -> float:
    """The longest step in which a joint's bodies neither swing far nor start to quiver."""
    joints, bodies, b, longest = w.joints, w.bodies, w.joints.second[joint], inf
    pull = get(joints.wrench[joint], 0)
    for side in range(2):
        i = b if side else joints.first[joint]
        if i < bodies.moving:
            arm = get(joints.frames[joint], 12 * side + 9)
            x, y, z = times(arm, arm)
            across = sqrt(y + z), sqrt(z + x), sqrt(x + y)
            scale = get(bodies.scale[i], 1)
            quiver = sqrt(norm(pull) * max(times(across, times(scale, scale))))
            spin = spin_of(w, i, bodies.velocity[i])
            swing = norm(cross(spin, arm)) / max(norm(arm), w.shapes.inner[i])
            pace = max(quiver / STIFFEST, norm(spin) / WIDEST_SPIN, swing / WIDEST_SWING)
            longest = min(longest, 1.0 / pace) if pace > 0.0 else longest
    return longest


@kernel
def choose_joints(w: Workspace, island: int) -> None:
    """Begin a problem with an island's joints, which have no impulse yet and are not to move."""
    w.solver.count = 0
    for row in range(w.islands.first_row[island], w.islands.first_contact[island]):
        choose(w, row, 0.0)


@kernel
def choose(w: Workspace, row: int, target: float) -> None:
    w.solver.chosen[w.solver.count], w.rows.target[row] = row, target
    put(w.rows.impulse[row], 0, ZERO)
    w.solver.count += 1
