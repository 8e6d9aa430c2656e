"""Run the main commands at both ends of what pyproject.toml allows.

`floors` installs the oldest version of every dependency, under this Python. `newest` installs the
latest, under the newest Python for which they all have wheels.
"""

import json
import os
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from wheel_trial import FIRST_IMPACT, ROOT, call

NEWEST_PYTHON = "3.15"
EXAMPLES = ROOT / "examples"
COMMANDS: list[list[str | Path]] = [
    ["--help"],
    ["run", "--help"],
    ["drum", "steady", "--help"],
    ["new", "own.toml", "--kind", "system"],
    ["report", "own.toml", "-o", "own.html"],
    ["compare", "--duration", "1", "-o", "compared"],
    ["sweep", "--vary", "restitution=0.9:1:3", "--duration", "1", "-o", "swept"],
    ["animate", "--duration", "0.2", "-o", "film.gif"],
    ["derive", "pendulum", "-o", "pendulum.html"],
    ["fit", EXAMPLES / "recordings/swing.csv", "--length", "60cm", "-o", "fit.png"],
]


def floors() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [dependency.replace(">=", "==") for dependency in project["dependencies"]]


def newest_python(scratch: Path) -> str | Path:
    if found := shutil.which(f"python{NEWEST_PYTHON}"):
        return found
    if not shutil.which("micromamba"):
        sys.exit(f"version trial: install python{NEWEST_PYTHON}, or micromamba to fetch it.")
    create = ("micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge")
    call(*create, "--prefix", scratch / "python", f"python={NEWEST_PYTHON}", cwd=scratch)
    return scratch / "python/bin/python"


def trial(python: str | Path, pins: list[str], scratch: Path) -> None:
    call(python, "-m", "venv", "venv", cwd=scratch)
    scripts = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    call(scripts / "python", "-m", "pip", "install", "--quiet", ROOT, *pins, cwd=scratch)
    os.environ["CRADLE_SYM_CACHE"] = str(scratch / "cache")
    program = scripts / "cradle-sym"
    summary = json.loads(call(program, "run", "--length", "30 cm", "--json", cwd=scratch))
    if abs((first := summary["impacts"]["first"]) - FIRST_IMPACT) > 1e-8:
        sys.exit(f"version trial: the first impact came at {first} s")
    for command in COMMANDS:
        call(program, *command, cwd=scratch)


def main() -> None:
    if sys.argv[1:] not in (["floors"], ["newest"]):
        sys.exit("Give one word: floors or newest.")
    os.environ.pop("PYTHONPATH", None)
    os.environ["PIP_DISABLE_PIP_VERSION_CHECK"] = "1"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        if sys.argv[1] == "floors":
            trial(sys.executable, floors(), scratch)
        else:
            trial(newest_python(scratch), [], scratch)
    print(f"The main commands work with the {sys.argv[1]}.")


if __name__ == "__main__":
    main()
