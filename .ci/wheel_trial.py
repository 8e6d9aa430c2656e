"""Install cradle-sym as users do, from a wheel and from a git URL, and run the main job.

The git install takes the last commit; the wheel takes the working tree, by way of the sdist.
"""

import hashlib
import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import urllib.request
import venv
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIRST_IMPACT = 0.2794740505324  # s: a quarter of the exact period at 30 degrees, for L = 0.3 m
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def call(*command: str | Path, cwd: Path) -> str:
    print("+", *command, flush=True)
    return subprocess.run(
        command, cwd=cwd, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"wheel trial: {fault}")


def build_wheel(scratch: Path) -> Path:
    call(sys.executable, "-m", "build", "--outdir", scratch / "dist", ROOT, cwd=scratch)
    (wheel,) = (scratch / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    top = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    require(top == {"cradle_sym"}, f"the wheel's top-level names are {top}")
    require("cradle_sym/py.typed" in names, "the wheel lacks py.typed")
    files = (path.relative_to(ROOT) for path in (ROOT / "cradle_sym").rglob("*"))
    for_browsers = {path.as_posix() for path in files if path.suffix in (".js", ".css", ".html")}
    require(for_browsers <= names, f"the wheel lacks {sorted(for_browsers - names)}")
    return wheel


def contents(folder: Path) -> dict[Path, str]:
    return {
        path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest()
        if path.is_file()
        else "folder"
        for path in folder.rglob("*")
    }


@contextmanager
def read_only(folder: Path) -> Iterator[None]:
    """Take away the right to write. Root keeps it regardless, so also compare the contents."""
    before = contents(folder)
    modes = {path: path.stat().st_mode for path in [folder, *folder.rglob("*")]}
    for path, mode in modes.items():
        path.chmod(mode & ~WRITE_BITS)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
    changed = {str(path) for path, _ in before.items() ^ contents(folder).items()}
    require(not changed, f"the installation changed: {sorted(changed)}")


def run_main_job(*program: str | Path, cwd: Path, out: Path) -> None:
    summary = json.loads(call(*program, "run", "--json", "--out", out, cwd=cwd))
    first = summary["impacts"]["first"]
    require(abs(first - FIRST_IMPACT) < 1e-8, f"the first impact came at {first} s")
    written = sorted(path.suffix for path in out.iterdir() if path.stat().st_size)
    require(written.count(".csv") >= 2 and ".png" in written, f"--out wrote only {written}")
    shutil.rmtree(out)


def change_the_physics(program: Path, work: Path) -> None:
    """A new parameter that makes the weight four times as great halves every time."""
    call(program, "init", "mine", cwd=work)
    source = work / "mine" / "derivations" / "pendulum.py"
    new = 'more = page.symbol("more", "added weight", default=0.0)\npotential = (1 + more) * m'
    source.write_text(source.read_text("utf-8").replace("potential = m", new), "utf-8")
    call(program, "regenerate", "--project", "mine", cwd=work)
    answer = call(program, "run", "--project", "mine", "--set", "more=3", "--json", cwd=work)
    first = json.loads(answer)["impacts"]["first"]
    require(abs(first - FIRST_IMPACT / 2) < 1e-8, f"the project's first impact came at {first} s")


def open_the_lab(program: Path, work: Path) -> None:
    """It has its page, its gallery and workers that run."""
    command = [str(program), "lab", "--no-browser"]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, encoding="utf-8") as lab:
        try:
            assert lab.stdout
            origin, _, token = lab.stdout.readline().strip().partition("/?token=")

            def fetch(path: str, body: bytes | None = None) -> bytes:
                call = urllib.request.Request(f"{origin}/{token}/{path}", body, {"Origin": origin})
                return bytes(DIRECT.open(call, timeout=300).read())

            groups = json.loads(fetch("opening"))["gallery"]
            texts = {one["id"]: one["text"] for group in groups for one in group["entries"]}
            require("desk.toml" in texts, f"the gallery has only {list(texts)}")
            require(fetch("lab/browser/main.js"), "the lab has no page")
            answer = fetch("jobs/run", json.dumps({"text": texts["desk.toml"]}).encode())
            require(
                "film" in json.loads(answer.splitlines()[-1]), f"the lab said {answer[-300:]!r}"
            )
        finally:
            lab.terminate()


def try_installation(scripts: Path, scratch: Path) -> None:
    python, program = scripts / "python", scripts / "cradle-sym"
    where = call(python, "-c", "import cradle_sym; print(cradle_sym.__path__[0])", cwd=scratch)
    package = Path(where.strip()).resolve()
    require(package.is_relative_to(scratch), f"cradle_sym came from {package}")
    work = Path(tempfile.mkdtemp(dir=scratch))
    os.environ["CRADLE_SYM_CACHE"] = str(work / "cache")  # empty, so this installation compiles
    with read_only(package):
        run_main_job(program, cwd=work, out=work / "out")
        run_main_job(program, cwd=ROOT, out=work / "out")
        run_main_job(python, "-m", "cradle_sym", cwd=work, out=work / "out")
        call(program, "regenerate", "--out", work / "generated", cwd=work)
        made = {path.name for path in (work / "generated").glob("*.py")}
        shipped = {path.name for path in (package / "generated").glob("[!_]*.py")}
        require(made and made == shipped, f"regenerate wrote {made}, not {shipped}")
        change_the_physics(program, work)
        open_the_lab(program, work)
    # Here Python finds the checkout before the installation, and must not mix the two.
    run_main_job(python, "-m", "cradle_sym", cwd=ROOT, out=work / "out")


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    os.environ["PIP_DISABLE_PIP_VERSION_CHECK"] = "1"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        wheel = build_wheel(scratch)
        venv.create(scratch / "venv", with_pip=True, symlinks=os.name != "nt")
        scripts = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
        pip = (scripts / "python", "-m", "pip", "--quiet")
        for source in (wheel, f"git+{ROOT.as_uri()}"):
            call(*pip, "install", source, cwd=scratch)
            try_installation(scripts, scratch)
            call(*pip, "uninstall", "--yes", "cradle-sym", cwd=scratch)
    print("The wheel and the git install both work.")


if __name__ == "__main__":
    main()
