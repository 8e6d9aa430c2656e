import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.models.cradle.start import checked_start


def gaps_and_forces(cradle, q):
    """The gaps, and the contact forces that balance each ball in turn; the last is left over."""
    m, length, radius, gap = (cradle.each(name) for name in ("mass", "length", "radius", "gap"))
    touching = radius[:-1] + radius[1:]
    if cradle.equations == "linear":
        return gap + np.diff(length * q), -np.cumsum(m * q)
    x = np.concatenate([[0], np.cumsum(touching + gap)]) + length * np.sin(q)
    line = np.stack([np.diff(x), np.diff(length * (1 - np.cos(q)))], axis=1)
    distance = np.hypot(*line.T)
    normals = [np.zeros(2), *(line / distance[:, None]), None]
    forces = [0.0]
    for i, along in enumerate(np.stack([np.cos(q), np.sin(q)], axis=1)):
        push = forces[-1] * normals[i] @ along - m[i] * np.sin(q[i])
        forces.append(push if normals[i + 1] is None else push / (normals[i + 1] @ along))
    return distance - touching, np.array(forces[1:])


def test_lifted_balls_on_equal_strings_share_one_angle():
    cradle = cs.Cradle(gap=1e-4, radius=[0.02, 0.01, 0.03, 0.02, 0.02])
    angle = np.radians(120)
    assert cradle.lift(degrees=120, balls=3).tolist() == [-angle] * 3 + [0, 0]
    assert cradle.lift(120, 2, "right").tolist() == [0, 0, 0, angle, angle]


@pytest.mark.parametrize("equations", ["nonlinear", "linear"])
@pytest.mark.parametrize("gap", [0.002, 0, -0.002])
def test_lifted_balls_keep_their_distance_on_either_side(equations, gap):
    cradle = cs.Cradle(length=[0.3, 0.28, 0.32, 0.3, 0.31], gap=gap, equations=equations)
    q = cradle.lift(degrees=30, balls=3)
    assert q[0] == np.radians(-30)
    assert gaps_and_forces(cradle, q)[0][:2] == pytest.approx([max(gap, 0)] * 2, abs=1e-15)
    mirror = cradle.with_parameters(length=cradle.length[::-1])
    assert -mirror.lift(30, 3, "right")[::-1] == pytest.approx(q, abs=1e-14)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((-30,), "no sign"), ((200,), "degrees"), ((30, 6), "1 to 5"), ((30, 1, "up"), "side")],
)
def test_bad_lifts(arguments, message):
    with pytest.raises(cs.InputError, match=message):
        cs.Cradle().lift(*arguments)


def test_a_short_string_cannot_follow_a_long_one():
    with pytest.raises(cs.InputError, match="balls 1 and 2 cannot stay together"):
        cs.Cradle(length=[0.5, 0.05]).lift(80, balls=2)


def test_missing_balls_rest():
    q, v = checked_start(cs.Cradle(balls=3), -0.5, [0, 1])
    assert (q.tolist(), v.tolist()) == ([-0.5, 0, 0], [0, 1, 0])


@pytest.mark.parametrize(
    ("q", "v", "message"),
    [
        ([0.05], None, "ball 1 .* inside ball 2.*negative"),
        ([2e-9], None, "inside"),
        ([1.0], None, "ball 1 .* far side of ball 2.*negative"),
        ([-0.5, 0, -0.1], None, "ball 2 .* inside ball 3"),
        ([-30], None, "radians"),
        ([0] * 6, None, "angles has 6"),
        ([0], [0] * 6, "rates has 6"),
        ([np.nan], None, "angles"),
        ("-30", None, "angles"),
        (np.zeros((5, 2)), None, "angles"),
    ],
)
def test_impossible_starts(q, v, message):
    with pytest.raises(cs.InputError, match=message):
        cs.Cradle().problem(q, v)


def test_two_leaning_balls_rest_at_the_closed_form():
    q, _ = checked_start(cs.Cradle(balls=3, gap=-0.03, gravity=0), [-1.0], None)
    assert q == pytest.approx([-1, -np.arcsin(0.05), np.arcsin(0.05)], abs=1e-15)


def assert_equilibrium(cradle):
    gaps, forces = gaps_and_forces(cradle, checked_start(cradle, [], None)[0])
    length, weight = np.max(cradle.length), cradle.each("mass").sum()
    assert gaps.min() > -1e-12 * length
    assert forces.min() > -1e-11 * weight
    assert abs(forces[-1]) < 1e-11 * weight
    assert np.abs(forces[:-1][gaps > 1e-12 * length]).max(initial=0) < 1e-11 * weight


@pytest.mark.parametrize("equations", ["nonlinear", "linear"])
def test_random_leaning_rows_are_in_equilibrium(equations):
    random = np.random.default_rng(1)
    for _ in range(60):
        n, size = random.integers(2, 13), 10.0 ** random.integers(-8, 3)
        assert_equilibrium(
            cs.Cradle(
                mass=10 ** random.uniform(-2, 1, n),
                radius=random.uniform(0.01, 0.03, n) * size,
                length=random.uniform(0.2, 0.5, n) * size,
                gap=random.uniform(-0.012, 0.006, n - 1) * size,
                equations=equations,
            )
        )


@pytest.mark.parametrize(("balls", "gap"), [(2000, -1e-4), (12, -0.035)])
def test_long_and_wide_fans_are_in_equilibrium(balls, gap):
    cradle = cs.Cradle(balls=balls, gap=gap)
    q, _ = checked_start(cradle, [], None)
    gaps, forces = gaps_and_forces(cradle, q)
    assert np.abs(gaps).max() < 1e-13
    assert abs(forces[-1]) < 1e-10 * forces.max()


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("degrees", [100, 120, 150, 170, 179, 180])
def test_leaning_balls_can_be_lifted_together_to_the_top(degrees, side):
    q = cs.Cradle(gap=-0.001).lift(degrees, balls=3, side=side)
    x, y = 0.039 * np.arange(5) + 0.3 * np.sin(q), -0.3 * np.cos(q)
    lifted = slice(0, 3) if side == "left" else slice(2, 5)
    assert np.hypot(np.diff(x[lifted]), np.diff(y[lifted])) == pytest.approx(0.04, abs=1e-12)
    assert np.all(np.diff(x) > 0)
