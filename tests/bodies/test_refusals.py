"""Mistakes in a rigid body and in its start."""

import numpy as np
import pytest

import cradle_sym as cs

BODY = cs.RigidBody(1, [1, 2, 3])
UPRIGHT = [0, 0, 0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"inertia": [1, 1, 3]}, "triangle"),
        ({"inertia": [[2, 1.5, 0], [1.5, 2, 0], [0, 0, 2]]}, "triangle"),
        ({"inertia": [[2, 0.1, 0], [0, 2, 0], [0, 0, 2]]}, "not symmetric"),
        ({"inertia": [[1, 2, 0], [2, 1, 0], [0, 0, 1]]}, "positive"),
        ({"inertia": [1, 1, 0]}, "positive"),
        ({"inertia": [-1, -1, -1]}, "positive"),
        ({"inertia": [1, np.nan, 1]}, "finite"),
        ({"inertia": 1}, "three moments"),
        ({"inertia": np.ones((3, 2))}, "row 1"),
        ({"mass": 0}, "mass is 0"),
        ({"pivot": [0, 1]}, "pivot"),
        ({"torque": [0, 0, 1]}, "world_torque or body_torque"),
        ({"world_force": lambda t: [0, 0, t]}, r"\(t, q, v\)"),
        ({"contact_points": [0, 0, 1]}, "list of points"),
        ({"contact_points": np.zeros((201, 3))}, "limit is 200"),
        ({"plane_normal": [0, 0, 0]}, "plane_normal"),
        ({"restitution": [0.5, 0.5]}, "2 values"),
        ({"friction": 0.3}, "has no contact_points"),
        ({"gravty": 1}, "Did you mean gravity"),
    ],
)
def test_a_bad_parameter_is_refused(changes, message):
    with pytest.raises(cs.InputError, match=message):
        BODY.with_parameters(**changes)


@pytest.mark.parametrize(
    ("changes", "q0", "v0", "message"),
    [
        ({}, [0] * 7, None, "norm must be 1"),
        ({}, [0, 0, 0, 1, 1, 0, 0], None, "norm must be 1"),
        ({}, [0] * 6, None, "needs 7"),
        ({}, UPRIGHT, [0] * 7, "needs 6"),
        ({}, BODY.state(), None, r"\*body.state"),
        ({"pivot": [0, 0, -1]}, UPRIGHT, [0, 0, 0, 1, 0, 0], "moves the pivot"),
        ({"contact_points": [[0, 0, -0.1]]}, UPRIGHT, None, "behind the plane by 0.1 m"),
    ],
)
def test_a_bad_start_is_refused(changes, q0, v0, message):
    with pytest.raises(cs.InputError, match=message):
        cs.simulate(BODY.with_parameters(**changes), q0, v0, duration=1)


def test_a_bare_quaternion_is_no_orientation_since_its_order_is_unknown():
    with pytest.raises(cs.InputError, match="Rotation"):
        BODY.state(orientation=[0, 0, 0, 1])


def test_momenta_are_only_for_the_body_that_ran():
    run = cs.simulate(BODY, UPRIGHT, duration=1)
    with pytest.raises(cs.InputError, match="this very body"):
        BODY.with_parameters(mass=2).linear_momentum(run)
    with pytest.raises(cs.InputError, match="has none"):
        BODY.angular_momentum(run, about="pivot")


def test_a_pivoted_start_may_be_typed_to_six_digits():
    top = cs.RigidBody.box(1, [0.3, 0.2, 0.1], pivot=[0.15, 0, 0], contact_points=[])
    run = cs.simulate(top, *top.state(angular_velocity=[1, 2, 3]), duration=0.1)
    for q, v in zip(run.q[::20], run.v[::20], strict=True):
        again = cs.simulate(top, q.round(6), v.round(6), duration=0.1)
        assert abs(top.path(again, top.pivot)).max() < 2e-6
