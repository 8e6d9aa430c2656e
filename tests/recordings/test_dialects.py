"""The same swing, however a program or a person saves it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cradle_sym.errors import InputError
from cradle_sym.recordings.headings import heading
from cradle_sym.recordings.swing import read_swing

DIALECTS = {
    "commas": ("t,theta\n", "{:.5f},{:.4f}", False),
    "no header": ("", "{:.5f} {:.4f}", False),
    "aligned": ("  Time (s)   Angle (deg)\n", "{:10.5f} {:12.4f}", False),
    "one space": ("Time (s) Swing angle (deg)\n", "{:.5f} {:.4f}", False),
    "doubled tabs": ("time\tangle\n", "{:.5f}\t\t{:.4f}", False),
    "semicolons": ('"Time (s)";"Angle (°)"\n', "{:.5f};{:.3f};", True),
    "spaces and commas": ("", "{:.5f} {:.3f}", True),
    "quoted commas": ("t,theta\n", '"{:.5f}","{:.3f}"', True),
    "bare commas": ("t,theta\n", "{:.5f},{:.3f}", True),
    "comma and space": ("t, theta\n", "{:.5f}, {:.3f}", True),
    "exponents": ("t\ttheta\n", "{:.6E}\t{:.6E}", True),
    "sep line": ("sep=;\nt;theta\n", "{:.5f};{:.4f}", False),
    "titles": ("Lab 3, group 2\nLength,0.8,m\n\nt,theta\ns,deg\n", "{:.5f},{:.4f}", False),
    "settings": ("L,m\n0.8,0.1\nt,theta\n", "{:.5f},{:.4f}", False),
    "release angle": ("Release angle (rad),0.7\n", "{:.5f},{:.4f}", False),
    "setting in a name": ("t,angle (L=0.8 m) [deg]\n", "{:.5f},{:.4f}", False),
    "wrapped names": ('"Time\n(s)","Angle\n(deg)"\n', "{:.5f},{:.4f}", False),
    "title only": ("Swing time\n", "{:.5f} {:.4f}", False),
    "title with a comma": ("Pendulum, length 0.8 m\n", "{:.5f},{:.4f}", False),
    "serial monitor": ("", "12:00:{0:09.6f} -> {0:.3f} {1:.4f}", False),
    "savetxt": ("# t [s], angle [deg]\n", "{:.18e} {:.18e}", False),
    "pandas": ("0,1\n", "{:.5f},{:.4f}", False),
    "units in cells": ("", "{:.5f} s\t{:.4f}°", False),
    "markdown": ("| t | angle |\n|---|---|\n", "| {:.5f} | {:.4f} |", False),
    "one cell": ('"t,""theta"""\n', '"{:.5f},{:.4f}"', False),
    "chinese commas": ("时间（秒），摆角（度）\n", "{:.5f}，{:.4f}", False),
    "constant errors": ("", "{:.5f} {:.4f} 0.01 0.5", False),
    "time last": ("angle,note,time\n", "{1:.4f},run 1,{0:.5f}", False),
}


def assert_same(swing, true, rows=slice(None)):
    assert_allclose(swing.t, true.t[rows], atol=1e-5)
    assert_allclose(swing.values, true.theta[rows], atol=2e-5)
    assert not swing.rate


@pytest.mark.parametrize("name", DIALECTS)
def test_dialect(name, write, true):
    head, row, comma = DIALECTS[name]
    swing = read_swing(write(head, row, true.t, true.deg, comma=comma))
    assert_same(swing, true)
    assert swing.warnings == ()


@pytest.mark.parametrize(
    ("encoding", "head", "name"),
    [
        ("gbk", "时间/s\t角度/°", "角度/°"),
        ("gbk", "# 时间/s\t摆角/°", "摆角/°"),
        ("gbk", "時間/s\t擺角/°", "擺角/°"),
        ("gbk", "t/s\tθ/°", "θ/°"),
        ("utf-16", "t (s)\tθ (°)", "θ (°)"),
        ("utf-16-be", "t (s)\tθ (°)", "θ (°)"),
        ("utf-8-sig", "t (s)\tθ (°)", "θ (°)"),
        ("cp1252", "Zeit [s]\tGröße [°]", "Größe [°]"),
        ("cp1252", "Durée (s)\tÉlongation (°)", "Élongation (°)"),
        ("cp1252", "Tempo (s)\tPosição (°)", "Posição (°)"),
    ],
)
def test_encoding(encoding, head, name, write, true):
    swing = read_swing(write(head + "\r\n", "{}\t{}\r", true.t, true.theta, encoding=encoding))
    assert_allclose(swing.values, np.radians(true.theta))  # the unit is read, not guessed
    assert name in swing.reading[-1].en


@pytest.mark.parametrize(
    "minus", [lambda x: f"({x})", lambda x: f"{x}-", lambda x: f"−{x}", lambda x: f"－{x}"]
)
def test_minus_signs(minus, write, true):
    cells = [f"{x:.4f}" if x >= 0 else minus(f"{-x:.4f}") for x in true.deg]
    assert_same(read_swing(write("t,theta\n", "{},{}", true.t, cells)), true)


