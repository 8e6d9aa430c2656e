import math

import numpy as np
import pytest
from references.exact_swing import OMEGA

import cradle_sym as cs


def swing(degrees=30, duration=5, sample=None, **parameters):
    cradle = cs.Cradle(**parameters)
    return cs.simulate(cradle, cradle.lift(degrees), duration=duration, sample=sample)


@pytest.mark.parametrize(("degrees", "hertz", "digits"), [(30, 0.90, 2), (1, 0.910, 3)])
def test_the_default_cradles_peak(degrees, hertz, digits):
    assert round(cs.spectrum(swing(degrees)).peak, digits) == hertz


def test_a_sine_has_its_own_frequency_and_amplitude():
    found = cs.spectrum(swing(10, 20.0021, balls=1, equations="linear"))
    assert found.peak == pytest.approx(OMEGA / math.tau, rel=1e-5)
    assert found.amplitude.max() == pytest.approx(math.radians(10), rel=1e-3)


def test_a_quick_decay_does_not_hide_the_peak():
    assert cs.spectrum(swing(duration=10, restitution=0.8)).peak == pytest.approx(0.91, abs=0.01)


@pytest.mark.parametrize(
    "settings", [{"degrees": 0}, {"duration": 0.6}, {"duration": 50, "sample": 0.9}]
)
def test_no_peak_is_claimed_without_swings_or_where_the_samples_skip_them(settings):
    run = swing(balls=1, **settings)
    assert (cs.spectrum(run).peak, cs.swings(run).period) == (None, None)


def test_damped_peaks_decay_at_half_the_damping():
    found = cs.swings(swing(10, balls=1, equations="linear", damping=0.4))
    period = math.tau / math.sqrt(OMEGA**2 - 0.2**2)
    assert found.t == pytest.approx(period * np.arange(5), abs=1e-6)
    assert found.peaks == pytest.approx(-math.radians(10) * np.exp(-0.2 * found.t), rel=1e-7)
    assert (found.period, found.decay_rate) == pytest.approx((period, 0.2), rel=1e-6)


def test_the_last_ball_peaks_on_its_own_side():
    found = cs.swings(swing(10, equations="linear"), coordinate=4)
    assert found.t[0] == pytest.approx(math.pi / OMEGA, abs=1e-6)
    assert found.peaks[0] == pytest.approx(math.radians(10) * 0.99**4, rel=1e-5)
    assert found.period == pytest.approx(math.tau / OMEGA, rel=1e-6)


@pytest.mark.parametrize("analyse", [cs.spectrum, cs.swings])
def test_bad_input(analyse):
    with pytest.raises(cs.InputError, match="coordinate is 5.*from 0 to 4"):
        analyse(swing(duration=0.1), coordinate=5)
    with pytest.raises(cs.InputError, match="simulate"):
        analyse(cs.Cradle())
