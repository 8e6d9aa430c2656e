"""Each answer of a system is right with friction, rolling and events, or says why there is none."""

import numpy as np
import pytest
import sympy as sp
from nonsmooth_systems import (
    F0,
    J,
    R,
    V,
    a,
    belt,
    disc,
    dphi,
    dtheta,
    dx,
    dy,
    g,
    k,
    l,
    m,
    mu,
    pendulum,
    phi,
    sleigh,
    sphere,
    theta,
    w,
    wheel,
    x,
    y,
)
from numpy.testing import assert_allclose

import cradle_sym as cs
from cradle_sym.errors import InputError

slow = pytest.mark.slow
BELT = {m: 1, k: 1, V: 0.2, F0: 1, a: 3}
KICK = cs.Event(theta, direction=1, reset={dtheta: 1.1 * dtheta})
STOP = cs.Event(theta - 0.1, direction=1, reset={dtheta: -dtheta / 2})


def test_accelerations_and_hamiltons_equations_have_the_sliding_friction():
    torque = -F0 * sp.sign(dtheta) - m * g * l * sp.sin(theta)
    assert sp.simplify(pendulum().accelerations[theta] - torque / (m * l**2)) == 0
    p = pendulum().momenta[theta]
    assert pendulum().hamilton_equations[p] == torque.subs(sp.sign(dtheta), sp.sign(p))


def test_the_multiplier_of_rolling_is_the_friction_that_turns_the_wheel():
    assert sp.simplify(wheel().accelerations[x] + k * x / (m + J / R**2)) == 0
    assert sp.simplify(wheel().constraint_forces[0] * R + J * wheel().accelerations[phi]) == 0


@pytest.mark.parametrize("answer", ["hamiltonian", "hamilton_equations", "effective_potential"])
def test_rolling_has_no_hamiltonian(answer):
    with pytest.raises(InputError, match="constraint 1 ties its rates"):
        getattr(wheel(), answer)


def test_friction_that_can_stick_has_a_range_of_rests_and_no_eigenvalues():
    with pytest.raises(InputError, match="friction 1 can stick"):
        pendulum().equilibria()
    linear = pendulum().linearize()
    assert linear.natural_frequencies() == [sp.sqrt(g / l)]
    assert linear.frictions == pendulum().frictions
    with pytest.raises(InputError, match="has no eigenvalues"):
        linear.eigenvalues()


@slow
def test_a_belt_shifts_the_rest_and_its_falling_friction_makes_it_unstable():
    (rest,) = belt().equilibria(BELT)
    assert (rest.at[x], rest.stable) == (pytest.approx(1 / 1.6), False)
    assert_allclose(belt().linearize().eigenvalues(BELT), np.sort(np.roots([1, -3 / 1.6**2, 1])))


@slow
def test_a_belt_that_stands_still_is_not_taken_to_slide():
    speed = sp.Symbol("v", real=True)
    rubbing = [cs.Friction(dx - speed, 1)]
    system = cs.System([x], kinetic=dx**2 / 2, potential=x**2 / 2, frictions=rubbing)
    assert system.equilibria({speed: -1})[0].at == {x: -1}
    assert system.linearize(parameters={speed: 0}).frictions
    with pytest.raises(InputError, match="can stick"):
        system.equilibria({speed: 0})
    with pytest.raises(InputError, match="its slip is zero"):
        system.linearize().eigenvalues({speed: 0})


@slow
def test_only_a_reset_that_meets_the_smallest_motion_leaves_stability_open():
    assert [pendulum(event).equilibria()[0].stable for event in (KICK, STOP)] == [None, True]
    with pytest.warns(UserWarning, match="Event 1 resets even the smallest motion"):
        pendulum(KICK).linearize().eigenvalues()


@slow
@pytest.mark.parametrize("rate", [0.5, 1.8, 1.81, 30.0])
def test_a_disc_rolls_upright_above_its_critical_speed(rate):
    roots = disc().linearize(at={dphi: w}).eigenvalues({m: 2, R: 1, g: 9.81, w: rate})
    root = np.sqrt(complex(0.8 * (9.81 - 3 * rate**2)))
    assert_allclose(roots[roots != 0], [-root, root], rtol=1e-9)


