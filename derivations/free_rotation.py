"""A body that turns without torque: what it conserves, Poinsot's construction, and stability."""

import sympy as sp

from cradle_sym.documents.notation import (
    CrossProduct,
    DotProduct,
    Dotted,
    OrderedSum,
    Partial,
    Product,
    Rate,
)
from cradle_sym.symbolic.calculus import rate, solve_for, truncate
from cradle_sym.symbolic.topic import Topic

from . import _poinsot, newton_euler
from ._turns import bold
from .newton_euler import H, I, moments, omega, spins

page = Topic("Rotation without torque", "刚体的自由转动")

page.borrow(newton_euler.page, omega, I, H, *moments, *spins, anew=True)
size = page.symbol("H", "size of the angular momentum", "角动量的大小", "kg m²/s", "size")
T = page.symbol("T", "kinetic energy of rotation", "转动动能", "J")
x = page.symbol(bold("x"), "point of the inertia ellipsoid", "惯量椭球上的点", name="x")
d = page.symbol("d", "distance of its centre from the fixed plane", "椭球中心到不变平面的距离")
Omega = page.symbol(
    sp.Symbol("Omega", real=True), "rate of a steady spin", "定常转动的角速度", "rad/s"
)
growths = [
    page.symbol(
        sp.Symbol(f"lambda_{n}"),
        f"growth rate of a disturbance of spin about axis {n}",
        f"绕第 {n} 根主轴转动时扰动的增长率",
        "1/s",
    )
    for n in "123"
]

page.assume("No torque acts about the centre of mass.", "外力对质心的合力矩为零。")
page.assume(
    "The principal moments differ: {I_1} is the least, and {I_3} the greatest.",
    "三个主转动惯量各不相同，{I_1} 最小，{I_3} 最大。",
)

page.section("What is conserved", "守恒量")
page.say("Without torque, Euler's equations are", "没有力矩时，欧拉方程为")
tensor = sp.diag(*moments)
for symbol, meaning in ((omega, spins), (I, tensor), (H, Product(I, omega))):
    page.suppose(symbol, meaning)
page.suppose(OrderedSum(Dotted(H), CrossProduct(omega, H)), 0, fixes=[Dotted(omega)])
rates = []
for n, (side, moment, spin) in enumerate(
    zip(newton_euler.in_components, moments, spins, strict=True)
):
    rates.append(sp.factor(solve_for(side, rate(spin))))
    page.show(f"euler_{n + 1}", moment * rate(spin), moment * rates[n])
page.say("The kinetic energy and the square of the angular momentum are", "动能和角动量的平方为")
momentum = tensor * spins
kinetic = page.given("kinetic_energy", T, DotProduct(omega, H) / 2, spins.dot(momentum) / 2)
page.suppose(size, sp.sqrt(DotProduct(H, H)))
squared = page.show("momentum_squared", size**2, momentum.dot(momentum))
page.say(
    "Multiply each of Euler's equations by its own component of {omega}, or of {H}, and add. The "
    "right sides cancel:",
    "把各欧拉方程分别乘以 {omega} 或 {H} 的相应分量再相加，右边恰好抵消：",
)
moving = dict(zip(rate(spins), rates, strict=True))
for name, symbol, value in (("energy_rate", T, kinetic), ("momentum_rate", size**2, squared)):
    page.result(name, Rate(symbol), rate(value), sp.expand(rate(value).xreplace(moving)))
page.say(
    "Without torque {H} is also fixed in space. But {omega} need not be parallel to it, and so "
    "may move.",
    "没有力矩时，{H} 在空间中的方向也不变。但 {omega} 一般不与它平行，因而可以改变。",
)

