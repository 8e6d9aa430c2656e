"""The descriptions of an orientation, against SciPy's Rotation."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from cradle_sym.documents.notation import (
    CrossProduct,
    DotProduct,
    Dotted,
    OrderedSum,
    Summed,
    Transposed,
)
from cradle_sym.documents.printer import latex
from cradle_sym.generated import euler_angles, rotation_vector
from cradle_sym.symbolic.discovery import load_topics

SAMPLES = np.random.default_rng(5).uniform(-1.5, 1.5, (6, 2, 3))


def body_spin(rotation, values, rates, step=1e-5):
    before, after = (rotation(values + side * step * rates) for side in (-1, 1))
    return (before.inv() * after).as_rotvec() / (2 * step)


@pytest.mark.parametrize(("name", "axes"), [("euler", "ZXZ"), ("tait_bryan", "ZYX")])
def test_angles_give_scipys_matrix_and_rates(name, axes):
    matrix, velocity, inverse = (
        getattr(euler_angles, f"{name}_{x}") for x in ("matrix", "angular_velocity", "rates")
    )
    for angles, rates in SAMPLES:
        assert_allclose(matrix(*angles), Rotation.from_euler(axes, angles).as_matrix(), atol=1e-14)
        spin = body_spin(lambda x: Rotation.from_euler(axes, x), angles, rates)
        assert_allclose(velocity(*angles, *rates).ravel(), spin, atol=1e-8)
        assert_allclose(inverse(*angles, *spin).ravel(), rates, atol=1e-7)


def test_the_rates_grow_without_bound_where_the_pages_say():
    from cradle_sym.derivations.euler_angles import euler_locks, tait_bryan_locks

    assert (euler_locks, tait_bryan_locks) == ([0, sp.pi], [-sp.pi / 2, sp.pi / 2])
    for rates, locks in (
        (euler_angles.euler_rates, euler_locks),
        (euler_angles.tait_bryan_rates, tait_bryan_locks),
    ):
        assert all(abs(rates(1, float(x) + 1e-9, 1, 1, 1, 1)).max() > 1e8 for x in locks)
    assert abs(rotation_vector.rotation_vector_rate(0, 0, 2 * np.pi - 1e-9, 1, 1, 1)).max() > 1e8


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [0, 1e-9, 1e-3, 1])
def test_rotation_vector_and_quaternion(size):
    for vector, rates in SAMPLES * [[size], [1]]:
        turn = Rotation.from_rotvec(vector)
        quaternion = rotation_vector.quaternion(*vector)
        assert_allclose(quaternion, np.roll(turn.as_quat(), 1), atol=1e-15)
        assert_allclose(
            rotation_vector.quaternion_matrix(*quaternion), turn.as_matrix(), atol=1e-14
        )
        spin = body_spin(Rotation.from_rotvec, vector, rates)
        assert_allclose(
            rotation_vector.rotation_vector_rate(*vector, *spin).ravel(), rates, atol=1e-8
        )


def test_vector_notation_brackets_what_could_be_misread():
    a, b, i = sp.symbols("a b i")
    assert latex(CrossProduct(a, CrossProduct(a, b))) == r"a \times (a \times b)"
    assert latex(Summed(DotProduct(OrderedSum(b, -a), a), i)) == r"\sum_{i} (b - a) \cdot a"
    assert latex(OrderedSum(Transposed(a), -Dotted(b, 2))) == r"a^{\mathrm{T}} - \ddot{b}"


def test_the_course_starts_with_the_pendulum():
    names = list(load_topics())
    assert names[0] == "pendulum"
    assert names.index("collision") < names.index("inertia") < names.index("precession")
