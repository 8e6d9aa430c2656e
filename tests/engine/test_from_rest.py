"""Starts from rest, where a velocity's first digits are nothing but round-off."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import solve_ivp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

t = dynamicsymbols._t


@cache
def chain(links):
    angles, (length, g) = dynamicsymbols(f"q:{links}"), sp.symbols("l g", positive=True)
    x = y = kinetic = potential = 0
    for angle in angles:
        x, y = x + length * sp.sin(angle), y - length * sp.cos(angle)
        kinetic += (x.diff(t) ** 2 + y.diff(t) ** 2) / 2
        potential += g * y
    return cs.System(angles, kinetic=kinetic, potential=potential).compile({length: 1, g: 1})


def by_scipy(links, angle, duration):
    below = links - np.arange(links)
    shared = np.minimum.outer(below, below)

    def rates(_, state):
        q, v = np.split(state, 2)
        between = np.subtract.outer(q, q)
        forces = -shared * np.sin(between) @ v**2 - below * np.sin(q)
        return np.r_[v, np.linalg.solve(shared * np.cos(between), forces)]

    start = np.r_[np.full(links, angle), np.zeros(links)]
    return solve_ivp(rates, (0, duration), start, "DOP853", rtol=1e-12, atol=1e-13).y[:links, -1]


@pytest.mark.slow
@pytest.mark.parametrize("links", [7, 12])
@pytest.mark.parametrize("angle", [np.pi / 2, 1.57, np.pi / 2 + 1e-9, 1.0])
def test_a_chain_falls_from_rest_at_any_scale(links, angle):
    expected = by_scipy(links, angle, 2)
    for length, time in [(1, 1), (1e-6, 1e6), (1e6, 1e-3)]:
        model = chain(links).with_parameters(l=length, g=length / time**2)
        run = cs.simulate(model, [angle] * links, duration=2 * time)
        assert run.q[-1] == approx(expected, abs=1e-8)


@pytest.mark.slow
def test_a_pulse_runs_into_a_lattice_at_rest():
    """exp(-d) rounds away the first motion of each mass."""
    q = dynamicsymbols("q:12")
    stretches = np.diff([0, *q, 0])
    kinetic, potential = sum(x.diff() ** 2 for x in q) / 2, sum(sp.exp(-d) + d for d in stretches)
    model, start = cs.System(q, kinetic=kinetic, potential=potential).compile({}), np.eye(1, 24)[0]

    def rates(_, state):
        return np.r_[state[12:], -np.diff(np.exp(-np.diff(state[:12], prepend=0, append=0)))]

    expected = solve_ivp(rates, (0, 10), start, "DOP853", rtol=1e-12, atol=1e-13).y[:12, -1]
    assert cs.simulate(model, start[:12], duration=10).q[-1] == approx(expected, abs=1e-8)


def test_a_force_that_starts_as_a_difference_of_equals():
    x = dynamicsymbols("x")
    model = cs.System([x], kinetic=x.diff() ** 2 / 2, forces={x: 1 - sp.cos(t)}).compile({})
    assert cs.simulate(model, [0], duration=3).v[-1, 0] == approx(3 - np.sin(3), rel=1e-9)


@pytest.mark.slow
def test_a_force_that_ramps_up_late_is_not_held_to_the_digits_of_the_clock():
    x, (centre, width) = dynamicsymbols("x"), sp.symbols("centre width", positive=True)
    pulse = sp.Max(0, 1 - abs(t - centre) / width) / width
    system = cs.System([x], kinetic=x.diff() ** 2 / 2, forces={x: pulse})
    for late, wide in [(2, 1), (2, 0.01), (50, 1e-3), (500, 1)]:
        run = cs.simulate(system.compile({centre: late, width: wide}), [0], duration=2 * late)
        assert run.v[-1, 0] == approx(1, abs=1e-8)
