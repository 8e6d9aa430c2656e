import json
import math

import numpy as np
import pytest
from references.exact_swing import OMEGA, nonlinear_angle, nonlinear_rate

import cradle_sym as cs
from cradle_sym.models.cradle.analysis.fixed_step import march, rk4

ORDERS = {"explicit_euler": 1, "semi_implicit_euler": 1, "velocity_verlet": 2, "rk4": 4}


@pytest.mark.parametrize(("angle", "rate"), [(0.5, 0), (1e-6, 0), (3.0, 0), (0, 2), (0, 40)])
def test_each_method_has_its_textbook_order(angle, rate):
    study = cs.compare_integrators(cs.Cradle(1), [angle], [rate], duration=0.5)
    assert {key: one.order for key, one in study.methods.items()} == pytest.approx(ORDERS, abs=0.1)


def test_the_errors_are_those_against_the_closed_form():
    def error(t, angles, rates):
        exact = nonlinear_angle(1.0, t), nonlinear_rate(1.0, t)
        return np.hypot(angles - exact[0], (rates - exact[1]) / OMEGA)

    study = cs.compare_integrators(cs.Cradle(1), [1.0], duration=5)
    h, run = study.steps[0], study.adaptive
    states = march(rk4, lambda x: -(OMEGA**2) * math.sin(x), 1.0, 0.0, h, 16)
    assert study.methods["rk4"].errors[0] == pytest.approx(error(h * np.arange(17), *states).max())
    true = error(run.t, run.q[:, 0], run.v[:, 0])[run.t <= 16 * h].max()
    assert study.adaptive_error == pytest.approx(true, rel=0.1, abs=0)


def test_the_energy_drifts_as_theory_says_for_small_swings():
    study = cs.compare_integrators(cs.Cradle(1), [1e-5], duration=10, step=0.01)
    drift, z = {key: one.drift for key, one in study.methods.items()}, OMEGA * 0.01
    assert drift["explicit_euler"][-1] == pytest.approx((1 + z**2) ** 1000 - 1)
    assert drift["rk4"][-1] == pytest.approx(-1000 * z**6 / 72, rel=1e-2)
    assert np.abs(drift["semi_implicit_euler"]).max() == pytest.approx(z / 2, rel=0.05)
    assert np.abs(drift["velocity_verlet"]).max() == pytest.approx(z**2 / 4, rel=1e-3)


def test_the_pendulum_is_the_lifted_ball_alone_and_undamped():
    cradle = cs.Cradle(length=[0.3, 0.5], damping=1, equations="linear")
    study = cs.compare_integrators(cradle, [0, 0.4], duration=1)
    assert study.adaptive.model == cs.Cradle(1, length=0.5)
    assert json.loads(json.dumps(study.summary()))["adaptive"]["largest_drift"] < 1e-8


@pytest.mark.parametrize(
    ("model", "angle", "step", "words"),
    [
        (cs.Cradle(1), 0, None, "does not swing"),
        (cs.Cradle(1, gravity=0), 1, None, "gravity"),
        (cs.Cradle(1), 1, 1e-9, "step.*500,000"),
        (cs.Cradle(1), 1, 2, "step.*at most 1"),
        ("desk.toml", 1, None, "Cradle"),
    ],
)
def test_bad_input(model, angle, step, words):
    with pytest.raises(cs.InputError, match=words):
        cs.compare_integrators(model, [angle], duration=1, step=step)
