"""The grid, the warnings, the failures and the files of a run."""

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

import cradle_sym as cs
from cradle_sym import progress
from cradle_sym.engine import driver as simulation

PENDULUM = cs.Cradle(1)


def time_in(warning):
    return float(warning.split("t = ")[1].split()[0])


@pytest.mark.parametrize(
    ("duration", "sample", "rows"),
    [
        (5, None, 1001),
        (0.1, None, 201),
        (2000, None, 200_000),
        (1, 0.3, 5),
        (0.3, 0.1, 4),
        (1, 7, 2),
    ],
)
def test_the_grid_is_even_and_ends_on_the_end(duration, sample, rows):
    run = cs.simulate(PENDULUM, [0.1], duration=duration, sample=sample)
    assert run.q.shape == run.v.shape == (rows, 1)
    assert run.t[[0, -1]].tolist() == [0, duration]
    assert np.diff(run.t)[:-1] == approx(run.t[1], rel=1e-9)


@pytest.mark.parametrize(
    "bad",
    [
        {"duration": 0},
        {"duration": np.nan},
        {"duration": 1e9},
        {"sample": -1},
        {"sample": 1e-9},
        {"tolerance": 1e-20},
        {"start_time": 1e30},
    ],
)
def test_a_bad_schedule_is_refused_by_name(bad):
    with pytest.raises(cs.InputError, match=next(iter(bad))):
        cs.simulate(PENDULUM, [0.1], **{"duration": 1} | bad)


@pytest.mark.parametrize(("method", "least", "most"), [("dop853", 1e-2, 100), ("auto", 1e-4, 1)])
def test_the_error_follows_the_tolerance(method, least, most):
    cradle = cs.Cradle(1, equations="linear")
    for tolerance in (1e-4, 1e-7, 1e-10, 1e-13):
        run = cs.simulate(cradle, [0.01], duration=10, tolerance=tolerance, method=method)
        error = np.abs(run.q[:, 0] / 0.01 - np.cos(np.sqrt(9.81 / 0.3) * run.t)).max()
        assert least * tolerance < error < most * tolerance


@pytest.mark.parametrize("rate", [8.2, 8.0871, 12.7])
def test_a_slack_string_is_reported_once_with_its_time(rate):
    def tension(t, y):
        return 9.81 * np.cos(y[0]) + 0.3 * y[1] ** 2

    expected = solve_ivp(
        lambda t, y: [y[1], -9.81 / 0.3 * np.sin(y[0])],
        (0, 1),
        [0, rate],
        events=tension,
        rtol=1e-11,
        atol=1e-11,
        max_step=1e-3,
    ).t_events[0][0]
    (warning,) = cs.simulate(cs.Cradle(2, gap=1), [0, 0], [0, rate], duration=5).warnings
    assert "ball 2 would go slack" in warning
    assert time_in(warning) == approx(expected, abs=2e-5)


def test_a_swing_to_the_horizontal_is_not_slack():
    assert not cs.simulate(PENDULUM, [-np.pi / 2], duration=60).warnings


def test_balls_that_pass_each_other_are_reported():
    cradle = cs.Cradle(2, length=[0.3, 0.3], radius=0.001, gap=0.098)
    run = cs.simulate(cradle, cradle.lift(40), duration=1, sample=1e-5)
    (warning,) = run.warnings
    assert "Balls 1 and 2 pass" in warning
    assert time_in(warning) == approx(run.t[np.argmax(0.3 * np.sin(run.q[:, 0]) > 0.1)], abs=2e-5)
    assert run.min_gap == approx(np.hypot(0.3, 0.1) - 0.3 - 0.002, abs=1e-9)


def test_a_ledger_that_does_not_close_is_reported():
    (warning,) = cs.simulate(PENDULUM, [1.0], duration=60, tolerance=1e-3, method="dop853").warnings
    assert "ledger does not close" in warning


def test_a_run_that_blows_up_stops_and_keeps_what_it_had(point):
    with pytest.raises(cs.SimulationError, match="blows up") as failure:
        point([0, 0], [1, 0], x={"drag": 1}, gaps=[], duration=2)
    run = failure.value.run
    assert run.t[-1] == approx(1, abs=1e-8)
    assert run.v[100, 0] == approx(1 / (1 - run.t[100]), rel=1e-8)


def test_a_point_that_is_crushed_stops_the_run(point):
    press = [{"ny": 1}, {"ny": -1, "offset": 1, "lift": -2, "beat": 1}]
    with pytest.raises(cs.SimulationError, match="jammed") as failure:
        point([0, 0.5], gaps=press, e=0, duration=2)
    assert failure.value.run.t[-1] == approx(np.pi / 6, abs=1e-9)


def test_a_long_run_shows_progress_on_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(simulation, "EFFORT_PER_CALL", 1000)
    cs.simulate(PENDULUM, [0.1], duration=10)
    printed = capsys.readouterr()
    assert "Simulating: " in printed.err
    assert not printed.out


def test_csv_files_hold_every_digit_with_units(tmp_path):
    cradle = cs.Cradle(2, restitution=0.9)
    run = cs.simulate(cradle, cradle.lift(30), duration=1)
    run.to_csv(tmp_path / "run.csv")
    run.impacts_to_csv(tmp_path / "impacts.csv")
    header, *rows = (tmp_path / "run.csv").read_text(encoding="utf-8").splitlines()
    assert header.startswith("t (s),angle_1 (rad),angle_2 (rad),rate_1 (rad/s),rate_2 (rad/s),kin")
    assert np.array_equal(np.loadtxt(rows, delimiter=",")[:, :5], np.c_[run.t, run.q, run.v])
    impacts = np.loadtxt(tmp_path / "impacts.csv", delimiter=",", skiprows=1)
    speed = np.sqrt(2 * 9.81 * 0.3 * (1 - np.cos(np.pi / 6)))
    loss = 0.5 * (1 - 0.81) * 0.05 * speed**2
    assert impacts[0] == approx([0.2794740505324, 1, speed, 1.9 * 0.05 * speed, loss], rel=1e-9)


def test_a_run_that_could_never_end_says_so():
    with pytest.raises(cs.SimulationError, match="ten billion steps"):
        cs.simulate(cs.Cradle(1, damping=1e15, equations="linear"), [0.1], duration=5)
