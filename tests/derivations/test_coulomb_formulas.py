"""The page on friction, against textbook values and the page on contacts."""

import pytest
import sympy as sp

from cradle_sym.symbolic.discovery import load_topic


def value(formula, **numbers):
    return formula.xreplace({x: sp.S(numbers[x.name]) for x in formula.free_symbols})


def test_the_sphere_rolls_at_five_sevenths_after_the_textbooks_time():
    page, ball = load_topic("coulomb"), {"v_0": 2, "mu": 0.2, "g": 9.81}
    assert value(page["sphere_speed"], **ball) == sp.Rational(10, 7)
    assert value(page["sphere_time"], **ball) == pytest.approx(0.29124800, abs=1e-8)


def test_a_hoop_with_as_much_backspin_as_speed_stops():
    hoop = {"m": 3, "R": 2, "I": 12, "v_0": 1, "omega_0": sp.Rational(-1, 2)}
    assert value(load_topic("coulomb")["rolling_speed"], **hoop) == 0


def test_a_grip_is_that_of_the_page_on_contacts():
    gripped = value(load_topic("coulomb")["gripped_speed"], v_0=3, R=1, omega_0=0)
    assert gripped == value(load_topic("contact_problem")["rolling_speed"], u_t=3)


@pytest.mark.parametrize(("slip", "grips"), [(1.04, True), (-1.04, True), (1.06, False)])
def test_a_sphere_grips_up_to_seven_halves_of_the_limit(slip, grips):
    assert value(load_topic("coulomb")["grips"], s_0=slip, mu=0.2, e=0.5, u=1) == grips
