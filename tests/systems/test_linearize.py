"""Equilibria, M, C and K, and normal modes, against textbook results."""

import math

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

t = dynamicsymbols._t
theta, phi, x, y = dynamicsymbols("theta phi x y")
m, g, L, k, c, W = sp.symbols("m g L k c W", positive=True)
PENDULUM = cs.System(
    [theta],
    kinetic=m * L**2 * theta.diff() ** 2 / 2,
    potential=-m * g * L * sp.cos(theta),
    dissipation=c * theta.diff() ** 2 / 2 + k * abs(theta.diff()) ** 3 / 3,
)
HOOP = cs.System(
    [theta],
    kinetic=m * L**2 * (theta.diff() ** 2 + W**2 * sp.sin(theta) ** 2) / 2,
    potential=-m * g * L * sp.cos(theta),
)


def test_the_pendulum_keeps_damping_and_drops_drag():
    linear = PENDULUM.linearize(at={theta: 0})
    assert (linear.M[0], linear.C[0], linear.K[0]) == (m * L**2, c, m * g * L)
    assert linear.natural_frequencies() == [sp.sqrt(g / L)]
    for values in ({m: 2, g: 9, L: 1, c: 0}, {m: 2, g: 9, L: 1, c: 0, k: 5}):
        run = cs.simulate(linear.compile(values), [1], duration=2)
        assert run.q[:, 0] == approx(np.cos(3 * run.t), abs=1e-8)


@pytest.mark.parametrize("top", [sp.pi, math.pi])
def test_the_inverted_pendulum_is_unstable_in_its_own_coordinate(top):
    linear = PENDULUM.linearize(at={theta: top})
    values = {m: 2, g: 9, L: 1, c: 0}
    assert linear.natural_frequencies(values) == approx([3j])
    run = cs.simulate(linear.compile(values), [math.pi + 0.01], duration=1)
    assert run.q[:, 0] == approx(math.pi + 0.01 * np.cosh(3 * run.t), abs=1e-8)


@pytest.mark.parametrize("parameters", [None, {m: 1, g: 9.81, L: 1, c: 0, k: 0}])
@pytest.mark.parametrize("angle", [1, 0.3, 3.14])
def test_a_point_that_is_no_equilibrium_is_refused(angle, parameters):
    with pytest.raises(cs.InputError, match="no equilibrium: the force on theta"):
        PENDULUM.linearize(at={theta: angle}, parameters=parameters)


@pytest.mark.parametrize("parameters", [None, {m: 1, g: 9.81}])
def test_free_fall_has_no_equilibrium(parameters):
    ball = cs.System([y], kinetic=m * y.diff() ** 2 / 2, potential=m * g * y)
    with pytest.raises(cs.InputError, match="no equilibrium of y"):
        ball.linearize(parameters=parameters)


def test_the_double_pendulum_has_its_textbook_modes():
    a, b = theta.diff(), phi.diff()
    linear = cs.System(
        [theta, phi],
        kinetic=m * L**2 * (a**2 + b**2 / 2 + a * b * sp.cos(theta - phi)),
        potential=-m * g * L * (2 * sp.cos(theta) + sp.cos(phi)),
    ).linearize()
    root = sp.sqrt(2)
    squares = [sp.simplify(w**2 * L / g) for w in linear.natural_frequencies()]
    assert squares == [2 - root, 2 + root]
    assert linear.mode_shapes() == sp.Matrix([[1, 1], [root, -root]])
    assert linear.mode_shapes({m: 3, g: 9.8, L: 2}) == approx(
        np.array([[1, 1], [2**0.5, -(2**0.5)]])
    )


def test_the_spring_pendulum_finds_its_stretch():
    linear = cs.System(
        [x, theta],
        kinetic=m * (x.diff() ** 2 + (L + x) ** 2 * theta.diff() ** 2) / 2,
        potential=k * x**2 / 2 - m * g * (L + x) * sp.cos(theta),
    ).linearize()
    assert linear.equilibrium == {x: m * g / k, theta: 0}
    assert linear.natural_frequencies({m: 1, g: 10, L: 1, k: 40}) ** 2 == approx([8, 40])


def test_an_equilibrium_found_in_numbers_holds_for_those_numbers_only():
    values = {m: 1, g: 10, L: 1, W: 5}
    linear = HOOP.linearize(near={theta: 1}, parameters=values)
    assert float(linear.equilibrium[theta]) == approx(math.acos(0.4), abs=1e-14)
    assert linear.natural_frequencies() == approx([5 * math.sqrt(1 - 0.4**2)])
    with pytest.raises(cs.InputError, match="linearize again"):
        linear.compile(values | {W: 6})


def test_a_loaded_constraint_gives_the_stiffness():
    linear = cs.System(
        [x, y],
        kinetic=m * (x.diff() ** 2 + y.diff() ** 2) / 2,
        potential=m * g * y,
        constraints=[x**2 + y**2 - L**2],
    ).linearize(at={x: 0, y: -L})
    assert linear.natural_frequencies() == [sp.sqrt(g / L)]
    run = cs.simulate(linear.compile({m: 1, g: 9, L: 1}), [0.1, -1], duration=2)
    assert run.q[:, 0] == approx(0.1 * np.cos(3 * run.t), abs=1e-9)


