"""Tables, long sums and deep nests: more than Python can parse, or SymPy work on, as they are."""

from functools import reduce

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, t = dynamicsymbols("x"), dynamicsymbols._t
N = 200
KNOTS = np.linspace(-2, 2, N)
STEPS = sp.Piecewise(*[(i % 3, t < i + 1) for i in range(N)], (0, True))


def system(**parts):
    return cs.System([x], kinetic=x.diff() ** 2 / 2, **parts)


def interpolated(z, knots, values):
    slopes = np.diff(values) / np.diff(knots)
    lines = [
        (values[i] + slope * (z - knots[i]), z < knots[i + 1]) for i, slope in enumerate(slopes)
    ]
    return sp.Piecewise((values[0], z < knots[0]), *lines, (values[-1], True))


def nest(function, depth, innermost):
    return reduce(function, range(depth), innermost)


def test_a_table_of_forces_gives_its_whole_impulse():
    run = cs.simulate(system(forces={x: STEPS}).compile(), [0], duration=N + 10)
    assert run.v[-1, 0] == approx(sum(i % 3 for i in range(N)), abs=1e-5)


def test_a_page_names_a_table_and_does_not_print_it():
    page = system(forces={x: STEPS}).derivation().markdown()
    assert "too long to print" in page
    assert "cases" not in page


FORCES = {
    "sum": (
        lambda: sp.Add(*[sp.cos(i * t) / i for i in range(1, 300)]),
        lambda z: sum(np.cos(i * z) / i for i in range(1, 300)),
    ),
    "product": (
        lambda: sp.Mul(*[1 + t / i**2 for i in range(1, 100)]),
        lambda z: np.prod([1 + z / i**2 for i in range(1, 100)]),
    ),
    "least": (
        lambda: sp.Min(*[a * a / 2 - a * t for a in KNOTS], evaluate=False),
        lambda z: min(KNOTS**2 / 2 - KNOTS * z),
    ),
    "either": (
        lambda: sp.Piecewise(
            (1, sp.Or(*[(t > i / 8) & (t < (i + 0.5) / 8) for i in range(80)])), (0, True)
        ),
        lambda z: float(z > 0 and 8 * z % 1 < 0.5),
    ),
    "chain": (
        lambda: nest(lambda rest, i: sp.Piecewise((i, t > KNOTS[i]), (rest, True)), N, -1),
        lambda z: np.searchsorted(KNOTS, z) - 1,
    ),
    "nest": (
        lambda: nest(lambda inner, _: sp.sin(inner), 100, t),
        lambda z: nest(lambda inner, _: np.sin(inner), 100, z),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FORCES)
def test_the_code_of_a_long_force_agrees_with_numpy(name):
    formula, reference = FORCES[name]
    code = system(forces={x: formula()}).code
    for time in (-1.7, 0.03, 0.21, 0.9, 1.53):
        assert code.evaluate("dynamics", time, 0.0, 0.0)[1] == approx(reference(time), rel=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("spelling", ["table", "greatest"])
def test_a_potential_of_many_straight_pieces_is_nearly_a_spring(spelling):
    if spelling == "table":
        potential = interpolated(x, KNOTS, KNOTS**2 / 2)
    else:
        potential = sp.Max(*[a * x - a * a / 2 for a in KNOTS], evaluate=False)
    run = cs.simulate(system(potential=potential).compile(), [1], duration=3)
    assert run.q[:, 0] == approx(np.cos(run.t), abs=1e-3)
    assert not run.warnings


@pytest.mark.slow
def test_one_jump_among_many_corners_is_found():
    pieces = list(interpolated(x, KNOTS, KNOTS**2 / 2).args)
    pieces[120] = (pieces[120].expr + 1e-3, pieces[120].cond)
    with pytest.raises(cs.InputError, match="energy jumps"):
        system(potential=sp.Piecewise(*pieces)).compile()


def test_what_is_past_a_limit_is_refused_at_once():
    with pytest.raises(cs.InputError, match=r"potential nests over 200 .*flatter"):
        system(potential=nest(lambda inner, _: sp.sin(inner, evaluate=False), 210, x))
    terms = sp.Add(*sp.symbols("a:10001"), evaluate=False)
    with pytest.raises(cs.InputError, match="sum of 10,001 parts, but the limit is 10,000"):
        system(potential=terms)
