"""A start that overlaps within the rounding of its digits is moved; any other is refused."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.models.system.model import CompiledSystem
from cradle_sym.models.typed_start import rounding

x, y = dynamicsymbols("x y")
PLANE = (x.diff() ** 2 + y.diff() ** 2) / 2


def moved(model, q0, v0=None):
    problem = model.problem(q0, v0)
    assert [note.code for note in problem.notes] == ["start-moved"]
    return problem


@pytest.fixture(scope="module")
def dome():
    return cs.System([x, y], kinetic=PLANE, potential=y, contacts=cs.Contact(x**2 + y**2 - 1))


def unbuilt(system):
    """A model without its machine code, which a start does not need."""
    return CompiledSystem(system, "sequential", {})


@pytest.mark.parametrize(
    ("value", "half"),
    [(0.7071, 5e-5), (0.866, 5e-4), (7.071 * 0.01, 5e-6), (0.7, 0), (30, 0), (2**0.5, 0)],
)
def test_the_rounding_of_a_number(value, half):
    assert rounding(value) == approx(half, abs=0)
    assert rounding(np.radians(value)) == approx(np.radians(half), abs=0)


def test_every_point_of_a_dome_may_be_typed_to_four_decimals(dome):
    model, overlaps = unbuilt(dome), 0
    for angle in np.arange(1, 90):
        typed = np.round([np.sin(np.radians(angle)), np.cos(np.radians(angle))], 4)
        if typed @ typed < 1 - 1e-8:
            q, overlaps = moved(model, typed).q0, overlaps + 1
            assert q @ q == approx(1, abs=1e-14)
            assert q == approx(typed, abs=1e-4)
        else:
            assert not model.problem(typed, None).notes
    assert overlaps > 30


def test_a_short_number_stays_if_a_long_one_will_do(dome):
    assert moved(unbuilt(dome), [0.5, 0.866]).q0 == approx([0.5, 0.75**0.5], abs=1e-14)


@pytest.mark.parametrize("q0", [[0.7, 0.7], [0.7069, 0.7069], [0, 0.9999], [0, 0]])
def test_a_deeper_overlap_is_refused(dome, q0):
    with pytest.raises(cs.InputError, match="overlaps at contact 1"):
        unbuilt(dome).problem(q0, None)


def test_a_constraint_is_met_and_the_rates_turn_with_it():
    twice = [x**2 + y**2 - 1, 2 * (x**2 + y**2) - 2]
    for constraints in (twice[:1], twice):
        ring = unbuilt(cs.System([x, y], kinetic=PLANE, constraints=constraints))
        start = moved(ring, [0.8415, 0.5403], [-0.5403 * np.pi, 0.8415 * np.pi])
        assert [start.q0 @ start.q0, start.q0 @ start.v0] == approx([1, 0], abs=1e-11)
        assert "misses constraint" in start.notes[0]
    with pytest.raises(cs.InputError, match="velocities break"):
        ring.problem([0.8415, 0.5403], [-0.55, 0.8415])


def test_a_cube_on_its_edge_is_raised_onto_the_floor():
    cube, tilt = cs.RigidBody.box(1, [1, 1, 1]), Rotation.from_euler("x", 45, degrees=True)
    q, v = cube.state(position=[0.123, 0, 0.7071], orientation=tilt)
    assert moved(cube, q, v).q0 == approx([0.123, 0, 0.5**0.5, *q[3:]], abs=1e-14)
    with pytest.raises(cs.InputError, match="behind the plane"):
        cube.problem(*cube.state(position=[0, 0, 0.7069], orientation=tilt))


def test_only_the_deepest_of_several_corners_ends_on_the_floor():
    cube, tilt = cs.RigidBody.box(1, [0.24688] * 3), Rotation.from_rotvec([1e-5, 2e-5, 0])
    q = moved(cube, *cube.state(position=[0, 0, 0.1234], orientation=tilt)).q0
    assert q[2] + tilt.apply(cube.contact_points)[:, 2].min() == approx(0, abs=1e-14)


def test_a_typed_quaternion_is_turned():
    tilt = np.radians(10)
    cube = cs.RigidBody.box(1, [2, 2, 2], plane_point=[0, 0, -np.cos(tilt) - np.sin(tilt)])
    q = moved(cube, [0, 0, 0, 0.9962, 0.0872, 0, 0]).q0
    assert q[3:5] == approx([np.cos(tilt / 2), np.sin(tilt / 2)], abs=1e-12)


def test_a_ball_is_raised_onto_the_drum():
    drum = cs.Drum(ball=True, height=0.22226)
    q = drum.rest()
    q[-1] = 0.1111
    assert moved(drum, q).q0 == approx([*q[:-1], 0.11113], abs=1e-14)
    q[-1] = 0.1109
    with pytest.raises(cs.InputError, match="below the drum's head"):
        drum.problem(q, None)


def test_balls_typed_in_degrees_touch_and_the_run_says_so(tmp_path):
    """On equal strings, balls with a gap between them touch when they lean in by asin(gap / 2l)."""
    exact, path = np.arcsin(0.002 / (2 * 0.3)), tmp_path / "pair.toml"
    assert 0 < 0.191 - np.degrees(exact) < 5e-5
    text = "[cradle]\nballs = 2\nlength = 0.3\ngap = 0.002\n[start]\nangles = [{0}, -{0}]\n"
    path.write_text(text.format(0.191) + "[run]\nduration = 0.1\n")
    run = cs.load(path).run()
    assert run.q[0] == approx([exact, -exact], abs=1e-12)
    assert [warning.code for warning in run.warnings] == ["start-moved"]
    path.write_text(text.format(0.1912))
    with pytest.raises(cs.InputError, match="inside ball 2"):
        cs.load(path)
