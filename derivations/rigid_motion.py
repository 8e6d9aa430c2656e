"""A rigid body in space: its quaternion, momenta and equations of motion, a pivot and a plane."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import (
    At,
    CrossMatrix,
    CrossProduct,
    DotProduct,
    OrderedSum,
    Partial,
    Product,
    Rate,
    Transposed,
)
from cradle_sym.symbolic.calculus import coordinate, partial, rate, solve_for
from cradle_sym.symbolic.topic import Topic

from . import _turns
from ._generic import any_vector, over_body
from ._turns import cross_matrix

page = Topic("The motion of a rigid body", "刚体的运动")


bolds: dict[str, sp.Symbol] = {}
unlisted: set[Any] = set()


def column(
    stem: str, code: str, en: str, zh: str, unit: str, axes: str = "xyz", moving: bool = False
) -> Any:
    """A column of symbols. In code they are `code` followed by the axis."""
    make = coordinate if moving else lambda name: sp.Symbol(name, real=True)
    rows = [(make(f"{stem}_{k}"), f"{en}, {k}", f"{zh}（{k}）", unit, code + k) for k in axes]
    return sp.Matrix([page.symbol(*row) for row in rows])


def vector(stem: str, code: str, en: str, zh: str, unit: str, moving: bool = False) -> Any:
    """A column that has one row in the printed table, under its bold letter."""
    letter = _turns.bold(f"\\{stem}" if len(stem) > 1 else stem)
    bolds[stem] = page.symbol(letter, en, zh, unit, f"{stem}_bold")
    parts = column(stem, code, en, zh, unit, moving=moving)
    page.suppose(letter, parts)
    unlisted.update(parts)
    return parts


def bold(name: str, en: str, zh: str, unit: str = "") -> Any:
    return page.symbol(sp.Symbol(rf"\mathbf{{{name}}}"), en, zh, unit, f"{name}_bold")


def components(name: str, stem: str, formula: Any, column: Any, meaning: Any) -> Any:
    """The vector, and one line for each component, which later formulas then use by name."""
    symbols = sp.Matrix(sp.symbols(f"{stem}_x:z", real=True))
    page.suppose(symbols, meaning)
    page.suppose(bolds.setdefault(stem, _turns.bold(stem)), symbols)
    page.show(f"{name}_vector", bolds[stem], formula)
    for axis, symbol, value in zip("xyz", symbols, column, strict=True):
        page.define(symbol, value, name=f"{name}_{axis}")
    return symbols


m = page.symbol("m", "mass", "质量", "kg")
g = page.symbol("g", "acceleration of gravity", "重力加速度", "m/s²")
moments = sp.Matrix(
    [
        page.symbol(
            sp.Symbol(f"I_{k}", real=True),
            f"principal moment {k}",
            f"第 {k} 个主转动惯量",
            "kg m²",
            f"I{k}",
        )
        for k in "123"
    ]
)
I = bold("I", "inertia tensor in body axes", "体坐标系中的惯性张量", "kg m²")
page.suppose(I, sp.diag(*moments))
r = vector("r", "r", "centre of mass in the world", "质心位置", "m")
v = vector("v", "v", "velocity of the centre of mass", "质心速度", "m/s")
q = column("q", "q", "quaternion from body to world", "姿态四元数", "", "wxyz")
w = vector(
    "omega", "w", "angular velocity in body axes", "体坐标系中的角速度", "rad/s", moving=True
)
c = vector("c", "", "vector to be turned, or a point of the body", "矢量或刚体上的点", "")
F = vector("F", "F", "applied force in the world", "惯性系中的外力", "N")
tau = vector("tau", "t", "torque in body axes", "体坐标系中的力矩", "N m")
n = vector("n", "n", "unit normal of a plane", "平面的单位法向量", "")
r_bold, v_bold, omega_bold, c_bold, F_bold, tau_bold, n_bold = bolds.values()
d = page.symbol(
    sp.Symbol("d", real=True), "plane's distance from the origin", "平面到原点的距离", "m"
)
s = page.symbol("s", "squared norm of the quaternion", "四元数模的平方")
R = bold("R", "rotation from body to world", "从体坐标系到惯性系的旋转矩阵")
p = bold("p", "linear momentum", "动量", "kg m/s")
H = bold("H", "angular momentum about the centre, in body axes", "对质心的角动量", "kg m²/s")
L = bold("L", "angular momentum about the origin", "对原点的角动量", "kg m²/s")
resultant = page.symbol(
    _turns.bold("F", r"\mathrm{tot}"),
    "all forces, with the weight",
    "包括重力在内的合力",
    "N",
    "resultant",
)
T = page.symbol("T", "kinetic energy", "动能", "J")
V = page.symbol("V", "potential energy", "势能", "J")
P = page.symbol("P", "power of the applied loads", "外力和外力矩的功率", "W")
G = page.symbol(coordinate("G"), "gap from a point to the plane", "点到平面的间隙", "m")
b = page.symbol("b", "acceleration of the gap at steady rates", "速度不变时间隙的加速度", "m/s²")

page.assume("The distances within the body never change.", "刚体内任意两点的距离保持不变。")
page.assume(
    "The body's axes are its principal axes through the centre of mass.",
    "体坐标系取过质心的惯量主轴。",
)
page.assume("The world is inertial, and gravity is along −z.", "参考系为惯性系，重力沿 −z 方向。")

page.section("The quaternion", "四元数")
page.say(
    "A quaternion turns a vector by multiplying it from the left, and by its inverse from the "
    "right. The inverse is the conjugate over the squared norm,",
    "用四元数左乘一个矢量，再用它的逆右乘，即可转动该矢量。逆等于共轭除以模的平方",
)
turn = sp.Quaternion(*q)
page.define(s, q.dot(q))
page.say("so the norm cancels. Multiplied out,", "因此模不影响结果。展开后得到")
product = (turn * sp.Quaternion(0, *c) * turn.conjugate()).to_Matrix(vector_only=True)
entries = product.jacobian(c).expand()
matrix = sp.Matrix(3, 3, lambda i, j: sp.Symbol(f"R_{i + 1}{j + 1}", real=True))
page.given("rotation", R, matrix)
scalar, part = q[0], q[1:, :]
page.suppose(
    R,
    ((scalar**2 - part.dot(part)) * sp.eye(3) + 2 * part * part.T + 2 * scalar * cross_matrix(part))
    / s,
)
for symbol, entry in zip(matrix, entries, strict=True):
    page.define(symbol, sp.factor_terms(entry) / s)
page.confirm("orthogonality", Product(Transposed(R), R), sp.eye(3))
page.say("A vector of the body is, in the world,", "体坐标系中的矢量在惯性系中为")
c_W, c_B, v_c = (sp.Symbol(rf"\mathbf{{{x}}}_{{{k}}}") for x, k in ("cW", "cB", "vc"))
page.given("to_world", c_W, Product(R, c_bold), tuple(matrix * c))
page.say("and the transpose takes a vector of the world back:", "用转置矩阵可作逆变换：")
page.show(
    "to_body",
    c_B,
    Product(Transposed(R), c_bold),
    tuple(matrix.T * c),
    solves=[(Product(R, c_B), c)],
)
page.say(
    "In a short time the body turns a little about its angular velocity. That multiplies the "
    "quaternion from the right, by one of half the angle, so",
    "在很短的时间内，刚体绕角速度方向转过一个小角度，相当于右乘一个半角四元数，因此",
)
turning = (turn * sp.Quaternion(0, *w)).to_Matrix() / 2
q_bold = _turns.bold("q")
page.suppose(q_bold, q)
page.suppose(Rate(r), v)
turns = (Rate(R), Product(R, CrossMatrix(w)))
page.result("quaternion_rate", Rate(q_bold), tuple(map(sp.together, turning)), solves=[turns])
page.say("This rate is at right angles to the quaternion:", "该变化率与四元数正交，故模不变：")
page.show("norm_rate", Rate(s), sp.expand(2 * q.dot(turning)))


def world_rate(column: Any) -> Any:
    """The rate, as the world sees it, of a vector that is given in the body's axes."""
    return rate(column) + w.cross(column)


