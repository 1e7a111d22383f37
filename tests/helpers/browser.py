"""Pages opened in the system's Chromium: `with opened(path) as tab: ...`."""

import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pytest

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 900}


@dataclass
class Tab:
    page: object
    """Playwright's page."""
    requests: list = field(default_factory=list)
    """Whatever the page tried to fetch besides itself. None of it is let through."""
    errors: list = field(default_factory=list)

    def scrolls_sideways(self):
        root = "document.documentElement"
        return self.page.evaluate(f"{root}.scrollWidth > {root}.clientWidth")


@contextmanager
def opened(path, viewport=DESKTOP):
    """The file in a browser. Without one the test is skipped, or fails if `CI` is set."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _unavailable("Playwright is not installed")
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    program = next(filter(None, programs), None)
    if program is None:
        _unavailable("no Chromium is on the PATH")

    address = Path(path).resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        tab = Tab(browser.new_page(viewport=viewport))

        def gate(route):
            if route.request.url == address:
                route.continue_()
            else:
                tab.requests.append(route.request.url)
                route.abort()

        tab.page.route("**/*", gate)
        tab.page.on("pageerror", lambda error: tab.errors.append(error.message))
        tab.page.goto(address)
        try:
            yield tab
        finally:
            browser.close()


def _unavailable(cause):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs a browser: {cause}.")
