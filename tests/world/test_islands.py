"""Each island has its own time within a step, and its own allowance for locating impacts."""

import numpy as np
import pytest

import cradle_sym as cs

pytestmark = pytest.mark.slow
G = 9.81


def run_of(bodies, duration, **options):
    world = cs.World(bodies, **options)
    return cs.simulate(world, *world.state(), duration=duration, sample=duration / 16)


@pytest.mark.parametrize(
    "body",
    [
        cs.Sphere(0.1, position=[0, 0, 30.3], restitution=0.8),
        cs.Box([0.3, 0.2, 0.1], position=[0, 0, 30.3], angular_velocity=[3, 1, 0], restitution=0),
    ],
    ids=["ball", "dead box"],
)
def test_a_busy_pile_does_not_disturb_a_body_far_away(body):
    random = np.random.default_rng(0)
    places = 0.21 * np.argwhere(np.ones((8, 8, 6))) + (-0.735, -0.735, 0.12)
    pile = [cs.Sphere(0.1, position=x, velocity=random.normal(size=3)) for x in places]
    walls = [cs.Plane(n, -0.85 * n) for n in np.vstack((np.eye(3)[:2], -np.eye(3)[:2]))]
    # The walls are half-spaces, so the body is far off above the pile, on a shelf.
    shelf = cs.Box([1.6, 1.6, 1], position=[0, 0, 29.5], fixed=True)
    alone = run_of([body, shelf], 1.2, restitution=0.9)
    both = run_of([body, shelf, cs.Plane(), *walls, *pile], 1.2, restitution=0.9)
    assert both.accuracy.unlocated_impacts > 1000
    assert alone.impact_count > 2
    assert both.q[:, :7] == pytest.approx(alone.q, abs=1e-9)


@pytest.mark.parametrize("sleep", [False, True])
def test_a_blow_passes_through_many_islands_within_one_step(sleep):
    """The gaps are far wider than the margins of balls at rest, and are crossed in 1 ms in all."""
    row = [cs.Sphere(0.005, position=[0.04 * i, 0, 0]) for i in range(10)]
    bullet = cs.Sphere(0.005, position=[-0.01 - 300 * 0.601, 0, 0], velocity=[300, 0, 0])
    run = run_of([bullet, *row], 0.61, gravity=0, restitution=1, sleep=sleep)
    assert run.impacts["t"] == pytest.approx(0.601 + 1e-4 * np.arange(10), abs=1e-11)
    assert run.v[-1, ::6] == pytest.approx([0] * 10 + [300], abs=1e-9)


def test_islands_that_meet_within_a_step_are_brought_to_one_time():
    """Two balls are struck at different times, and then meet halfway between their strikers."""
    balls = [
        cs.Sphere(0.01, position=[x, 0, 0], velocity=[v, 0, 0])
        for x, v in ((-0.17, 100), (-0.1, 0), (0.1, 0), (0.19, -100))
    ]
    run = run_of(balls, 0.002, gravity=0, restitution=1)
    assert run.impacts["t"] == pytest.approx([5e-4, 7e-4, 1.5e-3], abs=1e-11)
    assert run.q[-1, ::7] == pytest.approx([-0.12, -0.05, 0.07, 0.12], abs=1e-9)


def test_many_separate_balls_all_bounce_exactly():
    heights = np.linspace(0.2, 0.25, 1500)
    balls = [cs.Sphere(0.1, position=[i, 0, 0.1 + h]) for i, h in enumerate(heights)]
    run = run_of([cs.Plane(), *balls], 0.3, restitution=0.8)
    flight = 0.3 - np.sqrt(2 * heights / G)
    wanted = 0.1 + 0.8 * np.sqrt(2 * G * heights) * flight - G * flight**2 / 2
    assert run.q[-1, 2::7] == pytest.approx(wanted, abs=1e-8)
    assert run.warnings == []
