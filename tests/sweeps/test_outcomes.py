import sys
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from scipy.special import ellipk
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

DESK = cs.load(Path(__file__).parents[2] / "examples/desk.toml")


def test_the_last_ball_follows_the_chain_of_impacts_however_coarse_the_sample():
    vary = {"restitution": [0.9, 1], "balls": "2:4", "gap": [0], "sample": [5]}
    sweep = cs.sweep(DESK, vary | {"angles": [-0.5]})
    share = ((1 + sweep["restitution"]) / 2) ** (2 * (sweep["balls"] - 1))
    assert sweep["energy_share"] == pytest.approx(share, rel=1e-7)
    assert sweep["first_peak"] == pytest.approx(np.arccos(1 - share * (1 - np.cos(0.5))), rel=1e-7)


def test_the_period_is_the_elliptic_one():
    sweep = cs.sweep(DESK, {"balls": [1], "angles": "-20:-120:3", "length": ["3 cm", 0.3]})
    exact = 4 * np.sqrt(sweep["length"] / 9.81) * ellipk(np.sin(sweep["angles"] / 2) ** 2)
    assert sweep["period"] == pytest.approx(exact, rel=1e-6)


def test_clay_balls_swing_together_from_their_impact_and_elastic_ones_never():
    sweep = cs.sweep(DESK, {"gap": [0], "restitution": [0, 1]})
    quarter = np.sqrt(0.3 / 9.81) * ellipk(np.sin(np.radians(15)) ** 2)
    assert sweep["time_together"] == pytest.approx([quarter, np.nan], abs=0.006, nan_ok=True)
    assert sweep["energy_left"] == pytest.approx([0.2, 1])


@pytest.mark.parametrize("contact", ["sequential", "simultaneous", "hertz"])
def test_each_row_is_the_very_run_that_simulate_gives(contact):
    vary = {"contact": [contact], "gap": [0, 1e-4], "duration": [2]}
    vary["restitution"] = [1, 0.1, 0.9, 0.5, 0.97]
    sweep = cs.sweep(DESK, vary, outcomes=["impacts", "final"], workers=1)
    for i, (gap, e) in enumerate(zip(sweep["gap"], sweep["restitution"], strict=True)):
        cradle = cs.Cradle(gap=gap, restitution=e, contact=contact)
        run = cs.simulate(cradle, DESK.q0, duration=2)
        assert sweep["final_angle_5"][i] == run.q[-1, 4]
        assert sweep["final_rate_1"][i] == run.v[-1, 0]
        assert sweep["impacts"][i] == run.impact_count


def test_a_fast_system_is_sampled_finely_enough():
    x, k = dynamicsymbols("x"), sp.Symbol("k")
    model = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=k * x**2 / 2).compile({k: 1})
    sweep = cs.sweep(model, {k: [16, 1e6]}, q0=[1], duration=5)
    assert sweep["period"] == pytest.approx(2 * np.pi / np.sqrt(sweep["k"]), rel=1e-5)
    assert sweep["final_x"] == pytest.approx(np.cos(5 * np.sqrt(sweep["k"])), abs=1e-5)


def test_a_drum_tilts_only_under_an_unequal_pull():
    drum = cs.Drum()
    vary = {"force": [80, [90] + [80] * 7]}
    level, tilted = cs.sweep(drum, vary, q0=drum.rest(), duration=0.1)["tilt"]
    assert level < 1e-12 < 1e-3 < tilted


