"""One pendulum, from its geometry to its equation of motion and the tension of its string."""

import sympy as sp

from cradle_sym.documents.notation import DotProduct, Partial, Rate
from cradle_sym.symbolic.calculus import coordinate, half_angle, partial, rate, solve_for
from cradle_sym.symbolic.lagrange import DISSIPATION, LAGRANGIAN, enter_lagrangian, euler_lagrange
from cradle_sym.symbolic.topic import Topic

from . import _diagrams

page = Topic("The pendulum", "单摆")

theta = page.symbol(coordinate("theta"), "angle from the vertical", "偏离竖直方向的角度", "rad")
omega = page.symbol(rate(theta), "angular velocity", "角速度", "rad/s", name="omega")
m = page.symbol("m", "mass of the bob", "摆球的质量", "kg")
g = page.symbol("g", "acceleration of gravity", "重力加速度", "m/s²")
L = page.symbol("L", "length from the pivot to the bob's centre", "悬点到球心的距离", "m")
R = page.symbol("R", "radius of the bob", "摆球的半径", "m")
I = page.symbol("I", "moment of inertia about the pivot", "绕悬点的转动惯量", "kg m²")
I_c = page.symbol("I_c", "moment of inertia about the centre", "绕球心的转动惯量", "kg m²")
m_eff = page.symbol("m_eff", "mass that a push along the arc feels", "沿圆弧方向的等效质量", "kg")
c = page.symbol("c", "linear damping", "线性阻尼系数", "1/s")
k = page.symbol("k", "quadratic drag", "二次阻力系数", "1/rad")
x = page.symbol(coordinate("x"), "sideways shift of the centre", "球心的水平位移", "m")
y = page.symbol(coordinate("y"), "rise of the centre", "球心升高的高度", "m")
T = page.symbol("T", "kinetic energy", "动能", "J")
V = page.symbol("V", "potential energy", "势能", "J")
enter_lagrangian(page, T, V)
page.symbol(DISSIPATION, "dissipation function", "耗散函数", "W")
P = page.symbol("P", "power lost to damping and drag", "阻尼与阻力耗散的功率", "W")
F = page.symbol("F", "tension of the string", "摆线的张力", "N")

page.assume(
    "The pivot is fixed and the bob swings in a vertical plane; {theta} is positive to the right.",
    "悬点固定，摆球在同一竖直平面内摆动；{theta} 以向右为正。",
)
page.assume(
    "The string has no mass and keeps its length, and the bob turns with it.",
    "摆线质量不计、长度不变，摆球随摆线一起转动。",
)
page.assume(
    "The resisting torque has one part linear and one part quadratic in {omega}.",
    "阻力矩由 {omega} 的一次项和二次项组成。",
)

page.section("Geometry", "几何关系")
page.figure(
    _diagrams.pendulum(theta, L, m * g, F, x, y),
    "The pendulum, its coordinates and the forces on the bob.",
    "单摆、所取的坐标及摆球的受力。",
)
page.say("Measured from where it hangs, the centre is at", "以静止悬挂的位置为原点，球心位于")
outward = sp.Matrix([sp.sin(theta), -sp.cos(theta)])
position = sp.Tuple(*(L * (outward - outward.subs(theta, 0))))
page.given("centre", (x, y), position, half_angle(position, theta))
page.say("Differentiating with respect to time gives its velocity,", "对时间求导，得到球心的速度")
velocity = page.show("centre_velocity", (rate(x), rate(y)), tuple(map(rate, position)))

page.section("Energies", "能量")
page.say(
    "The kinetic energy is that of the moving centre plus that of the spin about it:",
    "动能等于球心的平动动能与绕球心的转动动能之和：",
)
motion = m * (rate(x) ** 2 + rate(y) ** 2) / 2 + I_c * omega**2 / 2
centre_moves = {rate(x): velocity[0], rate(y): velocity[1]}
swing = motion.subs(centre_moves)
swing = page.given("kinetic_energy_parts", T, motion, sp.expand(sp.trigsimp(swing)))
page.say("The bob therefore acts through one moment of inertia,", "因此摆球的惯性归结为转动惯量")
inertia = page.show(
    "inertia", I, partial(partial(swing, omega), omega), solves=[(2 * T / omega**2, I)]
)
page.say("in terms of which", "于是")
kinetic = page.show("kinetic_energy", T, sp.expand(swing.subs(I_c, solve_for(inertia - I, I_c))))
page.say(
    "Written with the speed of the centre, the same energy is that of the effective mass",
    "若用球心的速率表示，同样的动能对应于等效质量",
)
moving_mass = m_eff * (rate(x) ** 2 + rate(y) ** 2) / 2
felt = sp.trigsimp(solve_for(moving_mass.subs(centre_moves) - kinetic, m_eff))
page.show("effective_mass", m_eff, felt, solves=[(moving_mass, T)])
page.say("A point bob has no inertia about its centre:", "质点绕自身没有转动惯量：")
I_point, I_sphere = sp.symbols("I_point I_sphere")
with page.case({I_c: 0, I_point: I}):
    page.show("inertia_point", I_point, inertia.subs(I_c, 0))
