"""The answers as attributes, against closed forms and against the equations that run."""

import warnings

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy import cos, pi, sin, sqrt
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

t = dynamicsymbols._t
x, y, r, theta, phi = dynamicsymbols("x y r theta phi")
m, M, g, k, c, l, R, W, r0, w = sp.symbols("m M g k c l R Omega r0 w", positive=True)
a, b = sp.symbols("a b", real=True)
U, F = sp.Function("U"), sp.Function("F")
POLAR = m * (r.diff() ** 2 + r**2 * phi.diff() ** 2) / 2


def same(first, second):
    return sp.simplify(first - second) == 0


def line(potential, **parts):
    return cs.System([x], kinetic=m * x.diff() ** 2 / 2, potential=potential, **parts)


def hoop():
    kinetic = m * R**2 * (theta.diff() ** 2 + W**2 * sin(theta) ** 2) / 2
    return cs.System([theta], kinetic=kinetic, potential=-m * g * R * cos(theta))


def kepler():
    return cs.System([r, phi], kinetic=POLAR, potential=-k / r)


def sphere():
    bob = l * sin(theta) * cos(phi), l * sin(theta) * sin(phi), -l * cos(theta)
    return cs.System([theta, phi], points={"bob": bob}, masses={"bob": m}, gravity=g)


def rod(constraint):
    parts = {"points": {"bob": (x, y)}, "masses": {"bob": m}, "gravity": g}
    return cs.System([x, y], constraints=[constraint], **parts)


def test_masses_add_their_energies_to_those_given():
    bob = {"bob": (x + l * sin(theta), -l * cos(theta))}
    cart = M * x.diff() ** 2 / 2
    system = cs.System(
        [x, theta], kinetic=cart, potential=k * x**2, points=bob, masses={"bob": m}, gravity=g
    )
    swing = l**2 * theta.diff() ** 2 + 2 * l * x.diff() * theta.diff() * cos(theta)
    assert same(system.kinetic, cart + m * (x.diff() ** 2 + swing) / 2)
    assert same(system.potential, k * x**2 - m * g * l * cos(theta))


def test_a_scenario_file_takes_masses_and_gravity(tmp_path):
    (path := tmp_path / "bob.toml").write_text(
        '[system]\ncoords = ["a"]\npoints = {bob = ["l*sin(a)", "-l*cos(a)"]}\n'
        'masses = {bob = 2}\ngravity = "g"\n[parameters]\nl = 2\ng = 8\n[start]\nq = {a = 0.1}\n'
    )
    model = cs.load(path).model
    assert model.system.linearize().natural_frequencies(model.parameters) == approx([2])


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({}, "kinetic is missing"),
        ({"masses": {"bop": m}}, "Did you mean bob"),
        ({"masses": [m]}, "must be a dict"),
        ({"masses": {"bob": -1}}, "not negative"),
        ({"masses": {"bob": m * t}}, "constant"),
        ({"kinetic": x.diff() ** 2, "gravity": g}, "acts only on masses"),
        ({"masses": {"bob": m}, "points": {"bob": (x, 0), "o": (0, 0, 0)}}, "same axes"),
    ],
)
def test_bad_masses_are_refused(parts, message):
    with pytest.raises(cs.InputError, match=message):
        cs.System([x], **{"points": {"bob": (x, 0)}} | parts)


def test_unspecified_functions_print_and_are_refused_when_compiling():
    system = line(U(x), forces={x: F(t)})
    assert same(system.accelerations[x], (F(t) - U(x).diff(x)) / m)
    assert system.derivation().formula("x_equation") == r"m \ddot{x} + U'(x) = F(t)"
    with pytest.raises(cs.InputError, match=r"unspecified function U\(x\(t\)\)"):
        system.compile({m: 1})
    with pytest.raises(cs.InputError, match="potential holds y.*not among the coordinates"):
        line(x * y).compile({m: 1})


