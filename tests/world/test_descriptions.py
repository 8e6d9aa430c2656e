"""Bodies, worlds and their files, short of running them."""

import pickle
from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import cradle_sym as cs
from cradle_sym.figures.animation.raster import Raster
from cradle_sym.lab.controls import changed, controls
from cradle_sym.lab.drafts import FileDraft
from cradle_sym.models.polyhedra import hull_of
from cradle_sym.scenario.loader import new_scenario
from cradle_sym.scenario.template import template
from cradle_sym.world import linkage

CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
BALL = cs.Sphere(0.1, name="ball")


def test_a_hull_of_a_box_has_its_mass_centre_and_inertia():
    box, turn = cs.Box([3, 2, 1]), Rotation.from_rotvec([0.3, 0.5, 0.7]).as_matrix()
    inside = [[1, 0.5, 0.2], [1.2, 0.1, 0.3]]
    hull = cs.Hull(np.vstack((CORNERS * box.size, inside)) @ turn.T + (5, 6, 7))
    assert (hull.mass, *hull.position) == pytest.approx((6000, 5, 6, 7))
    assert hull.inertia == pytest.approx(turn @ box.inertia @ turn.T)


def test_a_capsule_has_the_inertia_of_its_points():
    cells = (np.argwhere(np.ones((60, 60, 150))) + 0.5) / 30 - (1, 1, 2.5)
    x, y, z = cells[np.hypot(np.hypot(*cells.T[:2]), (abs(cells[:, 2]) - 1.5).clip(0)) < 1].T
    capsule = cs.Capsule(1, 3, density=30**3)
    assert capsule.mass == pytest.approx(len(x), rel=3e-3)
    assert capsule.inertia.diagonal()[1:] == pytest.approx([x @ x + z @ z, x @ x + y @ y], rel=6e-3)


def test_the_state_has_the_moving_bodies_in_order():
    turn = Rotation.from_euler("z", 90, degrees=True)
    box = cs.Box([1, 1, 1], position=[1, 2, 3], orientation=turn, angular_velocity=[4, 5, 6])
    world = cs.World([cs.Plane(), box, cs.Box([1, 1, 1], fixed=True), BALL])
    q, v = world.state()
    assert q == pytest.approx([1, 2, 3, 0.5**0.5, 0, 0, 0.5**0.5, 0, 0, 0, 1, 0, 0, 0])
    assert v.tolist() == [0, 0, 0, 4, 5, 6] + [0] * 6
    assert [one.name for one in world.coordinates[::7]] == ["box2_x", "ball_x"]
    assert pickle.loads(pickle.dumps(world)) == world


def torn():
    world = cs.World([BALL], [cs.Joint("ball", "ball", anchor=[0, 0, 1])])
    world.problem([1, 0, 0, 1, 0, 0, 0], None)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: cs.Hull(CORNERS * (1, 1, 0), name="lid"), "hull 'lid': points lie in one plane"),
        (lambda: cs.Sphere(-1), "radius is -1 m"),
        (lambda: cs.Box(1), "three edges"),
        (lambda: cs.Sphere(1, mass=1, density=1), "Keep one"),
        (lambda: cs.Sphere(1, postion=[0, 0, 0]), "Did you mean position"),
        (lambda: cs.Sphere(1, fixed=True, velocity=[1, 0, 0]), "but the body is fixed"),
        (lambda: cs.Sphere(1, world_force=lambda t, q, v: 0), "loads are constant"),
        (lambda: cs.Sphere(1, orientation=[0, 0, 0, 2]), r"orientation is \[0.0, 0.0, 0.0, 2.0\]"),
        (lambda: cs.Plane(mass=1), "a plane has no 'mass'"),
        (lambda: cs.Joint("hinge", "ball", anchor=[0, 0, 0]), "axis is missing"),
        (lambda: cs.World([BALL], [cs.Joint("ball", "bal", anchor=[0, 0, 0])]), "'bal'.*mean ball"),
        (lambda: cs.World([cs.Plane()]), "none that moves"),
        (lambda: cs.World([BALL, BALL]), "more than one named 'ball'"),
        (lambda: cs.World([BALL] * 50_001), "50,001 bodies, but the limit is 50,000"),
        (lambda: cs.World([BALL], broad_phase="octree"), "sweep, tree or grid"),
        (lambda: cs.World([BALL]).problem([0, 0, 0], None), "needs 7"),
        (torn, "tears joint 1"),
    ],
)
def test_a_mistake_is_refused(make, words):
    with pytest.raises(cs.InputError, match=words):
        make()


def test_a_formula_with_a_new_symbol_is_refused(monkeypatch):
    monkeypatch.setattr(linkage, "function_of", lambda *_: lambda wind: 0)
    with pytest.raises(cs.InputError, match="rigid_motion.py has made acceleration take wind"):
        cs.World([BALL]).state()


FILE = """\
[world]
gravity = [0, "-100 cm/s^2", 0]
[[body]]
shape = "box"
name = "brick"
size = ["20 cm", "10 cm", "5 cm"]
orientation = {axis = [0, 0, 1], angle = "90 deg"}
repeat = [2, 1, 2]
[[joint]]
kind = "hinge"
first = "brick4"
anchor = [0, 0, "1 m"]
axis = [0, 2, 0]
"""


def load(tmp_path, text):
    (tmp_path / "w.toml").write_text(text, "utf-8")
    return cs.load(tmp_path / "w.toml")


