"""The generalised forces on a rigid body, and Euler's equation from Lagrange's."""

import sympy as sp

from cradle_sym.documents.notation import (
    CrossProduct,
    DotProduct,
    Dotted,
    Entry,
    OrderedSum,
    Partial,
    Product,
    Rate,
    Summed,
    Transposed,
)
from cradle_sym.symbolic.calculus import TIME, partial, rate
from cradle_sym.symbolic.topic import Topic

from . import euler_angles, newton_euler
from ._generic import any_turn, any_vector, of_each, spin_of
from ._turns import AXES, bold, pythagoras
from .euler_angles import B, R, named_turn, phi, psi, spins, theta
from .newton_euler import F, F_i, i, moments, omega, r_i, rho, tau, torques

page = Topic("Generalised forces on a rigid body", "刚体的广义力")

page.borrow(newton_euler.page, r_i, F_i, rho, F, tau, omega, *moments, *torques, anew=True)
page.borrow(euler_angles.page, R, B, phi, theta, psi, *spins)
v = page.symbol(bold("v"), "velocity of the centre of mass", "质心的速度", "m/s", "v")
q = page.symbol(sp.Symbol("q_j", real=True), "generalised coordinate", "广义坐标", name="q")
Q = page.symbol("Q_j", "generalised force", "广义力", name="Q")
T = page.symbol("T", "kinetic energy of rotation", "转动动能", "J")
V = page.symbol("V", "potential energy", "势能", "J")
M = page.symbol("M", "mass of a top", "陀螺的质量", "kg")
g = page.symbol("g", "acceleration of gravity", "重力加速度", "m/s²")
length = page.symbol("l", "distance from its pivot to its centre", "支点到陀螺质心的距离", "m")

page.assume(
    "The body's place and orientation are functions of the coordinates and time.",
    "刚体的位置和姿态都是广义坐标和时间的函数。",
)

page.section("From the particles to the force and the torque", "由质点上的力到合力与合力矩")
coordinates = any_vector("q", moving=True)
centre = of_each("r", *coordinates, TIME)
turning = any_turn("R").xreplace(
    dict(zip(any_vector("R"), of_each("R", *coordinates), strict=True))
)
any_body = {
    q: Entry(coordinates, sp.Symbol("j", integer=True)),
    rho: Product(turning, of_each("c", i)),
    r_i: OrderedSum(centre, rho),
    v: Rate(centre),
    omega: Product(turning, spin_of(turning)),
    F_i: of_each("F", i),
    F: Summed(F_i, i),
    tau: Summed(CrossProduct(rho, F_i), i),
}
with page.case(any_body):
    page.say(
        "A generalised force is the virtual work for a unit change of its coordinate. Since the "
        "dots cancel, it can be written with velocities:",
        "广义力是相应坐标改变一个单位时的虚功。利用“消点”关系，可以把它用速度写出：",
    )
    slopes = Partial(r_i, q), Partial(Dotted(r_i), Dotted(q))
    page.given("virtual_work", Q, *(Summed(DotProduct(F_i, slope), i) for slope in slopes))
    page.say("The particles of a rigid body move at", "刚体上各质点的速度为")
    page.show("particle_velocity", Dotted(r_i), OrderedSum(v, CrossProduct(omega, rho)))
    page.say(
        "Only {v} and {omega} hold the rates of the coordinates, and the factors of a triple "
        "product may go round:",
        "其中只有 {v} 和 {omega} 含广义速度，而混合积的三个因子可以轮换：",
    )
    moves, turns = Partial(v, Dotted(q)), Partial(omega, Dotted(q))
    triple = DotProduct(F_i, CrossProduct(turns, rho)), DotProduct(CrossProduct(rho, F_i), turns)
    page.show("triple_product", *triple)
    page.say(
        "So the forces act through their sum and their torque alone:",
        "因此，各力只通过合力与合力矩起作用：",
    )
    page.result("generalised_force", Q, OrderedSum(DotProduct(F, moves), DotProduct(tau, turns)))

