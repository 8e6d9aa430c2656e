"""One project with a new symbol in each kind of law, held against closed forms and SciPy."""

import json

import numpy as np
import pytest
from scipy.integrate import solve_ivp

pytestmark = pytest.mark.slow

TOPICS = {"pendulum", "linear_pendulum", "period", "gap", "linear_gap", "collision", "row"}
TOPICS |= {"spring", "rigid_motion", "drum"}
M, L, G = 0.1, 0.3, 9.81
SWEEP = ("sweep", "--vary", "restitution=0.8,0.9", "--duration", "1", "--out", "earlier")


def declared(name, unit="", default=0.0):
    return f'{name} = page.symbol("{name}", "added {name}", unit="{unit}", default={default})\n'


@pytest.fixture(scope="module")
def project(new_project, tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("edited") / "my physics", TOPICS)
    project.command(*SWEEP)
    project.add(
        "pendulum",
        declared("kappa", "N m/rad") + declared("B", "N m s") + declared("rotor", "kg m²"),
        *(
            "potential = m * g * position[1]",
            "potential = m * g * position[1] + kappa * theta**2 / 2",
        ),
        *("dissipation = I * c", "dissipation = B * theta**2 * omega**2 / 2 + I * c"),
        *("I_c * omega**2 / 2\n", "(I_c + rotor) * omega**2 / 2\n"),
    )
    project.add(
        "gap",
        declared("shim", "m"),
        "s + x2 - x1",
        "s + shim + x2 - x1",
        "u, s + At",
        "u, s + shim + At",
    )
    project.add(
        "spring", declared("padding"), "F_el, k * delta)", "F_el, k * delta / (1 + padding))"
    )
    project.add(
        "rigid_motion",
        declared("tether", "N/m") + declared("air", "N s/m"),
        *("V, m * g * r[2])", "V, m * g * r[2] + tether * r[2] ** 2 / 2)"),
        *("total = F - slope", "total = F - slope - air * v"),
    )
    project.add(
        "drum", declared("grip"), "T * (p - knot) / ell,", "(1 + grip) * T * (p - knot) / ell,"
    )
    project.regenerated = project.command("regenerate", "--json")
    return project


def test_regenerate_names_the_parameters_and_what_is_untrue(project):
    answer = json.loads(project.regenerated.stdout)
    cradle = dict.fromkeys(("kappa", "B", "rotor", "shim"), ["cradle"])
    both = dict.fromkeys(("tether", "air"), ["drum", "rigid_body"])
    assert answer["parameters"] == cradle | both | {"grip": ["drum"], "padding": ["cradle", "drum"]}
    assert "period" in answer["untrue"]
    assert not {"linear_gap", "gap", "collision", "row"} & {*answer["untrue"]}
    assert (
        "period.py is untrue since the edit of derivations/pendulum.py"
        in project.regenerated.stderr
    )


def test_a_cradle_follows_the_edited_equation(project):
    code = """
model = cs.Cradle(1, kappa=0.2, B=0.01, rotor=0.004)
assert model == model.with_parameters(B=0.01) != model.with_parameters(B=0.02)
run = cs.simulate(model, [1.0], duration=2)
print(json.dumps([run.q[-1, 0], run.summary()["energy"], run.warnings]))
"""
    angle, energy, warnings = json.loads(project.python(code).stdout)

    def motion(t, y):
        torque = -M * G * L * np.sin(y[0]) - 0.2 * y[0] - 0.01 * y[0] ** 2 * y[1]
        return y[1], torque / (M * L**2 + 0.004)

    truth = solve_ivp(motion, (0, 2), [1, 0], "DOP853", rtol=1e-12, atol=1e-12).y[0, -1]
    assert angle == pytest.approx(truth, abs=1e-8)
    assert energy["initial"] == pytest.approx(M * G * L * (1 - np.cos(1)) + 0.1)
    assert energy["lost_to_damping"] == pytest.approx(energy["initial"] - energy["final"], abs=1e-9)
    assert energy["lost_to_damping"] > 0.01
    assert warnings == []


def test_gap_and_contact_take_theirs_from_a_file_and_from_set(project):
    (project.folder.parent / "two.toml").write_text(
        '[cradle]\nballs = 2\nshim = "3 cm"\nkappa = 0.5\nB = 0\nequations = "linear"\n'
    )
    answer = json.loads(project.command("run", "two.toml", "--set", "kappa=0.2", "--json").stdout)
    frequency = np.sqrt((M * G * L + 0.2) / (M * L**2))
    first = np.arccos(-0.03 / L / np.radians(30)) / frequency
    assert answer["impacts"]["first"] == pytest.approx(first, rel=1e-8)
    code = """
hit = cs.collide([1, 0], contact="spring", restitution=1, stiffness=4e6, padding=3)
print(hit.pulse().t[-1])
"""
    assert float(project.python(code).stdout) == pytest.approx(
        np.pi * np.sqrt(M / 2 / 1e6), rel=1e-6
    )


