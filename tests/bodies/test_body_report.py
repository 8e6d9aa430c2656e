"""Which derivations a rigid body's report has."""

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.reporting.document import report_of
from cradle_sym.scenario.scenario import ModelScenario


def equations(**parameters):
    body = cs.RigidBody(
        **{"mass": 1, "inertia": [[2, 0.5, 0], [0.5, 2, 0], [0, 0, 3]]} | parameters
    )
    run = cs.simulate(body, *body.state(velocity=[0, 0, 4], angular_velocity=[1, 0, 2]), duration=1)
    pages = report_of(ModelScenario.of_run(run)).derivations()
    return {name: one for page in pages for name, one in page.equations.items()}


def test_a_free_body_has_poinsots_plane_and_its_growth_rates():
    found = {name: one.value.args[0] for name, one in equations().items() if "_value" in name}
    assert found["plane_distance_value"] == pytest.approx(np.sqrt(14 / 40.25), rel=1e-4)
    assert found["squared_growth_2_value"] == pytest.approx(5 * 1 * 0.5 / (1.5 * 3), rel=1e-4)


@pytest.mark.parametrize("other", [{"body_torque": [0, 0, 1]}, {"inertia": [1, 1, 2]}])
def test_they_are_left_out_where_they_do_not_hold(other):
    names = equations(**other)
    assert ("third_law" in names, "polhode" in names) == (True, False)
