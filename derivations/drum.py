"""The concentric drum: its ropes, its inertia, the ball on its head, and steady play."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import (
    At,
    CrossProduct,
    DotProduct,
    Dotted,
    OrderedSum,
    Partial,
    Product,
    Rate,
    Transposed,
)
from cradle_sym.symbolic.calculus import TIME, rate, solve_for
from cradle_sym.symbolic.topic import Topic

from . import _body_diagrams, collision, rigid_motion
from ._generic import any_turn, any_vector, spin_of
from ._turns import AXES, bold, pythagoras, turn

page = Topic("The concentric drum", "同心鼓")
components: dict[sp.Symbol, tuple[str, str, str]] = {}


def vector(letter: str, en: str, zh: str, unit: str, entries: Any = None) -> tuple[Any, Any]:
    """One row in the table of symbols, and three components."""
    symbol = bold(f"\\{letter}" if len(letter) > 1 else letter)
    page.symbol(symbol, en, zh, unit, f"{letter}_vector")
    parts = sp.Matrix(entries or sp.symbols(f"{letter}_x:z", real=True))
    for axis, part in zip("xyz", parts, strict=True):
        components[part] = (f"{en}, along {axis}", zh, unit)
    page.suppose(symbol, parts)
    return symbol, parts


page.borrow(collision.page, collision.e)
e = collision.e
M = page.symbol("M", "mass of the drum", "鼓的质量", "kg")
r = page.symbol("r", "radius of the drum", "鼓的半径", "m")
h = page.symbol("h", "height of the drum", "鼓身高度", "m")
n = page.symbol("n", "number of players", "队员人数")
L = page.symbol("L", "length of a rope at rest", "静止时的绳长", "m")
s = page.symbol("s", "depth of the resting drum below the hands", "静止时鼓低于手的距离", "m")
g = page.symbol("g", "acceleration of free fall", "重力加速度", "m/s²")
phi = page.symbol(sp.Symbol("phi", real=True), "bearing of a player", "队员的方位角", "rad")
T = page.symbol("T", "tension of a rope", "绳的张力", "N")
m = page.symbol("m", "mass of the ball", "球的质量", "kg")
H = page.symbol("H", "height of the ball's flight", "球的弹起高度", "m")
u = page.symbol("u", "vertical speed of the ball at the drum", "球在鼓面处的竖直速率", "m/s")
V = page.symbol("V", "speed of the drum before the strike", "碰前鼓的速度", "m/s")
V_after = page.symbol(
    sp.Symbol("V'", real=True), "its speed after the strike", "碰后鼓的速度", "m/s", "V_after"
)
u_after = page.symbol("u'", "speed of the ball after the strike", "碰后球的速率", "m/s", "u_after")
alpha = page.symbol("alpha", "angle of a stray ball from the vertical", "球的偏斜角", "rad")
z = page.symbol(sp.Symbol("z", real=True), "height", "竖直坐标", "m")
I1 = page.symbol("I_1", "moment of inertia about a diameter", "绕直径的转动惯量", "kg m²")
I3 = page.symbol("I_3", "moment of inertia about the axis", "绕鼓轴的转动惯量", "kg m²")
v_bold, v = vector("v", "velocity of the drum's centre", "鼓心的速度", "m/s")
omega_bold, omega = vector(
    "omega", "angular velocity of the drum", "鼓的角速度", "rad/s", list(rigid_motion.w)
)
p_bold, p = vector("p", "from the drum's centre to a hand", "鼓心到手的矢量", "m")
F_bold, F = vector("F", "force of the ropes", "绳的拉力", "N")
tau_bold, tau = vector("tau", "torque of the ropes", "绳的力矩", "N m")
k_bold, k = vector("k", "the drum's axis, in the world", "鼓轴在固定系中的方向", "")
d_bold, d = vector("d", "from the drum's centre to the ball", "鼓心到球的矢量", "m")
w_bold, w = vector("w", "velocity of the ball less that of the centre", "球相对于鼓心的速度", "m/s")

page.assume(
    "The drum is a rigid, thin cylindrical shell. Its two heads have no mass.",
    "鼓是刚性的薄壁圆筒，两个鼓面的质量不计。",
)
page.assume(
    "The players stand evenly spaced, the first on the x axis and the others anticlockwise. "
    "The z axis points up, from the centre of the resting drum.",
    "队员均匀站成一圈，第 1 人在 x 轴上，其余按逆时针排列。z 轴向上，原点为静止时的鼓心。",
)
page.assume(
    "Each rope is light and straight, and meets the rim level with the centre of mass. "
    "The hands stay where they are and draw the rope in at a given tension.",
    "绳轻而直，系在与质心等高的鼓身上。手的位置不动，以给定的张力收放绳子。",
)
page.assume(
    "A player who is not pulling holds the tension that carries the drum.",
    "未发力的队员保持恰能托住鼓的张力。",
)
page.assume(
    "The ball is a point. It strikes the flat head in an instant, without friction, and with the "
    "restitution {e}. The air has no effect.",
    "球视为质点，与平整的鼓面瞬间碰撞，没有摩擦，恢复系数为 {e}。不计空气阻力。",
)

page.section("The inertia of the shell", "鼓的转动惯量")
page.say(
    "The mass is spread evenly over the wall. About a diameter and about the axis,",
    "质量均匀分布在筒壁上。绕直径和绕鼓轴的转动惯量分别为",
)
outward = sp.Matrix([sp.cos(phi), sp.sin(phi), 0])
on_wall = r * outward + z * AXES["z"]


def over_wall(per_mass: Any) -> Any:
    return M / (2 * sp.pi * h) * sp.Integral(per_mass, (phi, 0, 2 * sp.pi), (z, -h / 2, h / 2))


for name, symbol, axis in (("inertia_across", I1, AXES["x"]), ("inertia_along", I3, AXES["z"])):
    arm = axis.cross(on_wall)
    moment = over_wall(pythagoras(arm.dot(arm)))
    page.suppose(symbol, over_wall(DotProduct(on_wall, on_wall) - DotProduct(axis, on_wall) ** 2))
    page.result(name, symbol, moment, sp.collect(sp.expand(moment.doit()), M))

page.section("The ropes", "绳的拉力")
R, ell = sp.Symbol("R", positive=True), sp.Symbol(r"\ell", positive=True)
page.figure(
    _body_diagrams.drum(r, h, L, s, R, T, M * g),
    "The drum at rest, with the ropes of two opposite players. Not to scale.",
    "静止的鼓与相对两名队员的绳（未按比例）。",
)
page.say(
    "A rope spans the depth {s} and the way from the rim to the circle of the hands,",
    "绳长是直角三角形的斜边，两条直角边分别为深度 {s} 和鼓边到各手所在圆周的水平距离：",
)
page.suppose(R, r + sp.Symbol("any_reach", positive=True))
page.given("rope_span", L**2, OrderedSum((R - r) ** 2, s**2), fixes=[L])
page.say("so that circle has the radius", "所以该圆的半径为")
page.define(
    R, max(sp.solve((R - r) ** 2 + s**2 - L**2, R), key=lambda x: x.subs({r: 0, s: 0, L: 1}))
)
page.say(
    "A hand's place in the world, and the distance between neighbours, are",
    "手在固定系中的位置以及相邻两人的距离为",
)
hand, h_bold, D = R * outward + s * AXES["z"], bold("h"), sp.Symbol("D")
page.given("hand", h_bold, tuple(hand))
chord = hand.subs(phi, sp.pi / n) - hand.subs(phi, -sp.pi / n)
with page.case(
    {D: sp.Abs(OrderedSum(At(h_bold, {phi: phi + 2 * sp.pi / n}), -h_bold), evaluate=False)}
):
    page.suppose(n > 1)
    page.show("spacing", D, chord.dot(AXES["y"]))
page.say(
    "From here on, components are along the drum's own axes. A rope is tied at {a}, with",
    "以下各分量均取在鼓的随体坐标系中。绳的系点 {a} 的坐标为",
    a=(a_bold := bold("a")),
)
knot = sp.Matrix(sp.symbols("a_x a_y", real=True) + (0,))
page.suppose(knot[:2, :], At(on_wall[:2, :], {z: 0}))
for component, value in zip(knot[:2], r * outward, strict=False):
    page.define(component, value)
page.say("It pulls toward the hand, which is at the distance", "绳的拉力指向手，系点到手的距离为")
page.define(ell, sp.sqrt((p - knot).dot(p - knot)), name="free_length")
page.say("So its force, and its torque about the centre, are", "于是它的拉力和对鼓心的力矩为")
pull, F_i, tau_i, T_0 = T * (p - knot) / ell, bold("F", "i"), bold(r"\tau", "i"), sp.Symbol("T_0")
along_rope = [
    (CrossProduct(F_i, p - knot), 0),
    (DotProduct(F_i, F_i), T**2),
    DotProduct(F_i, p - knot) > 0,
]
page.suppose(a_bold, knot)
page.result(
    "rope_force", F_i, Product(T / ell, OrderedSum(p_bold, -a_bold)), tuple(pull), solves=along_rope
)
moment = tuple(knot.cross(pull).applyfunc(sp.factor))
page.given("rope_torque", tau_i, CrossProduct(a_bold, F_i), moment, boxed=True)
page.say("At rest, the upward parts of the ropes carry the weight:", "静止时各绳的竖直分力托住鼓：")
upward = pull[2].subs({p[2]: s, ell: L})
with page.case({p_bold: h_bold, T_0: T}):
    page.suppose(n * DotProduct(F_i, AXES["z"]), M * g, fixes=[T])
    page.show("balance", n * upward, M * g)
    page.result("holding_tension", T_0, solve_for(n * upward - M * g, T))

page.section("The motion", "运动方程")
page.say(
    "The sums {F_vector} and {tau_vector} over all ropes drive the drum. It turns by Euler's "
    "equations, in its own axes and with two equal moments:",
    "各绳的合力 {F_vector} 与合力矩 {tau_vector} 驱动鼓运动。鼓有两个主转动惯量相等，"
    "它的转动在随体坐标系中服从欧拉方程：",
)
this_body = dict(zip(rigid_motion.moments, (I1, I1, I3), strict=True))
this_body |= {rigid_motion.m: M, rigid_motion.r[2]: z}
spin = Product(sp.diag(I1, I1, I3), omega_bold)
page.suppose(
    OrderedSum(Rate(spin), CrossProduct(omega_bold, spin)), tau_bold, fixes=[Rate(omega_bold)]
)
for axis, side, component in zip("xyz", rigid_motion.euler, tau, strict=True):
    page.result(f"rocking_{axis}", side.xreplace(this_body), component)
page.say(
    "The centre follows Newton's law, with the force turned into the axes of the world:",
    "把合力变换到固定系，鼓心的运动服从牛顿定律：",
)
page.suppose(M * Rate(v_bold), OrderedSum(F_bold, -M * g * AXES["z"]), fixes=[Rate(v_bold)])
page.show("acceleration", Rate(v_bold), rigid_motion.page["acceleration"].xreplace(this_body))
page.say(
    "The ball obeys the same law with no rope. Each rope works on its knot, which moves at "
    "{knot}. Summed over the ropes, the players supply the power",
    "球服从同一方程，只是不受绳的拉力。每根绳对其系点做功，系点的速度为 {knot}。"
    "对各绳求和，队员输入的功率为",
    knot=(of_knot := OrderedSum(v_bold, CrossProduct(omega_bold, a_bold))),
)
P, E_v, E_omega, E_p = sp.symbols("P E_v E_omega E_p")
with page.case({F_bold: F_i, tau_bold: tau_i, P: DotProduct(F_i, of_knot)}):
    page.show("power", P, rigid_motion.page["power"])
page.say("The energies of the drum, and likewise of the ball, are", "鼓的能量如下，球与此类似：")
kinetic = rigid_motion.kinetic.xreplace(this_body)
circling = CrossProduct(omega_bold, on_wall)
page.suppose(E_omega, over_wall(DotProduct(circling, circling) / 2))
page.suppose(E_v, over_wall(DotProduct(v_bold + circling, v_bold + circling) / 2) - E_omega)
page.show("moving_energy", E_v, kinetic.xreplace(dict.fromkeys(omega, 0)))
page.show("turning_energy", E_omega, kinetic.xreplace(dict.fromkeys(v, 0)))
page.suppose(E_p, sp.Integral(M * g, (z, 0, z)))
page.show("potential_energy", E_p, rigid_motion.page["potential_energy"].xreplace(this_body))
theta, beta = sp.Symbol("theta", positive=True), sp.Symbol("beta", real=True)
page.say(
    "The tilt {theta} is the angle of the axis from the vertical. The axis leans toward the "
    "bearing {beta}, where the rim is lowest:",
    "倾角 {theta} 是鼓轴与竖直方向的夹角。鼓轴倒向方位角 {beta}，该处鼓边最低：",
    theta=theta,
    beta=beta,
)
leaning = turn(AXES["z"], beta) * turn(AXES["y"], theta) * AXES["z"]
page.given("axis", k_bold, tuple(leaning))
page.say("The ratios of these components give both angles back,", "由各分量之比可反求这两个角：")
page.result("tilt", theta, sp.atan2(k[:2, :].norm(), k[2]))
page.show("tilt_direction", beta, sp.atan2(k[1], k[0]))

page.section("The ball and the head", "球与鼓面")
G, J, b = sp.symbols("G J b")
page.say("The gap is the ball's height over the head:", "间隙是球高出鼓面的距离：")
head_centre = on_wall.subs({r: 0, z: h / 2})
gap = page.given("gap", G, AXES["z"].dot(d - head_centre), boxed=True)
page.say("The ball is over the head while this is positive:", "下式为正时，球位于鼓面的正上方：")
page.given("margin", sp.Symbol("c"), r - AXES["z"].cross(d).norm())
turning, apart = any_turn("R", moving=True), any_vector("d") + any_vector("w") * TIME
seen = {x: Product(Transposed(turning), y) for x, y in ((d_bold, apart), (w_bold, rate(apart)))}
with page.case(seen | {omega_bold: spin_of(turning)}):
    page.say(
        "The axes turn with the drum. At steady velocities, components along them change at",
        "坐标轴随鼓转动。各速度保持不变时，随体坐标系中各分量的变化率为",
    )
    page.show("place_rate", Dotted(d_bold), OrderedSum(w_bold, -CrossProduct(omega_bold, d_bold)))
    page.show("velocity_rate", Dotted(w_bold), -CrossProduct(omega_bold, w_bold))

    def turning_rate(expr: sp.Expr) -> sp.Expr:
        rates = sp.Matrix([w - omega.cross(d), -omega.cross(w)])
        return sp.expand(sp.Matrix([expr]).jacobian([*d, *w]).dot(rates))

    page.say("So the gap opens at", "故间隙的变化率为")
    opening = page.show("gap_rate", Rate(G), turning_rate(gap))
    page.say(
        "An impulse acts on {w_vector} and {omega_vector} in the proportion of their factors,",
        "冲量按各自的系数作用于 {w_vector} 和 {omega_vector}：",
    )
    page.suppose(J, Partial(opening, (*w, *omega)))
    page.show("gap_gradient", J, tuple(opening.diff(x) for x in (*w, *omega)))
    page.say("and at steady velocities the gap accelerates by", "各速度保持不变时，间隙的加速度为")
    page.suppose(b, Rate(Rate(G)) - DotProduct(Partial(opening, omega_bold), Rate(omega_bold)))
    page.show("gap_bias", b, sp.collect(turning_rate(opening), [d[2], omega[2]], sp.factor))

page.section("The ball's flight", "球的飞行")
y, t_f = sp.Symbol("y"), sp.Symbol("t_f", positive=True)
page.say(
    "A ball leaves the head at the speed {u}, and falls freely. After the time {t} its height is",
    "球以速率 {u} 离开鼓面后只受重力作用。经过时间 {t}，其高度为",
    t=TIME,
)
flight = sp.integrate(u + sp.integrate(-g, TIME), TIME)
thrown = [(Dotted(y, 2), -g), (At(Dotted(y), {TIME: 0}), u), (At(y, {TIME: 0}), 0)]
page.show("flight", y, flight, solves=thrown)
page.say("It is back, at the same speed, after", "它以相同的速率落回鼓面，历时")
back = solve_for(sp.cancel(flight / TIME), TIME)
page.show("flight_time", t_f, back, solves=[(At(y, {TIME: t_f}), 0)])
page.say("Halfway through, it has risen by", "飞行到一半时，它上升的高度为")
page.suppose(H, At(y, {TIME: t_f / 2}))
rise = page.show("rise", H, flight.subs(TIME, back / 2))
page.say("So a given height takes the speed", "因此，达到给定高度所需的速率为")
page.define(u, *sp.solve(rise - H, u), name="ball_speed")

page.section("The strike", "球与鼓的碰撞")
page.say(
    "The ball comes down on the middle of the level drum. In that instant the ropes and the "
    "weights give no impulse, so the upward momentum of ball and drum is conserved,",
    "球落在水平鼓面的中心。碰撞瞬间绳的拉力和重力的冲量可以忽略，故球与鼓的竖直动量守恒：",
)
masses = {collision.m1: m, collision.m2: M}
matrix, before = collision.matrix.subs(masses).as_immutable(), sp.ImmutableMatrix([-u, V])
loss, eta, W = map(sp.Symbol, (r"\Delta E", "eta", "W"))
with page.case() as strike:
    unknowns = [u_after, V_after]
    page.given("strike_momentum", m * u_after + M * V_after, M * V - m * u, fixes=unknowns)
    page.say(
        "and the ball leaves the head at {e} times the speed at which it met it:",
        "球离开鼓面的相对速率是接近速率的 {e} 倍：",
    )
    page.given("strike_restitution", u_after - V_after, e * (u + V), fixes=unknowns)
    page.say("Solved for the speeds afterwards,", "解出碰后的速度：")
    page.result("strike_map", sp.Matrix(unknowns), Product(matrix, before))
    page.say("The kinetic energy of ball and drum falls by", "球与鼓损失的动能为")
    page.suppose(loss, m * (u**2 - u_after**2) / 2 + M * (V**2 - V_after**2) / 2)
    lost = collision.page["energy_loss"].subs(collision.mu, collision.reduced)
    lost = page.show("strike_loss", loss, lost.subs(masses | {collision.v_rel: u + V}))


def by_mass(speed: sp.Expr) -> sp.Expr:
    above, below = sp.fraction(sp.factor(speed / u))
    return u * sp.collect(sp.expand(above), M) / below


page.section("Steady play", "稳定颠球")
with strike, page.case():
    page.suppose(u_after, u, fixes=[V])
    page.say(
        "To reach the same height again, the ball must leave as fast as it came:",
        "要再次达到同一高度，球必须以原速率反向弹起：",
    )
    page.show("strike", sp.Matrix([u, V_after]), Product(matrix, before))
    page.say("The two rows give the drum's speeds:", "由这两行解出鼓在碰撞前后的速度：")
    speed = by_mass(solve_for((matrix * before)[0] - u, V))
    page.result("drum_speed", V, speed)
    page.show("drum_speed_after", V_after, by_mass((matrix * before)[1].subs(V, speed)))
    page.say(
        "Seen from the falling ball, the drum strikes a ball at rest and hands on the share",
        "在随下落的球运动的参考系中，鼓撞击静止的球，能量传递比为",
    )
    page.suppose(eta, m * (u_after + u) ** 2 / (M * (V + u) ** 2))
    page.show("transfer_ratio", eta, sp.factor(collision.ratio.subs(collision.r, m / M)))
    page.say("of its energy, which leads to the same speed:", "由此得到同样的鼓速：")
    page.show("handed_on", eta * M * (V + u) ** 2 / 2, m * (2 * u) ** 2 / 2)
    page.say(
        "In each cycle the players make up what the strike loses. Each does the net work",
        "每个周期中，队员补足碰撞损失的能量。每人所做的净功为",
    )
    page.given("work_per_player", W, loss / n, sp.factor(lost.subs(V, speed) / n), boxed=True)

page.section("Sending a stray ball straight up", "使偏斜的球竖直弹起")
page.say(
    "A ball that left at the angle {alpha} from the vertical drifts at the speed",
    "以偏离竖直方向 {alpha} 角弹起的球，其水平速度为",
)
u_h, theta_c = sp.symbols("u_h theta_c", real=True)
path = turn(AXES["y"], alpha) * AXES["z"]
drift = sp.trigsimp(u * path[0] / path[2])
page.show("drift", u_h, drift, solves=[(CrossProduct((u_h, 0, u), path), 0)])
page.say(
    "Without friction its velocity changes along the drum's axis. Let the axis lean by {theta_c} "
    "against the drift. If the ball is to go straight up at {u_after}, the change has no part "
    "across the axis:",
    "没有摩擦时，球速的改变沿鼓轴方向。设鼓轴逆着漂移方向倾斜 {theta_c}。"
    "要使球以 {u_after} 竖直弹起，速度的改变量在垂直于鼓轴的方向上必须为零：",
    theta_c=theta_c,
)
change = u_after * AXES["z"] - sp.Matrix([u_h, 0, -u])
across = change.dot(turn(AXES["y"], -theta_c) * AXES["x"])
with page.case():
    page.suppose(
        CrossProduct(change, At(k_bold, {theta: theta_c, beta: sp.pi})), 0, fixes=[u_after]
    )
    page.suppose(sp.cos(theta_c) > 0)
    page.show("no_change_across", across, 0)
    page.say("That is about half the ball's own angle:", "该倾角约为球的偏斜角的一半：")
    slope = solve_for(across.subs({sp.sin(theta_c): (x := sp.Dummy()), sp.cos(theta_c): 1}), x)
    page.result("correcting_tilt", theta_c, sp.atan(slope.subs(u_h, drift)))

# The code documents each component, where the printed table has one row for a vector.
printed = dict(page.quantities)
for component, meaning in components.items():
    page.symbol(component, *meaning)
page.emit("inertia_across", [M, r, h], "Moment of inertia about a diameter, in kg m².")
page.emit("inertia_along", [M, r], "Moment of inertia about the axis, in kg m².")
page.emit("hand", [phi, r, L, s], "A hand's place in the world, in m.")
page.emit("spacing", [n, r, L, s], "Distance between neighbouring hands, in m.")
page.emit("rope_force", [*p, phi, r, T], "Force of one rope in the drum's axes, in N.")
page.emit("rope_torque", [*p, phi, r, T], "Torque of one rope in the drum's axes, in N m.")
page.emit("holding_tension", [M, g, n, L, s], "The tension that carries the drum, in N.")
page.emit("acceleration", [*F, M, g], "Acceleration under a force and gravity, in m/s².")
page.emit("power", [*F, *tau, *v, *omega], "Power of the ropes, all in the same axes, in W.")
page.emit("moving_energy", [*v, M], "Kinetic energy of the centre's motion, in J.")
page.emit("turning_energy", [*omega, I1, I3], "Kinetic energy of rotation, in J.")
page.emit("potential_energy", [z, M, g], "Potential energy at the height z, in J.")
page.emit("tilt", [*k], "Angle of the axis from the vertical, in rad.")
page.emit("tilt_direction", k[:2], "Bearing toward which the axis leans, in rad.")
page.emit("gap", [d[2], h], "The ball's height over the head, in m.")
page.emit("margin", [*d[:2], r], "How far the ball is inside the rim, in m.")
page.emit("gap_rate", [*d, *w, *omega], "Rate at which the gap opens, in m/s.")
page.emit("gap_gradient", [*d], "Factors of w and of omega in the gap's rate.")
page.emit("gap_bias", [*d, *w, *omega], "Second derivative of the gap at steady rates, in m/s².")
page.emit("ball_speed", [g, H], "Speed of a ball that has fallen H, in m/s.")
page.emit("flight_time", [g, H], "Time between two strikes, in s.")
page.emit("rise", [u, g], "How high a ball of vertical speed u rises, in m.")
page.emit("drum_speed", [M, m, e, u], "The drum's upward speed before a steady strike, in m/s.")
page.emit("drum_speed_after", [M, m, e, u], "Its upward speed after the strike, in m/s.")
page.emit("transfer_ratio", [M, m, e], "Share of the drum's energy that a ball at rest gets.")
page.emit("work_per_player", [M, m, e, u, n], "Net work of one player in a cycle, in J.")
page.emit("drift", [u, alpha], "Horizontal speed of a stray ball, in m/s.")
page.emit("correcting_tilt", [u, u_after, alpha], "The tilt that sends it straight up, in rad.")
page.quantities = printed
