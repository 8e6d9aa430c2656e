"""The inertia tensor, and its value for six uniform bodies by integration."""

from functools import cache
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import (
    Applied,
    At,
    CrossProduct,
    Entry,
    Partial,
    Product,
    Transposed,
)
from cradle_sym.symbolic.topic import Topic

from ._generic import over_body
from ._turns import bold, pythagoras

page = Topic("Inertia tensors", "惯性张量")

I = page.symbol(
    bold("I"), "inertia tensor about the centre of mass", "对质心的惯性张量", "kg m²", "I"
)
H = page.symbol(
    bold("H"), "angular momentum about the centre of mass", "对质心的角动量", "kg m²/s", "H"
)
omega = page.symbol(bold(r"\omega"), "angular velocity", "角速度", "rad/s", "omega")
position = page.symbol(
    bold("r"), "place (x, y, z) of an element of mass", "质量元的位置 (x, y, z)", "m", "position"
)
m = page.symbol("m", "mass of the body", "刚体的质量", "kg")
dm = page.symbol(sp.Symbol(r"{dm}"), "element of mass", "质量元", "kg", "dm")
rho = page.symbol("rho", "mass per unit of volume, area or length", "单位体积、面积或长度的质量")
R = page.symbol("R", "radius", "半径", "m")
h = page.symbol("h", "length along the z axis", "沿 z 轴的长度", "m")
a = page.symbol("l_x", "edge of the box along x", "长方体沿 x 轴的棱长", "m")
b = page.symbol("l_y", "edge of the box along y", "长方体沿 y 轴的棱长", "m")
c = page.symbol("l_z", "edge of the box along z", "长方体沿 z 轴的棱长", "m")
r = page.symbol(
    "r", "distance from the axis, or from a sphere's centre", "到轴线（或球心）的距离", "m"
)
phi = page.symbol("phi", "angle round the z axis", "绕 z 轴的方位角", "rad")
theta = page.symbol("theta", "angle from the z axis", "与 z 轴的夹角", "rad")
edges = [a, b, c]
x, y, z = place = sp.Matrix(sp.symbols("x y z", real=True))

page.assume(
    "Each body is uniform, with its centre at the origin.", "各物体质量分布均匀，质心位于原点。"
)
page.assume("Rods and shells have no thickness.", "细杆和薄壳的厚度不计。")

page.section("The tensor", "惯性张量的定义")
page.say(
    "An element of a turning body moves at {velocity}, and has the angular momentum",
    "刚体转动时，质量元的速度为 {velocity}，其角动量为",
    velocity=CrossProduct(omega, position),
)
spin = sp.Matrix(sp.symbols("omega_1:4"))
dH, dI = sp.Symbol(r"d\mathbf{H}"), sp.Symbol(r"d\mathbf{I}")
page.suppose(position, place)
page.suppose(omega, spin)
page.suppose(dI, Transposed(Partial(dH, omega)))
page.given(
    "element",
    dH,
    Product(CrossProduct(position, CrossProduct(omega, position)), dm),
)
page.say(
    "This is linear in {omega}. The matrix of its coefficients is",
    "它对 {omega} 是线性的，其系数矩阵为",
)
kernel = page.show(
    "kernel",
    dI,
    Product(sp.ImmutableMatrix(place.cross(spin.cross(place)).jacobian(spin)), dm),
).args[0]
page.say(
    "Its integral over the body is the inertia tensor, which is symmetric. The entries on the "
    "diagonal are the moments of inertia, and the others come from the products of inertia. Then",
    "对整个刚体积分即得惯性张量。它是对称的，对角元是转动惯量，非对角元来自惯性积。于是",
)
with page.case({H: over_body(dH, dm, place), I: over_body(dI, dm, place)}):
    page.result("angular_momentum", H, Product(I, omega))


@cache
def _single(factor: Any, limits: Any) -> Any:
    return sp.integrate(factor, limits)


