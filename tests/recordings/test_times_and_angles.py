"""Units, order and wrapping."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cradle_sym.errors import InputError
from cradle_sym.recordings.swing import read_swing


@pytest.mark.parametrize(
    "form", ["%H:%M:%S.%f", "%M:%S,%f", "%Y-%m-%dT%H:%M:%S.%fZ", "%d.%m.%Y %I:%M:%S.%f %p"]
)
def test_a_clock_that_passes_midnight(form, write, true):
    start = datetime(2024, 3, 1, 23, 59, 57)
    times = [(start + timedelta(seconds=t)).strftime(form) for t in true.t]
    swing = read_swing(write("when;angle\n", "{};{}", times, true.theta))
    assert_allclose([swing.t, swing.values], [true.t, true.theta], atol=1e-6)


@pytest.mark.parametrize("scale", [1, 1e3, 1e9])
def test_unix_times(scale, true):
    assert_allclose(read_swing(((true.t + 1.7e9) * scale, true.theta)).t, true.t, atol=1e-6)


def test_uneven_times_keep_their_origin(true):
    t = 12 + true.t + np.random.default_rng(1).uniform(0, 0.03, 240)
    assert_allclose(read_swing((t, true.theta)).t, t, rtol=0)


def test_long_steps_need_a_unit(true):
    data = (1000 * true.t, true.theta)
    with pytest.raises(InputError, match="steps of 33.3.*--time-unit ms"):
        read_swing(data)
    assert_allclose(read_swing(data, time_unit="ms").t, true.t)
    assert_allclose(read_swing({"t/10^-3 s": data[0], "θ": true.theta}).t, true.t)


def test_frames_need_a_rate(true):
    data = {"frame": range(240), "angle": true.theta}
    with pytest.raises(InputError, match="--fps"):
        read_swing(data)
    assert_allclose(read_swing(data, fps=30).t, true.t)
    assert_allclose(read_swing({"t": 8 * true.t} | data, fps=30).t, true.t)  # slow motion
    with pytest.raises(InputError, match="--fps is for frame numbers"):
        read_swing((true.t, true.theta), fps=30)


@pytest.mark.parametrize(
    "order",
    [
        np.arange(240)[::-1],
        np.random.default_rng(2).permutation(240),
        np.r_[0:50, 51, 50, 52:240],
        np.r_[120:240, 0:120],
        np.r_[0:100, 99:240],
        np.repeat(np.arange(240), 2),
    ],
)
def test_rows_out_of_order_or_repeated(order, true):
    swing = read_swing((true.t[order], true.theta[order]))
    assert_allclose([swing.t, swing.values], [true.t, true.theta])
    assert not swing.warnings


@pytest.mark.parametrize(("row", "time"), [(100, 33.3), (100, 0.333), (239, 956.0), (0, 0.8)])
def test_a_mistyped_time(row, time, true):
    t = true.t.copy()
    t[row] = time
    swing = read_swing((t, true.theta))
    assert_allclose(swing.values, np.delete(true.theta, row))
    assert f"row {row + 1} has {time:g}" in swing.warnings[0].en


def test_runs_one_below_another(write, true):
    path = write("t,θ\n", "{},{}", np.tile(true.t, 2), np.r_[true.theta, true.theta / 2])
    with pytest.raises(InputError, match="line 242 .* 2 runs.*--sheet 2"):
        read_swing(path)
    assert_allclose(read_swing(path, sheet="2").values, true.theta / 2)
    with pytest.raises(InputError, match="--sheet is 3"):
        read_swing(path, sheet=3)


def test_a_header_that_changes_its_unit(write, true):
    def edit(rows):
        return [*rows[:99], "t,θ (deg)", *rows[99:]]

    with pytest.raises(InputError, match="line 101 .* another table"):
        read_swing(write("t,θ (rad)\n", "{},{}", true.t, true.theta, edit=edit))


def test_rounded_times_are_averaged_but_two_bodies_are_not(true):
    t = np.arange(1000) / 250
    swing = read_swing((t.round(2), np.cos(3 * t)))
    assert_allclose(swing.values, np.cos(3 * swing.t), atol=0.01)
    assert "averaged" in swing.warnings[0].en
    with pytest.raises(InputError, match="row 2 .* repeats the time"):
        read_swing((np.repeat(true.t, 2), np.c_[true.theta, -true.theta].ravel()))


def test_a_swing_is_never_taken_for_the_time(true):
    with pytest.raises(InputError, match="no column of times"):
        read_swing((true.x, true.y))
    with pytest.raises(InputError, match="rises and falls"):
        read_swing((true.t, true.theta), columns="2,1")


@pytest.mark.parametrize(
    ("peak", "factor", "warned"),
    [(0.5, 1, False), (3.14, 1, True), (3.2, np.pi / 180, True), (5, np.pi / 180, False)],
)
def test_angles_with_no_unit(peak, factor, warned, true):
    values = true.theta * peak / 0.7
    swing = read_swing((true.t, values))
    assert_allclose(swing.values, values * factor)
    assert bool(swing.warnings) == warned


def test_the_flag_overrules_the_heading_aloud(true):
    swing = read_swing({"t": true.t, "θ (rad)": true.deg}, angle_unit="Degrees")
    assert_allclose(swing.values, true.theta)
    assert "against its heading" in swing.warnings[0].en


@pytest.mark.parametrize("start", [0, -180])
def test_an_encoder_that_wraps(start, true):
    kept = np.r_[0:3, 27:240]  # half a swing is lost, across the jump
    wrapped = (3 * true.deg[kept]) % 360 + start
    values = read_swing((true.t[kept], wrapped)).values
    assert_allclose(values - values[0], 3 * (true.theta[kept] - 0.7), atol=1e-12)


def test_a_pendulum_that_goes_over_the_top(true):
    turning = 4 * true.t + np.sin(true.t)
    values = read_swing((true.t, (turning + np.pi) % (2 * np.pi) - np.pi)).values
    assert_allclose(values - values[0], turning, atol=1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "t,thetta"}, "Did you mean theta"),
        ({"columns": "t,9"}, "no such column"),
        ({"columns": "t,t"}, "twice"),
        ({"columns": "t"}, "time first"),
        ({"columns": 2}, "--columns is 2"),
        ({"angle_unit": "m"}, "--angle-unit is 'm'"),
        ({"time_unit": "deg"}, "--time-unit is 'deg'"),
        ({"fps": 0}, "--fps is 0"),
        ({"pivot": "1"}, "--pivot is '1'"),
        ({"decimal": "x"}, "--decimal is 'x'"),
        ({"length": -1}, "--length is -1"),
    ],
)
def test_bad_options(options, message, true):
    with pytest.raises(InputError, match=message):
        read_swing({"t": true.t, "theta": true.theta}, **options)
