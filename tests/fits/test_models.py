"""Parameters of cradles and systems, from recordings that other solvers made."""

import numpy as np
import pytest
import sympy as sp
from references.swings import swing
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, y = dynamicsymbols("x y")
m, g, e = sp.symbols("m g e", positive=True)
BALL = cs.System(
    [y], kinetic=m * y.diff() ** 2 / 2, potential=m * g * y, contacts=[cs.Contact(y, e)]
)
T = np.arange(120) / 30


def bouncing(restitution, height=1.0, speed=0.0):
    """In closed form, one parabola for each flight."""
    heights, start = np.zeros(len(T)), 0.0
    for _ in range(100):
        landing = np.sqrt(speed**2 + 2 * 9.81 * height)
        end = start + (speed + landing) / 9.81
        s = T[rows := (start <= T) & (end > T)] - start
        heights[rows] = height + speed * s - 9.81 * s**2 / 2
        start, height, speed = end, 0.0, restitution * landing
    return T, heights + np.random.default_rng(0).normal(0, 0.003, len(T))


def assert_near(fit, **truth):
    for name, value in truth.items():
        found = fit.parameters[name]
        assert abs(found.value - value) < 4 * found.error < 0.03 * value, name


@pytest.mark.parametrize(
    ("restitution", "start", "guess"), [(0.8, (1, 0), 0.3), (0.5, (1, 1), 1.0), (0.85, (0, 4), 0.0)]
)
def test_a_bouncing_ball_from_a_far_guess(restitution, start, guess):
    fit = cs.fit(bouncing(restitution, *start), BALL.compile({m: 1, g: 8, e: guess}), free=[e, "g"])
    assert_near(fit, e=restitution, g=9.81)
    assert (fit.q0[0], fit.v0[0]) == pytest.approx(start, abs=0.05)
    assert fit.model.parameters["e"] == fit.parameters["e"].value and not fit.warnings


def test_the_figure_draws_the_bounce_between_two_rows():
    fit = cs.fit(bouncing(0.8), BALL.compile({m: 1, g: 9.81, e: 0.5}), free=e)
    t, height = cs.plot(fit).axes[0].lines[1].get_data()
    assert height[t < 0.6].min() < 0.005 < fit.fitted[T < 0.6].min()


def test_a_parameter_with_no_effect_is_named():
    fit = cs.fit(bouncing(0.8), BALL.compile({m: 1, g: 9.81, e: 0.5}), free="m, e")
    assert_near(fit, e=0.8)
    assert fit.summary()["parameters"]["m"]["error"] is None
    assert "do not determine m:" in fit.warnings[0]


def test_a_wrong_fixed_parameter_makes_a_poor_fit():
    fit = cs.fit(bouncing(0.8), BALL.compile({m: 1, g: 5, e: 0.5}), free=e)
    assert "The fit is poor" in fit.warnings[0]


def test_a_noisy_start_is_put_on_its_constraint():
    kinetic = (x.diff() ** 2 + y.diff() ** 2) / 2
    bob = cs.System([x, y], kinetic=kinetic, potential=g * y, constraints=[x**2 + y**2 - 1])
    angles = swing(T, period=2.0, damping=0, drag=0, rate=1.0)[0]
    points = [np.sin(angles), -np.cos(angles)] + np.random.default_rng(1).normal(0, 3e-3, (2, 120))
    fit = cs.fit({"t": T, "y": points[1], "x": points[0]}, bob.compile({g: 7}), free=g)
    assert_near(fit, g=np.pi**2)
    assert np.hypot(*fit.q0) == pytest.approx(1, abs=1e-12)


def filmed(lifted=1, **settings):
    cradle = cs.Cradle(**settings)
    run = cs.simulate(cradle, cradle.lift(30, lifted), duration=6, sample=1 / 60)
    return run.t, run.q + np.random.default_rng(2).normal(0, 0.003, run.q.shape)


@pytest.mark.parametrize("lifted", [1, 2])
def test_a_filmed_cradle_with_lost_cells(lifted):
    t, angles = filmed(lifted, restitution=0.95)
    angles[50:80, 2] = np.nan
    guess = cs.Cradle(restitution=0.7, length=0.28)
    fit = cs.fit(np.column_stack([t, angles]), guess, free=["restitution", "length"])
    assert_near(fit, restitution=0.95, length=0.3)
    assert fit.rms == pytest.approx(0.003, rel=0.1) and not fit.q0[lifted:].any()


def test_only_some_balls_were_tracked():
    t, angles = filmed(restitution=0.95)
    options = {"model": cs.Cradle(), "free": "restitution"}
    ends = cs.fit((t, angles[:, 0], angles[:, 4]), **options, coordinates=[0, "angle_5"])
    last = cs.fit((t, angles[:, 4]), **options, coordinates=[4], q0=[-np.pi / 6])
    assert_near(ends, restitution=0.95)
    assert_near(last, restitution=0.95)
    with pytest.raises(cs.InputError, match="Give q0"):
        cs.fit((t, angles[:, 4]), **options, coordinates=[4])


def test_a_list_gives_a_value_for_each_ball_and_a_run_is_read_back(tmp_path):
    cradle = cs.Cradle(2, length=[0.3, 0.33], restitution=0.9)
    cs.simulate(cradle, cradle.lift(20), duration=3).to_csv(path := tmp_path / "run.csv")
    fit = cs.fit(path, cradle.with_parameters(length=[0.31, 0.31]), free="length")
    assert list(fit.parameters) == ["length_1", "length_2"]
    assert fit.model.length == pytest.approx((0.3, 0.33), abs=1e-7)


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (BALL, {"free": "e"}, "System without numbers"),
        ("drum.toml", {"free": "mass"}, "must be a model"),
        (cs.Cradle(1), {}, "free is missing"),
        (cs.Cradle(1), {"free": "dampng"}, "Did you mean damping"),
        (cs.Cradle(1), {"free": "damping", "length": 1}, "length is for a lone pendulum"),
        (cs.Cradle(), {"free": "restitution"}, "the model has 5 coordinates"),
        (cs.Cradle(), {"free": "restitution", "coordinates": [5]}, "from 0 to 4"),
        (cs.Cradle(), {"free": "restitution", "coordinates": [0, 1]}, "a different one for each"),
    ],
)
def test_refusals(model, options, words):
    with pytest.raises(cs.InputError, match=words):
        cs.fit((T, np.sin(3 * T)), model, **options)