page.section("In Euler angles", "用欧拉角表示")
angles = [phi, theta, psi]
forces = sp.Matrix(sp.symbols("Q_phi Q_theta Q_psi"))
velocity = euler_angles.page["euler_angular_velocity"]
matrix = velocity.jacobian([rate(x) for x in angles])
page.suppose(R, Product(*map(named_turn, "zxz", angles)))
page.suppose(forces, Partial(DotProduct(torques, tuple(spins)), tuple(map(rate, angles))))
page.say(
    "The centre's velocity does not hold the angles' rates. Those of the angular velocity have "
    "the columns of {B} for their factors, so each generalised force is the torque about the axis "
    "of its own turn:",
    "质心速度不含各角的变化率；角速度中各变化率的系数是 {B} 的各列。"
    "所以每个广义力就是力矩沿该角转轴的分量：",
)
with page.case({B: matrix, tau: torques}):
    page.result("euler_forces", forces, Product(Transposed(B), tau), matrix.T * torques)
page.say(
    "Only the last of these axes is an axis of the body. For it, Lagrange's equation must be "
    "one of Euler's. The kinetic energy is",
    "三根转轴中只有最后一根是刚体的主轴，对应的拉格朗日方程应当就是一个欧拉方程。动能为",
)
kinetic = page.given("kinetic_energy", T, moments.dot(sp.Matrix([x**2 for x in spins])) / 2)
page.say("and the chain rule gives its derivatives,", "由链式法则求出它的导数：")
in_spins = sp.solve(list(velocity - sp.Matrix(spins))[:2], [rate(phi), rate(theta)])
by_rate, by_angle = (
    sp.Matrix([kinetic])
    .jacobian(spins)
    .dot(
        pythagoras(
            velocity.applyfunc(lambda w, x=x: partial(w, x))
            .xreplace(in_spins)
            .applyfunc(sp.simplify)
        )
    )
    for x in (rate(psi), psi)
)
page.show("spin_momentum", Partial(T, rate(psi)), by_rate)
page.show("spin_force", Partial(T, psi), sp.factor(by_angle))
page.say(
    "Lagrange's equation for {psi} is indeed the third of Euler's:",
    "{psi} 的拉格朗日方程正是第三个欧拉方程：",
)
operator = OrderedSum(Rate(Partial(T, rate(psi))), -Partial(T, psi))
third = OrderedSum(by_rate.xreplace({spins[2]: Dotted(spins[2])}), sp.factor(-by_angle))
with page.case():
    page.given("spin_equation", forces[2], operator, third, boxed=True, fixes=[torques[2]])

page.section("The weight of a top", "例：陀螺的重力")
page.say(
    "About a fixed pivot the same holds, with the torque about the pivot. The weight of a top "
    "acts at the distance {l} along its third axis, and has the torque",
    "对定点转动，把力矩改为对定点的力矩，以上结论仍然成立。陀螺的重力作用在第三根主轴上"
    "距定点 {l} 处，其力矩为",
)
rotation = euler_angles.page["euler_matrix"].xreplace(euler_angles.page.abbreviations)
weight, arm = -M * g * AXES["z"], length * AXES["z"]
of_weight = {sp.Tuple(*torques): CrossProduct(arm, Product(Transposed(R), weight))}
with page.case(of_weight | {V: -DotProduct(weight, Product(R, arm))}):
    torque = page.show("weight_torque", torques, arm.cross(rotation.T * weight))
    page.say(
        "It works only on the nutation, as the potential energy {height} says too:",
        "它只对章动角做功，与由势能 {height} 得到的结果一致：",
        height=sp.Eq(V, height := -weight.dot(rotation * arm)),
    )
    page.confirm("weight_potential", V, height)
    gradient = sp.Matrix([-Partial(V, x) for x in angles])
    page.result("weight_forces", forces, pythagoras(matrix.T * torque), gradient)
