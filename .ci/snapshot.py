"""Write the exact results of the examples and of the main commands to a folder.

Take one snapshot before a change that should alter no result and one after it, then compare them:

    python .ci/snapshot.py /tmp/before;  ...;  python .ci/snapshot.py /tmp/after
    diff -r /tmp/before /tmp/after

The last digits depend on the processor, so both must come from one machine.
"""

import io
import os
import runpy
import shutil
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import cradle_sym as cs
from cradle_sym.cli import main

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
COMMANDS = {
    "compare": "compare examples/desk.toml --out .",
    "compare-wide": "compare examples/wide-pendulum.toml --plots all --out . --json",
    "integrators": "compare --integrators --out .",
    "collide": "collide --velocities 1,0,0,0,0 --contact all --out .",
    "leaning": "run --gap -0.002 --contact simultaneous --restitution 0.5 --out . --lang zh",
    "sweep": "sweep --vary restitution=0.8:1:5 --vary balls=2:4 --out .",
    "sweep-final": "sweep --vary restitution=0.8:1:5 --outcomes final --json",
    "sweep-drum": "sweep examples/drum/uneven.toml --vary sag=0.1,0.12 --out .",
    "fit": "fit examples/recordings/swing.csv -o fit.md --json",
    "steady": "drum steady --out .",
    "correct": "drum correct --json",
    "new": "new desk.toml --balls 7",
    "new-drum": "new drum.toml --players 9",
    "report": "report examples/desk.toml -o report.md",
    "report-zh": "report examples/steel-hertz.toml -o report.md --lang zh",
    "report-drum": "report examples/drum/uneven.toml -o report.md",
    "animate": "animate --duration 0.5 --lift 2 -o cradle.gif",
    "course": "derive -o course.tex",
}


def record_command(name: str, line: str) -> None:
    Path(name).mkdir()
    out, err = io.StringIO(), io.StringIO()
    words = [f"../{word}" if word.startswith("examples/") else word for word in line.split()]
    with chdir(name), redirect_stdout(out), redirect_stderr(err), suppress(SystemExit):
        main(words)
    remarks = [x for x in err.getvalue().splitlines() if x.startswith(("Warning", "Error"))]
    Path(name, "printed.txt").write_text("\n".join([out.getvalue(), *remarks]), "utf-8")


def record_script(script: Path) -> None:
    Path(script.stem).mkdir()
    with chdir(script.stem), redirect_stdout(io.StringIO()) as out:
        variables = runpy.run_path(str(script), run_name="__main__")
        for name, value in variables.items():
            if isinstance(value, cs.Run):
                value.to_csv(f"{name}.csv")
                value.impacts_to_csv(f"{name}-impacts.csv")
            elif isinstance(value, cs.System):
                value.derivation().save(f"{name}.tex")
    Path(script.stem, "printed.txt").write_text(out.getvalue(), "utf-8")


def snapshot(folder: Path) -> None:
    os.environ["MPLBACKEND"] = "agg"
    shutil.copytree(EXAMPLES, folder / "examples")
    with chdir(folder):
        for path in sorted(Path("examples").rglob("*.toml")):
            record_command(f"run-{path.stem}", f"run {path.as_posix()} --out .")
            record_command(f"json-{path.stem}", f"run {path.as_posix()} --json")
        for name, line in COMMANDS.items():
            record_command(name, line)
        for part in ("systems", "bodies", "drum"):
            for script in sorted((EXAMPLES / part).glob("*.py")):
                record_script(script)
    shutil.rmtree(folder / "examples")


if __name__ == "__main__":
    snapshot(Path(sys.argv[1]).resolve())
