import json
from pathlib import Path

import pytest

import cradle_sym as cs

STRONG = "[drum]\nforce = [90, 80, 80, 80, 80, 80, 80, 80]\n[run]\nduration = 0.1\n"


def write(text):
    Path("drum.toml").write_text(text, "utf-8")


def test_a_run_gives_the_tilt_and_its_files(cli):
    write(STRONG)
    answer = json.loads(cli("run drum.toml --json --out out").out)
    assert answer["tilt"] == pytest.approx(0.0036338047, abs=1e-9)
    assert answer["tilt_direction"] == pytest.approx(3.14159265)
    assert {"drum.csv", "trajectory.csv", "run.png"} <= {p.name for p in Path("out").iterdir()}
    assert "0.20820 deg, lowest toward 180.0 deg (player 5)" in cli("run drum.toml").out


def test_a_level_drum_has_no_direction(cli):
    write("[drum]")
    assert json.loads(cli("run drum.toml --json").out)["tilt_direction"] is None


def test_shared_flags_go_to_the_drum_and_survive_a_new_file(cli):
    cli("new drum.toml --players 9 --mass 4 --ball-mass 300g --restitution 0.7")
    assert cs.load("drum.toml").model == cs.Drum(9, mass=4, ball_mass=0.3, restitution=0.7)
    cli("new plain.toml --sag 0.2")
    assert cs.load("plain.toml").model == cs.Drum(sag=0.2)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("[drum]\n[cradle]", "run drum.toml", "line 2: [cradle] belongs to a cradle"),
        ("[ball]\nmass = 1", "run drum.toml", "has no [drum]"),
        ("[drum]\nmass = 1\n[ball]\nmass = -1", "run drum.toml", "line 4: ball_mass is -1"),
        (STRONG, "run drum.toml --balls 3", "a drum scenario has no key 'balls'"),
        (STRONG, "run drum.toml --start 0.2", "the first player starts at 0.2 s"),
        (STRONG, "compare drum.toml", "a drum has no linear model"),
        ("[cradle]", "drum steady drum.toml", "has no [drum] table"),
        ("", "drum correct --angle 95", "below 90 degrees"),
    ],
)
def test_mistakes_are_refused(cli, text, line, words):
    write(text)
    answer = cli(line)
    assert (answer.status, answer.out) == (2, "")
    assert words in answer.err


def test_the_design_commands_answer_for_the_flags(cli):
    write(STRONG)
    play = json.loads(cli("drum steady drum.toml --players 6 --height 50cm --json").out)
    assert play["heights"] == pytest.approx([0.5] * 5, abs=1e-5)
    assert "at least 8" in play["warnings"][0]
    plan = json.loads(cli("drum correct --angle 2 --direction 36 --json").out)
    assert max(plan["force"]) == plan["force"][1]
    assert plan["angle_after"] < 1e-7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "words"), [("en", "contest's rule asks"), ("zh", "比赛规则要求不少于 8 人")]
)
def test_a_report_has_the_numbers_and_the_warnings(cli, lang, words):
    answer = cli(f"report --players 6 --restitution 0.8 --duration 0.4 --lang {lang} -o r.md")
    if "Chinese font" in answer.err:
        pytest.skip(answer.err)
    text = Path("r.md").read_text("utf-8")
    assert words in text
    assert "90.873" in text  # the holding tension, 3.6 * 9.8 * 1.7 / (6 * 0.11)


def test_a_radius_for_the_ball_is_not_sent_to_the_drum(cli, tmp_path):
    (tmp_path / "drum.toml").write_text("[drum]\n[ball]\nradius = 0.1\n")
    status, _, err = cli("run drum.toml")
    assert status == 2 and "the ball is a point" in err
