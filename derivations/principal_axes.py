"""The inertia tensor about another point and in other axes, and the axes that make it diagonal."""

from typing import Any

import sympy as sp
from sympy.simplify.fu import TR8

from cradle_sym.documents.notation import (
    Applied,
    At,
    DotProduct,
    Entry,
    OrderedSum,
    Product,
    Transposed,
)
from cradle_sym.symbolic.topic import Topic

from . import inertia
from ._generic import any_turn, any_vector, over_body
from ._turns import AXES, IDENTITY, bold, turn
from .inertia import H, I, dm, h, kernel, m, omega, place

page = Topic("Parallel and principal axes", "平行轴定理与惯量主轴")

page.borrow(inertia.page, I, H, omega, m, dm, h)
a = page.symbol("a", "edge of a cube", "立方体的棱长", "m")
I_P = page.symbol(
    bold("I", "P"), "inertia tensor about the point P", "对 P 点的惯性张量", "kg m²", "I_P"
)
d = page.symbol(bold("d"), "vector from P to the centre of mass", "由 P 点指向质心的矢量", "m", "d")
shift = sp.Matrix(
    [
        page.symbol(sp.Symbol(f"d_{k}", real=True), f"shift along {k}", f"沿 {k} 轴的位移", "m")
        for k in AXES
    ]
)
R = page.symbol(
    bold("R"), "matrix whose columns are the new axes", "以新坐标轴为列的矩阵", name="R"
)
moment = page.symbol("lambda", "a principal moment", "主转动惯量", "kg m²", "moment")
A, B, C = (
    page.symbol(
        sp.Symbol(f"I_{i}_{j}", real=True),
        f"entry {i}{j} of the tensor",
        f"张量的 {i}{j} 元素",
        "kg m²",
        f"I_{i}{j}",
    )
    for i, j in ("xx", "yy", "xy")
)
alpha = page.symbol(
    sp.Symbol("alpha", real=True),
    "angle from the x axis to a principal axis",
    "x 轴到主轴的转角",
    "rad",
)
middle = page.symbol("I_m", "mean of two principal moments", "两个主转动惯量的平均值", "kg m²")
radius = page.symbol("I_r", "half their difference", "两者之差的一半", "kg m²")

page.assume("Places (x, y, z) are measured from the centre of mass.", "位置 (x, y, z) 从质心量起。")

page.suppose(IDENTITY, sp.eye(3))
page.suppose(d, shift)
page.suppose(R, any_turn("R"))
det = sp.Symbol("det")


def summed(at: Any, mass: Any = dm) -> Any:
    """What an element adds to the tensor, if it lies `at` some other place."""
    return At(Product(kernel, dm), {sp.Tuple(*place): at, dm: mass})


sums = {m: dm, I: summed(place), I_P: summed(place + shift)}
any_body = page.case({total: over_body(part, dm, place) for total, part in sums.items()})

page.section("The parallel-axis rule", "平行轴定理")
page.say(
    "Seen from P, every element is shifted by {d}. The integrand of {I_xx} becomes",
    "从 P 点看，每个质量元都平移了 {d}。{I_xx} 的被积函数变为",
)
moved = kernel.xreplace(dict(zip(place, place + shift, strict=True)))
terms = sp.Poly(moved[0, 0], *place).terms(order="grlex")
by_degree = (c * sp.prod(x**n for x, n in zip(place, powers, strict=True)) for powers, c in terms)
page.show("shifted_integrand", moved[0, 0], OrderedSum(*by_degree))
page.say(
    "The terms of second degree in the place give the tensor about the centre. Those of first "
    "degree integrate to zero, by the definition of the centre of mass. What is left is constant, "
    "and integrates to",
    "位置的二次项给出对质心的惯性张量；由质心的定义，一次项的积分为零；余下的是常数项，其积分为",
)
with any_body:
    added = page.result(
        "parallel_axis_term", OrderedSum(I_P, -I), m * moved.xreplace(dict.fromkeys(place, 0))
    )
    page.say(
        "This is the tensor of a point of mass {m} at the centre. Without components,",
        "这正是位于质心、质量为 {m} 的质点的惯性张量。写成矢量形式：",
    )
    outer = OrderedSum(Product(DotProduct(d, d), IDENTITY), -Product(d, Transposed(d)))
    page.result("parallel_axis_rule", I_P, OrderedSum(I, Product(m, outer)))


def about(tensor: Any, offset: Any) -> Any:
    return sp.expand(tensor + added.xreplace(dict(zip(shift, offset, strict=True))))


page.say("For a rod of length {h} about its end,", "例如长为 {h} 的细杆，对其端点有")
with page.case({I_P: sp.Integral(summed((0, 0, place[2]), m / h), (place[2], 0, h))}):
    page.show("rod_end", I_P, about(inertia.page["rod"], h / 2 * AXES["z"]))

page.section("Principal axes", "惯量主轴")
page.say(
    "The relation between {H} and {omega} holds in any axes. In turned axes the tensor is "
    "therefore",
    "{H} 与 {omega} 的关系在任何坐标系中都成立，所以在转动后的坐标系中，张量为",
)
I_turned = sp.Symbol(r"\mathbf{I}'")
with any_body, page.case({I_turned: over_body(summed(Product(Transposed(R), place)), dm, place)}):
    page.show("turned", I_turned, Product(Transposed(R), I, R))
