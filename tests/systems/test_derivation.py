"""The worked derivation of a user's system: what it says, and that it is what runs."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.documents.notation import rounded
from cradle_sym.documents.printer import latex
from cradle_sym.errors import InputError

t = dynamicsymbols._t
x, y, r, theta, phi = dynamicsymbols("x y r theta phi")
m, M, g, L, k, c, d, e, F, W = sp.symbols("m M g L k c d e F Omega", positive=True)


def kinetic(mass, *place):
    return mass * sum(sp.diff(part, t) ** 2 for part in place) / 2


def chain(n, relative=False, **more):
    angles = dynamicsymbols(f"theta1:{n + 1}")
    across = up = T = V = 0
    for i in range(n):
        mass, length = sp.symbols(f"m{i + 1} l{i + 1}", positive=True)
        angle = sum(angles[: i + 1]) if relative else angles[i]
        across, up = across + length * sp.sin(angle), up - length * sp.cos(angle)
        T, V = T + kinetic(mass, across, up), V + mass * g * up
    more.setdefault("contacts", [cs.Contact(across + d, e)])
    return cs.System(angles, kinetic=T, potential=V, points={"end": (across, up)}, **more)


def cart():
    tip = x + L * sp.sin(theta), L * sp.cos(theta)
    return cs.System(
        [x, theta],
        kinetic=kinetic(M, x) + kinetic(m, *tip),
        potential=m * g * tip[1],
        dissipation=c * x.diff() ** 2 / 2 + k * abs(theta.diff()) ** 3 / 3,
        point_forces=[(tip, (F * sp.cos(W * t), 0))],
        forces={x: -F},
        contacts=[cs.Contact(d - x, e), cs.Contact(d * sp.sin(W * t) - tip[0], 0.5)],
    )


def on_a_rod():
    return cs.System(
        [x, y],
        kinetic=kinetic(m, x, y),
        potential=m * g * y,
        constraints=[sp.sqrt(x**2 + y**2) - L],
        contacts=[cs.Contact(x + d, e)],
    )


def on_a_spring():
    out = (L + r) * sp.sin(theta)
    place = out * sp.cos(phi), out * sp.sin(phi), -(L + r) * sp.cos(theta)
    potential = 0.3 * 9.81 * place[2] + k * r**2 / 2
    return cs.System([r, theta, phi], kinetic=kinetic(0.3, *place), potential=potential)


SYSTEMS = {
    "double pendulum": lambda: chain(2),
    "relative angles": lambda: chain(3, relative=True),
    "cart": cart,
    "rod": on_a_rod,
    "spring": on_a_spring,
    "linear": lambda: chain(2).linearize(),
}


class Sample:
    """Seeded numbers for a system's state and parameters, and the functions that a run calls."""

    def __init__(self, system):
        self.q = list(system.coords)
        self.v, self.a = [q.diff() for q in self.q], [q.diff(t, 2) for q in self.q]
        inputs = [t, *self.q, *self.v, *system.parameters]
        names = [*inputs, *self.a, *system.multipliers]
        self.values = dict(
            zip(names, np.random.default_rng(5).uniform(0.3, 0.9, len(names)), strict=True)
        )
        self.values = {name: sp.Float(value) for name, value in self.values.items()}
        self.arguments, self.code = self(inputs), system.code
        n = len(self.q)
        *terms, _, _ = self.run("dynamics")
        lower = np.zeros((n, n))
        lower[np.tril_indices(n)] = terms[:-n]
        self.mass, self.forcing = lower + np.tril(lower, -1).T, np.array(terms[-n:])
        held = [self.run(f"constraint_{i + 1}")[:n] for i in range(len(system.constraints))]
        self.held = np.reshape(held, (-1, n))

    def __call__(self, exprs):
        return np.array([float(sp.sympify(expr).xreplace(self.values)) for expr in exprs])

    def run(self, name):
        return np.array(self.code.evaluate(name, *self.arguments), float)


def residual(equation):
    return equation.sides[0] - equation.sides[1]


@pytest.fixture(scope="module", params=SYSTEMS)
def worked(request):
    system = SYSTEMS[request.param]()
    return system, system.page(), Sample(system)


@pytest.mark.slow
def test_the_printed_equations_are_those_that_run(worked):
    system, page, at = worked
    expected = at.mass @ at(at.a) - at.forcing - at.held.T @ at(system.multipliers)
    for i, q in enumerate(system.coords):
        boxed = page.equations[f"{q.name}_equation"]
        whole = residual(page.equations.get(f"{q.name}_terms", boxed))
        assert at([whole]) == approx(expected[i], rel=1e-11)
        own, divided = at([whole.diff(at.a[i]), residual(boxed).diff(at.a[i])])
        assert boxed.boxed
        assert at([residual(boxed)]) * own / divided == approx(expected[i], rel=1e-11)
        for j in range(i, len(at.q)):
            entry = page.equations.get(f"mass_matrix_{i + 1}_{j + 1}")
            printed = entry.value if entry else page["mass_matrix"][i, j]
            assert at([printed]) == approx(at.mass[i, j], rel=1e-11, abs=1e-14)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["double pendulum", "cart", "rod"])