def test_leaning_balls_rest_under_the_edited_potential(project):
    code = """
model = cs.Cradle(2, mass=[0.1, 0.3], gap=-0.01, kappa=0.4)
run = cs.simulate(model, [], duration=1)
print(np.abs(run.q - run.q[0]).max())
"""
    assert float(project.python(code).stdout) < 1e-9


def test_a_sweeps_processes_use_the_project(project):
    words = ["--balls", 1, "--angles", 0.01, "--duration", 3, "--workers", 2, "--json"]
    words += ["--vary", "kappa=0:0.3:500", "--outcomes", "period", "--out", "swept"]
    project.command("sweep", *words)
    (table,) = (project.folder.parent / "swept").glob("*.csv")
    rows = [line.split(",") for line in table.read_text().splitlines() if line[0].isdigit()]
    kappa, period = np.array([row[1:3] for row in rows], float).T
    assert len(kappa) == 500
    assert period == pytest.approx(2 * np.pi * np.sqrt(M * L**2 / (M * G * L + kappa)), rel=1e-6)


def test_a_sweep_from_before_the_edit_resumes(project):
    (table,) = (project.folder.parent / "earlier").glob("*.csv")
    before = table.read_bytes()
    project.command(*SWEEP)
    assert table.read_bytes() == before
    assert json.loads(project.python("print(json.dumps(list(cs.Cradle(B=1).identity())))").stdout)[
        -2:
    ] == ["stiffness", "B"]


def test_a_body_and_a_drum_take_theirs(project):
    code = """
body = cs.RigidBody(2, [1, 1, 1], gravity=0, tether=8, air=0.4)
run = cs.simulate(body, *body.state(position=[0, 0, 1]), duration=2)
drum = cs.Drum(force=0, ball=True, grip=0.5, air=3)
held = cs.Drum(force=drum.holding_tension, grip=0.5)
fall, still = (cs.simulate(one, one.rest(), duration=0.05) for one in (drum, held))
errors = [one.summary()["energy"] for one in (run, fall)]
print(json.dumps([run.q[-1, 2], fall.v[-1, 2], still.v[-1, 2], errors, run.warnings]))
"""
    height, falling, held, ledgers, warnings = json.loads(project.python(code).stdout)
    frequency = np.sqrt(4 - 0.01)
    swing = np.cos(2 * frequency) + 0.1 / frequency * np.sin(2 * frequency)
    assert height == pytest.approx(np.exp(-0.2) * swing, abs=1e-8)
    assert falling == pytest.approx(-9.8 * 3.6 / 3 * (1 - np.exp(-3 / 3.6 * 0.05)), rel=1e-8)
    assert held == pytest.approx(0, abs=1e-9)
    for energy in ledgers:
        assert energy["final"] - energy["initial"] == pytest.approx(energy["work"], abs=1e-8)
        assert energy["work"] < -1e-4
    assert warnings == []


def test_compare_has_the_parameter_and_no_false_period(project):
    words = ["compare", "--balls", 1, "--set", "kappa=0.2", "--json"]
    result = project.command(*words)
    answer = json.loads(result.stdout)
    linear = 2 * np.pi * np.sqrt(M * L**2 / (M * G * L + 0.2))
    assert answer["swing_period"]["linear"] == pytest.approx(linear, rel=1e-6)
    assert answer["period"] == []
    assert "derivations/period.py is untrue" in result.stderr
    assert "exact_period" in project.command(*words, "--amplitudes", 10, status=2).stderr


def test_documents_leave_the_untrue_out(project):
    result = project.command("derive", "period")
    assert "derivations/period.py is untrue" in result.stderr
    assert "no longer holds" in result.stdout
    assert "elliptic" not in result.stdout
    assert (
        b"exact_period" not in project.generated()["period.py"] + project.generated()["period.tex"]
    )
    project.command("report", "--balls", 2, "--duration", 1, "--set", "kappa=0.25", "-o", "r.md")
    report = (project.folder.parent / "r.md").read_text(encoding="utf-8")
    assert "| Added kappa | $0.25$ | N m/rad |" in report
    assert "no longer holds" in report


def test_a_value_that_the_algebra_excludes_is_refused(project):
    error = project.command("run", "--set", "kappa=-1", status=2).stderr
    assert "kappa is -1" in error
    assert "real=True" in error
