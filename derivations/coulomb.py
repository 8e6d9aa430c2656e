"""Dry friction: the law, a block on a slope, sliding into rolling, and an impact with spin."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import At, DotProduct, OrderedSum, Product, Rate, with_unit
from cradle_sym.symbolic.calculus import TIME, coordinate, rate, solve_for
from cradle_sym.symbolic.topic import Topic

from . import _friction_diagrams, inertia
from ._generic import any_vector
from ._turns import bold

page = Topic("Coulomb's law of friction", "库仑摩擦定律")


def real(name: str, en: str, zh: str, unit: str = "", code: str = "") -> Any:
    return page.symbol(sp.Symbol(name, real=True), en, zh, unit, code)


def at_most(small: Any, large: Any) -> Any:
    return sp.Le(small, large, evaluate=False)


def numbers(name: str, symbol: Any, formula: Any, values: dict[Any, Any], unit: str) -> None:
    with page.case(values):
        figure = with_unit(formula.subs(values).evalf(4), unit)
        page.show(name, symbol, figure, approximate=True)


page.borrow(inertia.page, m := inertia.m, R := inertia.R)
I = page.symbol("I", "moment of inertia about the centre", "绕质心的转动惯量", "kg m²")
g = page.symbol("g", "acceleration of gravity", "重力加速度", "m/s²")
mu = page.symbol("mu", "coefficient of sliding friction", "动摩擦系数")
mu_s = page.symbol("mu_s", "coefficient of static friction", "静摩擦系数")
N = page.symbol("N", "normal force", "法向支持力", "N")
F = page.symbol(bold("F"), "friction, in the plane of contact", "接触面内的摩擦力", "N", "F")
slip = page.symbol(
    bold("s"), "slip: the velocity of sliding", "滑移速度（接触点的相对速度）", "m/s", "slip"
)
f = real("f", "friction along a line", "沿直线的摩擦力", "N")
s = page.symbol(coordinate("s"), "slip along a line", "沿直线的滑移速度", "m/s")
alpha = page.symbol("alpha", "angle of friction", "摩擦角", "rad")
beta = page.symbol("beta", "angle of the slope", "斜面的倾角", "rad")
x = page.symbol(coordinate("x"), "distance down the slope", "沿斜面向下的位移", "m")
v = page.symbol(coordinate("v"), "velocity of a ball along the floor", "球心的水平速度", "m/s")
omega = page.symbol(coordinate("omega"), "its forward spin", "球向前滚转的角速度", "rad/s")
v0 = page.symbol("v_0", "that velocity at first", "球心的初始水平速度", "m/s")
omega0 = real("omega_0", "that spin at first", "初始角速度", "rad/s")
u = page.symbol("u", "speed at which it meets the floor", "碰前的法向接近速度", "m/s")
e = page.symbol(sp.Symbol("e", nonnegative=True), "coefficient of restitution", "恢复系数")
P_n = page.symbol("P_n", "impulse along the normal", "法向冲量", "N s")
P_t = real("P_t", "impulse of friction, backwards", "摩擦冲量（向后为正）", "N s")
GRAVITY, SOLID = sp.Rational("9.81"), inertia.page["sphere"][0, 0]

page.assume("The bodies are rigid and dry.", "物体为刚体，接触面干燥。")
page.assume(
    "The coefficients depend on neither the area of contact nor the speed, and {mu_s} is at least "
    "{mu}.",
    "摩擦系数与接触面积和滑动速率无关，且 {mu_s} 不小于 {mu}。",
)
page.assume(
    "A contact passes on a force, and no torque: nothing resists rolling.",
    "接触处只传递力而不传递力偶，即不计滚动阻力。",
)

page.section("The law", "摩擦定律")
page.figure(
    _friction_diagrams.cone(N, F, slip, alpha, mu_s * N, mu * N),
    "The cone of friction at a contact that sticks, and from above at one that slides.",
    "黏着时的摩擦锥（左），以及滑动时的俯视图（右）。",
)
page.say(
    "The slip {slip} is the velocity of the body's point of contact over the other surface. While "
    "it is zero the contact sticks. Friction is then an unknown, like the force of any constraint: "
    "it takes the value that keeps the slip at zero, provided that",
    "滑移速度 {slip} 是物体上的接触点相对于另一表面的速度。它为零时接触处于黏着状态。此时摩擦力与"
    "其他约束力一样是未知量，取使滑移保持为零的值，但须满足",
)
with page.case({F: any_vector("F", 2)}):
    page.given("sticking", at_most(sp.Abs(F), mu_s * N), boxed=True)
page.say(
    "So the whole force of the contact lies within a round cone about the normal. At its edge, the "
    "force leans by the angle of friction,",
    "因此接触处的全反力位于以法线为轴的圆锥之内。在锥面上，全反力与法线的夹角称为摩擦角：",
)
edge = [(N * sp.tan(alpha), mu_s * N), at_most(alpha, sp.pi / 2)]
page.show("friction_angle", alpha, sp.atan(mu_s), solves=edge)
page.say(
    "If more is needed, the contact slides. Friction then has a known size, and opposes the slip:",
    "若所需的摩擦力超出此范围，接触处便发生滑动。此时摩擦力的大小已知，方向与滑移速度相反：",
)
with page.case({slip: any_vector("s", 2)}):
    page.given("sliding", F, Product(-mu * N, slip / sp.Abs(slip)), boxed=True)
    page.say("Its power is never positive,", "它的功率不会为正：")
    page.show("power", DotProduct(F, slip), -mu * N * sp.Abs(slip))
page.say(
    "and that much goes into heat. A contact that sticks makes none. The cone must be round: with "
    "a limit for each of two axes apart, friction along their diagonal would be {root} times too "
    "large.",
    "这部分功全部转化为热；黏着的接触则不生热。摩擦锥必须是圆锥：若对两根坐标轴分别加以限制，"
    "沿对角线方向的摩擦力将是应有值的 {root} 倍。",
    root=sp.sqrt(2),
)
page.say(
    "To solve a problem, suppose that the contact sticks, find the friction that this takes, and "
    "test it against the cone. If it fails, solve again with sliding friction, until the slip "
    "returns to zero.",
    "解题时，先假设接触处黏着，求出所需的摩擦力，再检验它是否在摩擦锥内。若不在，则改用滑动摩擦力"
    "重新求解，直到滑移速度再次为零。",
)

page.section("A block on a slope", "斜面上的物块")
page.figure(
    _friction_diagrams.slope(beta, N, f, m * g, x),
    "The forces on the block, which is taken as a point.",
    "物块（视为质点）的受力。",
)
with page.case():
    page.suppose(sp.Lt(beta, sp.pi / 2))
    page.say("Across the slope the forces balance,", "垂直于斜面的方向受力平衡：")
    load = page.given("slope_load", N, m * g * sp.cos(beta))
    page.say("and along it Newton's law reads", "沿斜面方向，由牛顿第二定律")
    pull = page.given("slope_law", m * rate(x, 2), m * g * sp.sin(beta) - f, fixes=[rate(x, 2)])
    with page.case():
        page.say("To stay at rest, the block needs", "物块保持静止所需的摩擦力为")
        page.show("slope_friction", f, solve_for(pull, f), solves=[(rate(x, 2), 0)])
        page.say("This is within the cone if", "它位于摩擦锥内的条件是")
        steepest = at_most(sp.tan(beta), mu_s)
        page.result("slope_holds", steepest, solves=[at_most(sp.Abs(f), mu_s * N)])
    page.say(
        "that is, on any slope up to the angle of friction, whatever the mass. Once it slides "
        "down, friction is {size}, and",
        "即倾角不超过摩擦角，与质量无关。物块一旦下滑，摩擦力即为 {size}，于是",
        size=mu * N,
    )
    with page.case({f: mu * N}):
        sliding = sp.factor(pull.subs(f, mu * load) / m)
        bracket = OrderedSum(sp.sin(beta), -mu * sp.cos(beta))
        page.result("slope_acceleration", rate(x, 2), Product(g, bracket))
        page.say(
            "With {mu} = 0.3 on a slope of 30°, and {g} = 9.81 m/s²,",
            "取 {mu} = 0.3，倾角为 30°，{g} = 9.81 m/s²，得",
        )
        example = {mu: sp.Rational(3, 10), beta: sp.pi / 6, g: GRAVITY}
        numbers("slope_example", rate(x, 2), sliding, example, "m/s²")
page.say(
    "Where {slope} lies between {mu} and {mu_s}, a block at rest stays there, but one that is "
    "nudged down never stops.",
    "当 {slope} 介于 {mu} 与 {mu_s} 之间时，静止的物块保持静止，而一旦被向下推动就不再停下。",
    slope=sp.tan(beta),
)

page.section("From sliding to rolling", "从滑动到纯滚动")
t_r, v_r, Q = sp.symbols("t_r v_r Q", real=True)
page.figure(
    _friction_diagrams.sliding_ball(v, omega, f, R, R * omega, t_r),
    "A ball that slides, and the speeds of a solid one that starts without spin.",
    "滑行的球（左），以及初始无转动的实心球的速度变化（右）。",
)
page.say(
    "A ball is thrown along a level floor. Its lowest point slips at",
    "把球沿水平地面抛出，其最低点的滑移速度为",
)
slipping = page.given("ball_slip", s, v - R * omega)
with page.case({f: mu * m * g}):
    page.suppose(sp.Gt(v0, R * omega0))
    page.say(
        "While that is positive, the friction {size} points backwards. It slows the centre, and "
        "its torque adds to the spin:",
        "滑移速度为正时，摩擦力 {size} 方向向后。它使球心减速，其力矩则使转动加快：",
        size=sp.Eq(f, Product(mu, m, g), evaluate=False),
    )
    with page.case():
        page.given("ball_force", m * rate(v), -f, fixes=[rate(v)])
        page.given("ball_torque", I * rate(omega), R * f, fixes=[rate(omega)])
        page.say("Both changes shrink the slip, at the constant rate", "两者都使滑移速度均匀减小：")
        shrinking = Product(-mu * g, OrderedSum(1, m * R**2 / I))
        page.show("slip_rate", rate(s), shrinking)
        page.say(
            "About a point of the floor friction has no torque, and the floor bears the weight. So "
            "the angular momentum {H} about that point is conserved.",
            "摩擦力对地面上一点的力矩为零，重力又与支持力相抵，因此对该点的角动量 {H} 守恒。",
            H=(momentum := m * R * v + I * omega),
        )
        page.confirm("floor_momentum", Rate(momentum), 0)
    motion = {v: v0 - mu * g * TIME, omega: omega0 + mu * m * g * R * TIME / I}
    with page.case(motion):
        page.confirm("ball_motion", (m * rate(v), I * rate(omega)), (-f, R * f))
        page.say("The slip is gone at the time", "滑移速度减为零的时刻为")
        gone = I * (v0 - R * omega0) / (mu * g * (I + m * R**2))
        page.result("rolling_time", t_r, gone, solves=[(At(s, {TIME: t_r}), 0)])
        page.say(
            "To keep it at zero takes no friction, so the contact sticks, and the ball rolls on at",
            "此后保持滑移为零不需要摩擦力，所以接触处黏着，球作纯滚动，速度为",
        )
        page.suppose(v_r, At(v, {TIME: t_r}))
        rolling = R * (m * R * v0 + I * omega0) / (I + m * R**2)
        page.result("rolling_speed", v_r, rolling)
        page.say(
            "The coefficient sets how soon this happens, and not the speed. With enough backspin "
            "the speed is negative, and the ball comes back. A solid sphere has {solid}, and if it "
            "starts without spin,",
            "摩擦系数只影响所需的时间，而不影响末速度。若倒旋足够强，末速度为负，球会滚回来。"
            "实心球的 {solid}，若初始无转动，则",
            solid=sp.Eq(I, SOLID),
        )
        with page.case(plain := {I: SOLID, omega0: 0}):
            page.result("sphere_speed", v_r, sp.factor(rolling.subs(plain)))
            soon = page.show("sphere_time", t_r, sp.factor(gone.subs(plain)))
            page.say("Until then friction makes the heat", "在此期间摩擦产生的热量为")
            heat = sp.integrate(mu * m * g * slipping.subs(motion).subs(plain), (TIME, 0, soon))
            page.given("sphere_heat", Q, sp.Integral(f * s, (TIME, 0, t_r)), heat)
            energy = (m * v**2 + I * omega**2) / 2
            page.confirm("heat_is_loss", Q, At(energy, {TIME: 0}) - At(energy, {TIME: t_r}))
            page.say(
                "which is just the kinetic energy that is missing. From 2 m/s with {mu} = 0.2, it "
                "rolls after",
                "恰好等于损失的动能。取初速度为 2 m/s，{mu} = 0.2，开始纯滚动的时刻为",
            )
            numbers("sphere_example", t_r, soon, {v0: 2, mu: sp.Rational(1, 5), g: GRAVITY}, "s")

page.section("An oblique impact with spin", "带旋转的斜碰撞")
theta, theta_after, v_after, omega_after = sp.symbols("theta theta' v' omega'", real=True)
s0, s_after = sp.symbols("s_0 s'", real=True)
page.figure(
    _friction_diagrams.bounce([theta, theta_after], omega0, P_n, P_t),
    "A ball bounces off a rough floor.",
    "球在粗糙地面上反弹。",
)
page.say(
    "In an impact the law holds for impulses. Friction stops the slip if that takes at most {most}"
    ": the contact grips. Otherwise it has that size and opposes the slip that is left: the "
    "contact slides through. Let a solid sphere meet the floor with the slip {slip0}. Newton's law "
    "of restitution gives the normal impulse",
    "碰撞中，摩擦定律对冲量成立。若使滑移停止所需的冲量不超过 {most}，接触处即黏着；否则摩擦冲量"
    "取该值，方向与剩余的滑移相反，接触处全程滑动。设实心球以滑移速度 {slip0} 撞击地面。"
    "由牛顿恢复定律，法向冲量为",
    most=mu * P_n,
    slip0=sp.Eq(s0, OrderedSum(v0, -R * omega0), evaluate=False),
)
with page.case({I: SOLID, s0: v0 - R * omega0, s_after: v_after - R * omega_after}):
    push = page.show("normal_impulse", P_n, m * (1 + e) * u, solves=[(P_n / m - u, e * u)])
    page.say(
        "It passes through the centre, so only friction changes the speed along the floor and the "
        "spin:",
        "它通过球心，所以只有摩擦冲量改变水平速度和角速度：",
    )
    after = sp.Matrix([v0 - P_t / m, omega0 + R * P_t / I])
    page.given("speed_jump", v_after, OrderedSum(v0, after[0] - v0))
    page.given("spin_jump", omega_after, OrderedSum(omega0, after[1] - omega0))
    after = after.subs(I, SOLID)
    page.say("The slip afterwards is", "碰后的滑移速度为")
    left = page.show("slip_after", s_after, s0 + (after[0] - R * after[1]).diff(P_t) * P_t)
    with page.case():
        page.say("The impulse that stops it is", "使它为零所需的冲量为")
        stop = page.show("gripping_impulse", P_t, solve_for(left, P_t), solves=[(s_after, 0)])
        page.say("So the contact grips if", "因此接触处黏着的条件是")
        widest = sp.factor(mu * push * s0 / stop)
        within = at_most(sp.Abs(P_t), mu * P_n)
        page.result("grips", at_most(sp.Abs(s0), widest), solves=[within])
        page.say("and the ball then leaves as if it rolled:", "此时球以纯滚动的状态离开地面：")
        gripped = sp.factor(after[0].subs(P_t, stop).subs(s0, v0 - R * omega0))
        page.result("gripped_speed", v_after, R * omega_after, gripped)
    page.say(
        "That is the speed of the last section, reached at once. With a larger forward slip the "
        "impulse is {most}, and",
        "这正是上一节的末速度，只是在瞬间达到。若向前的滑移速度更大，则摩擦冲量为 {most}，于是",
        most=mu * P_n,
    )
    with page.case({P_t: mu * P_n}):
        slid = after.subs(P_t, mu * push)
        page.result("slid_speed", v_after, OrderedSum(v0, slid[0] - v0))
        page.result("slid_spin", omega_after, OrderedSum(omega0, slid[1] - omega0))
        page.say(
            "Measured from the normal, it arrives at the angle {theta} and leaves at {after}, with",
            "设入射方向和反弹方向与法线的夹角分别为 {theta} 和 {after}，则",
            theta=theta,
            after=theta_after,
        )
        page.suppose(theta, sp.atan(v0 / u))
        page.suppose(theta_after, sp.atan(v_after / (e * u)))
        leaning = OrderedSum(sp.tan(theta), -mu * (1 + e))
        page.show("rebound_angle", Product(e, sp.tan(theta_after)), leaning)
page.say(
    "So a steep impact grips, and a glancing one slides through. Where the normal misses the "
    "centre, each impulse also changes the other direction, and the two must be found together. "
    "The page “Contacts between many bodies” does so, for any two bodies.",
    "可见接近正碰时接触处黏着，掠射时则全程滑动。若法线不通过质心，两个冲量会互相影响，必须联立"
    "求解。任意两个物体的情形见“多刚体接触问题”。",
)
