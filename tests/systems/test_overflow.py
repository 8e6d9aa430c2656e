"""Formulas whose parts pass the range of a double where the whole does not."""

import mpmath
import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.symbolic.emitter import Routine, emit_module
from cradle_sym.symbolic.source import load_source

x, t = dynamicsymbols("x"), dynamicsymbols._t
s = sp.Symbol("s", real=True)
SHAPES = {
    "Eckart": 1 / sp.cosh(s) ** 2,
    "sech": sp.sech(s) ** 2,
    "tanh": sp.tanh(s),
    "tanh by sinh": sp.sinh(s) / sp.cosh(s),
    "tanh by exp": (sp.exp(s) - sp.exp(-s)) / (sp.exp(s) + sp.exp(-s)),
    "logistic": 1 / (1 + sp.exp(-s)),
    "logistic upside down": sp.exp(s) / (1 + sp.exp(s)),
    "logistic in twos": 1 / (1 + 2**s),
    "shifted logistic": 1 / (1 + sp.exp(s - 900.0)),
    "softplus": sp.log(1 + sp.exp(s)),
    "log cosh": sp.log(sp.cosh(s)),
    "soft maximum": sp.log(sp.exp(s) + sp.exp(2 * s) + sp.exp(-s)),
    "Gumbel": sp.exp(s - sp.exp(s)),
    "Gompertz": sp.exp(-sp.exp(-s)),
    "Planck": s**3 / (sp.exp(s) - 1),
    "Langevin": sp.coth(s) - 1 / s,
    "csch": s * sp.csch(s),
    "Gudermann": sp.atan(sp.sinh(s)),
    "arctangent of exp": sp.atan(sp.exp(s)),
    "tanh of exp": sp.tanh(sp.exp(s)),
    "root": 1 / sp.sqrt(1 + sp.exp(s)),
    "box": 1 / (1 + s**200),
    "Morse": (1 - sp.exp(-s)) ** 2,
    "wall": sp.exp(s) * sp.Piecewise((1, s < 0), (0, True)),
    "Mish": s * sp.tanh(sp.log(1 + sp.exp(s))),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_and_its_derivatives_are_right_far_away(name):
    """The reference has 60 digits and no limit on its exponent."""
    formulas = [SHAPES[name].diff(s, order) for order in range(3)]
    function = load_source(emit_module([Routine("f", [s], sp.Tuple(*formulas))], "")).f
    exact = sp.lambdify(s, formulas, "mpmath")
    for place in (0.3, 5.0, 360.0, 720.0, 901.0, 3000.0, -0.3, -5.0, -360.0, -720.0, -3000.0):
        with np.errstate(all="ignore"), mpmath.workdps(60):
            found, wanted = function(np.float64(place)), exact(mpmath.mpf(place))
        for value, reference in zip(found, map(float, wanted), strict=True):
            if abs(reference) < 1e300:
                assert value == approx(reference, rel=1e-10, abs=1e-11), place


def test_a_body_comes_back_from_a_barrier_and_goes_far_away():
    barrier = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=1 / sp.cosh(x / 0.01) ** 2)
    run = cs.simulate(barrier.compile(), [-1], [1], duration=20)
    assert run.v[-1, 0] == approx(-1, abs=1e-7)
    assert run.q[-1, 0] < -7.1 * 2


@pytest.mark.slow
def test_a_soft_wall_and_a_soft_switch_act_from_far_off():
    """The switch comes after the bounce, and gives an impulse of 1."""
    width = sp.Symbol("w", positive=True)
    wall = width * sp.log(1 + sp.exp(x / width))
    switch = 1 / (1 + sp.exp((t - 13) / width)) - 1 / (1 + sp.exp((t - 12) / width))
    system = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=wall, forces={x: -switch})
    run = cs.simulate(system.compile({width: 1e-3}), [-2], [2], duration=20)
    assert run.q.max() == approx(2, abs=1e-3)
    assert run.v[-1, 0] == approx(-3, abs=1e-6)
