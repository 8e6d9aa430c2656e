"""A lasting contact that slides over a corner of its gap."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, y = dynamicsymbols("x y")
e = sp.Symbol("e")


def slide(floor, restitution):
    kinetic = (x.diff() ** 2 + y.diff() ** 2) / 2
    system = cs.System([x, y], kinetic=kinetic, potential=10 * y, contacts=cs.Contact(y - floor, e))
    return cs.simulate(system.compile({e: restitution}), [-1, 0], [2, 0], duration=0.6)


@pytest.mark.parametrize(("restitution", "after"), [(0, [1, 1]), (1, [0, 2])])
def test_sliding_into_a_ramp_is_an_impact(restitution, after):
    run = slide(sp.Max(0, x), restitution)
    assert run.impacts["t"] == approx([0.5], abs=1e-9)
    assert run.impact_states["v_after"][0] == approx(after, abs=1e-8)
    assert run.impacts["energy_lost"] == approx([1 - restitution], abs=1e-8)
    assert run.min_gap > -1e-9


def test_sliding_over_an_edge_starts_a_flight():
    run = slide(sp.Min(0, -x), 0.5)
    assert run.contacts["opened"] == approx([0.5], abs=1e-9)
    assert run.q[:, 1] == approx(-5 * np.maximum(0, run.t - 0.5) ** 2, abs=1e-9)


def test_a_body_that_sticks_in_the_corner_of_one_gap_stops_the_run():
    kinetic = (x.diff() ** 2 + y.diff() ** 2) / 2
    groove = cs.System(
        [x, y], kinetic=kinetic, potential=10 * y, contacts=cs.Contact(y - abs(x), 0)
    )
    with pytest.raises(cs.SimulationError, match="corner its own contact") as failure:
        cs.simulate(groove.compile(), [1, 1], duration=3)
    assert failure.value.run.t[-1] == approx(np.sqrt(0.4), abs=1e-3)


def test_a_constraint_that_jumps_stops_the_run():
    kinetic = (x.diff() ** 2 + y.diff() ** 2) / 2
    rod = cs.System([x, y], kinetic=kinetic, constraints=[sp.atan2(y, x) - dynamicsymbols._t])
    with pytest.raises(cs.SimulationError, match="constraint has jumped") as failure:
        cs.simulate(rod.compile(), [1, 0], [0, 1], duration=4)
    assert failure.value.run.t[-1] == approx(np.pi, abs=0.1)
