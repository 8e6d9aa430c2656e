"""A model's own events: none is missed, none comes twice, and a reset leaves a lawful state."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

pytestmark = pytest.mark.slow

t = dynamicsymbols._t
x, y = dynamicsymbols("x y")
u, v = x.diff(), y.diff()
a, b = sp.symbols("a b", real=True)


def times(run, event):
    return run.events["t"][run.events["event"] == event]


@cache
def oscillator():
    events = [cs.Event(x - a), cs.Event(u, direction=1), cs.Event(sp.sin(40 * t), only_if=x > b)]
    return cs.System([x], kinetic=u**2 / 2, potential=x**2 / 2, events=events)


@pytest.mark.parametrize("size", [1, 1e-9])
def test_every_crossing_comes_once_and_none_at_the_start(size):
    run = cs.simulate(oscillator().compile({"a": 0, "b": -2}), [0], [size], duration=100)
    assert times(run, 0) == pytest.approx(np.pi * np.arange(1, 32), abs=1e-8)
    assert times(run, 1) == pytest.approx(np.pi * np.arange(1.5, 32, 2), abs=1e-8)
    assert times(run, 2) == pytest.approx(np.pi / 40 * np.arange(1, 1274), abs=1e-12)


@pytest.mark.parametrize(("level", "count"), [(1 - 1e-9, 2), (1 + 1e-9, 0)])
def test_a_graze_crosses_twice_or_not_at_all(level, count):
    model = oscillator().compile({"a": level, "b": 2})
    run = cs.simulate(model, [0], [1], duration=3, tolerance=1e-12)
    assert len(times(run, 0)) == count
    assert not len(times(run, 2))


def test_an_event_at_the_very_place_of_an_impact_is_not_lost_to_it():
    system = cs.System(
        [y],
        kinetic=v**2 / 2,
        potential=2 * y,
        contacts=[cs.Contact(y, 0.5)],
        events=[cs.Event(y), cs.Event(v)],
    )
    run = cs.simulate(system.compile(), [1], [0], duration=5)
    bounces = 3 - 2 * 0.5 ** np.arange(12)
    assert times(run, 0)[:12] == pytest.approx(bounces, abs=1e-9)
    assert times(run, 1)[:11] == pytest.approx((bounces[1:] + bounces[:-1]) / 2, abs=1e-9)
    assert run.events["t"].max() <= 3


@cache
def bouncer():
    events = [cs.Event(y, direction=-1, reset={v: -a * v}), cs.Event(t - b, stop=True)]
    return cs.System([y], kinetic=v**2 / 2, potential=2 * y, events=events)


def test_a_reset_is_in_the_ledger_and_a_stop_is_the_last_row():
    run = cs.simulate(bouncer().compile({"a": 0.5, "b": 1.5}), [1], [0], duration=5)
    assert (run.t[-1], *run.q[-1], *run.v[-1]) == pytest.approx((1.5, 0.25, 0), abs=1e-12)
    assert (*run.events["v"][0], *run.events["v_after"][0]) == pytest.approx((-2, 1))
    assert run.energy.lost_in_impacts[-1] == pytest.approx(1.5)
    assert np.abs(run.energy.residual).max() < 1e-12


def test_resets_that_accumulate_stop_the_run_and_nothing_falls_through():
    with pytest.raises(cs.SimulationError, match="event 1 comes back ever sooner") as caught:
        cs.simulate(bouncer().compile({"a": 0.5, "b": 9}), [1], [0], duration=5)
    assert caught.value.run.t[-1] == pytest.approx(3, abs=1e-3)
    assert caught.value.run.q.min() > -1e-9


@cache
def kicked_block():
    return cs.System(
        [x, y],
        kinetic=(u**2 + v**2) / 2,
        potential=2 * y,
        contacts=[cs.Contact(y, 0, friction=0.5, slip=u)],
        events=[cs.Event(t - 1, reset={u: a, y: b})],
    )


def test_a_kick_frees_a_stuck_block():
    run = cs.simulate(kicked_block().compile({"a": 2, "b": 0}), [0, 0], [0, 0], duration=4)
    assert run.sticking["stuck"] == pytest.approx([0, 3])
    assert run.q[-1] == pytest.approx([2, 0], abs=1e-12)
    assert (run.energy.work[-1], run.energy.lost_to_friction[-1]) == pytest.approx((2, 2))


def test_a_reset_may_lift_a_block_but_not_sink_it():
    run = cs.simulate(kicked_block().compile({"a": 0, "b": 1}), [0, 0], [0, 0], duration=4)
    assert run.impacts["t"] == pytest.approx([2])
    with pytest.raises(cs.InputError, match="reset of event 1 lands inside the wall of contact 1"):
        cs.simulate(kicked_block().compile({"a": 0, "b": -1e-3}), [0, 0], [0, 0], duration=4)