page.say(
    "It follows that a point of the body moves about the centre, in the body's axes, at",
    "由此可得刚体上一点相对质心的速度，在体坐标系中为",
)
u = components(
    "circling",
    "u",
    CrossProduct(omega_bold, c_bold),
    world_rate(c),
    Product(Transposed(R), Rate(c_W)),
)
page.say("and through the world at", "它在惯性系中的速度为")
page.suppose(v_c, Rate(OrderedSum(r, c_W)))
moving = page.show(
    "point_velocity", v_c, OrderedSum(v_bold, Product(R, bolds["u"])), tuple(v + matrix * u)
)

page.section("Momenta and energies", "动量与能量")
page.say(
    "Sum over the body's particles. Their motions about the centre of mass cancel in",
    "对刚体的所有质点求和。相对质心的运动在动量中相互抵消：",
)
dm, squared = sp.Symbol("dm"), c.multiply_elementwise(c)
sums = {
    m: dm,
    moments.as_immutable(): dm * (sp.ones(3, 1) * c.dot(c) - squared),
    p: dm * v_c,
    T: dm * DotProduct(v_c, v_c) / 2,
    V: dm * g * (r[2] + (matrix * c)[2]),
    H: dm * CrossProduct(c, u),
    L: dm * CrossProduct(OrderedSum(r, c_W), v_c),
}
particles = page.case(
    {total: over_body(part, dm, c, principal=True) for total, part in sums.items()}
)
with particles:
    page.result("linear_momentum", p, Product(m, v_bold), tuple(m * v))
    page.say(
        "The kinetic energy is that of the centre and that about it:", "动能是平动与转动动能之和："
    )
    spinning = moments.dot(w.multiply_elementwise(w))
    halves = (
        Product(m / 2, DotProduct(v_bold, v_bold)),
        Product(sp.S.Half, DotProduct(omega_bold, Product(I, omega_bold))),
    )
    kinetic = page.result("kinetic_energy", T, OrderedSum(*halves), m * v.dot(v) / 2 + spinning / 2)
    page.show("potential_energy", V, m * g * r[2])
    page.say(
        "The derivatives of {T} by the angular velocity are the angular momentum about the centre,",
        "动能 {T} 对角速度求偏导数，得到对质心的角动量",
    )
    spin = sp.Matrix(
        page.result(
            "spin_momentum", H, Product(I, omega_bold), tuple(partial(kinetic, x) for x in w)
        )
    )
    page.say(
        "About the origin, the moment of the linear momentum adds:", "对原点还要加上动量的矩："
    )
    about_origin = OrderedSum(CrossProduct(r_bold, p), Product(R, H))
    page.result("angular_momentum", L, about_origin, tuple(matrix * spin + m * r.cross(v)))

