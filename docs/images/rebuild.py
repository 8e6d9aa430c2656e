"""Rebuilds the pictures of the manual: `make images`. Needs pdflatex, pdftoppm and Chromium."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import cradle_sym as cs
from cradle_sym.documents.export import Document
from cradle_sym.documents.programs import require
from cradle_sym.documents.steps import Derivation, Heading
from cradle_sym.symbolic.discovery import load_topic

HERE = Path(__file__).parent
COLOURS = 160


def animation() -> None:
    cradle = cs.Cradle(restitution=1)
    run = cs.simulate(cradle, cradle.lift(degrees=30, balls=2), duration=1.08)  # loops evenly
    cs.animate(run, fps=25).save(HERE / "cradle.gif")


def comparison(scratch: Path) -> None:
    cradle = cs.Cradle()
    both = cs.compare(cradle, cradle.lift(degrees=45), duration=4)
    cs.plot(both).savefig(scratch / "comparison.png", dpi=90)
    save_small(Image.open(scratch / "comparison.png"), "comparison.png")


def derivation(scratch: Path) -> None:
    """The section of the pendulum's page that holds its equation of motion."""
    whole = load_topic("pendulum")
    result = whole.steps.index(whole.equations["angular_acceleration"])
    heading = max(i for i in range(result) if isinstance(whole.steps[i], Heading))
    piece = Derivation("The pendulum's equation of motion")
    piece.steps = whole.steps[heading + 1 : result + 1]
    Document([piece]).save(scratch / "piece.pdf")
    program = require("pdftoppm", "the picture of a derivation")
    command = [program, "-r", "110", "-gray", "-png", "-singlefile", "piece.pdf", "piece"]
    subprocess.run(command, cwd=scratch, check=True)
    page = Image.open(scratch / "piece.png").convert("L")
    body = page.crop((0, 0, page.width, page.height * 9 // 10))  # without the page's number
    inked = body.crop(ImageOps.invert(body).getbbox())
    save_small(ImageOps.expand(inked, 16, "white"), "derivation.png")


def lab(scratch: Path) -> None:
    command = [sys.executable, "-m", "cradle_sym", "lab", "--no-browser"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    with server, sync_playwright() as playwright:
        try:
            program = require("chromium", "the picture of the lab")
            browser = playwright.chromium.launch(executable_path=program)
            page = browser.new_page(viewport={"width": 1360, "height": 850}, locale="en")
            page.goto(server.stdout.readline())
            page.wait_for_selector('#panels[aria-busy="false"]', timeout=300_000)
            page.locator("#player input[type=range]").fill("0.81")
            page.screenshot(path=scratch / "lab.png")
        finally:
            server.terminate()
    save_small(Image.open(scratch / "lab.png"), "lab.png")


def save_small(image: Image.Image, name: str) -> None:
    few = image.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    few.save(HERE / name, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        animation()
        comparison(Path(folder))
        derivation(Path(folder))
        lab(Path(folder))
