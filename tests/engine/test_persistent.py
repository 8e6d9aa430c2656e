"""Contacts that carry force, against closed forms."""

import numpy as np
import pytest
from pytest import approx

import cradle_sym as cs
from cradle_sym.laws import SEQUENTIAL, SIMULTANEOUS


def test_a_point_slides_off_a_sphere_at_two_thirds_of_its_height(point):
    speed = 0.1
    sphere = {"round": 1, "offset": -1}
    run = point([0, 1], [speed, 0], y={"force": -9.81}, gaps=[sphere], duration=2, sample=1e-5)
    ((_, closed, opened),) = run.contacts
    height = np.interp(opened, run.t, run.q[:, 1])
    assert closed == 0
    assert height == approx(2 / 3 + speed**2 / (3 * 9.81), abs=1e-8)
    on = run.t < opened
    assert run.forces[on, 0] == approx(9.81 * (3 * run.q[on, 1] - 2) - speed**2, abs=1e-6)
    assert np.hypot(*run.q[on].T) == approx(1, abs=1e-9)
    assert run.impact_count == 0


def test_a_body_at_rest_lets_go_when_a_growing_pull_passes_its_weight(point):
    run = point([0, 0], y={"force": -10, "ramp": 2}, duration=8)
    assert run.contacts["opened"] == approx([5], abs=1e-8)
    assert run.q[-1, 1] == approx(2 * 3**3 / 6, rel=1e-9)


def test_a_brief_pull_on_a_body_at_rest_is_not_stepped_over(point):
    run = point([0, 0], y={"force": -10, "shake": -10.00001, "pace": 3}, e=0, duration=1000)
    assert run.contacts["opened"][0] == approx((np.pi + np.arcsin(10 / 10.00001)) / 3, abs=1e-6)
    assert len(run.contacts) == 1 + int((3000 + np.pi / 2) / (2 * np.pi))


@pytest.mark.parametrize("e", [0.0, 0.5, 1.0])
def test_a_force_that_grows_from_zero_is_carried_without_a_bounce(point, e):
    run = point([0, 0], y={"ramp": -3}, e=e, duration=10)
    assert run.impact_count == 0
    assert run.forces[:, 0] == approx(3 * run.t, abs=1e-9)
    assert np.abs(run.q).max() < 1e-12


def test_a_pull_that_grows_from_zero_lifts_at_once(point):
    run = point([0, 0], y={"ramp": 3}, duration=2)
    assert run.q[:, 1] == approx(run.t**3 / 2, abs=1e-9)


def test_a_rising_table_throws_its_load_and_its_work_is_in_the_ledger(point):
    table = {"ny": 1, "lift": -0.1, "beat": 20}
    run = point([0, 0], [0, 2], y={"force": -9.81}, gaps=[table], e=0.5, duration=5)
    assert run.contacts["opened"][0] == approx(np.arcsin(9.81 / 40) / 20, abs=1e-9)
    assert run.impact_count > 5
    assert run.energy.work[-1] > 1
    assert np.abs(run.energy.residual).max() < 1e-8 * run.energy.total.max()
    assert run.min_gap > -1e-10


@pytest.mark.parametrize("law", [SEQUENTIAL, SIMULTANEOUS])
@pytest.mark.parametrize("e", [0.0, 0.5, 0.9])
def test_a_point_comes_to_rest_in_a_groove(point, law, e):
    walls = [{"nx": 0.8, "ny": 0.6}, {"nx": -0.8, "ny": 0.6}]
    run = point([0.3, 1], y={"force": -12}, gaps=walls, e=e, law=law, duration=30)
    assert run.q[-1] == approx([0, 0], abs=1e-11)
    assert run.forces[-1] == approx([10, 10], rel=1e-8)


def test_redundant_contacts_share_impulse_and_force_equally(point):
    run = point([0, 1], y={"force": -8}, gaps=[{"ny": 1}] * 2, e=0.5, duration=3)
    assert run.impacts["impulse"][:2] == approx([3, 3], rel=1e-6)
    assert run.forces[-1] == approx([4, 4], rel=1e-6)
    assert np.abs(run.energy.residual).max() < 1e-10


@pytest.mark.parametrize("law", ["sequential", "simultaneous", "hertz", "spring"])
def test_leaning_balls_stay_at_rest(law):
    cradle = cs.Cradle(4, gap=-0.002, mass=[0.1, 0.3, 0.2, 0.1], contact=law)
    run = cs.simulate(cradle, [], duration=0.5)
    assert np.ptp(run.q, axis=0).max() < 1e-11
    assert run.impact_count == 0
    # Balls 1 and 4 are each held aside by one force, which is nearly level.
    held = 0.1 * 9.81 * np.abs(np.tan(run.q[0, [0, 3]]))
    assert run.forces[:, [0, 2]] == approx(np.tile(held, (len(run.t), 1)), rel=1e-3)


def test_a_run_can_start_where_another_ended():
    cradle = cs.Cradle(gap=-0.003, restitution=0.2, length=[0.3, 0.31, 0.32, 0.31, 0.3])
    whole = cs.simulate(cradle, cradle.lift(40), duration=4)
    half = cs.simulate(cradle, cradle.lift(40), duration=2)
    rest = cs.simulate(cradle, half.q[-1], half.v[-1], duration=2, start_time=2)
    assert rest.t[[0, -1]].tolist() == [2, 4]
    assert rest.q[-1] == approx(whole.q[-1], abs=1e-8)
