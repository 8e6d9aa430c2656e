"""A rigid body in a plane: how its points move, its energy and its equations, and rolling."""

import sympy as sp

from cradle_sym.documents.notation import At, DotProduct, Entry, Rate
from cradle_sym.symbolic.calculus import coordinate, partial, rate
from cradle_sym.symbolic.topic import Topic

from . import _body_diagrams
from ._generic import over_body
from ._turns import AXES, pythagoras, turn

page = Topic("Planar motion of a rigid body", "刚体的平面运动")

x = page.symbol(coordinate("x"), "x of the centre of mass C", "质心 C 的 x 坐标", "m")
y = page.symbol(coordinate("y"), "y of the centre of mass", "质心的 y 坐标", "m")
phi = page.symbol(
    coordinate("phi"), "angle of the body, anticlockwise", "刚体的转角（逆时针为正）", "rad"
)
vx = page.symbol(rate(x), "velocity of the centre along x", "质心速度的 x 分量", "m/s", "vx")
vy = page.symbol(rate(y), "velocity of the centre along y", "质心速度的 y 分量", "m/s", "vy")
omega = page.symbol(rate(phi), "angular velocity", "角速度", "rad/s", "omega")
a, b = (
    page.symbol(
        sp.Symbol(name, real=True),
        f"place of a point P along the body's {k} axis",
        f"P 点在体坐标系中的 {k} 坐标",
        "m",
    )
    for name, k in ("ax", "by")
)
m = page.symbol("m", "mass", "质量", "kg")
I = page.symbol("I", "moment of inertia about the centre", "绕质心的转动惯量", "kg m²")
T = page.symbol("T", "kinetic energy", "动能", "J")
Fx, Fy = (
    page.symbol(sp.Symbol(f"F_{k}", real=True), f"total force along {k}", f"合力的 {k} 分量", "N")
    for k in "xy"
)
tau = page.symbol(
    sp.Symbol("tau", real=True), "total torque about the centre", "对质心的合力矩", "N m"
)
R = page.symbol("R", "radius of a rolling body", "滚动物体的半径", "m")
g = page.symbol("g", "acceleration of gravity", "重力加速度", "m/s²")
beta = page.symbol("beta", "angle of the slope", "斜面的倾角", "rad")
f = page.symbol("f", "friction, up the slope", "摩擦力（沿斜面向上）", "N")
N = page.symbol("N", "normal force", "法向支持力", "N")
mu = page.symbol("mu", "least coefficient of friction for rolling", "纯滚动所需的最小摩擦系数")

page.assume(
    "Every point of the body moves parallel to the xy plane.", "刚体上各点都平行于 xy 平面运动。"
)

page.section("The motion of a point", "刚体上一点的运动")
page.figure(
    _body_diagrams.planar(sp.Symbol("C"), sp.Symbol("P"), phi, x, y),
    "A body in the plane, its centre C and a point P.",
    "平面内的刚体、质心 C 和点 P。",
)
page.say(
    "Three coordinates fix the body. The point P is at", "三个坐标即可确定刚体的位置。P 点位于"
)
centre, turned = sp.Matrix([x, y]), turn(AXES["z"], phi)[:2, :2]
point = sp.Matrix(sp.symbols("x_P y_P"))
place = page.given("point", point, centre + turned * sp.Matrix([a, b]))
page.say(
    "Its velocity is that of the centre, and that of a circle round the centre:",
    "它的速度等于质心速度加上绕质心作圆周运动的速度：",
)
velocity = place.applyfunc(lambda entry: sp.collect(rate(entry), omega))
v_P, a_P, speed_P = sp.Symbol(r"\mathbf{v}_{P}"), sp.Symbol(r"\mathbf{a}_{P}"), sp.Symbol("v_P")
page.suppose(v_P, Rate(point))
page.suppose(a_P, Rate(v_P))
page.suppose(speed_P, sp.sqrt(DotProduct(v_P, v_P)))
page.result("point_velocity", v_P, velocity)
page.say(
    "Its acceleration has a tangential and a centripetal part as well:",
    "加速度中除质心加速度外，还有切向和向心两部分：",
)
second = place.applyfunc(
    lambda entry: sp.collect(sp.expand(rate(entry, 2)), [rate(omega), omega**2], exact=True)
)
page.show("point_acceleration", a_P, second)
page.say(
    "While the body turns, one point has no velocity. Solving for it gives the instantaneous "
    "centre:",
    "只要刚体在转动，就有一点速度为零。解出这一点，即得速度瞬心：",
)
still = (
    -pythagoras(velocity.jacobian([a, b]).adjugate())
    * rate(centre)
    / pythagoras(velocity.jacobian([a, b]).det(method="laplace"))
)
resting = pythagoras(place.xreplace(dict(zip((a, b), still, strict=True))))
with page.case({(instant := sp.symbols("x_0 y_0")): point}):
    page.suppose(v_P, 0, fixes=[a, b])
    page.result("instant_centre", instant, tuple(resting))