page.section("The Newton–Euler equations", "牛顿–欧拉方程")
page.say("The forces change the linear momentum,", "动量的变化率等于合力：")
slope = sp.Matrix([partial(page["potential_energy"], x) for x in r])
total = F - slope
with page.case({p: m * v, H: spin, T: kinetic, V: page["potential_energy"]}):
    page.suppose(resultant, total)
    page.given(
        "newton",
        Rate(p),
        resultant,
        tuple(total),
        fixes=[Rate(v_bold)],
    )
    page.result("acceleration", Rate(v_bold), tuple(sp.expand(total / m)))
    page.say(
        "and the torques about the centre of mass change the angular momentum. The body's axes "
        "turn under it, which adds a cross product:",
        "角动量的变化率等于对质心的合力矩。体坐标系本身在转动，故多出一个叉积项：",
    )
    page.suppose(Rate(Product(R, H)), Product(R, tau), fixes=[Rate(omega_bold)])
    page.show("euler_vector", OrderedSum(Rate(H), CrossProduct(omega_bold, H)), tau_bold)
    page.say("Its components are Euler's equations,", "它的三个分量就是欧拉方程：")
    euler = [rate(h) + sp.factor(x) for h, x in zip(spin, w.cross(spin), strict=True)]
    for axis, side, torque in zip("xyz", euler, tau, strict=True):
        page.result(f"euler_{axis}", side, torque)
    page.say("Solved for the rates,", "解出角加速度：")
    solved = [
        sp.collect(sp.together(solve_for(side - torque, rate(x))), list(w), sp.factor)
        for side, torque, x in zip(euler, tau, w, strict=True)
    ]
    page.show("angular_acceleration", Rate(omega_bold), tuple(solved))
    page.say(
        "The cross product does no work, so the energy changes at", "叉积项不做功，故能量的变化率为"
    )
    power = (total + slope).dot(v) + rate(kinetic).xreplace(dict(zip(rate(w), solved, strict=True)))
    page.given("power", P, Rate(T + V), sp.expand(power), boxed=True)

