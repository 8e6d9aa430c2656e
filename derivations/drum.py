"""The concentric drum: its ropes, its inertia, the ball on its head, and steady play."""

import sympy as sp

from cradle_sym.documents.notation import Product, Rate
from cradle_sym.symbolic.topic import Topic

from . import _body_diagrams, collision, rigid_motion

page = Topic("The concentric drum", "同心鼓")
components: dict[sp.Symbol, tuple[str, str, str]] = {}


def vector(letter: str, en: str, zh: str, unit: str) -> sp.Matrix:
    """One row in the table of symbols, and three components."""
    name = rf"\boldsymbol{{\{letter}}}" if len(letter) > 1 else rf"\mathbf{{{letter}}}"
    page.symbol(sp.Symbol(name), en, zh, unit, f"{letter}_vector")
    parts = {axis: sp.Symbol(f"{letter}_{axis}", real=True) for axis in "xyz"}
    components.update({part: (f"{en}, along {axis}", zh, unit) for axis, part in parts.items()})
    return sp.Matrix(list(parts.values()))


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
u_after = page.symbol("u'", "speed of the ball after the strike", "碰后球的速率", "m/s", "u_after")
alpha = page.symbol("alpha", "angle of a stray ball from the vertical", "球的偏斜角", "rad")
z = page.symbol(sp.Symbol("z", real=True), "height", "竖直坐标", "m")
I1 = page.symbol("I_1", "moment of inertia about a diameter", "绕直径的转动惯量", "kg m²")
I3 = page.symbol("I_3", "moment of inertia about the axis", "绕鼓轴的转动惯量", "kg m²")
v = vector("v", "velocity of the drum's centre", "鼓心的速度", "m/s")
omega = vector("omega", "angular velocity of the drum", "鼓的角速度", "rad/s")
p = vector("p", "from the drum's centre to a hand", "鼓心到手的矢量", "m")
F = vector("F", "force of the ropes", "绳的拉力", "N")
tau = vector("tau", "torque of the ropes", "绳的力矩", "N m")
k = vector("k", "the drum's axis, in the world", "鼓轴在固定系中的方向", "")
d = vector("d", "from the drum's centre to the ball", "鼓心到球的矢量", "m")
w = vector("w", "velocity of the ball less that of the centre", "球相对于鼓心的速度", "m/s")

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
for name, symbol, squared in (
    ("inertia_across", I1, (r * sp.sin(phi)) ** 2 + z**2),
    ("inertia_along", I3, r**2),
):
    over_wall = sp.Integral(squared, (phi, 0, 2 * sp.pi), (z, -h / 2, h / 2))
    moment = M / (2 * sp.pi * h) * over_wall
    page.result(name, symbol, moment, sp.collect(sp.expand(moment.doit()), M))

page.section("The ropes", "绳的拉力")
R, ell = sp.Symbol("R", positive=True), sp.Symbol(r"\ell", positive=True)
page.figure(
    _body_diagrams.drum(r, h, L, s, R, T, M * g),
    "The drum at rest, with the ropes of two opposite players. Not to scale.",
    "静止的鼓与相对两名队员的绳（未按比例）。",
)
page.say("The hands lie on a circle of radius", "各队员的手位于同一个圆上，其半径为")
page.define(R, r + sp.sqrt(L**2 - s**2))
page.say(
    "A hand's place in the world, and the distance between neighbours, are",
    "手在固定系中的位置以及相邻两人的距离为",
)
outward = sp.Matrix([sp.cos(phi), sp.sin(phi), 0])
hand = R * outward + sp.Matrix([0, 0, s])
page.show("hand", sp.Symbol(r"\mathbf{h}"), tuple(hand))
page.show("spacing", sp.Symbol("D"), 2 * R * sp.sin(sp.pi / n))
page.say(
    "From here on, components are along the drum's own axes. A rope is tied at",
    "以下各分量均取在鼓的随体坐标系中。绳的系点为",
)
knot = sp.Matrix(sp.symbols("a_x a_y", real=True) + (0,))
for component, value in zip(knot[:2], r * outward, strict=False):
    page.define(component, value)
