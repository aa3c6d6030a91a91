"""Files in, figures out, and the Check page."""

import csv
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import gridlab as gl
from gridlab.worlds import files
from gridlab.worlds.moves import MOVES
from tests.browser.driver import ROOT
from tests.browser.test_explore import SLIDES

NAME = '<img src=x onerror="throw 1"> $x$ **b** </script> \\end'


def upload(app, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    app.root.locator("[type=file]:visible").set_input_files(file)
    app.page.wait_for_timeout(100)
    return app.settle()


def save(app, label):
    return app.download(app.root.get_by_role("button", name=label, exact=True))


def test_a_saved_world_opens_again_as_the_same_experiment(app):
    painted = app.open().click(1, 1).type("Discount γ, typed", 0.7).world()
    saved = save(app.press("Files"), "World file")
    assert gl.load(saved) == painted
    upload(app.open(world="blank").press("Files"), saved.name, saved.read_bytes())
    assert app.world() == painted


def test_a_world_too_large_for_a_link_is_saved_whole_and_never_shared_in_part(app):
    rng = np.random.default_rng(0)
    words = rng.choice(["".join(moves) for moves in combinations("↑→↓←↗↘↙↖○", 3)], (200, 200))
    world = gl.World(map=("." * 200,) * 200).with_rules(moves=list(MOVES))
    world = world.with_settings(policy="\n".join(map(" ".join, words)))
    upload(app.open().press("Files"), "large.toml", files.to_toml(world).encode())
    app.says("too large for a link").press("Dismiss").press("Copy link").says("too large")
    assert gl.load(save(app.press("Files"), "World file")) == world


def test_a_pasted_map_is_read_like_a_preset(app):
    app.open().press("Files").choose("Letters and rules", "frozen-lake")
    app.root.get_by_label("Or paste").fill('["SFH", "FFG"]')
    assert app.press("Open").world().rules == gl.load("frozen-lake").rules
    assert app.world().map == ("SFH", "FFG")


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"S.?\n..G", "?"), (b"." * 300, "200x200"), (b"." * 1_000_001, "limit of 1 MB")],
    ids=["letter", "width", "bytes"],
)
def test_a_failed_import_leaves_the_drawing_alone(app, data, words):
    painted = app.open().click(1, 1).world()
    upload(app.press("Files"), "map.txt", data)
    expect(app.root.get_by_role("alert")).to_contain_text(words)
    assert app.world() == painted


def test_the_table_and_the_script_hold_the_sweep_on_screen(app):
    app.open(sweep=1, world="lava-lake").press("Files")
    rows = list(csv.reader(save(app, "CSV").read_text("utf-8").splitlines()))
    assert float(rows[2][-1]) == 19
    quiet = "import plotly.graph_objects as go; go.Figure.show = lambda f: print(f.to_dict())"
    script = f"{quiet}\n{save(app, 'Python script').read_text('utf-8')}"
    assert b"'19.0'" in subprocess.check_output([sys.executable, "-c", script], cwd=ROOT)


@pytest.mark.parametrize(("part", "words"), [(".board", "−41.1"), (".chart", "ε = 0.0005")])
def test_boards_and_charts_download_as_pictures(app, part, words):
    buttons = app.open().root.locator(f"{part} .downloads button")
    assert words in ElementTree.parse(app.download(buttons.first)).getroot().itertext()
    png = app.download(buttons.last)
    assert (png.suffix, png.read_bytes()[:4]) == (".png", b"\x89PNG")


def test_the_offline_page_plays_without_a_server_and_a_name_stays_text(visitor, server):
    app = visitor(server, offline=False)
    app.open(world=gl.load("lava-lake").replace(name=NAME, source=NAME))
    page = save(app.press("Files"), "Offline page")
    app.page.context.set_offline(True)
    app.page.goto(page.as_uri())
    expect(app.root.locator("h1")).to_have_text(NAME)
    expect(app.root.locator(".scatterlayer .trace")).to_have_count(1)
    for _ in range(2):
        app.page.keyboard.press("PageDown")
    expect(app.root.locator(".count")).to_have_text("1 / 94")
    assert "19.0" in [text for text, _, _ in app.written()]


def test_check_passes_the_slide_and_explains_an_early_stop(app):
    slide = "\n".join(" ".join(str(v or "#") for v in row) for row in SLIDES[0]["expected"])
    app.open("/check").type("Paste your table", slide)
    expect(app.root.locator(".text.good")).to_be_visible()
    upload(app, "mine.csv", b"1,2\n3,4")
    expect(app.root.locator(".text.warning")).to_contain_text("17")

    app.press("Try an example").says("sweep 7")
    app.page.goto(app.root.locator(".side a").evaluate("link => link.href"))
    app.settle().says("after 7 sweeps")
