import math

import numpy as np
import pytest
from references.exact_swing import OMEGA, linear_angle, nonlinear_angle

import cradle_sym as cs

PENDULUM, CRADLE = cs.Cradle(1), cs.Cradle()


@pytest.mark.parametrize("sample", [None, 0.7])
def test_the_parting_and_the_largest_difference_match_the_closed_forms(sample):
    both = cs.compare(PENDULUM, [0.5], duration=3, sample=sample, apart=0.05)
    t = np.linspace(0, 3, 300_001)
    gap = np.abs(nonlinear_angle(0.5, t) - linear_angle(0.5, t))
    assert both.parting_time == pytest.approx(t[np.argmax(gap >= 0.05)], abs=1e-5)
    assert both.largest_difference == pytest.approx(gap.max(), rel=1e-3)


def test_a_parting_at_an_impact_between_two_rows_is_found():
    start = CRADLE.lift(30)
    both = cs.compare(CRADLE, start, duration=0.5, sample=0.004)
    impact = math.pi / 2 / OMEGA
    behind = nonlinear_angle(math.radians(30), impact)
    close = cs.compare(CRADLE, start, duration=0.5, sample=0.004, apart=0.9999 * behind)
    assert np.abs(both.difference[both.linear.t < impact]).max() < close.apart
    assert close.parting_time == pytest.approx(impact, abs=1e-4)


def test_small_swings_never_part():
    assert cs.compare(PENDULUM, [0.01], duration=2).parting_time is None


@pytest.mark.parametrize("tolerance", [1e-5, 1e-9])
def test_the_estimate_of_the_integrators_error_is_the_true_error(tolerance):
    both = cs.compare(PENDULUM, [1.0], duration=20, tolerance=tolerance)
    t = both.linear.t
    true = np.abs(both.linear.q[:, 0] - linear_angle(1.0, t))
    true += np.abs(both.nonlinear.q[:, 0] - nonlinear_angle(1.0, t))
    assert both.integrator_error.max() == pytest.approx(true.max(), rel=0.05, abs=0)


def test_the_tightest_tolerance_still_has_an_estimate():
    both = cs.compare(PENDULUM, [1.0], duration=20, tolerance=1e-13)
    assert 0 < both.integrator_error.max() < 1e-9


@pytest.mark.parametrize(("degrees", "ratio"), [(30, 1.017408798), (150, 1.762203729)])
def test_impacts_stay_paired_after_the_models_drift_by_whole_swings(degrees, ratio):
    cradle = cs.Cradle(3, restitution=1)
    rows = cs.compare(cradle, cradle.lift(degrees), duration=25).impacts
    pairs = np.array([(row.linear, row.nonlinear) for row in rows if row.nonlinear])
    quarters = (2 * np.arange(len(pairs)) + 1) * math.pi / 2 / OMEGA
    assert len(pairs) > 20
    assert pairs == pytest.approx(np.outer(quarters, [1, ratio]), abs=1e-5)


def test_an_impact_in_one_model_only_does_not_shift_the_later_pairs():
    cradle = cs.Cradle(contact="hertz")
    rows = cs.compare(cradle, cradle.lift(30), duration=2).impacts
    lags = [row.nonlinear - row.linear for row in rows if row.linear and row.nonlinear]
    assert len(lags) >= 4
    assert max(map(abs, lags)) < 0.05


def test_main_impacts_follow_a_long_decay():
    cradle = cs.Cradle(2, restitution=0.8)
    rows = cs.compare(cradle, cradle.lift(5), duration=10).impacts
    assert [row.linear for row in rows] == pytest.approx((np.arange(18) + 0.5) * math.pi / OMEGA)


@pytest.mark.parametrize("apart", [0, -1, math.nan, "1"])
def test_the_parting_angle_is_checked(apart):
    with pytest.raises(cs.InputError, match="apart"):
        cs.compare(PENDULUM, [0.1], duration=1, apart=apart)
