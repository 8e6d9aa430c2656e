"""Each boxed answer of examples/homework against the textbook's, and each step in numbers."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from sympy import cos, pi, sin, sqrt
from sympy.physics.mechanics import dynamicsymbols

from cradle_sym.documents.notation import Applied
from cradle_sym.documents.steps import Equation, Figure, Heading
from cradle_sym.symbolic.verification import verify

FOLDER = Path(__file__).parents[2] / "examples" / "homework"
t = dynamicsymbols._t
x, y, s, r, theta, phi, psi, th1, th2 = dynamicsymbols("x y s r theta phi psi theta1 theta2")
x1, x2, x3, xi = dynamicsymbols("x1 x2 x3 xi")
m, M, m1, m2, g, k, l, R, a, A, J, I1, I3, alpha, w = sp.symbols(
    "m M m1 m2 g k l R a A I I1 I3 alpha omega", positive=True
)
r0, th0 = sp.symbols("{r}_{0} {\\theta}_{0}", positive=True)
px, ps, pr, pth, pph, pps = sp.symbols("p_x p_s p_r p_theta p_phi p_psi", real=True)
l1, l2 = (sp.Function(f"lambda{n}", real=True)(t) for n in (1, 2))
U = sp.Function("U")
S, C = sin(theta), cos(theta)


def d(q, order=1):
    return q.diff(t, order)


def zero(expr):
    """An equation that may be printed with any constant factor, or its terms on either side."""
    return (expr,)


def central(potential):
    force = potential.diff(r)
    return {
        "r_equation": zero(m * d(r, 2) - m * r * d(phi) ** 2 + force),
        "phi_equation": zero(r * d(phi, 2) + 2 * d(r) * d(phi)),
        "r_acceleration": r * d(phi) ** 2 - force / m,
        "phi_acceleration": -2 * d(r) * d(phi) / r,
        "phi_conserved_momentum": m * r**2 * d(phi),
        "energy": m * (d(r) ** 2 + r**2 * d(phi) ** 2) / 2 + potential,
        "hamiltonian": pr**2 / (2 * m) + pph**2 / (2 * m * r**2) + potential,
        "effective_potential": potential + pph**2 / (2 * m * r**2),
    }


LOAD = m1 + m2 + J / R**2
SLOPE = M + m * sin(alpha) ** 2
SPIN = d(psi) + d(phi) * C
TOP_WELL = (pph - pps * C) ** 2 / (2 * I1 * S**2) + pps**2 / (2 * I3) + M * g * l * C
TOP_TURN = (I3 * SPIN - 2 * I1 * d(phi) * C) * d(theta) / (I1 * S)
TEXTBOOK = {
    "atwood": {
        "x_equation": zero(m1 * d(x, 2) - m1 * g + l1),
        "y_equation": zero(m2 * d(y, 2) - m2 * g + l2),
        "phi_equation": zero(J * d(phi, 2) - R * (l1 - l2)),
        "x_acceleration": (m1 - m2) * g / LOAD,
        "y_acceleration": (m2 - m1) * g / LOAD,
        "phi_acceleration": (m1 - m2) * g / LOAD / R,
        "constraint_1_force": m1 * g * (2 * m2 + J / R**2) / LOAD,
        "constraint_2_force": m2 * g * (2 * m1 + J / R**2) / LOAD,
        "energy": (m1 * d(x) ** 2 + m2 * d(y) ** 2 + J * d(phi) ** 2) / 2 - g * (m1 * x + m2 * y),
    },
    "wedge": {
        "x_equation": zero((M + m) * d(x, 2) + m * d(s, 2) * cos(alpha)),
        "s_equation": zero(d(s, 2) + d(x, 2) * cos(alpha) - g * sin(alpha)),
        "x_acceleration": -m * g * sin(alpha) * cos(alpha) / SLOPE,
        "s_acceleration": (M + m) * g * sin(alpha) / SLOPE,
        "x_conserved_momentum": (M + m) * d(x) + m * d(s) * cos(alpha),
        "energy": ((M + m) * d(x) ** 2 + m * d(s) ** 2) / 2
        + m * d(x) * d(s) * cos(alpha)
        - m * g * s * sin(alpha),
        "hamiltonian": (m * px**2 - 2 * m * px * ps * cos(alpha) + (M + m) * ps**2)
        / (2 * m * SLOPE)
        - m * g * s * sin(alpha),
        "effective_potential": px**2 / (2 * (M + m)) - m * g * s * sin(alpha),
    },
    "rotating_hoop": {
        "theta_equation": zero(d(theta, 2) - (w**2 * C - g / R) * S),
        "theta_acceleration": (w**2 * C - g / R) * S,
        "energy": m * R**2 * (d(theta) ** 2 - w**2 * S**2) / 2 - m * g * R * C,
        "hamiltonian": pth**2 / (2 * m * R**2) - m * (R * w * S) ** 2 / 2 - m * g * R * C,
        "resting_potential": -m * (R * w * S) ** 2 / 2 - m * g * R * C,
        "equilibrium_1": 0,
        "equilibrium_1_frequency": g / R - w**2,
        "equilibrium_2": pi,
        "equilibrium_3": sp.acos(g / (R * w**2)),
        "equilibrium_3_frequency": w**2 - (g / (R * w)) ** 2,
    },
    "cylinder_in_bowl": {
        "nonlinear_theta_equation": zero(d(theta, 2) + 2 * g * S / (3 * (R - a))),
        "theta_equilibrium": 0,
        "theta_equation": zero(d(theta, 2) + 2 * g * theta / (3 * (R - a))),
        "frequency_1": sqrt(2 * g / (3 * (R - a))),
    },
    "spherical_pendulum": {
        "theta_equation": zero(d(theta, 2) - d(phi) ** 2 * S * C + g * S / l),
        "phi_equation": zero(d(phi, 2) * S + 2 * d(theta) * d(phi) * C),
        "theta_acceleration": d(phi) ** 2 * S * C - g * S / l,
        "phi_acceleration": -2 * d(theta) * d(phi) * C / S,
        "phi_conserved_momentum": m * l**2 * S**2 * d(phi),
        "energy": m * l**2 * (d(theta) ** 2 + S**2 * d(phi) ** 2) / 2 - m * g * l * C,
        "hamiltonian": (pth**2 + pph**2 / S**2) / (2 * m * l**2) - m * g * l * C,
        "effective_potential": pph**2 / (2 * m * l**2 * S**2) - m * g * l * C,
        "steady_momentum": m**2 * g * l**3 * sin(th0) ** 4 / cos(th0),
        "steady_frequency": g * (1 + 3 * cos(th0) ** 2) / (l * cos(th0)),
        "equilibrium_1": 0,
        "equilibrium_2": pi,
    },
    "kepler": central(-k / r)
    | {"steady_place": pph**2 / (m * k), "steady_frequency": k / (m * (pph**2 / (m * k)) ** 3)},
    "central_force": central(U(r))
    | {
        "steady_momentum": m * r0**3 * U(r0).diff(r0),
        "steady_frequency": (U(r0).diff(r0, 2) + 3 * U(r0).diff(r0) / r0) / m,
    },
    "spring_pendulum": {
        "nonlinear_r_equation": zero(d(r, 2) - r * d(theta) ** 2 - g * C + k * (r - l) / m),
        "nonlinear_theta_equation": zero(r * d(theta, 2) + 2 * d(r) * d(theta) + g * S),
        "equilibrium": sp.Tuple(l + m * g / k, 0),
        "r_equation": zero(d(xi, 2) + k / m * xi),
        "theta_equation": zero(d(theta, 2) + g / r0 * theta),
        "matrix_equation": None,
        "frequency_1": sqrt(g / r0),
        "frequency_2": sqrt(k / m),
    },
    "double_pendulum": {
        "nonlinear_theta1_equation": zero(
            2 * d(th1, 2)
            + d(th2, 2) * cos(th1 - th2)
            + d(th2) ** 2 * sin(th1 - th2)
            + 2 * g / l * sin(th1)
        ),
        "nonlinear_theta2_equation": zero(
            d(th2, 2) + d(th1, 2) * cos(th1 - th2) - d(th1) ** 2 * sin(th1 - th2) + g / l * sin(th2)
        ),
        "equilibrium": sp.Tuple(0, 0),
        "theta1_equation": zero(2 * d(th1, 2) + d(th2, 2) + 2 * g / l * th1),
        "theta2_equation": zero(d(th1, 2) + d(th2, 2) + g / l * th2),
        "matrix_equation": None,
        "frequency_1": sqrt((2 - sqrt(2)) * g / l),
        "frequency_2": sqrt((2 + sqrt(2)) * g / l),
    },
    "carbon_dioxide": {
        "x1_equation": zero(m * d(x1, 2) - k * (x2 - x1)),
        "x2_equation": zero(M * d(x2, 2) + k * (x2 - x1) - k * (x3 - x2)),
        "x3_equation": zero(m * d(x3, 2) + k * (x3 - x2)),
        "matrix_equation": None,
        "frequency_1": 0,
        "frequency_2": sqrt(k / m),
        "frequency_3": sqrt(k / m * (1 + 2 * m / M)),
    },
    "shaken_support": {
        "nonlinear_theta_equation": zero(d(theta, 2) + (g - A * w**2 * cos(w * t)) * S / l),
        "theta_equilibrium": 0,
        "theta_equation": zero(d(theta, 2) + (g - A * w**2 * cos(w * t)) * theta / l),
    },
    "heavy_top": {
        "theta_equation": zero(
            I1 * (d(theta, 2) - d(phi) ** 2 * S * C) + I3 * SPIN * d(phi) * S - M * g * l * S
        ),
        "phi_equation": zero(d(I1 * d(phi) * S**2 + I3 * SPIN * C)),
        "psi_equation": zero(d(SPIN)),
        "theta_acceleration": d(phi) ** 2 * S * C + (M * g * l - I3 * SPIN * d(phi)) * S / I1,
        "phi_acceleration": TOP_TURN,
        "psi_acceleration": d(phi) * d(theta) * S - TOP_TURN * C,
        "phi_conserved_momentum": I1 * d(phi) * S**2 + I3 * SPIN * C,
        "psi_conserved_momentum": I3 * SPIN,
        "energy": (I1 * (d(theta) ** 2 + d(phi) ** 2 * S**2) + I3 * SPIN**2) / 2 + M * g * l * C,
        "hamiltonian": pth**2 / (2 * I1) + TOP_WELL,
        "effective_potential": TOP_WELL,
        "steady_condition": zero(
            d(phi) * (I3 * (d(psi) + d(phi) * cos(th0)) - I1 * d(phi) * cos(th0)) - M * g * l
        ),
        "steady_frequency": Applied(sp.Symbol("V_eff''"), th0) / I1,
        "equilibrium_1": 0,
        "equilibrium_2": pi,
    },
}
QUICK = ("cylinder_in_bowl", "kepler", "carbon_dioxide")
PROBLEMS = [pytest.param(x, marks=[] if x in QUICK else pytest.mark.slow) for x in TEXTBOOK]


@cache
def script(name):
    return runpy.run_path(str(FOLDER / f"{name}.py"))


@cache
def page_of(name):
    return script(name).get("page", script(name)["system"]).page()


def numbers(*exprs, state=0):
    """Their values for seeded parameters, and for a `state` of everything that varies."""
    whole = sp.Tuple(*exprs).replace(U, lambda z: sp.exp(z) + z**3).doit()
    varying = whole.atoms(sp.Derivative, sp.core.function.AppliedUndef, Applied)

    def draw(part, *seed):
        return sp.Float(np.random.default_rng([*seed, *str(part).encode()]).uniform(0.3, 1.2))

    values = {part: draw(part, state) for part in varying}
    values |= {symbol: draw(symbol) for symbol in whole.free_symbols}
    return [complex(one.xreplace(values)) for one in sp.flatten(whole)]


def test_there_is_a_textbook_answer_for_each_example():
    assert {path.stem for path in FOLDER.glob("*.py")} == set(TEXTBOOK)


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_boxed_answer_is_the_textbooks(name):
    boxed = {s.name: s for s in page_of(name).steps if isinstance(s, Equation) and s.boxed}
    assert set(boxed) == set(TEXTBOOK[name])
    for key, expected in TEXTBOOK[name].items():
        left, *_, right = boxed[key].sides
        if isinstance(expected, tuple):
            ratios = [np.divide(*numbers(left - right, *expected, state=n)) for n in range(3)]
            assert ratios == pytest.approx([ratios[0]] * 3, rel=1e-11), key
        elif expected is not None:
            assert numbers(right) == pytest.approx(numbers(expected), rel=1e-11), key


@pytest.mark.slow
@pytest.mark.parametrize("name", TEXTBOOK)
def test_each_printed_step_holds_in_numbers(name):
    verdicts = list(verify(script(name)["system"].page()))
    assert [str(verdict) for verdict in verdicts if not verdict.sound] == []
    assert sum(verdict.status == "checked" for verdict in verdicts) >= 8


@pytest.mark.slow
def test_the_mode_shapes_and_matrices_are_the_textbooks():
    molecule, double = page_of("carbon_dioxide"), page_of("double_pendulum")
    shapes = [(1, 1, 1), (1, 0, -1), (1, -2 * m / M, 1)]
    assert [molecule[f"mode_shape_{n}"] for n in (1, 2, 3)] == shapes
    assert [double[f"mode_shape_{n}"] for n in (1, 2)] == [(1, sqrt(2)), (1, -sqrt(2))]
    assert double["mass_matrix"] == m * l**2 * sp.Matrix([[2, 1], [1, 1]])
    assert double["stiffness_matrix"] == m * g * l * sp.diag(2, 1)
    assert page_of("spring_pendulum")["place_1"] == l + m * g / k


def test_the_cylinder_is_printed_as_a_person_would():
    document = script("cylinder_in_bowl")["page"].derivation()
    assert document.formula("frequency_1") == r"\Omega = \sqrt{\frac{2 g}{3 (R - a)}}"
    assert document.formula("potential_energy") == r"V = -m g (R - a) \cos \theta"
    assert document.formula("theta_equation") == r"\ddot{\theta} + \frac{2 g}{3 (R - a)} \theta = 0"
    text = document.latex()
    for filler in ("a - R", "parameter", "friction", "array", r"\mathbf{C}", "Symbols"):
        assert filler not in text.partition(r"\begin{document}")[2]
    assert r"\mathbf{M}" in document.formula("mass_matrix")


def test_keplers_page_has_its_sections_and_a_plot():
    steps = page_of("kepler").steps
    assert [step.text.en for step in steps if isinstance(step, Heading)] == [
        "Geometry",
        "Energies",
        "Equations of motion",
        "Accelerations",
        "Cyclic coordinates",
        "Energy integral",
        "Hamiltonian",
        "Effective potential",
        "Steady motion",
    ]
    (plot,) = (step.draw for step in steps if isinstance(step, Figure))
    assert {1, -0.5} <= {float(x) for _, x, _ in plot.labels if x.is_number}  # r₀ and the depth
