"""How uneven pulls tilt the drum: by a difference of force, or by one of timing."""

import sympy as sp

from cradle_sym.documents.notation import At, Partial
from cradle_sym.symbolic.calculus import TIME, coordinate, rate, solve_for, truncate
from cradle_sym.symbolic.topic import Topic

from . import drum
from ._turns import AXES, pythagoras, turn
from .drum import I1, L, R, T, n, phi, r, s

page = Topic("Tilting the drum by force or by timing", "用力度或发力时机使鼓倾斜")

page.borrow(drum.page, r, n, L, s, I1, T, phi, anew=True)
page.symbol(R, "radius of the circle of the hands", "各手所在圆周的半径", "m")
T0 = page.symbol("T_0", "holding tension", "托鼓张力", "N")
theta = page.symbol(coordinate("theta"), "tilt", "倾角", "rad")
tau_i = page.symbol(
    sp.Symbol("tau_i", real=True), "tilting torque of one rope", "一根绳使鼓倾斜的力矩", "N m"
)
tau = page.symbol(sp.Symbol("tau", real=True), "that of all the ropes", "各绳的合力矩", "N m")
b = page.symbol("b", "lever of the whole team", "全队的等效力臂", "m")
Omega = page.symbol("Omega", "frequency of rocking", "摇摆的角频率", "rad/s")
more = page.symbol(
    sp.Symbol(r"\Delta T", real=True), "greatest extra tension", "张力的最大增量", "N", "extra"
)
early = page.symbol(
    sp.Symbol(r"\Delta t", real=True), "greatest lead in time", "发力的最大提前量", "s", "lead"
)
t_p = page.symbol("t_p", "length of the pull", "发力的时长", "s")

page.assume(
    "The tilt is small, and at least three players stand evenly spaced.",
    "倾角很小，且至少有三名队员均匀站成一圈。",
)
page.assume(
    "The centre of the drum stays at its rest. It does rise and shift during a real pull, so "
    "this is a first estimate.",
    "鼓心保持在静止位置。实际发力时鼓心会上升并侧移，所以这里得到的是初步估计。",
)
page.assume("Bearings count from the side that is to rise.", "方位角从需要抬高的一侧量起。")

page.section("The torque of the ropes", "绳的力矩")
page.suppose(s < L)
page.suppose(R, drum.page["R"])
tilted, axis = turn(AXES["y"], -theta), -AXES["y"]
knot, reach = tilted * (r * drum.outward), drum.hand - tilted * (r * drum.outward)
exact = T * knot.cross(reach).dot(axis) / sp.sqrt(reach.dot(reach))
page.suppose(tau_i, exact)
page.say(
    "Tilt the drum so that its rim rises at the bearing zero. To first order in {theta}, the rope "
    "at the bearing {phi} has, about the axis of that tilt, the torque",
    "使鼓倾斜，方位角为零处的鼓边升高。精确到 {theta} 的一阶，方位角 {phi} 处的绳对倾斜轴的力矩为",
)
length_squared = pythagoras(truncate(reach.dot(reach), [theta], 1))
length_squared += L**2 - length_squared.subs(theta, 0)
lever = pythagoras(truncate(knot.cross(reach).dot(axis), [theta], 1))
one = sp.expand(truncate(T * lever / sp.sqrt(length_squared), [theta], 1))
one = sp.collect(one, theta, sp.factor)
with page.case(small=[theta], order=1):
    page.show("one_rope", tau_i, one, approximate=True)


def mean_cosine(power: int) -> sp.Expr:
    return sp.integrate(sp.cos(phi) ** power, (phi, 0, 2 * sp.pi)) / (2 * sp.pi)


def round_the_ring(expr: sp.Expr) -> sp.Expr:
    """For three players or more, a sum of cosines and their squares is n times their mean."""
    waves = sp.Poly(sp.expand(expr.subs(sp.sin(phi) ** 2, 1 - sp.cos(phi) ** 2)), sp.cos(phi))
    return sp.expand(n * sum(c * mean_cosine(k) for (k,), c in waves.terms()))


page.say(
    "Let the tension vary round the ring as {uneven}, which is the least uneven way to give a "
    "torque. The cosines sum to zero and their squares to {half}, so to first order",
    "设各绳的张力沿圆周按 {uneven} 分布，这是产生给定力矩时最均匀的分布。"
    "各余弦之和为零，平方和为 {half}，故在一阶近似下",
    uneven=(uneven := T + more * sp.cos(phi)),
    half=n / 2,
)
total = round_the_ring(truncate(one.subs(T, uneven), [theta, more], 1))
five = sum(
    At(tau_i, {phi: 1 + 2 * sp.pi * i / 5, T: At(uneven, {phi: 1 + 2 * sp.pi * i / 5})})
    for i in range(5)
)
with page.case({n: 5, tau: five}, small=[theta, more], order=1) as team:
    page.show("all_ropes", tau, b * more - I1 * Omega**2 * theta, approximate=True)
