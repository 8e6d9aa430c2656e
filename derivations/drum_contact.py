"""A soft strike of the ball on the drum while the players pull, and its pulse of force."""

import sympy as sp

from cradle_sym.documents.notation import At
from cradle_sym.symbolic.calculus import TIME, coordinate, rate, solve_for
from cradle_sym.symbolic.topic import Topic

from . import collision, drum, spring
from .drum import M, e, g, m

page = Topic("A soft strike on the drum", "球与鼓面的弹性接触")

page.borrow(drum.page, M, m, g, e, anew=True)
y = page.symbol(coordinate("y"), "height of the ball", "球的高度", "m")
z = page.symbol(coordinate("z"), "height of the drum's head", "鼓面的高度", "m")
delta = page.symbol(
    coordinate("delta"), "dent of ball and head together", "球与鼓面的总压缩量", "m"
)
v = page.symbol("v", "speed at which they meet", "球与鼓面的接近速度", "m/s")
lift = page.symbol("F_r", "upward force of all the ropes", "各绳拉力的竖直分量之和", "N")
F = page.symbol(sp.Symbol("F", real=True), "force between ball and head", "球与鼓面之间的力", "N")
k = page.symbol("k", "stiffness of the contact", "接触刚度", "N/m")
c = page.symbol(sp.Symbol("c", nonnegative=True), "its damping constant", "接触的阻尼系数", "N s/m")
mu = page.symbol("mu", "reduced mass", "约化质量", "kg")
a = page.symbol(
    "a", "acceleration with which the ropes close the gap", "绳使球与鼓面靠近的加速度", "m/s²"
)
omega = page.symbol("omega_c", "frequency of the contact", "接触的固有角频率", "rad/s")
omega_d = page.symbol("omega_d", "its frequency with damping", "有阻尼时的角频率", "rad/s")
zeta = page.symbol(sp.Symbol("zeta", nonnegative=True), "damping ratio", "阻尼比")
delta_s = page.symbol(
    "delta_s", "dent that the ropes would hold", "绳的拉力所能维持的静压缩量", "m"
)
peak = page.symbol("F_max", "greatest force", "接触力的峰值", "N")
t_c = page.symbol("t_c", "duration of the contact", "接触时间", "s")
P = page.symbol("P", "impulse on the ball", "球受到的冲量", "N s")

page.assume(
    "The ball meets the middle of the level drum, and both move vertically.",
    "球落在水平鼓面的中心，两者都沿竖直方向运动。",
)
page.assume(
    "Ball and head give way together like one spring with a damper, which can only push.",
    "球与鼓面的变形合起来相当于一个带阻尼的弹簧，且只能承受压力。",
)
page.assume(
    "The drum moves so little during the contact that {F_r} stays the same.",
    "接触期间鼓的位移很小，{F_r} 可视为不变。",
)

page.section("The equation of the dent", "压缩量的方程")
page.say("While the contact pushes, its force is", "接触面受压时，接触力为")
as_here = {spring.delta: delta, spring.rate: rate(delta)}
force = page.given("force", F, (spring.elastic + spring.damping).xreplace(as_here | {spring.c: c}))
with page.case({delta: z - y}):
    page.say("It acts upward on the ball and downward on the drum:", "它向上推球，向下压鼓：")
    laws = sp.Matrix([m * rate(y, 2), M * rate(z, 2)]), sp.Matrix([F - m * g, lift - F - M * g])
    page.given("ball", *(side[0] for side in laws), fixes=[rate(y, 2)])
    page.given("drum", *(side[1] for side in laws), fixes=[rate(z, 2)])
    page.say(
        "The dent is {dent}. In the difference of the two accelerations gravity cancels, but the "
        "ropes do not:",
        "压缩量为 {dent}。两个加速度相减时重力被消去，而绳的拉力仍然保留：",
        dent=sp.Eq(delta, z - y),
    )
    of_ball, of_drum = map(solve_for, laws[0] - laws[1], (rate(y, 2), rate(z, 2)))
    closing = page.show("closing", rate(delta, 2), sp.collect(of_drum - of_ball, F))
page.say("With the abbreviations", "引入记号")
page.define(mu, sp.factor(-1 / closing.coeff(F)), name="strike_mass")
page.define(a, closing.subs(F, 0))
page.say("this is a damped oscillator under a steady load:", "上式就是受恒力作用的阻尼振子：")
motion = mu * rate(delta, 2) + force
with page.case():
    page.suppose(rate(delta, 2), closing)
    page.result("motion", motion, mu * a)

