"""What the page is told of a run, against closed forms."""

import base64
import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import cradle_sym as cs
from cradle_sym.lab.jobs import Desk
from cradle_sym.lab.request import Blow, Grip, Request
from cradle_sym.lab.script import OPENING, pickled_script

EXAMPLES = Path(__file__).parents[2] / "examples"
CART = (EXAMPLES / "systems/cart_and_pendulum.toml").read_text("utf-8")
BALLS = 3  # their place among a cradle's shapes


def unpacked(text):
    return np.frombuffer(base64.b64decode(text), "<f4")


def latex(answer, part):
    return [one["latex"] for card in answer["equations"] for one in card[part]]


def dragged(ask, tmp_path, text, shape, item, point, name=""):
    """The scenario that the command line would read after a drag."""
    answer = ask("pose", text, grip=Grip(shape, item, name, np.array(point, dtype=float), 0.0))
    assert "faults" not in answer, answer
    (tmp_path / "dragged.toml").write_text(answer["text"], "utf-8")
    return cs.load(tmp_path / "dragged.toml")


def test_the_plots_hold_the_run_and_its_ledger(ask):
    curves = ask("run", "[cradle]\nballs = 2\nrestitution = 0.5\n[run]\nduration = 0.4")["curves"]
    first = curves["lines"][0]
    assert (tuple(first["name"]), first["unit"]) == (("Ball 1", "球 1"), "°")
    energy = 0.1 * 9.81 * 0.3 * (1 - np.cos(np.pi / 6))
    speed = np.sqrt(2 * energy / 0.1)
    assert unpacked(first["y"])[0] == pytest.approx(-30)
    assert unpacked(first["rate"]).max() == pytest.approx(np.degrees(speed / 0.3), rel=1e-6)
    ledger = {line["key"]: unpacked(line["y"]) for line in curves["energy"]}
    assert list(ledger) == ["total", "kinetic", "potential", "lost_in_impacts"]
    assert ledger["lost_in_impacts"][-1] == pytest.approx(0.375 * energy, rel=1e-6)
    assert unpacked(curves["impacts"]["y"]) == pytest.approx([1.5 * 0.05 * speed], rel=1e-6)


def test_a_long_run_is_thinned_and_says_so(ask):
    answer = ask("run", "[cradle]\nballs = 1\n[run]\nduration = 120")
    assert len(unpacked(answer["curves"]["lines"][0]["t"])) == 12_001
    assert "every 0.01 s" in answer["warnings"][0][0]


def test_the_ghost_parts_when_scipy_says(ask):
    def apart(t, y):
        return abs(y[0] + np.radians(40) * np.cos(np.sqrt(32.7) * t)) - np.radians(1)

    options = {"events": apart, "rtol": 1e-11, "atol": 1e-13, "max_step": 0.01}
    swing = solve_ivp(
        lambda t, y: (y[1], -32.7 * np.sin(y[0])), (0, 1), (-np.radians(40), 0), **options
    )
    for equations in ("nonlinear", "linear"):
        ghost = ask("ghost", f"[cradle]\nballs = 1\nequations = {equations}\n[start]\nangles = -40")
        assert ghost["parting"] == pytest.approx(swing.t_events[0][0], rel=1e-6)
        assert ghost["linear"] == (equations == "nonlinear") and ghost["film"]["ghost"]


def test_no_ghost_swings_out_of_reach_from_another_start(ask):
    wheel = (EXAMPLES / "systems/rimless_wheel.toml").read_text("utf-8")
    assert "behind a contact" in ask("ghost", wheel)["absent"][0]


def test_a_whole_number_in_a_system_stays_exact(ask):
    assert r"(x,\; 0)" in ask("download", CART, what="derivation", format="tex").content.decode()


def test_a_cradles_equations_have_the_present_numbers(ask):
    text = "[cradle]\nmass = [1, 1, 3]\nlength = 0.5\ngravity = 10\nrestitution = 0.5"
    motion, collision = latex(ask("equations", text, blow=Blow(1, 0, np.zeros(0))), "numeric")
    assert motion == r"\ddot{\theta} = -20 \sin \theta"
    assert r"-0.125 & 1.125 \\ 0.375 & 0.625" in collision
    rough = latex(ask("equations", "[cradle]\npivot_friction = 0.5"), "numeric")
    assert rough[1].startswith(r"\alpha_{f} = -0.5 \operatorname{sgn}")


