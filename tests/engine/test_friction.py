"""Coulomb friction where it is hard: redundant contacts, planes, paradoxes and endless bounces."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from scipy.optimize import minimize_scalar
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

pytestmark = pytest.mark.slow

t = dynamicsymbols._t
x, y, angle = dynamicsymbols("x y angle")
u, v, spin = (q.diff() for q in (x, y, angle))
mu, static, e, a, b, c = sp.symbols("mu static e a b c", real=True)
G = 9.81


def run_of(system, q0, v0, duration, contact="sequential", **values):
    run = cs.simulate(system.compile(values, contact=contact), q0, v0, duration=duration)
    size = np.abs([run.energy.kinetic, run.energy.potential, run.energy.work]).max()
    assert np.abs(run.energy.residual).max() <= 1e-8 * size
    assert np.diff(run.energy.lost_to_friction).min() >= -1e-10 * size
    return run


def codes(run):
    return [warning.code for warning in run.warnings]


@cache
def ball():
    """Solid, of unit mass and radius, on a floor that accelerates sideways at a."""
    contact = cs.Contact(y, e, friction=mu, slip=u + spin - a * t)
    kinetic = (u**2 + v**2 + 2 * spin**2 / 5) / 2
    return cs.System([x, y, angle], kinetic=kinetic, potential=G * y, contacts=[contact])


@pytest.mark.parametrize(("friction", "impulse"), [(0.1, 0.1 * 1.8 * 3), (0.5, 2 / 7 * 5)])
def test_an_oblique_impact_slides_through_or_grips(friction, impulse):
    run = run_of(ball(), [0, 0, 0], [2, -3, 3], 0.1, mu=friction, e=0.8, a=0)
    after = [2 - impulse, 2.4, 3 - 2.5 * impulse]
    assert run.impact_states["v_after"][0] == pytest.approx(after, abs=1e-12)
    assert run.energy.lost_in_impacts[-1] == pytest.approx(0.36 * 4.5)
    assert run.energy.lost_to_friction[-1] == pytest.approx(impulse * (5 - 1.75 * impulse))


def test_endless_bounces_pass_on_all_their_friction():
    """The floor's impulse so far is g t, however it was delivered."""
    run = run_of(ball(), [0, 1, 0], [20, 0, 0], 4, mu=0.1, e=0.7, a=0)
    assert run.v[-1] == pytest.approx([20 - 0.1 * G * 4, 0, -0.25 * G * 4], abs=1e-9)


@pytest.mark.parametrize(("floor", "ours"), [(3.4, 3.4 * 2 / 7), (3.5, 0.1 * G)])
def test_a_ball_rolls_on_an_accelerating_floor_until_that_is_too_fast(floor, ours):
    run = run_of(ball(), [0, 0, 0], [0, 0, 0], 1, mu=0.1, e=0, a=floor)
    assert run.v[-1, 0] == pytest.approx(ours, rel=1e-12)
    assert len(run.sticking) == (floor < 3.45)


@cache
def rod():
    """Uniform, of unit mass and half length 1, between a floor and a wall. A load grows on it."""
    foot = x + sp.cos(angle), y - sp.sin(angle)
    head = x - sp.cos(angle), y + sp.sin(angle)
    grip = {"friction": mu, "static_friction": static}
    return cs.System(
        [x, y, angle],
        kinetic=(u**2 + v**2 + spin**2 / 3) / 2,
        potential=G * y + a * t * head[1],
        contacts=[
            cs.Contact(foot[1], e, slip=foot[0].diff(t), **grip),
            cs.Contact(head[0] + b, e, slip=head[1].diff(t), **grip),
        ],
    )


