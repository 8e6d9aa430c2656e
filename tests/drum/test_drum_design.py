import numpy as np
import pytest
from references.scipy_drum import play

import cradle_sym as cs


@pytest.mark.parametrize(("height", "e"), [(0.4, 0.8), (0.6, 0.65), (0.5, 0.95), (0.1, 0.65)])
def test_steady_play_keeps_its_height_in_scipy(height, e):
    answer = cs.drum_steady(cs.Drum(ball_height=height, restitution=e))
    u = np.sqrt(2 * 9.8 * height)
    ball, drum = [0, 0, 0.11 + answer.strike_level, 0, 0, u], answer.run.model
    moving = (answer.strike_level, answer.drum_speed_after)
    _, strikes = play(drum, ball, 2.5 * answer.period, *moving)
    assert [velocity[2] for _, velocity in strikes] == pytest.approx([u, u], abs=1e-5)
    assert answer.heights == pytest.approx([height] * 5, abs=1e-5)
    assert answer.simulated_work == pytest.approx(answer.work_per_player, rel=1e-4)
    assert answer.warnings == []


def test_the_correction_sends_the_ball_straight_up_in_scipy():
    plan = cs.drum_correct()
    u, bearing = np.sqrt(2 * 9.8 * 0.6), np.radians(12)
    drift = u * np.tan(np.radians(1)) * np.array([np.cos(bearing), np.sin(bearing)])
    _, ((place, velocity),) = play(plan.run.model, [0, 0, 0.11, *drift, u], 0.8)
    assert velocity[:2] == pytest.approx([0, 0], abs=1e-7)
    assert place[2] - 0.11 + velocity[2] ** 2 / (2 * 9.8) == pytest.approx(0.6, abs=1e-7)
    assert plan.tilt == pytest.approx(plan.needed_tilt, rel=1e-6)
    assert plan.tilt_direction == pytest.approx(np.pi + bearing, abs=1e-3)

    worst = plan.sensitivity[0]
    force = np.array(plan.force) + worst["size"] * (np.arange(10) == worst["player"])
    erring = plan.run.model.with_parameters(force=force)
    _, ((_, velocity),) = play(erring, [0, 0, 0.11, *drift, u], 0.8)
    angle = np.arctan2(np.hypot(*velocity[:2]), velocity[2])
    assert worst["angle_after"] == pytest.approx(angle, rel=1e-4)


def test_a_ball_that_flies_straight_needs_even_forces():
    assert np.ptp(cs.drum_correct(angle=0).force) < 1e-6


def test_what_cannot_be_played_is_refused():
    with pytest.raises(cs.InputError, match="misses a drum"):
        cs.drum_correct(angle=0.2)
    with pytest.raises(cs.InputError, match="shorter pull"):
        cs.drum_steady(pull=0.6)
    with pytest.raises(cs.InputError, match="must be a Drum"):
        cs.drum_steady(cs.Cradle())
    with pytest.raises(cs.InputError, match=r"no pull of 0\.3 s"):
        cs.drum_correct(pull=0.3)
    with pytest.raises(cs.InputError, match="players is 2"):
        cs.drum_correct(cs.Drum(players=2), pull=0.1)


@pytest.mark.parametrize("stiffness", [None, pytest.param(25e3, marks=pytest.mark.slow)])
def test_timing_alone_sends_the_ball_straight_up_in_scipy(stiffness):
    drum = cs.Drum(10, rope=2, ball_height=0.6, stiffness=stiffness)
    plan = cs.drum_correct(drum, direction=0, pull=0.06, by="timing")
    u = np.sqrt(2 * 9.8 * 0.6)
    _, ((place, velocity),) = play(
        plan.run.model, [0, 0, 0.11, u * np.tan(np.radians(1)), 0, u], 0.8
    )
    assert velocity[:2] == pytest.approx([0, 0], abs=1e-6)
    assert place[2] - 0.11 + velocity[2] ** 2 / (2 * 9.8) == pytest.approx(0.6, abs=1e-6)
    assert np.ptp(plan.force) == 0
    assert np.argmin(plan.starts) == 0  # a short pull lifts the side toward which the ball drifts
    assert plan.start == pytest.approx(np.mean(plan.starts))


def test_a_way_of_correcting_that_does_not_exist():
    with pytest.raises(cs.InputError, match="by is 'luck'.*timing"):
        cs.drum_correct(by="luck")
