"""Rebuilds the pictures of the manual: `make images`, or `python rebuild.py NAME...` for some.

The picture of a derivation needs pdflatex and pdftoppm, and that of the lab needs Chromium.
"""

import contextlib
import io
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import cradle_sym as cs
from cradle_sym.documents import steps
from cradle_sym.documents.export import Document
from cradle_sym.documents.images import render
from cradle_sym.documents.programs import require
from cradle_sym.symbolic.discovery import load_topic

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
COLOURS, DPI = 160, 90


def cradle() -> None:
    balls = cs.Cradle(restitution=1)
    run = cs.simulate(balls, balls.lift(degrees=30, balls=2), duration=1.08)  # loops evenly
    cs.animate(run, fps=25).save(HERE / "cradle.gif")


def first_run() -> None:
    balls = cs.Cradle()
    save_figure(cs.plot(cs.simulate(balls, balls.lift(degrees=30), duration=5)), "run.png")


def comparison() -> None:
    pendulum = cs.Cradle(balls=1)
    both = cs.compare(pendulum, pendulum.lift(degrees=60), duration=5)
    save_figure(cs.plot(both), "comparison.png")


def integrators() -> None:
    pendulum = cs.Cradle(balls=1)
    study = cs.compare_integrators(pendulum, pendulum.lift(degrees=30), duration=5)
    save_figure(cs.plot(study), "integrators.png")


def pulse() -> None:
    after = cs.collide([1, 0, 0, 0, 0], restitution=1, contact="hertz")
    save_figure(cs.plot(after), "pulse.png")


def knocker() -> None:
    save_figure(cs.plot(names_on("tutorial.md", blocks=3)["run"]), "knocker.png")


def friction() -> None:
    save_figure(cs.plot(names_on("friction.md", blocks=1)["run"], "energy"), "friction.png")


def fit() -> None:
    save_figure(cs.plot(cs.fit(EXAMPLES / "recordings" / "swing.csv")), "fit.png")


def sweep() -> None:
    table = cs.sweep(cs.load(EXAMPLES / "desk.toml"), {"restitution": "0.8:1:21"})
    save_figure(cs.plot(table, "first_peak"), "sweep.png")


def pendulum() -> None:
    save_sketch("pendulum")


def drum() -> None:
    save_sketch("drum")


def top() -> None:
    run = runpy.run_path(str(EXAMPLES / "bodies" / "heavy_top.py"))["run"]
    save_last_frame(cs.simulate(run.model, run.q[0], run.v[0], duration=0.9), "top.png")


def pyramid() -> None:
    world = runpy.run_path(str(EXAMPLES / "world" / "pyramid.py"))["world"]
    save_last_frame(cs.simulate(world, *world.state(), duration=0.45), "pyramid.png")


def derivation() -> None:
    """The section of the pendulum's page that holds its equation of motion."""
    whole = load_topic("pendulum")
    result = whole.steps.index(whole.equations["angular_acceleration"])
    heading = max(i for i in range(result) if isinstance(whole.steps[i], steps.Heading))
    piece = steps.Derivation("The pendulum's equation of motion")
    piece.steps = whole.steps[heading + 1 : result + 1]
    Document([piece]).save("piece.pdf")
    program = require("pdftoppm", "the picture of a derivation")
    command = [program, "-r", "110", "-gray", "-png", "-singlefile", "piece.pdf", "piece"]
    subprocess.run(command, check=True)
    page = Image.open("piece.png").convert("L")
    body = page.crop((0, 0, page.width, page.height * 9 // 10))  # without the page's number
    inked = body.crop(ImageOps.invert(body).getbbox())
    save_small(ImageOps.expand(inked, 16, "white"), "derivation.png")


def lab() -> None:
    command = [sys.executable, "-m", "cradle_sym", "lab", "--no-browser"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    with server, sync_playwright() as playwright:
        try:
            program = require("chromium", "the picture of the lab")
            browser = playwright.chromium.launch(executable_path=program)
            page = browser.new_page(viewport={"width": 1360, "height": 850}, locale="en")
            page.goto(server.stdout.readline())
            page.wait_for_selector('#panels[aria-busy="false"]', timeout=300_000)
            (slider := page.locator("#player input[type=range]")).fill("0.81")
            slider.blur()
            page.screenshot(path=HERE / "lab.png")  # with few colours it would lose its greys
        finally:
            server.terminate()


def names_on(page: str, blocks: int) -> dict[str, Any]:
    """Runs the first Python blocks of a page, so that its picture shows what its code does."""
    text = (HERE.parent / page).read_text("utf-8")
    found = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    names: dict[str, Any] = {}
    exec("\n".join(found[:blocks]), names)
    return names


def save_sketch(topic: str) -> None:
    sketch = next(step for step in load_topic(topic).steps if isinstance(step, steps.Figure))
    image = Image.open(io.BytesIO(render(sketch, "en", "png")))
    image.thumbnail((560, 300), Image.Resampling.LANCZOS)
    save_small(image, f"{topic}.png")


def save_last_frame(run: cs.Run, name: str) -> None:
    cs.animate(run, fps=25).save("film.gif")
    with Image.open("film.gif") as film:
        film.seek(film.n_frames - 1)
        save_small(film, name)


def save_figure(figure: Figure, name: str) -> None:
    figure.savefig(name, dpi=DPI)
    save_small(Image.open(name), name)


def save_small(image: Image.Image, name: str) -> None:
    few = image.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    few.save(HERE / name, optimize=True)


PICTURES = (
    cradle, first_run, comparison, integrators, pulse, knocker, friction, fit, sweep,
    pendulum, drum, top, pyramid, derivation, lab,
)  # fmt: skip

if __name__ == "__main__":
    by_name = {picture.__name__: picture for picture in PICTURES}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in sys.argv[1:] or by_name:
            by_name[name]()
