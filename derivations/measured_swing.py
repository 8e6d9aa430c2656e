"""What the period and the decay of a swing tell: g or a length, the decay time, and Q."""

import sympy as sp

from cradle_sym.documents.notation import At, Rate
from cradle_sym.symbolic.calculus import TIME, rate, solve_for
from cradle_sym.symbolic.topic import Topic

from . import linear_pendulum, pendulum, period
from .linear_pendulum import omega_0
from .pendulum import I_c, L, c, g, omega, theta
from .period import T0

page = Topic("What a measured swing tells", "由实测摆动得到的物理量")

page.borrow(pendulum.page, theta, omega, g, L, c)
page.borrow(linear_pendulum.page, omega_0)
page.borrow(period.page, T0)
tau = page.symbol("tau", "decay time of the amplitude", "振幅的衰减时间", "s")
E = page.symbol("E", "energy of the swing", "摆动的能量", "J")
E1 = page.symbol("E1", "energy at the start", "起始时刻的能量", "J")
E2 = page.symbol("E2", "energy at the end", "结束时刻的能量", "J")
span = page.symbol("t_r", "duration of the recording", "记录的时长", "s")
Q = page.symbol("Q", "quality factor", "品质因数")

page.assume("The pendulum swings many times before it stops.", "摆在停止前摆动多次。")

page.section("Gravity and length", "重力加速度与摆长")
page.say("At small amplitude a point bob has the period", "质点摆的小振幅周期为")
with page.case({I_c: 0}):
    small = page.show("period_of_length", T0, period.page["point_bob_period"])
    page.say("If its length is known, this measures", "若已知摆长，即可测得")
    page.result("gravity", g, solve_for(small**2 / T0**2 * g - g, g))
    page.say(
        "If {g} is known instead, it gives the effective length, that of a point bob with this "
        "period:",
        "若已知的是 {g}，则得到等效摆长，即具有同一周期的质点摆的摆长：",
    )
    page.result("effective_length", L, solve_for(small**2 - T0**2, L))

page.section("Decay time", "衰减时间")
page.say("At small amplitude the motion obeys", "小振幅时，运动满足")
stiffness = linear_pendulum.page["natural_frequency"] ** 2
undamped = (stiffness - omega_0**2) * theta
motion = sp.expand(rate(omega) - linear_pendulum.acceleration - undamped)
with page.case(small=[theta], order=1):
    page.show("motion", motion, 0)
growth, frequency = sp.symbols("sigma Omega", real=True)
trial = sp.exp((growth + sp.I * frequency) * TIME)
page.say(
    "Try {trial}. The imaginary part of the equation is then",
    "代入试探解 {trial}，方程的虚部为",
    trial=sp.Eq(theta, trial),
)
characteristic = sp.expand(sp.simplify(motion.subs(theta, trial).doit() / trial))
imaginary = sp.im(characteristic)
size = sp.sqrt(sp.re(theta, evaluate=False) ** 2 + sp.im(theta, evaluate=False) ** 2)
start = At(size, {TIME: 0})
with page.case({theta: trial}):
    page.suppose(sp.im(motion / theta, evaluate=False), 0, fixes=[growth])
    page.show("imaginary_part", imaginary, 0)
    page.say(
        "so the amplitude falls by a factor of e in the time", "因此振幅衰减为 1/e 所需的时间为"
    )
    page.result(
        "decay_time",
        tau,
        -1 / growth,
        -1 / solve_for(imaginary, growth),
        solves=[(At(size, {TIME: tau}), start / sp.E)],
    )
    page.say("The energy goes as the square of the amplitude:", "能量与振幅的平方成正比：")
    page.suppose(E, E1 * (size / start) ** 2)
    energy = page.show("energy", E, E1 * sp.exp(-TIME / tau) ** 2)
    page.say(
        "Drag makes wide swings die faster. The mean decay time of a recording is that of the "
        "exponential through its first and its last energy:",
        "二次阻力使大振幅的摆动衰减得更快。"
        "一段记录的平均衰减时间，取经过其始末两个能量值的指数曲线的衰减时间：",
    )
    drop = sp.Symbol("drop", positive=True)
    mean = solve_for(tau * sp.expand_log(sp.log(E1 / energy.subs(TIME, span))) - tau * drop, tau)
    page.suppose(E2, At(E, {TIME: span}))
    page.result("mean_decay_time", tau, mean.subs(drop, sp.log(E1 / E2)))

    page.section("Quality factor", "品质因数")
    page.say(
        "{Q} is the energy, over what is lost while the phase advances by one radian:",
        "{Q} 是能量与相位前进一弧度期间损失的能量之比：",
    )
    quality = -omega_0 * energy / energy.diff(TIME)
    page.suppose(Q, -omega_0 * E / Rate(E))
    page.result("quality_factor", Q, quality, quality.subs(omega_0, 2 * sp.pi / T0))

page.emit("gravity", [T0, L], "Gravity from the period of a point bob, in m/s².")
page.emit("effective_length", [T0, g], "Length of a point bob with this period, in m.")
page.emit("decay_time", [c], "Decay time at small amplitude, in s.")
page.emit("mean_decay_time", [E1, E2, span], "Mean decay time of a recording, in s.")
page.emit("quality_factor", [tau, T0], "Quality factor.")
