"""Friction and events in figures, summaries, reports, comparisons and sweeps."""

import io
import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from matplotlib.text import Text
from scipy.integrate import solve_ivp
from scipy.special import ellipk
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "examples/systems"
x, y, z = dynamicsymbols("x y z")
t, g = sp.Symbol("t"), sp.Symbol("g", positive=True)
SWING = """
import sympy as sp, cradle_sym as cs
x = sp.Function("x")(sp.Symbol("t"))
parts = {"frictions": [cs.Friction(x.diff(), 0.1)], "events": [cs.Event(x)]}
system = cs.System([x], kinetic=x.diff() ** 2 / 2, potential=x**2 / 2, **parts)
run = cs.simulate(system.compile(), [1.05], duration=20)
"""


def system(*coords, **parts):
    return cs.System(list(coords), kinetic=sum(q.diff() ** 2 for q in coords) / 2, **parts)


@pytest.fixture(scope="module")
def block():
    """It lands at 1 s with a slip of 5 - 0.2 * 10, and slides to rest in 1.5 s more."""
    floor = cs.Contact(y, 0, friction=0.2, static_friction=0.3, slip=x.diff())
    model = system(x, y, potential=10 * y, contacts=[floor]).compile()
    return cs.simulate(model, [0, 5], [5, 0], duration=4, sample=0.37)


@pytest.fixture(scope="module")
def wheel():
    step = {x: 0.08 - sp.pi / 8, x.diff(): x.diff() * sp.cos(sp.pi / 4)}
    spoke = cs.Event(x - 0.08 - sp.pi / 8, direction=1, reset=step)
    model = system(x, potential=9.81 * sp.cos(x), events=[spoke]).compile()
    return cs.simulate(model, [0.08 - np.pi / 8], [1.095462839648], duration=9)


@pytest.fixture(scope="module")
def pendulum():
    """An event stops it at the bottom, long before the end."""
    model = system(x, potential=-g * sp.cos(x), events=[cs.Event(x, stop=True)]).compile({g: 9})
    return cs.simulate(model, [1.2], duration=5000)


def quarter_period(gravity):
    return ellipk(np.sin(0.6) ** 2) / np.sqrt(gravity)


