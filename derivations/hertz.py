"""Hertz's contact of two elastic balls: its stiffness, depth, duration and damping."""

import sympy as sp

from cradle_sym.symbolic.lagrange import LAGRANGIAN, euler_lagrange
from cradle_sym.symbolic.topic import Topic

from . import collision, spring
from .collision import mu
from .spring import F, F_el, U, deepest, delta, k_t, rate, t_c, v_rel, zeta

page = Topic("Hertz contact", "赫兹接触")

page.borrow(collision.page, mu)
page.borrow(spring.page, v_rel, delta, rate, F, F_el, k_t, LAGRANGIAN, U, deepest, t_c, zeta)
R1 = page.symbol("R1", "radius of the left ball", "左球的半径", "m")
R2 = page.symbol("R2", "radius of the right ball", "右球的半径", "m")
E = page.symbol("E", "Young's modulus", "杨氏模量", "Pa")
nu = page.symbol(sp.Symbol("nu", real=True), "Poisson's ratio", "泊松比")
R_eff = page.symbol("R_eff", "effective radius", "等效半径", "m")
E_eff = page.symbol("E_eff", "effective modulus", "等效模量", "Pa")
a = page.symbol("a", "radius of the circle of contact", "接触圆的半径", "m")
r = page.symbol("r", "distance from its centre", "到接触圆心的距离", "m")
h = page.symbol("h", "opening between the undeformed surfaces", "未变形时两球面的间距", "m")
w = page.symbol("w", "dent of both surfaces together", "两表面的总下陷量", "m")
p = page.symbol("p", "pressure in the contact", "接触压强", "Pa")
p0 = page.symbol("p0", "pressure at the centre", "接触圆心处的压强", "Pa")
k = page.symbol("k", "stiffness", "刚度", "N/m^(3/2)")
c = page.symbol("c", "damping constant", "阻尼系数", "N s/m^(5/4)")
s, x, psi = sp.symbols("s x psi", positive=True)

page.assume(
    "The balls are smooth, elastic and of one material; the contact is small beside them.",
    "两球光滑、材料相同且为线弹性，接触区远小于球的尺寸。",
)
page.assume(
    "The impact is slow beside sound in the balls, so their shape is in equilibrium throughout.",
    "碰撞远慢于球内的声波传播，因此变形始终处于平衡状态。",
)

page.section("Stiffness from the material", "由材料确定刚度")
page.say(
    "At a distance {r} from the line of centres, two touching spheres are apart by",
    "在距连心线 {r} 处，两个相切球面的间距为",
)
opening = sp.Add(*(R - sp.sqrt(R**2 - r**2) for R in (R1, R2)))
page.show("opening", h, opening)
page.say("Near the line of centres that is", "在连心线附近，上式近似为")
page.show("near_opening", h, r**2 / (2 * R_eff), approximate=True)
page.say("with the effective radius", "其中等效半径")
page.define(R_eff, sp.factor(1 / opening.diff(r, 2).subs(r, 0)))
page.say(
    "By Boussinesq's solution, a point load {F} dents both surfaces together, at a distance {s} "
    "from it, by",
    "根据布辛涅斯克解，集中力 {F} 使两表面在距它 {s} 处共下陷",
    s=s,
)
dent, both = (1 - nu**2) * F / (sp.pi * E * s), F / (sp.pi * E_eff * s)
page.show("point_dent", w, 2 * dent, both)
page.say("with the effective modulus", "其中等效模量")
page.define(E_eff, E_eff * both / (2 * dent))
page.say("Hertz's pressure over the circle of contact is", "赫兹给出的接触压强分布为")
pressure = page.show("pressure", p, p0 * sp.sqrt(1 - r**2 / a**2))
page.say("Its dent at the centre is the overlap,", "它在圆心处造成的下陷就是压缩量：")
ring = 2 * sp.pi * r * pressure
at_centre = sp.Integral(both.subs({F: ring, s: r}), (r, 0, a))
centre = page.show("centre_dent", delta, at_centre, at_centre.transform(r, (a * x, x)).doit())
page.say(
    "At the rim the dent is smaller by the opening there. Sum it along each chord from a point "
    "of the rim, at an angle {psi} to the diameter:",
    "在接触圆边缘，下陷量比圆心处少一个初始间距。从边缘一点出发，沿与直径成 {psi} 角的各弦求和：",
    psi=psi,
)
half, u = sp.Dummy(positive=True), sp.Dummy(real=True)  # s = half (1 + u) along a chord
on_chord = pressure.subs(r**2, a**2 + s**2 - 2 * half * s).subs(s, half * (1 + u))
height = on_chord.subs(u, 0).simplify()
along = half * height * sp.integrate(sp.sqrt(sp.cancel(on_chord**2 / height**2)), (u, -1, 1))
at_rim = sp.Integral(
    both.subs(F, s * along.subs(half, a * sp.cos(psi))), (psi, -sp.pi / 2, sp.pi / 2)
)
rim = page.show("rim_dent", delta - a**2 / (2 * R_eff), at_rim, at_rim.doit())
page.say(
    "These two conditions fix the circle and the pressure:", "由这两个条件可确定接触圆和压强："
)
((radius, peak),) = sp.solve([x - centre, x - a**2 / (2 * R_eff) - rim], [a, p0])
page.show("contact_radius", a, radius.subs(x, delta))
page.show("peak_pressure", p0, peak.subs(x, delta))
page.say("The force is the sum of the pressure,", "弹性力是压强的积分：")
total = sp.Integral(ring, (r, 0, a))
force = total.transform(r, (a * x, x)).doit().subs({a: radius, p0: peak})
page.show("pressure_sum", F_el, total, force.subs(x, delta))
page.say("which is a power of the overlap times a constant:", "它等于一个常数乘以压缩量的幂：")
stiffness, law = force.as_independent(x)
elastic = page.result("elastic_force", F_el, k * law.subs(x, delta))
page.say("where", "其中")
page.result("stiffness", k, stiffness)
page.say("The contact stiffens as it deepens:", "压缩越深，接触越硬：")
page.show("tangent_stiffness", k_t, elastic.diff(delta))

