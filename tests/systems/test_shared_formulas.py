"""Contacts that are one formula in other coordinates, against SymPy's own derivatives."""

from itertools import combinations, permutations

import numpy as np
import pytest
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.symbolic.renamings import Shapes

t = dynamicsymbols._t
a, b, c, d = sp.symbols("a b c d", real=True)


def particles(coords, **parts):
    return cs.System(coords, kinetic=sum(q.diff() ** 2 for q in coords) / 2, **parts)


@pytest.mark.parametrize(
    ("other", "symbols", "same"),
    [
        (d - 2 * sp.sin(c), [d, c], True),
        (d - 2 * sp.sin(c), [c, d], False),
        (d - 3 * sp.sin(c), [d, c], False),
        (d - 2.0 * sp.sin(c), [d, c], False),
        (d - 2 * sp.cos(c), [d, c], False),
        (d - 2 * sp.sin(p := sp.Symbol("p", positive=True)), [d, p], False),
    ],
)
def test_only_a_renaming_has_the_same_shape(other, symbols, same):
    shapes = Shapes()
    assert (shapes.key([a - 2 * sp.sin(b)], [a, b]) == shapes.key([other], symbols)) == same


def test_each_contact_gets_its_own_derivatives():
    x, r = dynamicsymbols("x8:12"), sp.symbols("r:4", positive=True)
    pairs = permutations(range(4), 2)  # in both orders, which are two shapes
    gaps = [x[i] ** 2 * sp.sin(x[j] - t) + r[j] for i, j in pairs] + [x[0] * x[3], 2 - x[1]]
    code = particles(x, contacts=[cs.Contact(gap) for gap in gaps]).code
    assert code.source.count("sin(") < 12 and "def contact_14(t, x8," in code.source

    rates, random = [q.diff() for q in x], np.random.default_rng(0)
    symbols, state = [t, *x, *rates, *r], random.uniform(0.5, 2, (13, 3))
    steady = {v.diff(): 0 for v in rates}

    def values(exprs):
        found = sp.lambdify(symbols, exprs)(*state)
        return np.array([np.broadcast_to(one, 3) for one in found])

    for k in (1, 3, 11, 12, 13):
        gap, speed = gaps[k], gaps[k].diff(t)
        wall = speed.xreplace(dict.fromkeys(rates, 0))
        row = [*map(gap.diff, x), gap, wall, speed.diff(t).xreplace(steady)]
        assert np.array(code.evaluate(f"contact_{k + 1}", *state)) == pytest.approx(values(row))
    probed = values([*gaps, *(gap.diff(t) for gap in gaps)])
    assert np.array(code.evaluate("gaps", *state)) == pytest.approx(probed)


def test_more_discs_need_no_more_formulas():
    def formulas(count):
        x, y = dynamicsymbols(f"x:{count}"), dynamicsymbols(f"y:{count}")
        pairs = combinations(zip(x, y, strict=True), 2)
        gaps = [sp.sqrt((p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2) - 1 for p, q in pairs]
        return particles(x + y, contacts=list(map(cs.Contact, gaps))).code.source.count("sqrt(")

    assert formulas(6) == formulas(4) > 0


@pytest.mark.slow
def test_four_bodies_on_like_floors_move_as_each_does_alone():
    """A shared function is traced with its sines, branches and tables, and has its own table."""

    def run(which):
        x, y = dynamicsymbols("x:5"), dynamicsymbols("y:5")
        contacts = []
        for i in which:
            lift = cs.interpolate(t, [0, 2], [0, 0.1 if i < 4 else 0.3])
            floor = 0.1 * sp.sin(x[i]) + sp.Piecewise((x[i] ** 2 / 9, x[i] > 0), (0, True)) + lift
            contacts.append(cs.Contact(y[i] - floor, 0.8, friction=0.1, slip=x[i].diff()))
        coords = [q for i in which for q in (x[i], y[i])]
        system = particles(coords, potential=9.81 * sum(coords[1::2]), contacts=contacts)
        start = [place for i in which for place in (0.3 * i - 0.5, 1)]
        return cs.simulate(system.compile(), start, duration=1.5)

    together = run(range(5))
    assert "_formula_" in together.model.source and len(together.impacts) >= 10
    for i in (0, 3, 4):
        assert together.q[:, 2 * i : 2 * i + 2] == pytest.approx(run([i]).q, abs=1e-7)
