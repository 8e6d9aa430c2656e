"""The checker itself, on small pages whose truth is known."""

import pytest
import sympy as sp

from cradle_sym.documents.notation import (
    Applied,
    At,
    CrossProduct,
    DotProduct,
    Dotted,
    Partial,
    Product,
    Rate,
    Summed,
    Transposed,
)
from cradle_sym.errors import InputError
from cradle_sym.symbolic.calculus import TIME, coordinate, rate
from cradle_sym.symbolic.lagrange import LAGRANGIAN, enter_lagrangian, euler_lagrange
from cradle_sym.symbolic.topic import Topic
from cradle_sym.symbolic.verification import verify

a, b, c = sp.symbols("a b c", positive=True)
s, u = sp.symbols("s u", real=True)
i = sp.Symbol("i", integer=True)
x, y = coordinate("x"), coordinate("y")
U, f = sp.Function("U"), sp.Function("f")
A, B = sp.ImmutableMatrix([[a, s], [0, b]]), sp.ImmutableMatrix([[0, 1], [c, u]])


def statuses(page):
    return {verdict.name: verdict.status for verdict in verify(page)}


@pytest.fixture
def page():
    return Topic("A trial")


@pytest.mark.parametrize(
    ("left", "true", "false"),
    [
        (Rate(sp.sin(x)), sp.cos(x) * rate(x), sp.cos(x)),
        (Rate(Rate(x * TIME)), rate(x, 2) * TIME + 2 * rate(x), rate(x, 2) * TIME + rate(x)),
        (Partial(x * rate(x) ** 2, rate(x)), 2 * x * rate(x), x * rate(x)),
        (Partial(x * TIME, TIME), x + 0 * TIME, x + rate(x) * TIME),
        (Rate(U(x)), U(x).diff(TIME), U(x).diff(x)),
        (Product(A, B), A * B, B * A),
        (Transposed(Product(A, B)), B.T * A.T, A.T * B.T),
        (Applied(sp.Symbol("det"), A), a * b, a * b - s),
        (CrossProduct((a, 0, 0), (0, b, s)), (0, -a * s, a * b), (0, a * s, a * b)),
        (DotProduct((a, s), (b, u)), a * b + s * u, a * b - s * u),
        (Summed(f(i) * a, i), a * (f(1) + f(2) + f(3)), a * f(1)),
        (sp.Integral(1 / sp.sqrt(a**2 - s**2), (s, 0, a)), sp.pi / 2, sp.pi / 2 * (1 + 1e-9)),
        (sp.Integral(s * u, (s, 0, u), (u, 0, a)), a**4 / 8, a**4 / 4),
        (At(s**2 + u, {s: a}), a**2 + u, a + u),
        (abs(s) * s, sp.sign(s) * s**2, s**2),
        (sp.KroneckerDelta(i, 2) * i, 2 * sp.KroneckerDelta(i, 2), 0),
        (sp.pi * a, sp.Float("3.1416", 5) * a, sp.Float("3.1426", 5) * a),
    ],
    ids=str,
)
def test_notation_has_its_usual_value(page, left, true, false):
    page.show("true", left, true)
    page.show("false", left, false)
    assert statuses(page) == {"true": "checked", "false": "false"}


def test_a_new_symbol_must_be_marked_and_still_serves_the_later_steps(page):
    page.show("unmarked", u, a * b)
    page.show("later", u / a, b)
    assert statuses(page) == {"unmarked": "unchecked", "later": "checked"}


def test_a_symbol_cannot_be_given_a_second_meaning(page):
    page.given("first", u, a * b)
    page.given("second", u, a + b)
    page.define(a, u * b, name="turned_round")
    assert statuses(page) == {"first": "given", "second": "false", "turned_round": "false"}


def test_only_the_first_step_of_a_chain_is_given(page):
    page.given("chain", u, (a + b) ** 2, a**2 + b**2)
    assert statuses(page) == {"chain": "false"}


def test_what_cannot_fail_is_not_called_checked(page):
    page.suppose(u, a * b)
    page.show("repeated", u, a * b)
    page.show("itself", a + b, a + b)
    page.show("any_value", s, a, solves=[((a + b) ** 2, sp.expand((a + b) ** 2))])
    with page.case(small=[c], order=1):
        page.show("nothing_left", sp.sin(c) ** 2, 5 * c**2, approximate=True)
    assert statuses(page) == {"repeated": "given"} | dict.fromkeys(
        ["itself", "any_value", "nothing_left"], "unchecked"
    )


