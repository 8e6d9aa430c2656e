"""Many bodies in contact: rows, the impulse with friction, and the time-stepping solver."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import At, Partial, Transposed
from cradle_sym.symbolic.calculus import solve_for
from cradle_sym.symbolic.topic import Topic

from . import inertia
from ._turns import AXES, bold

page = Topic("Contacts between many bodies", "多刚体接触问题")


def real(name: str, en: str, zh: str, unit: str = "", code: str = "") -> Any:
    return page.symbol(sp.Symbol(name, real=True), en, zh, unit, code)


def column(stem: str, en: str, zh: str, unit: str = "") -> Any:
    return sp.Matrix([real(f"{stem}_{k}", f"{en}, {k}", f"{zh}（{k}）", unit) for k in AXES])


page.borrow(inertia.page, m := inertia.m, R := inertia.R)
n = column("n", "a direction in the world's axes", "惯性系中的单位方向")
k = column("k", "a direction in the body's axes", "体坐标系中的单位方向")
r = column("r", "arm to the contact, in the body's axes", "体坐标系中指向接触点的矢量", "m")
s = page.symbol("s", "one over the root of the mass", "质量平方根的倒数")
scales = [
    page.symbol(
        f"s_{x}", f"one over the root of the moment about {x}", f"绕 {x} 轴转动惯量平方根的倒数"
    )
    for x in AXES
]
u = real("u", "speed of parting before an impulse", "冲量作用前的分离速度", "m/s")
u_after = real("u'", "speed of parting after an impulse", "冲量作用后的分离速度", "m/s", "u_after")
P = real("P", "impulse", "冲量", "N s")
M = page.symbol("M", "effective mass of a row", "约束行的有效质量", "kg")
c = real("c", "least speed of parting that is allowed", "允许的最小分离速度", "m/s")
e = page.symbol(sp.Symbol("e", nonnegative=True), "coefficient of restitution", "恢复系数")
mu = page.symbol("mu", "coefficient of friction", "摩擦系数")
G = real("G", "gap", "间隙", "m")
h = page.symbol("h", "time step", "时间步长", "s")
L = page.symbol("L", "length of a capsule's straight part", "胶囊体直段的长度", "m")
V = real("V", "signed volume of a tetrahedron", "四面体的有向体积", "m³")

page.assume("The bodies are rigid, and do not stick to each other.", "物体为刚体，彼此不黏附。")
page.assume(
    "Friction obeys Coulomb's law, with one coefficient for rest and for sliding.",
    "摩擦服从库仑定律，静、动摩擦系数相同。",
)

page.section("The row of a contact", "接触的约束行")
page.say(
    "Multiply each velocity by the root of its mass or principal moment, and call the six {z}.",
    "把每个速度乘以相应质量（或主转动惯量）的平方根，得到六个缩放速度 {z}。",
    z=sp.Symbol("z_i"),
)
z = sp.Matrix(sp.symbols("z_1:7", real=True))
v, omega = sp.Matrix(sp.symbols("v_x:z", real=True)), sp.Matrix(sp.symbols("omega_x:z", real=True))
moments = sp.symbols("I_x:z", positive=True)
for scale, weight in zip((s, *scales), (m, *moments), strict=True):
    page.suppose(scale, 1 / sp.sqrt(weight))
unscaled = dict(zip([*v, *omega], sp.diag(s, s, s, *scales) * z, strict=True))
for velocity, value in unscaled.items():
    page.suppose(velocity, value)
T, speed = sp.symbols("T u_d")
page.suppose(T, (m * v.dot(v) + omega.dot(sp.diag(*moments) * omega)) / 2)
page.say("The kinetic energy is then that of a unit mass,", "于是动能与单位质量的质点相同：")
page.show("scaled_energy", T, sp.Mul(sp.Rational(1, 2), z.dot(z), evaluate=False))
page.say("The point of contact moves along a direction at", "接触点沿某一方向的速度为")
moving = page.given("point_speed", speed, n.dot(v) + k.dot(omega.cross(r)))
page.say("The factors of these scaled velocities are its row:", "缩放速度的系数就是它的约束行：")
J = bold("J")
page.suppose(J, Transposed(Partial(speed, tuple(z))))
row = sp.Matrix([moving.xreplace(unscaled)]).jacobian(z).applyfunc(sp.factor)
page.result("contact_row", J, tuple(row))
page.say(
    "An impulse {P} along that direction adds {P} times the same row to the scaled velocities. Two "
    "bodies feel opposite impulses, so their rows stand side by side with opposite signs. The "
    "squares of all twelve entries add up to one over the effective mass {M}, and",
    "沿该方向的冲量 {P} 使缩放速度增加同一行的 {P} 倍。两个物体所受冲量相反，所以它们的约束行"
    "异号并列。十二个元素的平方和等于有效质量 {M} 的倒数，因而",
)
after = page.given("response", u_after, u + P / M)
page.say("The impulse changes the kinetic energy by", "冲量使动能改变")
W = sp.Symbol(r"\Delta T")
page.suppose(W, M * (u_after**2 - u**2) / 2)
page.result("impulse_work", W, P * (u + u_after) / 2)

page.section("Two bodies with friction", "两个物体的有摩擦碰撞")
page.say(
    "A contact has three rows: the normal and two tangents. Along the normal Newton's law asks for",
    "每个接触有三行：一个法向和两个切向。在法向上，牛顿碰撞定律要求",
)
P_n, P_t, M_t, u_t, v_end = sp.symbols("P_n P_t M_t u_t v_roll", real=True)
with page.case():
    bounce = page.given("rebound", c, -e * u)
    page.say("which takes the impulse", "所需的冲量为")
    pushed = sp.factor(solve_for(after - bounce, P))
    page.result("normal_impulse", P_n, pushed, solves=[(At(u_after, {P: P_n}), c)])
    page.say(
        "In general the three rows disturb each other, and are solved together as below. Between "
        "uniform spheres they do not. A tangent row also turns each sphere, so its mass is only",
        "一般情形下三行互相影响，须按下文的方法联立求解。均匀球之间则互不影响。切向冲量还会使球"
        "转动，所以切向的有效质量只有",
    )
    sphere = inertia.page["sphere"][0, 0]
    tangent = dict(zip([*n, *k, *r], [*AXES["x"], *AXES["x"], *(R * AXES["z"])], strict=True))
    weights = dict(zip((s, *scales), (x**-sp.S.Half for x in (m, *[sphere] * 3)), strict=True))
    rubbing = row.xreplace(tangent | weights)
    yielding = (M / M_t, 1 + m * R**2 / sphere)
    light = page.show("tangent_mass", M_t, M / (m * rubbing.dot(rubbing)), solves=[yielding])
    page.say("A slip {slip} is stopped by", "使滑移速度 {slip} 降为零的冲量为", slip=u_t)
    stop = page.result("sticking", P_t, -light * u_t, solves=[(u_t + P_t / M_t, 0)])
    page.say(
        "If that is larger than {limit}, the spheres slide, and the impulse has that size. A "
        "sphere that slides on a fixed plane without spin has all its speed as slip, and once it "
        "grips it rolls at",
        "若其大小超过 {limit}，两球保持滑动，切向冲量的大小就取该值。在固定平面上无转动地滑行的球，"
        "其滑移速度就是球心速度；停止滑动后，它滚动的速度为",
        limit=mu * P_n,
    )
    page.suppose(v_end, u_t + P_t / M)
    page.result("rolling_speed", v_end, u_t + stop / M)

page.section("The contact problem", "接触问题")
page.say(
    "A step is half a kick, a drift and half a kick. A kick adds the impulse of gravity and the "
    "loads, and those of all contacts and joints. The drift must not close a gap beyond zero, so",
    "每一步由半次冲击、一次漂移和另外半次冲击组成。冲击计入重力、载荷以及所有接触和关节的冲量。"
    "漂移不得使间隙小于零，所以",
)
with page.case():
    page.result("least_speed", c, -G / h, solves=[(G + h * c, 0)])
page.say(
    "Each contact either parts faster than {c} and has no impulse, or pushes and parts at just "
    "{c}. Its friction lies in a disc whose radius is {mu} times the push: anywhere inside if it "
    "sticks, and on the rim against the slip if it slides. A joint's rows may also pull.",
    "每个接触或者以大于 {c} 的速度分离而没有冲量，或者受压且恰以 {c} 分离。摩擦冲量位于半径为"
    "法向冲量 {mu} 倍的圆盘内：黏着时可在盘内任意位置，滑动时位于边缘且与滑移反向。关节的约束行"
    "还可以受拉。",
)

page.section("Gauss–Seidel", "高斯–赛德尔迭代")
page.say(
    "Take the rows in turn, and hold all the others. The impulse that brings a row to {c} is",
    "依次处理各行，其余各行保持不变。使该行的速度达到 {c} 的冲量为",
)
P_new = sp.Symbol("P_new", real=True)
page.result("relaxed_impulse", P_new, P + M * (c - u), solves=[(At(u_after, {P: P_new - P}), c)])
page.say(
    "A push that comes out negative is set to zero, and friction is shortened to its disc. Sweeps "
    "over all rows repeat until nothing changes. Let a mass {heavy} rest on a mass {m} on the "
    "floor, and both sink. The floor stops the lower one, and the contact above it then shares the "
    "momentum between the two. So a sweep leaves this share of the sinking speed:",
    "法向冲量为负时取零，摩擦冲量则缩回圆盘内。反复扫描所有行，直到不再变化。设质量 {heavy} "
    "压在地面上的质量 {m} 之上，两者一同下沉。地面先使下面的物体停止，上面的接触再把动量分给两者。"
    "因此每扫描一遍，下沉速度剩下的比例为",
    heavy=(heavy := sp.Symbol("m_top", positive=True)),
)
share, pair_mass = sp.Symbol("eta", real=True), 1 / (1 / m + 1 / heavy)
left = sp.factor(1 + page["relaxed_impulse"].subs({P: 0, c: 0, u: 1, M: pair_mass}) / heavy)
page.result("contraction", share, left, solves=[((m + heavy) * share, heavy)])
page.say(
    "That is nearly 1 for a heavy load, and a tall stack is as slow. So each step starts from the "
    "last one's impulses, and each sweep goes on in the direction of those before it, as conjugate "
    "gradients do.",
    "载荷很重时它接近 1，高的堆叠同样收敛缓慢。因此每一步都以上一步的冲量为初值，并且像共轭梯度法"
    "那样，每遍扫描都沿此前的方向继续前进。",
)

page.section("Why not Baumgarte's term", "为何不用鲍姆加特项")
delta, beta, g = sp.symbols("delta beta g", positive=True)
page.say(
    "Errors leave a small overlap {delta}. Baumgarte removes a share {beta} of it in each step by "
    "asking for a speed of parting,",
    "误差会留下微小的重叠 {delta}。鲍姆加特的方法要求一个分离速度，每步消除其中比例为 {beta} "
    "的一部分：",
    delta=delta,
    beta=beta,
)
with page.case():
    popping = page.given("baumgarte", c, beta * delta / h)
    page.say(
        "The body keeps that speed when the overlap is gone, and rises by",
        "重叠消失后物体仍保有这个速度，因而会升高",
    )
    H = sp.Symbol("H", real=True)
    page.result("baumgarte_height", H, popping**2 / (2 * g), solves=[(m * g * H, m * c**2 / 2)])
page.say(
    "This energy comes from nowhere, and grows as the step shrinks. We solve the same rows for a "
    "displacement instead, and leave the velocities alone.",
    "这部分能量凭空产生，且步长越小就越大。我们改用同样的约束行求解位移，而不改变速度。",
)

page.section("The inertia of capsules and hulls", "胶囊体与凸包的惯量")
page.say(
    "Slice a capsule into discs across its axis. A disc in a cap, at {x} beyond the straight part, "
    "has the squared radius {disc}. The volume is",
    "把胶囊体沿轴向切成薄圆盘。球冠中距直段 {x} 处的圆盘，其半径的平方为 {disc}。体积为",
    x=(x := sp.Symbol("x", real=True)),
    disc=(disc := R**2 - x**2),
)


def sliced(name: str, symbol: Any, factor: Any, weight: Any) -> Any:
    """The sum over the discs of their area times a `weight` of the squared radius and height."""
    straight = sp.Integral(sp.pi * R**2 * weight(R**2, x), (x, 0, L / 2))
    cap = sp.Integral(sp.pi * disc * weight(disc, x + L / 2), (x, 0, R))
    whole = 2 * sum(
        sp.integrate(sp.expand(part.function), *part.limits) for part in (straight, cap)
    )
    value = sp.factor((factor * whole).xreplace(page.abbreviations))
    return page.given(name, symbol, 2 * factor * (straight + cap), value)


bulk = sp.Symbol("V_c")
volume = sliced("capsule_volume", bulk, 1, lambda squared, height: 1)
page.abbreviations[bulk] = volume
page.say("and the moments along and across the axis are", "绕轴线和绕横轴的转动惯量为")
sliced("capsule_axial", sp.Symbol("I_a"), m / bulk, lambda squared, height: squared / 2)
sliced("capsule_across", sp.Symbol("I_t"), m / bulk, lambda squared, z: squared / 4 + z**2)
page.say(
    "Cut a hull into tetrahedra that share the origin. Let two coordinates have the values {a} and "
    "{b} at the other three corners of one. They are linear within it, so their product has the "
    "integral",
    "把凸包分成以原点为公共顶点的四面体。设两个坐标在其中一个四面体的另外三个顶点处取值 {a} 和 "
    "{b}。它们在四面体内是线性的，所以其乘积的积分为",
    a=sp.Symbol("a_i"),
    b=sp.Symbol("b_i"),
)
a, b = (
    sp.Matrix(
        [real(f"{y}_{i}", f"{en} at corner {i}", f"顶点 {i} 的{zh}", "m") for i in range(1, 4)]
    )
    for y, en, zh in (
        ("a", "first coordinate", "第一个坐标"),
        ("b", "second coordinate", "第二个坐标"),
    )
)
t = sp.Matrix(sp.symbols("t_1:4", real=True))
limits = [(t[2], 0, 1 - t[0] - t[1]), (t[1], 0, 1 - t[0]), (t[0], 0, 1)]
means = sp.Matrix(3, 3, lambda i, j: 6 * sp.integrate(t[i] * t[j], *limits))
page.given(
    "second_moment",
    sp.Symbol("S"),
    6 * V * sp.Integral(a.dot(t) * b.dot(t), *limits),
    V * sp.Add(*(a[i] * (20 * means * b)[i] for i in range(3))) / 20,
)
page.say(
    "The inertia tensor is made of sums of these, times the density.",
    "惯性张量由这些积分之和乘以密度组成。",
)

page.emit("contact_row", [*n, *k, *r, s, *scales], "A body's row, for scaled velocities.")
page.emit("impulse_work", [P, u, u_after], "Kinetic energy that an impulse adds, in J.")
page.emit("rebound", [u, e], "Least speed of parting after an impact, in m/s.")
page.emit("least_speed", [G, h], "Least speed of parting that leaves a gap open, in m/s.")
page.emit("relaxed_impulse", [P, u, c, M], "Impulse that brings a row to its target, in N s.")
page.emit("capsule_volume", [R, L], "Volume of a capsule, in m³.")
page.emit("capsule_axial", [m, R, L], "A capsule's moment about its axis, in kg m².")
page.emit("capsule_across", [m, R, L], "A capsule's moment across its axis, in kg m².")
page.emit("second_moment", [V, *a, *b], "A product's integral over a tetrahedron, in m⁵.")