def test_a_failed_run_is_a_row_with_its_reason(monkeypatch):
    sweep = cs.sweep(DESK, {"restitution": [0.9, 1.5, 1]}, outcomes=["energy_left"], workers=1)
    assert np.isnan(sweep["energy_left"]).tolist() == [False, True, False]
    assert sweep.to_pandas()["error"].tolist()[:2] == [
        "",
        "restitution is 1.5, but must be at most 1.",
    ]
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(cs.CradleError, match="pip install pandas"):
        sweep.to_pandas()


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"restitutoin": [1]}, "Did you mean restitution"),
        ({"contact": "hertzz"}, "Did you mean hertz"),
        ({"mass": "1:2:2000", "length": "1:2:2000"}, "limit is 1,000,000"),
        ({"mass": range(10**12)}, "limit is 1,000,000"),
        ({"angles": [-30]}, "radians"),
        ({"length": "20:40cm:3"}, "Give each its unit"),
        ({"length": "1kg,2kg"}, "wrong kind"),
        ({"restitution": "0.8:1:0.1"}, "not a step"),
        ({"balls": "2:5:3"}, "whole number"),
        ({"mass": []}, "one or more"),
    ],
)
def test_a_bad_sweep_is_refused_before_its_file_is_made(vary, message, tmp_path):
    with pytest.raises(cs.InputError, match=message):
        cs.sweep(DESK, vary, path=tmp_path / "sweep.csv")
    assert not list(tmp_path.iterdir())


def test_figures_hold_the_values_in_order_and_in_degrees():
    sweep = cs.sweep(DESK, {"angles": "-10,-30,-20"}, outcomes=["first_peak"])
    line = cs.plot(sweep).axes[0].lines[0]
    assert line.get_xdata() == pytest.approx([-30, -20, -10])
    assert line.get_ydata() == pytest.approx(np.degrees(sweep["first_peak"][[1, 2, 0]]))
    grid = cs.sweep(DESK, {"balls": "2:4", "contact": "sequential,simultaneous"})
    mesh = cs.plot(grid, "impacts").axes[0].collections[0]
    assert mesh.get_array().tolist() == grid["impacts"].reshape(grid.shape).T.tolist()


def test_a_resting_drum_starts_where_its_parameters_put_the_ball():
    drum = cs.Drum(force=cs.Drum().holding_tension)
    vary = {"ball_height": [0.1, 0.4], "height": [0.2, 0.5]}
    sweep = cs.sweep(drum, vary, q0=drum.rest(), duration=0.3, outcomes=["first_impact", "final"])
    assert sweep["first_impact"] == pytest.approx(np.sqrt(2 * sweep["ball_height"] / 9.8))
    drum = cs.Drum(ball=True)
    with pytest.raises(cs.InputError, match="ball_height has no effect"):
        cs.sweep(drum, vary, q0=[*drum.rest()[:-1], 1], duration=0.3)


def test_a_body_has_a_period_if_it_swings_and_none_if_it_turns_round():
    body = cs.RigidBody(1, [1, 2, 3], gravity=0, body_torque=lambda t, q, v: [0, 0, -6 * q[6]])
    vary = {"v0": [[0, 0, 0, 0, 0, 0.01], [0, 0, 0, 0, 0, 2], [0, 0, 0, 0, 0, 9]]}
    small, wide, turning = cs.sweep(body, vary, q0=body.state()[0], duration=30)["period"]
    assert small == pytest.approx(2 * np.pi, rel=1e-4)
    assert wide == pytest.approx(4 * ellipk(0.25), rel=1e-4)
    assert np.isnan(turning)


def test_a_matrix_of_inertia_varies(tmp_path):
    body, vary = cs.RigidBody(1, [1, 2, 3], gravity=0), {"inertia": [np.eye(3), 2 * np.eye(3)]}
    run = cs.simulate(body, *body.state(angular_velocity=[2, 0, 0]), duration=1)
    for _ in ("written", "resumed"):
        sweep = cs.sweep(run, vary, path=tmp_path / "sweep.csv")
        assert sweep["final_energy"] == pytest.approx([2, 4])
    assert cs.plot(sweep).axes


def test_a_map_of_one_value_shows_no_other():
    sweep = cs.sweep(DESK, {"mass": [1, 2], "duration": [0.01, 0.02]})
    assert list(cs.plot(sweep, "impacts").axes[1].get_yticks()) == [0]
