"""Starts that were typed to a few digits, and forces that act only briefly."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

t, (x, y) = dynamicsymbols._t, dynamicsymbols("x y")
PLANE = (x.diff() ** 2 + y.diff() ** 2) / 2


def test_a_start_on_a_constraint_may_be_typed_to_six_digits():
    ring = cs.System([x, y], kinetic=PLANE, constraints=[x**2 + y**2 - 1]).compile()
    for angle in np.random.default_rng(0).uniform(0, 6, 30):
        typed = np.round([np.cos(angle), np.sin(angle)], 6)
        run = cs.simulate(ring, typed, [-typed[1], typed[0]], duration=1)
        assert np.hypot(*run.q.T) == approx(1, abs=1e-9)
        assert run.q[-1] == approx([np.cos(angle + 1), np.sin(angle + 1)], abs=3e-6)
    with pytest.raises(cs.InputError, match="breaks constraint 1"):
        cs.simulate(ring, [0.707109, 0.707107], duration=1)


def test_so_may_a_start_on_a_dome():
    dome = cs.System([x, y], kinetic=PLANE, potential=y, contacts=cs.Contact(x**2 + y**2 - 1))
    run = cs.simulate(dome.compile(), [0.0998334, 0.995004], duration=3, sample=1e-4)
    height = np.interp(run.contacts["opened"][0], run.t, run.q[:, 1])
    assert height == approx(2 / 3 * 0.995004, abs=1e-6)
    with pytest.raises(cs.InputError, match="overlaps"):
        cs.simulate(dome.compile(), [0, 0.999999], duration=1)


@pytest.mark.parametrize(
    ("where", "duration", "speed"),
    [
        ((x > 1) & (x < 1.01), 10, np.sqrt(1.02)),
        (sp.sin(t) > 0.999, 20 * np.pi, 1 + 20 * np.arccos(0.999)),
        (sp.Mod(t, 1) < 0.01, 9.5, 1.1),
    ],
)
def test_a_brief_push_is_not_stepped_over(where, duration, speed):
    pushed = cs.System(
        [x], kinetic=x.diff() ** 2 / 2, forces={x: sp.Piecewise((1, where), (0, True))}
    )
    assert cs.simulate(pushed.compile(), [0], [1], duration=duration).v[-1] == approx([speed])


def test_a_bead_is_flung_along_a_rod_given_by_its_angle():
    rod = cs.System([x, y], kinetic=PLANE, constraints=[sp.atan2(y, x) - t]).compile()
    run = cs.simulate(rod, [1, 0], [0, 1], duration=2)
    assert np.hypot(*run.q.T) == approx(np.cosh(run.t))