page.say("It pulls toward the hand, which is at the distance", "绳的拉力指向手，系点到手的距离为")
page.define(ell, sp.sqrt((p - knot).dot(p - knot)), name="free_length")
page.say("So its force, and its torque about the centre, are", "于是它的拉力和对鼓心的力矩为")
pull = T * (p - knot) / ell
page.result("rope_force", sp.Symbol(r"\mathbf{F}_i"), tuple(pull))
torque = knot.cross(pull).applyfunc(sp.factor)
page.result("rope_torque", sp.Symbol(r"\boldsymbol{\tau}_i"), tuple(torque))
page.say("At rest, the upward parts of the ropes carry the weight:", "静止时各绳的竖直分力托住鼓：")
upward = pull[2].subs({p[2]: s, ell: L})
page.show("balance", n * upward, M * g)
page.result("holding_tension", sp.Symbol("T_0"), sp.solve(n * upward - M * g, T)[0])

page.section("The motion", "运动方程")
page.say(
    "The sums {F_vector} and {tau_vector} over all ropes drive the drum. It turns by Euler's "
    "equations, in its own axes and with two equal moments:",
    "各绳的合力 {F_vector} 与合力矩 {tau_vector} 驱动鼓运动。鼓有两个主转动惯量相等，"
    "它的转动在随体坐标系中服从欧拉方程：",
)
symmetric = dict(zip(rigid_motion.moments, (I1, I1, I3), strict=True))
for axis, side, component in zip("xyz", rigid_motion.euler, tau, strict=True):
    page.result(f"rocking_{axis}", side.xreplace(symmetric), component)
page.say(
    "The centre follows Newton's law, with the force turned into the axes of the world:",
    "把合力变换到固定系，鼓心的运动服从牛顿定律：",
)
down = sp.Matrix([0, 0, -g])
page.show("acceleration", Rate(sp.Symbol(r"\mathbf{v}")), tuple(F / M + down))
page.say(
    "The ball obeys the same law with no rope. The players supply the power",
    "球服从同一方程，只是不受绳的拉力。队员输入的功率为",
)
page.show("power", sp.Symbol("P"), F.dot(v) + tau.dot(omega))
page.say("The energies of the drum, and likewise of the ball, are", "鼓的能量如下，球与此类似：")
page.show("moving_energy", sp.Symbol("E_v"), M * v.dot(v) / 2)
page.show("turning_energy", sp.Symbol("E_omega"), omega.dot(sp.diag(I1, I1, I3) * omega) / 2)
page.show("potential_energy", sp.Symbol("E_p"), M * g * z)
page.say(
    "The tilt is the angle of the axis from the vertical. The axis leans toward the bearing "
    "{beta}, where the rim is lowest:",
    "倾角是鼓轴与竖直方向的夹角。鼓轴倒向方位角 {beta}，该处鼓边最低：",
    beta=sp.Symbol("beta"),
)
page.result("tilt", sp.Symbol("theta"), sp.atan2(sp.sqrt(k[0] ** 2 + k[1] ** 2), k[2]))
page.show("tilt_direction", sp.Symbol("beta"), sp.atan2(k[1], k[0]))

page.section("The ball and the head", "球与鼓面")
G = sp.Symbol("G")
page.say("The gap is the ball's height over the head:", "间隙是球高出鼓面的距离：")
gap = page.result("gap", G, d[2] - h / 2)
page.say("The ball is over the head while this is positive:", "下式为正时，球位于鼓面的正上方：")
page.show("margin", sp.Symbol("c"), r - sp.sqrt(d[0] ** 2 + d[1] ** 2))


def turning_rate(expr: sp.Expr) -> sp.Expr:
    """The rate at steady velocities, of components along axes that turn."""
    rates = sp.Matrix([w - omega.cross(d), -omega.cross(w)])
    return sp.expand(sp.Matrix([expr]).jacobian([*d, *w]).dot(rates))


