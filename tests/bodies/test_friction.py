"""A body that slides, rolls and tips on its plane, against closed forms and what it conserves."""

from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import cradle_sym as cs

G, RADIUS = 9.81, 0.1
TOP = Path(__file__).parents[2] / "examples/bodies/tippe_top.toml"


def ball(**others):
    moments = [0.4 * 2 * RADIUS**2] * 3
    return cs.RigidBody(2, moments, contact_points=[[0, 0, 0]], contact_radius=RADIUS, **others)


def on_slope(body, degrees, height, duration=1, **start):
    """The run, with the velocities along the slope's own axes. Its x points downhill."""
    slope = Rotation.from_euler("y", degrees, degrees=True)
    body = body.with_parameters(plane_normal=slope.apply([0, 0, 1]))
    start = body.state(position=slope.apply([0, 0, height]), orientation=slope, **start)
    run = cs.simulate(body, *start, duration=duration)
    assert np.abs(run.energy.residual).max() < 1e-7 and not run.warnings
    return run, slope.inv().apply(run.v[:, :3])


def test_a_sliding_sphere_rolls_at_five_sevenths_of_its_speed():
    heading = np.array([0.6, -0.8, 0])
    run, velocity = on_slope(ball(friction=0.2), 0, RADIUS, velocity=2 * heading)
    assert run.sticking["stuck"] == pytest.approx([0.29124800], abs=1e-8)
    assert velocity[-1] == pytest.approx(10 / 7 * heading, abs=1e-9)
    assert run.friction_forces[5, 0] == pytest.approx(-0.2 * 2 * G * heading[:2])
    assert run.energy.lost_to_friction[-1] == pytest.approx(2 / 7 * run.energy.kinetic[0])


@pytest.mark.parametrize("friction", [0.17, 0.16])  # on either side of 2/7 tan 30°
def test_a_sphere_rolls_down_a_slope_if_the_friction_suffices(friction):
    run, velocity = on_slope(ball(friction=friction), 30, RADIUS)
    rolls, sliding = friction > 0.165, G * (0.5 - friction * np.sqrt(0.75))
    assert velocity[-1] == pytest.approx([5 / 7 * G / 2 if rolls else sliding, 0, 0], abs=1e-8)
    assert (run.energy.lost_to_friction[-1] < 1e-9) == rolls


@pytest.mark.parametrize(
    "coefficients", [{"friction": 0.7}, {"friction": 0.3, "static_friction": 0.6}]
)
def test_a_box_holds_on_a_slope_without_creep(coefficients):
    run, _ = on_slope(cs.RigidBody.box(2, [0.3, 0.2, 0.1], **coefficients), 30, 0.05, duration=100)
    assert np.ptp(run.q, axis=0).max() < 1e-12
    assert run.friction_forces[-1].sum(axis=0) == pytest.approx([-G, 0], abs=1e-8)
    assert (np.linalg.norm(run.friction_forces, axis=2) <= run.friction_limits + 1e-9).all()


@pytest.mark.parametrize("static", [None, 0.55])
def test_a_box_slides_down_a_slope(static):
    box = cs.RigidBody.box(2, [0.3, 0.2, 0.1], friction=0.3, static_friction=static)
    run, velocity = on_slope(box, 30, 0.05)
    assert velocity[-1] == pytest.approx([2.35628724, 0, 0], abs=1e-8)
    assert np.abs(run.v[:, 3:]).max() < 1e-9


def test_a_tall_box_tips_about_its_lower_edge():
    run, _ = on_slope(cs.RigidBody.box(2, [0.1, 0.2, 0.4], friction=1), 20, 0.2, duration=0.3)
    arm, lean = np.hypot(0.05, 0.2), np.radians(20) - np.arctan(0.25)

    def falling(t, y):
        return y[1], 3 * G / (4 * arm) * np.sin(y[0])

    rate = solve_ivp(falling, (0, 0.3), [lean, 0], rtol=1e-12, atol=1e-12).y[1, -1]
    assert run.v[-1, 3:] == pytest.approx([0, rate, 0], abs=1e-8)
    assert np.ptp(run.model.path(run, [0.05, 0.1, -0.2]), axis=0).max() < 1e-9


def test_a_spinning_box_stops():
    box = cs.RigidBody.box(2, [0.3, 0.2, 0.1], friction=0.4)
    run, _ = on_slope(box, 0, 0.05, angular_velocity=[0, 0, 20])
    braking = 0.4 * G * np.hypot(0.15, 0.1) / ((0.3**2 + 0.2**2) / 12)
    assert run.v[:, 5] == pytest.approx(np.maximum(20 - braking * run.t, 0), abs=1e-7)
    assert run.sticking["stuck"] == pytest.approx([20 / braking] * 4, abs=1e-8)


@pytest.mark.parametrize(("friction", "grips"), [(0.5, True), (0.05, False)])
def test_an_oblique_bounce_with_spin(friction, grips):
    body = ball(friction=friction, restitution=0.7, gravity=0)
    velocity, spin = np.array([2, 0.5, -3]), np.array([10, -15, 4])
    start = body.state(position=[0, 0, 0.4], velocity=velocity, angular_velocity=spin)
    run = cs.simulate(body, *start, duration=0.2)
    arm = np.array([0, 0, -RADIUS])
    slip = (velocity + np.cross(spin, arm)) * [1, 1, 0]
    push = -2 / 7 * slip if grips else -friction * 1.7 * 3 * slip / np.linalg.norm(slip)
    assert run.v[-1, :3] == pytest.approx(velocity + push + [0, 0, 1.7 * 3], abs=1e-8)
    after = body.orientation(run.q[-1]).apply(run.v[-1, 3:])
    assert after == pytest.approx(spin + np.cross(arm, push) / (0.4 * RADIUS**2), abs=1e-7)
    assert abs(run.energy.residual[-1]) < 1e-8


