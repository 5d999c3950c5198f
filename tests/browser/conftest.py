import os
import shutil

import pytest

from tests import make

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    # Playwright runs an event loop in this thread, which Django would take for asynchronous code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)
    del os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"]


@pytest.fixture
def open_page(browser, live_server, transactional_db):
    """Opens a fresh page, signed in if given a user. Script and policy errors fail the test."""
    contexts, errors = [], []

    def opened(user=None, **options):
        contexts.append(browser.new_context(base_url=live_server.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        if user:
            page.goto("/accounts/login/")
            page.fill("[name=login]", user.username)
            page.fill("[name=password]", make.PASSWORD)
            with page.expect_navigation():
                page.press("[name=password]", "Enter")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []
