"""The gap between two neighbouring balls, to first order in their angles."""

import sympy as sp

from cradle_sym.documents.notation import Partial
from cradle_sym.symbolic.calculus import partial, rate, truncate
from cradle_sym.symbolic.topic import Topic

from .gap import L1, L2, R1, R2, D, G, J, X, Y, b, omega1, omega2, s, theta1, theta2, u
from .gap import page as exact

page = Topic("The linearised gap", "线性化的间隙")

page.borrow(exact, theta1, theta2, omega1, omega2, L1, L2, R1, R2, s, X, Y, G, J, b)

page.assume("Both angles are small.", "两个摆角都很小。")
page.assume(
    "The right centre hangs to the right of the left one: {spacing} is positive.",
    "静止悬挂时右球心位于左球心的右侧，即 {spacing} 为正。",
    spacing=R1 + R2 + s,
)

page.suppose(R1 + R2 + s > 0)

page.section("Expansion", "展开")
page.say("The exact gap is", "精确的间隙为")
gap = page.show("exact_gap", G, (exact["d"] - D).subs(D, exact["D"]))
page.say(
    "To first order in the angles, the centres stay level:", "在摆角的一阶近似下，两球心保持等高："
)
angles = [theta1, theta2]
across = exact["horizontal_distance"].subs({D: exact["D"], u: exact["u"]})
with page.case(small=angles, order=1) as first_order:
    page.show("horizontal_distance", X, truncate(across, angles, 1), approximate=True)
    page.show("vertical_distance", Y, truncate(exact["Y"], angles, 1), approximate=True)
    page.say("Expanding the gap to the same order gives", "把间隙展开到同一阶，得到")
    spacing = sp.Dummy("spacing", positive=True)
    gap = gap.subs({X: across, Y: exact["Y"]}).subs(s, spacing - R1 - R2)
    gap = page.result(
        "gap", G, truncate(gap, angles, 1).subs(spacing, R1 + R2 + s), approximate=True
    )

page.section("Rate and gradient", "变化率与梯度")
page.say("The gradient no longer depends on the angles,", "梯度不再依赖于摆角：")
gradient = tuple(partial(gap, q) for q in angles)
with page.case(small=angles, order=0):
    page.result("gap_gradient", J, tuple(Partial(G, q) for q in angles), gradient)
page.say("so the gap opens at the difference of the speeds,", "因此间隙的变化率就是两球速度之差")
with first_order:
    page.show("gap_rate", rate(G), rate(gap))
    page.say("and at steady rates it does not accelerate:", "角速度不变时，间隙没有加速度：")
    page.show("gap_bias", b, rate(gap, 2).subs({rate(omega1): 0, rate(omega2): 0}))

# The arguments are those of the exact gap, so that either module can stand for the other.
for name, routine in exact.routines.items():
    page.emit(name, routine.arguments, routine.summary)
