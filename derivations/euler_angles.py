"""The rotation matrix, and two ways to give it by three angles, with their rates."""

from typing import Any

import sympy as sp
from sympy.simplify.fu import TR10i

from cradle_sym.documents.notation import (
    Applied,
    At,
    CrossMatrix,
    Dotted,
    OrderedSum,
    Partial,
    Product,
    Transposed,
)
from cradle_sym.symbolic.calculus import coordinate, frozen, partial, rate
from cradle_sym.symbolic.topic import Topic

from ._generic import any_turn, spin_of
from ._turns import AXES, IDENTITY, axial, bold, cross_matrix, pythagoras, turn

page = Topic("Orientation by matrix and by angles", "用矩阵和角度表示姿态")

R = page.symbol(
    bold("R"), "rotation matrix, from body to world", "由体坐标系到惯性系的旋转矩阵", name="R"
)
omega = page.symbol(
    bold(r"\omega"), "angular velocity in the body's axes", "体坐标系中的角速度", "rad/s", "omega"
)
spins = [
    page.symbol(
        sp.Symbol(f"omega_{n}", real=True),
        f"angular velocity about the body's {axis} axis",
        f"绕刚体 {axis} 轴的角速度",
        "rad/s",
    )
    for n, axis in enumerate(AXES, start=1)
]
phi = page.symbol(coordinate("phi"), "angle of precession", "进动角", "rad")
theta = page.symbol(
    coordinate("theta"),
    "angle of nutation, from the vertical",
    "章动角（偏离竖直方向的角度）",
    "rad",
)
psi = page.symbol(coordinate("psi"), "angle of spin", "自转角", "rad")
yaw = page.symbol(coordinate("alpha"), "yaw", "偏航角", "rad", "yaw")
pitch = page.symbol(coordinate("beta"), "pitch", "俯仰角", "rad", "pitch")
roll = page.symbol(coordinate("gamma"), "roll", "滚转角", "rad", "roll")
for angle in (phi, theta, psi, yaw, pitch, roll):
    row = page.quantities[angle]
    page.symbol(
        rate(angle),
        f"rate of {row.meaning.en.partition(',')[0].removeprefix('angle of ')}",
        f"{row.meaning.zh[:3]}速度",
        "rad/s",
        f"{row.name}_dot",
    )
page.symbol(IDENTITY, "identity matrix", "单位矩阵", name="identity")
for axis in AXES:
    page.symbol(
        bold("R", axis), f"turn about the {axis} axis", f"绕 {axis} 轴的转动矩阵", name=f"R_{axis}"
    )
B = page.symbol(
    bold("B"),
    "matrix from the angles' rates to angular velocity",
    "由角度变化率到角速度的矩阵",
    name="B",
)

page.assume(
    "Both sets of axes are right-handed. A positive turn is anticlockwise, seen from the tip of "
    "its axis.",
    "两组坐标轴均为右手系。从转轴正端看去，逆时针转动为正。",
)
page.assume(
    "Each turn of a sequence is about an axis of the body, where the earlier turns have left it.",
    "依次转动时，每次都绕前几次转动之后的刚体轴进行。",
)

change = Product(Transposed(R), Dotted(R))
page.suppose(IDENTITY, sp.eye(3))
page.suppose(omega, tuple(spins))
page.suppose(omega, spin_of(R))

page.section("The rotation matrix", "旋转矩阵")
page.say(
    "The columns of {R} are the body's axes, seen from the world. They are orthonormal:",
    "{R} 的各列是刚体轴在惯性系中的分量，它们是两两正交的单位矢量：",
)
with page.case({R: any_turn("R", moving=True)}):
    page.show("orthogonality", Product(Transposed(R), R), IDENTITY)
    page.say(
        "These six conditions on nine entries leave three degrees of freedom. Differentiating "
        "gives",
        "九个元素满足六个条件，还剩三个自由度。对时间求导得",
    )
    page.show("skew_symmetry", OrderedSum(change, Transposed(change)), 0)
    page.say(
        "A skew-symmetric matrix acts as a cross product. Its vector is the angular velocity:",
        "反对称矩阵的作用相当于叉乘，与之对应的矢量就是角速度：",
    )
    page.show("angular_velocity_matrix", change, CrossMatrix(omega), cross_matrix(sp.Matrix(spins)))
    page.say(
        "The rate of the matrix involves no division, and so is singular nowhere:",
        "旋转矩阵的变化率不含除法，因此处处没有奇点：",
    )
    page.result("matrix_rate", Dotted(R), Product(R, CrossMatrix(omega)))
page.say(
    "The turns about the three axes, by {roll}, {pitch} and {yaw}, are",
    "绕三根坐标轴分别转过 {roll}、{pitch}、{yaw} 的矩阵为",
)


def named_turn(axis: str, angle: Any) -> Any:
    return Applied(bold("R", axis), angle)


for axis, angle in zip(AXES, (roll, pitch, yaw), strict=True):
    one = named_turn(axis, angle)
    steadily = (Partial(one, angle), Product(CrossMatrix(AXES[axis]), one))
    page.show(
        f"turn_{axis}",
        one,
        turn(AXES[axis], angle),
        solves=[steadily, (At(one, {angle: 0}), IDENTITY)],
    )


