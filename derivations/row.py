"""Collisions in a row: the matrix of one pair, and what reaches the last ball."""

from itertools import product

import sympy as sp

from cradle_sym.documents.notation import At, Entry, OrderedSum, Partial, Product, Transposed
from cradle_sym.symbolic.impact import impact_map
from cradle_sym.symbolic.topic import Topic

from . import collision
from .collision import e, m1, m2

page = Topic("A row of balls", "一列小球的碰撞")

page.symbol(m1, "mass of the pair's left ball", "相碰两球中左球的质量", "kg")
page.symbol(m2, "mass of the pair's right ball", "相碰两球中右球的质量", "kg")
page.borrow(collision.page, e, collision.C)
i, j, k, N = sp.symbols("i j k N", integer=True, positive=True)
page.symbol(N, "number of balls", "球的个数")
page.symbol(k, "number of the pair's left ball, from 1", "相碰两球中左球的序号，从 1 起")
page.symbol(i, "row of the matrix, from 1", "矩阵的行号，从 1 起")
page.symbol(j, "column of the matrix, from 1", "矩阵的列号，从 1 起")
M = page.symbol("M", "diagonal matrix of the masses", "由各球质量组成的对角矩阵", "kg")
J = page.symbol("J", "gradient of the pair's gap", "两球间隙的梯度")
P = page.symbol("P", "impulse between the pair", "两球之间的冲量", "N s")
v = page.symbol("v", "velocities before", "碰前各球的速度", "m/s")
w = page.symbol("v'", "velocities after", "碰后各球的速度", "m/s")
v0 = page.symbol("v0", "speed of the striker", "入射球的速度", "m/s")
eta = page.symbol("eta_N", "last ball's share of the energy", "末球获得的能量比例")

page.assume("The balls collide one pair at a time.", "每次只有一对相邻的球发生碰撞。")
page.assume("Each collision is head on and takes no time.", "每次碰撞都是瞬时完成的正碰。")

page.section("One pair within the row", "一列小球中的一对")
page.say(
    "Take the middle pair of four balls. Its gap has the gradient",
    "以四个球的中间一对为例，其间隙的梯度为",
)
places = sp.Matrix(sp.symbols("x1:5"))
gap = places[2] - places[1]
page.suppose(J, Transposed(Partial(gap, places)))
gradient = page.show("pair_gradient", J, sp.Matrix([gap]).jacobian(places))
page.say(
    "The impulse changes the momenta along that gradient, and Newton's law fixes its size:",
    "冲量沿该梯度改变各球的动量，其大小由牛顿碰撞定律确定：",
)
masses = sp.diag(sp.Symbol("m_left"), m1, m2, sp.Symbol("m_right"))
before, after = sp.symbols("v_left v1 v2 v_right", real=True), sp.symbols("w1:5", real=True)
for symbol, entries in ((M, masses), (v, before), (w, after), (P, impulse := sp.Symbol("p"))):
    page.suppose(symbol, entries)
unknowns = [*after, impulse]
page.given("row_momentum", Product(M, OrderedSum(w, -v)), Product(Transposed(J), P), fixes=unknowns)
page.given("row_restitution", Product(J, w), Product(-e, J, v), fixes=unknowns)
page.say(
    "For the pair's velocities {v1} and {v2}, the two equations give the impulse",
    "设这两个球的速度为 {v1} 和 {v2}，由以上两式解得冲量",
    v1=before[1],
    v2=before[2],
)
solved = impact_map(masses, gradient, e)
page.show("row_impulse", P, sp.factor(solved.impulse.dot(before)))
page.say(
    "and with it the matrix that takes {v} to {w}. The outer masses drop out:",
    "进而得到把 {v} 变为 {w} 的矩阵。两端小球的质量不出现在其中：",
    w=w,
)
matrix = solved.matrix.applyfunc(sp.factor)
C_2, C_ij = sp.symbols("C_2 C_i_j")
page.suppose(C_2, Transposed(Partial(w, v)))
page.result("pair_matrix", C_2, matrix)
page.say(
    "This is the identity with the matrix of two balls set into it. So, for the balls {k} and "
    "{next} of any row, the entries are",
    "它就是在单位矩阵中嵌入两球的碰撞矩阵。因此，对任意一列小球中的第 {k} 个和第 {next} 个，"
    "矩阵元为",
    next=k + 1,
)
change = (matrix[1:3, 1:3] - sp.eye(2)).applyfunc(sp.factor)
delta = sp.KroneckerDelta
block = sum(change[a, b] * delta(i, k + a) * delta(j, k + b) for a, b in product((0, 1), repeat=2))
with page.case({C_ij: Entry(C_2, i - k + 2, j - k + 2)}):
    page.show("pair_matrix_entry", C_ij, delta(i, j) + sp.factor(block))

page.section("The first pass", "第一轮传递")
page.say(
    "Let all masses be equal, with only the first ball moving. Each ball strikes one at rest, and",
    "设各球质量相等，起初只有第一个球在运动。每个球都撞向一个静止的球，于是",
)
gain = collision.equal[1, 0]
v_k, v_next, v_N = sp.symbols("v_k v_k+1 v_N")
page.suppose(v_next, At(after[2], {m2: m1, before[1]: v_k, before[2]: 0}))
page.show("speed_step", v_next, gain * v_k)
page.say(
    "After {count} such collisions the last ball leaves at",
    "经过 {count} 次碰撞，末球的速度为",
    count=N - 1,
)
speed = v0 * sp.product(gain, (k, 1, N - 1))
page.suppose(v_N, v0 * (v_next / v_k) ** (N - 1))
page.result("last_speed", v_N, speed)
page.say("and its share of the striker's energy is", "它获得的能量占入射球能量的比例为")
page.given("last_share", eta, (v_N / v0) ** 2, sp.powsimp((speed / v0) ** 2), boxed=True)
page.say(
    "Unless {elastic}, the balls behind the front still close on each other and collide again, "
    "so the first pass is not the final state of the row.",
    "除非 {elastic}，后面的球仍会相互靠近并再次碰撞，"
    "所以第一轮传递的结果并不是整列小球的最终状态。",
    elastic=sp.Eq(e, 1),
)

page.emit("pair_matrix", [m1, m2, e], "The 4x4 collision matrix of the middle pair of four balls.")
page.emit("pair_matrix_entry", [i, j, k, m1, m2, e], "Entry (i, j) for the pair k, k+1 of any row.")
page.emit("last_speed", [N, e, v0], "Speed of the last of N equal balls after the first pass.")
page.emit("last_share", [N, e], "The last ball's share of the energy after the first pass.")
