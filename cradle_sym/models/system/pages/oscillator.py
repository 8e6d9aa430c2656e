"""The section of a linear system's page on a single oscillator: ξ̈ + 2γξ̇ + Ω²ξ = the drive."""

import cmath
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import OrderedSum, Product
from cradle_sym.models.system.algebra.conditions import positive
from cradle_sym.models.system.algebra.forms import terms
from cradle_sym.models.system.pages.modes import SHAPE, as_number, numbers_of, write_matrices
from cradle_sym.models.system.pages.wells import in_words
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed
from cradle_sym.models.system.stability import Linearisation


def write_oscillator(
    sheet: Worksheet,
    name: str,
    i: int,
    matrices: Linearisation,
    drive: sp.Expr,
    values: Any,
    steady: bool,
) -> None:
    """`i` is the index of its coordinate, and `name` that coordinate's own name."""
    page, e, tidy = sheet.page, sheet.e, sheet.tidy
    M, C, K = (matrix[0, 0] for matrix in matrices[:3])
    a, v, xi = sheet.a[i], e.v[i], e.q[i]
    if not steady:
        page.say("Lagrange's equation is", "拉格朗日方程为")
    twice_gamma, square = tidy.quotient(C, M), tidy.quotient(K, M)
    if M != 1:
        sheet.show(f"{name}_terms", _sum((M, a), (C, v), (K, xi)), drive)
        sheet.say("or, divided by {M},", "两边除以 {M}，得", M=M)
    drive = sp.Add(*(tidy.ratio(term, M) for term in terms(drive)))
    sheet.show(f"{name}_equation", _sum((1, a), (twice_gamma, v), (square, xi)), drive, boxed=True)
    with sheet.unprinted():
        write_matrices(sheet, matrices, [i])
    page.section("Frequency", "频率")
    if square.has(e.t) or twice_gamma.has(e.t):
        page.say(
            "The coefficients vary with time, so there is no natural frequency. Such a drive is "
            "called parametric.",
            "方程的系数随时间变化，因此不存在固有频率。这种驱动称为参数激励。",
        )
        return
    Omega = page.symbol(
        sheet.letter("Omega", "omega", "nu"), "natural angular frequency", "固有角频率"
    )
    gamma = sheet.letter("gamma", "beta", "delta")
    form = OrderedSum(a, *[Product(2 * gamma, v)] * (C != 0), Product(Omega**2, xi))
    law = sp.Eq(form, 0, evaluate=False)
    en, zh = ("Without the drive this", "不计驱动，上式") if drive != 0 else ("This", "上式")
    sheet.say(f"{en} has the form {{law}}, with", f"{zh}具有 {{law}} 的形式，其中", law=law)
    stable = positive(tidy, square)
    with sheet.unprinted(stable is sp.false):
        sheet.show(
            "frequency_1" if values is None else "frequency", Omega, sp.sqrt(square), boxed=True
        )
    with sheet.unprinted(stable is not sp.false):
        sheet.show("frequency_1_squared", Omega**2, square, boxed=True)
    with sheet.unprinted():
        sheet.show("mode_shape_1", indexed(SHAPE, 1), sp.Tuple(1))
    if C != 0:
        page.symbol(gamma, "rate of decay", "衰减率")
        sheet.show("decay_rate", gamma, tidy.ratio(C, 2 * M))
    _write_verdict(sheet, Omega, square, stable, C != 0)
    damped = indexed(Omega, r"\mathrm{d}")
    if C != 0:
        _write_damping(sheet, (Omega, gamma, damped), square, tidy.ratio(C, 2 * M), stable)
    if values is not None:
        numbers = numbers_of(sheet, values)
        natural, decay = (complex(x.xreplace(numbers)) for x in (square, twice_gamma / 2))
        page.say("For the given values,", "代入给定的参数值，得")
        sheet.show(
            "frequency_1", Omega, as_number(cmath.sqrt(natural)), boxed=True, approximate=True
        )
        if C != 0:
            sheet.show("decay_rate_value", gamma, as_number(decay), approximate=True)
        if C != 0 and (natural - decay**2).real > 0:
            value = as_number(cmath.sqrt(natural - decay**2))
            sheet.show("damped_frequency_value", damped, value, boxed=True, approximate=True)


def _sum(*pairs: tuple[Any, sp.Expr]) -> sp.Expr:
    return sp.Add(*(coefficient * x for coefficient, x in pairs))


def _write_verdict(
    sheet: Worksheet, Omega: sp.Symbol, square: sp.Expr, stable: Any, damped: bool
) -> None:
    if square == 0:
        sheet.page.say("There is no restoring force of the first order.", "一阶近似下没有恢复力。")
    elif stable is sp.false:
        sheet.page.say(
            "That is negative, so a displacement grows exponentially: the state is unstable.",
            "它为负，位移将按指数增长，因此该状态不稳定。",
        )
    elif stable is not sp.true:
        (en, zh), maths = in_words(stable)
        sheet.say(
            f"It is real if {en}. Otherwise a displacement grows, and the state is unstable.",
            f"当 {zh} 时它为实数；否则位移将不断增大，该状态不稳定。",
            **maths,
        )


def _write_damping(
    sheet: Worksheet, symbols: Any, square: sp.Expr, decay: sp.Expr, stable: Any
) -> None:
    page, (Omega, gamma, damped) = sheet.page, symbols
    s = page.symbol(sheet.letter("s", "lambda", "sigma"), "eigenvalue", "特征值")
    sheet.say(
        "A motion proportional to {growth} needs",
        "设位移正比于 {growth}，则",
        growth=sp.exp(s * sheet.e.t),
    )
    sheet.show("characteristic_equation", OrderedSum(s**2, Product(2 * gamma, s), Omega**2), 0)
    page.say("whose roots are", "其根为")
    for n, sign in enumerate((-1, 1), 1):
        root = OrderedSum(-gamma, sign * sp.sqrt(gamma**2 - Omega**2))
        sheet.show(f"eigenvalue_{n}", indexed(s, n), root)
    if stable is sp.false:
        return
    if positive(sheet.tidy, decay, or_zero=True) is sp.false:
        sheet.say(
            "Since {gamma} is negative, a displacement grows: the state is unstable.",
            "由于 {gamma} 为负，位移将不断增大，该状态不稳定。",
            gamma=gamma,
        )
    page.symbol(damped, "damped angular frequency", "有阻尼的角频率")
    sheet.say(
        "If {weak}, the motion is an oscillation whose amplitude goes as {fall}, at the frequency",
        "当 {weak} 时，运动是振幅正比于 {fall} 的振动，其角频率为",
        weak=sp.Lt(gamma**2, Omega**2, evaluate=False),
        fall=sp.exp(-gamma * sheet.e.t),
    )
    sides = damped, sp.sqrt(Omega**2 - gamma**2), sp.sqrt(square - decay**2)
    sheet.show("damped_frequency", *sides, boxed=True)