def sequence(name: str, title: str, axes: str, angles: list[Any]) -> Any:
    """Derive and emit the matrix and the rates of three turns. Returns the determinant of B."""
    first, middle, last = (turn(AXES[x], q) for x, q in zip(axes, angles, strict=True))
    short = {f(q): sp.Symbol(f"{f.__name__[0]}_{q.name}") for q in angles for f in (sp.cos, sp.sin)}
    page.abbreviations |= {symbol: value for value, symbol in short.items()}
    page.suppose(tuple(short.values()), tuple(short))
    page.say(
        "With {c} for {cos}, {s} for {sin} and likewise for the other angles, the three turns give",
        "把 {cos} 记作 {c}，{sin} 记作 {s}，其余各角类推，三次转动合成为",
        cos=(cos := sp.cos(angles[0])), sin=(sin := sp.sin(angles[0])), c=short[cos], s=short[sin],
    )  # fmt: skip
    turns = Product(*map(named_turn, axes, angles))
    page.given(f"{name}_matrix", R, turns, (first * middle * last).xreplace(short), boxed=True)

    page.say(
        "In {change} each turn contributes its rate along its own axis, seen from the body:",
        "在 {change} 中，每次转动贡献一个沿其转轴的角速度；在体坐标系中写出即为",
        change=change,
    )
    parts = [
        later.T * pythagoras(axial(own.T * rate(own)))
        for own, later in ((first, middle * last), (middle, last), (last, sp.eye(3)))
    ]
    rates = [rate(q) for q in angles]
    columns = [
        part.applyfunc(lambda x, v=v: partial(x, v)) for part, v in zip(parts, rates, strict=True)
    ]
    page.show(
        f"{name}_turn_rates",
        omega,
        OrderedSum(*map(Product, rates, map(sp.ImmutableMatrix, columns))),
    )
    page.say("Component by component,", "写成分量形式：")
    page.result(f"{name}_angular_velocity", sp.Matrix(spins), sum(parts, sp.zeros(3, 1)))

    page.say(
        "The three axes are the columns of a matrix {B}, whose determinant is",
        "以这三根转轴为列构成矩阵 {B}，其行列式为",
    )
    matrix = sp.Matrix.hstack(*columns)
    determinant = pythagoras(matrix.det(method="laplace"))
    page.suppose(B, Transposed(Partial(omega, tuple(rates))))
    page.show(f"{name}_determinant", Applied(sp.Symbol("det"), B), determinant)
    page.say(
        "Where it is not zero, the rates follow from the angular velocity:",
        "行列式不为零时，可由角速度解出各角的变化率：",
    )
    inverse = pythagoras(matrix.adjugate(method="laplace")) / determinant
    solved = (inverse * sp.Matrix(spins)).applyfunc(lambda x: frozen(gathered, x))
    page.result(f"{name}_rates", sp.Matrix(rates), solved)

    page.emit(f"{name}_matrix", angles, f"Rotation matrix, body to world, of {title} angles.")
    page.emit(
        f"{name}_angular_velocity",
        angles + rates,
        "Angular velocity in the body's axes, a column, in rad/s.",
    )
    page.emit(
        f"{name}_rates",
        angles + spins,
        f"Rates of the {title} angles, a column, in rad/s. Singular at gimbal lock.",
    )
    return determinant


def gathered(expr: Any) -> Any:
    """The two components that share a denominator go over it, after the one that has none."""
    terms = sp.Add.make_args(sp.expand(expr))
    rest = sp.Add(*(term for term in terms if sp.denom(term) == 1))
    return rest + sp.factor(sp.expand(expr) - rest)


def gimbal_lock(name: str, axes: str, angles: list[Any], determinant: Any) -> list[Any]:
    """Show what is left of the matrix where the determinant vanishes, and return those angles."""
    tries = [n * sp.pi / 2 for n in range(-1, 3)]  # a sine or a cosine vanishes only at these
    locks = [x for x in tries if determinant.xreplace({angles[1]: x}) == 0]
    page.say(
        "They are singular where {middle} is {a} or {b}. There the first and third axes coincide, "
        "which is called gimbal lock. At {a} the matrix is",
        "当 {middle} 等于 {a} 或 {b} 时上式奇异：第一根与第三根转轴重合，称为万向节锁。"
        "取 {a} 时矩阵为",
        middle=angles[1], a=locks[0], b=locks[1],
    )  # fmt: skip
    turns = (turn(AXES[x], q) for x, q in zip(axes, angles, strict=True))
    locked = sp.prod(turns).xreplace({angles[1]: locks[0]}).applyfunc(TR10i)
    with page.case(at={angles[1]: locks[0]}):
        page.show(f"{name}_lock", R, locked)
    page.say(
        "The orientation then fixes only {both}, and not the two angles themselves.",
        "此时姿态只能确定 {both}，而不能分别确定这两个角。",
        both=locked.atoms(sp.cos).pop().args[0],
    )
    return locks


page.section("Euler angles", "欧拉角")
page.say(
    "Turn by {phi} about the z axis, by {theta} about the new x axis, and by {psi} about the new z "
    "axis.",
    "先绕 z 轴转 {phi}，再绕新的 x 轴转 {theta}，最后绕新的 z 轴转 {psi}。",
)
angles = [phi, theta, psi]
with page.case():
    euler_locks = gimbal_lock(
        "euler", "zxz", angles, sequence("euler", "z-x-z Euler", "zxz", angles)
    )

page.section("Tait–Bryan angles", "泰特–布莱恩角")
page.say(
    "Turn by {yaw} about the z axis, by {pitch} about the new y axis, and by {roll} about the new "
    "x axis. "
    "These angles are regular at the level position, where Euler's are not.",
    "先绕 z 轴转 {yaw}，再绕新的 y 轴转 {pitch}，最后绕新的 x 轴转 {roll}。欧拉角在水平位置奇异，"
    "这组角则不然。",
)
angles = [yaw, pitch, roll]
with page.case():
    determinant = sequence("tait_bryan", "z-y-x Tait-Bryan", "zyx", angles)
    tait_bryan_locks = gimbal_lock("tait_bryan", "zyx", angles, determinant)
