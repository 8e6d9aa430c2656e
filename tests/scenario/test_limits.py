"""Files with nothing in them, and with far too much."""

import json

import pytest

import cradle_sym as cs

TOO_MUCH = {
    "dotted key": ("[cradle]\n" + "a." * 20_000 + "a = 1", "line 2: the key .* over 16 parts"),
    "quoted parts": ('"a" . ' * 10_000 + "a = 1", "line 1: the key .* over 16 parts"),
    "after a #": ("'#'." + "a." * 2_000 + "a = 1", "over 16 parts"),
    "dotted table": ("[" + "a." * 20_000 + "a]", "over 16 parts"),
    "in braces": ("mass = {" + "a." * 20_000 + "a = 1}", "over 16 parts"),
    "list": ("[cradle]\nmass = [" + "0.1, " * 300_000 + "]", "mass has 300,000 values"),
    "column": ("[start]\nangles = [\n" + "0,\n" * 160_000 + "]", "angles has 160,000 values"),
    "keys": ("".join(f"k{i} = 1\n" for i in range(9_000)), "9,000 keys and tables"),
    "tables": ("[[system.contacts]]\n" * 9_000, "9,000 keys and tables"),
    "lines": ("\n" * 300_000, "300,000 lines"),
    "word": ("[cradle]\nmass = 1 " + "m" * 50_000, "line 2: .* 50,009 characters"),
    "unit": ("[cradle]\nmass = 1 " + "m" * 9_000, "mass is .* must be a number"),
    "digits": ("[cradle]\nbob = [0x" + "f" * 9_000 + "]", "over 30 digits"),
    "brackets": ('[cradle]\nmass = "' + "[" * 4_000 + "1" + "]" * 4_000 + '"', "too deep"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_too_much_is_refused_by_name(tmp_path, case):
    text, words = TOO_MUCH[case]
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(cs.InputError, match=words) as refusal:
        cs.load(tmp_path / "s.toml")
    assert len(str(refusal.value)) < 500


def test_the_longest_row_with_long_comments_is_within_the_limits(tmp_path):
    lists = {"mass": 0.1, "radius": 0.02, "length": 0.3, "gap": 0.001, "restitution": 0.9}
    lines = ["# " + "a.b, c = " * 5_000 + "x." * 40, "[cradle]"]
    lines += [f"{k} = {[x] * (10_000 - (k in ('gap', 'restitution')))}" for k, x in lists.items()]
    lines += ["[start]", f"angles = {[0] * 10_000}", f"rates = {[0] * 10_000}"]
    (tmp_path / "s.toml").write_text("\n".join(lines))
    assert cs.load(tmp_path / "s.toml").model.balls == 10_000


@pytest.mark.parametrize("text", ["", "\ufeff \r\n", "# balls = 7\n[run]\n"])
def test_a_file_that_sets_nothing_is_run_with_a_warning(cli, tmp_path, text):
    (tmp_path / "s.toml").write_text(text, encoding="utf-8")
    (warning,) = cs.load("s.toml").with_keys({"duration": 0.1}).run().warnings
    assert warning.code == "empty_scenario" and "s.toml sets nothing" in warning
    assert json.loads(cli("run s.toml --duration 0.1 --json").out)["warnings"] == [warning]


@pytest.mark.parametrize("line", ["compare s.toml", "sweep s.toml --vary balls=2,3 --workers 1"])
def test_other_commands_warn_of_it_once(cli, tmp_path, line):
    (tmp_path / "s.toml").touch()
    status, _, error = cli(f"{line} --duration 0.5")
    assert status == 0 and error.count("sets nothing") == 1


@pytest.mark.parametrize("text", ["[drum]", "[run]\nduration = 0.1"])
def test_one_setting_is_enough(tmp_path, text):
    (tmp_path / "s.toml").write_text(text)
    assert cs.load(tmp_path / "s.toml").notes == ()
