"""Explore: what the board shows, and playing it back."""

import json
import math
import re

import pytest
from playwright.sync_api import expect

import gridlab as gl
from tests.browser.driver import ROOT

SLIDES = json.loads((ROOT / "tests/reference/lava-lake.json").read_text("utf-8"))["checks"]


def by_cell(table):
    rows = enumerate(reversed(table))
    return {(x, y): v for y, row in rows for x, v in enumerate(row) if v is not None}


def residuals(app):
    plot = app.root.locator('.plot[aria-busy="false"]')
    return plot.evaluate("plot => [...plot.data[0].y]")


def test_the_first_screen_is_slide_70_and_half_the_discount_is_slide_71(app):
    app.open().says("Converged in 94 sweeps")
    assert app.numbers() == by_cell(SLIDES[0]["expected"])
    assert residuals(app)[0] == pytest.approx(9)
    for part in (app.board(), app.root.locator(".chart"), app.root.locator(".brushes")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(app.root.get_by_role("button", name="Lava")).to_have_attribute("aria-pressed", "true")

    app.type("Discount γ, typed", "0,5").says("Converged in 15 sweeps")
    # The slide rounds cell (13, 6), which is -6.3498, twice.
    assert app.numbers() == by_cell(SLIDES[1]["expected"]) | {(13, 6): -6.3}
    assert residuals(app)[0] == pytest.approx(5)


def test_hover_writes_out_a_backup_and_names_the_state(app):
    backup = app.open().root.locator(".inspector")
    for cell, state in {(0, 5): "s1", (1, 1): "s2", (16, 5): "s108", (8, 0): "s51"}.items():
        app.page.mouse.move(*app.point(*cell))
        expect(backup.locator(".title")).to_have_text(re.compile(rf"{state}$"))
    expect(backup.locator(".line").first).to_have_text("↑−0.1 + 0.9 × (−45.59)= −41.13")


def test_a_pinned_cell_is_not_painted_and_follows_the_playback(app):
    app.open().press("Inspect").click(16, 5).press("Step forward").press("Step forward")
    expect(app.root.locator(".inspector .total")).to_have_text("V = Q = 19.00")
    assert app.numbers()[16, 5] == 19
    expect(app.root.locator(".chart .cursor")).to_be_visible()
    assert app.world() == gl.load("lava-lake")

    app.page.reload()
    expect(app.settle().root.locator(".inspector .total")).to_have_text("V = Q = 19.00")
    app.root.get_by_label("Go to sweep").fill("80")
    app.press("Play")
    expect(app.root.locator(".count")).to_have_text("94 / 94")
    assert app.numbers()[16, 5] == 100


def test_gamma_acts_while_it_is_dragged_and_the_drag_undoes_at_once(app):
    box = app.open().root.get_by_label("Discount γ", exact=True).bounding_box()
    middle = box["y"] + box["height"] / 2
    app.page.mouse.move(box["x"] + 0.7 * box["width"], middle)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 0.5 * box["width"], middle, steps=5)
    app.settle().says("Converged in 15 sweeps")
    app.page.mouse.up()
    app.press("Undo").says("Converged in 94 sweeps")


def test_the_three_policies_of_the_book_and_one_improvement(app):
    app.open(world="zhao-2x2")
    for name, value in {"Around": 9, "Half and half": 8.5, "Through": 8}.items():
        assert app.press(name).numbers()[0, 1] == value
    app.says("not greedy in 1 flagged cell").press("Improve").says("greedy in every cell")
    assert app.numbers()[0, 1] == 9
    assert app.press("Undo").numbers()[0, 1] == 8


def test_arrows_are_painted_and_mixed(app):
    app.open(world="zhao-2x2").press("Arrows").press("→").click(0, 1)
    assert app.numbers()[0, 1] == 8
    assert app.press("Mix").press("↓").click(0, 1).numbers()[0, 1] == 8.5
    assert app.press("←").click(0, 1).numbers()[0, 1] == 7.6
    assert app.press("Optimal").numbers()[0, 1] == 9
    assert app.press("Painted").numbers()[0, 1] == 7.6


def test_an_in_place_sweep_plays_cell_by_cell_beside_its_pseudocode(app):
    world = gl.load("sutton-4x4").with_settings(method="in-place", decimals=4, policy="uniform")
    app.open(world=world, cells="true", code="true", sweep=3)
    assert [app.numbers()[x, 3] for x in range(4)] == [0, -1, -1.25, 0]
    app.press("Step forward")
    expect(app.root.locator(".count")).to_have_text(re.compile("^4 /"))
    assert app.numbers()[3, 3] == -1.3125
    expect(app.root.locator(".pseudocode")).to_have_attribute("data-phase", "step")


def test_policy_iteration_plays_round_by_round(app):
    app.open(world="russell-norvig-3e").unfold("Method").choose("Method", "Policy iteration")
    app.says("rounds").press("Step forward").press("Step forward")
    expect(app.root.locator(".count")).to_have_text(re.compile("^1 /"))
    assert app.caption() == "V*, γ = 1, round 1"


def test_held_tiles_at_gamma_one_are_explained_and_cured(app):
    app.open().type("Discount γ, typed", 1).says("hold the agent pay for ever")
    assert app.numbers()[16, 5] == math.inf
    app.press("Make them end the episode").says("Converged")
    assert all(map(math.isfinite, app.numbers().values()))


def test_a_new_tile_can_be_defined_and_painted(app):
    app.open(world=gl.World(map=("S..G",))).unfold("Tiles").type("New tile", "T").unfold("Tile T")
    tile = app.root.locator("details details[open]")
    tile.get_by_role("combobox").select_option(label="Teleport")
    app.settle().type("To cells", "(3, 0)").press("Teleport T").click(1, 0)
    assert app.world().tiles["T"].then == ((3, 0),)
    assert app.numbers()[0, 0] == 90


def test_every_card_of_the_gallery_has_a_picture_and_opens_its_world(app):
    cards = app.open().press("Worlds").root.locator(".card")
    cards.last.scroll_into_view_if_needed()
    app.root.wait_for_function("[...document.images].every((image) => image.naturalWidth)")
    cards.last.click()
    assert app.settle().world() == gl.load("frozen-lake")
    assert app.press("Undo").world() == gl.load("lava-lake")
