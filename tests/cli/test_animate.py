import pytest
from PIL import Image

from cradle_sym.scenario.scenario import Scenario


def test_animate_writes_slow_motion_whatever_the_sample(cli):
    answer = cli("animate --duration 0.3 --sample 0.3 --slow 2 --fps 10 -o films/a.gif")
    assert (answer.status, answer.out) == (0, "")
    with Image.open("films/a.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (7, 100)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("animate", "-o cradle.gif"),
        ("animate -o a.png", ".gif, .html or .mp4"),
        ("animate -o a.gif --duration 1e6", "limit"),
        ("animate -o a.gif --slow nan", "slow is nan"),
    ],
)
def test_animate_refuses_before_it_runs(cli, monkeypatch, line, words):
    monkeypatch.setattr(Scenario, "run", lambda _: pytest.fail("it ran"))
    answer = cli(line)
    assert answer.status == 2
    assert words in answer.err
