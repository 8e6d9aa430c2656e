"""The heavy symmetric top, and the two rates at which it can precess steadily."""

import sympy as sp

from cradle_sym.documents.notation import At, Entry, Partial, Product
from cradle_sym.symbolic.calculus import partial, rate, solve_for, truncate
from cradle_sym.symbolic.lagrange import LAGRANGIAN, enter_lagrangian, euler_lagrange
from cradle_sym.symbolic.topic import Topic

from . import _body_diagrams, euler_angles
from ._turns import pythagoras
from .euler_angles import R, named_turn, phi, psi, spins, theta

page = Topic("Steady precession", "稳定进动")

page.borrow(euler_angles.page, phi, theta, psi, *spins)
spin = spins[2]
M = page.symbol("M", "mass of the top", "陀螺的质量", "kg")
g = page.symbol("g", "acceleration of gravity", "重力加速度", "m/s²")
length = page.symbol("l", "distance from the pivot to the centre of mass", "支点到质心的距离", "m")
I1 = page.symbol(
    "I_1", "moment of inertia across the axis, about the pivot", "绕过支点的横轴的转动惯量", "kg m²"
)
I3 = page.symbol("I_3", "moment of inertia about the axis", "绕对称轴的转动惯量", "kg m²")
Omega = page.symbol(
    sp.Symbol("Omega", real=True), "rate of steady precession", "稳定进动的角速度", "rad/s"
)
epsilon = page.symbol(
    sp.Symbol("varepsilon", real=True),
    "strength of gravity against the spin",
    "重力相对于自转的强弱",
    name="epsilon",
)
T = page.symbol("T", "kinetic energy", "动能", "J")
V = page.symbol("V", "potential energy", "势能", "J")
enter_lagrangian(page, T, V)

page.assume(
    "The top is symmetric about its z axis, which passes through a fixed pivot without friction.",
    "陀螺关于刚体 z 轴对称，该轴通过无摩擦的固定支点。",
)
page.assume("Only the weight has a torque about the pivot.", "只有重力对支点有力矩。")

page.section("The Lagrangian", "拉格朗日量")
page.figure(_body_diagrams.top(theta, length, M * g, Omega, spin), "The heavy top.", "重陀螺。")
page.say("In Euler angles the angular velocity is", "用欧拉角表示，角速度为")
page.suppose(R, Product(*map(named_turn, "zxz", (phi, theta, psi))))
velocity = page.show(
    "angular_velocity", sp.Matrix(spins), euler_angles.page["euler_angular_velocity"]
)
page.say(
    "The two moments across the axis are equal, so {psi} drops out of the energy:",
    "两个横向转动惯量相等，所以动能中不含 {psi}：",
)
across = pythagoras(velocity[0] ** 2 + velocity[1] ** 2)
general = I1 * (spins[0] ** 2 + spins[1] ** 2) / 2 + I3 * spin**2 / 2
kinetic = general.xreplace({spins[0] ** 2 + spins[1] ** 2: across, spin: velocity[2]})
page.given("kinetic_energy", T, general, kinetic)
page.say(
    "The height of the centre above the pivot gives the potential energy,",
    "由质心相对于支点的高度得到势能",
)
upward = euler_angles.page["euler_matrix"][2, 2].xreplace(euler_angles.page.abbreviations)
page.suppose(V, M * g * length * Entry(R, 3, 3))
potential = page.show("potential_energy", V, M * g * length * upward)
page.say("and so", "于是")
lagrangian = page.show("lagrangian", LAGRANGIAN, T - V, kinetic - potential)

page.section("Equations of motion", "运动方程")
page.say(
    "Neither {psi} nor {phi} appears in it. Their momenta are therefore constant, and so is "
    "{omega_3}:",
    "其中不含 {psi} 和 {phi}，所以相应的广义动量守恒，{omega_3} 也保持不变：",
)
by_spin = {rate(psi): solve_for(velocity[2] - spin, rate(psi))}
for name, q in (("spin_momentum", psi), ("vertical_momentum", phi)):
    momentum = sp.expand(partial(lagrangian, rate(q)).xreplace(by_spin))
    page.given(name, sp.Symbol(f"p_{q.name}"), Partial(LAGRANGIAN, rate(q)), momentum)
equation = euler_lagrange(lagrangian, theta)
equation.record_terms(page)
page.say("Together, and written with {omega_3}, they give", "代入并用 {omega_3} 表示，得到")
nutation = sp.expand(equation.residual.xreplace(by_spin))
page.show("nutation_equation", nutation, 0)

