"""World files: read as people write them, refused with a cure, and written to load back."""

import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings

import gridlab as gl
from gridlab.worlds import files, links, loading, presets
from tests.worlds.any_world import any_world

SAMPLES = Path(__file__).parents[1] / "samples"
CLEAN = """map = '''
S.G
.#L
'''
[rules]
moves = ["up", "up-left"]
slip_back = 0.1
[tiles]
G = { reward = 1, then = "end" }
[settings]
method = "in-place"
policy = "uniform"
"""


@pytest.mark.parametrize("suffix", [".toml", ".link"])
@pytest.mark.parametrize("name", ["format-1", "format-1-defaults"])
def test_format_1_keeps_its_meaning(name, suffix):
    expected = json.loads((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))
    assert gl.load(SAMPLES / f"{name}{suffix}") == gl.World.parse(expected)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(any_world())
def test_any_world_comes_back_from_file_link_and_json(world):
    assert loading.read(files.to_toml(world).encode()) == world
    assert loading.read(links.local_address(world).encode()) == world
    assert gl.World.parse(world.model_dump(mode="json")) == world


def test_a_map_of_quotes_comes_back():
    world = gl.World(map=["'''\"", '"""\\'], tiles={"'": {}, '"': {}, "\\": {}})
    assert files.from_toml(files.to_toml(world)) == world


@pytest.mark.parametrize("name", presets.catalogue())
def test_a_saved_file_shows_its_map_and_tiles(name):
    world = presets.load(name)
    text = files.to_toml(world)
    assert "\n".join(["'''", *world.map, "'''"]) in text
    assert tomllib.loads(text)["tiles"].keys() >= set("".join(world.map))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("map", "\ufeffMap"),
        ("S.G\n.#L", "    S.G  \n\n\t.#L"),
        ("S.G\n.#L", "S . G\n. # L"),
        ("S.G\n.#L", "s.g\n.#l"),
        ("'''\nS.G\n.#L\n'''", '["S.G", ".#L"]'),
        ("[rules]", "[Rules]"),
        ("slip_back", "Slip-Back"),
        ("up-left", "Up_Left"),
        ('then = "end"', 'THEN = "End"'),
        ("in-place", "In place"),
        ("uniform", "Uniform "),
    ],
)
def test_what_is_forgiven(old, new):
    assert files.from_toml(CLEAN.replace(old, new)) == files.from_toml(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "map: this key is required"),
        ("format = 2\n" + CLEAN, "format: .* update gridlab"),
        ("format = true\n" + CLEAN, "write format = 1"),
        ("gamma = 0.5\n" + CLEAN, r"gamma: .* belongs under \[settings\]"),
        (CLEAN + "gama = 0.5", "settings.gama: .* did you mean gamma"),
        (CLEAN + "discount = 0.5", "did you mean gamma"),
        (CLEAN + "gamma = true", "settings.gamma: should be a valid number"),
        (CLEAN + "gamma = '0.5'", "without quotes"),
        (CLEAN + "gamma = 1.5", "settings.gamma: .* less than or equal to 1"),
        (CLEAN + "gamma = nan", "settings.gamma"),
        (CLEAN + "gamma = 0,5", "line 13, .* with a point"),
        (CLEAN + "gamma = .5", "line 13, .* both sides"),
        (CLEAN + "gamma = 1/2", "as a decimal"),
        (CLEAN + "init = zeros", "in quotes"),
        (CLEAN + "init = “zeros”", "straight quotes"),
        (CLEAN + "method = 'sync'", "line 13, .* twice"),
        (CLEAN + "Method = 'sync'", "twice"),
        (CLEAN + "sweeps = " + "9" * 5000, "endless number"),
        (CLEAN + "x = " + "[" * 5000, "nests too deeply"),
        (CLEAN.replace("L\n'''", "L"), "line 1: .* never closed"),
        (CLEAN.replace(".#L", ".#"), "row 2 has 2 cells but row 1 has 3"),
        (CLEAN.replace(".#L", ".Q."), "row 2, column 2 has 'Q'"),
        (CLEAN.replace("S.G\n.#L", "S. G\n.# L"), "a space is no tile"),
        (CLEAN.replace("G = ", "# = 1\n. = "), "letter in quotes"),
        (CLEAN.replace("G = ", "Goal = "), "one character"),
        (CLEAN.replace('"end"', "[1, 0]"), r"tiles.G.then: .* \[\[1, 0\]\]"),
        (CLEAN.replace("reward = 1", "wind = [1]"), "tiles.G.wind: should be two numbers"),
        (CLEAN.replace("reward = 1", "entry = 1"), "tiles.G.entry"),
        (CLEAN.replace("uniform", "greedy"), "policy: 'greedy' is unknown"),
        (CLEAN.replace("uniform", "^ ^ ^"), "policy: the table is 1 high"),
        (CLEAN.replace("uniform", "^ ^ ^\\n^ > ^"), "row 2 has '→'"),
    ],
    ids=lambda text: text[-30:],
)
def test_errors_name_the_place_and_the_cure(text, message):
    with pytest.raises(gl.InputError, match=message):
        files.from_toml(text)
