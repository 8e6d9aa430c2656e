"""Lasting contact in a swinging cradle, against a time-stepping scheme that has no events."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references.time_stepping import step_cradle

import cradle_sym as cs

STEP, EVERY = 2e-6, 1000  # the scheme's step in seconds, and its steps to one of our rows
COMMON = {"mass": 0.1, "length": 0.3, "radius": 0.02, "gap": 0.0, "restitution": 0.0}
RIGID_LAWS = ["sequential", "simultaneous"]
PUSHES = {
    "two": ([-25, 0], {"mass": [0.3, 0.1], "length": [0.4, 0.2], "radius": [0.03, 0.02]}),
    "three": ([-35, 0, 0], {"mass": [0.5, 0.1, 0.2], "length": [0.45, 0.3, 0.2], "gap": 1e-3}),
}


def both(degrees, duration, **parameters):
    """Our run and the scheme's, whose angles must agree throughout."""
    parameters = COMMON | parameters
    cradle = cs.Cradle(**parameters)
    run = cs.simulate(cradle, np.radians(degrees), duration=duration, sample=STEP * EVERY)
    steps = step_cradle(run.q[0], duration=duration, step=STEP, **parameters)
    assert_allclose(run.q, steps.q[::EVERY], rtol=0, atol=2e-5)
    return run, steps


@pytest.mark.parametrize("law", RIGID_LAWS)
@pytest.mark.parametrize("case", PUSHES)
def test_push_then_let_go(case, law):
    degrees, parameters = PUSHES[case]
    run, steps = both(degrees, 1.0, contact=law, **parameters)
    released = run.contacts[run.contacts["opened"] - run.contacts["closed"] > 0.05]
    assert set(released["contact"]) == set(range(len(degrees) - 1))
    # The last bounces are far lower than the scheme's error, so compare forces once they are over.
    settled = released["closed"].max()
    for k, closed, opened in released:
        carrying = steps.force[:, k] > 0
        middle = round((closed + opened) / 2 / STEP)
        assert steps.t[middle + np.argmin(carrying[middle:])] == pytest.approx(opened, abs=2e-5)
        inside = (run.t > settled + 1e-4) & (run.t < opened - 1e-4)
        assert run.forces[inside, k].max() > 0.01
        assert_allclose(run.forces[inside, k], steps.force[::EVERY, k][inside], rtol=0, atol=5e-5)
    assert not run.forces[run.t < run.impacts["t"][0]].any()


@pytest.mark.parametrize(
    ("law", "restitution"), [("sequential", 0.0), ("sequential", 0.5), ("simultaneous", 0.5)]
)
def test_a_bounce_dies_on_a_leaning_chain(law, restitution):
    """The first ball strikes a group that is in contact, and ends as a part of it."""
    leaning = {"mass": [0.1, 0.15, 0.08, 0.12], "gap": -0.01, "restitution": restitution}
    run, steps = both([-12], 2.0, contact=law, **leaning)
    assert set(run.contacts["contact"][run.contacts["closed"] == 0]) == {1, 2}
    lasting = run.contacts[np.isnan(run.contacts["opened"])]
    assert sorted(lasting["contact"]) == [0, 1, 2]
    assert lasting["closed"].max() < 1.9
    # The scheme may rattle from step to step, so its force is a mean over the last row but one.
    mean = steps.force[-3 * EVERY // 2 : -EVERY // 2].mean(axis=0)
    assert_allclose(run.forces[-2], mean, rtol=5e-3)


@pytest.mark.parametrize("law", [*RIGID_LAWS, "hertz", "spring"])
def test_leaning_balls_start_at_rest(law):
    mass = np.array([0.1, 0.3, 0.05, 0.2])
    cradle = cs.Cradle(mass=mass, gap=-0.004, contact=law, equations="linear")
    run = cs.simulate(cradle, [], duration=0.02)
    assert run.impact_count == 0
    assert np.abs(run.v).max() < 1e-9
    # Each contact holds aside all the balls to its left.
    held = -np.cumsum(mass * 9.81 * run.q[0])
    assert held[:-1].min() > 0.01
    assert_allclose(run.forces[[0, -1]], [held[:-1]] * 2, rtol=1e-5)
    assert held[-1] == pytest.approx(0, abs=1e-10)


def test_stiff_elastic_contact_approaches_the_rigid_one():
    degrees, parameters = PUSHES["two"]
    rigid, elastic = (
        cs.simulate(cs.Cradle(**parameters, **law), np.radians(degrees), duration=1)
        for law in ({"restitution": 0.01}, {"restitution": 0.01, "contact": "hertz"})
    )
    assert_allclose(elastic.q, rigid.q, rtol=0, atol=5e-4)
    pushing = (rigid.t > 0.5) & (rigid.forces[:, 0] > 0.02)
    assert pushing.sum() > 5
    assert_allclose(elastic.forces[pushing], rigid.forces[pushing], rtol=0.01)