@slow
def test_a_steady_roll_in_symbols():
    linear = disc().linearize(at={dphi: w})
    assert linear.rates == {phi: w, x: R * w}
    squares = {sp.expand(root**2) for root in linear.eigenvalues()}
    assert squares == {0, sp.expand(4 * (g / R - 3 * w**2) / 5)}
    with pytest.raises(InputError, match="no normal modes"):
        linear.natural_frequencies()


@slow
@pytest.mark.parametrize("speed", [2.0, -2.0])
def test_a_sleigh_runs_straight_only_with_its_centre_ahead(speed):
    roots = sleigh().linearize(at={dx: speed}).eigenvalues({m: 1, J: 0.1, a: 0.5})
    assert_allclose(roots[roots != 0], [-0.5 * speed / 0.35])


@slow
def test_a_ball_on_a_turntable_circles_at_two_sevenths_of_its_rate():
    p, q = sp.physics.mechanics.dynamicsymbols("p q")  # their rates are the spin across the axis
    ball = cs.System(
        [x, y, p, q],
        kinetic=(dx**2 + dy**2) / 2 + (p.diff() ** 2 + q.diff() ** 2) / 5,
        constraints=[dx - q.diff() + w * y, dy + p.diff() - w * x],
    )
    roots = ball.linearize().eigenvalues({w: 7})
    assert_allclose(roots[roots != 0], [-2j, 2j])


@slow
def test_a_load_on_a_rolling_constraint_adds_stiffness():
    """A skate that stands across a slope: turning it lets the weight pull it along."""
    skate = cs.System(
        [x, y, theta],
        kinetic=(dx**2 + dy**2 + dtheta**2) / 2,
        potential=3 * y + theta**2 / 2,
        constraints=[dy * sp.cos(theta) - dx * sp.sin(theta)],
    )
    assert skate.linearize().K[0, 2] == 3


@slow
def test_a_wheel_on_a_spring_swings_with_both_inertias():
    values = {m: 1, J: 0.5, R: 0.5, k: 12}
    assert_allclose(wheel().linearize().natural_frequencies(values), [2])
    assert [(rest.at, rest.stable) for rest in wheel().equilibria()] == [({x: 0}, True)]
    both = cs.compare(wheel().compile(values), [0.3, 1], duration=3)
    assert_allclose(both.equilibrium, [0, 0.4], atol=1e-12)
    assert both.largest_difference < 1e-8


@slow
def test_the_linear_pendulum_keeps_its_dry_friction():
    both = cs.compare(pendulum().compile({m: 1, g: 1, l: 1, F0: 0.01}), [0.105], duration=20)
    assert both.linear.q[-1, 0] == pytest.approx(-0.005, abs=1e-9)
    assert 0 < both.largest_difference < 1e-3


@slow
def test_the_linear_pendulum_keeps_its_events():
    both = cs.compare(pendulum(KICK).compile({m: 1, g: 1, l: 1}), [-0.05], duration=9)
    assert_allclose(both.linear.events["t"], [np.pi / 2, 5 * np.pi / 2])
    assert np.hypot(both.linear.q[-1, 0], both.linear.v[-1, 0]) == pytest.approx(0.05 * 1.21)


@slow
def test_a_disc_and_its_linear_model_part_at_the_second_order():
    model, misses = disc().compile({m: 1, R: 1, g: 9.81}), []
    for lean in (0.002, 0.001):
        start = [0, 0, 0, lean, 0], [4, 0, 0, 0, 4]
        both = cs.compare(model, *start, duration=2, at={dphi: 4, theta: 0})
        misses.append(both.largest_difference)
    assert misses[0] / misses[1] == pytest.approx(4, rel=0.02)


@slow
def test_a_linear_contact_keeps_its_friction():
    rough = sphere().contacts[0]
    hung = cs.System(
        [x, y, phi], kinetic=sphere().kinetic, potential=k * (y - 1) ** 2, contacts=[rough]
    )
    (linear,) = hung.linearize().contacts
    assert (linear.friction, linear.slip) == (mu, rough.slip)
