"""Fits of recordings with dry friction, which SciPy or a closed form made."""

import numpy as np
import pytest
from references.swings import noise, swing, varied_recording

import cradle_sym as cs

T = np.arange(750) / 30
TRUTH = {"period": 1.8, "damping": 0.008, "drag": 0.03, "angle": 0.7}


def recording(friction, t=T, seed=0):
    angles = swing(t, **TRUTH, pivot_friction=friction)[0]
    return t, angles + noise(np.random.default_rng(seed), len(t), 0.002)


def assert_near(fit, errors=3, **truth):
    for name, value in truth.items():
        found = getattr(fit, name)
        assert abs(found.value - value) < errors * found.error, name


@pytest.fixture(scope="module")
def stopping():
    return cs.fit(recording(0.2))


@pytest.mark.slow
def test_a_swing_that_comes_to_rest_gives_all_three_losses(stopping):
    assert_near(stopping, **TRUTH, pivot_friction=0.2, offset=0)
    assert stopping.pivot_friction.error < 0.003 and len(stopping.t) == len(T)
    assert not np.ptp(stopping.fitted[-100:]) and not stopping.warnings
    assert stopping.summary()["pivot_friction"]["value"] == stopping.model.pivot_friction


@pytest.mark.slow
def test_its_model_and_its_report_carry_the_friction(stopping, tmp_path):
    start = [stopping.angle.value], [stopping.rate.value]
    run = cs.simulate(stopping.model, *start, duration=T[-1], sample=1 / 30)
    assert run.q[:, 0] + stopping.offset.value == pytest.approx(stopping.fitted, abs=1e-7)
    cs.report(stopping, tmp_path / "fit.md")
    text = (tmp_path / "fit.md").read_text("utf-8")
    assert "Dry friction at the pivot" in text and "sgn" in text


def test_friction_too_small_to_be_seen_is_within_the_errors_and_is_warned_of():
    fit, smooth = (cs.fit(recording(0.008), pivot_friction=known) for known in (None, 0))
    assert fit.pivot_friction.value == 0 and fit.damping.value == smooth.damping.value
    assert smooth.damping.value > TRUTH["damping"] + 10 * smooth.damping.error
    assert_near(fit, 2, **TRUTH, pivot_friction=0.008)
    (warning,) = fit.warnings
    assert "dry friction" in warning and "--pivot-friction 0" in warning
    assert fit.mean_quality.error < 0.01 * fit.mean_quality.value


@pytest.mark.slow
def test_a_known_friction_is_kept_and_narrows_the_errors():
    fit = cs.fit(recording(0.008), pivot_friction=0.008)
    assert_near(fit, **TRUTH)
    assert (fit.pivot_friction.value, fit.pivot_friction.error) == (0.008, 0)
    assert fit.damping.error < 1e-3


@pytest.mark.slow
def test_the_hand_that_held_a_rubbing_pendulum_is_left_out():
    t, angles = recording(0.15)
    before = np.arange(-120, 0) / 30
    held = 0.7 * np.clip(before + 3, 0, 1) + noise(np.random.default_rng(1), 120, 0.002)
    fit = cs.fit((np.append(before, t), np.append(held, angles)))
    assert_near(fit, period=1.8, damping=0.008, drag=0.03, pivot_friction=0.15)
    assert abs(fit.t[0]) < 0.05 and fit.t[-1] == t[-1]


@pytest.mark.slow
def test_a_gyroscope_and_a_pendulum_that_stops_after_three_swings():
    rates = swing(T, **TRUTH, pivot_friction=0.7)[1] + noise(np.random.default_rng(0), 750, 0.007)
    assert_near(cs.fit((T, rates), angle_unit="rad/s"), period=1.8, pivot_friction=0.7)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [11, 15])
def test_the_last_half_swing_is_not_miscounted(seed):
    t, angles, truth = varied_recording(seed, (1, 3))
    assert_near(cs.fit((t, angles)), **truth)


@pytest.mark.slow
def test_the_general_fit_finds_a_pivots_friction_from_none():
    t, angles = recording(0.1, T[:300])
    guess = cs.Cradle(1, length=0.8, damping=0.008, drag=0.03)
    found = cs.fit((t, angles), guess, free=["length", "pivot_friction"]).parameters
    assert abs(found["pivot_friction"].value - 0.1) < 3 * found["pivot_friction"].error < 0.005


@pytest.mark.slow
def test_and_that_of_a_ball_that_slides_into_rolling():
    t = np.arange(120) / 200
    sliding = np.minimum(t, 2 * 2 / (7 * 0.2 * 9.81))
    x = 2 * sliding - 0.2 * 9.81 * sliding**2 / 2 + 10 / 7 * (t - sliding)
    ball = cs.RigidBody(
        1, [0.004] * 3, contact_points=[[0, 0, 0]], contact_radius=0.1, friction=0.4
    )
    q0, _ = ball.state(position=[0, 0, 0.1])
    data = {"t": t, "x": x + noise(np.random.default_rng(0), len(t), 2e-4)}
    found = cs.fit(data, ball, free="friction", q0=q0).parameters["friction"]
    assert abs(found.value - 0.2) < 3 * found.error < 0.005
