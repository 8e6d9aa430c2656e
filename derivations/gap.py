"""The gap between two neighbouring balls, with its gradient and its rates."""

import sympy as sp

from cradle_sym.documents.notation import At, Partial
from cradle_sym.symbolic.calculus import coordinate, partial, rate
from cradle_sym.symbolic.topic import Topic

from . import pendulum

page = Topic("The gap between neighbours", "相邻两球的间隙")

page.borrow(pendulum.page)
theta1 = page.symbol(coordinate("theta1"), "angle of the left ball", "左球的摆角", "rad")
theta2 = page.symbol(coordinate("theta2"), "angle of the right ball", "右球的摆角", "rad")
omega1 = page.symbol(rate(theta1), "rate of the left ball", "左球的角速度", "rad/s", "omega1")
omega2 = page.symbol(rate(theta2), "rate of the right ball", "右球的角速度", "rad/s", "omega2")
L1 = page.symbol("L1", "length of the left pendulum", "左摆的摆长", "m")
L2 = page.symbol("L2", "length of the right pendulum", "右摆的摆长", "m")
R1 = page.symbol("R1", "radius of the left ball", "左球的半径", "m")
R2 = page.symbol("R2", "radius of the right ball", "右球的半径", "m")
s = page.symbol(sp.Symbol("s", real=True), "gap while both hang", "两球静止悬挂时的间隙", "m")
D = page.symbol("D", "distance of the centres at contact", "接触时的球心距", "m")
u = page.symbol(sp.Symbol("u", real=True), "gap measured horizontally", "水平方向的间隙", "m")
X = page.symbol(coordinate("X"), "horizontal distance of the centres", "两球心的水平距离", "m")
Y = page.symbol(coordinate("Y"), "height of the right centre over the left", "两球心的高度差", "m")
d = page.symbol("d", "distance of the centres", "球心距", "m")
G = page.symbol(coordinate("G"), "gap between the surfaces", "两球表面的间隙", "m")
J = page.symbol(sp.Symbol("J"), "gradient of the gap", "间隙的梯度", "m/rad")
b = page.symbol("b", "acceleration of the gap at steady rates", "角速度不变时间隙的加速度", "m/s²")

page.assume(
    "The balls are rigid spheres that swing in the same plane.",
    "两球都是刚性球，在同一平面内摆动。",
)
page.assume(
    "While they hang, their centres are level and their surfaces are {s} apart.",
    "静止悬挂时两球心等高，表面相距 {s}。",
)

page.section("The gap", "间隙")
page.say(
    "Each centre moves on the arc of its own pendulum. From the left centre to the right one,",
    "每个球心沿各自的圆弧运动。从左球心到右球心，有",
)
x1, y1 = pendulum.position.subs({pendulum.theta: theta1, pendulum.L: L1})
x2, y2 = pendulum.position.subs({pendulum.theta: theta2, pendulum.L: L2})
left, right = ({pendulum.theta: q, pendulum.L: L} for q, L in ((theta1, L1), (theta2, L2)))
page.suppose(u, s + At(pendulum.x, right) - At(pendulum.x, left))
page.suppose(Y, At(pendulum.y, right) - At(pendulum.y, left))
page.define(D, R1 + R2)
across = page.define(u, s + x2 - x1)
page.define(X, D + u, name="horizontal_distance")
upward = page.define(Y, y2 - y1)
distance = page.define(d, sp.sqrt(X**2 + Y**2))
page.say(
    "The gap is that distance less both radii. Multiplied through by {total}, it keeps its "
    "accuracy where the balls nearly touch:",
    "间隙等于球心距减去两个半径。分子分母同乘 {total} 后，两球几乎接触时也不损失精度：",
    total=d + D,
)
squares = sp.expand((distance**2 - D**2).subs(X, D + u))
page.given("gap", G, d - D, sp.collect(squares, Y, sp.factor) / (d + D), boxed=True)

page.section("Rate and gradient", "变化率与梯度")
page.say("The centres move relative to each other with", "两球心的相对速度为")
motion = {rate(X): page.define(rate(X), rate(across)), rate(Y): page.define(rate(Y), rate(upward))}
page.say("By the chain rule, the gap opens at the rate", "由链式法则，间隙的变化率为")
opening = page.define(rate(G), rate(distance).subs(distance, d), name="gap_rate")
page.say(
    "The factors of {omega1} and {omega2} in it are the gradient. "
    "An impulse along the line of centres acts on the two angles in this proportion:",
    "其中 {omega1} 和 {omega2} 的系数就是梯度。沿连心线的冲量按这一比例作用于两个摆角：",
)
gradient = tuple(sp.factor(partial(opening.subs(motion), w)) for w in (omega1, omega2))
page.given("gap_gradient", J, (Partial(G, theta1), Partial(G, theta2)), gradient, boxed=True)

page.section("Acceleration", "加速度")
page.say(
    "Balls in lasting contact keep the second derivative of the gap at zero. It has the form",
    "两球持续接触时，间隙的二阶导数保持为零。该导数可写成",
)
steady = {rate(omega1): 0, rate(omega2): 0}
page.suppose(b, At(rate(G, 2), steady))
b_part = sum(Partial(G, q) * rate(q, 2) for q in (theta1, theta2)) + b
page.show("gap_acceleration", rate(G, 2), b_part)
page.say(
    "With both angular accelerations zero, the relative acceleration of the centres is",
    "当两个角加速度都为零时，两球心的相对加速度为",
)
a_x, a_y = sp.symbols("a_x a_y", real=True)
page.suppose((a_x, a_y), At((rate(X, 2), rate(Y, 2)), steady))
page.define(a_x, rate(across, 2).subs(steady))
page.define(a_y, rate(upward, 2).subs(steady))
page.say("and differentiating the rate once more leaves", "再对变化率求一次导数，得到")
bias = rate(rate(distance)).subs({rate(X, 2): a_x, rate(Y, 2): a_y}).subs(distance, d)
page.result("gap_bias", b, sp.factor_terms(bias).subs(opening * d, rate(G) * d))

place = [theta1, theta2, L1, L2, R1, R2, s]
state = [theta1, theta2, omega1, omega2, L1, L2, R1, R2, s]
page.emit("gap", place, "Distance between the surfaces, in m; negative where they overlap.")
page.emit("gap_gradient", place, "Derivatives of the gap by theta1 and theta2, in m/rad.")
page.emit("horizontal_distance", place, "The right centre's x less the left centre's, in m.")
page.emit("gap_rate", state, "Rate at which the gap opens, in m/s.")
page.emit("gap_bias", state, "Second derivative of the gap at steady rates, in m/s².")
