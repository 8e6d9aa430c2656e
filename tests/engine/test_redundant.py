"""Whole runs with more contacts than freedoms."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

LAWS = ["sequential", "simultaneous"]


def ring(points, **options):
    turn = np.linspace(0, 2 * np.pi, points, endpoint=False)
    rim = np.c_[0.1 * np.cos(turn), 0.1 * np.sin(turn), np.full(points, -0.01)]
    return cs.RigidBody(mass=1, inertia=[0.0025, 0.0025, 0.005], contact_points=rim, **options)


def assert_sound(run):
    assert abs(run.energy.residual).max() < 1e-8 * abs(run.energy.total).max()
    assert np.diff(run.energy.total).max() < 1e-8 * abs(run.energy.total).max()
    assert run.min_gap > -1e-9


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize(("points", "spin"), [(64, 0), (100, 30), (199, 0)])
def test_a_ring_dropped_flat_bounces_like_a_ball_and_rests_evenly(points, spin, law):
    body = ring(points, restitution=0.5, contact=law)
    start = body.state(position=[0, 0, 0.11], angular_velocity=[0, 0, spin])
    run = cs.simulate(body, *start, duration=0.6)
    bounces = np.sqrt(0.2 / 9.81) * np.array([1, 2, 2.5, 2.75])
    assert np.unique(run.impacts["t"])[:4] == approx(bounces, rel=1e-9)
    assert run.q[-1, 2] == approx(0.01, abs=1e-11)
    assert run.forces[-1] == approx(9.81 / points, rel=1e-7)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("points", [32, 64])
def test_a_ring_that_lands_flat_while_it_tumbles(points, law):
    body = ring(points, restitution=0.5, contact=law)
    for spin in [(8, 15), *np.random.default_rng(points).uniform(-20, 20, (20, 2))]:
        start = body.state(position=[0, 0, 0.01], velocity=[0, 0, -1], angular_velocity=[*spin, 0])
        assert_sound(cs.simulate(body, *start, duration=0.05))


@cache
def box():
    x, y, masses = dynamicsymbols("x:4"), dynamicsymbols("y:4"), sp.symbols("m:4", positive=True)
    centres = list(zip(x, y, strict=True))
    gaps = [height - 0.05 for height in y] + [x[0] - 0.05, 0.35 - x[3]]
    gaps += [sp.sqrt((a - c) ** 2 + (b - d) ** 2) - 0.1 for (a, b), (c, d) in pairwise(centres)]
    discs = list(zip(masses, x, y, strict=True))
    return cs.System(
        [*x, *y],
        kinetic=sum(m * (a.diff() ** 2 + b.diff() ** 2) / 2 for m, a, b in discs),
        potential=sum(9.81 * m * b for m, _, b in discs),
        contacts=[cs.Contact(gap, sp.Symbol("e", nonnegative=True)) for gap in gaps],
    )


def in_the_box(heights, push, e, law, masses=(1, 1, 1, 1)):
    model = box().compile({f"m{i}": m for i, m in enumerate(masses)} | {"e": e}, contact=law)
    start = np.r_[0.05, 0.15, 0.25, 0.35, np.add(heights, 0.05)]
    return cs.simulate(model, start, np.r_[push, np.zeros(7)], duration=1)


@pytest.mark.slow
@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("masses", [(1, 1, 1, 1), (1, 5, 0.2, 2), (1e12, 1, 1e12, 1)])
@pytest.mark.parametrize(
    ("heights", "push"),
    [([0] * 4, 0), ([0] * 4, 1), ([0.1] * 4, 0), ([0.1] * 4, 1), ([0.01, 0.03, 0.02, 0.005], 0)],
)
def test_four_discs_come_to_rest_in_a_box_exactly_four_wide(heights, push, masses, law):
    run = in_the_box(heights, push, 0.5, law, masses)
    assert run.q[-1] == approx([0.05, 0.15, 0.25, 0.35] + [0.05] * 4, abs=1e-9)
    assert run.v[-1] == approx(0, abs=1e-8)
    assert run.forces[-1, :4] == approx(9.81 * np.array(masses), rel=1e-5)


def test_discs_with_no_room_lose_a_push_to_the_least_loss_and_cannot_lose_it_to_none():
    assert in_the_box([0] * 4, 1, 1 - 1e-12, "sequential").v[-1] == approx(0, abs=1e-9)
    with pytest.raises(cs.SimulationError, match="Leave the bodies some room"):
        in_the_box([0] * 4, 1, 1, "sequential")


@pytest.mark.parametrize("excess", [0, 1e-9])
def test_a_body_that_only_passes_impacts_on_stays_at_rest(excess):
    """The upper of two elastic balls bounces as it would on the floor itself."""
    low, high = dynamicsymbols("low high")
    m = sp.Symbol("m", positive=True)
    pair = cs.System(
        [low, high],
        kinetic=(m * low.diff() ** 2 + high.diff() ** 2) / 2,
        potential=9.81 * (m * low + high),
        contacts=[cs.Contact(low), cs.Contact(high - low - 0.3)],
    )
    run = cs.simulate(pair.compile({m: 1 + excess}), [0, 1], duration=3)
    fall = np.sqrt(1.4 / 9.81)
    since_the_top = (run.t + fall) % (2 * fall) - fall
    assert run.q[:, 1] == approx(1 - 9.81 * since_the_top**2 / 2, abs=1e-7)
    assert run.impact_count < 30 and np.abs(run.q[:, 0]).max() < 1e-12
