"""The forms in which people give a start, and a model that goes to another process."""

import pickle

import numpy as np
import pytest
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x = dynamicsymbols("x")
m, k = sp.symbols("m k", positive=True)
SPRING = cs.System([x], kinetic=m * x.diff() ** 2 / 2, potential=k * x**2 / 2)


def test_a_pickled_model_runs_from_a_sympy_matrix():
    model = SPRING.compile({m: 1, k: 4})
    assert list(model.schema) == ["k", "m"]
    model = pickle.loads(pickle.dumps(model))
    run = cs.simulate(model, sp.Matrix([1]), duration=1)
    assert run.q[:, 0] == pytest.approx(np.cos(2 * run.t), abs=1e-8)


def test_the_start_and_the_parameters_are_kept_apart():
    with pytest.raises(cs.InputError, match="no parameter. Give the start to simulate"):
        SPRING.compile({m: 1, k: 4, x: 1})
    with pytest.raises(cs.InputError, match="q0 names a velocity"):
        cs.simulate(SPRING.compile({m: 1, k: 4}), {x: 1, x.diff(): 2}, duration=1)
