"""Time a slider of the lab on the default cradle: from its move to the picture that shows it.

It needs Chromium on the PATH, and draws without a GPU.
The film plays meanwhile, and the ghost and the equations are on.
"""

import json
import shutil
import subprocess
import sys
import time

import numpy as np
from playwright.sync_api import Page, sync_playwright
from timing import print_machine

from cradle_sym.lab.jobs import Desk
from cradle_sym.lab.request import Request

VALUES = [f"{hundredths / 100:g}" for hundredths in range(99, 69, -1)]
# The second frame begins only when the first, which holds the new run, has been painted.
MOVE = """async ([value, pause]) => {
    const { page } = await import(document.querySelector("script").src);
    const slider = document.querySelector('[name="cradle.restitution"]');
    const frame = () => new Promise(requestAnimationFrame);
    await new Promise((resume) => setTimeout(resume, pause));
    const start = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    do await frame();
    while (!page.bench.good.run.text.includes(`restitution = ${value}\\n`));
    await frame();
    return performance.now() - start;
}"""


def latencies(page: Page, pause: float) -> list[float]:
    """In ms, with so many between one move's picture and the next move."""
    return [page.evaluate(MOVE, [value, pause]) for value in VALUES]


def server_seconds() -> float:
    """The CPU time of one answer, which others' work on the machine hardly changes."""
    desk, spent = Desk(None), []
    for value in VALUES:
        start = time.process_time()
        json.dumps(desk.answer("run", Request("", changes={"cradle.restitution": value})))
        spent.append(time.process_time() - start)
    return float(np.median(spent))


def page_seconds(page: Page) -> float:
    """Likewise, of the page's own thread. A slow machine would count more frames of a film."""
    page.click(".csp-play")
    page.uncheck("#ghost-shown")
    tools, readings = page.context.new_cdp_session(page), []
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    for value in VALUES:
        page.evaluate(MOVE, [value, 0])
        metrics = {x["name"]: x["value"] for x in tools.send("Performance.getMetrics")["metrics"]}
        readings.append(metrics["TaskDuration"])
    return float(np.median(np.diff(readings)))


def main() -> None:
    print_machine("starlette", "uvicorn")
    command = [sys.executable, "-m", "cradle_sym", "lab", "--no-browser"]
    lab = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with lab, sync_playwright() as playwright:
        assert lab.stdout
        try:
            program = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
            print(f"Chromium {browser.version}, {len(VALUES)} moves of the restitution")
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(lab.stdout.readline())
            page.wait_for_selector('#panels[aria-busy="false"]', timeout=300_000)
            for name, pause in (("single moves", 400), ("a steady drag", 0)):
                median, most = np.percentile(latencies(page, pause), [50, 95])
                print(f"{name:14} median {median:4.0f} ms, 95 in 100 within {most:4.0f} ms")
            own, served = 1e3 * page_seconds(page), 1e3 * server_seconds()
            print(f"CPU time of a move: {served:.0f} ms to answer, {own:.0f} ms in the page")
        finally:
            lab.terminate()


if __name__ == "__main__":
    main()