page.say("The axes turn with the drum, so the gap opens at", "坐标轴随鼓转动，故间隙的变化率为")
opening = page.show("gap_rate", Rate(G), turning_rate(gap))
page.say(
    "An impulse acts on {w_vector} and {omega_vector} in the proportion of their factors,",
    "冲量按各自的系数作用于 {w_vector} 和 {omega_vector}：",
)
page.show("gap_gradient", sp.Symbol("J"), tuple(opening.diff(x) for x in (*w, *omega)))
page.say("and at steady velocities the gap accelerates by", "各速度保持不变时，间隙的加速度为")
page.show("gap_bias", sp.Symbol("b"), turning_rate(opening))

page.section("Steady play", "稳定颠球")
page.say(
    "A ball that leaves the head at the speed {u} rises by", "以速率 {u} 离开鼓面的球，上升高度为"
)
page.show("rise", H, u**2 / (2 * g))
page.say(
    "It returns at the same speed. For a given height, that speed and the time of flight are",
    "它以相同的速率返回。给定高度时，该速率和飞行时间为",
)
page.define(u, sp.sqrt(2 * g * H), name="ball_speed")
page.show("flight_time", sp.Symbol("t_f"), 2 * u / g)
page.say("The collision matrix must turn the ball round:", "碰撞矩阵必须使球以原速率反向：")
matrix = collision.matrix.subs({collision.m1: m, collision.m2: M}).as_immutable()
V_after, before = sp.Symbol("V'"), sp.ImmutableMatrix([-u, V])
page.show("strike", sp.Matrix([u, V_after]), Product(matrix, before))
page.say("Its two rows give the drum's speeds:", "由这两行解出鼓在碰撞前后的速度：")
speed = sp.factor(sp.solve((matrix * before)[0] - u, V)[0])
page.result("drum_speed", V, speed)
page.show("drum_speed_after", V_after, sp.factor((matrix * before)[1].subs(V, speed)))
page.say(
    "Seen from the falling ball, the drum strikes a ball at rest and hands on the share",
    "在随下落的球运动的参考系中，鼓撞击静止的球，能量传递比为",
)
eta = sp.Symbol("eta")
share = page.show("transfer_ratio", eta, sp.factor(collision.ratio.subs(collision.r, m / M)))
page.say("of its energy, which leads to the same speed:", "由此得到同样的鼓速：")
handed_on = (eta * M * (V + u) ** 2 / 2, m * (2 * u) ** 2 / 2)
page.show("handed_on", *handed_on)
assert sp.simplify(handed_on[0].subs({eta: share, V: speed}) - handed_on[1]) == 0
page.say(
    "In each cycle the players make up what the strike loses. Each does the net work",
    "每个周期中，队员补足碰撞损失的能量。每人所做的净功为",
)
names = {collision.m1: m, collision.m2: M, collision.v_rel: u + speed}
page.result("work_per_player", sp.Symbol("W"), sp.factor(collision.lost.subs(names) / n))

page.section("Sending a stray ball straight up", "使偏斜的球竖直弹起")
page.say(
    "A ball that left at the angle {alpha} from the vertical drifts at the speed",
    "以偏离竖直方向 {alpha} 角弹起的球，其水平速度为",
)
drift = page.show("drift", sp.Symbol("u_h"), u * sp.tan(alpha))
page.say(
    "Without friction its velocity changes along the drum's axis. To send it straight up at "
    "{after}, the axis must lean against the drift by about half that angle:",
    "没有摩擦时，球速的改变沿鼓轴方向。要使球以 {after} 竖直弹起，"
    "鼓轴须逆着漂移方向倾斜约一半的角度：",
    after=u_after,
)
page.result("correcting_tilt", sp.Symbol("theta_c"), sp.atan(drift / (u + u_after)))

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
