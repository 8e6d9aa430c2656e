from typing import NamedTuple

import pytest

from cradle_sym.cli import main


class Answer(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return Answer(stop.value.code, *capsys.readouterr())

    return run
