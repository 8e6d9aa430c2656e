import sympy as sp
from cradle_sym.generated.collision import collision_matrix
from sympy.physics import mechanics

from cradle_sym.symbolic.calculus import TIME, coordinate, half_angle, partial, rate, truncate
from cradle_sym.symbolic.impact import impact_map
from cradle_sym.symbolic.lagrange import euler_lagrange

a, b = mechanics.dynamicsymbols("a b")
m, g, e = sp.symbols("m g e", positive=True)


def test_time_is_that_of_sympy_mechanics():
    assert mechanics.dynamicsymbols._t == TIME


def test_euler_lagrange_agrees_with_sympy_mechanics_on_a_driven_double_pendulum():
    kinetic = m * (rate(a) ** 2 + rate(b) ** 2 / 2 + rate(a) * rate(b) * sp.cos(a - b))
    lagrangian = kinetic + m * g * (2 * sp.cos(a) + sp.cos(b)) + rate(a) * sp.sin(TIME)
    reference = mechanics.LagrangesMethod(lagrangian, [a, b]).form_lagranges_equations()
    ours = sp.Matrix([euler_lagrange(lagrangian, q).residual for q in (a, b)])
    assert (ours - reference).expand().is_zero_matrix


def test_partial_holds_coordinates_and_rates_apart():
    assert partial(a * rate(a) * TIME, TIME) == a * rate(a)
    assert partial(abs(rate(a)) ** 3, rate(a)) == 3 * rate(a) * abs(rate(a))
    assert partial(abs(a), a) == sp.sign(a)


def test_truncate_counts_mixed_terms_at_their_true_order():
    expr = rate(a) * rate(b) * sp.cos(a - b) + sp.sin(a) * rate(b) ** 2 + sp.cos(b)
    assert truncate(expr, [a, b, rate(a), rate(b)], 2) == rate(a) * rate(b) + 1 - b**2 / 2


def test_half_angle():
    q = coordinate("q")
    assert half_angle(m * (1 - sp.cos(q)), q) == 2 * m * sp.sin(q / 2) ** 2


def test_impact_map_of_two_balls_is_the_collision_matrix():
    matrix = impact_map(sp.diag(1, 3), sp.Matrix([[-1, 1]]), sp.S.Half).matrix
    assert list(map(float, matrix)) == collision_matrix(1, 3, 0.5).ravel().tolist()


def test_impact_map_with_a_full_mass_matrix():
    mass, gradient = sp.Matrix([[3, 1, 0], [1, 2, m], [0, m, 5]]), sp.Matrix([[1, -2, g]])
    impact = impact_map(mass, gradient, e)
    restitution = gradient * impact.matrix + e * gradient
    momentum = mass * (impact.matrix - sp.eye(3)) - gradient.T * impact.impulse
    assert restitution.applyfunc(sp.cancel).is_zero_matrix
    assert momentum.applyfunc(sp.cancel).is_zero_matrix