page.section("The pulse", "力的脉冲")
page.say("The load shifts the rest of the oscillator to", "恒力使振子的平衡位置移到")
page.define(delta_s, mu * a / k)
page.say(
    "With the damping ratio {zeta}, its other constants are", "用阻尼比 {zeta} 表示，其余各常数为"
)
of_spring = {collision.mu: mu, spring.zeta: zeta}
page.define(omega, spring.frequency.xreplace(of_spring))
page.define(c, spring.constant.xreplace(of_spring))
page.define(omega_d, omega * sp.sqrt(1 - zeta**2))
page.say(
    "Below critical damping, the solution that starts from no dent at the speed {v} is",
    "在欠阻尼情形下，初始压缩量为零、初速度为 {v} 的解为",
)
A, B = sp.symbols("A B")
fading, phase = sp.exp(-zeta * omega * TIME), omega_d * TIME
general = delta_s + fading * (A * sp.cos(phase) + B * sp.sin(phase))
constants = sp.solve([general.subs(TIME, 0), rate(general).subs(TIME, 0) - v], [A, B])
dent = general.subs(constants)
starts = [(At(delta, {TIME: 0}), 0), (At(rate(delta), {TIME: 0}), v)]
with page.case() as pulse:
    page.show("dent", delta, dent, solves=[(motion, mu * a), *starts])
    page.say("and the force along it, until it would pull, is", "在接触力减小到零之前，它等于")
    constant = {c: 2 * zeta * mu * omega, k: mu * omega**2, delta_s: a / omega**2}
    swing = sp.expand((force.subs(delta, dent).doit() - k * delta_s).subs(constant) / fading / mu)
    even, odd = (swing.coeff(wave(phase)) for wave in (sp.cos, sp.sin))
    odd = sp.expand(sp.expand(odd * omega_d).subs(omega_d**2, page["omega_d"] ** 2))
    swing = even * sp.cos(phase) + sp.collect(odd, v, sp.factor) / omega_d * sp.sin(phase)
    page.result("pulse", F, mu * a + mu * fading * swing)
page.say(
    "The damper makes it jump to {jump} at the first touch. With slack ropes it ends at {end}, and "
    "the speed of parting then fixes {zeta} from the restitution:",
    "阻尼使接触力在刚接触时突变为 {jump}。若绳不受力，接触力在 {end} 时减小到零，"
    "由此时的分离速度可把 {zeta} 与恢复系数联系起来：",
    jump=c * v,
    end=sp.Eq(TIME, end := 2 * sp.acos(zeta) / omega_d),
)
with pulse, page.case({lift: 0, e: -At(rate(delta), {TIME: end}) / v}):
    page.confirm("slack_end", At(F, {TIME: end}), 0)
    page.show("restitution_of_ratio", e, spring.page["underdamped_restitution"].xreplace(of_spring))

page.section("What the pull adds", "发力的作用")
page.say("Without damping the force is", "没有阻尼时，接触力为")
with pulse, page.case({zeta: 0}):
    undamped = {zeta: 0, c: 0, omega_d: omega, delta_s: mu * a / k}
    shape = sp.expand(page["pulse"].subs(undamped).subs(k, mu * omega**2) / mu)
    free = page.show("undamped_pulse", F, mu * sp.collect(shape, a))
    page.say(
        "It is a sine wave about the level {level}, which ends where it is zero again:",
        "它是以 {level} 为中线的正弦曲线，到再次为零时结束：",
        level=mu * a,
    )
    half = sp.Dummy(positive=True)  # the phase of the middle of the pulse, less a right angle
    turning = rate(shape).subs(TIME, (sp.pi / 2 + half) / omega)
    middle = sp.pi / 2 + sp.atan(
        solve_for(
            sp.expand(turning / sp.cos(half)).subs(
                sp.sin(half), (slope := sp.Dummy()) * sp.cos(half)
            ),
            slope,
        )
    )
    first_zero = [(At(F, {TIME: t_c}), 0), t_c < 2 * sp.pi / omega]
    page.result("contact_time", t_c, sp.expand(2 * middle) / omega, solves=first_zero)
    page.say("In its middle it reaches", "它在脉冲正中达到峰值")
    page.suppose(peak, At(F, {TIME: t_c / 2}))
    waves = [shape.coeff(f(omega * TIME)) for f in (sp.cos, sp.sin)]
    page.result("peak_force", peak, mu * (a + sp.sqrt(sp.Add(*(x**2 for x in waves)))))
    page.say(
        "They part at the speed at which they met. Integrating the equation of the dent over the "
        "contact therefore gives",
        "分离速度与接近速度大小相等。因此，把压缩量的方程对接触过程积分，得到",
    )
    page.confirm("parting", At(rate(delta), {TIME: t_c}), -v)
    impulse = mu * (sp.integrate(a, (TIME, 0, t_c)) - (-v - v))
    page.given("pulse_impulse", P, sp.Integral(F, (TIME, 0, t_c)), impulse, boxed=True)
page.say(
    "The part {sudden} is the impulse of a sudden elastic strike. The rest comes from the ropes "
    "during the contact, and vanishes as the contact grows stiff.",
    "其中 {sudden} 是瞬时弹性碰撞的冲量，其余部分来自接触期间绳的拉力；接触越硬，这一部分越小。",
    sudden=impulse.subs(a, 0),
)

strike = [v, lift, M, m, k]
page.emit("strike_mass", [M, m], "Reduced mass of ball and drum, in kg.")
page.symbol(TIME, "time since the first touch", "从开始接触算起的时间", "s")
page.emit("pulse", [TIME, *strike, zeta], "Force on the ball while it pushes, in N; zeta below 1.")
page.emit("contact_time", strike, "Duration of the contact without damping, in s.")
page.emit("peak_force", strike, "Greatest force without damping, in N.")