def test_an_unspecified_function_may_have_any_argument_or_be_differentiated():
    system = line(U(x - F(t).diff(t)))
    force = system.accelerations[x].replace(U, lambda z: z**3).replace(F, lambda z: z**4).doit()
    assert same(force, -3 * (x - 4 * t**3) ** 2 / m)
    well = line(U(x)).linearize(at={x: r0})
    assert same(well.natural_frequencies()[0] ** 2, U(r0).diff(r0, 2) / m)


@pytest.mark.parametrize(
    ("constraint", "slope"), [(l - sqrt(x**2 + y**2), 1), (l**2 - x**2 - y**2, 2 * l)]
)
def test_the_tension_of_a_rod_is_weight_and_centripetal_force(constraint, slope):
    (multiplier,) = rod(constraint).constraint_forces
    assert same(multiplier * slope, m * (x.diff() ** 2 + y.diff() ** 2 - g * y) / l)


def test_a_hemisphere_holds_a_particle_with_the_known_force():
    kinetic = m * (r.diff() ** 2 + r**2 * theta.diff() ** 2) / 2
    dome = cs.System(
        [r, theta], kinetic=kinetic, potential=m * g * r * cos(theta), constraints=[r - R]
    )
    assert same(dome.constraint_forces[0], m * g * cos(theta) - m * R * theta.diff() ** 2)
    assert dome.accelerations == {r: 0, theta: g * sin(theta) / R}
    with pytest.raises(cs.InputError, match="constraints tie them"):
        _ = dome.hamiltonian


@pytest.mark.slow
def test_hamiltons_equations_agree_with_lagranges_in_a_field_with_friction():
    system = cs.System(
        [x, y],
        kinetic=(m * x.diff() ** 2 + M * (y.diff() + x * x.diff()) ** 2) / 2,
        potential=k * x**4 - b * x * y.diff(),
        dissipation=c * y.diff() ** 2 / 2,
        forces={x: cos(t)},
    )
    momenta = {p: system.lagrangian.diff(q.diff()) for q, p in system.momenta.items()}
    solved = {q.diff(t, 2): value for q, value in system.accelerations.items()}
    assert same(system.hamiltonian.xreplace(momenta), system.energy)
    assert same(system.energy, system.kinetic + k * x**4)
    for variable, rate in system.hamilton_equations.items():
        assert same(rate.xreplace(momenta), variable.xreplace(momenta).diff(t).xreplace(solved))


def test_a_momentum_leaves_the_users_symbols_alone():
    taken = sp.Symbol("p_x")
    assert line(taken * x).momenta[x].name == "P_x"


def test_the_effective_potential_holds_the_cyclic_momenta():
    system = kepler()
    assert system.effective_potential == system.momenta[phi] ** 2 / (2 * m * r**2) - k / r
    assert system.equilibria() == []


@pytest.mark.slow
def test_what_would_fill_a_book_is_refused_at_once():
    angles = dynamicsymbols("q:9")
    kinetic = sum(cos(p - q) * p.diff() * q.diff() for p in angles for q in angles)
    with pytest.raises(cs.InputError, match="too long to write out"):
        _ = cs.System(angles, kinetic=kinetic).accelerations


def test_the_hoop_has_four_equilibria():
    bottom, top, right, left = hoop().equilibria()
    side, fast = sp.acos(g / (R * W**2)), sp.Gt(R * W**2, g)
    assert [one.at[theta] for one in (bottom, top, right, left)] == [0, pi, side, -side]
    assert (bottom.exists, bottom.stable) == (True, sp.Gt(g, R * W**2))
    assert (top.exists, top.stable) == (True, False)
    assert (right.exists, right.stable) == (left.exists, left.stable) == (fast, fast)


