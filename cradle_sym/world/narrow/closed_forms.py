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
