"""A real Chromium. Any error in a page fails the test that opened it."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# The shell is the same engine without the window, and takes about half the CPU.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=15_000)


# Not for the whole session: while Playwright runs, no other test in the process can start an event loop.
@pytest.fixture(scope="package")
def browser():
    executable = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=[*OFFLINE, "--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def expected_failures():
    """Chromium logs every failed request as an error. A test that causes one adds its status or cause here."""
    return []


@pytest.fixture
def page(browser, expected_failures):
    context = browser.new_context(viewport={"width": 1440, "height": 900}, color_scheme="light")
    context.set_default_timeout(15_000)
    tab = context.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield tab
    context.close()

    def is_expected(error):
        return any(re.match(f"Failed to load resource: .*{cause}", error) for cause in expected_failures)

    assert [error for error in errors if not is_expected(error)] == []
