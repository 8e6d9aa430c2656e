"""Gaps against a search over directions, with support functions of its own. Nothing is compiled."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import cradle_sym as cs
from cradle_sym.models.world.assembly import assembly_of, layout_of
from cradle_sym.schedule import Schedule
from cradle_sym.world.driver import workspace_for
from cradle_sym.world.narrow import patches
from cradle_sym.world.narrow.patches import find_patch
from cradle_sym.world.stepping.motion import orient

POINTS = np.random.default_rng(1).uniform(-0.5, 0.5, (14, 3))
MAKERS = {
    "sphere": lambda **pose: cs.Sphere(0.4, **pose),
    "capsule": lambda **pose: cs.Capsule(0.25, 0.6, **pose),
    "cylinder": lambda **pose: cs.Cylinder(0.35, 0.8, **pose),
    "box": lambda **pose: cs.Box([0.9, 0.6, 0.8], **pose),
    "hull": lambda **pose: cs.Hull(POINTS, **pose),
}
PAIRS = list(combinations_with_replacement(MAKERS, 2))
DIRECTIONS = np.random.default_rng(2).normal(size=(4000, 3))


def reach(body, n):
    """How far a body extends along unit vectors."""
    d = n @ Rotation.from_quat(np.roll(body.quaternion, -1)).as_matrix()
    if body.shape == "hull":
        own = (d @ np.subtract(body.points, cs.Hull(body.points).position).T).max(axis=-1)
    elif body.shape == "box":
        own = abs(d) @ body.size / 2
    else:
        across = np.hypot(d[..., 0], d[..., 1]) if body.shape == "cylinder" else 1
        own = body.radius * across + getattr(body, "height", 0) / 2 * abs(d[..., 2])
    return own + n @ body.position


def separation(a, b, n):
    n = n / np.linalg.norm(n, axis=-1, keepdims=True)
    return -reach(a, n) - reach(b, -n)


def patch(a, b):
    world = cs.World([a, b])
    w, _ = workspace_for(
        assembly_of(world, layout_of(world), *world.state()), Schedule(0.0, np.zeros(1), 1e-10)
    )
    for i in range(2):
        orient(w, i)
    find_patch(w, 0, 1, 10.0)
    return w.patch.points[: w.patch.count], w.patch.normal


def assert_is_the_gap(a, b, search=False):
    """The signed distance is the greatest separation along any direction."""
    points, normal = patch(a, b)
    gap, found = points[:, 3].min(), separation(a, b, DIRECTIONS)
    assert gap == pytest.approx(separation(a, b, normal), abs=1e-6)
    assert found.max() < gap + 1e-6
    if search:
        start, options = DIRECTIONS[found.argmax()], {"xatol": 1e-7, "fatol": 1e-9}
        best = minimize(
            lambda n: -separation(a, b, n), start, method="Nelder-Mead", options=options
        )
        assert -best.fun < gap + 1e-6
    units = DIRECTIONS / np.linalg.norm(DIRECTIONS, axis=1, keepdims=True)
    for body, on in ((a, points[:, :3]), (b, points[:, :3] + points[:, 3:] * normal)):
        assert (on @ units.T - reach(body, units)).max() < 5e-3
    return points


@pytest.mark.parametrize("count", [2, pytest.param(10, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_random_poses(first, second, count):
    random = np.random.default_rng(count)
    for k in range(count):
        way = random.normal(size=3)
        turns = [Rotation.random(random_state=random) for _ in range(2)]
        a = MAKERS[first](position=[0, 0, 0], orientation=turns[0])
        b = MAKERS[second](
            position=way / np.linalg.norm(way) * (1.1, 0.62)[k % 2], orientation=turns[1]
        )
        assert_is_the_gap(*((a, b), (b, a))[k % 3 == 1], search=count > 2 and k < 2)


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_coincident_centres(first, second):
    a, b = (MAKERS[name](position=[1, 2, 3]) for name in (first, second))
    points, normal = patch(a, b)
    assert points[:, 3].min() == pytest.approx(separation(a, b, normal), abs=1e-6)
    assert separation(a, b, DIRECTIONS).max() < points[:, 3].min() + 1e-6


@pytest.mark.parametrize("gap", [-0.01, -1e-9, 0.0, 1e-9, 0.01])
@pytest.mark.parametrize(
    ("first", "second"), list(combinations_with_replacement(("cylinder", "box"), 2))
)
def test_face_on_face_has_four_points(first, second, gap):
    points = assert_is_the_gap(MAKERS[first](), MAKERS[second](position=[0.05, 0, 0.8 + gap]))
    assert points[:, 3] == pytest.approx([gap] * 4, abs=1e-9)


@pytest.mark.parametrize("gap", [-0.01, 0.0, 0.01])
@pytest.mark.parametrize(("name", "width"), [("capsule", 0.5), ("cylinder", 0.7), ("box", None)])
def test_parallel_edges_have_two_points(name, width, gap):
    if name == "box":
        turned = Rotation.from_euler("z", 45, degrees=True)
        a = cs.Box([1, 1, 1], orientation=turned)
        b = cs.Box([1, 1, 1], orientation=turned, position=[2**0.5 + max(gap, 1e-3), 0, 0.2])
    else:
        a, b = MAKERS[name](), MAKERS[name](position=[width + gap, 0, 0.2])
    points = assert_is_the_gap(a, b)
    nearest = points[points[:, 3] < points[:, 3].min() + 1e-6]
    assert np.ptp(nearest[:, 2]) > 0.39


CUBE = np.argwhere(np.ones((2, 2, 2))) - 0.5
TETRAHEDRON = CUBE[[0, 3, 5, 6]]  # it has an edge along each of two faces of the cube
SLIVER = POINTS * (1, 1, 0.02)


@pytest.fixture
def axes_alone(monkeypatch):
    monkeypatch.delattr(patches, "convex_gap")


def depth(a, b):
    """From the origin to the nearest face of the Minkowski difference, as Qhull builds it."""
    own, other = (
        Rotation.from_quat(np.roll(body.quaternion, -1)).apply(
            CUBE * body.size if body.shape == "box" else body.polytope.outline.corners
        )
        + body.position
        for body in (a, b)
    )
    return -ConvexHull((own[:, None] - other).reshape(-1, 3)).equations[:, 3].max()


@pytest.mark.usefixtures("axes_alone")
@pytest.mark.parametrize("count", [2, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("points", [POINTS, TETRAHEDRON, SLIVER], ids=["lump", "sharp", "sliver"])
def test_separating_axes_find_the_depth_of_polytopes(points, count):
    random = np.random.default_rng(count)
    for k in range(count):
        turns = Rotation.random(2, random_state=random)
        a = cs.Hull(points, position=[0, 0, 0], orientation=turns[0])
        pose = {"position": random.uniform(-0.1, 0.1, 3), "orientation": turns[1]}
        b = cs.Hull(points, **pose) if k % 2 else MAKERS["box"](**pose)
        assert patch(a, b)[0][:, 3].min() == pytest.approx(-depth(a, b), abs=1e-6)
        b = b.moved(patch(a, b)[1] * (depth(a, b) - 1e-3), None)
        assert assert_is_the_gap(a, b)[:, 3].min() == pytest.approx(-1e-3, abs=1e-6)


@pytest.mark.usefixtures("axes_alone")
@pytest.mark.parametrize("gap", [-0.01, -1e-9, 0.0, 1e-9, 0.01])
@pytest.mark.parametrize(
    ("lower", "upper", "angle", "count"),
    [
        (CUBE, CUBE, 0, 4),
        (CUBE, CUBE, 1e-9, 4),
        (CUBE, CUBE, 45, 4),
        (CUBE, TETRAHEDRON, 0, 2),
        (TETRAHEDRON, TETRAHEDRON, 0, 1),
    ],
    ids=["faces", "nearly", "turned", "edge on face", "crossed edges"],
)
def test_degenerate_poses_of_hulls(lower, upper, angle, count, gap):
    turn = Rotation.from_euler("z", angle, degrees=True)
    points = assert_is_the_gap(
        cs.Hull(lower), cs.Hull(upper, position=[0, 0, 1 + gap], orientation=turn)
    )
    assert points[points[:, 3] < gap + 1e-3, 3] == pytest.approx([gap] * count, abs=1e-9)


@pytest.mark.parametrize("gap", [-0.01, -1e-9, 0.0, 0.01])
def test_parallel_edges_of_hulls(gap):
    upper = cs.Hull(TETRAHEDRON * (1, 1, -1), position=[0, 0, 1 + gap])
    points = assert_is_the_gap(cs.Hull(TETRAHEDRON), upper)
    assert np.ptp(points[points[:, 3] < points[:, 3].min() + 1e-6, 0]) > 0.98


def test_hulls_with_many_edges_go_by_gjk_and_epa():
    ball = DIRECTIONS[:60] / np.linalg.norm(DIRECTIONS[:60], axis=1, keepdims=True)
    a, b = cs.Hull(ball), cs.Hull(ball, position=[1, 0.5, 1])
    assert patch(a, b)[0][:, 3].min() == pytest.approx(-depth(a, b), abs=1e-6)
