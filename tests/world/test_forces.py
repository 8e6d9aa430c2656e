"""Lasting contacts, their forces, the joints' forces, and the states at impacts."""

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.world import histories

pytestmark = pytest.mark.slow
G = 9.81


def run_of(bodies, duration, joints=(), **options):
    world = cs.World(bodies, joints, **options)
    return cs.simulate(world, *world.state(), duration=duration, sample=0.001)


def stack():
    return [
        cs.Plane(),
        *(cs.Box([1, 1, 1], position=[0, 0, i + 0.5], mass=i + 1) for i in range(3)),
    ]


def test_each_contact_of_a_stack_bears_what_is_above_it_also_in_sleep():
    run = run_of(stack(), 1)
    assert run.accuracy.asleep == 3
    assert run.pairs.tolist() == [[1, 2], [0, 1], [2, 3]]
    assert run.forces == pytest.approx(np.tile([5 * G, 6 * G, 3 * G], (len(run.t), 1)))
    assert run.contacts["closed"].tolist() == [0, 0, 0]
    assert np.isnan(run.contacts["opened"]).all()


def test_a_contact_closes_at_the_landing_and_opens_at_the_edge():
    table = cs.Box([2, 2, 1], position=[0, 0, -0.5], fixed=True)
    ball = cs.Sphere(0.01, mass=2, position=[0, 0, 0.21], velocity=[2, 0, 0])
    run = run_of([table, ball], 0.7, friction=0)
    ((contact, closed, opened),) = run.contacts.tolist()
    assert (contact, closed) == (run.impacts["contact"][0], pytest.approx(np.sqrt(0.4 / G)))
    assert opened == pytest.approx(0.5, abs=2 / 240)
    assert run.forces[[100, 350, 650], 0] == pytest.approx([0, 2 * G, 0])


def test_a_blow_opens_the_contact_of_a_sleeper():
    ball = cs.Sphere(0.1, position=[0, 0, 0.1])
    hammer = cs.Sphere(0.1, position=[0, 0, 0.3 + G / 2], mass=100)
    run = run_of([cs.Plane(), ball, hammer], 1.001, restitution=1)
    assert run.contacts[["closed", "opened"]].tolist() == [(0, pytest.approx(1))]


def test_a_hinge_bears_the_tension_of_a_pendulum():
    bob = cs.Sphere(0.001, mass=2, position=[1, 0, 0], name="bob")
    run = run_of([bob], 1, [cs.Joint("hinge", "bob", anchor=[0, 0, 0], axis=[0, 1, 0])], step=1e-4)
    place = run.q[:, :3]
    assert run.constraint_forces[:, :3] == pytest.approx(3 * 2 * G * place[:, 2:] * place, abs=0.03)
    assert abs(run.constraint_forces[:, 3:]).max() < 1e-9


@pytest.mark.parametrize(("names", "sense"), [(("beam", "wall"), 1), (("wall", "beam"), -1)])
def test_a_joint_gives_the_force_and_torque_on_its_first_body(names, sense):
    beam = cs.Box([2, 0.1, 0.1], mass=3, position=[1, 0, 0], name="beam")
    wall = cs.Box([1, 1, 1], position=[-0.5, 0, 0], fixed=True, name="wall")
    run = run_of([beam, wall], 1, [cs.Joint("fixed", *names, anchor=[0, 0, 0])])
    wanted = sense * 3 * G * np.array([0, 0, 1, 0, -1, 0])
    assert run.constraint_forces[[0, -1]] == pytest.approx(np.array([wanted] * 2), abs=1e-7)


def test_the_states_at_impacts_are_those_of_the_event_driven_engine():
    inertia = [[0.01, 0.001, 0.002], [0.001, 0.011, 0], [0.002, 0, 0.012]]
    start = {"position": [0, 0, 0.4], "angular_velocity": [3, 2, 1]}
    corners = (np.argwhere(np.ones((2, 2, 2))) - 0.5) * (0.3, 0.2, 0.1)
    body = cs.RigidBody(1, inertia, contact_points=corners, restitution=0.5)
    exact = cs.simulate(body, *body.state(**start), duration=0.3).impact_states
    box = cs.Box([0.3, 0.2, 0.1], mass=1, inertia=inertia, **start)
    found = run_of([cs.Plane(), box], 0.3, friction=0, restitution=0.5, step=1e-4).impact_states
    assert len(found) == len(exact) > 0
    for name in exact.dtype.names:
        assert found[name] == pytest.approx(exact[name], abs=1e-4)


def test_too_many_forces_are_left_out_with_a_warning(monkeypatch):
    monkeypatch.setattr(histories, "MOST_FORCES", 100)
    tiles = [cs.Box([0.1, 1, 1], position=[0.1 * i, 0, -0.5], fixed=True) for i in range(20)]
    run = run_of([*tiles, cs.Sphere(0.1, position=[0, 0, 0.1], velocity=[2, 0, 0])], 1, friction=0)
    assert run.forces.shape == (1001, 0)
    assert "forces-left-out" in [warning.code for warning in run.warnings]
