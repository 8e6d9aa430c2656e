"""Angles from x and y."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cradle_sym.errors import InputError
from cradle_sym.recordings.swing import read_swing

T = np.arange(600) / 30


def filmed(amplitude, noise, seed=0, damping=0.03):
    theta = np.radians(amplitude) * np.exp(-damping * T) * np.cos(3.5 * T)
    errors = np.random.default_rng(seed).normal(0, noise, (2, len(T)))
    return theta, 0.3 + 0.8 * np.sin(theta) + errors[0], 1.1 - 0.8 * np.cos(theta) + errors[1]


@pytest.mark.parametrize("amplitude", [3, 40, 100, 170])
@pytest.mark.parametrize("up", [1, -1])
def test_the_angle_is_positive_to_the_right(amplitude, up):
    theta, x, y = filmed(amplitude, 0)
    swing = read_swing((T, 900 * x + 5000, up * 900 * y - 70))
    assert_allclose(swing.values, theta, atol=1e-7)


def test_x_and_y_in_different_units():
    theta, x, y = filmed(30, 0)
    assert_allclose(read_swing({"t": T, "y/mm": 1e3 * y, "x/m": x}).values, theta, atol=1e-8)


def test_a_short_arc_gives_no_bias_and_an_honest_error():
    misses, errors = [], []
    for seed in range(60):
        theta, x, y = filmed(8, 0.001, seed)
        swing = read_swing((T, x, y))
        misses.append(np.polyfit(theta, swing.values, 1)[0] - 1)
        errors.append(swing.scale_error)
    assert abs(np.mean(misses)) < 3 * np.mean(errors) / np.sqrt(60)
    assert np.std(misses) == pytest.approx(np.mean(errors), rel=0.25)


@pytest.mark.parametrize("amplitude", [8, 40])
@pytest.mark.parametrize("count", [3, 80])
@pytest.mark.parametrize("at_origin", [False, True])
def test_mistracked_points_are_left_out(amplitude, count, at_origin):
    theta, x, y = filmed(amplitude, 0.0003)
    random = np.random.default_rng(1)
    lost = random.choice(len(T), count, replace=False)
    x[lost], y[lost] = (0, 0) if at_origin else random.uniform(-2, 0.2, (2, count))
    swing = read_swing({"t": T, "x": x, "y": y})
    assert_allclose(swing.t, np.delete(T, lost))
    assert_allclose(swing.values, np.delete(theta, lost), atol=0.004)


def test_a_tracker_that_is_lost_for_seconds():
    theta, x, y = filmed(10, 0.0002)
    x[200:320] = y[200:320] = 0
    swing = read_swing((T, x, y))
    assert_allclose(swing.values, np.delete(theta, range(200, 320)), atol=0.003)
    assert "120 points" in swing.warnings[0].en


@pytest.mark.parametrize("step", [1, 5, 11])
def test_a_long_wait_before_the_release_and_few_frames_lose_nothing(step):
    theta = np.r_[np.full(2000, 0.5), filmed(np.degrees(0.5), 0, damping=0.1)[0]][::step]
    drift = np.cumsum(np.random.default_rng(0).normal(0, 2e-5, len(theta)))
    data = (np.arange(len(theta)) * step / 30, np.sin(theta + drift), -np.cos(theta + drift))
    values = read_swing(data).values
    assert_allclose(values - values[0], theta - 0.5, atol=0.005)


def test_a_swing_that_soon_dies_keeps_its_first_points():
    theta, x, y = filmed(30, 0.0005, damping=2.5)
    assert_allclose(read_swing({"t": T, "x": x, "y": y}).values, theta, atol=0.01)


def test_a_flat_arc_needs_the_pivot_or_the_length():
    theta, x, y = filmed(1, 0.0005)
    data = {"t": T, "x (m)": x, "y (m)": y}
    with pytest.raises(InputError, match="--pivot X,Y.*--length"):
        read_swing(data)
    assert_allclose(read_swing(data, pivot="0.3, 1.1").values, theta, atol=0.003)
    swing = read_swing(data, length=0.8)
    assert_allclose(swing.values, theta, atol=0.003)
    assert "--length" in swing.warnings[0].en


def test_a_weak_radius_is_warned_of():
    swing = read_swing((T, *filmed(4, 0.001)[1:]))
    assert 0.02 < swing.scale_error < 0.2
    assert "--pivot" in swing.warnings[0].en


def test_a_slightly_conical_swing_still_shows_its_pivot():
    theta, x, y = filmed(25, 0.0005)
    y += 0.003 * np.gradient(theta, T) * np.cos(theta)  # higher on the way there than back
    swing = read_swing({"t": T, "x": x, "y": y})
    miss = np.polyfit(theta, swing.values, 1)[0] - 1
    assert abs(miss) < 3 * swing.scale_error and not swing.warnings


def test_the_wide_swings_of_a_long_film_are_no_strays():
    theta, x, y = filmed(35, 0.0002, damping=0.25)
    y += 0.005 * np.gradient(theta, T) * np.abs(theta)
    assert len(read_swing({"t": T, "x": x, "y": y}).t) == len(T)


def test_a_tracker_that_slips_for_seconds():
    _, x, y = filmed(30, 0.0002)
    y[200:280] += 0.02
    assert_allclose(read_swing((T, x, y)).t, np.delete(T, range(200, 280)))


def test_one_position_needs_the_length():
    theta, x, _ = filmed(20, 0)
    data = {"Time (s)": T, "Position (cm)": 100 * x}
    with pytest.raises(InputError, match="--length"):
        read_swing(data)
    assert_allclose(read_swing(data, length=0.8).values, theta, atol=1e-4)
    with pytest.raises(InputError, match="--length is 0.08 m"):
        read_swing(data, length=0.08)


@pytest.mark.parametrize("frequency", [1, 3.5])
@pytest.mark.parametrize("length", [None, 0.8])
def test_an_angle_and_its_rate_are_not_x_and_y(frequency, length):
    data = (T, 0.5 * np.cos(frequency * T), -0.5 * frequency * np.sin(frequency * T))
    with pytest.raises(InputError, match="--columns"):
        read_swing(data, length=length)
    assert_allclose(read_swing(data, columns=[1, 2]).values, data[1])
