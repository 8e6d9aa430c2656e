"""Forces and torques, as users write them."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import cradle_sym as cs
from cradle_sym.engine.driver import solve
from cradle_sym.models.body import loads as body_loads
from cradle_sym.schedule import checked_schedule

BODY = cs.RigidBody(2, [1, 2, 3], gravity=0)
START = BODY.state()
SPINNING = BODY.state(position=[1, 0, 0], angular_velocity=[1, 0, 1])


@pytest.fixture
def compiled_soon(monkeypatch):
    monkeypatch.setattr(body_loads, "CALLS_BEFORE_COMPILING", 60)
    monkeypatch.setattr(body_loads, "WITNESSES", 10)


def test_all_four_loads_agree_with_scipy_on_a_rotation_matrix():
    inertia = np.array([[2, 0.3, -0.2], [0.3, 2.5, 0.1], [-0.2, 0.1, 3]])
    body = cs.RigidBody(
        2, inertia,
        world_force=lambda t, q, v: -3 * q[:3],
        body_force=[0.5, 0, 1],
        world_torque=lambda t, q, v: (0, math.sin(t), q[2]),
        body_torque=lambda t, q, v: -0.2 * v[3:] + cs.RigidBody.orientation(q).apply([0, 0, 1]),
    )  # fmt: skip

    def rates(t, y):
        r, v, w, turn = y[:3], y[3:6], y[6:9], y[9:].reshape(3, 3)
        a = (-3 * r + turn @ [0.5, 0, 1]) / 2 - [0, 0, 9.81]
        torque = turn.T @ [0, np.sin(t), r[2]] - 0.2 * w + turn[:, 2] - np.cross(w, inertia @ w)
        return [*v, *a, *np.linalg.solve(inertia, torque), *np.cross(turn, w).ravel()]

    run = cs.simulate(body, *SPINNING, duration=3)
    y0 = [1, 0, 0, *SPINNING[1], *np.eye(3).ravel()]
    end = solve_ivp(rates, (0, 3), y0, "DOP853", rtol=1e-11, atol=1e-11).y[:, -1]
    np.testing.assert_allclose([*run.q[-1, :3], *run.v[-1]], end[:9], atol=1e-7)
    np.testing.assert_allclose(body.orientation(run)[-1].as_matrix().ravel(), end[9:], atol=1e-7)
    assert abs(run.energy.residual).max() < 1e-8 * abs(run.energy.work).max()


def test_a_short_pulse_between_switch_times_is_not_missed():
    kicked = BODY.with_parameters(
        world_force=lambda t, q, v: [1e4 if 5 <= t < 5.0001 else 0, 0, 0], switch_times=[5, 5.0001]
    )
    assert cs.simulate(kicked, *START, duration=100).v[-1, 0] == pytest.approx(0.5, rel=1e-6)


@pytest.mark.parametrize("start", [1.234, 5.0, 8.765])
def test_a_pulse_of_a_thousandth_of_the_run_needs_no_switch_times(start):
    kicked = BODY.with_parameters(world_force=lambda t, q, v: [100 * (0 <= t - start < 0.01), 0, 0])
    assert cs.simulate(kicked, *START, duration=10).v[-1, 0] == pytest.approx(0.5, rel=1e-6)


def test_compiled_code_follows_a_changed_value(compiled_soon):
    push = np.zeros(1)
    body = BODY.with_parameters(world_force=lambda t, q, v: [push[0] * np.cos(t), 0, 0])
    for push[0] in (1.0, 3.0):
        problem = body.problem(*START)
        in_python = problem.parameters.copy()
        run = solve(body, problem, checked_schedule(8, 0, None, 1e-10, 1))
        assert (problem.parameters != in_python).sum() == 1  # the address of the load
        np.testing.assert_allclose(run.v[:, 0], push[0] * np.sin(run.t) / 2, atol=1e-9)


def test_what_numba_cannot_do_or_would_do_wrong_stays_in_python(compiled_soon):
    k, table = 2, {"push": Rotation.identity()}
    body = BODY.with_parameters(
        world_force=lambda t, q, v: [k**-1 if t > 4 else 0, 0, 0],
        body_force=lambda t, q, v: table["push"].apply([0, 1, 0]),
    )
    run = cs.simulate(body, *START, duration=8)
    np.testing.assert_allclose(run.v[-1, :3], [1, 4, 0], atol=1e-7)


@pytest.mark.parametrize("compiled", [False, True])
def test_an_exception_stops_the_run_and_says_where(compiled, request):
    if compiled:
        request.getfixturevalue("compiled_soon")
    body = BODY.with_parameters(body_torque=lambda t, q, v: [1.0 if t < 5 else v[6], 0, 0])
    with pytest.raises(cs.SimulationError, match=r"body_torque failed at t = 5.*IndexErr") as stop:
        cs.simulate(body, *START, duration=8)
    assert isinstance(stop.value.__cause__, IndexError)
    assert stop.value.run.model is body
    assert 4.5 < stop.value.run.t[-1] <= 5


def test_an_interrupt_in_a_load_stays_an_interrupt():
    def force(t, q, v):
        if t > 1:
            raise KeyboardInterrupt
        return [0, 0, 0]

    with pytest.raises(KeyboardInterrupt):
        cs.simulate(BODY.with_parameters(world_force=force), *START, duration=2)


@pytest.mark.parametrize("answer", [None, 1.0, [1, 2], "abc", [1j, 0, 0], [np.nan, 0, 0], [[1], 2]])
def test_an_answer_that_is_no_vector_is_refused(answer):
    with pytest.raises(cs.InputError, match="world_torque"):
        cs.simulate(BODY.with_parameters(world_torque=lambda t, q, v: answer), *START, duration=1)
