"""The pendulum's fit, against recordings whose truth is known."""

import json

import numpy as np
import pytest
from references.swings import noise, swing
from scipy.optimize import curve_fit

import cradle_sym as cs

T = np.arange(750) / 30
TRUTH = {"period": 1.8, "damping": 0.02, "drag": 0.03, "angle": 0.7, "rate": 0.0}
ANGLES, RATES = swing(T, **TRUTH)


def noisy(values, size=0.002, seed=0):
    return values + noise(np.random.default_rng(seed), len(values), size)


def assert_near(fit, **truth):
    for name, value in truth.items():
        found = getattr(fit, name)
        assert abs(found.value - value) < 4 * found.error, name


def warned(fit, words):
    return any(words in warning for warning in fit.warnings)


@pytest.fixture(scope="module")
def fit():
    return cs.fit((T, noisy(ANGLES) + 0.05), pivot_friction=0)


def test_every_value_is_found_with_a_small_error(fit):
    assert_near(fit, **TRUTH, offset=0.05, effective_length=9.81 * (1.8 / (2 * np.pi)) ** 2)
    assert_near(fit, decay_time=2 / 0.02, quality=2 * np.pi / 1.8 / 0.02)
    assert fit.period.error < 5e-5 and fit.damping.error < 1e-3 and fit.drag.error < 1e-3
    assert fit.rms["nonlinear"] == pytest.approx(0.002, rel=0.08)
    assert not fit.warnings and len(fit.t) == len(T) and fit.gravity is None


def test_the_mean_decay_follows_the_true_energy(fit):
    energy = RATES**2 / 2 + (2 * np.pi / 1.8) ** 2 * (1 - np.cos(ANGLES))
    time = 2 * T[-1] / np.log(energy[0] / energy[-1])
    assert_near(fit, mean_decay_time=time, mean_quality=np.pi * time / 1.8)


def test_the_linear_fit_is_the_best_damped_cosine(fit):
    def cosine(t, size, decay, frequency, phase, offset):
        return size * np.exp(-decay * t) * np.cos(frequency * t + phase) + offset

    best = curve_fit(cosine, T, fit.measured, [0.7, 0.03, 3.45, 0, 0])[0]
    assert fit.linear.fitted == pytest.approx(cosine(T, *best), abs=1e-4)
    assert fit.linear.damping.value == pytest.approx(2 * best[1], rel=1e-3)
    assert fit.rms["linear"] > 10 * fit.rms["nonlinear"]


def test_the_fitted_model_replays_the_curve(fit):
    start = [fit.angle.value], [fit.rate.value]
    run = cs.simulate(fit.model, *start, duration=T[-1], sample=1 / 30)
    assert run.q[:, 0] + fit.offset.value == pytest.approx(fit.fitted, abs=1e-7)


def test_a_length_gives_g_and_its_error_counts():
    length = 9.79 * (1.8 / (2 * np.pi)) ** 2
    exact = cs.fit((T, noisy(ANGLES)), length=length)
    assert_near(exact, gravity=9.79)
    assert exact.effective_length is None and warned(exact, "--length-error")
    rough = cs.fit((T, noisy(ANGLES)), length=length, length_error=0.002, pivot_friction=0)
    assert rough.gravity.error == pytest.approx(9.79 * 0.002 / length, rel=1e-3)
    assert not rough.warnings
    assert warned(cs.fit((T, noisy(ANGLES)), length=80), "far from the Earth's")


@pytest.mark.parametrize(
    ("rows", "rate", "truth"),
    [
        (3000, 8, {"period": 1.25, "damping": 0.004, "drag": 0.006, "angle": 1.2}),  # 300 swings
        (600, 30, {"period": 1.0, "damping": 0.1, "drag": 0.02, "angle": -2.9}),
        (300, 60, {"period": 0.9, "damping": 2.0, "drag": 0.0, "angle": 0.1, "rate": 3.0}),
    ],
)
def test_it_needs_no_guess(rows, rate, truth):
    t = np.arange(rows) / rate
    assert_near(cs.fit((t, noisy(swing(t, **truth)[0]))), **truth)


@pytest.mark.slow
def test_uneven_times_a_long_gap_and_a_late_clock():
    rng = np.random.default_rng(1)
    t = np.sort(np.append(0, rng.uniform(0, 40, 900)))
    t = t[(t < 8) | (t > 20)]
    assert_near(cs.fit((t + 5000, noisy(swing(t, **TRUTH)[0]))), **TRUTH)


def test_a_gyroscope_gives_the_angle_and_its_own_bias():
    fit = cs.fit((T, noisy(RATES, 0.007) + 0.02), angle_unit="rad/s")
    assert_near(fit, **TRUTH, offset=0.02)
    assert fit.gyroscope
    assert fit.rms["nonlinear"] == pytest.approx(0.007 * 1.8 / (2 * np.pi), rel=0.08)


