"""Headless Chromium. A page that logs an error or turns to another host fails its test."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest

SCREENS = {
    "laptop": {"width": 1280, "height": 800},
    "phone": {"width": 390, "height": 844, "scale": 3, "touch": True},
}
PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 60_000  # ms, for a busy machine


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="module")  # not for longer: Playwright keeps an event loop running
def chromium():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=PATIENCE)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


@pytest.fixture(params=SCREENS)
def screen(request):
    """The arguments of `visit` for a laptop, and then for a phone."""
    return SCREENS[request.param]


@pytest.fixture
def faults():
    """What went wrong in the pages that a test visited."""
    found = []
    yield found
    assert not found


@pytest.fixture
def visit(chromium, faults):
    """Open a file or an address. Errors that contain one of the words `expected` are let pass."""
    contexts = []

    def open_page(where, width=1280, height=800, scale=1, touch=False, expected=()):
        address = where.as_uri() if isinstance(where, Path) else where

        def is_outside(url):
            if urlsplit(url).scheme in ("data", "blob"):
                return False
            return url != address if isinstance(where, Path) else _origin(url) != _origin(address)

        def refuse(route):
            faults.append(f"a request for {route.request.url}")
            route.abort()

        def note(text):
            if not any(words in text for words in expected):
                faults.append(text)

        context = chromium.new_context(
            viewport={"width": width, "height": height},
            device_scale_factor=scale,
            has_touch=touch,
            is_mobile=touch,
            permissions=["clipboard-read", "clipboard-write"],
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.route(is_outside, refuse)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and note(message.text))
        page.on("pageerror", lambda error: note(f"{error.message}\n{error.stack}"))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()


def _origin(url):
    return urlsplit(url)[:2]
