"""A pendulum whose pivot has dry friction: when it slides, when it sticks, and how it decays."""

import sympy as sp

from cradle_sym.documents.notation import At
from cradle_sym.symbolic.calculus import TIME, rate, solve_for
from cradle_sym.symbolic.topic import Topic

from . import linear_pendulum, pendulum
from .linear_pendulum import omega_0
from .pendulum import I, L, c, g, k, m, omega, theta

page = Topic("Dry friction at the pivot", "悬点处的干摩擦")

page.borrow(pendulum.page, theta, omega, m, g, L, I, c, k, anew=True)
page.borrow(linear_pendulum.page, omega_0, anew=True)
f = page.symbol("f", "dry friction at the pivot", "悬点处的干摩擦系数", "rad/s²")
M = page.symbol("M_f", "greatest torque of the pivot", "悬点的最大摩擦力矩", "N m")
alpha_f = page.symbol(
    sp.Symbol("alpha_f", real=True),
    "what it adds to the acceleration",
    "摩擦引起的角加速度",
    "rad/s²",
)
held = page.symbol(
    sp.Symbol("M_s", real=True), "torque that holds the bob still", "使摆静止所需的力矩", "N m"
)
theta_s = page.symbol("theta_s", "widest angle at which it sticks", "能够停住的最大角度", "rad")
A = page.symbol("A", "angle at a turning point", "转折点处的角度", "rad")

page.assume(
    "The pivot resists turning with a torque of constant size, whatever the rate and the tension.",
    "悬点以大小恒定的力矩阻碍转动，该力矩与角速度和摆线张力无关。",
)
page.assume("It can hold a resting bob with up to that torque.", "摆静止时，摩擦力矩也以此为限。")

page.section("Sliding and sticking", "滑动与黏着")
page.say(
    "Like damping and drag, the friction is stated for each unit of inertia:",
    "与阻尼和阻力一样，干摩擦也按单位转动惯量给出：",
)
torque = page.given("friction_torque", M, I * f)
page.say(
    "While the bob moves, the torque opposes its rate and adds", "运动时该力矩与角速度反向，引起"
)
braking = page.given("braking", alpha_f, -M * sp.sign(omega) / I, -torque * sp.sign(omega) / I)
page.say("to the acceleration of the smooth pendulum:", "把它加到光滑单摆的角加速度上：")
alpha = rate(omega)
with page.case():
    page.suppose(alpha, pendulum.acceleration + alpha_f)
    page.result("angular_acceleration", alpha, pendulum.acceleration + braking)
page.say(
    "To keep a resting bob still, the pivot must cancel the other torques with",
    "要使静止的摆保持不动，悬点必须抵消其余力矩，即提供",
)
balance = pendulum.acceleration.subs(omega, 0) + held / I
page.result("holding_torque", held, solve_for(balance, held), solves=[(balance, 0)])
page.say(
    "The bob sticks as long as {enough}, so it may come to rest beside the bottom. A blow frees it "
    "at once, since a finite torque gives no impulse.",
    "只要 {enough}，摆就保持静止，因此它可能停在最低点旁边。"
    "有限的力矩不产生冲量，所以碰撞能立即使它运动。",
    enough=sp.Le(sp.Abs(held), M),
)

page.section("Small swings", "小幅摆动")
page.say(
    "Without damping and drag, a small swing to the left obeys",
    "没有阻尼和阻力时，向左的小幅摆动满足",
)
leftward = -(omega_0**2) * theta + braking.subs(omega, -1)
with page.case():
    page.suppose(sp.Lt(omega, 0))
    page.suppose(alpha, -(omega_0**2) * theta + alpha_f)
    page.show("leftward", alpha, leftward)
page.say("The friction only shifts the centre of the oscillation, to", "摩擦只是把振动的中心移到")
page.show(
    "dead_angle", theta_s, solve_for(leftward, theta), solves=[(leftward.subs(theta, theta_s), 0)]
)
page.say("From rest at {A}, the bob follows", "从 {A} 处由静止出发，摆的运动为")
swing = theta_s + (A - theta_s) * sp.cos(omega_0 * TIME)
from_rest = [(At(theta, {TIME: 0}), A), (At(omega, {TIME: 0}), 0)]
with page.case():
    page.show("half_swing", theta, swing, solves=[(alpha, leftward), *from_rest])
    page.say(
        "and turns after the usual half period, at", "经过与无摩擦时相同的半个周期，它到达转折点"
    )
    turn = {TIME: sp.pi / omega_0}
    page.result("next_turn", At(theta, turn), swing.subs(turn))
page.say(
    "Every half swing loses the same angle, so the peaks fall along a straight line, where damping "
    "gives an exponential. The bob stays at the first turning point that is within {theta_s} of "
    "the bottom.",
    "每半个周期减小的角度都相同，所以峰值沿直线下降，而线性阻尼给出的是指数衰减。"
    "一旦转折点与最低点的夹角不超过 {theta_s}，摆就停在那里。",
)

page.emit("friction_torque", [I, f], "Greatest torque of the pivot, in N m.")
page.emit("braking", [omega, f], "What friction adds to a moving bob's acceleration, in rad/s².")
