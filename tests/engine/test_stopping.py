"""Runs that could never end are refused, and any other can be interrupted."""

import pickle
import signal

import numpy as np
import pytest
from pytest import approx

import cradle_sym as cs
from cradle_sym.engine import driver


@pytest.mark.parametrize(
    ("parameters", "rate", "duration", "named"),
    [
        ({"damping": 1e15}, 0, 5, r"damping is 1e\+15 1/s.*less damping"),
        ({"damping": 1e12, "balls": 200}, 0, 5, r"damping is 1e\+12 1/s"),
        ({"damping": 1, "gravity": 0}, 1, 1e15, r"damping is 1 1/s and duration is 1e\+15 s"),
        ({"drag": 1e15}, 0, 1e5, r"drag is 1e\+15 1/rad.*less drag"),
        ({"gravity": 0}, 100, 1e15, r"100 rad/s.* and duration is 1e\+15 s.*lower rates"),
        ({"restitution": 1}, 1e12, 5, r"rates \(v0\) has 1e\+12 rad/s"),
    ],
)
def test_a_cradle_that_could_never_finish_is_bad_input(parameters, rate, duration, named):
    cradle = cs.Cradle(**parameters)
    with pytest.raises(cs.InputError, match=named) as caught:
        cs.simulate(cradle, cradle.lift(30), rate * np.eye(1, cradle.balls)[0], duration=duration)
    assert 0 < pickle.loads(pickle.dumps(caught.value)).run.t[-1] < 1e-3 * duration


def test_so_is_a_body_that_tumbles_for_too_long():
    body = cs.RigidBody(mass=1, inertia=[1, 2, 2.5], gravity=0)
    with pytest.raises(cs.InputError, match=r"angular_velocity is 5 rad/s and duration is 1e\+15"):
        cs.simulate(body, *body.state(angular_velocity=[3, 0, 4]), duration=1e15)


def test_so_is_any_model_whose_steps_stay_too_short(point):
    with pytest.raises(cs.InputError, match=r"^duration is 1e\+12 s.*duration well below"):
        point([0, 1], y={"force": -1}, duration=1e12)


def test_long_runs_that_can_finish_do(point):
    coasting = cs.simulate(cs.Cradle(1, gravity=0), [0], [100], duration=1e15, sample=1e14)
    assert coasting.q[-1, 0] == approx(1e17)
    assert not cs.simulate(cs.Cradle(damping=1e15), np.zeros(5), duration=5).q.any()
    assert cs.simulate(cs.Cradle(2, restitution=0), [0, 0], [1e12, -1e12], duration=5).t[-1] == 5
    # Thousands of bounces pass at a hopeless pace, and then it lies still.
    run = point([0, 1], y={"force": -1}, e=0.9995, duration=1e12, sample=1e11)
    assert run.impact_count > 20_000
    assert run.q[-1, 1] == approx(0, abs=1e-9)


class Interrupted(BaseException):
    pass


def endless_cascade():
    cs.collide([1, 0, 0], mass=[1e20, 1, 1e20], restitution=1)


def many_steps():
    cs.simulate(cs.Cradle(1), [1.0], duration=1e7, sample=1e6)


def one_large_problem():
    turn = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    rim = np.c_[np.cos(turn), np.sin(turn), np.zeros(200)]
    body = cs.RigidBody(mass=1, inertia=[1, 1, 2], contact_points=rim, restitution=0.5)
    start = body.state(velocity=[0, 0, -1], angular_velocity=[0.8, 1.5, 0])
    cs.simulate(body, *start, duration=1e3, sample=1e2)


@pytest.fixture
def interrupt_soon(monkeypatch):
    """Raises from a signal, as Ctrl-C does, after 20 ms of the engine's work."""
    if not hasattr(signal, "setitimer"):
        pytest.skip("needs a timer's signal")
    workspaces = []

    def interrupt(*_):
        raise Interrupted

    def timed(*arguments, allocate=driver.workspace_for):
        workspaces.append(allocate(*arguments))
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        return workspaces[-1]

    monkeypatch.setattr(driver, "workspace_for", timed)
    before = signal.signal(signal.SIGVTALRM, interrupt)
    yield workspaces
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("work", [endless_cascade, many_steps])
def test_a_signal_stops_a_long_run(interrupt_soon, work):
    with pytest.raises(Interrupted):
        work()
    assert interrupt_soon[0].status == driver.RUNNING


def test_a_signal_stops_it_even_in_the_middle_of_one_event(interrupt_soon, monkeypatch):
    """With so little effort for a call, nearly all the time passes while a pause is overdue."""
    monkeypatch.setattr(driver, "EFFORT_PER_CALL", 100)
    with pytest.raises(Interrupted):
        one_large_problem()
    (w,) = interrupt_soon
    assert w.effort.spent > w.effort.allowed