page.section("The two steady rates", "两种稳定进动")
page.say(
    "In steady precession {theta} is constant and {turning} has the constant value {Omega}. "
    "Unless the axis is vertical we may divide by {sine}:",
    "稳定进动时 {theta} 不变，{turning} 取常值 {Omega}。只要对称轴不竖直，就可以除以 {sine}：",
    turning=rate(phi),
    sine=sp.sin(theta),
)
steady = sp.expand(-nutation.xreplace({rate(theta, 2): 0, rate(phi): Omega}) / sp.sin(theta))
with page.case({Omega: rate(phi)}):
    page.suppose(At(nutation, {rate(theta, 2): 0}), 0, fixes=[g])
    page.result("steady_condition", steady, 0)
page.say(
    "This is a quadratic in {Omega}. With the abbreviation", "这是关于 {Omega} 的二次方程。引入记号"
)
c, b, a = (steady.coeff(Omega, n) for n in range(3))
strength = page.define(epsilon, 4 * a * c / b**2)
page.say("its roots are the fast precession", "它的两个根分别是快进动")
scale = -b / (2 * a)
x = sp.Dummy("x")
scaled = sp.expand(steady.subs(Omega, scale * x).subs(g, solve_for(strength - epsilon, g)))
larger = max(sp.roots(scaled, x), key=lambda root: root.subs(epsilon, 0))
Omega_fast, Omega_slow, omega_min, omega_sleep = sp.symbols(
    "Omega_fast Omega_slow omega_min omega_sleep"
)
faster = Omega_fast**2 > Omega_slow**2
roots = [[(At(steady, {Omega: root}), 0), faster] for root in (Omega_fast, Omega_slow)]
fast = page.result("fast_precession", Omega_fast, scale * larger, solves=roots[0])
page.say(
    "and, as the product of the roots is {product}, the slow one",
    "以及（由两根之积为 {product} 得到的）慢进动",
    product=c / a,
)
slow = page.result("slow_precession", Omega_slow, c / a / fast, solves=roots[1])
page.say(
    "With a horizontal axis {epsilon} is zero and only the slow root is finite. For a fast top "
    "{epsilon} is small:",
    "对称轴水平时 {epsilon} 为零，只有慢进动的根是有限的。对高速陀螺，{epsilon} 很小：",
)
first_order = sp.factor(truncate(slow, [epsilon], 1))
with page.case(small=[g], order=2):
    page.show("slow_limit", Omega_slow, first_order, approximate=True)
with page.case(small=[g], order=1):
    page.show("fast_limit", Omega_fast, sp.factor(truncate(fast, [epsilon], 1)), approximate=True)
page.say(
    "To leading order the slow rate does not depend on the tilt, nor the fast one on gravity.",
    "在最低阶近似下，慢进动与倾角无关，快进动与重力无关。",
)

page.section("The least spin", "最小自转角速度")
page.say(
    "The roots are real only while {epsilon} is at most 1. With the centre below the pivot this "
    "always holds; above it, the size of {omega_3} must be at least",
    "只有 {epsilon} 不超过 1 时方程才有实根。质心低于支点时此条件总能满足；高于支点时，"
    "{omega_3} 的大小至少应为",
)
raised = sp.Dummy("raised", positive=True)
least = sp.sqrt((strength * spin**2).xreplace({sp.cos(theta): raised}))
page.suppose(omega_min, sp.sqrt(sp.Max(epsilon * spin**2, 0)))
page.result("least_spin", omega_min, least.subs(raised, sp.Max(sp.cos(theta), 0)))
page.say(
    "There the two rates meet. For an upright axis it is the spin that a sleeping top needs:",
    "此时两种进动角速度相等。对称轴竖直时，它就是陀螺保持直立所需的自转角速度：",
)
page.suppose(omega_sleep, At(omega_min, {theta: 0}))
page.show("sleeping_spin", omega_sleep, least.subs(raised, sp.cos(0)))

top = [M, g, length, I1, I3]
limits = "NaN below the least spin; omega_3 must not be 0."
page.emit("slow_precession", [theta, spin, *top], f"Slow steady rate, in rad/s. {limits}")
page.emit("fast_precession", [theta, spin, *top], f"Fast steady rate, in rad/s. {limits}")
page.emit("least_spin", [theta, *top], "Least size of omega_3 for steady precession, in rad/s.")
