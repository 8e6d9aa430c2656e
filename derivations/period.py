"""The period of the pendulum: at small angles, exactly, and as a series."""

import sympy as sp

from cradle_sym.documents.notation import At, Partial
from cradle_sym.symbolic.calculus import solve_for
from cradle_sym.symbolic.topic import Topic

from . import linear_pendulum, pendulum
from .pendulum import I, I_c, L, V, g, ideal, m, omega, theta

SERIES_ORDER = 8

page = Topic("The period of the pendulum", "单摆的周期")

page.borrow(pendulum.page, theta, omega, m, g, L, I)
page.borrow(linear_pendulum.page, linear_pendulum.omega_0)
theta0 = page.symbol("theta0", "amplitude", "振幅", "rad")
T0 = page.symbol("T0", "period at small amplitude", "小振幅周期", "s")
T = page.symbol("T", "period", "周期", "s")
kappa = page.symbol("kappa", "sine of half the amplitude", "半振幅的正弦")
phi = page.symbol(
    "phi", "phase, from the bottom to the turning point", "从最低点到折返点的相位", "rad"
)

page.assume("There is neither damping nor drag.", "没有阻尼和阻力。")
page.assume(
    "The bob starts from rest at {theta0}, below the top of its circle.",
    "摆球从 {theta0} 处由静止释放，且未到达圆周的最高点。",
)

page.section("Small amplitude", "小振幅")
page.say("The linearised pendulum is a harmonic oscillator:", "线性化的单摆是简谐振子：")
small = 2 * sp.pi / linear_pendulum.page["natural_frequency"]
page.given("small_angle_period", T0, 2 * sp.pi / linear_pendulum.omega_0, small, boxed=True)
page.say("For a point bob this is", "对于质点摆，")
with page.case({I_c: 0}):
    page.show("point_bob_period", T0, small.subs(ideal))

page.section("Any amplitude", "任意振幅")
outward = sp.sqrt(2 * (At(V, {theta: theta0}) - V) / I)
with page.case({omega: outward}):
    page.say("The energy stays what it was at the start,", "能量始终等于初始值：")
    potential = pendulum.page["potential_energy"]
    energy = pendulum.kinetic + potential
    start = page.show("energy_balance", energy, potential.subs(theta, theta0))
    page.say("which gives the speed at every angle:", "由此得到任一角度处的角速度：")
    square = sp.Dummy("square")
    speed_squared = solve_for(energy.subs(omega**2, square) - start, square)
    page.show("speed", omega**2, sp.factor_terms(speed_squared))
    page.say(
        "A quarter of the period passes between the bottom and {theta0}, so",
        "从最低点摆到 {theta0} 需要四分之一个周期，因此",
    )
    page.suppose(passed := sp.Symbol("theta"), theta)
    page.given("quarter_swing", T, 4 * sp.Integral(1 / omega, (passed, 0, theta0)))
    page.say(
        "The integrand is infinite at the turning point. To remove that, substitute",
        "被积函数在折返点发散。为消除这一奇点，作代换",
    )
    page.define(kappa, sp.sin(theta0 / 2))
    angle = 2 * sp.asin(kappa * sp.sin(phi))
    slowness_squared = angle.diff(phi) ** 2 / speed_squared.subs(sp.sin(theta0 / 2), kappa).subs(
        theta, angle
    )
    scale, shape = sp.factor(sp.simplify(slowness_squared)).as_independent(phi)
    scale, shape = scale * shape.subs(phi, 0), shape / shape.subs(phi, 0)
    integrand = 1 / sp.sqrt(sp.expand(1 / shape))
    with page.case():
        same_time = (Partial(theta, phi) ** 2 / speed_squared, scale * integrand**2)
        ends = [(At(theta, {phi: 0}), 0), (At(theta, {phi: sp.pi / 2}), theta0)]
        page.show("substitution", theta, angle, solves=[same_time, *ends])
    page.say("The period becomes", "周期化为")
    page.show(
        "period_integral", T, 4 * sp.sqrt(scale) * sp.Integral(integrand, (phi, 0, sp.pi / 2))
    )
    page.say(
        "This is the complete elliptic integral of the first kind, {K}. Its argument here is the "
        "parameter {parameter}, not the modulus {kappa}:",
        "这是第一类完全椭圆积分 {K}。这里以参数 {parameter} 而不是模 {kappa} 作为它的自变量：",
        K=sp.Symbol("K"),
        parameter=kappa**2,
    )
    primitive = sp.elliptic_f(phi, kappa**2)
    ratio = sp.simplify(integrand / primitive.diff(phi))  # free of phi, if the integral is elliptic
    complete = primitive.subs(phi, sp.pi / 2) - primitive.subs(phi, 0)
    quarter = sp.sqrt(scale) * ratio * complete
    exact = page.result("exact_period", T, 4 * quarter.subs(kappa, page["kappa"]))

    page.section("Series", "级数展开")
    page.say("Expand in powers of {kappa}:", "按 {kappa} 的幂展开：")
    # The integral alone: after an edit of the potential, a series of its factor takes minutes.
    least = complete.subs(kappa, 0)
    factor = 4 * sp.sqrt(scale) * ratio * least / small
    in_kappa = sp.series(complete / least, kappa, 0, SERIES_ORDER + 1).removeO()
    with page.case(small=[theta0], order=SERIES_ORDER):
        page.show("series_in_kappa", T / T0, factor * in_kappa, approximate=True)
        page.say("In powers of the amplitude itself, that is", "再按振幅本身的幂展开，得到")
        in_angle = sp.series(
            in_kappa.subs(kappa, page["kappa"]), theta0, 0, SERIES_ORDER + 1
        ).removeO()
        page.result("series_period", T, small * factor * in_angle, approximate=True)
page.say("Every term is positive: a wider swing takes longer.", "各项均为正：振幅越大，周期越长。")

page.emit("small_angle_period", [m, g, L, I], "Period at small amplitude, in s.")
page.emit("exact_period", [theta0, m, g, L, I], "Period at any amplitude, in s.", compiled=False)
page.emit("series_period", [theta0, m, g, L, I], f"Period to order theta0**{SERIES_ORDER}, in s.")
