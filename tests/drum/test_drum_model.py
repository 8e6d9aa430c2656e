import runpy
from pathlib import Path

import numpy as np
import pytest
from references.scipy_drum import play

import cradle_sym as cs

EXAMPLES = Path(__file__).parents[2] / "examples/drum"
TABLE = [0.20820, 0.37775, 0.16155, 0.14464, 0.26305, 0.11472, 0.06788, 0.11387, 0.27323]


def simulated(duration=0.1, **parameters):
    drum = cs.Drum(**parameters)
    return cs.simulate(drum, drum.rest(), duration=duration)


def test_the_example_gives_the_table_of_tilts(capsys):
    runpy.run_path(str(EXAMPLES / "tilt_table.py"))
    tilts = [float(line.split()[2]) for line in capsys.readouterr().out.splitlines()[1:]]
    assert tilts == pytest.approx(TABLE, abs=1e-5)


def test_the_example_scenario_runs_from_the_earliest_start():
    run = cs.load(EXAMPLES / "uneven.toml").run()
    assert (run.t[0], run.t[-1], run.impact_count, run.warnings) == (-0.1, 0.4, 1, [])


def test_the_holding_tension_keeps_the_drum_still():
    holding = cs.Drum().holding_tension
    assert holding == pytest.approx(68.15, abs=0.005)
    assert abs(simulated(5, force=holding).v).max() < 1e-12


@pytest.mark.parametrize("force", [0, 5e-5])
def test_a_drum_falls_on_slack_ropes_and_is_caught(force):
    run = simulated(0.1, force=force, stop=0.05)
    assert run.v[:, 2][np.searchsorted(run.t, 0.05 - 1e-9)] == pytest.approx(-0.49, abs=1e-5)
    assert -0.49 < run.v[-1, 2] < 0


def test_the_rim_is_lowest_opposite_the_strong_player():
    run = simulated(force=[80, 80, 90, 80, 80, 80, 80, 80])
    directions = run.model.tilt_direction(run.q)
    assert np.isnan(directions[0])
    assert directions[-1] == pytest.approx(1.5 * np.pi)


@pytest.mark.parametrize("seed", range(3))
def test_an_uneven_team_with_a_ball_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    start = random.uniform(0, 0.2, 9)
    drum = cs.Drum(force=random.uniform(60, 90, 9), start=start, stop=start + 0.2, ball=True)
    q0 = drum.rest()
    q0[7:9] = random.uniform(-0.02, 0.02, 2)
    run = cs.simulate(drum, q0, duration=0.5)
    axis, strikes = play(drum, [*q0[7:], 0, 0, 0], 0.5)
    assert drum.tilt(run.q[-1]) == pytest.approx(np.arccos(axis[2]), abs=1e-7)
    assert run.impact_count == len(strikes) == 1
    assert run.impact_states["v_after"][0, 6:] == pytest.approx(strikes[0][1], abs=1e-7)
    assert abs(run.energy.residual).max() < 1e-7 < abs(run.energy.work).max()
    assert np.linalg.norm(run.q[:, 3:7], axis=1) == pytest.approx(1, abs=1e-10)


def test_a_dead_ball_rides_on_a_tilting_head():
    run = simulated(0.5, force=[75] + [72] * 7, ball_height=0, restitution=0)
    assert run.forces.min() > 0
    assert run.min_gap > -1e-10
    assert abs(run.energy.residual).max() < 1e-9


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"players": 7}, "contest's rule asks for at least 8"),
        ({"players": 20, "force": 30}, "contest's rule asks for at least 0.6 m"),
        ({"start": -0.1}, "start_time=-0.1"),
        ({"force": 200}, "rises past the hands"),
        ({"force": [90] + [80] * 7, "ball": True}, "misses the drum's head"),
    ],
)
def test_a_run_warns(parameters, words):
    (warning,) = simulated(2, **parameters).warnings
    assert words in warning


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"players": 8, "force": [80, 90]}, "force has 2 values"),
        ({"force": []}, "force is an empty list"),
        ({"force": -1}, "force is -1"),
        ({"sag": 2}, "less than the rope"),
        ({"start": 1, "stop": 0.5}, "later than start"),
        ({"period": 1}, "Give a stop"),
        ({"stop": 1, "period": 0.5}, "longer than a pull"),
        ({"ropes": 2}, "Did you mean rope"),
        ({"ball": 0.27}, "True or False"),
    ],
)
def test_bad_parameters_are_refused(parameters, words):
    with pytest.raises(cs.InputError, match=words):
        cs.Drum(**parameters)


@pytest.mark.parametrize(
    ("q0", "words"),
    [([0] * 7, "needs 10"), ([0] * 10, "quaternion"), ([0, 0, 0, 1] + [0] * 6, "below the drum")],
)
def test_a_bad_start_is_refused(q0, words):
    with pytest.raises(cs.InputError, match=words):
        cs.simulate(cs.Drum(ball=True), q0, duration=1)


def test_a_changed_copy_follows_lists_and_gains_a_ball():
    drum = cs.Drum().with_parameters(force=[80] * 10).with_parameters(restitution=0.5)
    assert (drum.players, drum.ball, drum.ball_mass) == (10, True, 0.27)
    assert drum.with_parameters(force=70).players == 10
    assert drum.with_parameters(force=[70] * 12).players == 12


def test_a_drum_has_its_derivation_in_both_languages():
    assert "holding_tension" in cs.Drum().derivation().formulas
    assert "鼓" in cs.Drum().derivation("zh").markdown()


def test_it_says_why_it_has_no_friction(tmp_path):
    (path := tmp_path / "drum.toml").write_text("[drum]\n[ball]\nfriction = 0.3\n")
    for make in (lambda: cs.Drum(friction=0.3), lambda: cs.load(path)):
        with pytest.raises(cs.InputError, match="its ball is a point with no spin"):
            make()
