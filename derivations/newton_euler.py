"""The Newton-Euler equations from a system of particles: as vectors, and then in components."""

import sympy as sp

from cradle_sym.documents.notation import (
    At,
    CrossMatrix,
    CrossProduct,
    DotProduct,
    Dotted,
    OrderedSum,
    Product,
    Summed,
    Transposed,
)
from cradle_sym.symbolic.calculus import TIME, coordinate, rate
from cradle_sym.symbolic.topic import Topic

from ._generic import any_turn, any_vector, of_each, spin_of
from ._turns import IDENTITY, bold

page = Topic("From particles to Newton–Euler", "从质点系到牛顿–欧拉方程")

i, j = sp.symbols("i j", integer=True)
m_i = page.symbol("m_i", "mass of particle i", "第 i 个质点的质量", "kg")
r_i = page.symbol(bold("r", "i"), "place of particle i", "第 i 个质点的位置", "m", "r_i")
F_i = page.symbol(bold("F", "i"), "force on it from outside the body", "它所受的外力", "N", "F_i")
f_ij = page.symbol(bold("f", "ij"), "force on it from particle j", "质点 j 对它的作用力", "N", "f")
m = page.symbol("m", "total mass", "总质量", "kg")
r = page.symbol(bold("r"), "centre of mass", "质心的位置", "m", "r")
rho = page.symbol(
    bold(r"\rho", "i"), "place of particle i from the centre", "质点 i 相对于质心的位置", "m", "rho"
)
F = page.symbol(bold("F"), "total outside force", "合外力", "N", "F")
tau = page.symbol(bold(r"\tau"), "its torque about the centre", "外力对质心的合力矩", "N m", "tau")
H = page.symbol(bold("H"), "angular momentum about the centre", "对质心的角动量", "kg m²/s", "H")
omega = page.symbol(bold(r"\omega"), "angular velocity", "角速度", "rad/s", "omega")
I = page.symbol(bold("I"), "inertia tensor about the centre", "对质心的惯性张量", "kg m²", "I")
page.symbol(IDENTITY, "identity matrix", "单位矩阵", name="identity")
moments, spins, torques = (
    sp.Matrix([page.symbol(make(f"{stem}_{n}"), en.format(n), zh.format(n), unit) for n in "123"])
    for make, stem, en, zh, unit in (
        (str, "I", "principal moment {}", "第 {} 个主转动惯量", "kg m²"),
        (coordinate, "omega", "angular velocity about axis {}", "绕第 {} 根主轴的角速度", "rad/s"),
        (sp.Symbol, "tau", "torque about axis {}", "绕第 {} 根主轴的力矩", "N m"),
    )
)

page.assume(
    "Places and rates are measured in an inertial frame.", "位置及其变化率都在惯性系中量度。"
)
page.assume(
    "The forces between two particles are equal, opposite, and along the line that joins them.",
    "两质点间的作用力大小相等、方向相反，且沿两者的连线。",
)

page.suppose(IDENTITY, sp.eye(3))
particles = page.case({m_i: sp.Function("any_mass", positive=True)(i), rho: r_i - r})
with particles:
    r_j, f_ji = bold("r", "j"), bold("f", "ji")
    page.suppose(r_j, At(r_i, {i: j}))
    page.suppose(f_ij, sp.Function("any_bond")(i + j, TIME) * (r_j - r_i))
    page.suppose(f_ji, At(f_ij, {i: j, j: i}))
    page.suppose(F_i, any_vector("F"))
    loose = page.case({r_i: of_each("r", i, TIME)})
    turning = any_turn("R", moving=True)
    fixed_in_body = Product(turning, of_each("c", i))
    rigid = page.case({r_i: OrderedSum(any_vector("r", moving=True), fixed_in_body)})

page.section("The centre of mass", "质心运动定理")
with particles:
    page.say("Newton's second law holds for each particle,", "每个质点都满足牛顿第二定律")
    inertial, internal = Product(m_i, Dotted(r_i, 2)), Summed(f_ij, j)
    page.given("particle", inertial, OrderedSum(F_i, internal), fixes=[F_i])
    page.say("The total mass and the centre of mass are", "总质量和质心定义为")
    page.given("mass", m, Summed(m_i, i))
    page.given("centre", r, Product(1 / m, Summed(Product(m_i, r_i), i)))
with loose:
    page.say("By the third law the inner forces cancel in pairs,", "由牛顿第三定律，内力成对抵消：")
    page.show("third_law", OrderedSum(f_ij, f_ji), 0)
    page.say("so the sum over all particles is", "因此对所有质点求和，得到")
    page.suppose(F, Summed(F_i, i))
    page.show("sum", Summed(inertial, i), OrderedSum(Summed(F_i, i), Summed(internal, i)), F)
    page.say(
        "The centre moves as one particle that has all the mass and feels all the outside forces:",
        "质心的运动，如同一个集中了全部质量、承受全部外力的质点：",
    )
    page.result("newton", Product(m, Dotted(r, 2)), F)

