"""The pages of systems with friction, rolling and events, against textbooks and the checker."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from nonsmooth_systems import (
    F0,
    J,
    R,
    a,
    alpha,
    belt,
    block,
    chain,
    disc,
    dphi,
    dtheta,
    dx,
    dy,
    e,
    g,
    gamma,
    k,
    l,
    ladder,
    m,
    mu,
    mu_s,
    pendulum,
    rimless_wheel,
    sleigh,
    sphere,
    theta,
    w,
    wheel,
    woodpecker,
    x,
    y,
)
from sympy import cos, sin

import cradle_sym as cs
from cradle_sym.documents.steps import Heading, Text
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.symbolic.verification import verify

s, u = sp.Symbol("s", real=True), sp.Symbol("u")
slow = pytest.mark.slow


@cache
def page_of(system):
    return system.page()


def prose(system):
    page = page_of(system)
    texts = (step.text if isinstance(step, Heading) else step for step in page.steps)
    return " ".join(text.en for text in (*page.assumptions, *texts) if isinstance(text, Text))


def same(first, second):
    plain = {f: sp.Dummy(real=True) for f in sp.Tuple(first, second).atoms(sp.Derivative)}
    miss = sp.S(first - second).xreplace(plain)
    return is_zero(miss.xreplace({q: sp.Dummy() for q in (x, y, theta)}))


def test_the_block_on_a_slope():
    page = page_of(block())
    assert page["contact_1_limit"] == (abs(sin(alpha)) <= mu_s * cos(alpha))
    assert same(page["sliding_x_acceleration"], g * (sin(alpha) - mu * cos(alpha) * sp.sign(s)))
    assert page["sticking_contact_1_normal"] == m * g * cos(alpha)
    assert "frictionless" not in prose(block())
    assert "It is not conserved" in prose(block())


def test_a_belt_holds_its_block_up_to_the_force_at_no_slip():
    assert page_of(belt())["friction_1_limit"] == (abs(x) <= F0 / k)
    assert "So it is unstable" in prose(belt())


def test_the_rimless_wheel_gains_a_step_and_loses_to_the_blow():
    step = 2 * m * g * l * sin(alpha) * sin(gamma)
    blow = m * l**2 * dtheta**2 * sin(2 * alpha) ** 2 / 2
    assert same(page_of(rimless_wheel())["event_1_energy_change"], step - blow)
    assert "conserved between events" in prose(rimless_wheel())


@pytest.mark.parametrize("name", ["x", "位置"])
def test_a_virtual_displacement_and_a_reset_are_set_as_maths(name):
    q = sp.Function(name)(*x.args)
    system = cs.System(
        [q, y],
        kinetic=q.diff() ** 2 + dy**2,
        constraints=[q.diff() - dy],
        events=[cs.Event(y, reset={q: 1})],
    )
    page, letter = system.page(), "x" if name == "x" else "q_{1}"
    virtual, reset = (
        page.equations[key].sides[0] for key in ("constraint_1_virtual", f"event_1_{name}_after")
    )
    assert cs.latex(virtual) == rf"\delta {letter} - \delta y"
    assert cs.latex(reset) == f"{{{letter}}}^{{+}}"


@slow
def test_the_sliding_ladder_of_the_page_is_that_of_a_run():
    values, start = {m: 1, g: 9.81, l: 2, mu: 0.1}, 0.9
    model = ladder().compile(values)
    run = cs.simulate(model, [np.cos(start), np.sin(start), start], duration=0.2, sample=1e-3)
    state = {dtheta: run.v[100, 2], theta: run.q[100, 2], s: 1}
    printed = page_of(ladder())["sliding_theta_acceleration"].xreplace(values | state)
    assert float(printed) == pytest.approx((run.v[101, 2] - run.v[99, 2]) / 2e-3, rel=1e-5)


@slow
@pytest.mark.parametrize(("slip", "mode"), [(0.5, "grip"), (0.7, "slide")])
def test_the_impact_of_the_page_is_that_of_a_run(slip, mode):
    """The second slip is one that the static coefficient would stop."""
    values = {m: 1, g: 1e-9, alpha: 0.1, e: 0.5, mu: 0.4, mu_s: 0.8}
    run = cs.simulate(block().compile(values), [0, 0.1], [slip, -1], duration=0.2)
    page, before = page_of(block()), values | {s: slip, u: -1}
    assert page["contact_1_grips"].xreplace(before) == (mode == "grip")
    normal = page[f"contact_1_{mode}_normal"].xreplace(before)
    friction = page["contact_1_grip_friction"].xreplace(before) if mode == "grip" else -0.4 * normal
    assert run.v[-1] == pytest.approx([float(slip + friction), float(normal - 1)], abs=1e-8)


@slow
def test_the_sphere_rolls_without_friction_and_grips_up_to_seven_halves():
    page = page_of(sphere())
    assert page["sticking_contact_1_force"] == 0
    assert same(page["sliding_phi_acceleration"], 5 * mu * g * sp.sign(s) / (2 * R))
    assert same(page["contact_1_grips"].rhs, -7 * mu * (1 + e) * u / 2)
    assert "Cyclic" not in prose(sphere())


@slow
def test_the_ladder():
    page = page_of(ladder())
    assert page["contact_1_limit"] == (abs(cos(theta) / sin(theta)) <= 2 * mu)
    assert same(page["sliding_theta_acceleration"].subs(mu, 0), -3 * g * cos(theta) / (2 * l))
    assert "statically indeterminate" in prose(ladder(mu))
    assert "statically indeterminate" not in prose(ladder())


@slow
def test_the_sleigh_is_nonholonomic_and_the_wheel_is_not():
    ahead = dx * cos(theta) + dy * sin(theta)
    turning = -m * a * dtheta * ahead / (J + m * a**2)
    assert same(page_of(sleigh())["theta_acceleration"], turning)
    assert same(page_of(sleigh())["constraint_1_force"], -J * turning / a)
    assert "nonholonomic" in prose(sleigh())
    assert "nonholonomic" not in prose(wheel())


@slow
def test_the_linear_page_of_the_disc_has_its_critical_speed():
    polynomial = disc().linearize(at={dphi: w}).page().equations["characteristic_polynomial"]
    assert cs.latex(polynomial.sides[0]).endswith(r"\left(5 R s^{2} + 12 R w^{2} - 4 g\right)")


@slow
def test_many_places_are_not_taken_in_every_combination():
    headings = [step.text.en for step in page_of(woodpecker()).steps if isinstance(step, Heading)]
    assert sum(x.startswith(("Sticking", "Sliding")) for x in headings) == 6
    assert "friction_6_sliding_law" in page_of(chain(6)).equations
    assert "sticking_held_1" not in page_of(chain(6)).equations


@slow
@pytest.mark.parametrize("make", [block, belt, ladder, sleigh, wheel, rimless_wheel, pendulum])
def test_each_printed_step_holds_in_numbers(make):
    assert [str(verdict) for verdict in verify(page_of(make())) if not verdict.sound] == []


@slow
def test_an_impact_within_a_constraint_and_on_a_moving_wall_holds_in_numbers():
    bob = cs.System(
        [x, y],
        kinetic=m * (dx**2 + dy**2) / 2,
        potential=m * g * y,
        constraints=[x**2 + y**2 - l**2],
        contacts=[cs.Contact(x - a * sin(w * x.args[0]), e)],
    )
    verdicts = [one for one in verify(bob.page()) if one.name.startswith("contact")]
    assert [str(one) for one in verdicts if not one.sound] == []
    assert sum(one.status == "checked" for one in verdicts) >= 8


def test_stability_is_not_promised_for_a_negative_mass_or_length():
    mass, length, gravity = sp.symbols("m l g", real=True)  # as a file makes them
    swing = cs.System(
        [theta],
        kinetic=mass * length**2 * dtheta**2 / 2,
        potential=-mass * gravity * length * cos(theta),
    )
    assert prose(swing).count("So it is stable if") == 1
    assert prose(swing).count("positive it is unstable") == 1
    hill = cs.System([x], kinetic=mass * dx**2 / 2, potential=-mass * x**2)
    assert hill.equilibria()[0].stable is sp.false
