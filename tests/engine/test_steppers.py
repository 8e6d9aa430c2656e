"""Taylor's method and DOP853 against each other, and against closed forms."""

from contextlib import suppress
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


def test_a_wall_that_shakes_far_faster_than_the_flight_is_struck_only_where_it_is():
    walls = [cs.Contact(x - 1e-3 * sp.sin(1000 * t)), cs.Contact(1 - x)]
    model = cs.System([x], kinetic=x.diff() ** 2 / 2, contacts=walls).compile()
    run = cs.simulate(model, [0.5], [1], duration=1000, sample=10)
    times, places = run.impact_states["t"], run.impact_states["q"][:, 0]
    assert len(times) > 100
    assert np.minimum(abs(places - 1e-3 * np.sin(1000 * times)), abs(1 - places)).max() < 1e-10


def test_a_strobe_on_a_body_at_rest_fires_once_a_second():
    strobe = cs.Event(sp.sin(2 * sp.pi * t), direction=1)
    model = cs.System([x], kinetic=x.diff() ** 2 / 2, events=[strobe]).compile()
    run = cs.simulate(model, [0], duration=100_000.5, sample=1000)
    np.testing.assert_allclose(run.events["t"], np.arange(1, 100_001), rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("when", "place"),
    [(-sp.cos(x) - 0.5, 2 * np.pi / 3), (x**8 - 1, 1), (x**12 - 1, 1), (x**11 - x**10, 1)],
)
def test_a_series_that_skips_its_last_terms_hides_no_event(when, place):
    """From rest, x is t²/2."""
    again = cs.Event(when, direction=1, reset={x: 0, x.diff(): 0})
    model = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=-x, events=[again]).compile()
    times = cs.simulate(model, [0], duration=1000, sample=10).events["t"]
    period = np.sqrt(2 * place)
    np.testing.assert_allclose(times, np.arange(period, 1000, period), rtol=1e-10)


def test_work_is_followed_where_nothing_else_moves():
    bob = sp.sin(x), 0.02 * sp.cos(100 * t) - sp.cos(x)
    model = cs.System([x], points={"bob": bob}, masses={"bob": 1}, gravity=9.81).compile()
    energy = cs.simulate(model, [0], duration=20).energy
    np.testing.assert_allclose(energy.work, energy.total - energy.total[0], rtol=0, atol=1e-7)


@pytest.mark.parametrize("sideways", [0, 1e-5, 1e-4])
def test_a_pass_too_close_to_follow_stops_the_run_or_warns(sideways):
    model = cs.System([x, y], kinetic=FREE, potential=-1 / sp.sqrt(x**2 + y**2)).compile()
    with suppress(cs.SimulationError):
        run = cs.simulate(model, [1, 0], [0, sideways], duration=2)
        assert [warning.code for warning in run.warnings] == ["ledger-open"]


def test_a_watch_that_converges_more_slowly_than_the_motion_raises_no_false_alarm():
    assert not cs.simulate(cs.Cradle(1, equations="linear"), [np.pi / 2], duration=2).warnings


@pytest.mark.parametrize("method", ["taylor", "dop853"])
@pytest.mark.parametrize("lifted", [2, 3])
def test_balls_lifted_together_to_a_right_angle_fall_together(lifted, method):
    """There the gradient of their gaps is zero, and must not be round-off."""
    cradle = cs.Cradle(drag=1e-3)
    run = cs.simulate(cradle, cradle.lift(90, balls=lifted), duration=0.3, method=method)
    assert run.impact_count == 0
    assert np.ptp(run.q[:, :lifted], axis=1).max() < 1e-9


def test_the_least_gap_is_found_over_a_floor_with_many_waves_to_a_step():
    floor = cs.Contact(y - 0.2 * sp.sin(10 * x))
    model = cs.System([x, y], kinetic=FREE, contacts=[floor]).compile()
    run = cs.simulate(model, [0, 2], [1, -1e-3], duration=1000)
    t = np.linspace(999, 1000, 100_001)
    assert run.min_gap == pytest.approx(np.min(2 - 1e-3 * t - 0.2 * np.sin(10 * t)), abs=1e-7)
