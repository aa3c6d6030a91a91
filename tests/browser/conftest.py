"""One server and one browser for all browser tests, and a fresh tab for each."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, NOTE_WRITING, App, Server, launch


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture
def visitor(browser):
    """Return a function that opens a tab on a server. No tab may end with an error in it."""
    apps = []

    def new(server, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        context.add_init_script(NOTE_WRITING)
        apps.append(App(context.new_page(), server.url))
        return apps[-1]

    yield new
    failures = '[data-testid="stException"], .katex-error'
    shown = [text for app in apps for text in app.root.locator(failures).all_inner_texts()]
    for app in apps:
        app.page.context.close()
    assert [*shown, *(error for app in apps for error in app.errors)] == []


@pytest.fixture
def app(visitor, server):
    return visitor(server)