page.say(
    "About a principal axis {H} is parallel to {omega}. Such an axis is an eigenvector, and its "
    "moment solves",
    "绕主轴转动时 {H} 与 {omega} 平行。因此主轴是张量的本征矢量，主转动惯量满足",
)
with page.case({I: Product(R, sp.diag(moment, *any_vector("I", 2)), Transposed(R))}):
    page.result("characteristic", Applied(det, OrderedSum(I, -Product(moment, IDENTITY))), 0)
page.say(
    "A symmetric matrix has three real eigenvalues and three axes at right angles, in which it is "
    "diagonal. If z is one of them, as for any plate, a turn by {alpha} about z leaves the entry",
    "对称矩阵有三个实本征值和三根互相垂直的主轴，在主轴系中它是对角的。"
    "若 z 轴已是主轴（薄板即是如此），绕 z 轴转过 {alpha} 后，非对角元为",
)
block, rotation = sp.Matrix([[A, C], [C, B]]), turn(AXES["z"], alpha)[:2, :2]
entry = sp.collect(
    sp.expand(TR8(sp.expand((rotation.T * block * rotation)[0, 1]))), sp.sin(2 * alpha), sp.factor
)
turned = Product(Transposed(rotation), block, rotation)
page.suppose(product := sp.Symbol("I_x_y'"), Entry(turned, 1, 2))
page.show("turned_product", product, entry)
page.say("It vanishes at", "令它为零，得")
sine, cosine = entry.coeff(sp.sin(2 * alpha)), entry.coeff(sp.cos(2 * alpha))
with page.case() as principal:
    larger_first = Entry(turned, 1, 1) > Entry(turned, 2, 2)
    angle = sp.atan2(2 * cosine, sp.expand(-2 * sine)) / 2
    page.result("principal_angle", alpha, angle, solves=[(product, 0), larger_first])
page.say(
    "The moments about that axis and the one across it are the two roots,",
    "绕该轴及与之垂直的轴的转动惯量是特征方程的两个根：",
)
mean = block.trace() / 2
excess = sp.expand((block - mean * sp.eye(2)).det())
spread = sp.sqrt(sp.factor(-excess.subs(C, 0)) - excess.coeff(C, 2) * C**2)
page.define(middle, sp.factor(mean))
page.define(radius, spread)
roots = middle + radius, middle - radius
with (
    principal,
    page.case({(pair := sp.symbols("I_1 I_2")): (Entry(turned, 1, 1), Entry(turned, 2, 2))}),
):
    page.result("principal_moments", pair, roots)

page.section("The triangle inequality", "三角不等式")
page.say(
    "Add two moments and take away the third. For each element this leaves",
    "把两个转动惯量相加再减去第三个，每个质量元的贡献为",
)
parts = [sp.Symbol(rf"dI_{{{k}{k}}}") for k in AXES]
page.suppose(tuple(parts), tuple(Entry(summed(place), k, k) for k in (1, 2, 3)))
page.show(
    "triangle",
    OrderedSum(parts[0], parts[1], -parts[2]),
    Product(kernel[0, 0] + kernel[1, 1] - kernel[2, 2], dm),
)
page.say(
    "which is never negative. No moment of a real body exceeds the sum of the other two, and one "
    "equals that sum only if the body is flat.",
    "它不可能为负。所以真实物体的任一转动惯量都不大于另外两个之和，等号只对平面物体成立。",
)

page.section("A cube about its corner", "例：立方体对顶点的惯量")
page.say(
    "For a cube of edge {a} the parallel-axis rule gives", "对棱长为 {a} 的立方体，由平行轴定理得"
)
cube = about(inertia.page["box"].subs(dict.fromkeys(inertia.edges, a)), sp.ones(3, 1) * a / 2)
(least, _, (diagonal,)), (double, _, _) = (cube / (m * a**2)).eigenvects()
with page.case({I_P: sp.Integral(summed(place, m / a**3), *((x, 0, a) for x in place))}):
    page.show("cube_corner", I_P, cube)
    page.say("Its characteristic equation is", "其特征方程为")
    polynomial = sp.factor((cube - moment * sp.eye(3)).det(method="laplace"))
    determinant = Applied(det, OrderedSum(I_P, -Product(moment, IDENTITY)))
    page.confirm("cube_polynomial", determinant, polynomial)
    page.confirm("cube_diagonal", Product(I_P, diagonal), least * m * a**2 * diagonal)
    either = Entry((least, double), sp.Symbol("which", integer=True))
    with page.case({moment: either * m * a**2}):
        page.show("cube_characteristic", determinant, polynomial, 0)
page.say(
    "The single root {least} belongs to the diagonal {diagonal}. Every axis across the diagonal is "
    "principal, with the double root {double}.",
    "单根 {least} 对应体对角线 {diagonal}；与它垂直的任何轴都是主轴，对应二重根 {double}。",
    least=least * m * a**2,
    double=double * m * a**2,
    diagonal=sp.Tuple(*diagonal),
)

page.emit("parallel_axis_term", [m, *shift], "What a shift from the centre adds, in kg m².")
page.emit("principal_angle", [A, B, C], "Angle from x to the axis of the larger moment, in rad.")
page.emit("principal_moments", [A, B, C], "Larger and smaller moment in the xy plane, in kg m².")