def test_a_printed_impact_obeys_newton_and_the_balance_of_momentum(name):
    system = SYSTEMS[name]()
    page, at, n = system.page(), Sample(system), len(system.coords)
    for number, contact in enumerate(system.contacts, 1):
        key = f"contact_{number}"
        for part in ("rate", "effective_mass", "impulse"):
            sides = page.equations[f"{key}_{part}"].sides
            at.values[sides[0]] = sp.Float(at([sides[-1]])[0])
        *gradient, _, wall, _ = at.run(key)
        before, after = at(at.v), at(page[f"{key}_{q.name}_after"] for q in at.q)
        impulse, loss, bounce = at(
            [page[f"{key}_impulse"], page[f"{key}_energy_lost"], contact.restitution]
        )
        speed = gradient @ before + wall
        matrix = np.block([[at.mass, at.held.T], [at.held, np.zeros((len(at.held),) * 2)]])
        response = np.linalg.solve(matrix, [*gradient, *[0] * len(at.held)])[:n]
        assert after - before == approx(impulse * response, rel=1e-10)
        assert gradient @ after + wall == approx(-bounce * speed, rel=1e-10)
        assert loss == approx(-impulse * (1 - bounce) * speed / 2, rel=1e-10)


def test_the_double_pendulum_reads_like_a_textbook():
    derivation = chain(2).derivation()
    difference = r"(\theta_{1} - \theta_{2})"
    assert derivation.formula("theta2_equation") == (
        rf"l_{{2}} \ddot{{\theta}}_{{2}} + l_{{1}} \ddot{{\theta}}_{{1}} \cos {difference}"
        rf" - l_{{1}} \dot{{\theta}}_{{1}}^{{2}} \sin {difference} + g \sin \theta_{{2}} = 0"
    )
    energy = derivation.formula("kinetic_energy")
    assert rf"\cos {difference}" in energy and r"\sin" not in energy
    assert "(m_{1} + m_{2})" in energy


@pytest.mark.slow
def test_eight_links_are_tidied_too():
    page = chain(8).page()
    assert len(page["kinetic_energy"].args) == 8 * 9 / 2
    assert len(page.equations["theta8_equation"].sides[0].args) == 8 + 7 + 1


@pytest.mark.slow
def test_what_is_too_long_to_multiply_out_stays_as_it_is():
    hill = (x + y + m + g + L + k + c + d) ** 8
    page = cs.System([x, y], kinetic=kinetic(m, x, y), potential=hill).page()
    assert page["potential_energy"] == hill


def test_only_a_free_cyclic_coordinate_has_a_conserved_momentum():
    page = on_a_spring().page()
    assert [name for name in page.equations if "conserved" in name] == ["phi_conserved_momentum"]
    expected = 0.3 * (L + r) ** 2 * sp.sin(theta) ** 2 * phi.diff()
    assert sp.simplify(page["phi_conserved_momentum"] - expected) == 0
    assert "x_conserved_momentum" not in cart().derivation().formulas


def test_the_modes_of_coupled_masses_are_the_known_ones():
    springs = k * (x**2 + y**2) / 2 + c * (x - y) ** 2 / 2
    linear = cs.System([x, y], kinetic=kinetic(m, x, y), potential=springs).linearize()
    page = linear.page()
    assert page["stiffness_matrix"] == sp.Matrix([[k + c, -c], [-c, k + c]])
    assert [page[f"frequency_{n}"] ** 2 for n in (1, 2)] == [k / m, (k + 2 * c) / m]
    assert [page[f"mode_shape_{n}"] for n in (1, 2)] == [(1, 1), (1, -1)]
    assert linear.page({"m": 1.0, "k": 1.0, "c": 4.0})["frequency_2"] == 3


def test_the_modes_of_an_uneven_double_pendulum_match_those_in_numbers():
    linear = chain(2, contacts=[]).linearize()
    page = linear.page()
    values = dict(zip(linear.parameters, [9.81, 1.0, 0.7, 2.0, 0.5], strict=True))
    rows = [page.equations[f"frequency_coefficient_{n}"].sides for n in (1, 2, 3)]
    squares = [float(page[f"frequency_{n}_squared"].subs(rows).subs(values)) for n in (1, 2)]
    assert np.sqrt(squares) == approx(linear.natural_frequencies(values))
    shapes = [page["mode_shape"][1].subs(values).subs("omega", w**0.5) for w in squares]
    assert np.array(shapes, float) == approx(linear.mode_shapes(values)[1])


def test_meanings_reach_the_table_and_stay_text():
    meanings = {m: ({"en": "mass & 5%", "zh": "质量"}, "kg"), "x": "shift"}
    system = cs.System([x], kinetic=kinetic(m, x), meanings=meanings)
    assert r"$m$ & mass \& 5\% & kg" in system.derivation().latex()
    assert "$m$ & 质量 & kg" in system.derivation("zh").latex()
    assert "shift" in system.derivation()._repr_markdown_()


@pytest.mark.parametrize("meanings", [{g: "gravity"}, {m: 3}, {m: {"fr": "masse"}}, ["mass"]])
def test_bad_meanings_are_refused(meanings):
    with pytest.raises(InputError, match="meanings"):
        cs.System([x], kinetic=kinetic(m, x), meanings=meanings)


def test_the_page_leaves_the_users_letters_to_the_user():
    T, V, P = sp.symbols("T V P")
    system = cs.System([x], kinetic=kinetic(T, x), potential=V * x, contacts=[cs.Contact(x - P)])
    page = system.page()
    own = {
        page.equations[name].sides[0]
        for name in ("kinetic_energy", "potential_energy", "contact_1_impulse")
    }
    assert own.isdisjoint({T, V, P})


def test_a_large_number_prints_with_a_power_of_ten():
    assert latex(rounded(2e11)) == r"2.0 \times 10^{11}"
    assert latex(rounded(123456.0)) == r"1.2346 \times 10^{5}"


def test_a_point_that_only_draws_links_is_not_printed():
    points = {"bob": (x, 0), "_edge": (x + d, 0)}
    page = cs.System([x], points=points, masses={"bob": m}).derivation()
    assert r"\mathrm{bob}" in page.latex() and "edge" not in page.latex()
    assert page.formula("_edge_position") not in page.latex()