page.say(
    "For a uniform sphere, add up thin discs at the heights {z} above the centre:",
    "对均匀球体，把位于球心上方 {z} 处的薄圆盘累加起来：",
    z=(z := sp.Symbol("z", real=True)),
)
disc_area = sp.pi * (R**2 - z**2)
disc_mass = m * disc_area / sp.integrate(disc_area, (z, -R, R))
discs = sp.Integral(disc_mass * (R**2 - z**2) / 2, (z, -R, R))
s = sp.Symbol("s", positive=True)  # from the axis
rings = sp.Integral(s**2 * 2 * sp.pi * s, (s, 0, sp.sqrt(R**2 - z**2)), (z, -R, R))
with page.case({I_c: rings * m / (4 * sp.pi * R**3 / 3), I_sphere: I}):
    spin = page.show("sphere_spin_inertia", I_c, discs, discs.doit())
    page.say("so that about the pivot", "因此绕悬点的转动惯量为")
    page.show("inertia_sphere", I_sphere, inertia.subs(I_c, spin))
page.say("The potential energy is zero at the bottom of the swing:", "取最低点为势能零点：")
potential = m * g * position[1]
by_height = potential.subs(position[1], y)
page.given("potential_energy", V, by_height, potential, half_angle(potential, theta))
page.say("The Lagrangian is the difference of the two energies,", "拉格朗日量是动能与势能之差")
lagrangian = page.show("lagrangian", LAGRANGIAN, T - V, kinetic - potential)
page.say("Damping and drag enter through the dissipation function", "阻尼与阻力由耗散函数描述：")
dissipation = I * c * omega**2 / 2 + I * k * abs(omega) ** 3 / 3
page.given("dissipation", DISSIPATION, dissipation)

page.section("Equation of motion", "运动方程")
equation = euler_lagrange(lagrangian, theta, dissipation)
equation.record(page)
page.say("Solved for the acceleration, this is", "解出角加速度：")
alpha = rate(omega)
acceleration = page.result("angular_acceleration", alpha, solve_for(equation.residual, alpha))
page.say("The resisting torque takes energy away at the rate", "阻力矩耗散能量的功率为")
power = omega * equation.friction
page.suppose(P, -Rate(T + V))
page.show("dissipated_power", P, omega * Partial(DISSIPATION, omega), sp.factor_terms(power))

page.section("The simple pendulum", "理想单摆")
page.say(
    "For a point bob with neither damping nor drag, the Lagrangian is",
    "对于没有阻尼和阻力的质点摆，拉格朗日量为",
)
ideal = {I: page["inertia_point"], c: 0, k: 0}
simple = {I_c: 0, c: 0, k: 0}
with page.case(simple):
    page.show("simple_lagrangian", LAGRANGIAN, T - V, lagrangian.subs(ideal))
    page.say("and the equation of motion becomes", "运动方程化为")
    page.show("simple_equation", equation.residual.subs(ideal), 0)
    page.say(
        "Dividing by {inertia} removes the mass:",
        "两边除以 {inertia}，质量即被消去：",
        inertia=ideal[I],
    )
    page.result("simple_pendulum", alpha - acceleration.subs(ideal), 0)

page.section("Tension", "张力")
page.say(
    "Along the string only the tension and the weight act. Newton's second law, outwards, reads",
    "沿摆线方向只有张力和重力的分量。取向外为正，牛顿第二定律给出",
)
inertial = sp.trigsimp(m * sp.Matrix([rate(v) for v in velocity]).dot(outward))
applied = sp.Matrix([0, -m * g]).dot(outward) - F
along = sp.Tuple(x / L, y / L - 1)
newton = sp.Tuple(m * rate(x, 2), m * rate(y, 2) + m * g)
page.suppose(F, -DotProduct(newton, along))
page.show("radial_balance", inertial, applied)
page.say("so that", "所以")
page.result("tension", F, sp.factor_terms(solve_for(applied - inertial, F)))
page.say(
    "A string cannot push. Where {F} is negative, the equation of motion describes a rod.",
    "摆线只能拉不能推。当 {F} 为负时，上述运动方程描述的是刚性杆。",
)

page.emit("inertia_point", [m, L], "Moment of inertia of a point bob about the pivot, in kg m².")
page.emit("inertia_sphere", [m, L, R], "Moment of inertia of a sphere about the pivot, in kg m².")
page.emit("effective_mass", [I, L], "The mass that a push along the arc feels, in kg.")
page.emit("angular_acceleration", [theta, omega, m, g, L, I, c, k], "Acceleration, in rad/s².")
page.emit("kinetic_energy", [omega, I], "Kinetic energy, in J.")
page.emit("potential_energy", [theta, m, g, L], "Potential energy above the bottom, in J.")
page.emit("dissipated_power", [omega, I, c, k], "Power lost to damping and drag, in W.")
page.emit("tension", [theta, omega, m, g, L], "Tension of the string, in N.")
page.emit("centre", [theta, L], "The centre (x, y) from where it hangs, y up, in m.")
page.emit("centre_velocity", [theta, omega, L], "Velocity (vx, vy) of the centre, in m/s.")