@pytest.mark.parametrize("head", [",t,theta\n", "No.,t,theta\n", "t,theta\n", ""])
def test_row_numbers_are_not_times(head, write, true):
    assert_same(read_swing(write(head, "{},{},{}", range(240), true.t, true.deg)), true)


@pytest.mark.parametrize("head", [",t,theta\n", "light,t,theta\n"])
def test_no_other_column_stands_in_for_an_empty_angle(head, write, true):
    first = true.x if head.startswith("light") else range(240)
    with pytest.raises(InputError, match="has no numbers"):
        read_swing(write(head, "{},{},", first, true.t))


def test_quantities_in_rows(write, true):
    rows = [",".join(map(str, values)) for values in (true.t, true.deg)]
    assert_same(read_swing(write("", "{},{}", ["t", "theta"], rows)), true)


@pytest.mark.parametrize("lost", ["", "NaN", "#N/A", "--", "#DIV/0!", "n/a", "inf"])
def test_lost_frames(lost, write, true):
    cells = [lost if i in (0, 7, 8) else x for i, x in enumerate(true.deg)]
    swing = read_swing(write("t;theta\n", "{};{}", true.t, cells))
    assert_same(swing, true, np.delete(np.arange(240), [0, 7, 8]))
    assert "Skipped 3 rows with no value." in [sentence.en for sentence in swing.reading]
    assert swing.warnings == ()


def test_footers_comments_and_repeated_headers(write, true):
    def edit(rows):
        return [*rows[:50], "# paused 1,2", "t,theta", "", *rows[50:], "Mean,0.01", "end"]

    swing = read_swing(write("t,theta\n", "{},{}", true.t, true.deg, edit=edit))
    assert_same(swing, true)
    assert swing.warnings == ()


@pytest.mark.parametrize("row", ["0.3333,1O.5", "0.3333,10,5", "0.3333,1_0", "0.33.3,10"])
def test_a_spoilt_row_is_named_and_left_out(row, write, true):
    path = write("t,theta\n", "{},{}", true.t, true.deg, edit=lambda r: [*r[:10], row, *r[11:]])
    swing = read_swing(path)
    assert_same(swing, true, np.arange(240) != 10)
    assert "line 12" in swing.warnings[0].en


def test_many_spoilt_rows_are_refused(write, true):
    cells = [f"about {x}" if i % 3 == 1 else x for i, x in enumerate(true.deg.round(1))]
    with pytest.raises(InputError, match="line 3 .* 'about 39.8'"):
        read_swing(write("t,theta\n", "{},{}", true.t, cells))


@pytest.mark.parametrize(("group", "comma"), [(",", False), (".", True), (" ", True), ("'", False)])
def test_thousands(group, comma, write, true):
    times = [f"{round(1000 * t):,}".replace(",", group) for t in true.t]
    angles = [f"{x:.4f}".replace(".", "," if comma else ".") for x in true.deg]
    swing = read_swing(write("t (ms);theta\n", "{};{}", times, angles))
    assert_allclose(swing.t, true.t, atol=5e-4)
    assert_allclose(swing.values, true.theta, atol=1e-5)


def test_a_comma_that_could_be_either(write, true):
    path = write("t (ms);theta\n", "{:,.0f};{:.0f}", 1000 * true.t + 5000, true.deg)
    with pytest.raises(InputError, match="'5,000'.*--decimal"):
        read_swing(path)
    assert read_swing(path, decimal="point").t[30] == 6
    assert read_swing(path, decimal="comma").t[30] == 0.006


@pytest.mark.parametrize(
    ("text", "kind", "unit"),
    [
        ("Latest: Time (s)", "time", "s"),
        ("time_ms", "time", "ms"),
        ("millis", "time", "ms"),
        ("Zeit in s", "time", "s"),
        ("Total time [µs]", "time", "μs"),
        ("时间 t/s", "time", "s"),
        ("θ/(°)", "angle", "deg"),
        ("angleDeg", "angle", "deg"),
        ("theta(t)", "angle", None),
        ("Time of day", "time", None),
        ("theta_m", "angle", None),
        ("θ_{r}", "angle", None),
        ("gyro angle", "angle", None),
        ("Angular position", "angle", None),
        ("Position (rad)", "angle", "rad"),
        ("角速度/(rad·s⁻¹)", "rate", "rad/s"),
        ("Run 1: Velocity (rad/s)", "rate", "rad/s"),
        ("gz_deg_s", "rate", "deg/s"),
        ("ω", "rate", None),
        ("VideoAnalysis: X (m)", "position", "m"),
        ("X Velocity (m/s)", "speed", "m/s"),
        ("Linear Acceleration x (m/s^2)", "acceleration", "m/s^2"),
        ("Absolute (rad/s)", "other", "rad/s"),
        ("θv", "other", None),
        ("theta_err", "other", None),
    ],
)
def test_heading(text, kind, unit):
    found = heading(text)
    assert (found.kind, found.unit and found.unit.symbol) == (kind, unit)
