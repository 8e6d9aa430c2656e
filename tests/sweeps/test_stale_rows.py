"""A stored table is refused after an edit that changes it, and kept after other rounding."""

import importlib
import sys
import warnings

import numpy as np
import pytest
from pytest import approx

import cradle_sym as cs
from cradle_sym import simulation
from cradle_sym.sweeps import recheck, sensitivity
from cradle_sym.sweeps.plan import planned

FROM_A_FILE = "float(__import__('numpy').loadtxt('force.txt'))"
LOADS = """
from helpers import strength
def push(t, q, v):
    return [{}, 0, 0]
"""


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Writes a load and its helper to files, and gives a body that the load pushes."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("loads", "helpers"):
            sys.modules.pop(name, None)

    def edit(force="strength()", strength="1.0"):
        forget()
        (tmp_path / "loads.py").write_text(LOADS.format(force))
        (tmp_path / "helpers.py").write_text(f"FORCE = {strength}\ndef strength(): return FORCE")
        importlib.invalidate_caches()
        push = importlib.import_module("loads").push
        return cs.RigidBody(mass=1, inertia=[1, 2, 3], gravity=0, world_force=push)

    yield edit
    forget()


def pushed(body, masses=(1, 2, 4), **options):
    options = {"path": "s.csv", "workers": 1, "outcomes": ["final_energy"]} | options
    return cs.sweep(body, {"mass": masses}, q0=[0, 0, 0, 1, 0, 0, 0], duration=1, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        {"strength": "1.00001"},
        {"force": "1 + (t > 0.99)"},
        {"force": "1 + (abs(v[0] - t / 2) < 1e-3 < t - 0.5)"},  # only where the mass is 2
        {"force": "1 if t < 0.5 else 1 / 0"},
    ],
)
def test_an_edited_load_is_noticed(edit, tmp_path, change):
    assert pushed(edit())["final_energy"] == approx([0.5, 0.25, 0.125])
    stored = (tmp_path / "s.csv").read_bytes().replace(b",", b";")
    (tmp_path / "s.csv").write_bytes(stored)
    with pytest.raises(cs.InputError, match=r"s.csv is out of date: run \d (has|now fails)"):
        pushed(edit(**change))
    assert (tmp_path / "s.csv").read_bytes() == stored
    assert pushed(edit("0.5 + strength() / 2")).record.resumed == 3


def test_an_edited_data_file_is_noticed(edit, tmp_path):
    (tmp_path / "force.txt").write_text("1")
    pushed(edit(strength=FROM_A_FILE), [1])
    (tmp_path / "force.txt").write_text("2")
    with pytest.raises(cs.InputError, match="final_energy = 0.5, but now gives 2"):
        pushed(edit(strength=FROM_A_FILE), [1])


@pytest.mark.slow
def test_runs_that_failed_are_done_again(edit, tmp_path):
    assert list(map(bool, pushed(edit("1 if v[0] < 0.7 else 1 / 0"))["error"])) == [1, 0, 0]
    assert pushed(edit())["final_energy"] == approx([0.5, 0.25, 0.125])
    assert "Error" not in (tmp_path / "s.csv").read_text()


@pytest.mark.slow
def test_workers_that_stay_ready_get_the_edited_load(edit):
    for strength in (1, 10):
        table = pushed(edit(strength=strength), path=None, workers=2)
        assert table["final_energy"] == approx(strength**2 / np.array([2, 4, 8]))


def test_the_first_rows_checked_cover_the_corners_and_every_value():
    vary = {"restitution": "0.5:1:20", "mass": [3, 1, 4, 2], "length": "0.2:1:20"}
    _, table = planned(cs.Cradle(), vary, None, {"q0": [-0.5], "duration": 1})
    order = list(recheck._spread_out(table, np.arange(len(table))))
    assert sorted(order) == list(range(len(table)))
    points = np.array([table.point(run) for run in order[:40]])
    assert [len(set(column)) for column in points.T] == [20, 4, 20]
    assert len({tuple(signs) for signs in points[:20] > [0.75, 2.5, 0.6]}) == 8


