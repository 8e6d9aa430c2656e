"""The hertz and spring laws, against their closed forms and SciPy's solve_ivp."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references.rows import ElasticRow, hertz_stiffness

import cradle_sym as cs

MASS, RADIUS, LENGTH = np.array([0.1, 0.35]), np.array([0.02, 0.03]), 0.3
REDUCED = MASS.prod() / MASS.sum()
STIFFNESS = {"hertz": hertz_stiffness(*RADIUS), "spring": 1e7}

pytestmark = pytest.mark.parametrize("law", ["hertz", "spring"])


def undamped(law, speed):
    """The greatest overlap and the contact time."""
    k = STIFFNESS[law]
    if law == "spring":
        return speed * np.sqrt(REDUCED / k), np.pi * np.sqrt(REDUCED / k)
    depth = (5 * REDUCED * speed**2 / (4 * k)) ** 0.4
    return depth, 2.9432752 * depth / speed


def strike(law, speed, restitution, **parameters):
    """Two weightless balls that meet after one undamped contact time."""
    time = undamped(law, speed)[1]
    pair = {"mass": MASS, "radius": RADIUS, "gravity": 0, "equations": "linear"}
    cradle = cs.Cradle(contact=law, restitution=restitution, **pair, **parameters)
    start, rates = [-speed * time / LENGTH, 0], [speed / LENGTH, 0]
    return cs.simulate(cradle, start, rates, duration=20 * time), time


@pytest.mark.parametrize("restitution", [0.01, 0.05, np.exp(-2), 0.3, 0.7, 0.98, 1 - 1e-6, 1])
def test_restitution_holds_at_every_speed(law, restitution):
    for speed in (1e-6, 1e-2, 1.0, 30.0):
        pair = {"mass": MASS, "radius": RADIUS, "restitution": restitution}
        after = cs.collide([speed, 0], contact=law, **pair)
        impulse = (1 + restitution) * REDUCED * speed
        expected = [speed, 0] + impulse / MASS * [-1, 1]
        assert_allclose(after.velocities, expected, rtol=0, atol=1e-7 * speed)
        most = REDUCED * speed**2 / 2
        assert after.energy_lost / most == pytest.approx(1 - restitution**2, abs=1e-7)


@pytest.mark.parametrize("speed", [1e-3, 1.0])
def test_greatest_overlap_and_contact_time(law, speed):
    run, meeting = strike(law, speed, 1)
    depth, time = undamped(law, speed)
    assert_allclose(-run.min_gap, depth, rtol=1e-7)
    ((_, closed, opened),) = run.contacts
    assert_allclose([closed, opened - closed], [meeting, time], rtol=1e-7)


@pytest.mark.parametrize("restitution", [0.05, 0.6, 1])
def test_one_compression_is_one_impact(law, restitution):
    run, meeting = strike(law, 0.7, restitution)
    ((t, _, speed, impulse, lost),) = run.impacts
    assert_allclose([t, speed, impulse], [meeting, 0.7, (1 + restitution) * REDUCED * 0.7], 1e-7)
    assert lost == pytest.approx((1 - restitution**2) * REDUCED * 0.7**2 / 2, abs=1e-9)


@pytest.mark.parametrize("restitution", [0.1, 0.8])
def test_damped_contact_follows_solve_ivp(law, restitution):
    run, meeting = strike(law, 0.7, restitution)
    row = ElasticRow(law, MASS, STIFFNESS[law], restitution)
    truth = row.solve([0.7, 0], 20 * meeting, events=lambda _, y: y[2] - y[3])
    deepest = truth.y_events[0][0]
    assert_allclose(-run.min_gap, deepest[0] - deepest[1], rtol=1e-7)
    later = run.t > 1.001 * meeting
    x, v = np.hsplit(truth.sol(run.t[later] - meeting).T, 2)
    assert_allclose(run.v[later] * LENGTH, v, rtol=0, atol=1e-7)
    assert_allclose(run.forces[later], row.forces(x, v), rtol=0, atol=1e-6 * run.forces.max())


def test_spheres_keep_their_restitution(law):
    run, _ = strike(law, 0.7, 0.4, bob="sphere")
    assert np.diff(run.v[-1]) * LENGTH == pytest.approx(0.4 * 0.7, abs=1e-7)


@pytest.mark.parametrize("restitution", [0.7, 1])
def test_unequal_row_follows_solve_ivp(law, restitution):
    mass, radius = [0.2, 0.1, 0.15, 0.05], np.array([0.03, 0.02, 0.025, 0.01])
    stiffness = hertz_stiffness(radius[:-1], radius[1:]) if law == "hertz" else 1e7
    before = [1, 0.2, 0, -0.3]
    truth = ElasticRow(law, mass, stiffness, restitution).solve(before, 3e-3).y[4:, -1]
    assert np.diff(truth).min() > 0  # it is over
    after = cs.collide(before, mass=mass, radius=radius, restitution=restitution, contact=law)
    assert_allclose(after.velocities, truth, rtol=0, atol=1e-7)
