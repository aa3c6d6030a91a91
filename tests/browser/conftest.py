"""One server and one browser for all browser tests, and a fresh tab for each."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, NOTE_WRITING, QUIET, App, Server


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """A browser that keeps its caches on disk, which halves the time that a page takes to load."""
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"), executable_path=CHROMIUM, args=QUIET
        )
        yield context
        context.close()


@pytest.fixture(scope="session")
def server(profile):
    with Server() as running:
        yield running


@pytest.fixture
def visitor(profile):
    """Return a function that opens a tab on a server. No tab may end with an error in it.

    With `options` the tab gets a context of its own.
    """
    apps = []

    def new(server, **options):
        page = profile.browser.new_page(**options) if options else profile.new_page()
        page.add_init_script(NOTE_WRITING)
        apps.append(App(page, server.url))
        return apps[-1]

    yield new
    failures = '[data-testid="stException"], .katex-error'
    shown = [text for app in apps for text in app.root.locator(failures).all_inner_texts()]
    for app in apps:
        app.page.close()
    assert [*shown, *(error for app in apps for error in app.errors)] == []


@pytest.fixture
def app(visitor, server):
    return visitor(server)
