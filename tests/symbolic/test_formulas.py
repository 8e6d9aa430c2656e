"""Typed formulas, against the same expressions written in Python."""

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from cradle_sym import InputError
from cradle_sym.symbolic import formulas
from cradle_sym.symbolic.calculus import TIME as t
from cradle_sym.symbolic.calculus import coordinate

x, theta = coordinate("x"), coordinate("θ")
m, g, E, I, lam = sp.symbols("m g E I lambda", real=True)
NAMES = {"x": x, "θ": theta, "m": m, "g": g, "E": E, "I": I, "lambda": lam}


def lookup(name):
    if name not in NAMES:
        raise InputError(f"{name} is unknown.")
    return NAMES[name]


def parse(text, **options):
    return formulas.parse("kinetic", text, lookup, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("m*x'^2/2", m * x.diff(t) ** 2 / 2),
        ("m * x' ** 2 / 2", m * x.diff(t) ** 2 / 2),
        ("-x^2", -(x**2)),
        ("2^-m^2", 2 ** -(m**2)),
        ("1/2*m - g - -x", m / 2 - g + x),
        ("m/g/x", m / (g * x)),
        ("E*I*lambda", E * I * lam),
        ("(m*sin(θ))'", m * sp.cos(theta) * theta.diff(t)),
        ("sin(x)^2 + Cos(pi*t)", sp.sin(x) ** 2 + sp.cos(sp.pi * t)),
        ("1.5e-3*x + .5", 1.5e-3 * x + 0.5),
        ("ｍ·θ′²÷２ − π×g", m * theta.diff(t) ** 2 / 2 - sp.pi * g),
        ("max(0, x, g) + abs(x) + atan2(x, m)", sp.Max(0, x, g) + abs(x) + sp.atan2(x, m)),
        (
            "if(1 <= t < 2 or x > m, g, 0)",
            sp.Piecewise((g, (t >= 1) & (t < 2) | (x > m)), (0, True)),
        ),
        ("Piecewise((g, x < 0), (m, True))", sp.Piecewise((g, x < 0), (m, True))),
        ("m*x\n  + g", m * x + g),
    ],
)
def test_a_formula_means_what_python_would(text, expected):
    assert parse(text) == expected


def test_only_a_constraint_may_be_an_equation():
    assert parse("x^2 = m + g", equation=True) == x**2 - m - g


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("m*‸/x", "must come here"),
        ("m*x +‸", "must come here"),
        ("2‸x", "product with *"),
        ("m ‸g", "product with *"),
        ("‸m(x + 1)", "m is no function"),
        ("‸x(t)", r"without (t)"),
        ("m*‸sine(x)", "Did you mean sin?"),
        ("‸sin^2(x)", "in brackets"),
        ("m*‸(x + 1", "never closed"),
        ("x‸)", "closes nothing"),
        ("0‸,5*x", "decimals with a point"),
        ("m*‸[x]", "round brackets"),
        ("x ‸>= 0", "comparison"),
        ("x ‸= m", "no = sign"),
        ("m‸'", "never changes"),
        ("x''‸'", "2 primes"),
        ("x‸/(m - m)", "divides by zero"),
        ("x*‸sqrt(-1)", "no real value"),
        ("x + ‸log(0)", "no real value"),
        ("‸atan2(x)", "two arguments"),
        ("if(x‸, 1, 2)", "condition needs"),
        ("if(x < 0, 1‸)", "argument is missing"),
        ("m + ‸k", "k is unknown"),
        ("x‸^65", "limit is 64"),
        ("9‸^9^9", "limit is 64"),
        ("((x + m)^8 + g)‸^9", "limit is 64"),
        ("2‸^(x + 1000000)", "limit is 64"),
        ("(9^64)‸^64", "past the limit"),
        ("‸1e999", "past the limit"),
        ("‸exp(exp(9))", "past the limit"),
        ("(x + m + g + E + I + t)‸^20", "10,000 terms"),
        ("(" * 20 + "‸(x" + ")" * 21, "deeper"),
        ("‸" + "sin(" * 8 + "x" + ")" * 8, "limit of 7"),
        ("x" + "*x" * 11 + "‸*x", "12 changing factors"),
        ("-" * 20 + "‸-x", "deeper"),
        ("‸__import__('os').getcwd()", "no function"),
        ("x‸.__class__", "no meaning"),
    ],
)
def test_a_mistake_is_shown_at_its_place(marked, words):
    with pytest.raises(InputError) as refusal:
        parse(marked.replace("‸", ""))
    said, line, caret = str(refusal.value).split("\n")
    assert words in said
    assert said.startswith(f"kinetic, at character {marked.index('‸') + 1}:")
    assert line[caret.index("^") :].startswith(marked.partition("‸")[2][:10])


def test_a_long_formula_is_refused_unread():
    with pytest.raises(InputError, match="limit for a formula is 10,000"):
        parse("x+" * 5000 + "x")


PIECES = [*"xmgt+-*/^()',<= 0129.", "sin(", "sqrt(", "log(", "if(", "max(", "mod(", "pi", "1e9"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        found = parse(text)
    except InputError as error:
        assert str(error).startswith("kinetic, at character")
    else:
        assert isinstance(found, sp.Expr)
        assert not found.has(sp.nan, sp.zoo, sp.I)
