import re

import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy.parsing import sympy_parser

from cradle_sym.documents.layout import LINE_WIDTH, equation_rows
from cradle_sym.documents.measure import width
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.printer import TextbookPrinter, latex
from cradle_sym.documents.steps import Equation
from cradle_sym.symbolic.calculus import coordinate, rate

q = coordinate("theta")
m, g, L, T, V, e, mu, v, m1, m2, x = sp.symbols("m g L T V e mu v_rel m1 m2 x", positive=True)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (g / L * sp.sin(q) + rate(q, 2), r"\ddot{\theta} + \frac{g}{L} \sin \theta"),
        (m * L**2 * rate(q) ** 2 / 2, r"\frac{1}{2} m L^{2} \dot{\theta}^{2}"),
        (-m * g * L * (1 - sp.cos(q)), r"-m g L (1 - \cos \theta)"),
        (T - V, "T - V"),
        (e + 1, "1 + e"),
        ((1 + e) / 2, r"\frac{1 + e}{2}"),
        (sp.Symbol("k", integer=True) + 1, "k + 1"),
        (sp.sin(q) * rate(q) ** 2, r"\dot{\theta}^{2} \sin \theta"),
        (2 * sp.pi * sp.sqrt(L / g), r"2 \pi \sqrt{\frac{L}{g}}"),
        (x / sp.sqrt(L * g), r"\frac{x}{\sqrt{g L}}"),
        (1 / sp.sqrt(L * g), r"\frac{1}{\sqrt{g L}}"),
        (sp.sin(x).series(x, 0, 5), r"x - \frac{1}{6} x^{3} + O\left(x^{5}\right)"),
        (
            (1 - e**2) * mu * v**2 / 2,
            r"\frac{1}{2} \left(1 - e^{2}\right) \mu v_{\mathrm{rel}}^{2}",
        ),
        (-x * (e * m2 - m1), "x (m_{1} - e m_{2})"),
        (sp.Mul(-1, m1 + m2, evaluate=False), "-(m_{1} + m_{2})"),
        (sp.Add(x, sp.Mul(-1, m1 - m2, evaluate=False), evaluate=False), "x + (m_{2} - m_{1})"),
        (sp.Symbol("v1'") ** 2, "{v'_{1}}^{2}"),
        (rate(coordinate("phi2")), r"\dot{\phi}_{2}"),
        (sp.sin(q / 2) ** 2, r"\sin^{2} \frac{\theta}{2}"),
        (sp.cos(x - q), r"\cos (x - \theta)"),
        (3 * 2**x, r"3 \cdot 2^{x}"),
        (x * 2**e * 3**m, r"x \cdot 2^{e} \cdot 3^{m}"),
        (sp.exp(x) ** e * m, r"m \mathrm{e}^{e x}"),
        (sp.Float(1.0) * x, "1.0 x"),
        (1.5 * x / m, r"\frac{1.5 x}{m}"),
        (1 / (x + 1), r"\frac{1}{1 + x}"),
        (sp.Symbol("50%"), r"\text{50}\%"),
        (
            sp.Piecewise((m, q > 0), (0, True)),
            r"\begin{cases} m, & \theta > 0 \\ 0, & \theta \leq 0 \end{cases}",
        ),
        (rate(coordinate(r"\theta_{12}")), r"\dot{\theta}_{12}"),
        (sp.Symbol("v_vertical"), r"v_{\mathrm{vertical}}"),
        (sp.exp(-x / m), r"\exp \left(-\frac{x}{m}\right)"),
        (sp.sqrt(m) * sp.sqrt(q), r"\sqrt{m \theta}"),
        (sp.sqrt(2 * g * L), r"\sqrt{2 g L}"),
        (sp.sqrt(2 * g / (3 * L)), r"\sqrt{\frac{2 g}{3 L}}"),
        (sp.Symbol("I") * sp.Symbol("c") * rate(q), r"c I \dot{\theta}"),
        (x * (-m - L), "-x (m + L)"),
        (1 / (1 / m1 + 1 / m2), r"\left(\frac{1}{m_{1}} + \frac{1}{m_{2}}\right)^{-1}"),
        (sp.sympify("c_x*k_x + c_y*k_y - d"), "c_{x} k_{x} + c_{y} k_{y} - d"),
        (sp.sympify("p_z**2 + (p_x - a)**2"), "(p_{x} - a)^{2} + p_{z}^{2}"),
        (sp.atan2(x, q), r"\operatorname{atan2} (x,\; \theta)"),
    ],
)
def test_textbook_order(expr, expected):
    assert latex(expr) == expected


def test_a_degree_sign_is_kept_off_an_exponent():
    assert latex(with_unit(2.5e-9, "°")).startswith(r"\left(2.5")
    assert latex(with_unit(2.5, "°")).startswith("2.5")


