"""Every page on a projector and on a phone, in both themes, and the presenter mode."""

import os

import pytest
from playwright.sync_api import expect

from gridlab.ui.main import PAGES
from tests.browser.driver import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
SCREENS = {
    "projector": ({"width": 1280, "height": 720}, "light"),
    "phone": ({"width": 390, "height": 844}, "dark"),
}
PATHS = ["/", *(f"/{name.lower()}" for name in PAGES[1:])]


def serious_violations(app):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs `npm ci`")
    app.page.evaluate(AXE.read_text("utf-8"))
    found = app.page.evaluate("axe.run('.gridlab')")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("path", PATHS)
def test_a_page_fits_the_screen_asks_only_its_server_and_passes_axe(app, path, screen):
    size, theme = SCREENS[screen]
    app.page.set_viewport_size(size)
    app.page.emulate_media(color_scheme=theme)
    app.open(path)
    expect(app.root.locator('.plot[aria-busy="true"]')).to_have_count(0)
    expect(app.board()).to_be_in_viewport(ratio=1)
    expect(app.root.locator("html[data-theme=dark]")).to_have_count(int(screen == "phone"))
    for fold in app.root.locator("details").all():
        fold.evaluate("fold => fold.open = true")
    main = app.root.locator('[data-testid="stMain"]')
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    assert all(url.removeprefix("blob:").startswith(app.url) for url in app.requests)
    assert serious_violations(app) == []


def test_the_dialogs_pass_axe(app):
    app.open()
    for name in ("Worlds", "Files", "QR code", "Keys"):
        assert serious_violations(app.press(name)) == []
        app.press("Close")


def test_presenting_enlarges_the_board_and_a_clicker_steps_the_sweeps(app):
    usual = app.open().layout()[2]
    app.page.keyboard.press("p")
    expect(app.root.locator(".toolbar")).to_be_hidden()
    assert app.layout()[2] > 1.15 * usual
    for part in (app.board(), app.root.locator(".chart")):
        expect(part).to_be_in_viewport(ratio=1)
    for key in ("PageDown", "PageDown", "ArrowRight", "PageDown", "PageUp"):
        app.page.keyboard.press(key)
    expect(app.root.locator(".count")).to_have_text("2 / 94")


def test_a_clicker_works_while_a_field_or_a_menu_has_the_focus(app):
    app.open()
    for sweep, label in enumerate(["Discount γ, typed", "Speed"]):
        app.root.get_by_label(label, exact=True).press("PageDown")
        expect(app.root.locator(".count")).to_have_text(f"{sweep} / 94")
