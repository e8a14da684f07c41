import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

SIZES = {"phone": {"width": 375, "height": 740}, "desktop": {"width": 1280, "height": 860}}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
expect.set_options(timeout=30_000)


@pytest.fixture
def chromium():
    names = [os.environ.get("EARWITNESS_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH, or EARWITNESS_TEST_CHROMIUM")
    # Not kept for the session: Django's ORM refuses to run while Playwright's event loop does.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def new_page(chromium):
    """Opens a page in a new browser profile. A script error or a breach of the CSP fails the test."""
    faults = []

    def open_page(size="desktop", **options):
        page = chromium.new_context(viewport=SIZES[size], has_touch=size == "phone", **options).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    assert not faults


@pytest.fixture
def look(request):
    """Checks that nothing scrolls sideways. Saves light and dark screenshots if a folder is set for them."""

    def check(page, name):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        if folder := os.environ.get("EARWITNESS_TEST_SCREENSHOTS"):
            for scheme in ("dark", "light"):
                page.emulate_media(color_scheme=scheme)
                path = Path(folder) / f"{name}-{page.viewport_size['width']}-{scheme}.png"
                page.screenshot(path=path, animations="disabled")

    return check
