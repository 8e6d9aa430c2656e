"""The engine's own arithmetic."""

from importlib import import_module

import numpy as np
import pytest
from pytest import approx

import cradle_sym as cs
from cradle_sym.engine import driver as simulation
from cradle_sym.engine.units import ENGINE
from cradle_sym.generated import collision


@pytest.mark.parametrize("seed", range(5))
def test_an_impulse_from_mass_and_gradient_is_the_generated_collision_map(seed):
    m1, m2, e, speed = np.random.default_rng(seed).uniform(0.01, 1, 4)
    result = cs.collide([speed, -0.3], mass=[m1, m2], restitution=e)
    assert result.velocities == approx(collision.collision_matrix(m1, m2, e) @ [speed, -0.3])
    assert result.energy_lost == approx(collision.energy_loss(m1, m2, e, speed + 0.3))


def test_logs_that_grow_lose_nothing(monkeypatch):
    cradle = cs.Cradle(8, restitution=0.6, gap=-1e-4)
    whole = cs.simulate(cradle, cradle.lift(30), duration=1)
    monkeypatch.setattr(simulation, "FIRST_LOG", 1)
    grown = cs.simulate(cradle, cradle.lift(30), duration=1)
    assert len(whole.impacts) == whole.impact_count > 500
    for log in ("impacts", "impact_states", "contacts"):
        assert getattr(grown, log).tobytes() == getattr(whole, log).tobytes()


@pytest.mark.slow
def test_every_unit_compiles_even_if_no_other_test_needs_it():
    import_module("cradle_sym.engine.loop")
    assert len({ENGINE.address(path) for path in ENGINE.declared}) == len(ENGINE.declared) > 5


def test_the_units_that_the_driver_expects_exist():
    import_module("cradle_sym.engine.loop")
    assert {*simulation.UNITS_OF_CONTACT, *simulation.UNITS_OF_DOP853} <= set(ENGINE.declared)
