import math

import numpy as np
import pytest
import sympy as sp
from scipy.special import ellipk
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.models.system.model import CompiledSystem

x, y, theta = dynamicsymbols("x y theta")
spin, k, c = sp.symbols("spin k c")
G = 9.81
HOOP = cs.System(
    [theta],
    kinetic=(theta.diff() ** 2 + (spin * sp.sin(theta)) ** 2) / 2,
    potential=-G * sp.cos(theta),
)
STRING = cs.System(
    [x, y],
    kinetic=(x.diff() ** 2 + y.diff() ** 2) / 2,
    potential=G * y,
    constraints=[x**2 + y**2 - 1],
)
HANGING = cs.System(
    [y],
    kinetic=y.diff() ** 2 / 2,
    potential=k * y**2 / 2 + G * y,
    dissipation=c * y.diff() ** 2 / 2,
)
BALL = cs.System([y], kinetic=y.diff() ** 2 / 2, potential=G * y, contacts=[cs.Contact(y - 2, 0.5)])


def test_a_pendulum_near_the_top_is_compared_with_the_bottom():
    start = math.radians(170)
    both = cs.compare(HOOP.compile({spin: 0}), [start], duration=20)
    assert both.equilibrium.tolist() == both.summary()["equilibrium"] == [0]
    assert both.linear.q[:, 0] == pytest.approx(start * np.cos(G**0.5 * both.linear.t), abs=1e-7)
    exact = 4 * ellipk(math.sin(start / 2) ** 2) / G**0.5
    assert both.swing_period == pytest.approx({"linear": math.tau / G**0.5, "nonlinear": exact})
    assert both.apart == pytest.approx([0.05 * start], rel=1e-4)
    assert not both.linear.warnings


@pytest.mark.parametrize(
    ("rate", "start", "expected"),
    [
        (0, math.radians(190), math.tau),
        (0, 100.0, 16 * math.tau),
        (3, 1.0, 0),
        (5, 0.01, math.acos(G / 25)),
        (5, -3.1, -math.acos(G / 25)),
        (3.14, -1e-3, -math.acos(G / 3.14**2)),
    ],
)
def test_the_nearest_stable_equilibrium_is_found(rate, start, expected):
    found = HOOP.compile({spin: rate}).stable_rest(0.0, np.array([start]))
    assert found == pytest.approx([expected])


def test_a_bead_on_a_fast_hoop_swings_about_its_side():
    side = math.acos(G / 25)
    both = cs.compare(HOOP.compile({spin: 5}), [side + 0.01], duration=3, apart=0.001)
    swing = 0.01 * np.cos(5 * math.sin(side) * both.linear.t)
    assert both.linear.q[:, 0] == pytest.approx(side + swing, abs=1e-8)
    assert both.parting_time is None
    again = cs.compare(both.linear.model, [side + 0.01], duration=3)
    assert again.difference == pytest.approx(both.difference)


def test_a_given_equilibrium_may_be_unstable_but_must_be_one():
    model = HOOP.compile({spin: 0})
    both = cs.compare(model, {theta: math.pi + 0.01}, duration=1, at={theta: sp.pi})
    assert both.linear.q[-1, 0] == pytest.approx(math.pi + 0.01 * math.cosh(G**0.5))
    with pytest.raises(cs.InputError, match="theta = 1.* is no equilibrium"):
        cs.compare(model, [1], duration=1, at=[1])


def test_a_start_is_carried_onto_the_linear_constraint():
    both = cs.compare(STRING.compile(), [0.6, 0.8], [0.8, -0.6], duration=1)
    assert both.equilibrium == pytest.approx([0, -1])
    assert [*both.linear.q[0], *both.linear.v[0]] == pytest.approx([0.6, -1, 0.8, 0])
    assert "y = -1 instead of 0.8" in both.linear.warnings[0]
    assert both.nonlinear.q[0] == pytest.approx([0.6, 0.8])


@pytest.mark.parametrize("side", [1, -1])  # the linear gap would be open, or would overlap
def test_a_start_on_a_contact_stays_on_it(side):
    wall = cs.Contact(side * (sp.sin(theta) - 0.5), 0.5)
    system = cs.System([theta], kinetic=theta.diff() ** 2 / 2, potential=theta**2, contacts=[wall])
    linear = cs.compare(system.compile(), [math.pi / 6], duration=0.1).linear
    assert linear.q[0] == pytest.approx([0.5])
    assert "theta = 0.5 instead of 0.523599" in linear.warnings[-1]
    assert ("behind a contact" in linear.warnings[0]) == (side == 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "no equilibrium of y.*Resting on a contact"),
        ({"amplitudes": [1]}, "amplitudes are for a table of periods"),
        ({"at": [1, 2]}, "at has 2 values"),
    ],
)
def test_what_cannot_be_compared(options, words):
    with pytest.raises(cs.InputError, match=words):
        cs.compare(BALL.compile(), [3], duration=1, **options)


def test_swings_are_measured_from_the_equilibrium():
    run = cs.simulate(HANGING.compile({k: 40, c: 0.4}), [-G / 40 + 0.01], duration=10)
    found, pace = cs.swings(run, y), math.sqrt(40 - 0.2**2)
    assert (found.centre, found.peaks[0]) == pytest.approx((-G / 40, 0.01))
    assert (found.decay_rate, found.period) == pytest.approx((0.2, math.tau / pace), rel=1e-5)
    assert cs.spectrum(run, "y").peak == pytest.approx(pace / math.tau, rel=1e-2)
    with pytest.raises(cs.InputError, match="'z'.*name: y"):
        cs.swings(run, "z")


@pytest.mark.parametrize("duration", [1.1, 3])  # still bouncing, and at rest
def test_bounces_are_measured_from_the_floor(duration):
    found = cs.swings(cs.simulate(BALL.compile(), [3], duration=duration))
    assert found.centre == pytest.approx(2)
    assert found.peaks[:2] == pytest.approx([1, 0.25])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("inertia", "potential", "expected"),
    [
        (sp.sin(x) ** 2, -sp.cos(x), [0, 0.3]),  # at a pole, with a coordinate that nothing holds
        (1, (x - y) ** 2, [0.65, 0.65]),
        (1, -sp.cos(x) - 1.01 * x, None),  # a torque that gravity cannot hold
    ],
)
def test_awkward_equilibria(inertia, potential, expected):
    kinetic = x.diff() ** 2 + inertia * y.diff() ** 2
    model = CompiledSystem(
        cs.System([x, y], kinetic=kinetic, potential=potential), "sequential", {}
    )
    assert model.stable_rest(0.0, np.array([1, 0.3])) == pytest.approx(expected)


@pytest.mark.slow
def test_a_linear_model_that_friction_feeds_says_so_and_leaves_the_plot_readable():
    slip = x.diff() - 0.2
    rubbing = cs.Friction(slip, 1 / (1 + 3 * abs(slip)))
    belt = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=x**2 / 2, frictions=[rubbing])
    both = cs.compare(belt.compile({}), [0.5], [0.2], duration=30)
    rate = 3 / (1 + 3 * 0.2) ** 2 / 2  # half the slope of the friction
    (note,) = both.linear.warnings
    assert f"doubles every {math.log(2) / rate:.3g} s" in str(note)
    assert np.ptp(both.linear.q) > 1e7
    assert np.ptp(cs.plot(both).axes[0].get_ylim()) < 10
    assert np.ptp(cs.plot(both, "phase").axes[0].get_xlim()) < 10