@pytest.mark.parametrize(
    ("spin", "expected"),
    [
        (1, [(0, True), (np.pi, False)]),
        (2, [(0, True), (np.pi, False)]),  # critical: the fourth derivative decides
        (8**0.5, [(0, False), (np.pi / 3, True), (-np.pi / 3, True), (np.pi, False)]),
    ],
)
def test_with_values_the_equilibria_are_numbers(spin, expected):
    found = hoop().equilibria({m: 1, R: 1, g: 4, W: spin})
    assert [one.at[theta] for one in found] == approx([place for place, _ in expected])
    assert [one.stable for one in found] == [stable for _, stable in expected]
    assert all(one.exists is True for one in found)


@pytest.mark.parametrize(
    ("potential", "expected"),
    [
        (k * (x**2 - l**2) ** 2, {0: False, l: True, -l: True}),
        (k * x**4, {0: True}),
        (k * x**3, {0: False}),
        (k * (1 - sp.exp(-c * (x - l))) ** 2, {l: True}),
        (k * ((l / x) ** 12 - 2 * (l / x) ** 6), {l: True, -l: True}),
        (k * x * sp.exp(-x / l), {l: False}),
        (k * x, {}),
    ],
)
def test_the_equilibria_of_well_known_potentials(potential, expected):
    assert {one.at[x]: one.stable for one in line(potential).equilibria()} == expected


def test_a_sign_that_is_not_known_becomes_a_condition():
    centre, right, _ = line(a * x**2 / 2 + k * x**4 / 4).equilibria()
    assert (centre.stable, right.exists, right.stable) == (a > 0, a < 0, a < 0)


@pytest.mark.slow
def test_equilibria_without_a_closed_form_are_found_in_numbers():
    system = line(k * x**2 / 2 + cos(x))
    with pytest.raises(cs.InputError, match="no short closed form. Give parameters"):
        system.equilibria()
    found = system.equilibria({m: 1, k: 0.5})
    assert [one.at[x] for one in found] == approx([0, 1.895494267, -1.895494267])  # x = 2 sin x
    assert [one.stable for one in found] == [False, True, True]


def test_equilibria_of_several_coordinates_and_of_constraints():
    found = rod(x**2 + y**2 - l**2).equilibria()
    assert {(one.at[x], one.at[y]): one.stable for one in found} == {(0, l): False, (0, -l): True}
    assert [(one.at, one.stable) for one in sphere().equilibria()] == [
        ({theta: 0}, True),
        ({theta: pi}, False),
    ]


@pytest.mark.slow
def test_a_spring_pendulum_stands_only_while_its_spring_has_a_length():
    parts = {"points": {"bob": (r * sin(theta), -r * cos(theta))}, "masses": {"bob": m}}
    found = cs.System([r, theta], potential=k * (r - l) ** 2 / 2, gravity=g, **parts).equilibria()
    assert [(one.at, one.exists) for one in found] == [
        ({r: l + m * g / k, theta: 0}, True),
        ({r: l - m * g / k, theta: pi}, k * l > m * g),
    ]
    assert [one.stable for one in found] == [True, False]


def test_a_corner_has_no_second_derivative_to_judge_by():
    valley = line(sp.Piecewise((k * x**2, x > 0), (-c * x**2, True)))
    assert [(one.at, one.stable) for one in valley.equilibria({m: 1, k: 1, c: 1})] == [
        ({x: 0}, None)
    ]
    assert "equilibrium_1" not in valley.derivation().formulas


@pytest.mark.slow
def test_stability_counts_forces_that_have_no_potential():
    (rest,) = line(k * x**2, forces={x: c * (1 - x**2) * x.diff()}).equilibria()
    assert rest.stable is sp.false  # van der Pol's oscillator
    hill = cs.System(
        [x, y],
        kinetic=(x.diff() ** 2 + y.diff() ** 2) / 2,
        potential=-k * (x**2 + y**2) / 2 - b * x * y.diff(),
    )
    assert hill.equilibria()[0].stable is None
    assert [hill.equilibria({k: 1, b: field})[0].stable for field in (1.9, 2.1)] == [False, True]