page.section("Greatest overlap and contact time", "最大压缩量与接触时间")
page.say("The contact stores the work of that force,", "接触区储存弹性力所做的功：")
work = sp.Integral(k * law, (x, 0, delta))
stored = sp.integrate(k * law, x)
page.show("stored_energy", U, work, stored.subs(x, delta))
page.say(
    "Without damping, the relative motion has the Lagrangian", "无阻尼时，相对运动的拉格朗日量为"
)
lagrangian = page.show("lagrangian", LAGRANGIAN, mu * rate**2 / 2 - stored.subs(x, delta))
euler_lagrange(lagrangian, delta).record(page)
page.say(
    "Energy is conserved, and at the greatest overlap the contact holds all of it:",
    "能量守恒；压缩量最大时，相对运动的动能全部转化为势能：",
)
coefficient, power = stored.as_coeff_exponent(x)
greatest = page.result(
    "greatest_overlap", deepest, (mu * v_rel**2 / 2 / coefficient) ** (1 / power)
)
page.say(
    "The energy left gives the speed at each fraction {x} of that depth. Pressing in and "
    "springing back together take",
    "由剩余的动能可得压缩到最大值的 {x} 倍时的速度。压缩和回弹共需",
    x=x,
)
slowness = 1 / sp.sqrt(1 - x**power)
passage = sp.Integral(slowness, (x, 0, 1))
factor = 2 * sp.hyperexpand(passage.doit())
page.show("time_integral", t_c, 2 * deepest / v_rel * passage, factor * deepest / v_rel)
page.say("or, in numbers,", "代入数值得")
page.result("time_in_depth", t_c, sp.N(factor, 5) * deepest / v_rel, approximate=True)
page.say("A slower impact lasts longer:", "碰撞越慢，接触时间越长：")
page.show("contact_time", t_c, sp.N(factor, 8) * greatest / v_rel, approximate=True)

page.section("Damping from the restitution", "由恢复系数确定阻尼")
page.say(
    "Measure the overlap by the stretch {y} of a linear spring {k} that stores the same energy:",
    "用储能相同、刚度为 {k} 的线性弹簧的伸长 {y} 来度量压缩量：",
    y=(y := sp.Symbol("y", positive=True)),
)
stretch = sp.sqrt(2 * stored / k)
page.show("equivalent_stretch", y, stretch.subs(x, delta))
page.say(
    "The elastic force is that of the spring times {slope}. If the damping force is scaled "
    "likewise, the speed "
    "depends on {y} exactly as in a linear contact, and the restitution is the same function of "
    "{zeta} at every speed. So",
    "弹性力等于该弹簧的力乘以 {slope}。若阻尼力也如此，则速度随 {y} 的变化与线性接触完全相同，"
    "恢复系数在任何速度下都是 {zeta} 的同一函数。因此",
    slope=sp.Derivative(y, sp.Symbol("delta")),
    y=y,
)
linear_damping = spring.page["damping_constant"].subs(spring.k, k)
constant, growth = (linear_damping * stretch.diff(x)).as_independent(x)
page.result("damping_constant", c, constant)
page.say("and the whole force, which never pulls, is", "总的接触力不能为拉力，即")
page.result("force", F, sp.Max(0, elastic + c * growth.subs(x, delta) * rate))

page.emit("stiffness", [E, nu, R1, R2], "The k of two balls of one material, in N/m^(3/2).")
page.emit("force", [delta, rate, k, c], "Force between overlapping balls, in N.")
page.emit("elastic_force", [delta, k], "The elastic part of that force, in N.")
page.emit("stored_energy", [delta, k], "Elastic energy of the contact, in J.")
page.emit("tangent_stiffness", [delta, k], "Slope of the elastic force, in N/m.")
page.emit("damping_constant", [zeta, mu, k], "The c that gives a damping ratio.")
page.emit("greatest_overlap", [v_rel, mu, k], "Greatest overlap without damping, in m.")
page.emit("contact_time", [v_rel, mu, k], "Duration of a contact without damping, in s.")
