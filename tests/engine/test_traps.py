"""Cases in which event-driven integrators are known to go wrong."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

import cradle_sym as cs

GRAVITY = {"force": -9.81}


def test_touching_balls_at_rest_raise_no_event():
    run = cs.simulate(cs.Cradle(), np.zeros(5), duration=10)
    assert run.impact_count == 0
    assert not run.q.any()


def test_no_impact_of_touching_balls_fires_twice():
    cradle = cs.Cradle(restitution=1)
    run = cs.simulate(cradle, cradle.lift(30), duration=5)
    quarter = 0.2794740505324
    assert run.impacts["t"] == approx(np.repeat(quarter * np.arange(1, 18, 2), 4), abs=1e-9)
    assert run.impacts["contact"].tolist() == ([0, 1, 2, 3, 3, 2, 1, 0] * 5)[:36]


@pytest.mark.parametrize("start", [-1.0, -3.3, -7.77])
@pytest.mark.parametrize(("clearance", "impacts"), [(-1e-9, 1), (1e-9, 0)])
def test_a_graze_past_a_disc(point, start, clearance, impacts):
    disc = {"round": 1, "offset": -0.1}
    run = point([start, 0.1 + clearance], [1, 0], gaps=[disc], duration=10)
    assert run.impact_count == impacts
    assert run.min_gap == approx(max(clearance, 0), abs=1e-13)
    if impacts:
        assert run.impacts["t"][0] == approx(-start - np.sqrt(0.2e-9), abs=1e-9)


@pytest.mark.parametrize(("clearance", "impacts"), [(-1e-9, 1), (1e-9, 0)])
def test_a_graze_of_a_ceiling(point, clearance, impacts):
    ceiling = {"ny": -1, "offset": 1 + clearance}
    run = point([0, 0], [0, np.sqrt(2 * 9.81)], y=GRAVITY, gaps=[ceiling], duration=0.9)
    assert run.impact_count == impacts


@pytest.mark.parametrize("number", [7.0, 100.0, 64 * np.pi, 12345.6])
def test_steady_motion_does_not_step_over_a_rippled_floor(point, number):
    floor = {"ny": 1, "wave": -0.01, "number": number}
    run = point([0, 1], [1, -0.01], gaps=[floor], duration=100)
    t = np.linspace(99, 99 + 2 * np.pi / number, 100_001)

    def gap(t):
        return 1 - 0.01 * t - 0.01 * np.sin(number * t)

    inside = np.argmax(gap(t) < 0)
    assert run.impacts["t"][0] == approx(brentq(gap, t[inside - 1], t[inside]), abs=1e-8)


@pytest.mark.parametrize(
    ("metre", "second"), [(1, 1), (1e-9, 1), (1, 1e-13), (1e-9, 1e-13), (1e9, 1e7)]
)
def test_a_dropped_ball_comes_to_rest_at_any_scale(point, metre, second):
    weight = {"force": -9.81 * metre / second**2}
    run = point([0, metre], y=weight, e=0.7, duration=4 * second, sample=0.5 * second)
    assert run.impacts["t"][0] / second == approx(0.45152364, abs=1e-8)
    assert run.q[1, 1] / metre == approx(0.138780, abs=1e-6)
    ((_, closed, opened),) = run.contacts
    assert closed / second == approx(2.55863397, abs=1e-5)
    assert np.isnan(opened)
    assert abs(run.q[-1, 1]) < 1e-12 * metre
    assert run.min_gap > -1e-12 * metre
    assert run.forces[-1, 0] == approx(-weight["force"], rel=1e-9)
    assert run.energy.lost_in_impacts[-1] == approx(run.energy.total[0], rel=1e-10)


def test_a_ball_thrown_up_from_the_floor(point):
    run = point([0, 0], [0, 2], y=GRAVITY, e=0.7, duration=0.5)
    assert run.impacts["t"] == approx([4 / 9.81], abs=1e-12)


def test_successive_bounces(point):
    run = point([0, 10], y={"force": -9.82}, e=0.9, duration=7)
    assert run.impacts["t"] == approx([1.427116, 3.995925, 6.307852], abs=1e-6)


def test_two_separate_balls_land_in_one_instant(point):
    run = point([1, 1], x=GRAVITY, y=GRAVITY, gaps=[{"nx": 1}, {"ny": 1}], e=0.7, duration=0.6)
    assert run.impacts["t"] == approx([0.451524] * 2, abs=1e-6)
    assert run.v[-1, 0] == run.v[-1, 1] > 0


def test_a_fall_through_air_keeps_the_state_of_its_landing(point):
    run = point([0, 1000], y={"force": -10, "drag": 0.01}, e=0, duration=40)
    (landing,) = run.impact_states
    assert landing["t"] == approx(33.81470, abs=1e-5)
    assert landing["q"] == approx([0, 0], abs=1e-10)
    assert landing["v_before"][1] == approx(-np.sqrt(1000 * -np.expm1(-20)), rel=1e-9)
    assert landing["v_after"][1] == approx(0, abs=1e-12)


@pytest.mark.parametrize("speed", [1e-6, 1e-12, 1e-30])
def test_a_very_slow_impact_keeps_its_restitution(point, speed):
    run = point([0, speed], [0, -speed], e=0.6, duration=2)
    assert run.v[-1, 1] / speed == approx(0.6, rel=1e-12)


def test_a_slow_impact_beside_a_fast_ball_keeps_its_restitution():
    cradle = cs.Cradle(3, gap=[1, 1e-9], restitution=0.6, gravity=0)
    run = cs.simulate(cradle, [0, 0, 0], [-1, 1e-8, 0], duration=1)
    assert run.v[-1, 1:] == approx([0.2e-8, 0.8e-8], rel=1e-6, abs=0)


@pytest.mark.parametrize("law", ["sequential", "simultaneous", "hertz", "spring"])
def test_a_start_that_gives_no_scale_of_length(law):
    cradle = cs.Cradle(contact=law, restitution=1, gravity=0, equations="linear")
    run = cs.simulate(cradle, [0], [1 / 0.3], duration=0.01)
    expected = cs.collide([1, 0, 0, 0, 0], contact=law, restitution=1).velocities
    assert 0.3 * run.v[-1] == approx(expected, abs=1e-8)