@pytest.mark.parametrize(("near", "sign"), [(1, 1), pytest.param(-0.8, -1, marks=pytest.mark.slow)])
def test_near_is_honoured_in_symbols(near, sign):
    linear = hoop().linearize(near={theta: near})
    assert linear.equilibrium == {theta: sign * sp.acos(g / (R * W**2))}
    assert same(linear.natural_frequencies()[0] ** 2, W**2 - (g / (R * W)) ** 2)
    assert hoop().linearize(near={theta: 3}).equilibrium == {theta: pi}


def test_small_oscillations_are_written_in_the_displacement():
    page = line(k * x**2 / 2 - m * g * x).linearize().derivation()
    assert page.formula("x_equation") == r"\ddot{\xi} + \frac{k}{m} \xi = 0"


def test_a_circular_orbit_swings_at_its_own_rate():
    linear = kepler().linearize(at={r: r0, phi.diff(): w})
    rate = sqrt(k / (m * r0**3))
    assert linear.rates == {phi: rate}
    assert linear.natural_frequencies() == [0, rate]
    assert linear.natural_frequencies({m: 1, k: 32, r0: 2}) == approx([0, 2])
    assert linear.eigenvalues({m: 1, k: 32, r0: 2, w: 2}) == approx([-2j, 0, 0, 2j])
    formula = linear.derivation().formula("r_equation")
    assert formula == r"\ddot{\xi} + \frac{k}{m r_{0}^{3}} \xi = 0"
    with pytest.raises(cs.InputError, match="steady only at w = "):
        linear.compile({m: 1, k: 32, r0: 2, w: 3})


@pytest.mark.slow
def test_a_conical_pendulum_is_found_from_its_angle_or_its_rate():
    linear = sphere().linearize(at={theta: r0, "phi'": sqrt(g / (l * cos(r0)))})
    assert same(linear.natural_frequencies()[1] ** 2, g * (1 + 3 * cos(r0) ** 2) / (l * cos(r0)))
    assert sphere().linearize(at={theta: r0, phi.diff(): w}).rates == linear.rates
    assert sphere().linearize(at={phi.diff(): w}).equilibrium[theta] == sp.acos(g / (l * w**2))


def test_a_steady_motion_in_decimals_is_written_with_letters():
    linear = kepler().linearize({r: 0.3, phi.diff(): 0.3**-1.5}, parameters={m: 1, k: 1})
    page = linear.page()
    assert not page.equations["r_equation"].sides[0].has(sp.Float)
    assert float(page["frequency_1"]) == approx(0.3**-1.5, rel=1e-4)


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ({r: 1, phi.diff(): 1}, "is no steady motion"),
        ({r.diff(): 1}, "Only a cyclic coordinate"),
        ({r: 1}, "For a steady motion, give a rate too"),
    ],
)
def test_what_is_no_steady_motion_is_refused(at, message):
    with pytest.raises(cs.InputError, match=message):
        kepler().linearize(at=at)


@pytest.mark.slow
def test_a_comparison_is_about_the_circular_orbit():
    values, start = {m: 1, k: 1}, ([1.001, 0], [0, 1 / 1.001**2])
    linear = kepler().linearize(at={r: r0, phi.diff(): w}).compile(values | {r0: 1})
    for model, at in [(kepler().compile(values), None), (linear, None)] + [
        (kepler().compile(values), {r: 1, phi.diff(): 1})
    ]:
        both = cs.compare(model, *start, duration=20, at=at)
        assert both.equilibrium[0] == approx(1)
        assert both.linear.q[:, 0] == approx(1 + 0.001 * np.cos(both.linear.t), abs=2e-5)
        assert 1e-7 < np.abs(both.difference[:, 0]).max() < 3e-5
        assert both.swing_period["linear"] == approx(2 * np.pi)


