"""From d'Alembert's principle to Lagrange's equations, and one system solved both ways."""

from functools import reduce
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import (
    At,
    DotProduct,
    Dotted,
    Entry,
    OrderedSum,
    Partial,
    Product,
    Rate,
    Summed,
)
from cradle_sym.symbolic.calculus import TIME, coordinate, partial, rate, solve_for
from cradle_sym.symbolic.lagrange import LAGRANGIAN, enter_lagrangian, euler_lagrange
from cradle_sym.symbolic.topic import Topic

from ._generic import any_vector, of_each
from ._turns import bold, pythagoras

page = Topic("From d'Alembert to Lagrange", "从达朗贝尔原理到拉格朗日方程")

i, j = sp.symbols("i j", integer=True)
m_i = page.symbol("m_i", "mass of particle i", "第 i 个质点的质量", "kg")
r = page.symbol(bold("r", "i"), "place of particle i", "第 i 个质点的位置", "m", "r")
F = page.symbol(bold("F", "i"), "applied force on it", "它所受的主动力", "N", "F")
N = page.symbol(bold("N", "i"), "force of the constraints on it", "它所受的约束力", "N", "N")
q = page.symbol(sp.Symbol("q_j", real=True), "generalised coordinate", "广义坐标", name="q")
Q = page.symbol("Q_j", "generalised force", "广义力", name="Q")
T = page.symbol("T", "kinetic energy", "动能", "J")
V = page.symbol("V", "potential energy", "势能", "J")
enter_lagrangian(page, T, V)
theta = page.symbol(
    coordinate("theta"),
    "angle of a bead from the bottom of its hoop",
    "小珠偏离圆环最低点的角度",
    "rad",
)
m = page.symbol("m", "mass of the bead", "小珠的质量", "kg")
R = page.symbol("R", "radius of the hoop", "圆环的半径", "m")
Omega = page.symbol("Omega", "angular velocity of the hoop", "圆环的角速度", "rad/s")
g = page.symbol("g", "acceleration of gravity", "重力加速度", "m/s²")
virtual_r, virtual_q = sp.Symbol(r"\delta \mathbf{r}_{i}"), sp.Symbol(r"\delta q_{j}")

page.assume(
    "The constraints are holonomic: every place is a function of independent coordinates and time.",
    "约束是完整的：各质点的位置都是独立的广义坐标和时间的函数。",
)
page.assume(
    "They are ideal: their forces do no work in any displacement that they allow at a fixed time. "
    "The forces that hold a rigid body together are of this kind.",
    "约束是理想的：在某一时刻约束所允许的任何虚位移上，约束力的总功为零。刚体的内力即属此类。",
)

page.section("The principle", "达朗贝尔原理")
page.say("Newton's second law holds for each particle:", "每个质点都满足牛顿第二定律：")
inertial = Product(m_i, Dotted(r, 2))
coordinates, nudge = any_vector("q", moving=True), sp.Symbol("nudge")
tangent = Partial(r, q)
system = page.case(
    {
        q: Entry(coordinates, j),
        m_i: sp.Function("any_mass", positive=True)(i),
        r: of_each("r", i, *coordinates, TIME),
        N: any_vector("N"),
        virtual_q: sp.Function("any_shift")(j),
        Q: Summed(DotProduct(F, tangent), i),
        T: Summed(m_i * DotProduct(Dotted(r), Dotted(r)) / 2, i),
    }
)
with system:
    page.given("newton", inertial, OrderedSum(F, N), fixes=[N])
    ideal = tuple(Summed(DotProduct(N, Partial(r, one)), i) for one in coordinates)
    page.suppose(ideal, 0, fixes=[rate(one, 2) for one in coordinates])
    shifted = {
        one: one + nudge * At(virtual_q, {j: n}) for n, one in enumerate(coordinates, start=1)
    }
    page.suppose(virtual_r, At(Partial(At(r, shifted), nudge), {nudge: 0}))
    pushed = page.case({F: of_each("F", i, TIME)})
page.say(
    "Multiply by a virtual displacement and sum. The forces of constraint drop out:",
    "点乘虚位移并求和，约束力即被消去：",
)
with pushed:
    page.result("principle", Summed(DotProduct(OrderedSum(F, -inertial), virtual_r), i), 0)
    page.say("The displacements that the constraints allow are", "约束所允许的虚位移为")
    page.show("virtual_displacement", virtual_r, Summed(Product(tangent, virtual_q), j))
    page.say(
        "The {virtual} are independent, so the factor of each must vanish:",
        "各 {virtual} 彼此独立，所以它们的系数必须分别为零：",
        virtual=virtual_q,
    )
    page.show(
        "projected", Summed(DotProduct(inertial, tangent), i), Summed(DotProduct(F, tangent), i), Q
    )

page.section("The inertial term", "惯性项的变换")
s, speed, acceleration = sp.symbols(r"q \dot{q} \ddot{q}", real=True)
x = sp.Function("x")(s, TIME)


def along_motion(expr: Any) -> Any:
    """The total derivative by time, by the chain rule."""
    return expr.diff(s) * speed + expr.diff(speed) * acceleration + expr.diff(TIME)


def written(expr: Any) -> Any:
    """With short names for the derivatives of x."""
    return expr.xreplace(
        {d: sp.Symbol("x_" + "_".join(map(str, d.variables))) for d in expr.atoms(sp.Derivative)}
    )


