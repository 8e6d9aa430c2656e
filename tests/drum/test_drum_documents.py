"""The documents of the two design questions, and of a soft strike."""

import json
import shutil
from pathlib import Path

import pytest

import cradle_sym as cs

SOFT = Path(__file__).parents[2] / "examples/drum/soft.toml"
pytestmark = pytest.mark.slow


def test_steady_play_has_its_working_and_its_answer(cli, tmp_path):
    path = tmp_path / "steady.md"
    status, out, err = cli("drum steady --report steady.md --lang zh --json")
    text = path.read_text(encoding="utf-8")
    assert (status, "--lang" in err) == (0, False)
    assert f"{json.loads(out)['force']:.5g}" in text
    assert "球与鼓的碰撞" in text
    assert "牛顿摆" not in text


def test_a_correction_by_timing_has_the_estimate_of_its_tilt(tmp_path):
    plan = cs.drum_correct(by="timing", pull=0.05)
    text = cs.report(plan, tmp_path / "plan.md")[0].read_text(encoding="utf-8")
    assert "their starts vary" in text
    assert all(f"{start:.5g}" in text for start in plan.starts)
    assert f"{plan.tilt:.5g}" in text


def test_a_soft_strike_in_the_summary_and_the_report(cli, tmp_path):
    shutil.copy(SOFT, tmp_path)
    peak = json.loads(cli("run soft.toml --json")[1])["first_strike"]["peak_force"]
    assert f"peak     {peak:.5g} N" in cli("run soft.toml")[1]
    paths = cs.report(cs.load(SOFT), tmp_path / "soft.md")
    assert f"{peak:.5g}" in paths[0].read_text(encoding="utf-8")


def test_a_document_that_cannot_be_written_is_refused_before_the_search(cli):
    status, out, err = cli("drum correct --report plan.xyz")
    assert (status, out) == (2, "")
    assert ".pdf" in err
