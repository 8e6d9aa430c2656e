"""Collecting terms changes no value, and costs a difference none of its digits."""

from fractions import Fraction

import numpy as np
import pytest
from numpy import cos, sin

from cradle_sym.tapes import identities
from cradle_sym.tapes.analytic import AnalyticTape


def collected(formula):
    tape = AnalyticTape({})
    given = tape.number(formula(tape.read("q", 3), tape.read("v", 3), tape.read("p", 3)))
    return identities.collected(tape, tape.moving, [given])[0]


def value(number, **arrays):
    values = {}
    for index in number.tape.needed([number]):
        name, operands, detail = number.tape.steps[index]
        if name == "load":
            values[index] = arrays[detail[0]][detail[1]]
        elif name == "constant":
            values[index] = number.tape[index].value
        else:
            values[index] = getattr(np, name)(*(values[x] for x in operands))
    return values[number.index]


def products(number):
    return number.tape.products(number.tape.needed([number]))


def speed_squared(q, v, p):
    return sum(sum(p[i] * v[i] * f(q[i]) for i in range(2)) ** 2 for f in (sin, cos))


@pytest.mark.parametrize(
    ("formula", "most"),
    [
        (lambda q, v, p: p[0] * sin(q[0]) ** 2 / 2 + 0.5 * cos(q[0]) ** 2 * p[0], 0),
        (lambda q, v, p: sin(q[1]) * cos(q[0]) - cos(q[1]) * sin(q[0]), 1),
        (lambda q, v, p: sin(q[1]) * sin(q[0]) - cos(q[1]) * cos(q[0]), 1),
        (speed_squared, 5),
    ],
)
def test_the_identities_are_found(formula, most):
    assert products(collected(formula)) <= most


@pytest.mark.parametrize("seed", range(200))
def test_a_random_sum_keeps_its_value(seed):
    def formula(q, v, p):
        rng, total = np.random.default_rng(seed), 0.0
        for _ in range(6):
            (a, b, c), (f, g) = rng.integers(3, size=3), rng.permutation([sin, cos])
            h, k = rng.permutation([sin, cos])
            common = [1.0, p[c], v[c], sin(q[c]), v[0] * cos(q[a]) + v[c]][rng.integers(5)]
            weight, other = rng.choice([-1.0, 1.0, 1.0, 2.0], 2)
            total += weight * common * f(q[a]) * h(q[b]) + g(q[a]) * k(q[b]) * other * common
        return total

    q, v, p = np.random.default_rng(seed).normal(size=(3, 3))
    assert value(collected(formula), q=q, v=v, p=p) == pytest.approx(formula(q, v, p), abs=1e-13)


@pytest.mark.parametrize("array", "qvp")
def test_a_small_difference_of_large_numbers_is_not_multiplied_out(array):
    def formula(q, v, p):
        x = {"q": q, "v": v, "p": p}[array]
        return (x[0] - x[1]) ** 2 * v[2] * 3

    x = [1e8 + 0.1, 1e8, 1.0]
    exact = formula(*[list(map(Fraction, x))] * 3)
    assert value(collected(formula), q=x, v=x, p=x) == pytest.approx(float(exact), rel=1e-15)


def test_what_would_grow_too_long_stays_as_it_is(monkeypatch):
    short = products(collected(speed_squared))
    monkeypatch.setattr(identities, "MOST_TERMS", 10)
    assert products(collected(speed_squared)) > short
