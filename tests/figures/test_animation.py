"""What is in the frames, and that they play in real time."""

import json
import re
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageSequence
from scipy.special import ellipj, ellipk

import cradle_sym as cs
from cradle_sym import language
from cradle_sym.engine import driver as simulation
from cradle_sym.figures.animation import window

SVG_NAMESPACE = b"http://www.w3.org/2000/svg"


def lifted(duration=0.4, sample=None, **parameters):
    cradle = cs.Cradle(**parameters)
    return cs.simulate(cradle, cradle.lift(30), duration=duration, sample=sample)


def frames_of(path):
    with Image.open(path) as gif:
        return [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.all_frames(gif)
        ]


@pytest.mark.parametrize("sample", [0.005, 0.013, 0.7])
def test_frames_hold_the_true_state_whatever_the_sample(sample):
    line = cs.animate(lifted(1, sample, balls=2, restitution=1))._line
    m = np.sin(np.radians(15)) ** 2
    swing = -2 * np.arcsin(m**0.5 * ellipj(ellipk(m) - (9.81 / 0.3) ** 0.5 * line.t, m)[0])
    assert line.t == pytest.approx(np.arange(51) / 50)
    assert line.q == pytest.approx(np.c_[np.minimum(swing, 0), np.maximum(swing, 0)], abs=1e-8)
    assert [line.counters[0].reading(i) for i in (13, 14, 41, 42)] == ["0", "1", "1", "2"]


def test_a_run_that_starts_late_and_with_an_impact_is_repeated_faithfully():
    start = (cs.Cradle(balls=3, restitution=0.5), [0, 0, 0], [1, 0, 0])
    coarse, fine = (cs.simulate(*start, duration=1, start_time=7, sample=s) for s in (1, 0.02))
    line = cs.animate(coarse)._line
    assert line.t == pytest.approx(fine.t)
    assert line.q == pytest.approx(fine.q, abs=1e-9)


def test_the_counter_does_not_pretend_to_know_more_than_a_shortened_log(monkeypatch):
    monkeypatch.setattr(simulation, "LOG_LIMIT", 5)
    (counter,) = cs.animate(lifted(1, restitution=1))._line.counters
    readings = map(counter.reading, range(len(counter.counts)))
    assert list(dict.fromkeys(readings)) == ["0", "4", "5+", "8"]


@pytest.mark.parametrize(("slow", "fps"), [(1, 50), (1, 30), (2, 15), (0.5, 24)])
def test_the_delays_of_a_gif_add_up_to_real_time(tmp_path, slow, fps):
    cs.animate(lifted(0.5), slow=slow, fps=fps).save(tmp_path / "a.gif")
    delays = np.array([delay for _, delay in frames_of(tmp_path / "a.gif")]) / 1000
    assert delays.min() >= 0.02
    assert np.cumsum(delays) == pytest.approx(np.arange(1, len(delays) + 1) / fps, abs=0.0051)
    assert delays[:-1].sum() == pytest.approx(0.5 * slow, abs=1 / fps)


def test_a_gif_is_to_scale_and_leaves_no_trail(tmp_path):
    cs.animate(lifted(0.28, radius=0.03), fps=25).save(tmp_path / "a.gif")
    discs = []
    for picture, _ in frames_of(tmp_path / "a.gif"):
        red, _, blue = picture[:370].astype(int).transpose(2, 0, 1)
        y, x = np.nonzero(red - blue > 100)  # the lifted ball, which is orange
        discs.append([(x.min() + x.max()) / 2, (y.min() + y.max()) / 2, np.ptp(x) + 1.5])
        assert abs(np.ptp(x) - np.ptp(y)) <= 1
        assert picture[0, 0].tolist() == [255] * 3
    metres = 0.06 / np.mean(discs, axis=0)[2]
    travel = np.subtract(discs[-1], discs[0])[:2] * metres
    assert travel == pytest.approx([0.15, 0.3 * (1 - 0.75**0.5)], rel=0.05)


def test_the_web_page_of_the_default_cradle_is_small_and_loads_nothing(cli, tmp_path):
    assert cli("animate -o a.HTML").status == 0
    page = (tmp_path / "a.HTML").read_bytes()
    assert len(page) < 300_000
    assert set(re.findall(rb'https?:[^"]*|src=|^import ', page, re.M)) == {SVG_NAMESPACE}


def test_only_the_player_does_without_a_chinese_font(cli, monkeypatch):
    monkeypatch.setattr(language, "CHINESE_FONTS", ())
    monkeypatch.setattr(language, "_newly_installed_chinese_font", lambda: None)
    assert cli("animate --duration 0.1 --lang zh -o a.html").status == 0
    assert "need a Chinese font" in cli("animate --duration 0.1 --lang zh -o a.gif").err


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
@pytest.mark.parametrize("balls", [1, 30])
def test_a_video_lasts_as_long_as_it_should(tmp_path, balls):
    cs.animate(lifted(balls=balls), slow=2, fps=10).save(tmp_path / "-a: b.mp4")
    command = ["ffprobe", "-show_streams", "-of", "json", tmp_path / "-a: b.mp4"]
    (stream,) = json.loads(subprocess.run(command, capture_output=True).stdout)["streams"]
    assert (stream["nb_frames"], float(stream["duration"])) == ("9", pytest.approx(0.9))


def test_the_window_follows_the_wall_clock_and_the_keys(monkeypatch):
    now = SimpleNamespace(seconds=100.0)
    monkeypatch.setattr(window, "monotonic", lambda: now.seconds)
    head = window.Playhead(count=100, fps=50)
    seen = []
    for key, wait in [("x", 0.51), (" ", 9), ("left", 9), (" ", 0.11), ("x", 2)]:
        head.press(SimpleNamespace(key=key))
        now.seconds += wait
        seen.append(head.now())
    assert seen == [25, 25, 24, 29, 29]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slow": 0}, "slow is 0"),
        ({"fps": 120}, "fps is 120, but must be at most 50"),
        ({"slow": 1e4}, "200,000 frames.*limit.*30,000.*0.06 s or less"),
        ({"lang": "fr"}, "'fr'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.animate(lifted(), **options)


def test_what_cannot_be_done_names_a_remedy(tmp_path, monkeypatch):
    animation = cs.animate(lifted())
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(cs.CradleError, match="install ffmpeg"):
        animation.save(tmp_path / "a.mp4")
    with pytest.raises(cs.InputError, match=r"\.gif, \.html or \.mp4"):
        animation.save(tmp_path / "a.avi")
    with pytest.raises(cs.CradleError, match=r"no screen.*save\("):
        animation.show()
    with pytest.raises(cs.InputError, match="cannot animate a Cradle"):
        cs.animate(cs.Cradle())
    assert not list(tmp_path.iterdir())
