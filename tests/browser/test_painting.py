"""Painting by mouse, finger and keyboard, and what must never lose a drawing."""

import sys

import pytest
from playwright.sync_api import expect

import gridlab as gl
from tests.browser.driver import ROOT, Server

FLOOR = gl.World(map=("." * 10,) * 5)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def test_click_drag_rectangle_undo_redo_and_clear(app):
    app.open(world=gl.World(map=("....",) * 3)).click(0, 0).press("Wall").drag((0, 2), (3, 2))
    app.press("Exit").page.keyboard.down("Shift")
    app.drag((2, 0), (3, 1)).page.keyboard.up("Shift")
    assert app.world().map == ("####", "..GG", "L.GG")
    assert app.press("Undo").press("Undo").world().map == ("....", "....", "L...")
    assert app.press("Redo").world().map == ("####", "....", "L...")
    assert app.press("Clear").world().map == ("....",) * 3
    assert app.press("Undo").world().map == ("####", "....", "L...")


def test_resizing_keeps_what_is_painted(app):
    app.open(world=gl.World(map=("LG",))).unfold("Size").type("Width", 200).type("Height", 200)
    assert app.type("Height", 2).type("Width", 3).world().map == ("...", "LG.")
    app.type("Width", 201).says("from 1 to 200")
    assert app.world().width == 3


def test_the_link_follows_the_visitor_and_back_does_not_replay_strokes(app):
    entries = app.open(world=FLOOR).page.evaluate("history.length")
    painted = app.click(0, 0).click(1, 0).type("Discount γ, typed", 0.3).world()
    assert painted.map[-1].startswith("LL.")
    assert app.page.evaluate("history.length") == entries

    app.page.get_by_role("link", name="Equations").click()
    app.says("Each row is a state").settle().click(2, 0)
    app.page.go_back()
    app.says("Converged").settle().link()
    app.page.reload()
    assert app.settle().world() == painted.replace(map=(*painted.map[:-1], "LLL......."))


def test_fifty_fast_clicks_arrive_although_each_solve_takes_three_seconds(visitor):
    with Server((sys.executable, ROOT / "tests/browser/slow_server.py"), PYTHONPATH=ROOT) as slow:
        app = visitor(slow).open(world=FLOOR)
        for point in [app.point(x, y) for x in range(10) for y in range(5)]:
            app.page.mouse.click(*point)
        assert app.covered() == pytest.approx(1, abs=0.01), "each cell shows its new tile at once"
        assert "Lava at (9, 4)" in app.board().evaluate("board => board.lastChild.written[0]")
        expect(app.board()).to_have_attribute("aria-busy", "true")
        expect(app.root.get_by_role("progressbar")).to_be_visible()
        assert app.settle().world().map == ("L" * 10,) * 5
        assert list(app.numbers().values()) == pytest.approx([-100] * 50)
        assert app.covered() < 0.02


def test_a_page_carries_on_when_the_server_is_killed_and_restarted(visitor):
    with Server() as server:
        app = visitor(server).open(world=FLOOR).click(0, 0)
        second, third = app.point(1, 0), app.point(2, 0)
        app.page.mouse.move(*second)
        app.page.mouse.down()
        server.kill()
        app.page.mouse.move(*third)
        app.page.mouse.up()
        server.start()
        assert app.settle().numbers()[2, 0] == -100
        assert app.click(3, 0).world().map[-1] == "LLLL......"


def test_a_world_of_walls_stays_on_the_board_to_be_mended(app):
    app.open(world=gl.World(map=("#.",))).press("Wall").click(1, 0).says("wall")
    app.page.goto(app.link())
    assert app.settle().press("Exit").click(0, 0).numbers() == {(0, 0): 100}


@pytest.mark.parametrize("query", ["v=1&w=eJyrVspN", "v=9&w=x", "world=no-such", "world=run.py"])
def test_a_broken_link_says_so_and_opens_the_first_screen(app, query):
    app.page.goto(f"{app.url}/?{query}")
    expect(app.settle().root.get_by_role("alert")).to_contain_text(["."])
    app.says("Converged in 94 sweeps")


