"""Hertz's contact of two balls, or a ball and a flat: stiffness, depth, duration and damping."""

import sympy as sp

from cradle_sym.documents.notation import At, OrderedSum, Partial
from cradle_sym.symbolic.lagrange import LAGRANGIAN, euler_lagrange
from cradle_sym.symbolic.topic import Topic

from . import collision, spring
from .collision import mu
from .spring import F, F_el, U, deepest, delta, k_t, kinetic, rate, t_c, v_rel, zeta

page = Topic("Hertz contact", "赫兹接触")

page.borrow(collision.page, mu)
page.borrow(
    spring.page, v_rel, delta, rate, F, F_el, k_t, LAGRANGIAN, U, deepest, t_c, zeta, anew=True
)
R1 = page.symbol("R1", "radius of the left ball", "左球的半径", "m")
R2 = page.symbol("R2", "radius of the right ball", "右球的半径", "m")
E1 = page.symbol("E1", "Young's modulus of the left ball", "左球的杨氏模量", "Pa")
E2 = page.symbol("E2", "Young's modulus of the right ball", "右球的杨氏模量", "Pa")
nu1, nu2, nu = sp.symbols("nu1 nu2 nu", real=True)
page.symbol(nu1, "Poisson's ratio of the left ball", "左球的泊松比")
page.symbol(nu2, "Poisson's ratio of the right ball", "右球的泊松比")
E = page.symbol("E", "Young's modulus, where both have one material", "材料相同时的杨氏模量", "Pa")
page.symbol(nu, "Poisson's ratio, where both have one material", "材料相同时的泊松比")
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
P, s, x, psi = sp.symbols("P s x psi", positive=True)

page.assume(
    "The balls are smooth, and each is of one isotropic, elastic material. "
    "The contact is small beside them.",
    "两球表面光滑，各由均匀、各向同性的线弹性材料制成，接触区远小于球的尺寸。",
)
page.assume(
    "The impact is slow beside sound in the balls, so their shape is in equilibrium throughout.",
    "碰撞远慢于球内的声波传播，因此变形始终处于平衡状态。",
)

page.suppose(sp.And(nu1**2 < 1, nu2**2 < 1))

page.section("Stiffness from the materials", "由材料确定刚度")
page.say(
    "At a distance {r} from the line of centres, two touching spheres are apart by",
    "在距连心线 {r} 处，两个相切球面的间距为",
)
opening = OrderedSum(*(OrderedSum(R, -sp.sqrt(R**2 - r**2)) for R in (R1, R2)))
page.given("opening", h, opening)
page.say("Near the line of centres that is", "在连心线附近，上式近似为")
with page.case(small=[r], order=2):
    page.show("near_opening", h, r**2 / (2 * R_eff), approximate=True)
