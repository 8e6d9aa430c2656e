"""The Minkowski difference of two cores, as GJK and EPA see it: by vertices and triangles."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Table
from cradle_sym.world.narrow.supports import support
from cradle_sym.world.vectors import Vector, along, clamp, cross, dot, get, put, scaled, sub
from cradle_sym.world.workspace import Workspace


@kernel
def add_vertex(w: Workspace, a: int, b: int, direction: Vector, k: int) -> Vector:
    """Make vertex k the farthest in a direction."""
    on_a, on_b = support(w, a, direction), support(w, b, scaled(direction, -1.0))
    offset = sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0))
    vertex = sub(sub(on_a, on_b), offset)
    put(w.patch.vertices[k], 0, vertex)
    put(w.patch.vertices[k], 3, on_a)
    return vertex


@kernel
def nearest_on_triangle(
    vertices: Table, i: int, j: int, k: int, to: Vector
) -> tuple[Vector, Vector]:
    """The way from a point to a triangle, which may be degenerate, and where that is on body a."""
    p, q, r = (
        sub(get(vertices[i], 0), to),
        sub(get(vertices[j], 0), to),
        sub(get(vertices[k], 0), to),
    )
    e, f = sub(q, p), sub(r, p)
    normal = cross(e, f)
    area = dot(normal, normal)
    s, t = dot(cross(f, p), normal), dot(cross(p, e), normal)
    if area > 1e-24 * dot(e, e) * dot(f, f) and s >= 0.0 and t >= 0.0 and s + t <= area:
        s, t = s / area, t / area
        way = scaled(normal, dot(p, normal) / area)
    else:
        (s, way), t = _on_segment(p, q), 0.0
        share, other = _on_segment(p, r)
        if dot(other, other) < dot(way, way):
            s, t, way = 0.0, share, other
        share, other = _on_segment(q, r)
        if dot(other, other) < dot(way, way):
            s, t, way = 1.0 - share, share, other
    on_a = along(scaled(get(vertices[i], 3), 1.0 - s - t), s, get(vertices[j], 3))
    return way, along(on_a, t, get(vertices[k], 3))


@kernel
def _on_segment(p: Vector, q: Vector) -> tuple[float, Vector]:
    edge = sub(q, p)
    length = dot(edge, edge)
    share = clamp(-dot(p, edge) / length, 0.0, 1.0) if length > 0.0 else 0.0
    return share, along(p, share, edge)