def test_a_value_that_cannot_be_used_is_refused_and_the_drawing_stays(app):
    painted = app.open(world=FLOOR).click(0, 0).world()
    for typed in ("1.5", "much"):
        app.type("Discount γ, typed", typed).says("gamma")
        expect(app.root.get_by_label("Discount γ, typed")).to_have_value("0.9")
        assert app.world() == painted


def test_each_visitor_has_an_experiment_of_their_own(visitor, server):
    first, second = (visitor(server).open(world=FLOOR) for _ in range(2))
    first.click(0, 0)
    assert second.click(1, 0).world().map[-1] == ".L........"
    assert first.click(2, 0).world().map[-1] == "L.L......."


def test_the_keyboard_paints_and_a_screen_reader_is_told_the_cell(app):
    keys = app.open(world=gl.World(map=("...", "..G"))).page.keyboard
    keys.press("4")
    app.board().focus()
    for key in ("ArrowRight", "Shift+ArrowRight", "Space", "ArrowDown", "ArrowLeft"):
        keys.press(key)
    assert app.settle().world().map == (".##", "..G")
    spoken = app.root.locator(".board [aria-live]")
    expect(spoken).to_have_text("Floor at 1, 0: value 100.0, best moves right")
    keys.press("Control+z")
    assert app.settle().world().map == ("...", "..G")
    keys.press("?")
    expect(app.root.get_by_role("dialog", name="Keys")).to_contain_text("Undo")


def test_a_finger_paints_and_two_fingers_only_zoom(visitor, server):
    app = visitor(server, **PHONE).open(world=FLOOR)
    screen = app.page.context.new_cdp_session(app.page)

    def touch(kind, *cells):
        points = [dict(zip("xy", app.point(*cell), strict=True)) for cell in cells]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    touch("Start", (0, 0))
    touch("Move", (3, 0))
    touch("End")
    painted = app.settle().world()
    assert painted.map[-1] == "LLLL......"

    whole = len(app.written())
    touch("Start", (4, 2))
    touch("Start", (4, 2), (5, 2))
    touch("Move", (2, 2), (7, 2))
    touch("End")
    assert app.settle().world() == painted
    assert len(app.written()) < whole / 2


def test_zooming_into_a_large_world_shows_numbers_and_paints_the_right_cell(app):
    app.open(world=gl.World(map=("." * 200,) * 200))
    assert not app.numbers()
    app.page.mouse.move(*app.point(150, 40))
    app.page.keyboard.down("Control")
    for _ in range(11):
        app.page.mouse.wheel(0, -100)
    app.page.keyboard.up("Control")
    assert app.numbers()
    app.page.mouse.down()
    app.page.mouse.up()
    assert app.settle().world().letter_at((150, 40)) == "L"


def test_a_drag_that_ends_the_typing_of_a_bad_value_is_kept(app):
    app.open(world=FLOOR).root.get_by_label("Discount γ, typed").fill("1.5")
    world = app.drag((0, 0), (4, 0)).says("gamma").settle().world()
    assert (world.map[-1], world.settings.gamma) == ("LLLLL.....", 0.9)


def test_a_sweep_stays_behind_on_its_page(app):
    assert app.open(world="lava-lake", sweep=3).caption().endswith("sweep 3")
    app.page.get_by_role("link", name="Convergence").click()
    assert app.says("The bound predicts").settle().caption().endswith("sweep 94")


def test_a_stroke_brings_its_cells_backup_along(app):
    app.open(world=FLOOR).page.mouse.move(*app.point(0, 0))
    expect(app.root.locator(".inspector")).to_contain_text("Floor at (0, 0)")
    app.requests.clear()
    expect(app.click(0, 0).root.locator(".inspector")).to_contain_text("Lava at (0, 0)")
    assert not [url for url in app.requests if url.endswith("/explain")]