page.say("with the effective radius", "其中等效半径")
curvature = sp.Add(*(R - sp.sqrt(R**2 - r**2) for R in (R1, R2))).diff(r, 2).subs(r, 0)
page.define(R_eff, sp.factor(1 / curvature))
page.say(
    "By Boussinesq's solution, a point load {P} dents each surface. At a distance {s} from it, "
    "the two dents add up to",
    "根据布辛涅斯克解，集中力 {P} 使两个表面都下陷。在距它 {s} 处，总下陷量为",
    s=s,
    P=P,
)
compliances = [(1 - nu_i**2) / E_i for nu_i, E_i in ((nu1, E1), (nu2, E2))]
both = P / (sp.pi * E_eff * s)
page.given("point_dent", w, OrderedSum(*(one * P / (sp.pi * s) for one in compliances)), both)
page.say("with the effective modulus", "其中等效模量")
page.define(E_eff, 1 / sum(compliances))
page.say("Hertz's pressure over the circle of contact is", "赫兹给出的接触压强分布为")
pressure = page.given("pressure", p, p0 * sp.sqrt(1 - r**2 / a**2))
page.say("Its dent at the centre is the overlap,", "它在圆心处造成的下陷就是压缩量：")
with page.case():
    ring = 2 * sp.pi * r * pressure
    page.suppose(delta, sp.Integral(At(w, {P: 2 * sp.pi * r * p, s: r}), (r, 0, a)))
    at_centre = sp.Integral(both.subs({P: ring, s: r}), (r, 0, a))
    centre = page.show("centre_dent", delta, at_centre, at_centre.transform(r, (a * x, x)).doit())
    page.say(
        "At the rim the dent is smaller by the opening there. Sum it along each chord from a "
        "point of the rim, at an angle {psi} to the diameter:",
        "在接触圆边缘，下陷量比圆心处少一个初始间距。"
        "从边缘一点出发，沿与直径成 {psi} 角的各弦求和：",
        psi=psi,
    )
    half, u = sp.Dummy(positive=True), sp.Dummy(real=True)  # s = half (1 + u) along a chord
    on_chord = pressure.subs(r**2, a**2 + s**2 - 2 * half * s).subs(s, half * (1 + u))
    height = on_chord.subs(u, 0).simplify()
    along = half * height * sp.integrate(sp.sqrt(sp.cancel(on_chord**2 / height**2)), (u, -1, 1))
    fan = (psi, -sp.pi / 2, sp.pi / 2)
    at_rim = sp.Integral(both.subs(P, s * along.subs(half, a * sp.cos(psi))), fan)
    from_centre = sp.sqrt((a - s * sp.cos(psi)) ** 2 + (s * sp.sin(psi)) ** 2)
    chords = sp.Integral(At(w, {P: s * At(p, {r: from_centre})}), (s, 0, 2 * a * sp.cos(psi)), fan)
    page.confirm("chords", at_rim, chords)
    page.given("rim_dent", delta - a**2 / (2 * R_eff), at_rim, rim := at_rim.doit(), fixes=[p0])
    page.say(
        "These two conditions fix the circle and the pressure:", "由这两个条件可确定接触圆和压强："
    )
    ((radius, peak),) = sp.solve([x - centre, x - a**2 / (2 * R_eff) - rim], [a, p0])
    page.show("contact_radius", a, radius.subs(x, delta))
    page.show("peak_pressure", p0, peak.subs(x, delta))
    page.say("The force is the sum of the pressure,", "弹性力是压强的积分：")
    total = sp.Integral(ring, (r, 0, a))
    force = total.transform(r, (a * x, x)).doit().subs({a: radius, p0: peak})
    page.suppose(F_el, sp.Integral(2 * sp.pi * r * p, (r, 0, a)))
    page.show("pressure_sum", F_el, total, force.subs(x, delta))
    page.say("which is a power of the overlap times a constant:", "它等于一个常数乘以压缩量的幂：")
    stiffness, law = force.as_independent(x)
    elastic = page.given("elastic_force", F_el, k * law.subs(x, delta), boxed=True, fixes=[k])
    page.say("where", "其中")
    page.result("stiffness", k, stiffness)

page.section("Two materials, one material, and a flat", "两种材料、同种材料以及球与平面")
stiff = page.case({k: stiffness})
page.say("Written out, the stiffness of two balls is", "代入两个等效量，两球的刚度为")
with stiff:
    page.show("two_materials", k, stiffness.subs({x: page[x.name] for x in (E_eff, R_eff)}))
page.say("Two balls of one material have", "两球材料相同时，")
alike = {E1: E, E2: E, nu1: nu, nu2: nu}
with stiff, page.case(alike):
    page.result("one_material", k, stiffness.subs(E_eff, page["E_eff"].subs(alike)))
page.say(
    "A flat is a ball whose radius {R2} grows without bound. Against a flat of any material,",
    "平面可看作半径 {R2} 趋于无穷的球。对任意材料的平面，",
)
flatness = sp.Dummy("flatness", positive=True)
on_flat = stiffness.subs(R_eff, sp.limit(page["R_eff"], R2, sp.oo))
with stiff, page.case({R2: 1 / flatness}, small=[flatness]):
    page.result("stiffness_on_flat", k, on_flat)
page.say(
    "If the flat is rigid as well, only the ball gives way:", "若平面还是刚性的，则只有球发生变形："
)
with stiff, page.case({R2: 1 / flatness, E2: 1 / flatness}, small=[flatness]):
    page.show("stiffness_on_rigid_flat", k, on_flat.subs(E_eff, page["E_eff"].subs(E2, sp.oo)))
page.say(
    "A fixed flat does not recoil, so {mu} is then the mass of the ball.",
    "固定的平面不会后退，此时 {mu} 就是球的质量。",
)