@pytest.mark.slow
def test_a_systems_equations_have_the_present_numbers(ask):
    answer = ask("equations", CART, blow=Blow(0, 0.2, np.array([0.1, np.pi / 3])))
    _, swing, collision = latex(answer, "numeric")
    assert swing == r"0.3 \ddot{\theta} + \ddot{x} \cos \theta + 9.81 \sin \theta = 0"
    # The wall leaves the bob's velocity across the rod as it is: (1 + e) cos θ / l = 3.
    assert r"-0.8 & 0 \\ 3 & 1" in collision


@pytest.mark.slow
def test_a_bodys_collision_matrix_gives_the_velocities_of_its_run(ask):
    path = EXAMPLES / "bodies/tumbling_box.toml"
    text = path.read_text("utf-8").replace("[1, 0, 0]", "[1, 2, 0]")
    blow = ask("run", text)["blow"]
    written = latex(
        ask("equations", text, blow=Blow(**blow | {"q": np.array(blow["q"])})), "numeric"
    )
    rows = written[-1].partition("c}")[2].partition(r"\end")[0].split(r"\\")
    matrix = np.array([[float(x) for x in row.split("&")] for row in rows])
    hit = cs.load(path).with_keys({"axis": [1, 2, 0]}).run().impact_states[0]
    assert matrix @ hit["v_before"] == pytest.approx(hit["v_after"], abs=0.02)


@pytest.mark.parametrize(
    ("ball", "degrees", "angles"),
    [(0, -50, [-50, 0, 0]), (1, -20, [-20, -20, 0]), (1, 35, [0, 35, 35]), (2, 90, [0, 0, 90])],
)
def test_a_dragged_ball_carries_those_in_its_way(ask, tmp_path, ball, degrees, angles):
    turn = np.radians(degrees)
    point = (0.04 * ball + 0.2 * np.sin(turn), 0.3 - 0.2 * np.cos(turn))
    text = "[cradle]\nballs = 3\n[start]\nlift = 2\nrates = [5]"
    scenario = dragged(ask, tmp_path, text, BALLS, ball, point)
    assert np.degrees(scenario.q0) == pytest.approx(angles) and not scenario.v0.any()


@pytest.mark.parametrize("keys", ["gap = -0.002", "length = [0.3, 0.32, 0.3]\nradius = 0.03"])
@pytest.mark.parametrize("x", [-0.2, 0.3])
def test_a_drag_of_leaning_or_unequal_balls_gives_a_start_that_runs(ask, tmp_path, keys, x):
    scenario = dragged(ask, tmp_path, f"[cradle]\n{keys}", BALLS, 1, (x, 0.05))
    assert scenario.q0[1] * np.sign(x) > 0.3
    assert cs.simulate(scenario.model, scenario.q0, duration=0.01).min_gap > -1e-9


@pytest.mark.slow
def test_a_dragged_point_arrives_or_stops_at_a_wall(ask, tmp_path):
    x, theta = dragged(ask, tmp_path, CART, 0, 0, (-0.3, -0.15), "bob").q0
    assert (x + 0.3 * np.sin(theta), -0.3 * np.cos(theta)) == pytest.approx((-0.3, -0.15), abs=3e-3)
    assert dragged(ask, tmp_path, CART, 0, 0, (0.5, 0), "cart").q0[0] == pytest.approx(0.1)


@pytest.mark.slow
def test_a_dragged_point_keeps_to_its_constraint(ask, tmp_path):
    text = """[system]
        coords = ["x", "y"]
        points = {bob = ["x", "y"]}
        masses = {bob = 1}
        gravity = 9.81
        constraints = ["x^2 + y^2 = 1"]
        [start]
        q = [0, -1]"""
    scenario = dragged(ask, tmp_path, text, 0, 0, (1.2, -1.6), "bob")
    assert scenario.q0 == pytest.approx([0.6, -0.8], abs=2e-3) and not scenario.run().warnings


@pytest.mark.slow
def test_a_dragged_disc_rolls_on_along_its_new_heading(ask, tmp_path):
    disc = (EXAMPLES / "systems/rolling_disc.toml").read_text("utf-8")
    scenario = dragged(ask, tmp_path, disc, 0, 0, (0.1, 0.15), "centre")
    heading = scenario.q0[2]
    assert abs(heading) > 0.1
    assert scenario.v0 == pytest.approx([1.5 * np.cos(heading), 1.5 * np.sin(heading), -2, 0, 5])
    assert not scenario.run().warnings