def test_a_doubtful_radius_widens_the_errors_of_the_angle():
    rng = np.random.default_rng(2)
    angles = swing(T, angle=0.15)[0]
    x, y = (
        np.sin(angles) + rng.normal(0, 1e-3, len(T)),
        rng.normal(0, 1e-3, len(T)) - np.cos(angles),
    )
    found, told = (cs.fit({"t": T, "x": x, "y": y}, pivot=p) for p in (None, (0, 0)))
    assert_near(found, period=1.8, angle=0.15)
    assert found.angle.error > 5 * told.angle.error


@pytest.fixture(scope="module")
def handled():
    """Drawn aside, held, let go at t = 0, and caught."""
    before, after = np.arange(-120, 0) / 30, T[-1] + np.arange(1, 61) / 30
    angles = [0.7 * np.clip(before + 3, 0, 1), ANGLES, np.full(60, ANGLES[-1])]
    return np.concatenate([before, T, after]), noisy(np.concatenate(angles))


def test_the_hand_that_holds_and_catches_is_left_out_and_named(handled):
    fit = cs.fit(handled)
    assert_near(fit, period=1.8, damping=0.02, drag=0.03)
    assert abs(fit.t[0]) < 0.05 and abs(fit.t[-1] - T[-1]) < 0.05
    assert "free swing begins" in fit.reading[-1] and warned(fit, "--end")


def test_start_and_end_are_obeyed_to_the_row(handled):
    fit = cs.fit(handled, start=-1, end=20)
    assert (fit.t[0], fit.t[-1]) == (-1, 20) and warned(fit, "The fit is poor:")


def test_outliers_are_left_out_and_counted():
    angles = noisy(ANGLES)
    angles[[100, 400, 401]] += [0.5, -0.3, -0.3]
    fit = cs.fit((T, angles))
    assert_near(fit, **TRUTH)
    assert len(fit.t) == len(T) - 3 and "3 outliers, at t = 3.33333" in fit.reading[-1]


@pytest.mark.parametrize(
    "angles",
    [0.3 * np.sin(3 * T) + 0.3 * np.sin(3.4 * T), ANGLES[::-1], 0.4 * np.sign(np.sin(3 * T))],
    ids=["beats", "growing", "square"],
)
def test_a_motion_that_is_no_free_swing_is_called_poor(angles):
    fit = cs.fit((T, noisy(angles)))
    assert warned(fit, "The fit is poor:") and len(fit.t) == len(T)
    json.dumps(fit.summary(), allow_nan=False)


def test_noise_alone_does_not_make_a_fit_poor():
    fit = cs.fit((T, ANGLES + noise(np.random.default_rng(3), len(T), 0.04, 0.7)))
    assert not warned(fit, "poor")


def test_a_narrow_swing_cannot_separate_the_losses_but_gives_their_sum():
    fit = cs.fit((T, noisy(swing(T, angle=0.05)[0], 0.001)))
    assert warned(fit, "cannot separate damping from drag")
    assert fit.mean_quality.error < 0.03 * fit.mean_quality.value


def test_without_decay_there_is_no_q():
    fit = cs.fit((T, noisy(swing(T, damping=0, drag=0)[0])))
    assert fit.quality is None and fit.mean_quality is None and warned(fit, "nor give Q")
    assert_near(fit, damping=0, drag=0)
    assert fit.damping.error < 2e-4


@pytest.mark.parametrize("friction", [0, 0.015])
def test_dry_friction_that_was_ruled_out_is_named(friction):
    size = 0.2 * np.exp(-0.01 * T) - friction * T / 3.5  # it takes the same from every swing
    errors = noise(np.random.default_rng(0), len(T), 2e-4, 0.8)
    angles = size * np.cos(3.5 * (T - np.cumsum(size**2) / 16 / 30)) + errors
    fit = cs.fit((T, angles), pivot_friction=0)
    assert warned(fit, "dry friction") == bool(friction)


def test_a_few_degrees_taken_for_radians_are_noticed():
    fit = cs.fit((T, np.degrees(noisy(swing(T, angle=0.04)[0], 2e-4))))
    assert warned(fit, "The linear model fits better")


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ((T[:8], ANGLES[:8]), {}, "there are 8 rows"),
        ((T, ANGLES), {"start": 100}, "widen --start and --end"),
        ((T, ANGLES), {"start": 5, "end": 2}, "--end is 2 s"),
        ((T, 0 * T + 0.1), {"columns": "1,2"}, "never change"),
        ((T, ANGLES), {"length": -1}, "--length is -1 m"),
        ((T, ANGLES), {"length_error": 0.01}, "needs --length"),
        ((T, ANGLES), {"length": 1, "gravity": 9.8}, "only one"),
        ((T, ANGLES), {"pivot_friction": -1}, "--pivot-friction is -1"),
        ((T, ANGLES), {"free": "damping"}, "free needs a model"),
    ],
)
def test_refusals(data, options, words):
    with pytest.raises(cs.InputError, match=words):
        cs.fit(data, **options)
