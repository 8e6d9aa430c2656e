"""Pages such as users write: long equations, wide tables, and text full of special characters."""

from functools import cache

import sympy as sp
from matplotlib.figure import Figure

from cradle_sym.documents.notation import Product, with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.symbolic.calculus import coordinate, partial, rate
from cradle_sym.symbolic.lagrange import LAGRANGIAN, euler_lagrange

ODD_TEXT = r"50% of $x_1$ & {#} \input ~^ <b>θ</b> [a](b) *c* `d` a|b @e &amp; 30°"
ODD_NAMES = ["a b", "x_#", "λ1", "v'^+", "v^+'", "w__2", "_", "a&b", "<i>", "m²", "p|q", "$", "θ₁"]
ODD_NAMES += [
    r"\input{x}",
    "{a",
    r"\hat",
    r"\bar{x}_{1}",
    "x_critical",
    "a~b^c%",
    "θx_α",
    "x_{1}_2",
]


@cache
def chain():
    page = Derivation("A chain of three pendulums")
    q = [page.symbol(coordinate(f"theta{n}"), f"angle {n}", unit="rad") for n in (1, 2, 3)]
    x = y = lagrangian = 0
    for angle, m, L in zip(q, sp.symbols("m1:4"), sp.symbols("L1:4"), strict=True):
        x, y = x + L * sp.sin(angle), y - L * sp.cos(angle)
        lagrangian += m * (rate(x) ** 2 + rate(y) ** 2) / 2 - m * sp.Symbol("g") * y
    page.show("lagrangian", LAGRANGIAN, lagrangian)
    equation = euler_lagrange(lagrangian, q[0])
    equation.record(page)
    mass = [[partial(partial(lagrangian, rate(a)), rate(b)) for a in q] for b in q]
    mass = sp.ImmutableMatrix(mass)
    page.result("mass", sp.Symbol("M"), mass)
    page.show("product", Product(mass, sp.ImmutableMatrix([rate(a, 2) for a in q])), sp.Symbol("f"))
    page.result("fraction", x, lagrangian / sp.sqrt(sp.expand(x**4)))
    page.result("expanded", sp.expand(equation.residual * x), 0)
    page.show("tuple", sp.Symbol("J"), (x**2, y**2, x * y))
    long = sp.expand(x**2)
    page.show("cases", sp.Symbol("F"), sp.Piecewise((long, q[0] > 0), (x + y, True)))
    page.show("functions", sp.Symbol("F"), sp.Max(0, long) + sp.exp(long) + sp.Abs(long))
    for size in (12, 26):
        springs = sp.Matrix(size, size, lambda i, j: {0: 2, 1: -1}.get(abs(i - j), 0))
        page.show(f"springs_{size}", sp.Symbol("K"), springs * sp.Symbol("k"))
    return page


def plot(lang):
    figure = Figure(figsize=(6, 2))
    figure.subplots().set_title("摆动" if lang == "zh" else "Swing")
    return figure


def odd_page(word=""):
    """`word` is for text of another script."""
    text = ODD_TEXT + word
    page = Derivation(text)
    names = [page.symbol(name, text, unit="%/s^2") for name in ODD_NAMES + [word] * bool(word)]
    page.assume("- " + text)
    page.section(text)
    page.say("1. " + text)
    page.say("{a}5 and {b}", a=names[0], b=abs(names[1] / 2 + 1))
    page.result("names", sp.Add(*(name**2 for name in names)), with_unit(1.25e-7, "kg m²/s^2"))
    page.show("rates", sp.Add(*(rate(coordinate(name.name)) ** 2 for name in names)), 0)
    header = ["*", *(f"Speed of ball {n} (m/s)" for n in range(1, 13))]
    page.table(header, [[f"[{n}]", *[-n / 7] * 12] for n in range(25)], text)
    page.figure(plot, text)
    return page