@pytest.mark.slow
def test_a_dragged_point_gets_the_speed_of_its_moving_constraint(ask, tmp_path):
    text = """[system]
        coords = ["x", "y"]
        points = {bead = ["x", "y"]}
        masses = {bead = 1}
        constraints = ["y = x*t"]"""
    scenario = dragged(ask, tmp_path, text, 0, 0, (2, 1), "bead")
    assert scenario.q0 == pytest.approx([2, 0], abs=3e-3)
    assert scenario.v0 == pytest.approx([0, scenario.q0[0]])


@pytest.mark.slow
def test_a_body_stays_above_its_floor_or_turns_about_its_pivot(ask, tmp_path):
    box = "[rigid_body]\nmass = 1\nsize = [0.3, 0.2, 0.1]\n[start]\nposition = [0, 0, 1]"
    assert dragged(ask, tmp_path, box, 0, 0, (1, 2, -3)).q0[:3] == pytest.approx([1, 2, 0.05])
    top = "[rigid_body]\nmass = 1\ninertia = [1, 1, 1]\npivot = [0, 0, -0.5]"
    assert dragged(ask, tmp_path, top, 0, 0, (0, 3, 4)).q0[:3] == pytest.approx([0, 0.3, 0.4])


@pytest.mark.slow
def test_the_copies_of_a_body_move_together(ask, tmp_path):
    text = """[world]
        [[body]]
        shape = "plane"
        [[body]]
        shape = "sphere"
        radius = 0.1
        position = [0, 0, 0.1]
        repeat = [1, 1, 2]"""
    centres = dragged(ask, tmp_path, text, 0, 1, (1, 0, 0)).q0.reshape(2, 7)[:, :3]
    assert centres == pytest.approx(np.array([[1, 0, 0.1], [1, 0, 0.3]]))


@pytest.mark.slow
def test_a_script_is_changed_by_its_numbers_and_its_download_runs(cli):
    source = "import cradle_sym as cs\nmine = cs.simulate(cs.Cradle(1), [0.1], duration=0.5)\n"
    Path("mine.py").write_text(source)
    desk = Desk(pickle.loads(pickled_script(Path("mine.py"), source)))
    changes = {"parameters.length": "1 m", "parameters.equations": "linear", "run.duration": "2"}
    text = desk.answer("run", Request(OPENING, True, changes))["text"]
    saved = desk.answer("download", Request(text, True, what="scenario"))
    Path(f"changed{saved.name}").write_bytes(saved.content)
    final = json.loads(cli("run changed.py --json").out)["final"]
    assert final["q"] == pytest.approx([0.1 * np.cos(2 * np.sqrt(9.81))], rel=1e-8)
    for wrong in ('[parameters]\nbob = "\'); import os #"', "[system]\nx = 1", "print(1)"):
        assert desk.answer("download", Request(wrong, True, what="scenario"))["faults"]


@pytest.mark.slow
def test_a_document_with_figures_comes_as_one_archive(ask):
    saved = ask("download", "[cradle]\nballs = 1\n[run]\nduration = 1", what="report", format="md")
    names = zipfile.ZipFile(io.BytesIO(saved.content)).namelist()
    assert saved.name == "-report.zip" and {"report.md", "report-figures/figure-1.png"} < {*names}


def test_a_download_past_the_limit_is_refused_before_it_runs(ask):
    answer = ask("download", "[run]\nduration = 1e4\nsample = 0.002", what="trajectory")
    assert "limit is 10,000,000" in answer["faults"][0]["message"]


@pytest.mark.slow
def test_the_ledger_shows_friction_where_there_is_any(ask):
    text = '[world]\n[[body]]\nshape = "plane"\n[[body]]\nshape = "box"\nsize = [1, 1, 0.2]\n'
    text += "mass = 2\nposition = [0, 0, 0.1]\nvelocity = [1, 0, 0]\n[run]\nduration = 0.5"
    ledger = {line["key"]: line for line in ask("run", text)["curves"]["energy"]}
    assert unpacked(ledger["lost_to_friction"]["y"])[-1] == pytest.approx(1, rel=0.02)