@pytest.mark.parametrize("sliding", [0.4, 0.3])
def test_a_ladder_holds_until_both_ends_are_at_their_limit(sliding):
    tilt, grip = 1.0, 0.4
    start = [np.cos(tilt), np.sin(tilt), tilt]
    run = run_of(rod(), start, [0, 0, 0], 25, mu=sliding, static=grip, e=0, a=1, b=0)
    share = grip * (np.tan(tilt) + grip) / (1 + grip**2)  # of the weight that bears on the head
    load = G * (share - 0.5) / (1 - share)
    assert run.sticking["slipped"][:2] == pytest.approx([load, load], rel=1e-8)
    assert np.abs(run.q[run.t < load] - start).max() < 1e-13
    assert (np.abs(run.friction_forces) <= grip * run.forces + 1e-8).all()


def test_painleves_paradox_ends_the_slip_by_an_impulse():
    tilt = np.arctan(2)
    start = [0, np.sin(tilt), tilt], [3, 0, 0]
    run = run_of(rod(), *start, 0.01, mu=2, static=2, e=0, a=0, b=100)
    assert codes(run) == ["painleve-paradox"]
    turning = -3 * np.sin(tilt) * 3 / 4  # the angular momentum about the foot is kept
    after = turning * np.array([np.sin(tilt), np.cos(tilt), 1]) * [-1, -1, -1]
    assert run.impact_states["v_after"][0] == pytest.approx(after, abs=1e-10)


def test_a_rod_that_slides_into_the_paradox_is_stopped_at_its_edge():
    start = [0, np.sin(0.3), 0.3], [8, 3 * np.cos(0.3), 3]
    run = run_of(rod(), *start, 0.2, mu=2, static=2, e=0, a=0, b=100)
    assert codes(run) == ["painleve-paradox"]
    tilt = run.impact_states["q"][0, 2]
    assert 1 + 3 * np.cos(tilt) * (np.cos(tilt) - 2 * np.sin(tilt)) == pytest.approx(0, abs=1e-4)


def test_just_short_of_the_paradox_the_rod_slides():
    tilt = np.arctan(2)
    run = run_of(rod(), [0, np.sin(tilt), tilt], [3, 0, 0], 1e-3, mu=1.3, static=2, e=0, a=0, b=100)
    assert not run.warnings
    assert run.forces[0, 0] == pytest.approx(G / (1.6 - 1.2 * 1.3))


def test_an_impact_that_would_gain_energy_takes_the_restitution_that_gains_none():
    run = run_of(rod(), [0, np.sin(1), 1], [0.3, -1, 0], 1e-3, mu=1, static=1, e=1, a=0, b=100)
    gaining = run_of(rod(), [0, np.sin(1), 1], [-0.3, -1, 0], 1e-3, mu=1, static=1, e=1, a=0, b=100)
    assert not run.warnings
    assert codes(gaining) == ["restitution-lowered"]
    after = gaining.impact_states["v_after"][0]
    assert after**2 @ [1, 1, 1 / 3] == pytest.approx(1.09, rel=1e-11)
    assert 0.5 < after[1] - np.cos(1) * after[2] < 0.99


FEET = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


@cache
def table():
    """Four feet that each grip with a force of 1, under a force (a, b t) and a torque c t."""
    turn = sp.rot_axis3(-angle)[:2, :2]
    feet = [sp.Matrix([x, y]) + turn * sp.Matrix(foot) for foot in FEET.tolist()]
    return cs.System(
        [x, y, angle],
        kinetic=(u**2 + v**2 + spin**2) / 2,
        forces={x: a, y: b * t, angle: c * t},
        frictions=[cs.Friction(tuple(foot.diff(t)), mu, static=static) for foot in feet],
    )


@pytest.mark.parametrize(("torque", "sliding"), [(0.5, 1), (2, 1), (2, 0.8)])
def test_a_table_holds_up_to_the_limit_surface(torque, sliding):
    def load(centre):
        """That which can turn it about a point on the x axis, by the work that friction takes."""
        return np.hypot(*(FEET - [-centre, 0]).T).sum() / (centre + torque)

    limit = minimize_scalar(load, bounds=(0, 50), options={"xatol": 1e-10}).fun
    run = run_of(table(), [0] * 3, [0] * 3, 5, a=0, b=1, c=torque, mu=sliding, static=1)
    assert run.sticking["slipped"] == pytest.approx([limit] * 4, rel=1e-6)
    assert not run.q[run.t < limit].round(14).any()


