"""A sphere of a rigid body on a plane: where it touches, its gap and its slip."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import (
    At,
    CrossProduct,
    DotProduct,
    OrderedSum,
    Product,
    Rate,
    Transposed,
)
from cradle_sym.symbolic.topic import Topic

from ._generic import any_turn, any_vector, spin_of
from ._turns import bold

page = Topic("A sphere of a body on a plane", "刚体上的球面与平面的接触")
unlisted: set[Any] = set()


def vector(stem: str, code: str, en: str, zh: str, unit: str = "") -> tuple[Any, Any]:
    """Its bold letter, which the printed table has, and the components that code takes."""
    letter = page.symbol(bold(f"\\{stem}" if len(stem) > 1 else stem), en, zh, unit, f"{code}_bold")
    parts = sp.Matrix(
        [
            page.symbol(sp.Symbol(f"{stem}_{x}", real=True), f"{en}, {x}", zh, unit, code + x)
            for x in "xyz"
        ]
    )
    page.suppose(letter, parts)
    unlisted.update(parts)
    return letter, parts


r = page.symbol(bold("r"), "centre of mass in the world", "质心位置", "m", "r")
R = page.symbol(bold("R"), "rotation from body to world", "从体坐标系到惯性系的旋转矩阵", name="R")
n = page.symbol(bold("n"), "unit normal of the plane", "平面的单位法向量", name="n")
v, velocity = vector("v", "v", "velocity of the centre of mass", "质心速度", "m/s")
w, spin = vector("omega", "w", "angular velocity in body axes", "体坐标系中的角速度", "rad/s")
c, centre = vector("c", "c", "centre of the sphere in body axes", "球心的体坐标", "m")
t, tangent = vector("t", "t", "unit vector along the plane", "平面内的单位矢量")
k, normal = vector("k", "k", "the normal in body axes", "体坐标系中的法向量")
e, along = vector("e", "e", "the vector along the plane in body axes", "体坐标系中的该切向量")
a = page.symbol("a", "radius of the sphere", "球面的半径", "m")
d = page.symbol(
    sp.Symbol("d", real=True), "plane's distance from the origin", "平面到原点的距离", "m"
)
rho = page.symbol(
    bold(r"\rho"), "arm to the point of contact", "由质心指向接触点的矢量", "m", "rho"
)
G = page.symbol(
    sp.Symbol("G", real=True), "gap from the sphere to the plane", "球面到平面的间隙", "m"
)
s = page.symbol(sp.Symbol("s", real=True), "slip along the plane", "沿平面的滑动速度", "m/s")
b = page.symbol(
    sp.Symbol("b", real=True),
    "rate of the slip at steady velocities",
    "速度不变时滑动速度的变化率",
    "m/s²",
)

page.assume(
    "The body touches a fixed plane with a sphere, which need not be about its centre of mass. A "
    "corner is a sphere of no radius.",
    "刚体以一个球面与固定平面接触，球心不必与质心重合。棱角可看作半径为零的球面。",
)
page.assume(
    "They touch in one point, so nothing resists rolling, or spinning about that point.",
    "两者只在一点接触，因此滚动和绕该点的自转都不受阻力。",
)

turn, frame = any_turn("body", moving=True), any_turn("plane")
page.suppose(R, turn)
page.suppose(r, any_vector("r", moving=True))
page.suppose(v, Rate(r))
page.suppose(w, spin_of(R))
page.suppose(t, frame[:, 0])
page.suppose(n, frame[:, 2])

page.section("The point of contact", "接触点")
page.say(
    "In the body's axes, the normal and a direction along the plane are",
    "法向量和切向量在体坐标系中为",
)
page.given("normal", k, Product(Transposed(R), n))
page.given("tangent", e, Product(Transposed(R), t))
page.say(
    "The sphere's lowest point is one radius from its centre:", "球面的最低点与球心相距一个半径："
)
arm = sp.Matrix(page.given("arm", rho, OrderedSum(c, -Product(a, k)), tuple(centre - a * normal)))
page.say(
    "Its height is that of the sphere's centre over a plane raised by the radius,",
    "它的高度等于球心高出另一平面的距离，该平面比原平面高一个半径：",
)
page.suppose(G, DotProduct(n, OrderedSum(r, Product(R, rho))) - d)
page.result("gap", G, OrderedSum(DotProduct(n, r), DotProduct(k, c), -d, -a))

page.section("The slip", "滑动速度")
page.say(
    "Friction acts on the particle that is at the point of contact just then. Along {t_bold} it "
    "moves at",
    "摩擦力作用在此刻位于接触点的质点上。该质点沿 {t_bold} 的速度为",
)
particle = any_vector("particle")
page.suppose(s, At(Rate(DotProduct(t, OrderedSum(r, Product(R, particle)))), {particle: rho}))
sliding = OrderedSum(DotProduct(t, v), DotProduct(e, CrossProduct(w, rho)))
page.result("slip", s, sliding, tangent.dot(velocity) + along.dot(spin.cross(arm)))
page.say(
    "This is linear in the six velocities, and their factors are the force and the torque of a "
    "unit of friction. The sphere rolls while the slip is zero in two directions.",
    "它是六个速度的线性函数，各系数就是单位摩擦力所对应的力和力矩。两个方向的滑动速度都为零时，球面作纯滚动。",
)
page.say(
    "Keeping it so takes the slip's rate. The radius adds only a multiple of the angular velocity "
    "in the world, which changes only as {w_bold} does. So at steady velocities there remains the "
    "centripetal acceleration of the sphere's centre:",
    "要保持纯滚动，需要用到滑动速度的变化率。"
    "半径带来的一项正比于惯性系中的角速度，只随 {w_bold} 变化。"
    "因此六个速度都不变时，只剩下球心的向心加速度：",
)
pushed = OrderedSum(DotProduct(t, Rate(v)), DotProduct(e, CrossProduct(Rate(w), rho)))
page.suppose(b, Rate(sliding) - pushed)
circling = DotProduct(e, CrossProduct(w, CrossProduct(w, c)))
page.result("slip_bias", b, circling, along.dot(spin.cross(spin.cross(centre))))

page.emit(
    "slip",
    [*velocity, *spin, *centre, *tangent, *normal, *along, a],
    "Velocity of the touching particle along one direction of the plane, in m/s.",
)
page.emit("slip_bias", [*spin, *centre, *along], "Rate of that at steady velocities, in m/s².")
page.quantities = {symbol: row for symbol, row in page.quantities.items() if symbol not in unlisted}