page.say("with the lever and the frequency", "其中等效力臂和角频率为")
page.define(b, total.coeff(more), name="lever")
page.define(Omega, sp.sqrt(sp.factor(-total.coeff(theta) / I1)), name="rocking_frequency")
page.say(
    "The taut ropes thus act as a spring, and the drum rocks:",
    "可见绷紧的绳相当于弹簧，鼓将来回摇摆：",
)
rocking = I1 * (rate(theta, 2) + Omega**2 * theta)
with team, page.case():
    page.suppose(I1 * rate(theta, 2), tau, fixes=[rate(theta, 2)])
    page.result("rocking", rocking, b * more, approximate=True)

page.section("By force", "用力度调整")
page.say(
    "All start together, from a level drum at rest. After the time {t_p},",
    "开始时鼓水平静止，全体同时发力。经过时间 {t_p}，倾角为",
)
A, B = sp.symbols("A B")


def solution(load: sp.Expr, speed: sp.Expr) -> sp.Expr:
    """The tilt after the pull, from a level drum that turns at `speed`."""
    general = load / (I1 * Omega**2) + A * sp.cos(Omega * TIME) + B * sp.sin(Omega * TIME)
    start = sp.solve([general.subs(TIME, 0), rate(general).subs(TIME, 0) - speed], [A, B])
    return sp.factor(general.subs(start)).subs(TIME, t_p)


def obeys(tilt: sp.Symbol, load: sp.Expr, speed: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    turning = Partial(tilt, t_p)
    law = (I1 * (Partial(turning, t_p) + Omega**2 * tilt), load)
    return [law, (At(tilt, {t_p: 0}), 0), (At(turning, {t_p: 0}), speed)]


by_force, by_timing = sp.symbols("theta_F theta_t")
page.result("tilt_by_force", by_force, solution(b * more, 0), solves=obeys(by_force, b * more, 0))

page.section("By timing", "用发力时机调整")
page.say(
    "Now all pull with the same {T}, but each starts {lead} early. For that short time a player "
    "is ahead of the others by {step}. Their impulses leave the drum turning at",
    "现在各人的张力同为 {T}，但分别提前 {lead} 发力。在这段很短的时间内，该队员比别人多出张力 "
    "{step}。这些冲量使鼓获得角速度",
    lead=early * sp.cos(phi),
    step=T - T0,
)
omega_0 = sp.Symbol("omega_0")
kick = round_the_ring(one.subs(theta, 0).subs(T, T - T0) * early * sp.cos(phi))
kick = sp.factor(kick / page["lever"]) * b / I1
with page.case({n: 5}):
    each = (
        At(early * sp.cos(phi) * At(tau_i, {theta: 0, T: T - T0}), {phi: 2 * sp.pi * i / 5})
        for i in range(5)
    )
    page.suppose(omega_0, sum(each) / I1)
    page.show("kick", omega_0, kick)
page.say("It then rocks freely, and after the time {t_p}", "此后鼓自由摇摆，经过时间 {t_p}，倾角为")
page.result("tilt_by_timing", by_timing, solution(0, kick), solves=obeys(by_timing, 0, kick))
page.say(
    "For a short pull, the two ways give the same tilt if",
    "发力时间很短时，两种方法得到相同倾角的条件是",
)
excess = truncate(page["tilt_by_force"], [t_p], 2) - truncate(page["tilt_by_timing"], [t_p], 1)
with page.case(small=[t_p], order=1):
    page.suppose(by_force / t_p, by_timing / t_p, fixes=[early])
    page.result("same_tilt", early, sp.factor(solve_for(excess, early)), approximate=True)
page.say(
    "After more than half a period of rocking, an early side has become the lower one. Timing "
    "alone can give no tilt where the pull lasts just that half period.",
    "摇摆超过半个周期后，先发力的一侧反而较低。若发力时长恰为半个周期，则只靠时机无法使鼓倾斜。",
)

team_of = [n, T, r, R, L, s, I1]
page.emit("rocking_frequency", team_of, "Angular frequency at which the drum rocks, in rad/s.")
page.emit("tilt_by_force", [more, t_p, *team_of], "Tilt after an uneven pull, in rad.")
page.emit("tilt_by_timing", [early, t_p, T0, *team_of], "Tilt after a staggered start, in rad.")