@pytest.mark.slow
def test_a_spherical_pendulum_is_compared_about_its_cone():
    model = sphere().compile({m: 1, l: 1, g: 8})
    both = cs.compare(model, [np.pi / 3, 0], [0.01, 4], duration=5)
    assert both.equilibrium[0] == approx(np.pi / 3)
    assert both.swing_period["linear"] == approx(2 * np.pi / np.sqrt(28))
    assert [warning.code for warning in both.linear.warnings] == ["steady-motion"]


@pytest.mark.slow
def test_a_report_derives_the_linear_model_before_its_figures(tmp_path):
    run = cs.simulate(kepler().compile({m: 1, k: 1}), [1.1, 0], [0, 1 / 1.1**2], duration=8)
    text = cs.report(run, tmp_path / "orbit.md")[0].read_text("utf-8")
    parts = ["Effective potential", "Small motions about a steady motion", "Both models, their"]
    places = [text.rindex(part) for part in parts]
    assert places == sorted(places)
    assert r"\Omega \approx 1}" in text


def test_eigenvalues_count_the_damping():
    linear = line(k * x**2 / 2, dissipation=c * x.diff() ** 2 / 2).linearize()
    assert linear.eigenvalues({m: 1, c: 6, k: 25}) == approx([-3 - 4j, -3 + 4j])
    assert all(same(m * s**2 + c * s + k, 0) for s in linear.eigenvalues())
    assert len(set(linear.eigenvalues())) == 2
    assert same(linear.page()["damped_frequency"] ** 2, k / m - (c / (2 * m)) ** 2)
    with warnings.catch_warnings(action="error"):
        assert linear.natural_frequencies({m: 1, c: 6, k: 25}) == approx([5])


@pytest.mark.slow
def test_the_bicycle_is_stable_and_its_frequencies_say_that_they_cannot_tell():
    """The benchmark of Meijaard, Papadopoulos, Ruina and Schwab (2007), at 5 m/s."""
    q = sp.Matrix([x, y])
    mass = sp.Matrix([[80.81722, 2.319413322], [2.319413322, 0.297841882]])
    damping = 5 * sp.Matrix([[0, 33.866413915], [-0.850356415, 1.685403974]])
    stiffness = 9.81 * sp.Matrix([[-80.95, -2.599516852], [-2.599516852, -0.803294885]])
    stiffness += 25 * sp.Matrix([[0, 76.597345896], [0, 2.654315238]])
    forces = dict(zip(q, -damping * q.diff(t) - stiffness * q, strict=True))
    bicycle = cs.System(q, kinetic=(mass * q.diff(t)).dot(q.diff(t)) / 2, forces=forces)
    roots = [-14.078390, -0.775342 - 4.464868j, -0.775342 + 4.464868j, -0.322866]
    linear = bicycle.linearize()
    assert linear.eigenvalues({}) == approx(roots, abs=1e-6)
    assert [complex(s) for s in linear.eigenvalues()] == approx(roots, abs=1e-6)
    with pytest.warns(UserWarning, match="the motion is stable"):
        linear.natural_frequencies({})
    with pytest.warns(UserWarning, match="the motion is stable"):
        linear.natural_frequencies()
    assert bicycle.equilibria({})[0].stable is True
    assert "no mode grows" in linear.derivation().markdown()


def test_latex_prints_any_expression_as_the_pages_do():
    expected = r"\sqrt{\frac{2 g}{3 (R - l)}}"
    for value in (sqrt(2 * g / (3 * (R - l))), sqrt(6) * sqrt(-g / (l - R)) / 3):
        assert cs.latex(value) == expected
    assert cs.latex(theta.diff(t, 2) + U(r).diff(r)) == r"\ddot{\theta} + U'(r)"
    assert cs.latex([1, x.diff()]) == r"\left(1,\; \dot{x}\right)"
    with pytest.raises(cs.InputError, match="must be a SymPy expression"):
        cs.latex("x + 1")