page.section("Energy and equations of motion", "动能与运动方程")
page.say("The square of the point's speed is", "P 点速率的平方为")
speed = page.show(
    "squared_speed",
    speed_P**2,
    sp.collect(pythagoras(velocity.dot(velocity)), [a, b], sp.factor),
)
page.say(
    "Sum over the mass. Terms linear in {a} and {b} cancel about the centre of mass, and "
    "{square} sums to {I}. This leaves König's theorem:",
    "对全部质量求和。由质心的定义，{a} 和 {b} 的一次项相互抵消，而 {square} 求和后给出 {I}。"
    "于是得到柯尼希定理：",
    square=a**2 + b**2,
)
dm = sp.Symbol("dm")
sums = {m: dm, I: dm * (a**2 + b**2), T: dm * speed_P**2 / 2}
with page.case({total: over_body(part, dm, [a, b]) for total, part in sums.items()}):
    kinetic = m * speed.subs({a: 0, b: 0}) / 2 + I * speed.coeff(a, 2) / 2
    page.result("kinetic_energy", T, kinetic)
page.say("Each momentum changes at the rate of its own load:", "各动量的变化率等于相应的力或力矩：")
laws = [(rate(partial(kinetic, rate(q))), load) for q, load in ((x, Fx), (y, Fy), (phi, tau))]
page.given(
    "equations",
    *map(sp.Matrix, zip(*laws, strict=True)),
    boxed=True,
    fixes=[rate(vx), rate(vy), rate(omega)],
)

page.section("Rolling down a slope", "例：沿斜面的纯滚动")
page.say(
    "Take x down the slope and y away from it. A round body rolls if its point of contact is at "
    "rest,",
    "取 x 轴沿斜面向下，y 轴垂直斜面向上。圆形物体作纯滚动时，接触点速度为零：",
)
slip = velocity[0].xreplace({sp.sin(phi): 0, sp.cos(phi): 1, a: 0, b: -R})
with page.case():
    page.suppose(At(Entry(v_P, 1), {phi: 0, a: 0, b: -R}), 0, fixes=[vx])
    page.show("rolling", slip, 0)
page.say(
    "Under the weight, the normal force and friction, the equations are",
    "在重力、支持力和摩擦力作用下，运动方程为",
)
loads = {Fx: m * g * sp.sin(beta) - f, Fy: N - m * g * sp.cos(beta), tau: -R * f}
sides = [sp.Matrix(side).xreplace(loads | {rate(vy): 0}) for side in zip(*laws, strict=True)]
with page.case(loads):
    page.suppose((rate(slip), rate(vy)), 0, fixes=[f, N])
    page.show("slope_equations", *sides)
    unknowns = [rate(vx), rate(omega), f, N]
    system = sp.Matrix([*(sides[0] - sides[1]), rate(slip)])
    coefficients = sp.Matrix(4, 4, lambda i, j: partial(system[i], unknowns[j]))
    solved = coefficients.LUsolve(-system.xreplace(dict.fromkeys(unknowns, 0))).applyfunc(sp.factor)
    page.say(
        "Together with the rate of the rolling condition they give",
        "与纯滚动条件的时间导数联立，解得",
    )
    page.result("rolling_acceleration", rate(vx), solved[0])
    page.say(
        "The body rolls only if the coefficient of friction is at least",
        "要保持纯滚动，摩擦系数至少应为",
    )
    page.given(
        "least_friction",
        mu,
        f / N,
        (solved[2] / solved[3]).subs(sp.sin(beta), sp.tan(beta) * sp.cos(beta)),
        boxed=True,
    )

page.emit("point_velocity", [phi, vx, vy, omega, a, b], "Velocity of a point, a column, in m/s.")
page.emit("instant_centre", [x, y, vx, vy, omega], "The point (x, y) that is at rest, in m.")
page.emit("kinetic_energy", [vx, vy, omega, m, I], "Kinetic energy, in J.")
page.emit("rolling_acceleration", [beta, m, g, R, I], "Acceleration down the slope, in m/s².")
page.emit("least_friction", [beta, m, R, I], "Least coefficient of friction for rolling.")
