"""Whole runs against a solver that shares no code with the product."""

import math

import numpy as np
import pytest
from references.scipy_cradle import ScipyCradle

import cradle_sym as cs

LIFTED = [-math.radians(30), 0, 0, 0, 0]
UNEQUAL = {
    "balls": 4,
    "mass": [0.25, 0.1, 0.17, 0.06],
    "radius": [0.03, 0.02, 0.025, 0.015],
    "length": [0.32, 0.27, 0.3, 0.36],
    "gap": [2e-3, 5e-4, 1e-3],
    "restitution": [0.9, 0.97, 0.85],
    "damping": 0.08,
    "drag": 0.02,
}


def tight_reference(parameters, q0, v0, times):
    return ScipyCradle(**parameters).solve(q0, v0, times=times, tolerance=1e-13, max_step=0.01)


@pytest.mark.parametrize(
    ("equations", "first_impact"), [("nonlinear", 0.2794740505324), ("linear", 0.2746919932213)]
)
def test_the_reference_strikes_after_a_quarter_period(equations, first_impact):
    parameters = {"balls": 2, "gap": 0.0, "restitution": 1.0, "equations": equations}
    solution = tight_reference(parameters, LIFTED[:2], None, [0.5])
    assert solution.impact_times == pytest.approx([first_impact], abs=1e-11)


def test_the_reference_conserves_energy_between_unequal_balls():
    parameters = UNEQUAL | {"restitution": 1.0, "damping": 0.0, "drag": 0.0, "bob": "sphere"}
    solution = tight_reference(parameters, LIFTED[:4], None, np.linspace(0, 2, 9))
    energy = ScipyCradle(**parameters).energy(solution.q, solution.v)
    assert len(solution.impact_times) > 5
    assert np.ptp(energy) < 1e-11 * energy[0]


def test_a_minute_of_the_desk_cradle():
    run = cs.simulate(cs.Cradle(gap=1e-4), LIFTED, duration=60)
    reference = tight_reference({"gap": 1e-4}, LIFTED, None, run.t)
    assert run.impact_count == len(reference.impact_times) == 420
    assert np.array_equal(run.impacts["contact"], reference.impact_contacts)
    assert np.abs(run.q - reference.q).max() < 1e-8


@pytest.mark.parametrize("equations", ["nonlinear", "linear"])
@pytest.mark.parametrize("gap", [0.0, 1e-4])
def test_an_elastic_cradle_keeps_its_energy_for_a_minute(gap, equations):
    parameters = {"gap": gap, "restitution": 1.0, "equations": equations}
    run = cs.simulate(cs.Cradle(**parameters), LIFTED, duration=60)
    energy = ScipyCradle(**parameters).energy(run.q, run.v)
    assert run.impact_count > 400
    assert np.abs(energy / energy[0] - 1).max() < 1e-7
    assert run.energy.total == pytest.approx(energy, rel=1e-10)


@pytest.mark.parametrize("equations", ["nonlinear", "linear"])
@pytest.mark.parametrize("bob", ["point", "sphere"])
def test_an_unequal_damped_cradle(bob, equations):
    parameters = UNEQUAL | {"bob": bob, "equations": equations}
    q0, v0 = [-0.6, 0.0, 0.0, 0.2], [0.5, 0.0, 0.0, -0.3]
    run = cs.simulate(cs.Cradle(**parameters), q0, v0, duration=3)
    reference = tight_reference(parameters, q0, v0, run.t)
    assert run.impact_count == len(reference.impact_times) > 10
    assert np.array_equal(run.impacts["contact"], reference.impact_contacts)
    # The slower an impact, the more an error of angle shifts its time: hold the angle to 1e-8.
    shift = np.abs(run.impacts["t"] - reference.impact_times)
    assert (shift * run.impacts["speed"] / min(UNEQUAL["length"])).max() < 1e-8
    assert run.impacts["energy_lost"] == pytest.approx(reference.impact_losses, abs=1e-9)
    assert np.abs(run.q - reference.q).max() < 1e-8
    assert np.abs(run.v - reference.v).max() < 1e-7

    energy = ScipyCradle(**parameters).energy(reference.q, reference.v)
    damped = energy[0] - energy[-1] - reference.impact_losses.sum()
    assert run.energy.lost_to_damping[-1] == pytest.approx(damped, abs=1e-9)
