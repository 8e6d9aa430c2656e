import codecs

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.scenario.loader import load_with_flags

CLEAN = """\
[cradle]
balls = 4
length = 0.35
mass = [0.05, 0.1, 0.1, 0.1]
bob = "sphere"
[start]
angles = [-20]
[run]
duration = 2
"""
CHINESE = """\
＃ 牛顿摆
【cradle】
balls　＝　４
length = “35 厘米”
mass = ［0。05，0.1，0.1、0.1］  # 质量
bob = ‘sphere’
[start]
angles = [“－20°”]
[run]
duration = 2秒
"""
SAME_FILES = {
    "notepad": codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 little, no mark": CLEAN.encode("utf-16-le"),
    "utf-16 big, no mark": CHINESE.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "chinese": CHINESE.encode(),
    "gbk": CHINESE.encode("gbk"),
    "western": ("# Übung\n" + CLEAN.replace("-20", "–20°")).encode("cp1252"),
    "copied from a page": f"```toml\n{CLEAN}```\n".encode(),
    "capitals": CLEAN.upper().encode(),
    "units": CLEAN.replace("0.35", '"35 cm"').replace("0.05", '"50g"').encode(),
    "no quotes": CLEAN.replace("0.35", "350 mm").replace('"', "").replace("0.", ".").encode(),
    "no brackets": CLEAN.replace("[0", "0").replace("1]", "1").replace("[-20]", "-20").encode(),
    "long list": CLEAN.replace(", ", ",  # next\n  ").encode(),
}


@pytest.fixture
def load(tmp_path):
    def load(contents, **flags):
        path = tmp_path / "desk.toml"
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return load_with_flags(path, flags) if flags else cs.load(path)

    return load


@pytest.mark.parametrize("name", SAME_FILES)
def test_files_as_people_save_them(load, name):
    scenario = load(SAME_FILES[name])
    assert scenario.model == cs.Cradle(length=0.35, mass=[0.05, 0.1, 0.1, 0.1], bob="sphere")
    assert scenario.q0.tolist() == [np.radians(-20), 0, 0, 0]
    assert scenario.duration == 2


def test_an_empty_file_is_the_default_scenario(load):
    scenario = load("")
    assert scenario.model == cs.Cradle()
    assert scenario.q0.tolist() == cs.Cradle().lift(30).tolist()
    assert (scenario.duration, scenario.sample, scenario.tolerance) == (5, None, 1e-10)


def test_lift_and_rates(load):
    scenario = load("[start]\nangles = -40\nlift = 2\nrates = [0, 0, 180]")
    assert scenario.q0.tolist() == cs.Cradle().lift(40, 2).tolist()
    assert scenario.v0.tolist() == [0, 0, np.pi, 0, 0]


def test_flags_win_over_the_file(load):
    scenario = load("[cradle]\nmass = -1\nlength = 1", mass="1,2")
    assert scenario.model == cs.Cradle(mass=[1, 2], length=1)


def test_any_key_can_be_changed(load):
    scenario = load("[start]\nlift = 2").with_keys({"balls": np.float64(3), "start.angles": -10})
    assert np.degrees(scenario.q0) == pytest.approx([-10, -10, 0])
    with pytest.raises(cs.InputError, match="Did you mean balls"):
        scenario.with_keys({"ball": 3})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[cradle]\n\nlength = 0,25", "line 3: length .*point"),
        ("[cradle]\nlength = 1，5", "line 2: length .*point"),
        ('[cradle]\nlength = "1,5 m"', "line 2: length .*point"),
        ('[cradle]\nlength = ["1,5 m"]', "line 2: length .*point"),
        ("[cradle]\ngap = [0,001]", "line 2: gap .*point"),
        ("[cradle]\nlenght = 1", "line 2: .*Did you mean length"),
        ("[cradel]\nlength = 1", "line 1: .*Did you mean cradle"),
        ("[cradle]\nduration = 1", r"line 2: duration .*\[run\]"),
        ("balls = 3", r"line 1: balls .*\[cradle\]"),
        ("[[cradle]]\nballs = 3", "line 1: cradle is a table"),
        ("[cradle]\nmass = 1\nMass = 2", "line 3: Mass is given twice.*line 2"),
        ("[cradle]\nmass = 1\n[Cradle]\nmass = 2", "line 4: mass is given twice"),
        ("[cradle]\nmass = 1\nmass = 2", "line 3: .*twice"),
        ("[cradle]\nmass =\n", "line 2: .*Give it a value"),
        ("[cradle]\nmass: 1\n", "line 2: .*key = value"),
        ("[cradle]\nmass = [1, 2\ngap = 0\n", "line 2: .*Close this list"),
        ('[cradle]\nbob = "point\n', "line 2: .*quotation"),
        ("[cradle\n", "line 1: .*brackets"),
        ("[cradle]\nmass = true", "line 2: mass is True"),
        ("[cradle]\nmass = 2024-01-01", "line 2: mass"),
        ("[cradle]\nballs = [3]", "line 2: balls .*single"),
        ("[cradle]\nmass = 0\n[run]\nduration = 0", "(?s)line 2: mass.*line 4: duration"),
        ("[start]\nangles = 5", "line 2: angles: ball 1"),
        ("[start]\nangles = [-9, -8]\nlift = 2", "line 3: lift .*one angle"),
        (b"PK\3\4\0\0" + bytes(range(256)), "not a plain text file"),
        ("[cradle]\nmass = " + "[" * 5000 + "]" * 5000, "mass|nested"),
        (b"#" * 4_000_001, "limit"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_mistakes_are_named_with_their_line(load, text, message):
    with pytest.raises(cs.InputError, match=message):
        load(text)


def test_missing_files_and_folders(tmp_path):
    (tmp_path / "desk.toml.txt").touch()
    with pytest.raises(cs.InputError, match=r"Did you mean desk\.toml\.txt"):
        cs.load(tmp_path / "desk.toml")
    with pytest.raises(cs.InputError, match="is a folder"):
        cs.load(tmp_path)


def test_a_scenario_runs_as_simulate_does(load):
    cradle = cs.Cradle(balls=3)
    run = load("[cradle]\nballs = 3\n[run]\nduration = 0.5").run()
    assert np.array_equal(run.q, cs.simulate(cradle, cradle.lift(30), duration=0.5).q)
