"""Taylor coefficients from a tape, against those that mpmath finds by differences."""

import ctypes

import mpmath
import numpy as np
import pytest
import sympy as sp

from cradle_sym.engine.workspace import LEDGERS, TERMS
from cradle_sym.runtime import llvm
from cradle_sym.tapes import series_code
from cradle_sym.tapes.layout import Layout
from cradle_sym.tapes.writer import compile_functions

SPAN, START, RATE, TIME = 0.25, 0.4, 0.7, 1.5
FUNCTIONS = "sin cos tan exp log sqrt sinh cosh tanh asin acos atan asinh atanh"
FORMULAS = [
    *(f"{name}(x)" for name in FUNCTIONS.split()),
    *("acosh(1 + x)", "atan2(x, t)", "atan2(-x, -t)", "x**2.5", "2**x", "x**t", "x**-3"),
    *("x * v / (t + x**2)", "sin(x * t) * exp(-v * v)"),
]


def expanded(model, start, nq=1):
    """Its rows, and how many of the last are guards."""
    code = series_code.SeriesCode(model, Layout(()), nq, nq, 1)
    address = llvm.link([compile_functions(code.functions(True))])["expand"]
    real, whole, array = ctypes.c_double, ctypes.c_int64, ctypes.c_void_p
    expand = ctypes.CFUNCTYPE(None, real, real, array, whole, whole, array)(address)
    series = np.zeros((code.rows + code.spare_rows, TERMS))
    series[: 2 * nq, 0] = start
    expand(TIME, SPAN, np.ones(1).ctypes.data, 0, 1, series.ctypes.data)
    return series[: code.rows], code.guards


def watched(function):
    """Along x'' = -x."""
    model = {
        "motion": lambda t, q, v, p: (v, [-q[0]], 0.0, 0.0),
        "whens": lambda t, q, v, p: function(t, q[0], v[0]),
    }
    rows, guards = expanded(model, [START, RATE])
    return rows[2 + LEDGERS : len(rows) - guards], rows[len(rows) - guards :]


def coefficients(function):
    def along(share):
        c, s = mpmath.cos_sin(SPAN * share)
        return function(TIME + SPAN * share, START * c + RATE * s, RATE * c - START * s)

    with mpmath.workdps(40):
        return np.array(mpmath.taylor(along, 0, TERMS - 1), float)


@pytest.fixture(params=["unrolled", "looped"])
def either_code(request, monkeypatch):
    monkeypatch.setattr(series_code, "MOST_UNROLLED", 1000 if request.param == "unrolled" else -1)


@pytest.mark.usefixtures("either_code")
def test_every_analytic_function_has_its_series():
    arguments, formulas = sp.symbols("t x v"), list(map(sp.sympify, FORMULAS))
    rows, _ = watched(sp.lambdify(arguments, formulas, "numpy"))
    for formula, row in zip(formulas, rows, strict=True):
        wanted = coefficients(sp.lambdify(arguments, formula, "mpmath"))
        np.testing.assert_allclose(row, wanted, rtol=1e-9, atol=1e-15, err_msg=str(formula))


@pytest.mark.usefixtures("either_code")
@pytest.mark.parametrize(
    ("switching", "branch"),
    [
        (lambda x: abs(x - 0.5), lambda x: 0.5 - x),
        (lambda x: np.maximum(x, 0.5) * x, lambda x: 0.5 * x),
        (lambda x: np.minimum(x, 0.5) * x, lambda x: x * x),
        (lambda x: np.sign(x - 0.5) * x, lambda x: -x),
        (lambda x: np.where(x < 0.5, x * x, np.sqrt(x - 0.5)), lambda x: x * x),
        (lambda x: x % 0.25, lambda x: x - 0.25),
        (lambda x: np.ceil(2 * x) * x, lambda x: x),
    ],
)
def test_a_branch_is_followed_and_a_guard_falls_where_it_ends(switching, branch):
    (row,), guards = watched(lambda t, x, v: [switching(x)])
    np.testing.assert_allclose(row, coefficients(lambda t, x, v: branch(x)), rtol=1e-9, atol=1e-20)
    switch = (np.arcsin(0.5 / np.hypot(START, RATE)) - np.arctan2(START, RATE)) / SPAN
    before, after = (
        np.nanmin(np.polynomial.polynomial.polyval(switch + shift, guards.T))
        for shift in (-1e-12, 1e-12)
    )
    assert before > 0 > after


@pytest.mark.usefixtures("either_code")
def test_a_mass_matrix_needs_no_inverse():
    def terms(q, v):
        return [2 + q[1] ** 2, np.cos(q[0] - q[1]), 3.0], [-np.sin(q[0]) * v[1], -q[1]]

    def solved(t, q, v, p):
        return v, p.tape.solve(*terms(q, v)), 0.0, 0.0

    def inverted(t, q, v, p):
        (a, b, c), (f, g) = terms(q, v)
        return v, [x / (a * c - b * b) for x in (c * f - b * g, a * g - b * f)], 0.0, 0.0

    ours, cramers = (expanded({"motion": f}, [1, 0.3, -2, 1], 2)[0] for f in (solved, inverted))
    assert np.abs(ours[:4, -1]).min() > 0
    np.testing.assert_allclose(ours[:4], cramers[:4], rtol=1e-10)
