"""The Convergence page, as a student uses it."""

import pytest
from playwright.sync_api import expect

import gridlab as gl


def test_it_opens_on_the_bounds_and_follows_the_settings(app):
    app.open("/convergence")
    app.says("predicts at most 94 sweeps. The run took 94 sweeps")
    expect(app.page.locator(".legend")).to_contain_text("Bound after the fact")
    app.type("Discount γ, typed", 0.5).says("The run took 15 sweeps")
    assert app.click(1, 1).world().letter_at((1, 1)) == "L"


def test_the_race_parts_once_held_cells_end_the_episode(app):
    app.open("/convergence").press("Race").says("the curves coincide")
    app.press("Make them end the episode").says("times as many")
    assert app.world().tiles["L"].then == "end"


def test_a_click_on_the_chart_chooses_that_gamma(app):
    app.open("/convergence", study="discount")
    app.says("multiplies the residual by 0.9,")
    app.page.locator(".plot").first.locator(".point").nth(5).click(force=True)
    expect(app.page.locator(".lead")).to_contain_text("multiplies the residual by 0.5,")


def test_the_contraction_opens_on_both_starting_tables(app):
    app.open("/convergence").press("Contraction")
    expect(app.board(1)).to_be_in_viewport(ratio=1)
    assert "sweep=0" in app.link()
    app.says("No sweep keeps more than 0.9 of the distance")


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (gl.load("lava-lake").with_settings(gamma=1), "No cell has a finite value"),
        (gl.World.parse({"map": ["#"]}), "every cell is a wall"),
    ],
)
def test_a_world_without_values_gets_a_plain_message(app, world, words):
    app.open("/convergence", world).says(words)
