"""The rows of contacts, and what any row can tell."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats, Table
from cradle_sym.world.formulas import contact_row
from cradle_sym.world.vectors import (
    STILL,
    Six,
    Vector,
    cross,
    dot_six,
    get,
    get_six,
    into,
    perpendicular,
    put,
    put_six,
    scaled,
    sub,
)
from cradle_sym.world.workspace import POINTS, Workspace

TOUCH = 1e-7  # of the size: a narrower gap is none


@kernel
def body_row(w: Workspace, i: int, direction: Vector, arm: Vector) -> Six:
    """The arm is in the principal axes."""
    if i >= w.bodies.moving:
        return STILL
    return contact_row(direction, into(w.bodies.axes[i], direction), arm, w.bodies.scale[i])


@kernel
def arm_to(w: Workspace, i: int, place: Vector) -> Vector:
    return into(w.bodies.axes[i], sub(place, get(w.bodies.position[i], 0)))


@kernel
def product(a: Floats, at: int, b: Floats, other: int) -> float:
    """Of two rows of twelve entries."""
    first = dot_six(get_six(a, at), get_six(b, other))
    return first + dot_six(get_six(a, at + 6), get_six(b, other + 6))


@kernel
def add_contact_rows(w: Workspace, pair: int, row: int) -> int:
    """Returns the next free row."""
    rows, manifolds = w.rows, w.manifolds
    a, b, slot = w.pairs.first[pair], w.pairs.second[pair], w.pairs.slot[pair]
    normal, friction = (
        get(manifolds.normal[slot], 0),
        min(w.shapes.friction[a], w.shapes.friction[b]),
    )
    across = perpendicular(normal)
    directions = normal, across, cross(normal, across)
    for point in range(POINTS * slot, POINTS * slot + manifolds.count[slot]):
        if manifolds.gap[point] > manifolds.margin[slot]:
            continue
        rows.first[row], rows.second[row], rows.point[row] = a, b, point
        rows.friction[row], place = friction, get(manifolds.place[point], 0)
        j, arm_a, arm_b = rows.jacobian[row], arm_to(w, a, place), arm_to(w, b, place)
        for axis in range(3):
            put_six(j, 12 * axis, body_row(w, a, scaled(directions[axis], -1.0), arm_a))
            put_six(j, 12 * axis + 6, body_row(w, b, directions[axis], arm_b))
        put(rows.tangents[row], 0, directions[1])
        put(rows.tangents[row], 3, directions[2])
        rows.normal_mass[row] = 1.0 / product(j, 0, j, 0)
        rows.tangent_mass[row] = 1.0 / max(product(j, 12, j, 12), product(j, 24, j, 24))
        row += 1
    return row


@kernel
def rate(w: Workspace, row: int, axis: int, velocity: Table) -> float:
    """How fast the bodies part along one of a row's directions."""
    j, a, b = w.rows.jacobian[row], velocity[w.rows.first[row]], velocity[w.rows.second[row]]
    first = dot_six(get_six(j, 12 * axis), get_six(a, 0))
    return first + dot_six(get_six(j, 12 * axis + 6), get_six(b, 0))


@kernel
def work_of(w: Workspace, row: int) -> tuple[float, float, float]:
    """Of its latest solve: the work of the push and of friction, and the speed at `previous`."""
    return get(w.rows.impulse[row], 4)


@kernel
def mover_of(w: Workspace, row: int) -> int:
    """One of its bodies that moves."""
    return min(w.rows.first[row], w.rows.second[row])


@kernel
def size_of(w: Workspace, row: int) -> float:
    return min(w.shapes.outer[w.rows.first[row]], w.shapes.outer[w.rows.second[row]])


@kernel
def touches(w: Workspace, row: int) -> bool:
    return w.manifolds.gap[w.rows.point[row]] <= TOUCH * size_of(w, row)


@kernel
def restitution_of(w: Workspace, row: int) -> float:
    return min(w.shapes.restitution[w.rows.first[row]], w.shapes.restitution[w.rows.second[row]])
