import inspect
import pickle
from fractions import Fraction

import numpy as np
import pytest

import cradle_sym as cs


def test_defaults_are_a_desk_cradle():
    cradle = cs.Cradle()
    assert (cradle.balls, cradle.mass, cradle.radius, cradle.length) == (5, 0.1, 0.02, 0.3)
    assert (cradle.gap, cradle.restitution, cradle.contact) == (0, 0.98, "sequential")


def test_every_argument_is_kept():
    assert (*cs.Cradle().parameters, "unknown") == tuple(inspect.signature(cs.Cradle).parameters)


def test_a_cradle_is_a_value():
    masses = np.array([1.0, 2.0, 3.0])
    cradle = cs.Cradle(mass=masses)
    masses[0] = cradle.each("mass")[1] = 9
    assert cradle.mass == (1, 2, 3)
    assert {cradle} == {cs.Cradle(balls=3, mass=[1, 2, 3]), pickle.loads(pickle.dumps(cradle))}
    with pytest.raises(AttributeError):
        cradle.mass = 1


@pytest.mark.parametrize(
    ("keys", "balls"),
    [({"length": [0.3, 0.2]}, 2), ({"gap": (0, 0)}, 3), ({"gap": []}, 1), ({"balls": 7.0}, 7)],
)
def test_number_of_balls(keys, balls):
    assert cs.Cradle(**keys).balls == balls


@pytest.mark.parametrize("mass", [2, np.float32(2), np.int64(2), np.array(2.0), Fraction(2)])
def test_any_real_number_serves(mass):
    assert type(cs.Cradle(mass=mass).mass) is float
    assert cs.Cradle(mass=mass).mass == 2


def test_changed_copies_keep_or_infer_the_number_of_balls():
    assert cs.Cradle().with_parameters(gap=1e-3).with_parameters(mass=[1, 2]).balls == 2
    assert cs.Cradle(mass=[1, 2, 3]).with_parameters(mass=1).balls == 3
    with pytest.raises(cs.InputError, match="mass is a list of 2"):
        cs.Cradle(balls=5).with_parameters(mass=[1, 2])


def test_values_per_ball_and_per_pair():
    cradle = cs.Cradle(mass=[1, 2], radius=0.5, length=2, bob="Sphere")
    assert cradle.each("restitution").tolist() == [0.98]
    assert cradle.inertia() == pytest.approx([4.1, 8.2])
    assert cradle.with_parameters(bob="point").inertia() == pytest.approx([4, 8])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"balls": 0}, "balls is 0"),
        ({"balls": 2.5}, "whole number"),
        ({"balls": 10_001}, "10,000"),
        ({"balls": 10**5000}, "balls"),
        ({"balls": True}, "balls is True"),
        ({"mass": np.ones(10_001)}, "at most 10,000"),
        ({"mass": "0.1"}, "mass is the text"),
        ({"mass": 1j}, "real number"),
        ({"mass": None}, "mass is None"),
        ({"mass": []}, "empty"),
        ({"mass": {1, 2}}, "mass"),
        ({"mass": [[1, 2]]}, r"mass \(value 1\)"),
        ({"mass": [1, -2]}, r"mass \(value 2\) is -2 kg"),
        ({"mass": 1e300}, "at most"),
        ({"mass": [1, 2], "gap": [0, 0]}, "as mass says"),
        ({"length": float("nan")}, "length is nan"),
        ({"restitution": 1.5}, "at most 1"),
        ({"gravity": -1}, "at least 0"),
        ({"stiffness": [1, 2]}, "single"),
        ({"poisson": 0.6}, "poisson"),
        ({"contact": "herz"}, "Did you mean hertz"),
        ({"contact": "spring", "restitution": [1, 0.005]}, "at least 0.01"),
        ({"lenght": 1}, "Did you mean length"),
        ({"radius": 2}, "pivot inside"),
        ({"gap": -0.04}, "crosses the strings"),
        ({"gap": -0.01, "balls": 100}, "further than their strings reach"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(cs.InputError, match=message):
        cs.Cradle(**keys)


def test_a_quantity_is_not_stripped_of_its_unit():
    import pint

    with pytest.raises(cs.InputError, match="plain number"):
        cs.Cradle(length=pint.Quantity(30, "cm"))


def test_all_faults_are_listed_at_once():
    with pytest.raises(ValueError, match=r"(?s)3 things.*colour.*mass.*bob"):
        cs.Cradle(mass=-1, bob="cube", colour="red")


def test_edges_that_are_allowed():
    assert cs.Cradle(balls=10_000, gravity=0, restitution=0).gravity == 0
    assert cs.Cradle(balls=1, length=0.001).length == 0.001
