import math

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.models.cradle.analysis.periods import checked_amplitudes, period_table

CRADLE = cs.Cradle()


def test_the_default_table_has_the_textbook_ratios():
    rows = period_table(CRADLE, 0, checked_amplitudes(CRADLE, None))
    assert np.degrees([row.amplitude for row in rows]) == pytest.approx([5, 15, 30, 60, 90])
    ratios = [1.000476172, 1.004300579, 1.017408798, 1.073182007, 1.180340599]
    assert [row.nonlinear / row.linear for row in rows] == pytest.approx(ratios, abs=1e-9)


def test_a_sphere_swings_more_slowly_than_a_point():
    cradle = cs.Cradle(radius=[0.02, 0.1], length=[0.3, 0.4], bob="sphere", gravity=1.62)
    (row,) = period_table(cradle, 1, [0.0])
    expected = 2 * math.pi * math.sqrt((0.4**2 + 0.4 * 0.1**2) / (1.62 * 0.4))
    assert (row.linear, row.nonlinear) == pytest.approx((expected, expected), rel=1e-13)


def test_the_side_of_the_swing_does_not_matter():
    left, right = period_table(CRADLE, 0, checked_amplitudes(CRADLE, np.array([-1.0, 1.0])))
    assert left.nonlinear == right.nonlinear


def test_the_widest_amplitude_follows_the_logarithmic_limit():
    (row,) = period_table(CRADLE, 0, checked_amplitudes(CRADLE, math.radians(179.999)))
    limit = 2 / math.pi * math.log(8 / math.radians(0.001))
    assert row.nonlinear / row.linear == pytest.approx(limit, rel=1e-6)


@pytest.mark.parametrize("amplitude", [math.pi, -math.pi, 30, math.pi - 1e-9])
def test_an_amplitude_at_or_over_the_top_is_refused(amplitude):
    with pytest.raises(cs.InputError, match="amplitudes.*under 180 degrees"):
        checked_amplitudes(CRADLE, [0.1, amplitude])


@pytest.mark.parametrize("amplitudes", [[math.nan], [math.inf], "5,15", [[0.1]], [None]])
def test_an_amplitude_that_is_no_number_is_refused(amplitudes):
    with pytest.raises(cs.InputError, match="amplitudes"):
        checked_amplitudes(CRADLE, amplitudes)


def test_periods_cannot_be_asked_for_without_gravity():
    with pytest.raises(cs.InputError, match="gravity = 0"):
        checked_amplitudes(cs.Cradle(gravity=0), [0.1])


def test_the_timed_period_is_the_exact_one_and_the_series_falls_short_of_it():
    cradle = cs.Cradle(length=[0.3, 0.5], damping=1, equations="linear", bob="sphere")
    rest, small, wide = period_table(cradle, 1, [0.0, -0.1, 2.5])
    assert rest.measured is None
    assert [small.measured, wide.measured] == pytest.approx(
        [small.nonlinear, wide.nonlinear], rel=1e-9
    )
    assert small.series == pytest.approx(small.nonlinear, rel=1e-13)
    assert 0.95 < wide.series / wide.nonlinear < 0.99


def test_degrees_given_for_radians_are_answered_with_the_unit():
    with pytest.raises(cs.InputError, match="Python takes radians"):
        checked_amplitudes(CRADLE, [5, 15, 30])
