"""Runs with friction, rolling and events, against closed forms and published values."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import solve_ivp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.shapes import Marker, Wall

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "examples" / "systems"
G, t = 9.81, dynamicsymbols._t
x, y, theta = dynamicsymbols("x y theta")
u, v, w = x.diff(), y.diff(), theta.diff()
mu, mu_s, F = sp.symbols("mu mu_s F")


def simulate(model, q0, v0=None, **options):
    run = cs.simulate(model, q0, v0, **options)
    assert np.abs(run.energy.residual).max() <= 1e-7 * max(run.energy.kinetic.max(), 1e-7)
    return run


@cache
def example(name):
    return cs.load(EXAMPLES / f"{name}.toml")


def run_example(name, duration, q0=None, v0=None, sample=None, **changes):
    one = example(name)
    start = (one.q0 if q0 is None else q0), (one.v0 if v0 is None else v0)
    return simulate(one.model.with_parameters(changes), *start, duration=duration, sample=sample)


@cache
def slope():
    """Of 30 degrees, with x down along it."""
    return cs.System(
        [x, y],
        kinetic=(u**2 + v**2) / 2,
        potential=G * (y * sp.sqrt(3) - x) / 2,
        contacts=[cs.Contact(y, 0, friction=mu, static_friction=mu_s, slip=u)],
    ).compile({mu: 0.3, mu_s: 0.3})


@pytest.mark.parametrize("sliding", [0.7, 0.3])
def test_a_block_on_a_slope_never_moves_while_static_friction_holds(sliding):
    run = simulate(slope().with_parameters(mu=sliding, mu_s=0.7), [0, 0], duration=100)
    assert not run.q.any() and not run.v.any()
    assert run.friction_forces[:, 0] == approx(-G / 2)
    assert run.friction_limits[:, 0] == approx(0.7 * G * np.sqrt(3) / 2)


def test_a_block_slides_down_a_slope_that_is_too_steep():
    run = simulate(slope(), [0, 0], duration=2)
    assert run.v[:, 0] == approx(2.35628724 * run.t, abs=2e-8)
    assert run.energy.lost_to_friction == approx(0.3 * G * np.sqrt(3) / 2 * run.q[:, 0])


@cache
def oscillator():
    rubbing = cs.Friction(u, F)
    return cs.System([x], kinetic=u**2 / 2, potential=x**2 / 2, frictions=[rubbing]).compile(
        {F: 0.1}
    )


def test_an_oscillator_stops_for_good_after_five_half_swings():
    run = simulate(oscillator(), [1.05], duration=30)
    assert run.sticking["stuck"] == approx([5 * np.pi], abs=1e-8)
    assert np.isnan(run.sticking["slipped"]).all()
    assert run.q[-1, 0] == approx(-0.05, abs=1e-9)
    assert np.ptp(run.q[run.t > 16]) == 0


def test_the_friction_of_an_oscillator_is_fitted():
    run = simulate(oscillator(), [1.05], duration=20, sample=0.05)
    noisy = run.q[:, 0] + np.random.default_rng(0).normal(0, 0.002, len(run.t))
    fit = cs.fit({"t": run.t, "x": noisy}, oscillator().with_parameters(F=0.03), free=["F"])
    assert fit.model.parameters["F"] == approx(0.1, abs=5e-4)


def test_a_sliding_sphere_rolls_at_five_sevenths_of_its_speed():
    floor = cs.Contact(y, 0, friction=0.2, slip=u - w / 10)
    kinetic = (u**2 + v**2 + 2 * (w / 10) ** 2 / 5) / 2
    sphere = cs.System([x, y, theta], kinetic=kinetic, potential=G * y, contacts=[floor])
    run = simulate(sphere.compile(), [0, 0, 0], [2, 0, 0], duration=1)
    assert run.sticking["stuck"] == approx([0.29124800], abs=1e-8)
    assert run.v[-1] == approx([10 / 7, 0, 100 / 7], abs=1e-9)


@cache
def ball_on_a_table():
    """Of radius 1, on a table that turns at the rate F. Two rates stand for its spin."""
    z, a, b = dynamicsymbols("z a b")
    slip = (u - b.diff() + F * y, v + a.diff() - F * x)
    return cs.System(
        [x, y, z, a, b],
        kinetic=(u**2 + v**2 + z.diff() ** 2) / 2 + (a.diff() ** 2 + b.diff() ** 2) / 5,
        potential=G * z,
        contacts=[cs.Contact(z, 0.5, friction=mu, slip=slip)],
    ).compile({mu: 0.1, F: 0})


@pytest.mark.parametrize("height", [0, 0.3])
def test_a_bowling_ball_hooks_to_the_same_velocity_however_it_lands(height):
    run = simulate(ball_on_a_table(), [0, 0, height, 0, 0], [8, 0, 0, 3, 0], duration=4)
    assert run.sticking["stuck"] == approx([np.hypot(8, 3) * 2 / 7 / (0.1 * G)], abs=1e-8)
    assert run.v[-1, :2] == approx([8 * 5 / 7, -3 * 2 / 7], abs=1e-9)


def test_a_ball_on_a_turntable_circles_at_two_sevenths_of_its_rate():
    model = ball_on_a_table().with_parameters(F=7)
    run = simulate(model, [0.1, 0, 0, 0, 0], [0, 0.2, 0, 0.5, 0], duration=10)
    circle = 0.1 * np.column_stack([np.cos(2 * run.t), np.sin(2 * run.t)])
    assert run.q[:, :2] == approx(circle, abs=1e-9)


def test_a_rocking_block_keeps_housners_share_of_its_spin():
    half, cos, sin = 0.25, sp.cos(theta), sp.sin(theta)  # its half height is 1
    corners = [
        cs.Contact(y + side * sin - cos, 0, friction=2, slip=(x + side * cos + sin).diff(t))
        for side in (-half, half)
    ]
    kinetic = (u**2 + v**2 + (half**2 + 1) / 3 * w**2) / 2
    block = cs.System([x, y, theta], kinetic=kinetic, potential=G * y, contacts=corners)
    run = simulate(block.compile(), [0, half * np.sin(0.15) + np.cos(0.15), 0.15], duration=15)
    first = run.impact_states[:10]
    share = 1 - 1.5 * half**2 / (half**2 + 1)
    assert first["v_after"][:, 2] == approx(share * first["v_before"][:, 2], rel=1e-9)
    assert run.v[-1] == approx(0, abs=1e-12)


def test_the_block_on_the_belt_has_its_period_and_its_reach():
    assert np.diff(run_example("belt", 60).sticking["slipped"][:-1]) == approx(
        12.001031295, abs=1e-8
    )
    places = run_example("belt", 30, sample=1e-4).q[:, 0]
    assert [places.min(), places.max()] == approx([-0.55543269, 1.13394468], abs=2e-8)


def test_the_rimless_wheel_settles_to_its_speed():
    reset = {theta: 0.08 - sp.pi / 8, w: w * sp.cos(sp.pi / 4)}
    step = cs.Event(theta - 0.08 - sp.pi / 8, direction=1, reset=reset)
    wheel = cs.System([theta], kinetic=w**2 / 2, potential=G * sp.cos(theta), events=[step])
    plain = simulate(wheel.compile(), [0], [2], duration=60)
    for run in (plain, run_example("rimless_wheel", 60)):
        assert run.events["v"][-1, 0] * np.cos(np.pi / 4) == approx(1.095462839648, abs=1e-8)
    assert run.events["t"] == approx(plain.events["t"], abs=1e-6)


@cache
def sleigh():
    centre = sp.Matrix([x + sp.cos(theta) / 2, y + sp.sin(theta) / 2]).diff(t)
    blade = sp.Eq(v * sp.cos(theta), u * sp.sin(theta))
    kinetic = centre.dot(centre) / 2 + F * w**2 / 2
    return cs.System([x, y, theta], kinetic=kinetic, constraints=[blade]).compile({F: 0.1})


def test_chaplygins_sleigh_turns_round():
    run = simulate(sleigh(), [0, 0, 0], [-0.5, 0, 2], duration=5)
    assert run.q[-1] == approx([-3.170653990, 4.423280270, 2.331291053], abs=2e-8)
    heading = run.q[:, 2]
    assert run.v[:, 1] * np.cos(heading) == approx(run.v[:, 0] * np.sin(heading), abs=1e-9)


def test_a_fit_leaves_the_place_of_a_sleigh_free():
    run = simulate(sleigh(), [0, 0, 0], [-0.5, 0, 2], duration=3, sample=0.02)
    noisy = run.q + np.random.default_rng(0).normal(0, 0.002, run.q.shape)
    recording = dict(zip(("t", "x", "y", "theta"), (run.t, *noisy.T), strict=True))
    fit = cs.fit(recording, sleigh().with_parameters(F=0.2), free=["F"])
    assert fit.model.parameters["F"] == approx(0.1, abs=2e-3)


def test_the_forces_of_constraints_come_in_the_order_given():
    held = [u - 1, y - 2]
    system = cs.System([x, y], kinetic=(u**2 + v**2) / 2, forces={x: 3, y: 5}, constraints=held)
    run = simulate(system.compile(), [0, 2], [1, 0], duration=1)
    assert run.constraint_forces[-1] == approx([-3, -5])
    assert run.q[-1] == approx([1, 2])


def test_the_woodpecker_pecks_when_glockers_does():
    run = run_example("woodpecker", 0.3, sample=1e-5)
    assert run.impacts["t"][run.impacts["contact"] == 0] == approx([0.080989, 0.226847], abs=1e-4)
    assert run.q[:, 2].min() == approx(-0.53006, abs=2e-4)
    assert run.q[-1, 0] == approx(-0.04133, abs=3e-5)


def test_the_ladder_slips_where_statics_says():
    height = (0.4 * 80 / np.tan(np.pi / 6) - 10 / 2) * 4 / 70  # along it
    run = example("slipping_ladder").run()
    assert run.sticking["slipped"][0] == approx((height - 2) / 0.5, abs=1e-8)
    assert run.q[-1, 1] + 4 * np.cos(run.q[-1, 2]) == approx(0, abs=1e-9)


def test_the_ladder_is_drawn_on_its_floor_and_without_its_hidden_point():
    run = example("slipping_ladder").run()
    shapes = run.model.shapes(run.t, run.q)
    normals = [shape.normal for shape in shapes if isinstance(shape, Wall)]
    assert normals == [approx([0, 1]), approx([1, 0])]
    assert [shape.name for shape in shapes if isinstance(shape, Marker)] == [
        "foot",
        "top",
        "climber",
    ]


def test_the_disc_rolls_in_the_circle_that_its_lean_calls_for():
    lean, turn, r = 0.3, -2.0, 0.3
    spin = -(4 * G / r * np.tan(lean) + 5 * turn**2 * np.sin(lean)) / (6 * turn)
    run = run_example("rolling_disc", 10, [0, 0, 0, lean, 0], [r * spin, 0, turn, 0, spin])
    radius = r * spin / turn
    assert run.q[:, 3] == approx(lean, abs=1e-8)
    assert np.hypot(run.q[:, 0], run.q[:, 1] - radius) == approx(abs(radius), abs=1e-7)


def test_the_walker_finds_the_gait_of_the_simplest_walker():
    """With weightless feet, against the equations of Garcia and others in SciPy."""

    def rates(t, y):
        fall = np.sin(y[0] - 0.009)
        return [y[2], y[3], fall, fall + (y[2] ** 2 - np.cos(y[0] - 0.009)) * np.sin(y[1])]

    def lands(t, y):
        return y[1] - 2 * y[0] if y[0] < -0.05 else -1

    def after(angle, rate):
        share = np.cos(2 * angle)
        return [-angle, -2 * angle, share * rate, share * (1 - share) * rate]

    lands.terminal, lands.direction = True, 1
    state = start = after(-0.2, -0.217)
    for _ in range(30):
        step = solve_ivp(rates, (0, 9), state, "DOP853", events=lands, rtol=1e-12, atol=1e-12)
        state = after(*step.y[::2, -1])
    run = run_example("walker", 120, [0, *start[:2]], [0, *start[2:]], m=1e-8, g=1)
    assert after(run.events["q"][29, 1], run.events["v"][29, 1]) == approx(state, abs=1e-7)
    assert state[::2] == approx([0.2003109, -0.1998325], abs=1e-6)


def test_a_reset_that_leaps_over_a_bump_does_not_meet_it():
    leap = cs.Event(x + 1, direction=1, reset={x: 1})
    bump = sp.exp(-((x / 0.01) ** 2))
    system = cs.System([x], kinetic=u**2 / 2, potential=bump, events=[leap])
    run = simulate(system.compile(), [-2], [1], duration=2.3)
    assert run.q[-1] == approx([2.3]) and not run.warnings


def test_a_narrow_rough_patch_is_not_passed_over():
    patch = cs.Friction(u, 1e4 * sp.exp(-(((x - 7) / 1e-5) ** 2)))
    run = simulate(
        cs.System([x], kinetic=u**2 / 2, frictions=[patch]).compile(), [0], [1], duration=10
    )
    assert run.v[-1, 0] ** 2 / 2 == approx(0.5 - 0.1 * np.sqrt(np.pi), abs=1e-7)
