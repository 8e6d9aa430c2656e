"""A box on a plane without friction."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import cradle_sym as cs

SIZE, G = np.array([0.3, 0.2, 0.1]), 9.81


def drop(orientation, duration=6, **options):
    box = cs.RigidBody.box(2, SIZE, **options)
    start = box.state(position=[0, 0, 0.5], orientation=orientation)
    return box, cs.simulate(box, *start, duration=duration)


def check_ends_flat_and_still(box, run):
    upright = abs(box.orientation(run.q[-1]).as_matrix()[2])
    assert np.sort(upright)[1] < 1e-9
    assert run.q[-1, 2] == pytest.approx(SIZE[upright.argmax()] / 2, abs=1e-10)
    assert abs(run.v[-1]).max() < 1e-7
    lowest = min(box.path(run, corner)[:, 2].min() for corner in box.contact_points)
    # An edge that slides is held to the error of a step, and min_gap must own up to that.
    assert min(lowest, run.min_gap) > -run.tolerance
    assert run.min_gap < lowest + 1e-11
    assert abs(run.energy.residual).max() < 1e-9 * run.energy.total[0]
    assert run.forces[-1].sum() == pytest.approx(2 * G)
    assert run.warnings == []


@pytest.mark.parametrize("contact", ["simultaneous", "sequential"])
@pytest.mark.parametrize("restitution", [0, 0.4, 0.8])
@pytest.mark.parametrize(("axis", "degrees"), [("x", 25), ("y", 50), ("x", 0), ("y", 0.01)])
def test_a_box_dropped_tilted_about_one_axis_comes_to_rest(axis, degrees, restitution, contact):
    tilted = Rotation.from_euler(axis, degrees, degrees=True)
    check_ends_flat_and_still(*drop(tilted, restitution=restitution, contact=contact))


@pytest.mark.parametrize("seed", range(10))
def test_so_does_one_dropped_anyhow(seed):
    check_ends_flat_and_still(*drop(Rotation.random(None, seed)))


def test_the_first_bounce_on_an_edge_is_that_of_the_textbook():
    angle, e = 0.3, 0.6
    _, run = drop(Rotation.from_euler("x", angle), restitution=e)
    arm = -0.1 * np.cos(angle) + 0.05 * np.sin(angle)
    speed = np.sqrt(2 * G * (0.5 - 0.1 * np.sin(angle) - 0.05 * np.cos(angle)))
    moment = 2 * (0.2**2 + 0.1**2) / 12
    impulse = (1 + e) * speed / (1 / 2 + arm**2 / moment)
    after = [0, 0, impulse / 2 - speed, impulse * arm / moment, 0, 0]
    np.testing.assert_allclose(run.impact_states["v_after"][0], after, atol=1e-8)


def test_a_box_slides_down_a_slope():
    slope = Rotation.from_euler("y", 0.4)
    box = cs.RigidBody.box(2, SIZE, plane_normal=slope.apply([0, 0, 3]))
    start = box.state(position=slope.apply([0, 0, 0.05]), orientation=slope)
    run = cs.simulate(box, *start, duration=2)
    np.testing.assert_allclose(run.v[-1, :3], slope.apply([2 * G * np.sin(0.4), 0, 0]), atol=1e-8)
    assert run.forces[-1].sum() == pytest.approx(2 * G * np.cos(0.4))


def test_a_growing_force_lifts_a_box_when_it_equals_the_weight():
    box = cs.RigidBody.box(2, SIZE, world_force=lambda t, q, v: [0, 0, 2 * G * t])
    run = cs.simulate(box, *box.state(position=[0, 0, 0.05]), duration=2)
    np.testing.assert_allclose(run.contacts["opened"], [1] * 4, atol=1e-7)
    assert run.q[-1, 2] == pytest.approx(0.05 + G / 6)
    assert abs(run.energy.residual).max() < 1e-8