def test_a_turning_frame_splits_the_frequencies():
    linear = cs.System(
        [x, y],
        kinetic=((x.diff() - W * y) ** 2 + (y.diff() + W * x) ** 2) / 2,
        potential=k * (x**2 + y**2) / 2,
    ).linearize()
    assert sp.Matrix([[0, -2 * W], [2 * W, 0]]) == linear.C
    assert linear.natural_frequencies({k: 9, W: 1}) == approx([2, 4])


def test_a_drive_stays_and_a_free_coordinate_has_frequency_zero():
    linear = cs.System(
        [x, theta],
        kinetic=x.diff() ** 2 + x.diff() * theta.diff() * sp.cos(theta) + theta.diff() ** 2 / 2,
        potential=-g * sp.cos(theta),
        forces={x: k * sp.sin(W * t)},
        contacts=[cs.Contact(L - x - sp.sin(theta), 0.5)],
    ).linearize()
    assert linear.forces[x] == k * sp.sin(W * t)
    assert linear.contacts[0].gap == L - x - theta
    assert linear.natural_frequencies({g: 8, k: 1, W: 1, L: 1}) == approx([0, 4])


def test_a_corner_at_the_equilibrium_is_refused():
    groove = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=abs(x))
    with pytest.raises(cs.InputError, match="potential has a corner"):
        groove.linearize(at={x: 0})


def test_the_modes_of_an_unequal_double_pendulum_in_symbols_match_those_in_numbers():
    a, b = theta.diff(), phi.diff()
    linear = cs.System(
        [theta, phi],
        kinetic=((m + k) * L**2 * a**2 + k * c**2 * b**2) / 2
        + k * L * c * a * b * sp.cos(theta - phi),
        potential=-g * ((m + k) * L * sp.cos(theta) + k * c * sp.cos(phi)),
    ).linearize()
    values = {m: 2, k: 0.7, L: 1.3, c: 0.4, g: 9.81}
    frequencies = [float(w.subs(values)) for w in linear.natural_frequencies()]
    assert frequencies == approx(linear.natural_frequencies(values))
    assert np.array(linear.mode_shapes().subs(values), float) == approx(linear.mode_shapes(values))


@pytest.mark.parametrize(
    "parts",
    [
        {"potential": k * sp.Max(x, 0) ** 2},
        {"potential": sp.Piecewise((k * x**2, x > 0), (2 * k * x**2, True))},
        {"potential": k * x**2 * sp.Heaviside(x)},
        {"forces": {x: -k * sp.Min(x, 0)}},
        {"dissipation": k * sp.Max(x.diff(), 0) ** 2},
    ],
)
def test_a_one_sided_spring_is_not_averaged(parts):
    with pytest.raises(cs.InputError, match="corner"):
        cs.System([x], kinetic=x.diff() ** 2 / 2, **parts).linearize(at={x: 0})


def test_a_corner_is_found_at_the_values_given():
    slack = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=sp.Max(x - L, 0) ** 2)
    with pytest.raises(cs.InputError, match="corner"):
        slack.linearize(at={x: 0.5}, parameters={L: 0.5})


@pytest.mark.parametrize("parameters", [None, {m: 1, g: 4, L: 1, c: 0, k: 0}])
def test_an_equilibrium_may_be_typed_to_six_digits(parameters):
    upright = PENDULUM.linearize(at={theta: 3.14159}, parameters=parameters)
    assert upright.natural_frequencies({m: 1, g: 4, L: 1, c: 0, k: 0}) == approx([2j])
    with pytest.raises(cs.InputError, match="no equilibrium"):
        PENDULUM.linearize(at={theta: 3.14158}, parameters=parameters)


@pytest.mark.parametrize("guess", [1.5, math.pi / 2])
def test_a_search_from_a_flat_force_stays_near(guess):
    found = PENDULUM.linearize(near={theta: guess}, parameters={m: 1, g: 4, L: 1, c: 0, k: 0})
    assert found.equilibrium[theta] == 0


def test_of_two_equilibria_equally_near_the_positive_is_taken():
    well = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=x**2 + L**4 / x**2)
    assert well.linearize().equilibrium == {x: L}


@pytest.mark.parametrize(("guess", "angle"), [(6, 2 * sp.pi), (-3, -sp.pi), (0.1, 0)])
def test_an_angle_is_found_in_the_turn_of_its_guess(guess, angle):
    assert PENDULUM.linearize(near={theta: guess}).equilibrium == {theta: angle}


def test_an_equilibrium_without_stiffness_is_found_in_numbers():
    well = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=x**4)
    assert well.linearize(near={x: 1}, parameters={}).equilibrium == {x: 0}


@pytest.mark.parametrize("gap", [1 - abs(x), 1 - x**2])
def test_a_gap_without_a_slope_stays_whole(gap):
    boxed = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=2 * x**2, contacts=cs.Contact(gap))
    linear = boxed.linearize()
    assert (linear.natural_frequencies(), linear.contacts[0].gap) == ([2], gap)
