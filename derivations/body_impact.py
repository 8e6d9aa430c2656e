"""The impulse at a contact that is off the line between two bodies' centres."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import At, CrossProduct, DotProduct, OrderedSum, Partial, Product
from cradle_sym.symbolic.calculus import solve_for
from cradle_sym.symbolic.topic import Topic

from . import _body_diagrams, inertia
from ._generic import any_vector
from ._turns import AXES, bold

page = Topic("An off-centre impact", "偏心碰撞")


def real(name: str, en: str, zh: str, unit: str = "") -> Any:
    return page.symbol(sp.Symbol(name, real=True), en, zh, unit)


page.borrow(inertia.page, m := inertia.m, h := inertia.h)
moments = [
    page.symbol(f"I_{k}", f"principal moment about {k}", f"绕 {k} 轴的主转动惯量", "kg m²")
    for k in AXES
]
v = page.symbol(bold("v"), "velocity of a body's centre", "质心速度", "m/s", "v")
omega = page.symbol(bold(r"\omega"), "its angular velocity", "角速度", "rad/s", "omega")
r = page.symbol(bold("r"), "arm from the centre to the contact", "由质心指向接触点的矢量", "m", "r")
n = page.symbol(
    bold("n"), "unit normal, from body A to body B", "由 A 指向 B 的单位法向量", name="n"
)
arm = sp.Matrix(
    [real(f"r_{k}", f"arm along the body's {k} axis", f"接触点的体坐标 {k}", "m") for k in AXES]
)
normal = sp.Matrix(
    [
        real(f"n_{k}", f"normal along the body's {k} axis", f"法向量在体坐标系中的 {k} 分量")
        for k in AXES
    ]
)
J = real("J", "impulse along the normal", "法向冲量", "N s")
u = real("u", "speed at which the points of contact approach", "碰前两接触点的接近速度", "m/s")
e = page.symbol(sp.Symbol("e", nonnegative=True), "coefficient of restitution", "恢复系数")
w = page.symbol("w", "inverse effective mass at the contact", "接触点处有效质量的倒数", "1/kg")
wA, wB = (
    page.symbol(f"w_{k}", f"inverse effective mass of {k}", f"{k} 的有效质量的倒数", "1/kg")
    for k in "AB"
)
M = page.symbol("M", "mass of a ball that strikes a rod", "撞击细杆的小球的质量", "kg")
d = page.symbol("d", "distance of the blow from the rod's centre", "撞击点到杆中心的距离", "m")

page.assume(
    "The impact is so short that the bodies do not move during it, and finite forces give no "
    "impulse.",
    "碰撞时间极短，其间物体的位置不变，有限大小的力的冲量可以忽略。",
)
page.assume("There is no friction, so the impulse is along the normal.", "接触面光滑，冲量沿法向。")
page.assume(
    "Each body's vectors are written in its own principal axes.",
    "各刚体的矢量都在它自己的主轴系中写出。",
)

v_jump, omega_jump = sp.Symbol(r"\Delta \mathbf{v}"), sp.Symbol(r"\Delta \boldsymbol{\omega}")
direction = any_vector("n")
for symbol, entries in ((r, arm), (n, normal), (v, any_vector("v")), (omega, any_vector("w"))):
    page.suppose(symbol, entries)
page.suppose(n, direction / sp.sqrt(direction.dot(direction)))
page.suppose(v_jump, J * n / m)
page.suppose(omega_jump, any_vector("jump"))
page.suppose(Product(sp.diag(*moments), omega_jump), J * CrossProduct(r, n), fixes=[omega_jump])

page.section("One body under an impulse", "冲量对单个刚体的作用")
page.figure(
    _body_diagrams.contact(sp.symbols("A B"), [bold("r", k) for k in "AB"], n),
    "Two bodies at the moment of impact.",
    "碰撞瞬间的两个刚体。",
)
page.say(
    "Integrated over the impact, Newton's law gives the jump of the velocity,",
    "把牛顿定律对碰撞过程积分，得到质心速度的突变",
)
push = sp.Matrix(page.show("velocity_jump", v_jump, Product(J / m, n), tuple(J * normal / m)))
page.say(
    "In Euler's equations the gyroscopic term stays finite and drops out. The angular momentum "
    "jumps by {moment}, and so",
    "欧拉方程中的陀螺项是有限量，积分后消失。角动量的突变为 {moment}，所以",
    moment=Product(J, CrossProduct(r, n)),
)
twist = page.show(
    "spin_jump",
    omega_jump,
    sp.diag(*moments).inv() * (J * arm.cross(normal)),
)
page.say("The point of contact moves along the normal at", "接触点的法向速度为")
page.given(
    "normal_velocity", v_n := sp.Symbol("v_n"), DotProduct(n, OrderedSum(v, CrossProduct(omega, r)))
)
page.say(
    "With both jumps put in, this changes by {change}, where",
    "代入两个突变量，它的改变量为 {change}，其中",
    change=Product(w, J),
)
response = sp.expand(normal.dot(push + twist.cross(arm)) / J)
response = response.subs(normal[2] ** 2 / m, (1 - normal[0] ** 2 - normal[1] ** 2) / m)
response = sp.Add(*(sp.factor(sp.expand(response).coeff(1 / x)) / x for x in (m, *moments)))
page.suppose(w, Partial(At(v_n, {v: v + v_jump, omega: omega + omega_jump}), J))
page.result("inverse_mass", w, response)
page.say(
    "If the normal passes through the centre only the first term is left. Off centre, the body "
    "also gives way by turning, and so seems lighter.",
    "法线通过质心时只剩下质量一项。偏心时刚体还会通过转动退让，因而显得更轻。",
)

page.section("Two bodies", "两个刚体的碰撞")
page.say(
    "B receives {J} and A its opposite. Each slows the approach, which afterwards is",
    "B 受到冲量 {J}，A 受到等大反向的冲量。两者都使接近速度减小，碰后为",
)
u_after, E_lost, v_end = sp.symbols("u' E_lost v_end")
# Along the normal each body acts as a point of its effective mass. B is taken to be at rest.
of_A, of_B = u - wA * J, wB * J
page.suppose(u_after, of_A - of_B)
page.suppose(E_lost, (u**2 - of_A**2) / wA / 2 - of_B**2 / wB / 2)
after = page.show("approach_after", u_after, u - (wA + wB) * J)
page.say("Newton's law of restitution says that", "由牛顿碰撞定律")
law = page.given("restitution", u_after, -e * u, fixes=[u])
page.say("and so the impulse is", "解得冲量")
impulse = page.result("impulse", J, sp.factor(solve_for(after - law, J)))
page.say(
    "A fixed body has no inverse mass. The impulse works against the speed of approach as that "
    "falls, so the kinetic energy lost is",
    "固定物体的有效质量的倒数为零。冲量在接近速度减小的过程中做负功，损失的动能为",
)
p = sp.Symbol("p")
work = sp.Integral(after.subs(J, p), (p, 0, J))
lost = sp.factor(work.doit().subs(J, impulse))
page.result(
    "energy_lost",
    E_lost,
    work,
    sp.collect(sp.expand(lost * (wA + wB) * 2 / u**2), e) * u**2 / (wA + wB) / 2,
)
page.say(
    "The two impulses are opposite and act at one point, so both the linear and the angular "
    "momentum of the pair are conserved.",
    "两个冲量等大反向且作用于同一点，所以系统的动量和角动量都守恒。",
)

page.section("A ball strikes a rod", "例：小球撞击细杆")
page.say(
    "A free rod of length {h} is struck at right angles, at {d} from its centre:",
    "长为 {h} 的自由细杆在距中心 {d} 处受到垂直撞击：",
)
blow = dict(zip([*arm, *normal], [*(d * AXES["z"]), *AXES["x"]], strict=True))
rod = {moments[1]: inertia.page["rod"][1, 1]}
struck = {r: d * AXES["z"], direction: AXES["x"], wB: w, wA: At(w, {m: M, r: 0})}
with page.case(struck | rod):
    yielding = page.show("rod_inverse_mass", wB, response.xreplace(blow).xreplace(rod))
    page.say(
        "The normal passes through the ball's centre, so the impulse is",
        "法线通过小球的球心，所以冲量为",
    )
    ball = response.xreplace(dict.fromkeys(arm, 0)).subs(m, M)
    above, below = sp.fraction(sp.factor(impulse.subs({wA: ball, wB: yielding})))
    page.show("rod_impulse", J, above / sp.collect(below, h))
    page.say("The rod's far end then starts to move at", "杆的远端获得的速度为")
    end = (push + twist.cross(-h / 2 * AXES["z"]))[0].xreplace(blow).xreplace(rod)
    page.suppose(
        v_end, DotProduct(n, OrderedSum(v_jump, CrossProduct(omega_jump, -h / 2 * AXES["z"])))
    )
    page.show("end_velocity", v_end, sp.factor(end))
    page.say(
        "A hand at that end feels no blow if the rod is struck at its centre of percussion:",
        "若撞击点位于打击中心，握住该端的手就感受不到冲击：",
    )
    with page.case():
        page.result("percussion", d, solve_for(end, d), solves=[(v_end, 0)])

page.emit("inverse_mass", [*arm, *normal, m, *moments], "A body's inverse effective mass, in 1/kg.")
page.emit("impulse", [u, e, wA, wB], "Impulse on B along the normal, in N s.")
page.emit("energy_lost", [u, e, wA, wB], "Kinetic energy lost, in J.")
page.emit("velocity_jump", [J, *normal, m], "Jump of the centre's velocity, in m/s.")
page.emit("spin_jump", [J, *arm, *normal, *moments], "Jump of the spin, a column, in rad/s.")