page.say(
    "It is enough to follow one component {x} of one particle, and one coordinate: the others only "
    "add like terms. With subscripts for partial derivatives, the chain rule gives",
    "只需考察一个质点的一个分量 {x} 和一个广义坐标，其余的只是添上同类的项。用下标表示偏导数，"
    "由链式法则得",
    x=x,
)
velocity, letter = along_motion(x), sp.Symbol("x")
with page.case():
    page.suppose(s, coordinate("any_q"))
    page.suppose((speed, acceleration), (Dotted(s), Dotted(s, 2)))
    page.suppose(letter, x)
    for slope in (velocity + along_motion(velocity)).atoms(sp.Derivative):
        page.suppose(written(slope), reduce(Partial, slope.variables, letter))
    page.suppose(T, m_i * Dotted(letter) ** 2 / 2)
    page.show("velocity", Dotted(letter), written(velocity))
    page.show("acceleration", Dotted(letter, 2), written(sp.expand(along_motion(velocity))))
    page.say("Two identities follow. The dots cancel,", "由此得到两个恒等式：一是“消点”关系")
    page.show("dots_cancel", Partial(Dotted(letter), speed), written(velocity.diff(speed)))
    page.say("and the two derivatives commute:", "二是两种求导可以交换次序：")
    page.show(
        "commuting", Partial(Dotted(letter), s), written(velocity.diff(s)), Rate(written(x.diff(s)))
    )
    page.say("For this component's share of the kinetic energy,", "这一分量对动能的贡献为")
    energy = m_i * velocity**2 / 2
    page.show("energy_share", T, written(energy))
    page.say("they give", "利用上述恒等式得")
    momentum = energy.diff(speed)
    page.show("momentum_share", Partial(T, speed), written(sp.factor(momentum)))
    page.show("force_share", Partial(T, s), written(sp.factor(energy.diff(s))))
    page.say(
        "In the following difference all terms cancel but the mass times the acceleration times "
        "{slope}:",
        "在下面的差中，除质量、加速度与 {slope} 之积外，其余各项都相互抵消：",
        slope=written(x.diff(s)),
    )
    page.show(
        "inertial_term",
        Rate(Partial(T, speed)) - Partial(T, s),
        written(sp.factor(along_motion(momentum) - energy.diff(s))),
    )

page.section("Lagrange's equations", "拉格朗日方程")
page.say(
    "Summed over all components and particles, this is the inertial side of the principle:",
    "对所有分量和质点求和，正是达朗贝尔原理中的惯性项，因此",
)


def operator(function: Any) -> Any:
    return OrderedSum(Rate(Partial(function, Dotted(q))), -Partial(function, q))


with pushed:
    page.result("lagrange_general", operator(T), Q)
page.say(
    "If the forces have a potential that holds no rates, then",
    "若主动力有势，且势能不含广义速度，则",
)
spring = sp.Function("any_stiffness")(i)
with system, page.case({F: -spring * r, V: Summed(spring * DotProduct(r, r) / 2, i)}):
    page.show("potential_force", Q, -Partial(V, q))
    page.say(
        "and with the Lagrangian {difference} the equations become",
        "引入拉格朗日量 {difference}，方程化为",
        difference=sp.Eq(LAGRANGIAN, T - V),
    )
    page.result("lagrange", operator(LAGRANGIAN), 0)

page.section("A bead on a turning hoop", "例：旋转圆环上的小珠")
page.say(
    "A hoop is driven round its vertical diameter. The bead on it is at",
    "圆环绕其竖直直径匀速转动，环上小珠的位置为",
)
across = R * sp.sin(theta)
bead = sp.Matrix([across * sp.cos(Omega * TIME), across * sp.sin(Omega * TIME), -R * sp.cos(theta)])
with page.case():
    page.given("bead", place := bold("r"), bead)
    page.say(
        "A virtual displacement runs along the hoop, with time held. The hoop's force does real "
        "work, but no virtual work, and the principle gives",
        "虚位移是在时间固定时沿圆环的位移。圆环的约束力虽然做实功，却不做虚功，由达朗贝尔原理得",
    )
    weight = sp.Matrix([0, 0, -m * g])
    balance = pythagoras(
        (m * rate(bead, 2) - weight).dot(bead.applyfunc(lambda c: partial(c, theta)))
    )
    page.suppose(
        DotProduct(OrderedSum(weight, -m * Dotted(place, 2)), Partial(place, theta)),
        0,
        fixes=[rate(theta, 2)],
    )
    page.suppose(
        (T, V), (m * DotProduct(Dotted(place), Dotted(place)) / 2, -DotProduct(weight, place))
    )
    page.show("bead_principle", balance, 0)
    page.say("Lagrange's way starts from the energies instead:", "拉格朗日方法则从能量出发：")
    lagrangian = pythagoras(m * rate(bead).dot(rate(bead)) / 2) + weight.dot(bead)
    page.show("bead_lagrangian", LAGRANGIAN, lagrangian)
    equation = euler_lagrange(lagrangian, theta)
    equation.record(page)
    page.say(
        "This is the same equation. Solved for the acceleration,",
        "两种方法得到同一个方程。解出角加速度：",
    )
    page.result("bead_acceleration", rate(theta, 2), solve_for(equation.residual, rate(theta, 2)))

page.emit("bead_acceleration", [theta, g, R, Omega], "Acceleration of the bead, in rad/s².")
