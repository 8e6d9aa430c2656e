"""Logs without times, counts, and what --measured says of columns without a heading."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from cradle_sym import InputError
from cradle_sym.recordings.series import read_series
from cradle_sym.recordings.swing import read_swing


def assert_reads(swing, true, rows=slice(None), atol=1e-4):
    assert_allclose(swing.t, true.t[rows], atol=1e-12)
    assert_allclose(swing.values - swing.values[0], true.theta[rows] - true.theta[0], atol=atol)


@pytest.mark.parametrize(
    "head",
    ["", "angle_deg\n", "Encoder\n", "Time series\n", "# rate: 30\nθ\n(°)\n", "rate,30\n\n角度\n"],
)
@pytest.mark.parametrize(
    ("row", "comma"),
    [
        *((row, False) for row in ("{:.4f}", "{:.4f},", '"{:.4f}"', "{:.4f} °", "Angle: {:.4f}")),
        *((row, True) for row in ("{:.4f}", "{:.4f};", '"{:.4f}"', "{:.5e}")),
        ("{:.4f}\r\r", False),
    ],
)
def test_one_column(write, true, head, row, comma):
    assert_reads(read_swing(write(head, row, true.deg, comma=comma), fps=30), true)


@pytest.mark.parametrize("mark", ["n/a", "#DIV/0!", "NaN"])
def test_a_lost_first_sample_is_no_heading(write, true, mark):
    swing = read_swing(write(f"angle (deg)\n{mark}\n", "{:.4f}", true.deg / 20), fps=30)
    assert_allclose(swing.values, true.theta / 20, atol=1e-5)


def test_one_decimal_after_a_comma_is_no_second_column(write, true):
    assert_reads(read_swing(write("", "{:.1f}", true.deg, comma=True), fps=30), true, atol=2e-3)
    pixels = write("", "{:.0f},{:.0f}", 2000 * true.x + 2000, 2000 * true.y)
    assert_reads(read_swing(pixels, fps=30), true, atol=3e-3)
    timed = write("", "{:.0f},{:.0f}", 1000 * true.t, true.deg + 180)
    assert_allclose(read_swing(timed, time_unit="ms").t, true.t, atol=1e-3)


def test_one_row(write, true):
    path = write("", "{:.4f}", true.deg, edit=lambda rows: [",".join(rows)])
    assert_reads(read_swing(path, fps=30), true)


@pytest.mark.parametrize("given", [np.array, list, pd.Series, lambda x: {"θ": x}, np.vstack])
def test_values_alone_in_python(true, given):
    assert_reads(read_swing(given(true.theta), fps=30), true)
    with pytest.raises(InputError, match="no column of times.*--fps"):
        read_swing(given(true.theta))


def test_several_columns_without_times(write, true):
    assert_reads(read_swing({"x": true.x, "y": true.y}, fps=30), true)
    path = write("", "{},{},{}", true.omega, true.x, true.y)
    assert_reads(read_swing(path, fps=30, columns="2,3"), true)
    series = read_series({"a": true.theta, "b": -true.theta}, fps=30, angles=True)
    assert_allclose(np.c_[series.t, series.values], np.c_[true.t, true.theta, -true.theta])
    with pytest.raises(InputError, match="--time-unit is for times"):
        read_swing(true.theta, fps=30, time_unit="ms")


@pytest.mark.parametrize("mark", ["NaN", "", '""', "ERR"])
def test_a_lost_sample_keeps_its_time(write, true, mark):
    lost = [40, 41, 150]

    def lose(rows):
        return [mark if i in lost else row for i, row in enumerate(rows)]

    swing = read_swing(write("angle\n", "{:.4f}", true.deg, edit=lose), fps=30)
    assert_reads(swing, true, np.delete(np.arange(240), lost))


@pytest.mark.parametrize("line", ["", "# paused", "angle", "battery low"])
def test_a_line_that_is_no_sample_takes_no_time(write, true, line):
    def add(rows):
        return [*rows[:40], line, *rows[40:150], line, *rows[150:], line]

    assert_reads(read_swing(write("angle\n", "{:.4f}", true.deg, edit=add), fps=30), true)


def counts(true, turn, size, low=0):
    return (np.round(true.theta * turn / (2 * np.pi)) - low) % size + low


@pytest.mark.parametrize("head", ["", "counts\n", "position (ticks)\n"])
@pytest.mark.parametrize(
    ("size", "low"), [(2400, 0), (2**16, 0), (2**32, 0), (2**16, -(2**15)), (2**8, -(2**7))]
)
def test_counts_wrap_at_a_turn_or_with_their_counter(write, true, head, size, low):
    path = write(head, "{:.0f}", counts(true, 2400, size, low))
    assert_reads(read_swing(path, fps=30, counts=2400), true, atol=3e-3)
    series = read_series(path, fps=30, counts=2400, angles=True)
    assert_allclose(np.diff(series.values[:, 0]), np.diff(true.theta), atol=3e-3)


@pytest.mark.parametrize("turn", [1000, 1024, 4000, 4096, 16384])
def test_the_wrap_shows_the_counts_in_a_turn(true, turn):
    swing = read_swing(counts(true, turn, turn), fps=30)
    assert_reads(swing, true, atol=7 / turn)
    assert f"{turn} in a turn" in swing.warnings[0].en


def test_counts_are_never_taken_for_degrees(true):
    data = {"t": true.t, "Counts": np.round(400 * true.theta)}
    for read in (read_swing, lambda data: read_series(data, angles=True)):
        with pytest.raises(InputError, match="--counts 2400"):
            read(data)


@pytest.mark.parametrize("turn", [360, 2 * np.pi])
def test_wrapped_angles(true, turn):
    swing = read_swing(true.theta * turn / (2 * np.pi) % turn, fps=30)
    assert_reads(swing, true, atol=1e-12)
    assert not swing.warnings


def test_measured_says_what_a_bare_column_holds(true):
    pixels = 320 + 600 * np.sin(true.theta)
    swing = read_swing((true.t, pixels), measured="position", length=600)
    assert_reads(swing, true, atol=2e-3)
    rate = read_swing((true.t, true.omega), measured="Rate", angle_unit="rad")
    assert rate.rate
    assert_allclose(rate.values, true.omega)


def test_measured_chooses_among_headings_or_overrules_one(true):
    data = {"t": true.t, "theta": 0.5 * true.theta, "x": true.x, "y": true.y, "omega": true.omega}
    assert_allclose(read_swing(data, measured="angle").values, 0.5 * true.theta)
    assert_reads(read_swing(data, measured="position"), true)
    assert_allclose(read_swing(data, measured="rate").values, true.omega)
    swing = read_swing({"t": true.t, "x (m)": true.theta}, measured="angle")
    assert_reads(swing, true)
    assert "against its heading" in swing.warnings[0].en


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (1, {"measured": "pixels"}, "angle, position or rate"),
        (1, {"measured": "position"}, "--length"),
        (1, {"measured": "position", "length": 0.5}, "unit of the positions"),
        (1, {"measured": "position", "counts": 100}, "Leave out --counts"),
        (1, {"measured": "angle", "angle_unit": "deg/s"}, "Leave out --angle-unit"),
        (1, {"counts": 100, "angle_unit": "deg"}, "Keep one"),
        (1, {"counts": 0}, "--counts is 0"),
        (2, {"measured": "angle"}, "--columns 1,2"),
    ],
)
def test_refusals(true, columns, options, message):
    with pytest.raises(InputError, match=message):
        read_swing((true.t, true.deg, true.omega)[: 1 + columns], **options)