page.section("A point and a plane", "点与平面")
page.say("In the body's axes the plane's normal is", "平面的法向量在体坐标系中为")
k = components(
    "normal", "k", Product(Transposed(R), n_bold), matrix.T * n, Product(Transposed(R), n)
)
k_bold, u_bold = bolds["k"], bolds["u"]
page.say("The gap is the height of the point over the plane,", "间隙是该点高出平面的距离：")
page.suppose(G, DotProduct(n, OrderedSum(r, c_W)) - d)
page.result(
    "gap",
    G,
    OrderedSum(DotProduct(n_bold, r_bold), DotProduct(k_bold, c_bold), -d),
    n.dot(r) + k.dot(c) - d,
)
page.say("and its rate is the point's velocity along the normal:", "其变化率是该点的法向速度：")
normal_speed = OrderedSum(DotProduct(n_bold, v_bold), DotProduct(k_bold, u_bold))
opening = page.show("gap_rate", rate(G), normal_speed, n.dot(v) + k.dot(u))
page.say(
    "Its factors of the six velocities are the force and the torque of a unit push from the plane:",
    "其中六个速度的系数，就是平面施加单位推力时的力和力矩：",
)
opening = opening.xreplace(page.abbreviations | {x: x for x in k})
J = sp.Symbol(r"\mathbf{J}")
page.suppose(J, Transposed(Partial(rate(G), (*v, *w))))
page.result("gap_gradient", J, tuple(partial(opening, x) for x in (*v, *w)))
page.say(
    "The normal is fixed in the world, so seen from the turning body it changes at",
    "法向量在惯性系中不变，所以从转动的刚体上看，它的变化率为",
)
swinging = page.show(
    "normal_rate", Rate(k_bold), CrossProduct(k_bold, omega_bold), tuple(-world_rate(k))
)
page.say(
    "At steady velocities nothing else in the gap's rate changes. Differentiating it leaves the "
    "point's centripetal acceleration along the normal,",
    "六个速度都不变时，间隙的变化率中只有这一项在变。求导后得到该点沿法向的向心加速度",
)
bias = sp.Matrix([page["gap_rate"]]).jacobian(k).dot(swinging)
page.suppose(b, At(rate(G, 2), {Rate(v_bold): 0, Rate(omega_bold): 0}))
page.result(
    "gap_bias",
    b,
    DotProduct(k_bold, CrossProduct(omega_bold, u_bold)),
    sp.collect(sp.expand(bias), list(k)),
)
page.say("and in general", "一般情形下")
velocities = sp.Symbol(r"(\dot{\mathbf{v}}, \dot{\boldsymbol{\omega}})")
page.suppose(velocities, (Rate(v_bold), Rate(omega_bold)))
with page.case({Rate(v_bold): any_vector("a")}):
    page.show("gap_acceleration", rate(G, 2), OrderedSum(Product(J, velocities), b))

page.section("A fixed pivot", "定点转动")
page.say(
    "A pivot holds one point of the body on three planes at right angles. That point has no "
    "velocity, so the centre of mass moves at",
    "定点约束相当于把刚体上的一点限制在三个互相垂直的平面上。该点速度为零，故质心速度为",
)
held = tuple(solve_for(x, unknown) for x, unknown in zip(moving, v, strict=True))
with page.case():
    page.suppose(v_c, 0, fixes=[v_bold])
    page.result("pivoted_velocity", v_bold, -Product(R, u_bold), held)
    page.say(
        "The three multipliers that keep those gaps at zero are the pivot's force, which does no "
        "work. "
        "The kinetic energy becomes that of a pure rotation, with the inertia about the pivot:",
        "使三个间隙保持为零的乘子就是支点的约束力，它不做功。动能化为绕定点纯转动的动能：",
    )
    page.suppose(T, kinetic)
    page.show("pivoted_energy", T, m * u.dot(u) / 2 + spinning / 2)

state, plane = [*r, *q, *v, *w], [*c, *n]
page.emit("quaternion_rate", [*q, *w], "Rate of the quaternion, in 1/s.")
page.emit("to_world", [*q, *c], "A vector of the body in the world's axes. Any norm will do.")
page.emit("to_body", [*q, *c], "A vector of the world in the body's axes. Any norm will do.")
page.emit("point_velocity", [*q, *v, *w, *c], "Velocity of a point of the body, in m/s.")
page.emit("pivoted_velocity", [*q, *w, *c], "The centre's velocity if that point is still, in m/s.")
page.emit("linear_momentum", [*v, m], "Linear momentum, in kg m/s.")
page.emit("spin_momentum", [*w, *moments], "Angular momentum in the body's axes, in kg m²/s.")
page.emit("angular_momentum", [*state, m, *moments], "About the world's origin, in kg m²/s.")
page.emit("kinetic_energy", [*v, *w, m, *moments], "Kinetic energy, in J.")
page.emit("potential_energy", [r[2], m, g], "Potential energy above z = 0, in J.")
page.emit("acceleration", [*F, m, g], "Acceleration of the centre of mass, in m/s².")
page.emit("angular_acceleration", [*w, *tau, *moments], "In principal axes, in rad/s².")
page.emit("power", [*v, *w, *F, *tau], "Power of a force and a torque, in W.")
page.emit("gap", [*r, *q, *plane, d], "Height of a point of the body over a plane, in m.")
page.emit("gap_rate", [*q, *v, *w, *plane], "Rate at which the gap opens, in m/s.")
page.emit("gap_gradient", [*q, *plane], "Derivatives of the gap's rate by the six velocities.")
page.emit("gap_bias", [*q, *w, *plane], "Second derivative of the gap at steady rates, in m/s².")
# The code documents each component, where the printed table has one row for a vector.
page.quantities = {symbol: row for symbol, row in page.quantities.items() if symbol not in unlisted}
