"""A cradle whose pivots have dry friction, against the closed form and SciPy."""

import json

import numpy as np
import pytest
from references.swings import swing

import cradle_sym as cs

M, L, G = 0.1, 0.3, 9.81
OMEGA = np.sqrt(G / L)
LAWS = ("sequential", "simultaneous", "hertz", "spring")


def closed_form(t, start, friction):
    """The linear oscillator from rest: half swings about centres that the friction shifts."""
    dead = friction / OMEGA**2
    halves = np.minimum(OMEGA * t // np.pi, last := np.ceil((start - dead) / (2 * dead)))
    phase = np.minimum(OMEGA * t, last * np.pi) - halves * np.pi
    size = start - (2 * halves + 1) * dead
    return (-1) ** halves * (dead + size * np.cos(phase)), last * np.pi / OMEGA


@pytest.fixture(scope="module")
def linear():
    return cs.simulate(cs.Cradle(1, equations="linear", pivot_friction=0.6), [0.3], duration=8)


def test_the_linear_pendulum_follows_the_closed_form_and_stops_for_good(linear):
    angles, stops = closed_form(linear.t, 0.3, 0.6)
    assert linear.q[:, 0] == pytest.approx(angles, abs=1e-9)
    assert linear.sticking["stuck"][-1] == pytest.approx(stops, abs=1e-8)
    still = linear.t > stops
    assert not linear.v[still].any() and not np.ptp(linear.q[still])
    assert linear.friction_forces[-1, 0] == pytest.approx(M * G * L * angles[-1])
    assert linear.friction_limits[:, 0] == pytest.approx(M * L**2 * 0.6)


def test_the_loss_is_the_torque_times_the_angle_travelled(linear):
    turns = closed_form(np.arange(20) * np.pi / OMEGA, 0.3, 0.6)[0]
    travelled = np.abs(np.diff(turns)).sum()
    assert linear.energy.lost_to_friction[-1] == pytest.approx(M * L**2 * 0.6 * travelled)
    assert not linear.energy.lost_to_damping.any() and not linear.warnings
    assert np.abs(linear.energy.residual).max() < 1e-9 * linear.energy.total[0]


def test_rest_adds_no_swings_to_the_period(linear):
    swings = cs.swings(linear)
    assert swings.period == pytest.approx(2 * np.pi / OMEGA, abs=linear.t[1] / 4)
    assert np.diff(swings.peaks) == pytest.approx(-4 * 0.6 / OMEGA**2, rel=1e-3)


@pytest.mark.parametrize(("angle", "rate"), [(1.2, 0.0), (-0.2, 4.0), (0.02, 0.0)])
def test_the_nonlinear_pendulum_with_every_loss_agrees_with_scipy(angle, rate):
    losses = {"damping": 0.05, "drag": 0.04, "pivot_friction": 0.9}
    run = cs.simulate(cs.Cradle(1, **losses), [angle], [rate], duration=12)
    angles, rates = swing(run.t, 2 * np.pi / OMEGA, angle=angle, rate=rate, **losses)
    assert run.q[:, 0] == pytest.approx(angles, abs=1e-8)
    assert run.v[:, 0] == pytest.approx(rates, abs=1e-7)


def test_each_ball_has_its_own_friction_whatever_its_inertia():
    frictions, lengths = [0.5, 0.0, 1.5], np.array([0.3, 0.4, 0.5])
    cradle = cs.Cradle(
        gap=1, mass=[1, 2, 3], length=lengths, pivot_friction=frictions, bob="sphere"
    )
    run = cs.simulate(cradle, [0.4, -0.3, 0.5], duration=4)
    periods = 2 * np.pi * np.sqrt((lengths**2 + 0.4 * 0.02**2) / (G * lengths))
    for q, period, friction in zip(run.q.T, periods, frictions, strict=True):
        assert q == pytest.approx(swing(run.t, period, 0, 0, q[0], 0, friction)[0], abs=1e-8)


@pytest.mark.parametrize("contact", LAWS)
def test_a_blow_frees_a_stuck_ball_and_keeps_its_momentum(contact):
    cradle = cs.Cradle(2, equations="linear", contact=contact, restitution=1, pivot_friction=0.6)
    run = cs.simulate(cradle, [-0.3], duration=0.7)
    dead = 0.6 / OMEGA**2
    speed = OMEGA * np.sqrt((0.3 - dead) ** 2 - dead**2)
    assert run.impacts["speed"][0] == pytest.approx(L * speed, rel=1e-8)
    peak = np.hypot(speed / OMEGA, dead) - dead
    assert cs.swings(run, 1).peaks[0] == pytest.approx(peak, rel=1e-3)
    first = cs.first_collision(run)
    assert first.after.momentum == pytest.approx(first.before.momentum, rel=1e-3)
    assert run.v[-1, 0] == 0
    assert abs(run.energy.residual[-1]) < 1e-7 * run.energy.total[0]


@pytest.mark.slow
@pytest.mark.parametrize("gap", [0, 0.002, -0.002])
@pytest.mark.parametrize("contact", LAWS)
def test_a_row_comes_to_rest_with_its_ledger_closed(contact, gap):
    cradle = cs.Cradle(5, contact=contact, restitution=0.9, gap=gap, pivot_friction=0.5)
    run = cs.simulate(cradle, cradle.lift(degrees=30), duration=8)
    assert np.abs(run.v[-1]).max() < 1e-6 and not run.warnings
    assert np.abs(run.energy.residual).max() < 1e-6 * run.energy.total[0]
    assert np.diff(run.energy.lost_to_friction).min() > -1e-12
    assert (np.abs(run.friction_forces) <= M * L**2 * 0.5 * (1 + 1e-9)).all()


def test_balls_that_touch_share_their_pivots_hold():
    """Alone the second would slide back, and the first holds it only if their sum suffices."""
    for frictions, moves in (([3.0, 0.5], False), ([2.7, 0.5], True)):
        cradle = cs.Cradle(2, equations="linear", pivot_friction=frictions)
        run = cs.simulate(cradle, [0.05, 0.05], duration=0.2)
        assert (sum(frictions) < 2 * OMEGA**2 * 0.05) == moves == (np.ptp(run.q) > 1e-12)


def test_no_friction_is_no_place_of_friction_and_no_part_of_the_identity():
    for zero in (0, [0, 0]):
        assert not cs.Cradle(2, pivot_friction=zero).problem([0.1, 0.2], None).frictions
    assert "pivot_friction" not in cs.Cradle().identity()
    assert cs.Cradle(pivot_friction=1).identity()["pivot_friction"] == 1


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"pivot_friction": -1}, "pivot_friction is -1"),
        ({"balls": 3, "pivot_friction": [1, 2]}, "pivot_friction is a list of 2"),
        ({"balls": 101, "pivot_friction": 1}, "with pivot_friction the limit is 100"),
    ],
)
def test_refusals(given, words):
    with pytest.raises(cs.InputError, match=words):
        cs.Cradle(**given)


