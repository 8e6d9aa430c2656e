"""A linear spring between two balls, and the damping that gives them a chosen restitution."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

from cradle_sym.documents.notation import At, Partial
from cradle_sym.symbolic.calculus import solve_for
from cradle_sym.symbolic.lagrange import LAGRANGIAN, euler_lagrange
from cradle_sym.symbolic.topic import Topic

from . import collision
from .collision import e, mu

t = dynamicsymbols._t
page = Topic("Contact through a spring", "弹簧接触")

page.borrow(collision.page, mu, e)
v_rel = page.symbol("v_rel", "speed of approach", "接近速度", "m/s")
delta = page.symbol(dynamicsymbols("delta"), "overlap of the balls", "两球的压缩量", "m")
rate = page.symbol(delta.diff(t), "rate of the overlap", "压缩速率", "m/s", name="rate")
k = page.symbol("k", "stiffness", "刚度", "N/m")
c = page.symbol("c", "damping constant", "阻尼系数", "N s/m")
F = page.symbol("F", "contact force", "接触力", "N")
F_el = page.symbol("F_el", "elastic part of the force", "弹性力", "N")
k_t = page.symbol("k_t", "slope of the elastic force", "切线刚度", "N/m")
page.symbol(LAGRANGIAN, "Lagrangian of the relative motion", "相对运动的拉格朗日量", "J")
U = page.symbol("U", "stored energy", "弹性势能", "J")
deepest = page.symbol("delta_max", "greatest overlap", "最大压缩量", "m")
t_c = page.symbol("t_c", "duration of the contact", "接触时间", "s")
omega = page.symbol("omega_c", "frequency of the contact", "接触的固有角频率", "rad/s")
zeta = page.symbol("zeta", "damping ratio", "阻尼比")
phi = page.symbol("phi", "angle whose cosine is the damping ratio", "余弦为阻尼比的角", "rad")

page.assume("Only the contact force acts while the balls overlap.", "接触期间只考虑接触力。")
page.assume("The contact can push but never pull.", "接触面只能承受压力，不能承受拉力。")

page.suppose(delta > 0)

page.section("Without damping", "无阻尼情形")
page.say("The elastic force is proportional to the overlap,", "弹性力与压缩量成正比：")
elastic = page.given("elastic_force", F_el, k * delta)
page.say("so its slope is constant:", "因此其斜率为常数：")
page.given("tangent_stiffness", k_t, Partial(F_el, delta), elastic.diff(delta))
page.say("The work done against it is stored:", "克服弹性力所做的功储存为势能：")
x = sp.Symbol("x", positive=True)
work = sp.Integral(elastic.subs(delta, x), (x, 0, delta))
page.suppose(U, sp.Integral(At(F_el, {delta: x}), (x, 0, delta)))
stored = page.show("stored_energy", U, work, work.doit())
page.say("The relative motion has the Lagrangian", "相对运动的拉格朗日量为")
kinetic = mu * rate**2 / 2
page.suppose(LAGRANGIAN, kinetic - U)
lagrangian = page.show("lagrangian", LAGRANGIAN, kinetic - stored)
with page.case():
    euler_lagrange(lagrangian, delta).record(page)
    page.confirm("harmonic", delta.diff(t, 2), -(omega**2) * delta)
page.say(
    "At the greatest overlap the contact holds all the energy of the relative motion, so",
    "压缩量最大时，相对运动的动能全部转化为势能，因此",
)
(greatest,) = sp.solve(stored.subs(delta, deepest) - mu * v_rel**2 / 2, deepest)
brought = At(kinetic, {rate: v_rel})
all_stored = [
    (At(U, {delta: deepest}), brought),
]
page.result("greatest_overlap", deepest, greatest, solves=all_stored)
page.say("The overlap is a harmonic motion of frequency", "压缩量作简谐振动，角频率为")
frequency = page.given("frequency", omega, sp.sqrt(elastic.diff(delta) / mu))
page.say("and the contact lasts half a period, at any speed:", "接触持续半个周期，与速度无关：")
in_and_out = 2 * sp.Integral(1 / sp.sqrt(2 * (brought - At(U, {delta: x})) / mu), (x, 0, deepest))
page.suppose(t_c, in_and_out)
page.result("contact_time", t_c, sp.pi / frequency)

page.section("Damping from the restitution", "由恢复系数确定阻尼")
page.say("Add a damping force, and never let the sum pull:", "加入阻尼力，且合力不得为拉力：")
damping = c * rate
pushes = sp.Gt(F, 0, evaluate=False)
page.given("force", F, sp.Max(0, elastic + damping), boxed=True)
page.say("While it pushes, the relative motion obeys", "合力为压力时，相对运动满足")
motion = mu * delta.diff(t, 2) + elastic + damping
with page.case():
    page.suppose(mu * delta.diff(t, 2), -F, fixes=[delta.diff(t, 2)])
    page.suppose(pushes)
    page.show("motion", motion, 0)
page.say("The damping ratio is {c} over its critical value:", "阻尼比是 {c} 与临界阻尼之比：")
root = sp.Dummy()
characteristic = motion.subs(delta, sp.exp(root * t)).doit().subs(t, 0)
(critical,) = sp.solve(sp.discriminant(characteristic, root), c)
double_root = (At(sp.discriminant(characteristic, root), {c: c / zeta}), 0)
constant = page.result("damping_constant", c, zeta * critical, solves=[double_root])
page.say(
    "With {angle}, the solution that starts from no overlap at the speed {v_rel} is",
    "令 {angle}，则初始压缩量为零、初速度为 {v_rel} 的解为",
    angle=sp.Eq(zeta, sp.cos(phi)),
)
phase = omega * sp.sin(phi) * t
shape = sp.exp(-omega * sp.cos(phi) * t) * sp.sin(phase)
starts = [(At(delta, {t: 0}), 0), (At(rate, {t: 0}), v_rel)]
overlap = v_rel * shape / shape.diff(t).subs(t, 0)
with page.case({zeta: sp.cos(phi)}):
    page.suppose(sp.cos(phi) > 0)
    page.show("overlap", delta, overlap, solves=[(motion, 0), *starts])
    page.say("and the force along it is", "相应的接触力为")
    pushing = sp.sin(2 * phi - phase)
    amplitude = sp.cancel(sp.expand_trig(-mu * overlap.diff(t, 2)) / sp.expand_trig(pushing))
    amplitude = sp.simplify(amplitude)
    with page.case():
        page.suppose(pushes)
        page.show("force_in_time", F, amplitude * sp.sin(2 * phi - phase, evaluate=False))
    page.say(
        "The force vanishes before the overlap does. The balls keep the speed that they have at",
        "接触力先于压缩量减小到零，此后两球保持该时刻的速度：",
    )
    t_end, e_pull = sp.symbols("t_end e_pull")
    half_period = sp.pi * t / phase
    first_zero = [(At(elastic + damping, {t: t_end}), 0), t_end > 0, t_end < half_period]
    end = page.show("force_ends", t_end, solve_for(2 * phi - phase, t), solves=first_zero)
    page.suppose(e, -At(rate, {t: t_end}) / v_rel)
    page.say("That speed, over {v_rel}, is the restitution:", "该速度与 {v_rel} 之比即恢复系数：")
    in_angle = sp.factor(sp.expand_trig(-overlap.diff(t).subs(t, end) / v_rel))
    in_angle = sp.powsimp(sp.expand(in_angle.subs(sp.sin(phi) ** 2, 1 - sp.cos(phi) ** 2)))
    page.result("underdamped_restitution", e, in_angle, in_angle.subs(phi, sp.acos(zeta)))
    page.say("Above critical damping the angle is imaginary, and", "超过临界阻尼时该角为虚数，于是")
    beyond = in_angle.subs(phi, sp.I * x).subs(sp.sinh(x), sp.sqrt(sp.cosh(x) ** 2 - 1))
    beyond = beyond.subs(x, sp.acosh(zeta))
    with page.case({phi: sp.I * x}):
        page.result("overdamped_restitution", e, beyond)
    page.say(
        "The restitution falls steadily as {zeta} grows, so each {e} has one {zeta}. A contact "
        "that could pull would last until the overlap ends, and give instead the often quoted",
        "恢复系数随 {zeta} 单调减小，因此每个 {e} 对应唯一的 {zeta}。"
        "若允许接触面承受拉力，接触将持续到压缩量为零，才会得到常见的公式",
    )
    quoted = (-overlap.diff(t) / v_rel).subs(t, half_period).subs(phi, sp.acos(zeta))
    page.suppose(e_pull, -At(rate, {t: half_period}) / v_rel)
    page.show("pulling_restitution", e_pull, quoted)

page.emit("force", [delta, rate, k, c], "Force between overlapping balls, in N.")
page.emit("elastic_force", [delta, k], "The elastic part of that force, in N.")
page.emit("stored_energy", [delta, k], "Elastic energy of the contact, in J.")
page.emit("tangent_stiffness", [delta, k], "Slope of the elastic force, in N/m.")
page.emit("damping_constant", [zeta, mu, k], "The c that gives a damping ratio.")
page.emit("greatest_overlap", [v_rel, mu, k], "Greatest overlap without damping, in m.")
page.emit("contact_time", [v_rel, mu, k], "Duration of a contact without damping, in s.")
page.emit("underdamped_restitution", [zeta], "Restitution for a damping ratio below 1.")
page.emit("overdamped_restitution", [zeta], "Restitution for a damping ratio above 1.")