def test_breaking_away_over_a_plane_follows_a_turning_force():
    run = run_of(table(), [0] * 3, [0] * 3, 5, a=3, b=1, c=0, mu=1, static=1)
    start = np.sqrt(7)
    assert run.sticking["slipped"] == pytest.approx([start] * 4, rel=1e-9)

    def rates(time, state):
        return [*state[2:], *([3, time] - 4 * state[2:] / np.hypot(*state[2:]))]

    early = 1e-4
    speed = np.array([3, start]) / 4 * start / 4 * early**2 / 2
    exact = solve_ivp(rates, (start + early, 5), [0, 0, *speed], "Radau", rtol=1e-11, atol=1e-16)
    assert [*run.q[-1, :2], *run.v[-1, :2]] == pytest.approx(exact.y[:, -1], abs=1e-8)


def test_a_table_stops_sliding_and_spinning_at_once():
    run = run_of(table(), [0] * 3, [3, 1, 4], 5, a=0, b=0, c=0, mu=1, static=1)

    def rates(_, state):
        cos, sin = np.cos(state[2]), np.sin(state[2])
        arms = FEET @ [[-sin, cos], [-cos, -sin]]
        slips = state[3:5] + state[5] * arms
        forces = -slips / np.linalg.norm(slips, axis=1, keepdims=True)
        return [*state[3:], *forces.sum(axis=0), (forces * arms).sum()]

    def nearly_still(_, state):
        return np.linalg.norm(state[3:]) - 1e-6

    nearly_still.terminal = True
    exact = solve_ivp(
        rates, (0, 5), [0, 0, 0, 3, 1, 4], "DOP853", rtol=1e-12, atol=1e-14, events=nearly_still
    )
    assert run.q[-1] == pytest.approx(exact.y[:3, -1], abs=1e-8)
    assert np.abs(run.v[-1]).max() < 1e-15
    lasting = run.sticking[np.isnan(run.sticking["slipped"])]
    assert lasting["stuck"] == pytest.approx([exact.t[-1]] * 4, abs=1e-5)


def test_a_table_that_holds_has_one_spell_of_sticking_and_no_warning():
    model = table().compile({"a": 0, "b": 0, "c": 1, "mu": 1, "static": 1})
    run = cs.simulate(model, [0, 0, 0.3], duration=1)
    assert len(run.sticking) == 4
    assert not run.warnings


def test_a_bead_between_two_contacts_slides_without_impacts():
    radius = sp.sqrt(x**2 + y**2)
    rubbing = {"friction": 0.2, "slip": (x * v - y * u) / radius}
    sides = [cs.Contact(side * (radius - 1), 0, **rubbing) for side in (1, -1)]
    system = cs.System([x, y], kinetic=(u**2 + v**2) / 2, contacts=sides)
    run = run_of(system, [1, 0], [0, 2], 20)
    assert run.impact_count == 0
    assert np.hypot(*run.v.T) == pytest.approx(2 / (1 + 0.4 * run.t), rel=1e-8)


def test_a_belt_that_jumps_leaves_its_block_behind():
    belt = sp.Piecewise((0, t < 1), (2, True))
    system = cs.System([x], kinetic=u**2 / 2, frictions=[cs.Friction(u - belt, 1)])
    run = run_of(system, [0], [0], 4)
    assert run.sticking["slipped"][0] == pytest.approx(1, rel=1e-12)
    assert run.sticking["stuck"] == pytest.approx([0, 3], rel=1e-12)
    assert run.q[-1, 0] == pytest.approx(4, rel=1e-11)


def test_a_force_that_turns_negative_stops_the_run():
    system = cs.System([x], kinetic=u**2 / 2, frictions=[cs.Friction(u, 1 - x)])
    with pytest.raises(cs.InputError, match="force of friction 1 has become negative"):
        cs.simulate(system.compile(), [0], [5], duration=1)
