import subprocess
import sys

import numba
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from cradle_sym import InputError
from cradle_sym.symbolic.calculus import TIME, coordinate, rate
from cradle_sym.symbolic.emitter import Routine, emit_module

x, y = sp.symbols("x y", real=True)


def emitted(arguments, value, **options):
    namespace = {}
    exec(emit_module([Routine("f", arguments, value, **options)], "A test."), namespace)
    return namespace["f"]


@pytest.mark.parametrize(
    "name",
    [*"eEINSf", "gamma", "lambda", "sin", "pi", "abs", "ones", "x0", "None", "a b", "2x", "v'"]
    + [r"\alpha_{1}", "θ", "__debug__", "x); import os; (", "²", "_"],
)
def test_awkward_names_give_the_right_numbers(name):
    s = sp.Symbol(name, real=True)
    value = s * sp.E + sp.sin(s + x) * sp.pi * abs(s + x)
    expected = 0.9 * np.e + np.sin(1.1) * np.pi * 1.1
    assert emitted([s, x], (value, 1))(0.9, 0.2) == pytest.approx((expected, 1), rel=1e-14)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (sp.Symbol("m"), sp.Symbol("m", positive=True)),
        (sp.Dummy("m"), sp.Dummy("m")),
        (sp.Symbol("\u00b5"), sp.Symbol("\u03bc")),  # Python reads both as one letter
        (TIME, sp.Symbol("t", positive=True)),
        (TIME, coordinate("t")),
        (coordinate("q"), sp.Symbol("q")),
        (coordinate("q"), rate(coordinate("q"))),
        (sp.Symbol("q_dot"), rate(coordinate("q"))),
    ],
)
def test_symbols_that_look_alike_stay_apart(a, b):
    assert emitted([a, b], a - 10 * b)(1.0, 2.0) == -19


@pytest.mark.parametrize(
    ("arguments", "value", "words"),
    [
        ([x, x], x, "x twice"),
        ([x, sp.E], x, "no symbol"),
        ([x], x + y, "depends on y"),
        ([x], x + sp.Symbol("x"), "depends on x"),
        ([coordinate("q")], rate(coordinate("q")), "depends on Derivative"),
        ([x], sp.Function("sin")(x), r"depends on sin\(x\)"),
        ([x], sp.I * x, "ImaginaryUnit"),
        ([x], sp.elliptic_k(x), "elliptic_k"),
        ([x], sp.DiracDelta(x), "DiracDelta"),
        ([x], sp.besselj(1, x), "besselj"),
        ([x], sp.Integral(sp.exp(y**3), (y, 0, x)), "Integral"),
        ([x], x * sp.zoo, "ComplexInfinity"),
    ],
)
def test_refusals_name_the_fault(arguments, value, words):
    with pytest.raises(InputError, match=words):
        emitted(arguments, value)


def test_awkward_functions_agree_with_sympy_on_arrays_and_compiled():
    values = sp.Tuple(
        sp.Piecewise((x, (x > 0) & (y > 0)), (2, (x < -1) | sp.Eq(y, 0)), (x * y, True)),
        abs(x) * sp.sign(y) + sp.Max(x, y, 0) - sp.Min(x, 1) + sp.Heaviside(x),
        sp.atan2(y, x) / sp.sec(x) + 2 * sp.Mod(x, 3) + sp.floor(x),
        (1 + x**2) ** sp.Rational(-3, 2) + (2 + y) ** sp.Rational(1, 3) + sp.cot(x) ** 2,
        (-2) ** sp.floor(abs(x)) + (1 + y**2) ** (-x) + 2 ** (x / 3) + x**-2,
        10**30 * x + sp.Float(0.1 + 0.2) * y,
    )
    function = emitted([x, y], values)
    compiled = numba.njit(function)
    points = [(0.5, 0.7), (-1.5, 0.3), (0.4, 0.0), (2.2, -0.6)]
    expected = np.array([values.subs({x: a, y: b}) for a, b in points], dtype=float)
    np.testing.assert_allclose(np.transpose(function(*np.transpose(points))), expected, rtol=1e-13)
    np.testing.assert_allclose([compiled(*point) for point in points], expected, rtol=1e-13)


TREES = st.recursive(
    st.sampled_from([x, y, sp.Rational(2, 3), sp.Integer(3), sp.Float(1.7), sp.pi]),
    lambda inner: (
        st.builds(lambda a, b: a + b, inner, inner)
        | st.builds(lambda a, b: a * b, inner, inner)
        | st.builds(lambda a, b: a / b, inner, inner)
        | st.builds(lambda a, b: 2 - sp.sin(a) * sp.cos(b), inner, inner)
        | st.builds(lambda a, n: a ** sp.Rational(n, 2), inner, st.integers(-4, 4))
    ),
    max_leaves=8,
)


@pytest.mark.slow
@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(TREES, TREES)
def test_random_expressions_keep_their_value(a, b):
    values = sp.Tuple(a, -b, a / b)
    expected = [float(value.subs({x: 0.7, y: 1.3})) for value in values]
    assert emitted([x, y], values)(0.7, 1.3) == pytest.approx(expected, rel=1e-10)


def test_floats_keep_every_bit():
    assert emitted([x], (0.1 + 0.2) * x)(1.0) == 0.1 + 0.2


def test_constant_entries_broadcast_and_ignore_unused_values():
    matrix = emitted([x, y], sp.Matrix([[1, x], [0, -x - 2]]))(np.arange(3.0), np.inf)
    assert matrix.tolist() == [[[1, 1, 1], [0, 1, 2]], [[0, 0, 0], [-2, -3, -4]]]


def test_special_functions_work_where_nothing_is_compiled():
    assert emitted([x], sp.elliptic_k(x), compiled=False)(0.0) == pytest.approx(np.pi / 2)


def test_text_stays_text_in_docstrings():
    summary = 'Ends with """ and \\N and "'
    assert emitted([x], x, summary=summary).__doc__ == summary


def test_long_code_is_broken_and_passes_ruff():
    pytest.importorskip("ruff")
    many = sp.symbols("parameter0:30")
    value = sum(sp.sin(s) ** n / (n + s) for n, s in enumerate(many))
    source = emit_module([Routine("f", many, (value, sp.Mul(*many), 0), "word " * 40)], "A test.")
    for job in (["check", "--select=E,F,W,I"], ["format", "--check"]):
        command = [sys.executable, "-m", "ruff", *job, "--isolated", "--line-length=100", "-"]
        result = subprocess.run(command, input=source, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stdout
    assert emitted(many, sp.Mul(*many))(*[2.0] * 30) == 2**30


def test_a_tuple_of_one_call_stays_a_tuple():
    assert emitted([x, y], sp.Tuple(sp.Max(x, y)))(1.0, 2.0) == (2.0,)
