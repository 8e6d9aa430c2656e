"""Axis and angle, the rotation vector and the quaternion, and where each description fails."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import (
    Applied,
    At,
    CrossMatrix,
    CrossProduct,
    Dotted,
    OrderedSum,
    Partial,
    Product,
    Transposed,
)
from cradle_sym.symbolic.calculus import solve_for
from cradle_sym.symbolic.topic import Topic

from . import euler_angles, rigid_motion
from ._generic import any_vector
from ._turns import AXES, IDENTITY, axial, bold, turn
from .euler_angles import R, omega, pitch, spins, theta

page = Topic("Rotation vector and quaternion", "旋转矢量与四元数")

page.borrow(euler_angles.page, R, IDENTITY, omega, *spins, theta, pitch)
page.borrow(rigid_motion.page, *rigid_motion.q)
chi = page.symbol(sp.Symbol("chi", nonnegative=True), "angle of the turn", "转角", "rad")
n = page.symbol(bold("n"), "unit vector along the axis", "沿转轴的单位矢量", name="n")
a = page.symbol(bold("a"), "rotation vector", "旋转矢量", "rad", "a")
q = page.symbol(bold("q"), "unit quaternion", "单位四元数", name="q")
axis = sp.Matrix(
    [
        page.symbol(sp.Symbol(f"n_{k}", real=True), f"unit axis, {k}", f"转轴的 {k} 分量")
        for k in AXES
    ]
)
vector = sp.Matrix(
    [
        page.symbol(
            sp.Symbol(f"a_{k}", real=True), f"rotation vector, {k}", f"旋转矢量的 {k} 分量", "rad"
        )
        for k in AXES
    ]
)
sigma = page.symbol(
    "sigma",
    "ratio of the quaternion's vector part to the rotation vector",
    "四元数的矢量部分与旋转矢量之比",
)
kappa = page.symbol("kappa", "factor in the rate of the rotation vector", "旋转矢量变化率中的系数")

page.assume(
    "Every orientation is one turn about one axis (Euler's rotation theorem).",
    "任何姿态都可由绕某一根轴的一次转动得到（欧拉转动定理）。",
)


turning_vector = any_vector("a", moving=True)
norm = sp.sqrt(turning_vector.dot(turning_vector))
for symbol, meaning in ((n, axis), (a, vector), (q, rigid_motion.q)):
    page.suppose(symbol, meaning)
page.suppose(n, turning_vector / norm)
page.suppose(chi, norm)


def on_unit_axis(expr: Any) -> Any:
    """Expand, with the axis of length one."""
    return sp.expand(sp.expand(expr).xreplace({axis[2] ** 2: 1 - axis[0] ** 2 - axis[1] ** 2}))


page.section("Axis and angle", "转轴与转角")
page.say(
    "The part of a vector along {n} stays, and the rest goes round a circle. This is Rodrigues' "
    "formula:",
    "矢量沿 {n} 的分量不变，其余部分沿圆周转动。这就是罗德里格斯公式：",
)
terms = (
    Product(IDENTITY, sp.cos(chi)),
    Product(CrossMatrix(n), sp.sin(chi)),
    Product(n, Transposed(n), 1 - sp.cos(chi)),
)
page.result(
    "rodrigues",
    R,
    OrderedSum(*terms),
    solves=[(Partial(R, chi), Product(CrossMatrix(n), R)), (At(R, {chi: 0}), IDENTITY)],
)
matrix = turn(axis, chi)
page.say("The trace of the matrix gives the angle back,", "由矩阵的迹可反求转角")
page.show("trace", Applied(sp.Symbol("tr"), R), on_unit_axis(matrix.trace()))
page.say("and its skew part gives the axis:", "由它的反对称部分可反求转轴：")
number, sine = sp.factor(axial(matrix - matrix.T)[0] / axis[0]).as_coeff_Mul()
page.show("skew_part", OrderedSum(R, -Transposed(R)), Product(number, CrossMatrix(n), sine))
page.say(
    "This fails at no turn, where any axis will do, and at a half turn, where {n} and its opposite "
    "give the same orientation.",
    "此式在两处失效：不转动时转轴任意；转过半周时，{n} 与其反方向给出同一姿态。",
)

page.section("The quaternion", "四元数")
page.say("The quaternion of the turn holds half the angle:", "这一转动对应的四元数由半角构成：")
half = sp.Matrix([sp.cos(chi / 2), *(axis * sp.sin(chi / 2))])
page.result(
    "half_angle_quaternion",
    q,
    tuple(rigid_motion.q),
    tuple(half),
    solves=[(rigid_motion.entries, R), At(rigid_motion.q[0], {chi: 0}) > 0],
)
page.say(
    "It turns a vector by multiplying it from the left, and by its conjugate from the right. As a "
    "matrix,",
    "用它左乘一个矢量，再用它的共轭右乘，即可转动该矢量。写成矩阵就是",
)
unit = {rigid_motion.q[0] ** 2: 1 - sum(x**2 for x in rigid_motion.q[1:])}
entries = page.result(
    "quaternion_matrix", R, rigid_motion.entries.xreplace(unit).applyfunc(sp.factor_terms)
)
page.say(
    "With the half angles put in, this is Rodrigues' formula again. It is quadratic, so {q} and "
    "its opposite are the same orientation. The rate is linear in the quaternion, and singular "
    "nowhere:",
    "代入半角即回到罗德里格斯公式。它是二次式，所以 {q} 与其相反数表示同一姿态。"
    "变化率对四元数是线性的，处处没有奇点：",
)
turning = sp.Matrix(rigid_motion.page["quaternion_rate"]).xreplace(
    dict(zip(rigid_motion.w, spins, strict=True))
)
linear = sp.ImmutableMatrix(2 * turning.jacobian(rigid_motion.q))
page.result("quaternion_rate", Dotted(q), Product(sp.S.Half, linear, q))

page.section("The rotation vector", "旋转矢量")
page.say(
    "The rotation vector joins axis and angle in three numbers,", "旋转矢量把转轴和转角合为三个数："
)
page.given("rotation_vector", a, Product(chi, n))
length = page.define(chi, sp.sqrt(vector.dot(vector)))
page.say("Its quaternion is", "它对应的四元数为")
by_vector = half.xreplace(dict(zip(axis, vector / chi, strict=True)))
ratio = by_vector[1] / vector[0]
page.result("quaternion", q, (by_vector[0], *(sigma * vector)))


def continued(value: Any) -> Any:
    """`value`, with its limit where there is no turn."""
    return sp.Piecewise((sp.limit(value, chi, 0), sp.Eq(chi, 0)), (value, True))


page.say("where the ratio is continued by its limit at zero:", "其中的比值在零处取其极限：")
page.define(sigma, continued(ratio))
page.say(
    "Differentiate this quaternion, and set the result equal to the rate above. No direction is "
    "special, so we may take the z axis along {a}. Solving then gives",
    "对这个四元数求导，并令其等于上面的变化率。各方向地位相同，不妨取 z 轴沿 {a}，解得",
)
along = dict(zip(vector, chi * AXES["z"], strict=True))
slopes = by_vector.xreplace({chi: length}).jacobian(vector).xreplace(along)
wanted = turning.xreplace(dict(zip(rigid_motion.q, by_vector.xreplace(along), strict=True)))
upright = sp.Matrix([sp.expand(wanted[k + 1] / sp.expand(slopes[k + 1, k])) for k in range(3)])
upright = upright.applyfunc(
    lambda x: x.xreplace({sp.cos(chi / 2): sp.sin(chi / 2) * sp.cot(chi / 2)})
)
with page.case(
    at=dict(zip(turning_vector, AXES["z"] * sp.Symbol("any_turn", positive=True), strict=True))
):
    page.show("upright_rate", Dotted(a), upright)
page.say("Written without reference to axes, this is", "写成与坐标轴无关的形式：")
share = sp.Dummy("share")
once = vector.cross(sp.Matrix(spins))
form = sp.Matrix(spins) + share * once + kappa * vector.cross(once)
mismatch = sp.expand((form.xreplace(along) - upright)[0])
factor = solve_for(mismatch.coeff(spins[1]), share)
crossed = CrossProduct(a, omega)
page.result(
    "vector_rate",
    Dotted(a),
    OrderedSum(omega, Product(factor, crossed), Product(kappa, CrossProduct(a, crossed))),
)
second = sp.together(solve_for(mismatch.coeff(spins[0]), kappa))
page.define(kappa, continued(second))
for symbol in (sigma, kappa):
    page.confirm(f"{symbol}_limit", At(symbol, {chi: 0}), At(symbol, {chi: sp.Rational(1, 10**12)}))
page.say("Component by component, {product} is", "写成分量形式，{product} 为", product=crossed)
across = sp.Matrix(sp.symbols("b_x:z", real=True))
page.suppose(across, crossed)
for axis_name, symbol, value in zip("xyz", across, once, strict=True):
    page.define(symbol, value, name=f"crossed_{axis_name}")
page.say("and so", "于是")
by_parts = sp.Matrix(spins) + factor * across + kappa * vector.cross(across)
page.show("rotation_vector_rate", Dotted(a), by_parts)
full_turn = 2 * sp.pi
page.say(
    "The rate is regular at zero. The cotangent makes it singular at {turn} and its multiples, "
    "where a whole sphere of vectors stands for one orientation.",
    "变化率在零处是正则的；余切使它在 {turn} 及其整数倍处奇异，那里整个球面上的矢量都表示同一姿态。"
    "",
    turn=full_turn,
)

page.section("Comparison", "各种表示的比较")
page.say(
    "No three numbers describe every orientation without a singularity. A simulation therefore "
    "integrates the quaternion, which has the fewest numbers that do.",
    "任何三参数表示都不可能无奇点地描述全部姿态。因此数值模拟采用四元数，"
    "它是无奇点表示中参数最少的。",
)
nowhere = ("nowhere", "无")
page.table(
    [
        ("description", "表示方法"),
        ("numbers", "参数个数"),
        ("constraints", "约束个数"),
        ("rates singular at", "变化率的奇点"),
    ],
    [
        [
            ("Euler angles", "欧拉角"),
            3,
            0,
            sp.Contains(theta, sp.FiniteSet(*euler_angles.euler_locks), evaluate=False),
        ],
        [
            ("Tait–Bryan angles", "泰特–布莱恩角"),
            3,
            0,
            sp.Contains(pitch, sp.FiniteSet(*euler_angles.tait_bryan_locks), evaluate=False),
        ],
        [("rotation vector", "旋转矢量"), 3, 0, sp.Eq(chi, full_turn)],
        [("quaternion", "四元数"), 4, 1, nowhere],
        [("matrix", "旋转矩阵"), 9, 6, nowhere],
    ],
    "Five descriptions of an orientation.",
    "姿态的五种表示。",
)

# Code evaluates both cases of a formula, so it reaches the limits by keeping the angle off zero.
page.abbreviations |= {chi: sp.Max(length, sp.Float("1e-100")), sigma: ratio, kappa: second}
page.emit("quaternion", [*vector], "The quaternion (w, x, y, z) of a rotation vector.")
page.emit("quaternion_matrix", [*rigid_motion.q], "Rotation matrix of a unit quaternion.")
page.emit(
    "rotation_vector_rate", [*vector, *spins], "Rate of the rotation vector, a column, in rad/s."
)
