"""Gaps that need no search. Each gives the gap, the normal, and the point on the first body."""

from math import inf, sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.narrow.supports import support
from cradle_sym.world.vectors import (
    Vector,
    add,
    along,
    clamp,
    cross,
    dot,
    get,
    into,
    norm,
    out_of,
    perpendicular,
    scaled,
    sub,
    unit,
)
from cradle_sym.world.workspace import CYLINDER, Workspace

Nearest = tuple[float, Vector, Vector]
PARALLEL = 1e-12  # the squared sine between two edges that give no axis
FLUSH = 3e-5  # of the size: more than a resting body sinks in
FACE_FIRST = 1e-6  # of the size: an axis must be so much better to replace an earlier one


@kernel
def to_plane(w: Workspace, a: int, plane: int) -> Nearest:
    normal = scaled(get(w.bodies.frame[plane], 6), -1.0)
    core = add(get(w.bodies.position[a], 0), support(w, a, normal))
    point = along(core, w.shapes.radius[a], normal)
    return dot(sub(get(w.bodies.position[plane], 0), point), normal), normal, point


@kernel
def between_rounds(w: Workspace, a: int, b: int) -> Nearest:
    """Spheres and capsules, whose cores are segments."""
    bodies, shapes = w.bodies, w.shapes
    u, v = get(bodies.frame[a], 6), get(bodies.frame[b], 6)
    reach_a, reach_b = shapes.half[a][2], shapes.half[b][2]
    offset = sub(get(bodies.position[b], 0), get(bodies.position[a], 0))
    across, cosine = cross(u, v), dot(u, v)
    sine2, s = dot(across, across), 0.0
    if sine2 > 1e-24:
        s = clamp(dot(cross(offset, v), across) / sine2, -reach_a, reach_a)
    t = clamp(s * cosine - dot(offset, v), -reach_b, reach_b)
    s = clamp(t * cosine + dot(offset, u), -reach_a, reach_a)
    between = along(along(offset, t, v), -s, u)
    distance = norm(between)
    if distance > 1e-12 * shapes.outer[a]:
        normal = scaled(between, 1.0 / distance)
    elif sine2 > 1e-24:
        normal = scaled(across, 1.0 / sqrt(sine2))
    else:
        normal = perpendicular(u)
    point = along(along(get(bodies.position[a], 0), s, u), shapes.radius[a], normal)
    return distance - shapes.radius[a] - shapes.radius[b], normal, point


@kernel
def sphere_to_solid(w: Workspace, a: int, b: int) -> Nearest:
    """To a box or a cylinder. A cylinder is a box in the plane through its axis and the sphere."""
    frame, centre = w.bodies.frame[b], get(w.bodies.position[a], 0)
    c, half = into(frame, sub(centre, get(w.bodies.position[b], 0))), get(w.shapes.half[b], 0)
    cosine, sine = 1.0, 0.0
    if w.shapes.kind[b] == CYLINDER:
        radial = sqrt(c[0] * c[0] + c[1] * c[1])
        if radial > 0.0:
            cosine, sine = c[0] / radial, c[1] / radial
        c, half = (radial, 0.0, c[2]), (half[0], inf, half[2])
    x, y, z = abs(c[0]) - half[0], abs(c[1]) - half[1], abs(c[2]) - half[2]
    distance = max(x, y, z)
    if distance > 0.0:
        out = max(x, 0.0), max(y, 0.0), max(z, 0.0)
        distance = norm(out)
        x, y, z = scaled(out, 1.0 / distance)
    else:
        x, y, z = unit(2 if z == distance else 0 if x == distance else 1)
    x, y, z = x if c[0] < 0.0 else -x, y if c[1] < 0.0 else -y, z if c[2] < 0.0 else -z
    normal = out_of(frame, (cosine * x, sine * x + y, z))
    return distance - w.shapes.radius[a], normal, along(centre, w.shapes.radius[a], normal)


@kernel
def separating_axis(w: Workspace, a: int, b: int, margin: float) -> tuple[float, Vector]:
    """Of two boxes' fifteen axes, that on which they lie farthest apart, and by how much."""
    frame_a, frame_b = w.bodies.frame[a], w.bodies.frame[b]
    half_a, half_b = get(w.shapes.half[a], 0), get(w.shapes.half[b], 0)
    offset = sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0))
    best, normal = -inf, offset
    slack = FACE_FIRST * min(w.shapes.inner[a], w.shapes.inner[b])
    for k in range(15):
        if k < 6:
            axis = get(frame_a, 3 * k) if k < 3 else get(frame_b, 3 * k - 9)
        else:
            axis = cross(get(frame_a, 3 * (k // 3 - 2)), get(frame_b, 3 * (k % 3)))
            if dot(axis, axis) < PARALLEL:
                continue
            axis = scaled(axis, 1.0 / norm(axis))
        apart = dot(offset, axis)
        gap = abs(apart) - _width(into(frame_a, axis), half_a) - _width(into(frame_b, axis), half_b)
        if gap > best + slack:
            best, normal = gap, axis if apart >= 0.0 else scaled(axis, -1.0)
            if gap > margin:
                break
    return best, normal


@kernel
def glides_past(w: Workspace, a: int, b: int, normal: Vector) -> bool:
    """Whether two boxes are flush across the normal, and stay so, as at a seam in a floor."""
    frame_a, frame_b = w.bodies.frame[a], w.bodies.frame[b]
    half_a, half_b = get(w.shapes.half[a], 0), get(w.shapes.half[b], 0)
    offset = sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0))
    way = scaled(sub(get(w.bodies.linear[b], 0), get(w.bodies.linear[a], 0)), w.settings.step)
    flush = FLUSH * min(w.shapes.outer[a], w.shapes.outer[b])
    for k in range(6):
        axis = get(frame_a, 3 * k) if k < 3 else get(frame_b, 3 * k - 9)
        if abs(dot(axis, normal)) < 0.1:
            widths = _width(into(frame_a, axis), half_a) + _width(into(frame_b, axis), half_b)
            if min(abs(dot(offset, axis)), abs(dot(add(offset, way), axis))) > widths - flush:
                return abs(dot(offset, axis)) < widths + flush
    return False


@kernel
def _width(d: Vector, half: Vector) -> float:
    return abs(d[0]) * half[0] + abs(d[1]) * half[1] + abs(d[2]) * half[2]