page.section("Poinsot's construction", "潘索几何描述")
page.say("Scale the angular velocity to the point", "把角速度按比例缩放，得到点")
page.given("pole", x, Product(1 / sp.sqrt(2 * T), omega))
page.say(
    "As the energy is constant, it stays on the inertia ellipsoid, which is fixed in the body:",
    "动能不变，所以该点始终位于固连于刚体的惯量椭球上：",
)
form = DotProduct(x, Product(I, x))
page.show("ellipsoid", form, 1)
page.say(
    "The normal of the ellipsoid there is the gradient of the left side. It is along {H}:",
    "椭球在该点的法向是上式左边的梯度，它沿 {H} 的方向：",
)
page.show("normal", Partial(form, x), Product(2, I, x), Product(sp.sqrt(2 / T), H))
page.say(
    "So the tangent plane keeps its direction in space. It also keeps its distance from the "
    "centre,",
    "因此切平面在空间中的方位不变。它到椭球中心的距离也不变：",
)
distance = sp.sqrt(2 * T) / size * sp.cancel(spins.dot(momentum) / (2 * kinetic))
page.given("plane_distance", d, DotProduct(x, H) / size, distance, boxed=True)
page.say(
    "The point of contact lies on the axis of rotation, and has no velocity:",
    "切点位于瞬时转轴上，其速度为零：",
)
page.show("no_slip", CrossProduct(omega, x), 0)
page.say(
    "The ellipsoid therefore rolls without slipping on a fixed plane, with its centre held still. "
    "The path of the contact on the ellipsoid is the polhode, and that on the plane the "
    "herpolhode.",
    "所以，惯量椭球的中心不动，而椭球在一个不变平面上作纯滚动。"
    "切点在椭球上的轨迹称为本体极迹，在平面上的轨迹称为空间极迹。",
)
page.figure(
    _poinsot.construction(omega, H, d),
    "Left: the ellipsoid rolls on the fixed plane. Right: polhodes, for moments in the ratio "
    "1 : 2 : 3. They circle axes 1 and 3, and the two dashed ones cross on axis 2.",
    "左：惯量椭球在不变平面上滚动。右：主转动惯量之比为 1 : 2 : 3 时的本体极迹。"
    "它们环绕第 1、3 根主轴，而虚线所示的两条在第 2 根主轴上相交。",
)
page.say(
    "Both constants are sums of squares. Their combination that has no constant term is the cone "
    "on which the polhode lies:",
    "两个守恒量都是平方和。消去常数项，得到本体极迹所在的锥面：",
)
cone = sp.expand(2 * T * squared - size**2 * 2 * kinetic)
page.result("polhode", OrderedSum(*(sp.factor(cone.coeff(w, 2)) * w**2 for w in spins)), 0)

page.section("The stability of the three axes", "绕三根主轴转动的稳定性")
page.say(
    "A spin {Omega} about one principal axis is steady. Disturb one about axis 1, and keep the "
    "first order in the other two components:",
    "绕任一主轴以 {Omega} 转动都是定常解。对绕第 1 根主轴的转动加以扰动，"
    "只保留另两个分量的一阶项：",
)


def disturbed(n: int) -> tuple[list[sp.Expr], sp.Matrix]:
    """The two small components for a spin about axis `n`, and all the rates to first order."""
    small = [spins[(n + 1) % 3], spins[(n + 2) % 3]]
    return small, sp.Matrix([truncate(x, small, 1) for x in rates]).xreplace({spins[n]: Omega})


def squared_growth(n: int) -> sp.Expr:
    small, linear = disturbed(n)
    return sp.factor(-linear.jacobian(small).extract([(n + 1) % 3, (n + 2) % 3], [0, 1]).det())


small, linear = disturbed(0)
with page.case({Omega: spins[0]}, small=small, order=1):
    page.show("disturbance", rate(spins), linear, approximate=True)
    page.say("Differentiate the second row, and put in the third:", "对第二行求导，再代入第三行：")
    page.show(
        "disturbance_equation", rate(small[0], 2), squared_growth(0) * small[0], approximate=True
    )
page.say(
    "Its solutions go as {solution}. The other axes follow by turning the indices round:",
    "其解正比于 {solution}。轮换下标即得另外两根主轴的结果：",
    solution=sp.exp(growths[0] * sp.Symbol("t")),
)
for n, growth in enumerate(growths):
    small, _ = disturbed(n)
    root = sp.sqrt(sp.I) * sp.sqrt(-sp.I * rate(small[0], 2) / small[0])  # real or imaginary
    with page.case({Omega: spins[n], growth: root}, small=small, order=1):
        page.result(f"squared_growth_{n + 1}", growth**2, squared_growth(n))
page.say(
    "The first and the last are negative: a disturbed spin about the axis of least or of greatest "
    "moment only wobbles. The second is positive: about the middle axis a disturbance grows "
    "exponentially, and the body tumbles. The polhodes show the same.",
    "第一个和第三个为负：绕转动惯量最小或最大的主轴转动时，扰动只引起小幅摇摆，转动是稳定的。"
    "第二个为正：绕中间轴转动时扰动按指数增长，刚体将翻转。这与本体极迹的形状一致。",
)
page.say(
    "A body that loses energy inside itself keeps {H} while {T} falls. It ends where the energy is "
    "least for that {H}, so then only the axis of greatest moment is stable.",
    "若物体内部有能量耗散，则 {H} 不变而 {T} 不断减小，最终到达给定 {H} 下动能最小的状态。"
    "这时只有绕最大转动惯量主轴的转动是稳定的。",
)

page.emit("plane_distance", [T, size], "Distance of Poinsot's plane from the centre.")
for n in (1, 2, 3):
    summary = f"Square of the growth rate about axis {n}, in 1/s². Below zero, it wobbles."
    page.emit(f"squared_growth_{n}", [Omega, *moments], summary)