page.section("Angular momentum about the centre", "对质心的角动量定理")
with loose:
    page.say(
        "Measure the places from the centre, {relative}. By the definition of the centre,",
        "从质心量起位置，{relative}。由质心的定义，",
        relative=sp.Eq(rho, OrderedSum(r_i, -r), evaluate=False),
    )
    page.show("centre_balance", Summed(Product(m_i, rho), i), 0)
with particles:
    page.say("The angular momentum about the centre is", "对质心的角动量为")
    page.given("angular_momentum", H, Summed(Product(m_i, CrossProduct(rho, Dotted(rho))), i))
with loose:
    page.say(
        "In its rate, the product of the two velocities vanishes. So does the term with the "
        "centre's own acceleration, by the balance above:",
        "求导时，两个速度的叉积为零；由上面的质心条件，含质心加速度的一项也为零：",
    )
    rates = (Summed(Product(m_i, CrossProduct(rho, Dotted(x, 2))), i) for x in (rho, r_i))
    page.show("momentum_rate", Dotted(H), *rates)
    page.say(
        "Put in Newton's law. Each pair of inner forces acts along one line, and has no torque:",
        "代入牛顿定律。每一对内力沿同一直线，其力矩之和为零：",
    )
    page.show("inner_torque", CrossProduct(OrderedSum(r_i, -r_j), f_ij), 0)
    page.say("What is left holds however the centre accelerates:", "余下的结果与质心是否加速无关：")
    page.suppose(tau, Summed(CrossProduct(rho, F_i), i))
    page.result("torque_law", Dotted(H), Summed(CrossProduct(rho, F_i), i), tau)

page.section("A rigid body", "刚体")
with rigid:
    page.say(
        "In a rigid body every {rho} keeps its length and its angles with the others. They all "
        "turn with one angular velocity,",
        "刚体中各 {rho} 的长度及彼此的夹角都不变，它们以同一个角速度转动：",
    )
    page.suppose(omega, Product(turning, spin_of(turning)))
    page.show("circling", Dotted(rho), CrossProduct(omega, rho))
    page.say("The angular momentum is then linear in {omega},", "于是角动量是 {omega} 的线性函数")
    twice = Summed(Product(m_i, CrossProduct(rho, CrossProduct(omega, rho))), i)
    page.show("rigid_momentum", H, twice, Product(I, omega))
    page.say("where expanding the double product gives", "展开二重叉积，得到其中的惯性张量")
    outer = OrderedSum(Product(DotProduct(rho, rho), IDENTITY), -Product(rho, Transposed(rho)))
    page.given("tensor", I, Summed(Product(m_i, outer), i))
    page.say(
        "The tensor turns with the body. With {cross} for the matrix of the cross product,",
        "惯性张量随刚体一起转动。用 {cross} 表示叉乘对应的矩阵，有",
        cross=(cross := CrossMatrix(omega)),
    )
    page.show("tensor_rate", Dotted(I), OrderedSum(Product(cross, I), -Product(I, cross)))
    page.say(
        "Applied to {omega}, the second term vanishes. The law of angular momentum becomes "
        "Euler's equation:",
        "作用于 {omega} 时第二项为零。于是角动量定理化为欧拉方程：",
    )
    page.suppose(tau, Summed(CrossProduct(rho, F_i), i))
    euler = OrderedSum(Product(I, Dotted(omega)), CrossProduct(omega, Product(I, omega)))
    page.result("euler", euler, tau)
    page.say(
        "With the law for the centre, these are the Newton–Euler equations. No axes have been "
        "chosen so far.",
        "它与质心运动定理合称牛顿–欧拉方程。到此为止还没有选取任何坐标轴。",
    )

page.section("Components along the principal axes", "沿惯量主轴的分量形式")
page.say(
    "Take axes that are fixed in the body and make {I} diagonal. Their turning adds {turn} to the "
    "rate of a vector {a}, which is nothing for {omega} itself. So the components of its rate are "
    "the rates of its components, and",
    "取固连于刚体且使 {I} 成为对角阵的坐标轴。坐标轴的转动使矢量 {a} 的变化率多出 {turn}，"
    "而对 {omega} 本身这一项为零。所以角速度变化率的分量就是各分量的变化率，于是",
    a=(a := bold("a")),
    turn=CrossProduct(omega, a),
)
tensor = sp.diag(*moments)
in_components = tensor * rate(spins) + spins.cross(tensor * spins).applyfunc(sp.factor)
body = {sp.Tuple(*spins): spin_of(turning), omega: Product(turning, spins)}
body |= {I: Product(turning, tensor, Transposed(turning)), tau: euler}
with page.case(body | {sp.Tuple(*torques): Product(Transposed(turning), tau)}):
    for n, (side, torque) in enumerate(zip(in_components, torques, strict=True), start=1):
        page.result(f"euler_{n}", side, torque)
