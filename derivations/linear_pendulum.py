"""The pendulum at small angles, from its Lagrangian expanded to second order."""

import sympy as sp

from cradle_sym.documents.notation import At, Partial
from cradle_sym.symbolic.calculus import partial, rate, solve_for, truncate
from cradle_sym.symbolic.lagrange import DISSIPATION, LAGRANGIAN, euler_lagrange
from cradle_sym.symbolic.topic import Topic

from .pendulum import I, L, P, T, V, c, g, ideal, k, m, omega, simple, theta, x, y
from .pendulum import page as exact

page = Topic("The linearised pendulum", "线性化的单摆")

page.borrow(exact, theta, omega, m, g, L, I, c, k, x, y, T, V, LAGRANGIAN, DISSIPATION, P)
omega_0 = page.symbol("omega_0", "natural angular frequency", "固有角频率", "rad/s")

page.assume("The pendulum stays near the bottom of its swing.", "摆始终在最低点附近运动。")
page.assume("{theta} and {omega} are small of the same order.", "{theta} 与 {omega} 是同阶小量。")

page.section("Expansion", "展开")
page.say("Start from the exact Lagrangian,", "从精确的拉格朗日量出发：")
page.show("exact_lagrangian", LAGRANGIAN, exact["lagrangian"])
page.say(
    "Scale {theta} and {omega} by one small parameter, and keep its powers up to the second:",
    "把 {theta} 和 {omega} 同乘一个小参数，保留到该参数的二次项：",
)
small = [theta, omega]
with page.case(small=small, order=2) as second_order:
    page.show("kinetic_energy", T, truncate(exact["kinetic_energy"], small, 2))
    page.show(
        "potential_energy", V, truncate(exact["potential_energy"], small, 2), approximate=True
    )
    lagrangian = page.show("lagrangian", LAGRANGIAN, T - V, truncate(exact["lagrangian"], small, 2))
    page.say(
        "The drag is of third order in the dissipation function, so it drops out:",
        "二次阻力在耗散函数中是三阶小量，因而被略去：",
    )
    dissipation = page.show(
        "dissipation", DISSIPATION, truncate(exact["dissipation"], small, 2), approximate=True
    )
    page.say("To the same order, the centre moves as", "在同样的精度下，球心的位置和速度为")
    position = page.show(
        "centre",
        (x, y),
        tuple(truncate(part, small, 2) for part in exact["centre"]),
        approximate=True,
    )
    page.show("centre_velocity", (rate(x), rate(y)), tuple(map(rate, position)), approximate=True)

page.section("Equation of motion", "运动方程")
equation = euler_lagrange(lagrangian, theta, dissipation)
page.suppose(omega_0, sp.sqrt(At(Partial(Partial(V, theta), theta), {theta: 0}) / I))
with page.case(small=small, order=1):
    equation.record(page)
    page.say("Solved for the acceleration, this is", "解出角加速度：")
    alpha = rate(omega)
    acceleration = page.result("angular_acceleration", alpha, solve_for(equation.residual, alpha))
    page.say(
        "It is a harmonic oscillator, with the natural frequency",
        "这是一个简谐振子，其固有角频率为",
    )
    page.show("natural_frequency", omega_0, sp.sqrt(-partial(acceleration, theta)))
    page.confirm("oscillator", alpha, -c * omega - omega_0**2 * theta)
    page.say("A point bob without damping obeys", "对于没有阻尼的质点摆，")
    with page.case(simple):
        page.result("simple_pendulum", alpha - acceleration.subs(ideal), 0)
page.say("Damping takes energy away at the rate", "阻尼耗散能量的功率为")
with second_order:
    page.show("dissipated_power", P, omega * Partial(DISSIPATION, omega), omega * equation.friction)

# The arguments are those of the exact pendulum, so that either module can stand for the other.
for name, routine in exact.routines.items():
    if name in page.equations:
        page.emit(name, routine.arguments, routine.summary)