def test_an_off_centre_sphere_rocks_as_a_rolling_pendulum_does():
    body = ball(friction=5).with_parameters(contact_points=[[0, 0, 0.03]])
    start = body.state(
        position=[0, 0, RADIUS - 0.03 * np.cos(1)], orientation=Rotation.from_euler("y", 1)
    )
    run = cs.simulate(body, *start, duration=2)
    angle = body.orientation(run).as_rotvec()[:, 1]
    centre = body.path(run, [0, 0, 0.03])
    assert centre[:, 0] - centre[0, 0] == pytest.approx(RADIUS * (angle - 1), abs=1e-8)
    about_contact = 0.4 * RADIUS**2 + RADIUS**2 + 0.03**2 - 2 * RADIUS * 0.03 * np.cos(angle)
    drop = 0.03 * (np.cos(angle) - np.cos(1))
    assert about_contact * run.v[:, 4] ** 2 / 2 == pytest.approx(G * drop, abs=1e-9)


@pytest.mark.slow
def test_the_tippe_top_turns_over_and_keeps_jelletts_integral():
    scenario = cs.load(TOP)
    top, run = scenario.model, scenario.run()
    turn, stem_lands = top.orientation(run), run.impacts["t"][run.impacts["contact"] == 1][0]
    arm = turn.apply(top.contact_points[0]) - [0, 0, top.radii[0]]
    jellett = np.sum(top.angular_momentum(run) * arm, axis=1)[run.t < stem_lands]
    assert jellett == pytest.approx(jellett[0], rel=1e-7)
    upright = turn.apply([0, 0, 1])[:, 2]
    assert upright[0] > 0.98 and upright[-1] < -0.95
    assert stem_lands > 2 and run.forces[-1, 0] == 0 < run.forces[-1, 1]
    assert np.diff(run.energy.total).max() < 1e-9 * run.energy.total[0]
    assert np.abs(run.energy.residual).max() < 1e-7 * run.energy.total[0]


@pytest.mark.slow
@pytest.mark.parametrize("contact", ["simultaneous", "sequential"])
@pytest.mark.parametrize("seed", range(3))
def test_a_tossed_box_comes_to_rest_on_a_face(seed, contact):
    rng = np.random.default_rng(seed)
    surface = {"friction": rng.uniform(0.1, 0.9), "restitution": rng.uniform(0, 0.6)}
    box = cs.RigidBody.box(2, [0.3, 0.2, 0.1], contact=contact, **surface)
    start = box.state(
        position=[0, 0, 0.5],
        orientation=Rotation.random(None, seed),
        velocity=rng.normal(0, 1, 3),
        angular_velocity=rng.normal(0, 5, 3),
    )
    run = cs.simulate(box, *start, duration=5)
    assert np.abs(run.v[-1]).max() < 1e-9 and run.min_gap > -1e-9
    assert run.forces[-1].sum() == pytest.approx(2 * G)
    assert np.diff(run.energy.total).max() < 1e-8 * run.energy.total[0]
    assert np.abs(run.energy.residual).max() < 1e-7 * run.energy.total[0]


def test_spheres_are_drawn_to_scale_and_touch_the_plane():
    body = ball().with_parameters(contact_points=[[0, 0, 0], [0, 0, 0.15]], contact_radius=[0.1, 0])
    solid, _ = body.shapes(np.zeros(1), body.state()[0][np.newaxis])
    corners = solid.outline.corners
    assert np.ptp(corners, axis=0) == pytest.approx([0.2, 0.2, 0.25], rel=0.01)
    assert solid.points.tolist() == [[0, 0, 0.15]]


def test_without_friction_there_is_no_place_of_friction():
    body = ball(friction=0, static_friction=0)
    assert not body.problem(*body.state(position=[0, 0, 1])).frictions
    assert not {"friction", "contact_radius"} & cs.RigidBody(1, [1, 1, 1]).identity().keys()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"friction": -0.1}, "friction is -0.1"),
        ({"friction": 0.5, "static_friction": 0.4}, "static_friction is 0.4, but must be at least"),
        ({"contact_radius": [0.1, 0.2]}, "contact_radius has 2 values"),
        ({"contact_points": []}, "contact_radius is 0.1, but the body has no contact_points"),
        ({"contact_points": np.ones((101, 3)), "friction": 1}, "with friction the limit is 100"),
        ({"rolling_friction": 0.1}, "only sliding is resisted"),
    ],
)
def test_refusals(given, words):
    with pytest.raises(cs.InputError, match=words):
        ball().with_parameters(**given)


def test_a_sphere_that_starts_in_the_plane_is_refused():
    with pytest.raises(cs.InputError, match=r"behind the plane by 0\.04 m"):
        cs.simulate(ball(), *ball().state(position=[0, 0, 0.06]), duration=1)