def test_a_slow_sweep_is_checked_in_part(tmp_path, monkeypatch):
    def sweep():
        vary, path = {"mass": "1:2:30"}, tmp_path / "s.csv"
        return cs.sweep(cs.Cradle(1), vary, q0=[-0.5], duration=1, path=path, workers=1)

    sweep()
    checked = []
    monkeypatch.setattr(recheck, "SECONDS", 0)
    monkeypatch.setattr(
        recheck, "recheck", lambda *given: checked.append(1) or sensitivity.recheck(*given)
    )
    assert sweep().record.resumed == 30
    assert len(checked) == 4


def by_another_stepper(monkeypatch, sweep, factor):
    """Its errors are as unlike as those of another tolerance."""
    checked_schedule = simulation.checked_schedule

    def other(*arguments):
        schedule = checked_schedule(*arguments)
        return schedule._replace(tolerance=factor * schedule.tolerance)

    with monkeypatch.context() as patch:
        patch.setattr(simulation, "checked_schedule", other)
        return sweep()


def rattling(path, **options):
    """Balls of unequal masses, whose motion is chaotic."""
    cradle = cs.Cradle(3, mass=[0.1, 0.3, 0.17], gap=0.05, restitution=1)
    return cs.sweep(cradle, {"duration": [60, 80]}, q0=[-1.5], duration=1, path=path, **options)


def test_chaotic_rows_are_kept_with_a_warning(tmp_path, monkeypatch):
    options = {"outcomes": ["impacts", "final_energy", "final"], "workers": 1}
    old = by_another_stepper(monkeypatch, lambda: rattling(tmp_path / "s.csv", **options), 5)
    assert np.abs(rattling(None, **options)["final_angle_1"] - old["final_angle_1"]).max() > 0.01
    with pytest.warns(UserWarning, match="so sensitive"):
        kept = rattling(tmp_path / "s.csv", **options)
    assert np.array_equal(kept.record.values, old.record.values)

    old.record.values[:, old.columns.index("final_energy") - 1] *= 1.001  # which chaos conserves
    old.to_csv(tmp_path / "s.csv")
    with pytest.raises(cs.InputError, match="has final_energy"):
        rattling(tmp_path / "s.csv", **options)


@pytest.mark.parametrize("factor", [0.01, 10])
@pytest.mark.parametrize(
    ("model", "q0", "vary", "outcomes"),
    [
        (cs.Cradle(6), [-0.5], {"restitution": "0.1:0.9:5", "duration": [6]}, ["impacts"]),
        (cs.Cradle(1), [-0.5], {"damping": [0, 20], "duration": [60]}, ["energy_left", "final"]),
        (cs.Drum(), cs.Drum().rest(), {"ball_height": [0.3, 0.4]}, None),  # its tilt is rounding
    ],
    ids=["collapse", "rest", "symmetry"],
)
def test_another_stepper_resumes(tmp_path, monkeypatch, model, q0, vary, outcomes, factor):
    def sweep():
        path = tmp_path / "s.csv"
        return cs.sweep(model, vary, q0=q0, duration=1, outcomes=outcomes, path=path, workers=1)

    old = by_another_stepper(monkeypatch, sweep, factor)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert np.array_equal(sweep().record.values, old.record.values, equal_nan=True)


@pytest.mark.parametrize("outcome", ["impacts", "first_peak", "time_together", "energy_left"])
def test_each_kind_of_outcome_can_show_a_change(tmp_path, outcome):
    def sweep(restitution, path):
        cradle = cs.Cradle(2, restitution=restitution, gap=0.02 * (outcome == "impacts"))
        vary = {"mass": [0.1]}
        return cs.sweep(cradle, vary, q0=[-0.5], duration=8, outcomes=[outcome], path=path)

    table = sweep(0.95, None)
    table.record.values[:] = sweep(0.5, None).record.values
    table.to_csv(tmp_path / "s.csv")
    with pytest.raises(cs.InputError, match=f"has {outcome}"):
        sweep(0.95, tmp_path / "s.csv")
