import json
import math

import numpy as np
import pytest

import cradle_sym as cs

CRADLE = cs.Cradle(gap=1e-4)
START = [-math.radians(30), 0, 0, 0, 0]


@pytest.mark.parametrize("equations", ["nonlinear", "linear"])
def test_each_run_has_its_own_equations_whichever_the_model_had(equations):
    result = cs.compare(CRADLE.with_parameters(equations=equations), START, duration=0.5)
    linear_impact = math.acos(-1e-4 / 0.3 / math.radians(30)) / math.sqrt(9.81 / 0.3)
    assert result.linear.impacts["t"][0] == pytest.approx(linear_impact, abs=1e-9)
    assert result.nonlinear.impacts["t"][0] == pytest.approx(0.27959, abs=1e-5)
    assert np.array_equal(result.linear.t, result.nonlinear.t)


def test_both_runs_take_the_start_and_the_settings():
    result = cs.compare(cs.Cradle(1), [0.1], [0.2], duration=1, sample=0.25, tolerance=1e-7)
    for run in (result.linear, result.nonlinear):
        assert (run.q[0, 0], run.v[0, 0], run.tolerance) == (0.1, 0.2, 1e-7)
        assert run.t.tolist() == [0, 0.25, 0.5, 0.75, 1]


def test_the_summary_is_json_in_radians():
    result = cs.compare(CRADLE, START, duration=0.5, amplitudes=[math.pi / 2])
    summary = json.loads(json.dumps(result.summary(), allow_nan=False))
    row = {"amplitude": math.pi / 2, "linear": 1.098767972885, "nonlinear": 1.296920447294}
    assert {key: summary["period"][0][key] for key in row} == pytest.approx(row, abs=1e-11)
    assert summary["period"][0]["error_percent"] == pytest.approx(100 / 1.180340599 - 100)
    assert summary["linear"] == result.linear.summary()
    assert summary["nonlinear"] == result.nonlinear.summary()


@pytest.mark.parametrize(
    ("start", "length"), [([-0.3, 0.0], 0.3), ([-0.1, 0.3], 0.5), ([-0.3, 0.3], 0.3), ([0, 0], 0.3)]
)
def test_the_period_is_that_of_the_ball_lifted_farthest(start, length):
    result = cs.compare(cs.Cradle(length=[0.3, 0.5]), start, duration=0.01)
    assert result.period[0].linear == pytest.approx(2 * math.pi * math.sqrt(length / 9.81))


def test_a_pendulum_returns_after_the_period_in_the_table():
    pendulum = cs.Cradle(1, bob="sphere", radius=0.1)
    (row,) = cs.compare(pendulum, [1.2], duration=0.01, amplitudes=[1.2]).period
    for equations, period in (("linear", row.linear), ("nonlinear", row.nonlinear)):
        run = cs.simulate(pendulum.with_parameters(equations=equations), [1.2], duration=period)
        assert (run.q[-1, 0], run.v[-1, 0]) == pytest.approx((1.2, 0), abs=1e-7)


def test_without_gravity_there_are_runs_but_no_periods():
    result = cs.compare(cs.Cradle(1, gravity=0), [0.0], [1.0], duration=1)
    assert result.period == ()
    assert result.nonlinear.q[-1, 0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("side", "length"), [("left", [0.34, 0.3, 0.3]), ("right", [0.3, 0.3, 0.34])]
)
def test_balls_that_overlap_only_in_the_other_model_are_parted_with_a_warning(side, length):
    cradle = cs.Cradle(length=length, gap=1e-4)
    start = cradle.lift(30, balls=2, side=side)
    result = cs.compare(cradle, start, duration=1e-3)
    assert np.array_equal(result.nonlinear.q[0], start)
    assert result.nonlinear.warnings == []
    assert np.diff(result.linear.q[0] * length).min() == pytest.approx(0, abs=1e-12)
    assert result.linear.q[0] == pytest.approx(start, abs=0.03)
    assert "overlap under the linear equations" in result.linear.warnings[0]


def test_a_start_that_can_be_read_only_once_reaches_both_runs():
    result = cs.compare(cs.Cradle(1), iter([0.1]), iter([0.2]), duration=0.1)
    assert (result.linear.q[0, 0], result.linear.v[0, 0]) == (0.1, 0.2)


def test_only_a_model_is_compared():
    with pytest.raises(cs.InputError, match="model is 'desk.toml', but must be a model"):
        cs.compare("desk.toml", START, duration=1)
