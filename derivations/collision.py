"""The collision of two balls: its matrix, the energy lost and the energy handed on."""

import sympy as sp

from cradle_sym.documents.notation import At, Partial, Product
from cradle_sym.symbolic.topic import Topic

from . import _diagrams

page = Topic("The collision of two balls", "两球的碰撞")

m1 = page.symbol("m1", "mass of the left ball", "左球的质量", "kg")
m2 = page.symbol("m2", "mass of the right ball", "右球的质量", "kg")
e = page.symbol("e", "coefficient of restitution", "恢复系数")
v1, v2, w1, w2, v_rel = sp.symbols("v1 v2 v1' v2' v_rel", real=True)
page.symbol(v1, "velocity of the left ball before", "左球碰前的速度", "m/s")
page.symbol(v2, "velocity of the right ball before", "右球碰前的速度", "m/s")
page.symbol(w1, "velocity of the left ball after", "左球碰后的速度", "m/s")
page.symbol(w2, "velocity of the right ball after", "右球碰后的速度", "m/s")
page.symbol(v_rel, "speed of approach", "接近速度", "m/s")
C = page.symbol("C", "collision matrix", "碰撞矩阵")
mu = page.symbol("mu", "reduced mass", "约化质量", "kg")
loss = page.symbol(r"\Delta E", "kinetic energy lost", "损失的动能", "J")
r = page.symbol("r", "ratio of the masses", "质量比")
eta = page.symbol("eta", "share of the energy handed on", "能量传递比")

page.assume(
    "The balls meet head on; velocities are positive to the right.", "两球正碰，速度以向右为正。"
)
page.assume(
    "The impact is so short that no outside force changes the momentum during it. "
    "In a cradle that holds at the bottom of the swing.",
    "碰撞时间极短，其间外力不改变动量。在牛顿摆中，这一点在最低点成立。",
)
page.assume("{e} lies between 0 and 1, whatever the speed.", "{e} 介于 0 和 1 之间，与速度无关。")

page.section("The collision matrix", "碰撞矩阵")
page.figure(
    _diagrams.collision((m1, m2), (v1, v2), (w1, w2)),
    "The balls just before and just after they collide.",
    "碰撞前后瞬间的两球。",
)
page.say("Momentum is conserved,", "动量守恒：")
momentum = sp.Eq(m1 * w1 + m2 * w2, m1 * v1 + m2 * v2)
page.given("momentum", *momentum.args, fixes=[w1, w2])
page.say(
    "and by Newton's law the balls part at {e} times their speed of approach:",
    "根据牛顿碰撞定律，分离速度是接近速度的 {e} 倍：",
)
restitution = sp.Eq(w2 - w1, e * (v1 - v2))
page.given("restitution", *restitution.args, fixes=[w1, w2])
page.say("Solving the two equations gives", "联立求解，得到")
solution = sp.solve([momentum, restitution], [w1, w2])
before, after = sp.Matrix([v1, v2]), sp.Matrix([solution[w1], solution[w2]])
matrix = after.jacobian(before).applyfunc(sp.factor)
for name, w, row in (("left_after", w1, matrix[0, :]), ("right_after", w2, matrix[1, :])):
    page.show(name, w, sp.together(row.dot(before)))
page.say("Both are linear in the velocities before, so", "二者都是碰前速度的线性函数，因此")
page.suppose(C, sp.Matrix([[Partial(w, v) for v in (v1, v2)] for w in (w1, w2)]))
page.show("collision_map", sp.Matrix([w1, w2]), Product(C, before.as_immutable()))
page.result("collision_matrix", C, matrix)
page.say(
    "Of two equal balls the striker never rebounds, and for {elastic} they swap velocities:",
    "两球质量相等时，入射球不会反弹；当 {elastic} 时两球交换速度：",
    elastic=sp.Eq(e, 1),
)
C_equal = sp.Symbol("C_equal")
with page.case({m2: m1, C_equal: C}):
    equal = page.show("equal_masses", C_equal, matrix.subs(m2, m1).applyfunc(sp.factor))

page.section("The energy lost", "能量损失")
page.say("Subtract the kinetic energy after from that before:", "用碰前的动能减去碰后的动能：")
difference = m1 * (v1**2 - w1**2) / 2 + m2 * (v2**2 - w2**2) / 2
lost = page.given("energy_difference", loss, difference, sp.factor(difference.subs(solution)))
page.say("The velocities and the masses enter only through", "速度和质量只通过下面两个量出现：")
page.define(v_rel, v1 - v2)
lost = lost.subs(v1, v2 + v_rel)
reduced = page.define(mu, lost.subs(e, 0).diff(v_rel, 2), name="reduced_mass")
page.say("In terms of these,", "于是")
fraction = sp.expand(sp.cancel(lost / lost.subs(e, 0)))
page.result("energy_loss", loss, sp.Mul(lost.subs(e, 0) / reduced, mu, fraction))
page.say(
    "The loss is the fraction {fraction} of the kinetic energy of the relative motion.",
    "损失的能量占相对运动动能的比例为 {fraction}。",
    fraction=fraction,
)

page.section("The energy handed on", "能量传递")
page.say("Let the right ball be at rest, and write", "设右球原来静止，并记")
with page.case({v2: 0}):
    page.define(r, m2 / m1, fixes=[m2])
    page.say("Its share of the striker's kinetic energy is", "它获得的动能占入射球动能的比例为")
    share = m2 * w2**2 / (m1 * v1**2)
    ratio = sp.factor(share.subs(solution).subs(v2, 0).subs(m2, r * m1))
    page.given("transfer_ratio", eta, share, ratio, boxed=True)
    page.say(
        "It vanishes for very light and very heavy targets. Its slope",
        "靶球极轻或极重时它都趋于零。其导数",
    )
    slope = page.show("transfer_slope", Partial(eta, r), sp.factor(ratio.diff(r)))
    page.say("changes sign once, so the share is greatest at", "只变号一次，因此最大值位于")
    (best,) = sp.solve(slope, r)
    r_best, eta_max = sp.symbols("r_best eta_max")
    page.show(
        "best_mass_ratio", r_best, best, solves=[(At(Partial(eta, r), {r: r_best}), 0), r_best > 0]
    )
    page.say("where it reaches", "其最大值为")
    page.suppose(eta_max, At(eta, {r: r_best}))
    page.result("max_transfer_ratio", eta_max, ratio.subs(r, best))
page.say(
    "Only equal masses with {elastic} hand on all of the energy.",
    "只有质量相等且 {elastic} 时，能量才会全部传递。",
    elastic=sp.Eq(e, 1),
)

page.emit("collision_matrix", [m1, m2, e], "The 2x2 matrix from velocities before to after.")
page.emit("reduced_mass", [m1, m2], "Reduced mass, in kg.")
page.emit("energy_loss", [m1, m2, e, v_rel], "Kinetic energy lost in the collision, in J.")
page.emit("transfer_ratio", [m1, m2, e], "Share of the striker's energy that a ball at rest gets.")
page.emit("best_mass_ratio", [e], "The ratio m2/m1 at which the transfer ratio is greatest.")
page.emit("max_transfer_ratio", [e], "The greatest transfer ratio over all masses.")