def texts(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


def test_the_bands_end_at_the_exact_times_however_coarse_the_rows(block):
    bands = {one.get_label(): one for one in cs.plot(block, "modes").axes[0].collections}
    ends = {name: one.get_paths()[0].get_extents().intervalx for name, one in bands.items()}
    assert ends["Sliding"][0] == pytest.approx(1, abs=1e-9)
    assert ends["Sticking"] == pytest.approx([2.5, 4], abs=1e-9)


def test_the_cone_of_a_line_has_both_coefficients(block):
    _, cone = cs.plot(block, "friction").axes
    assert "μₛ = 0.3,  μ = 0.2" in cone.get_title("left")
    sliding, sticking = (line.get_xydata() for line in cone.lines[-2:])
    assert sliding == pytest.approx(np.tile([-2, 10], (4, 1)))
    assert sticking == pytest.approx(np.tile([0, 10], (5, 1)), abs=1e-9)


def test_over_a_plane_a_sliding_force_lies_on_the_circle():
    table = cs.Friction((x.diff(), y.diff()), 1)
    run = cs.simulate(system(x, y, frictions=[table]).compile(), [0, 0], [3, 4], duration=6)
    sliding = cs.plot(run, "friction").axes[1].lines[0].get_xydata()
    assert sliding == pytest.approx(np.tile([-0.6, -0.8], (len(sliding), 1)), abs=1e-6)
    assert len(sliding) == pytest.approx(1000, abs=1)


def test_a_wheel_s_section_is_a_return_map(wheel):
    figure = cs.plot(cs.simulate(wheel.model, wheel.q[0], [3], duration=5), "poincare")
    assert "Return map" in texts(figure)
    now, then = figure.axes[0].lines[-1].get_xydata().T
    assert then**2 == pytest.approx(now**2 / 2 + 1.095462839648**2)


def test_lines_and_peaks_pass_through_both_sides_of_a_reset(wheel):
    drawn = cs.plot(wheel, "angles").axes[0].lines[0].get_ydata()
    assert [drawn.min(), drawn.max()] == pytest.approx([0.08 - np.pi / 8, 0.08 + np.pi / 8])
    assert cs.swings(wheel).period == pytest.approx(wheel.events["t"][0], rel=1e-8)


def test_an_angle_that_goes_round_is_folded():
    model = system(x, potential=-sp.cos(x), events=[cs.Event(sp.sin(t))]).compile()
    run = cs.simulate(model, [0], [3], duration=60)
    angles, rates = cs.plot(run, "poincare").axes[0].lines[0].get_xydata().T
    assert np.abs(angles).max() <= np.pi < run.events["q"].max()
    assert rates**2 / 2 - np.cos(angles) == pytest.approx(3.5)


@pytest.mark.parametrize(
    ("kind", "why"), [("modes", "no contacts"), ("friction", "no dry"), ("poincare", "no events")]
)
def test_a_kind_that_does_not_apply_says_why(kind, why):
    with pytest.raises(cs.InputError, match=f"kind is {kind}, but the run has {why}"):
        cs.plot(cs.simulate(cs.Cradle(1), [0.1], duration=1), kind)


@pytest.mark.filterwarnings("error")
def test_the_figures_are_wholly_chinese(block, wheel, pendulum, caplog):
    kinds = [(block, "modes"), (block, "friction"), (wheel, "poincare"), (pendulum, "energy")]
    for run, kind in kinds:
        try:
            figure = cs.plot(run, kind, lang="zh")
        except cs.CradleError:
            pytest.skip("no Chinese font is installed")
        figure.savefig(io.BytesIO(), format="png", dpi=30)
        assert not re.findall("[A-Za-z]{2,}", texts(figure))
    assert "glyph" not in caplog.text


def test_a_run_that_stops_early_has_rows_enough_for_every_plot(pendulum):
    assert (len(pendulum.t), pendulum.planned_end) == (201, 5000)
    assert pendulum.t[-1] == pytest.approx(quarter_period(9))
    for kind in ("overview", "phase", "spectrum", "peaks", "forces", "modes", "poincare"):
        cs.plot(pendulum, kind).savefig(io.BytesIO(), format="png", dpi=30)


def test_a_sweep_of_a_stopped_run_gives_each_run_the_whole_duration(pendulum):
    sweep = cs.sweep(pendulum, {g: [1, 9]})
    assert sweep["end_time"] == pytest.approx(quarter_period(np.array([1, 9])))
    assert sweep["events"].tolist() == [1, 1]
    assert not any(sweep["warnings"])
    speeds = cs.sweep(pendulum, {g: [1, 9]}, outcomes="x'@event").points("x'@event")["x'@event"]
    assert speeds == pytest.approx(-2 * np.sin(0.6) * np.array([1, 3]))


def test_a_comparison_lasts_until_the_first_stop():
    spring = system(x, potential=x**2 / 2 + x**4 / 2, events=[cs.Event(x, stop=True)])
    both = cs.compare(spring.compile(), [1], duration=5)
    assert both.linear.t.tolist() == both.nonlinear.t.tolist()
    assert both.linear.t[-1] == pytest.approx(ellipk(1 / 3) / np.sqrt(3))
    assert both.nonlinear.warnings[-1].code == "compared-until-stop"
    assert both.summary()["integrator_error"] < 1e-8


def test_a_sweep_keeps_friction_by_default(block):
    sweep = cs.sweep(block, {"duration": [2, 4]})
    assert sweep["time_stuck"] == pytest.approx([0, 1.5])
    assert sweep["lost_to_friction"] == pytest.approx([12, 12.5])


@pytest.mark.parametrize(("lang", "words"), [("en", "an event stops it"), ("zh", "因事件而终止")])
def test_a_report_tells_of_a_stop(pendulum, tmp_path, lang, words):
    cs.report(pendulum, tmp_path / "a.md", lang=lang)
    assert words in (tmp_path / "a.md").read_text("utf-8")


def test_a_report_has_the_time_in_each_mode(block, tmp_path):
    cs.report(block, tmp_path / "a.md", sections="Sticking and sliding")
    row = next(x for x in (tmp_path / "a.md").read_text("utf-8").splitlines() if "Contact 1" in x)
    assert re.findall(r"[\d.]+|sticking", row) == ["1", "1", "1.5", "1.5", "sticking"]


def test_the_command_prints_and_writes_sticking_and_events(cli):
    Path("swing.py").write_text(SWING)
    assert re.search(r"Friction 1 +1 +4.29204 +15.708 +sticking", cli("run swing.py -o a").out)
    written = {path.name for path in Path("a").iterdir()}
    assert {"run-modes.png", "run-friction.png", "run-poincare.png", "sticking.csv"} <= written
    events = np.loadtxt("a/events.csv", delimiter=",", skiprows=1)
    assert events[0] == pytest.approx([np.arccos(-0.1 / 0.95), 1, 0, -np.sqrt(0.95**2 - 0.01)])
    answer = json.loads(cli("run swing.py --json").out)
    assert answer["events"]["count"] == len(events) == 5
    assert answer["sticking"][0]["first_stuck"] == pytest.approx(5 * np.pi)


def test_the_summary_names_a_resets_loss_and_a_cradles_pivots(cli):
    brake = "cs.Event(x, reset={x.diff(): x.diff() / 2})], 'contacts': [cs.Contact(x + 9)"
    Path("swing.py").write_text(SWING.replace("cs.Event(x)", brake))
    text = cli("run swing.py").out
    assert "lost in resets" in text and "impacts" not in text
    assert "Pivot 2" in cli("run --balls 2 --pivot-friction 0.5 --duration 1").out


def test_the_command_goes_on_without_a_plot_that_the_run_lacks(cli):
    answer = cli("run --duration 1 -o a --plots friction,modes")
    assert "There is no friction plot: the run has no dry friction." in answer.err
    assert [path.name for path in Path("a").glob("*.png")] == ["run-modes.png"]


def test_the_ball_bounces_once_in_each_shake_just_where_the_closed_form_says():
    example = runpy.run_path(str(EXAMPLES / "shaking_table.py"))
    born = np.pi * 0.5 / 1.5
    doubles = np.hypot(born, 2 * 1.25 / 1.5**2)
    shaking = {"Gamma": [0.998 * born, 1.002 * born, 0.998 * doubles, 1.002 * doubles]}
    model, options = example["system"].compile(example["values"]), example["start"]
    sweep = cs.sweep(
        model, shaking, outcomes=example["flights"], duration=3000, sample=3000, **options
    )
    below, low, high, above = sweep["flights"]
    assert np.abs(below - 1).min() > 0.01
    assert np.concatenate([low, high]) == pytest.approx(np.ones(len(low) + len(high)), abs=1e-6)
    assert min(len(low), len(high)) >= 98  # a bounce may fall on either end of the 100 s
    assert np.abs(np.diff(above)).min() > 0.01
    assert above[2:] == pytest.approx(above[:-2], abs=1e-6)


def test_the_section_of_henon_and_heiles_agrees_with_scipy():
    def rates(t, s):
        return [s[2], s[3], -s[0] - 2 * s[0] * s[1], -s[1] - s[0] ** 2 + s[1] ** 2]

    def plane(t, s):
        return s[0]

    plane.direction = 1
    orbit = runpy.run_path(str(EXAMPLES / "henon_heiles.py"))["orbit"]
    runs = [orbit(0.1, 0, duration=100), orbit(0.2, 0.05, duration=100)]
    (axes,) = cs.plot(runs, "poincare").axes
    for run, dots in zip(runs, axes.lines, strict=True):
        start = [*run.q[0], *run.v[0]]
        exact = solve_ivp(rates, (0, 100), start, "DOP853", events=plane, rtol=1e-12, atol=1e-13)
        assert dots.get_xydata() == pytest.approx(exact.y_events[0][1:, [1, 3]], abs=1e-7)