def test_a_file_repeats_a_body_side_by_side(tmp_path):
    scenario = load(tmp_path, FILE)
    places = [[0, 0, 0], [0.1, 0, 0], [0, 0, 0.05], [0.1, 0, 0.05]]
    assert scenario.q0.reshape(-1, 7)[:, :3] == pytest.approx(np.array(places))
    assert scenario.model.gravity == (0, -1, 0)
    assert scenario.model.joints == (cs.Joint("hinge", "brick4", anchor=[0, 0, 1], axis=[0, 1, 0]),)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"box"', '"cube"', "line 4: shape is 'cube'"),
        ('"5 cm"', '"5 kg"', "line 6: size"),
        ('"5 cm"', "-1", "line 6: box 'brick': size"),
        ("repeat", "repeet", "line 8: .*Did you mean repeat"),
        ("[2, 1, 2]", "[900, 900, 900]", "line 8: repeat gives 729,000,000 bodies"),
        ("[2, 1, 2]", "[2, 0.5, 2]", "line 8: repeat is 0.5"),
        ('"brick4"', '"brick5"', "joint 1 names 'brick5'"),
        ("anchor", "#", "line 9: .*Add anchor"),
        ("[[body]]", "[body]", "double brackets"),
        ("[[joint]]", "[[joints]]", "Did you mean joint"),
        ('[world]\ngravity = [0, "-100 cm/s^2", 0]', "", r"has no \[world\]"),
    ],
)
def test_a_mistake_in_a_file_has_its_line(tmp_path, old, new, words):
    with pytest.raises(cs.InputError, match=words):
        load(tmp_path, FILE.replace(old, new))


def test_a_small_solid_shows_in_front_of_a_large_one_and_not_behind_it():
    raster = Raster(60, 60)
    raster.add(0, 5.0, np.array([22.0, 20, 30]), np.eye(3))
    raster.add(1, hull_of(40 * CORNERS), np.array([0.0, 30, 30]), np.eye(3))
    raster.add(2, 5.0, np.array([10.0, 40, 30]), np.eye(3))
    areas = np.bincount(raster.solid.ravel() + 1, minlength=4)[1:]
    assert areas == pytest.approx([np.pi * 25, 1600 - np.pi * 25, 0], rel=0.15)


STACK = """\
[world]
[[body]]
shape = "plane"
[[body]]
shape = "box"
name = "Brick"
size = [0.2, 0.2, 0.1]
density = 500
position = [0, 0, 0.1]
repeat = [1, 1, 3]
[[body]]
shape = "sphere"
radius = 0.1
position = [1, 0, 1]
"""


def test_a_key_reaches_all_the_copies_of_an_entry_or_one_of_them(tmp_path):
    changes = {"Brick.size": "20 cm,20 cm,20 cm", "Brick.mass": 2.0, "Brick2.mass": "3000 g"}
    changes |= {"sphere5.vx": "36 km/h", "sphere5.omega_z": 2.0, "plane1.friction": 0.1}
    scenario = load(tmp_path, STACK).with_keys(changes)
    assert [body.mass for body in scenario.model.bodies[1:4]] == [2, 3, 2]
    assert scenario.q0[2::7] == pytest.approx([0.1, 0.3, 0.5, 1])
    assert scenario.v0[-6:] == pytest.approx([10, 0, 0, 0, 0, 2])
    assert scenario.model.bodies[0].friction == 0.1
    assert scenario.with_keys({"friction": 0.2}).model.bodies == scenario.model.bodies
    assert (scenario.key("Brick2.z").name, scenario.key("Brick2.z").unit) == ("Brick2.z", "m")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"Brik.mass": 1}, "no body of that name. Did you mean Brick"),
        ({"Brick.radius": 1}, "a box has no 'radius'"),
        ({"plane1.x": 1}, "a plane has no 'x'"),
        ({"sphere5.radius": -1}, "radius is -1 m"),
        ({"Brick.mass": 1, "Brick.density": 1}, "Keep one"),
        ({"sphere5.z": 0}, "sphere 'sphere5' and plane 'plane1' overlap by 0.1 m"),
        ({"Brick2.z": 0.12}, "box 'Brick1' and box 'Brick2' overlap by 0.08 m"),
    ],
)
def test_a_mistake_in_the_key_of_a_body_is_refused_before_any_run(tmp_path, changes, words):
    with pytest.raises(cs.InputError, match=words):
        load(tmp_path, STACK).with_keys(changes)


def test_a_changed_body_keeps_the_rest_of_the_start():
    world = cs.World([BALL, cs.Sphere(0.1, position=[1, 0, 0])])
    q, v = world.state()
    q[1], v[6] = 5, 7
    other = world.with_parameters(**{"ball.z": 2, "ball.radius": 0.2})
    q, v = world.start_for(other, q, v)
    assert (other.bodies[0].radius, *q[:3], v[6]) == (0.2, 0, 5, 2, 7)


def test_a_new_file_has_what_flags_set_in_a_body(tmp_path):
    text = template(new_scenario("world", {"ball.mass": "2", "ball.vz": "1"}))
    ball = load(tmp_path, text).model.bodies[-1]
    assert (ball.mass, ball.given["velocity"]) == (2, (3, 0, 1))


def test_the_lab_has_sliders_for_a_body():
    groups = {group["table"]: group["controls"] for group in controls(FileDraft(STACK, None))}
    assert all(one["range"] for one in groups["sphere5"] if one["id"].endswith(("mass", "vx")))
    text = changed(FileDraft(STACK, None), "Brick.mass", "4")
    assert "density" not in text
    assert FileDraft(text, None).scenario.model.bodies[2].mass == 4
