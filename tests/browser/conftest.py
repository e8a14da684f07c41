import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

SIZES = {"phone": {"width": 375, "height": 740}, "desktop": {"width": 1280, "height": 860}}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--disable-gpu",
]
WCAG_22_AA = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
    "preload": False,  # it would fetch the audio
}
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
def look():
    """Checks a page as it stands: no axe-core violation at WCAG 2.2 AA, and no sideways scrolling, also at 320 px.

    Saves light and dark screenshots if a folder is set for them. The page must be able to run script.
    """

    def check(page, name):
        size = page.viewport_size
        for width in (320, size["width"]):
            page.set_viewport_size({**size, "width": width})
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} at {width} px"
        violations = Axe().run(page, options=WCAG_22_AA).response["violations"]
        assert not [(name, each["id"], node["html"]) for each in violations for node in each["nodes"]]
        if folder := os.environ.get("EARWITNESS_TEST_SCREENSHOTS"):
            for scheme in ("dark", "light"):
                page.emulate_media(color_scheme=scheme)
                page.screenshot(path=Path(folder) / f"{name}-{size['width']}-{scheme}.png", animations="disabled")

    return check


@pytest.fixture
def tab_to():
    """Presses Tab until an element has the focus, which fails if the keyboard cannot reach it."""

    def press(locator):
        for _ in range(200):
            if locator.evaluate_all("elements => elements.includes(document.activeElement)"):
                return locator.page.keyboard
            locator.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {locator}")

    return press
