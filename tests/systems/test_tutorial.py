"""The tutorial makes the files that it promises, and prints what its comments say."""

import re
from pathlib import Path

import pytest

import cradle_sym as cs

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8")


def test_the_tutorial_ends_in_a_plot_and_a_pdf(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    script, no_tex = "\n".join(re.findall(r"^```python\n(.*?)^```", PAGE, re.S | re.M)), None
    try:
        exec(script, {})
    except cs.CradleError as error:
        if not re.search("needs .*was not found", no_tex := str(error)):
            raise
    promised = re.findall(r"^print\(.*\)  # (.*)$", script, re.M)
    assert promised and capsys.readouterr().out.splitlines()[: len(promised)] == promised
    assert (tmp_path / "knocker.png").read_bytes().startswith(b"\x89PNG")
    assert "A pendulum against a wall" in (tmp_path / "knocker.html").read_text("utf-8")
    if no_tex:
        pytest.skip(no_tex)
    assert (tmp_path / "knocker.pdf").read_bytes().startswith(b"%PDF")
