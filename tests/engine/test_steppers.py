"""Taylor's method and DOP853 against each other, and against closed forms."""

from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from scipy.special import ellipj, ellipk
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.scenario.loader import load_with_flags

EXAMPLES = Path(__file__).parents[2] / "examples"
x, y = dynamicsymbols("x y")
t = dynamicsymbols._t
FREE = (x.diff() ** 2 + y.diff() ** 2) / 2


def both(model, *start, **options):
    options["tolerance"] = 1e-12
    return [cs.simulate(model, *start, **options, method=name) for name in ("taylor", "dop853")]


def assert_alike(taylor, dop853, within=1e-8):
    assert taylor.impact_count == dop853.impact_count
    assert not np.array_equal(taylor.q, dop853.q), "one stepper took both runs"
    for ours, theirs in ((taylor.q, dop853.q), (taylor.energy.total, dop853.energy.total)):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=within * np.abs(theirs).max())
    for log in ("impacts", "events"):
        np.testing.assert_allclose(
            *(getattr(run, log)["t"] for run in (taylor, dop853)), atol=within
        )
    assert [w.code for w in taylor.warnings] == [w.code for w in dop853.warnings]


@pytest.mark.parametrize(
    "name",
    [
        *("desk.toml", "twelve-balls.toml", "light-striker.toml", "wide-pendulum.toml"),
        *("steel-hertz.toml", "drum/uneven.toml", "bodies/middle_axis.py"),
        *("systems/double_pendulum.py", "systems/impact_oscillator.py", "systems/henon_heiles.py"),
        *("systems/cart_and_pole.py", "systems/shaking_table.py"),
    ],
)
def test_they_agree_on_an_example(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario = load_with_flags(EXAMPLES / name, {})
    options = scenario.options() | {"duration": min(scenario.span, 2.0), "sample": 0.007}
    assert_alike(*both(scenario.model, scenario.q0, scenario.v0, **options))


@pytest.mark.parametrize("seed", range(20))
def test_they_agree_on_a_random_row(seed):
    rng = np.random.default_rng(seed)
    balls = int(rng.integers(2, 12))
    cradle = cs.Cradle(
        balls,
        mass=rng.uniform(0.05, 0.2, balls),
        gap=rng.uniform(1e-4, 1e-2),
        restitution=rng.uniform(0.8, 1),
        damping=rng.choice([0, 0.1]),
        drag=rng.choice([0, 0.05]),
    )
    assert_alike(*both(cradle, cradle.lift(degrees=rng.uniform(5, 60)), duration=1), within=1e-7)


@pytest.mark.parametrize(
    "force",
    [
        -sp.sign(x),
        -x - sp.Abs(x.diff()) * x.diff() / 5,
        -sp.Max(x, 3 * x) + sp.Min(0, sp.sin(5 * t)),
        sp.Piecewise((-sp.sqrt(x - 0.2), x > 0.2), (-sp.exp(x) + 2, True)),
        -x + sp.floor(3 * t) / 4 - sp.Mod(t, 0.7),
        -sp.atan2(x, sp.cos(t) + 1.1) - sp.tanh(30 * x.diff()) / 10,
    ],
    ids=str,
)
def test_they_agree_across_switches(force):
    model = cs.System([x], kinetic=x.diff() ** 2 / 2, forces={x: force}).compile()
    assert_alike(*both(model, [1.0], duration=6))


@pytest.mark.parametrize(("method", "within"), [("auto", 1e-9), ("dop853", 1e-7)])
def test_a_wide_swing_follows_the_elliptic_sine(method, within):
    cradle, start = cs.Cradle(1, length=1.0), np.radians(120)
    run = cs.simulate(cradle, [start], duration=30, method=method)
    m = np.sin(start / 2) ** 2
    exact = 2 * np.arcsin(np.sqrt(m) * ellipj(ellipk(m) - np.sqrt(cradle.gravity) * run.t, m)[0])
    np.testing.assert_allclose(run.q[:, 0], exact, rtol=0, atol=within)


def test_a_force_that_changes_sign_gives_exact_parabolas():
    model = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=sp.Abs(x)).compile()
    run = cs.simulate(model, [0.5], duration=40, method="taylor")  # the period is 4
    phase = (run.t + 1) % 4 - 1
    exact = np.where(phase < 1, 1 - phase**2, (phase - 2) ** 2 - 1) / 2
    np.testing.assert_allclose(run.q[:, 0], exact, rtol=0, atol=1e-11)


@pytest.mark.parametrize(("start", "depth"), [(3, 1e-2), (3, 1e-6), (3, 1e-10), (1e5, 1e-7)])
def test_the_briefest_graze_is_an_impact(start, depth):
    """The path y = 1 - depth runs by a peg of radius 1. A step is thousands of radii long."""
    peg = cs.Contact(sp.sqrt(x**2 + y**2) - 1, 1)
    model = cs.System([x, y], kinetic=FREE, contacts=[peg]).compile()
    for height, impacts in ((1 - depth, 1), (1 + depth, 0)):
        run = cs.simulate(
            model, [-start, height], [1, 0], duration=1e6, tolerance=1e-13, method="taylor"
        )
        assert run.impact_count == impacts
        assert run.impacts["t"] == pytest.approx(
            [start - np.sqrt(abs(1 - height**2))] * impacts, abs=1e-9 * start
        )


def test_every_root_of_an_event_is_found_however_close_they_lie():
    roots = [1.0, 1.001, 1.002, 1.5, 1.5001]
    when = sp.prod(x - sp.Rational(str(root)) for root in roots)
    system = cs.System([x], kinetic=x.diff() ** 2 / 2, events=[cs.Event(when)])
    run = cs.simulate(system.compile(), [0.9], [1.0], duration=1, tolerance=1e-13, method="taylor")
    assert run.events["t"] + 0.9 == pytest.approx(roots, abs=1e-7)


def test_a_cradle_in_flight_takes_the_same_steps_unasked():
    cradle = cs.Cradle(gap=1e-4)
    auto, taylor, dop853 = (
        cs.simulate(cradle, cradle.lift(degrees=30), duration=5, method=method).q
        for method in ("auto", "taylor", "dop853")
    )
    assert np.array_equal(auto, taylor)
    assert not np.array_equal(auto, dop853)


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"constraints": [x - y]}, "constraints"),
        ({"contacts": [cs.Contact(y + 1, friction=0.3, slip=x.diff())]}, "friction"),
    ],
)
def test_taylor_is_refused_with_the_reason(parts, reason):
    model = cs.System([x, y], kinetic=FREE, **parts).compile()
    with pytest.raises(cs.InputError, match=f"method is 'taylor', but this model has {reason}"):
        cs.simulate(model, [0, 0], duration=1, method="taylor")


def test_an_unknown_method_is_refused():
    with pytest.raises(cs.InputError, match="method is .rk4., but must be auto, taylor or dop853"):
        cs.simulate(cs.Cradle(1), [0.1], duration=1, method="rk4")


def test_a_world_has_no_stepper_to_choose():
    world = cs.World([cs.Sphere(0.1)])
    with pytest.raises(cs.InputError, match="method is .taylor., but must be auto"):
        cs.simulate(world, *world.state(), duration=1, method="taylor")
