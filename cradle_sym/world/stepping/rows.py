"""The rows of contacts, and what any row can tell."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats, Table
from cradle_sym.world.formulas import contact_row
from cradle_sym.world.vectors import (
    STILL,
    Six,
    Vector,
    add,
    cross,
    dot_six,
    get,
    get_six,
    into,
    perpendicular,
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
def add_contact_rows(w: Workspace, pair: int, row: int) -> None:
    rows, manifolds, bodies = w.rows, w.manifolds, w.bodies
    a, b, slot = w.pairs.first[pair], w.pairs.second[pair], w.pairs.slot[pair]
    normal = get(manifolds.normal[slot], 0)
    across = perpendicular(normal)
    onward, friction = cross(normal, across), min(w.shapes.friction[a], w.shapes.friction[b])
    own = _directions(w, a, scaled(normal, -1.0), scaled(across, -1.0), scaled(onward, -1.0))
    other = _directions(w, b, normal, across, onward)
    for point in range(POINTS * slot, POINTS * slot + manifolds.count[slot]):
        if manifolds.gap[point] > manifolds.margin[slot]:
            continue
        rows.first[row], rows.second[row], rows.point[row] = a, b, point
        rows.friction[row], place, j = friction, get(manifolds.place[point], 0), rows.jacobian[row]
        first = _put_side(j, 0, own, arm_to(w, a, place), bodies.scale[a])
        n, x, y = add(first, _put_side(j, 6, other, arm_to(w, b, place), bodies.scale[b]))
        put_six(rows.tangents[row], 0, across + onward)
        rows.normal_mass[row], rows.tangent_mass[row] = 1.0 / n, 1.0 / max(x, y)
        row += 1


@kernel
def _directions(w: Workspace, i: int, n: Vector, x: Vector, y: Vector) -> tuple[Vector, ...]:
    """Each in the world's axes and in the body's."""
    axes = w.bodies.axes[i]
    return n, into(axes, n), x, into(axes, x), y, into(axes, y)


@kernel
def _put_side(j: Floats, at: int, d: tuple[Vector, ...], arm: Vector, scale: Floats) -> Vector:
    """One body's half of a contact's three rows. Returns their squared lengths."""
    s = scale[0], scale[1], scale[2], scale[3]
    n, x = contact_row(d[0], d[1], arm, s), contact_row(d[2], d[3], arm, s)
    y = contact_row(d[4], d[5], arm, s)
    put_six(j, at, n)
    put_six(j, at + 12, x)
    put_six(j, at + 24, y)
    return dot_six(n, n), dot_six(x, x), dot_six(y, y)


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
