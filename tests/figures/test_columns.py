"""Choosing coordinates, and the figures of velocities and momentum."""

from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

r, phi = dynamicsymbols("r phi")
CRADLE = cs.Cradle(5, equations="linear", restitution=0.7)
FREQUENCY = np.sqrt(9.81 / 0.3)


@pytest.fixture(scope="module")
def run():
    return cs.simulate(CRADLE, [-0.2], duration=3)


@pytest.fixture(scope="module")
def orbit():
    kinetic = (r.diff() ** 2 + r**2 * phi.diff() ** 2) / 2
    kepler = cs.System([r, phi], kinetic=kinetic, potential=-1 / r).compile()
    return cs.simulate(kepler, [1, 0], [0, 1.2], duration=100)


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_chosen_balls_are_drawn_alone(run):
    (axes,) = cs.plot(run, "angles", coordinates=[3, "angle_2"]).axes
    assert legend(axes) == ["Ball 4", "Ball 2"]
    assert axes.lines[0].get_ydata()[-1] == np.degrees(run.q[-1, 3])
    assert len(cs.plot(run, "phase", coordinates="rate_2, angle_3").axes) == 2


def test_a_velocity_jumps_upright_at_an_impact(run):
    t, rate = cs.plot(run, "velocities", coordinates=0).axes[0].lines[0].get_data()
    jump = np.argmin(np.diff(rate))
    assert t[jump] == t[jump + 1] == run.impacts["t"][0]
    assert rate[jump] == pytest.approx(np.degrees(0.2 * FREQUENCY))


def test_the_total_momentum_of_a_linear_cradle_ignores_its_impacts(run):
    (axes,) = cs.plot(run, "momentum").axes
    assert legend(axes)[-1] == "All balls"
    swing = 0.1 * 0.3 * 0.2 * FREQUENCY * np.sin(FREQUENCY * run.t)
    np.testing.assert_allclose(axes.lines[-1].get_ydata(), swing, atol=1e-9)


def test_a_cyclic_coordinate_has_a_level_momentum(orbit):
    radial, angular = cs.plot(orbit, "momentum").axes
    np.testing.assert_allclose(angular.lines[0].get_ydata(), 1.2, rtol=1e-8)
    np.testing.assert_allclose(radial.lines[0].get_ydata(), orbit.v[:, 0])


def test_a_velocitys_spectrum_is_its_coordinates_times_the_frequency():
    run = cs.simulate(cs.Cradle(1, equations="linear"), [0.2], duration=30)
    angle, rate = cs.spectrum(run), cs.spectrum(run, "rate_1")
    assert rate.peak == pytest.approx(FREQUENCY / (2 * np.pi), rel=1e-4)
    assert rate.amplitude.max() == pytest.approx(FREQUENCY * angle.amplitude.max(), rel=1e-3)


@pytest.mark.parametrize("name", [phi.diff(), "phi_dot", "phi'"])
def test_a_rate_goes_by_any_of_its_names(orbit, name):
    period = 2 * sp.pi * (2 - 1.2**2) ** -1.5
    assert cs.spectrum(orbit, name).peak == pytest.approx(float(1 / period), rel=1e-2)


def test_a_comparison_shows_the_chosen_coordinate():
    both = cs.compare(CRADLE, [-0.2], duration=1)
    (axes,) = cs.plot(both, "angles", coordinates=[2]).axes
    assert legend(axes) == ["Ball 3, nonlinear", "Ball 3, linear"]


@pytest.mark.parametrize(
    ("coordinates", "words"),
    [(5, "from 0 to 4"), ("angel_1", "Did you mean angle_1"), ([], "1 to 8"), ([0] * 9, "1 to 8")],
)
def test_bad_coordinates(run, coordinates, words):
    with pytest.raises(cs.InputError, match=words):
        cs.plot(run, coordinates=coordinates)


def test_a_quaternion_has_no_velocity_of_its_own():
    body = cs.RigidBody(1, [1, 2, 3])
    run = cs.simulate(body, *body.state(angular_velocity=[1, 0, 1]), duration=1)
    with pytest.raises(cs.InputError, match="no velocity is the rate of qw"):
        cs.plot(run, "velocities", coordinates="qw")
    with pytest.raises(cs.InputError, match="omega_x is no coordinate"):
        cs.plot(run, "peaks", coordinates="omega_x")


def test_the_flag_counts_from_one(cli):
    assert cli("run --duration 1 --plots angles --coordinates 5 --format svg -o .").status == 0
    drawn = Path("run-angles.svg").read_text("utf-8")
    assert "Ball 5" in drawn
    assert "Ball 1" not in drawn
    assert "from 1 to 5" in cli("run --coordinates 0 -o .").err