def test_an_inequality_that_sympy_has_decided_is_refused(page):
    with pytest.raises(InputError, match="evaluate=False"):
        page.suppose(a > 0)


@pytest.mark.parametrize(
    ("order", "series", "status"),
    [
        (3, s - s**3 / 6, "checked"),
        (3, s - s**3 / 6.01, "false"),
        (3, s, "false"),
        (2, s, "checked"),
    ],
)
def test_an_approximation_holds_to_its_order(page, order, series, status):
    with page.case(small=[s], order=order):
        page.show("sine", sp.sin(s), series, approximate=True)
    assert statuses(page) == {"sine": status}


def test_a_case_ends_with_its_block(page):
    page.given("sum", u, a + s)
    with page.case({s: 0}):
        page.show("inside", u, a)
    page.show("outside", u, a)
    assert statuses(page) == {"sum": "given", "inside": "checked", "outside": "false"}


def test_given_equations_fix_their_unknowns_together(page):
    page.given("sum", s + u, a, fixes=[s, u])
    page.given("difference", s - u, b, fixes=[s, u])
    page.show("true", s, (a + b) / 2)
    page.show("false", u, (a + b) / 2)
    assert list(statuses(page).values()) == ["given", "given", "checked", "false"]


@pytest.mark.parametrize(("solution", "status"), [(sp.sin(TIME), "checked"), (TIME, "false")])
def test_a_solution_is_put_into_its_conditions(page, solution, status):
    page.show("motion", x, solution, solves=[(rate(x, 2), -x), (At(Dotted(x), {TIME: 0}), 1)])
    assert statuses(page) == {"motion": status}


def test_the_wrong_root_of_a_positive_symbol_is_false(page):
    page.show("root", a, -sp.sqrt(b), solves=[(a**2, b)])
    assert statuses(page) == {"root": "false"}


@pytest.mark.parametrize("sign", [-1, 1])
def test_the_lagrangian_has_one_meaning_and_coupled_equations_follow(page, sign):
    T, V = page.symbol("T", "kinetic energy"), page.symbol("V", "potential energy")
    enter_lagrangian(page, T, V)
    kinetic = page.given("T", T, rate(x) ** 2 + rate(x) * rate(y) * sp.cos(x - y) + rate(y) ** 2)
    potential = page.given("V", V, U(x) + y**2)
    page.given("L", LAGRANGIAN, T + sign * V, kinetic + sign * potential)
    for q in (x, y):
        euler_lagrange(kinetic + sign * potential, q).record(page)
    found = statuses(page)
    assert (found["L"], found["y_equation"]) == (
        ("given", "checked") if sign < 0 else ("false",) * 2
    )


def test_a_borrowed_symbol_keeps_its_meaning_and_a_letter_of_ones_own_does_not():
    first, second = Topic("First"), Topic("Second")
    for letter in "abc":
        first.symbol(letter, letter)
    first.given("a", a, 2 * b)
    first.given("c", c, 3 * b)
    second.borrow(first, a, b)
    second.symbol("c", "something else")
    second.show("borrowed", a / b, 2)
    second.show("own", c / b, 3)
    assert statuses(second) == {"borrowed": "checked", "own": "false"}


@pytest.mark.parametrize(
    "side",
    [
        sp.besselj(0, a),
        sp.Integral(a, a),
        sp.sqrt(-1 - s**2),
        pytest.param(sp.Integral(1 / s, (s, 0, a)), marks=pytest.mark.slow),
    ],
)
def test_what_has_no_value_is_unchecked_and_raises_nothing(page, side):
    page.show("odd", side, a + s)
    (verdict,) = verify(page)
    assert (verdict.status, bool(verdict.reason)) == ("unchecked", True)


@pytest.mark.parametrize(
    ("claim", "meant", "status"),
    [
        (a <= b / 2, 2 * a * c <= b * c, "checked"),
        (a <= b / sp.Rational("2.0001"), 2 * a * c <= b * c, "false"),
        (a >= b / 2, 2 * a * c <= b * c, "false"),
        (s <= a, abs(s) <= a, "false"),
        (a <= 100 * b, a / b <= 100, "unchecked"),
        (a <= b, a <= b, "unchecked"),
    ],
)
def test_a_condition_holds_exactly_where_those_do_that_it_solves(page, claim, meant, status):
    page.result("condition", claim, solves=[meant])
    assert statuses(page) == {"condition": status}