def read_back(text):
    """A reader for the part of LaTeX that the random expressions use."""
    text = re.sub(r"\\(left|right|bigl|bigr)", "", text).replace(r"\cdot", "*")
    text = re.sub(r"\\sin(\^\{\d+\})? x", r"s\1", text)
    text = text.replace("}{", ")/(").replace(r"\frac", "").replace(r"\sqrt", "sqrt")
    text = text.replace("{", "(").replace("}", ")").replace("^", "**")
    rules = (*sympy_parser.standard_transformations, sympy_parser.implicit_multiplication)
    return sympy_parser.parse_expr(text, {"x": x, "m": m, "e": e, "s": sp.sin(x)}, rules)


TREES = st.recursive(
    st.sampled_from([x, m, e, sp.sin(x), 2**x, sp.S.One, sp.S.Half, sp.Rational(-2, 3), sp.S(3)]),
    lambda inner: (
        st.builds(lambda a, b: a + b, inner, inner)
        | st.builds(lambda a, b: a - b, inner, inner)
        | st.builds(lambda a, b, c: -a * b / c, inner, inner, inner)
        | st.builds(lambda a, n: a ** sp.Rational(n, 2), inner, st.integers(-4, 4))
        | st.builds(lambda a, n: (a * m / x**2) ** sp.Rational(n, 5), inner, st.integers(-4, 4))
    ),
    max_leaves=10,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(TREES, st.sampled_from([100, 3]))
def test_reordering_never_changes_the_value(expr, room):
    assume(not expr.has(sp.I, sp.zoo, sp.nan, sp.Abs))
    point = {x: 0.7, m: 1.3, e: 0.45}
    printed = read_back(TextbookPrinter(room).doprint(expr))
    assert complex(printed.subs(point)) == pytest.approx(complex(expr.subs(point)))


def test_a_common_denominator_stands_outside_a_matrix():
    assert latex(sp.Matrix([[m1 / (m1 + m2), m2 / (m1 + m2), 0]])) == (
        r"\frac{1}{m_{1} + m_{2}} \left[\begin{array}{ccc}m_{1} & m_{2} & 0\end{array}\right]"
    )


@pytest.mark.parametrize(
    ("matrix", "start"),
    [
        (2 * m * sp.eye(3) / 5, r"\frac{2 m}{5} \left[\begin{array}{ccc}1 & 0"),
        (sp.diag(m * x / 12, m * x / 12, 0), r"\frac{1}{12} m x \left[\begin{array}{ccc}1 & 0"),
        (sp.diag(x / 12, x / 12, m), r"\left[\begin{array}{ccc}\frac{x}{12} & 0"),
        (sp.Matrix([m + x / 2, e + g / 2]), r"\left[\begin{array}{c}m + \frac{x}{2}"),
    ],
)
def test_only_what_all_entries_share_stands_outside(matrix, start):
    assert latex(matrix).startswith(start)


def test_a_matrix_of_twelve_springs_has_its_factor_outside():
    springs = sp.Matrix(12, 12, lambda i, j: {0: 2 * m, 1: -m}.get(abs(i - j), 0))
    (row,) = equation_rows(Equation("springs", (x, springs.as_immutable())))
    assert row.startswith(r"x = m \left[\begin{array}{cccccccccccc}2 & -1 & 0")


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        ((3 * m * x**2 / 4) ** sp.Rational(2, 5), r"\left(\frac{3}{4} m x^{2}\right)^{2/5}"),
        (-((2 * m / x) ** sp.Rational(1, 3)), r"-\left(\frac{2 m}{x}\right)^{1/3}"),
        (7 * (m / x) ** sp.Rational(1, 3), r"7 \left(\frac{m}{x}\right)^{1/3}"),
    ],
)
def test_like_powers_are_gathered(expr, expected):
    assert latex(expr) == expected


def test_a_long_sum_breaks_before_a_sign_and_loses_no_term():
    total = sum((-1) ** n * sp.Symbol(f"a{n}") * sp.sin(n * q) for n in range(1, 25))
    rows = equation_rows(Equation("long", (x, total)))
    assert len(rows) > 2
    assert all(width(row) <= LINE_WIDTH for row in rows)
    assert all(row.startswith((r"&\quad {}+", r"&\quad {}-")) for row in rows[1:])
    assert " ".join(rows).replace(r"&\quad {}", "") == f"x &= {latex(total)}"


def test_a_wide_matrix_gets_named_entries():
    entry = sum(sp.sin(n * q) for n in range(1, 6))
    rows = equation_rows(Equation("wide", (sp.Symbol("M"), sp.Matrix([[entry, 0], [1, entry]]))))
    assert r"M_{11} & 0 \\ 1 & M_{11}" in rows[0]
    assert rows[1:] == [f"M_{{11}} &= {latex(entry)}"]