page.section("Greatest overlap and contact time", "最大压缩量与接触时间")
with page.case({F_el: elastic}):
    page.suppose(delta > 0)
    page.say("The contact stiffens as it deepens:", "压缩越深，接触越硬：")
    page.given("tangent_stiffness", k_t, Partial(F_el, delta), elastic.diff(delta))
    page.suppose(U, sp.Integral(At(F_el, {delta: x}), (x, 0, delta)))
    page.say("The contact stores the work of its force,", "接触区储存弹性力所做的功：")
    work = sp.Integral(k * law, (x, 0, delta))
    stored = sp.integrate(k * law, x)
    page.show("stored_energy", U, work, stored.subs(x, delta))
    page.say(
        "Without damping, the relative motion has the Lagrangian",
        "无阻尼时，相对运动的拉格朗日量为",
    )
    page.suppose(LAGRANGIAN, kinetic - U)
    lagrangian = page.show("lagrangian", LAGRANGIAN, kinetic - stored.subs(x, delta))
    euler_lagrange(lagrangian, delta).record(page)
    page.say(
        "Energy is conserved, and at the greatest overlap the contact holds all of it:",
        "能量守恒；压缩量最大时，相对运动的动能全部转化为势能：",
    )
    coefficient, power = stored.as_coeff_exponent(x)
    brought = At(kinetic, {rate: v_rel})
    greatest = (mu * v_rel**2 / 2 / coefficient) ** (1 / power)
    page.result("greatest_overlap", deepest, greatest, solves=[(At(U, {delta: deepest}), brought)])
    page.say(
        "The energy left gives the speed at each fraction {x} of that depth. Pressing in and "
        "springing back together take",
        "由剩余的动能可得压缩到最大值的 {x} 倍时的速度。压缩和回弹共需",
        x=x,
    )
    slowness = 1 / sp.sqrt(1 - x**power)
    passage = sp.Integral(slowness, (x, 0, 1))
    factor = 2 * sp.hyperexpand(passage.doit())
    page.suppose(t_c, 2 * sp.Integral(1 / sp.sqrt(2 * (brought - stored) / mu), (x, 0, deepest)))
    page.show("time_integral", t_c, 2 * deepest / v_rel * passage, factor * deepest / v_rel)
    page.say("or, in numbers,", "代入数值得")
    page.result("time_in_depth", t_c, sp.N(factor, 5) * deepest / v_rel, approximate=True)
    page.say("A slower impact lasts longer:", "碰撞越慢，接触时间越长：")
    page.show("contact_time", t_c, sp.N(factor, 8) * greatest / v_rel, approximate=True)

    page.section("Damping from the restitution", "由恢复系数确定阻尼")
    page.say(
        "Measure the overlap by the stretch {y} of a linear spring {k} that stores the same "
        "energy:",
        "用储能相同、刚度为 {k} 的线性弹簧的伸长 {y} 来度量压缩量：",
        y=(y := sp.Symbol("y", positive=True)),
    )
    stretch = sp.sqrt(2 * stored / k)
    page.show("equivalent_stretch", y, stretch.subs(x, delta), solves=[(k * y**2 / 2, U)])
    page.say(
        "The elastic force is that of the spring times {slope}. If the damping force is scaled "
        "likewise, the speed "
        "depends on {y} exactly as in a linear contact, and the restitution is the same function "
        "of {zeta} at every speed. So",
        "弹性力等于该弹簧的力乘以 {slope}。若阻尼力也乘以同一因子，"
        "则速度随 {y} 的变化与线性接触完全相同，"
        "恢复系数在任何速度下都是 {zeta} 的同一函数。因此",
        slope=sp.Derivative(y, sp.Symbol("delta")),
        y=y,
    )
    linear_damping = spring.page["damping_constant"].subs(spring.k, k)
    constant, growth = (linear_damping * stretch.diff(x)).as_independent(x)
    scaled = sp.Max(0, (k * y + linear_damping * rate) * Partial(y, delta))
    page.suppose(F, scaled)
    page.result(
        "damping_constant",
        c,
        constant,
        solves=[(c, At(linear_damping * Partial(y, delta), {delta: 1}))],
    )
    page.say("and the whole force, which never pulls, is", "总的接触力不能为拉力，即")
    page.result("force", F, sp.Max(0, elastic + c * growth.subs(x, delta) * rate))

page.emit("two_materials", [E1, nu1, R1, E2, nu2, R2], "The k of two balls, in N/m^(3/2).")
page.emit("stiffness_on_flat", [E1, nu1, R1, E2, nu2], "The k of a ball on a flat, in N/m^(3/2).")
page.emit("force", [delta, rate, k, c], "Force between overlapping balls, in N.")
page.emit("elastic_force", [delta, k], "The elastic part of that force, in N.")
page.emit("stored_energy", [delta, k], "Elastic energy of the contact, in J.")
page.emit("tangent_stiffness", [delta, k], "Slope of the elastic force, in N/m.")
page.emit("damping_constant", [zeta, mu, k], "The c that gives a damping ratio.")
page.emit("greatest_overlap", [v_rel, mu, k], "Greatest overlap without damping, in m.")
page.emit("contact_time", [v_rel, mu, k], "Duration of a contact without damping, in s.")
page.abbreviations |= alike
page.emit("stiffness", [E, nu, R1, R2], "The k of two balls of one material, in N/m^(3/2).")