def integrated(integrand: Any, limits: list[Any]) -> Any:
    """Each term is a product of functions of one variable, and is integrated as one."""
    total = sp.S.Zero
    for term in sp.Add.make_args(sp.expand(integrand)):
        for limit in limits:
            outside, inside = term.as_independent(limit[0], as_Add=False)
            term = outside * _single(inside, limit)
        total += term
    return sp.factor(total)


def body(name: str, point: list[Any], limits: list[Any], sizes: list[Any], summary: str) -> None:
    """Derive and emit the tensor of the body that `point` sweeps out within `limits`."""
    tangents = sp.Matrix(point).jacobian([limit[0] for limit in limits])
    squared = sp.factor(pythagoras(tangents.T * tangents).det())
    stretch = sp.sqrt(squared).replace(sp.Abs, sp.Id)  # the sine is positive within the limits
    page.say(
        "An element lies at {point}. The whole mass is",
        "质量元位于 {point}，总质量为",
        point=sp.Tuple(*point),
    )
    with page.case():
        tangent = Partial(sp.Tuple(*point), sp.Tuple(*(limit[0] for limit in limits)))
        gram = (
            Product(tangent, Transposed(tangent))
            if len(limits) > 1
            else Product(Transposed(tangent), tangent)
        )
        page.confirm(
            f"{name}_element",
            stretch**2,
            Applied(sp.Symbol("det"), gram) if len(limits) > 1 else gram,
        )
        there = dict(zip(place, point, strict=True))
        page.suppose(I, sp.Integral(At(Product(kernel, dm), there | {dm: rho * stretch}), *limits))
        mass = page.given(
            f"{name}_mass",
            m,
            sp.Integral(rho * stretch, *limits),
            integrated(rho * stretch, limits),
        )
        density = rho * m / mass
        entries = pythagoras(kernel.xreplace(there))
        tensor = entries.applyfunc(lambda entry: integrated(density * stretch * entry, limits))
        page.say("With this density the moments of inertia are", "由此消去密度，得到转动惯量")
        for k in (0, 2):
            label = sp.Symbol(f"I_{place[k]}{'_' + place[k].name}")
            page.suppose(label, Entry(I, k + 1, k + 1))
            integral = sp.Integral(rho * stretch * sp.factor_terms(entries[k, k]), *limits)
            page.show(
                f"{name}_moment_{place[k]}",
                label,
                *([integral] if entries[k, k] != 0 else []),
                tensor[k, k],
            )
        page.say(
            "The other entries follow in the same way, and the products vanish:",
            "其余元素同理可得，惯性积均为零：",
        )
        page.result(name, I, tensor)
    page.emit(name, [m, *sizes], f"Inertia tensor of {summary}, in kg m².")


def centred(variable: Any, length: Any) -> Any:
    return (variable, -length / 2, length / 2)


around, outwards, down = (phi, 0, 2 * sp.pi), (r, 0, R), (theta, 0, sp.pi)
cylindrical = sp.Matrix([r * sp.cos(phi), r * sp.sin(phi), z])
spherical = cylindrical.xreplace({r: r * sp.sin(theta), z: r * sp.cos(theta)})

page.section("Rod", "细杆")
body("rod", [0, 0, z], [centred(z, h)], [h], "a thin rod along z")
page.section("Box", "长方体")
body("box", [*place], [*map(centred, place, edges)], edges, "a solid box")
page.section("Cylinder", "圆柱体")
body(
    "cylinder",
    [*cylindrical],
    [outwards, around, centred(z, h)],
    [R, h],
    "a solid cylinder along z",
)
page.section("Cylindrical shell", "薄圆筒")
body(
    "cylindrical_shell",
    [*cylindrical.subs(r, R)],
    [around, centred(z, h)],
    [R, h],
    "a thin open tube along z",
)
page.section("Sphere", "球体")
body("sphere", [*spherical], [outwards, down, around], [R], "a solid sphere")
page.section("Spherical shell", "薄球壳")
body("spherical_shell", [*spherical.subs(r, R)], [down, around], [R], "a thin hollow sphere")
