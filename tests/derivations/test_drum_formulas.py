"""The drum's soft strike and its rocking, against SciPy and the full simulation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

import cradle_sym as cs
from cradle_sym.generated import drum_contact, drum_rocking

STRIKE = SPEED, LIFT, DRUM, BALL, STIFFNESS = 3.0, 400.0, 3.6, 0.27, 2e3


def strike(zeta):
    """Ball and drum as two masses, until the force between them ends."""
    c = 2 * zeta * np.sqrt(STIFFNESS * BALL * DRUM / (BALL + DRUM))

    def force(_t, y):
        return STIFFNESS * (y[1] - y[0]) + c * (y[3] - y[2])

    def rates(t, y):
        return y[2], y[3], force(t, y) / BALL - 9.8, (LIFT - force(t, y)) / DRUM - 9.8

    force.terminal, force.direction = True, -1
    options = {"events": force, "rtol": 1e-11, "atol": 1e-13, "dense_output": True}
    motion = solve_ivp(rates, (0, 1), [0, 0, -SPEED, 0], "DOP853", **options)
    t = np.linspace(0, motion.t[-1], 201)
    return t, force(t, motion.sol(t))


@pytest.mark.parametrize("zeta", [0, 0.3])
def test_the_pulse_under_a_pull(zeta):
    t, force = strike(zeta)
    assert_allclose(drum_contact.pulse(t, *STRIKE, zeta), force, atol=1e-6)


def test_its_peak_and_duration():
    t, force = strike(0)
    assert_allclose(drum_contact.contact_time(*STRIKE), t[-1])
    assert_allclose(drum_contact.peak_force(*STRIKE), force.max())


@pytest.mark.parametrize("pull", [0.003, 0.03])
@pytest.mark.parametrize("by", ["force", "timing"])
def test_small_tilts_of_a_drum_that_hardly_moves(by, pull):
    """The formulas leave out the motion of the centre, which grows as the square of the time."""
    drum, waves = cs.Drum(), np.cos(np.arange(8) * np.pi / 4)
    tension, inertia = drum.holding_tension + 1, 3.6 * (0.2**2 / 2 + 0.22**2 / 12)
    team = (8, tension, 0.2, 0.2 + np.sqrt(1.7**2 - 0.11**2), 1.7, 0.11, inertia)
    if by == "force":
        drum = drum.with_parameters(force=tension + 0.1 * waves, start=0.01)
        expected = drum_rocking.tilt_by_force(0.1, pull, *team)
    else:
        drum = drum.with_parameters(force=tension, start=0.01 - 1e-4 * waves)
        expected = drum_rocking.tilt_by_timing(1e-4, pull, drum.holding_tension, *team)
    end = cs.simulate(drum, drum.rest(), duration=0.01 + pull).q[-1]
    assert drum.tilt(end) == pytest.approx(expected, rel=10 * pull**2)
    assert drum.tilt_direction(end) == pytest.approx(np.pi)