@pytest.mark.slow
def test_the_commands_take_it(cli, tmp_path):
    (tmp_path / "a.toml").write_text('[cradle]\nballs = 1\npivot_friction = "30 deg/s^2"\n')
    assert "pivot friction 0.523599 rad/s^2" in cli("run a.toml")[1]
    answer = json.loads(cli("compare a.toml --pivot-friction 0.6 --duration 9 --json")[1])
    assert answer["swing_period"]["linear"] == pytest.approx(2 * np.pi / OMEGA, rel=1e-3)
    assert answer["period"] == json.loads(cli("compare --balls 1 --json")[1])["period"]
    assert cli("report a.toml --duration 2 -o r.md")[0] == 0
    assert "Dry friction at the pivot" in (tmp_path / "r.md").read_text("utf-8")


@pytest.mark.slow
def test_balls_that_stop_together_have_swung_together():
    cradle = cs.Cradle(3, restitution=0.5)
    table = cs.sweep(cradle, {"pivot_friction": [0, 0.2]}, q0=cradle.lift(30), duration=20)
    assert (table["time_together"] < 3).all()


@pytest.mark.slow
def test_a_sweep_finds_the_peak_that_each_friction_leaves():
    cradle, frictions = cs.Cradle(1, equations="linear"), np.array([0, 0.5, 4.0])
    table = cs.sweep(cradle, {"pivot_friction": frictions}, q0=[-0.3], duration=2)
    assert table["first_peak"] == pytest.approx(0.3 - 2 * frictions / OMEGA**2, rel=1e-4)


def test_its_plot_calls_the_friction_a_torque(linear):
    assert cs.plot(linear, "friction").axes[0].get_ylabel() == "Pivot's torque (N m)"
