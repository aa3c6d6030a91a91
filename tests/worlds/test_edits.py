"""Edits that touch several keys, and what each preset's tiles are called."""

import pytest

import gridlab as gl
from gridlab.worlds import edits, kinds, presets

PAINTED = gl.World(map=("L.", "SG")).with_settings(policy="↓ ←↓\n→ ↑")


def test_resizing_keeps_each_cell_and_arrow_at_its_coordinates():
    larger = edits.resize(PAINTED, 3, 3)
    assert larger.map == ("...", "L..", "SG.")
    assert larger.settings.policy == ". . .\n↓ ←↓ .\n→ ↑ ."
    assert edits.resize(larger, 1, 1).map == ("S",)
    assert edits.resize(larger, 2, 2) == PAINTED


def test_a_move_that_is_taken_away_leaves_the_painted_policy():
    assert edits.with_moves(PAINTED, ["up", "left"]).settings.policy == ". ←\n. ↑"


def test_a_removed_tile_becomes_floor_and_the_usual_five_stay():
    world = edits.add_tile(PAINTED, "x").replace(map=("xx", "SG"))
    assert edits.remove_tile(world, "x") == PAINTED.replace(map=("..", "SG"))
    with pytest.raises(gl.InputError, match="always exists"):
        edits.remove_tile(world, "L")
    with pytest.raises(gl.InputError, match="already"):
        edits.add_tile(world, "x")


def test_the_brushes_paint_a_books_own_letters():
    brushes = kinds.brush_letters(gl.load("frozen-lake"))
    assert brushes == {"lava": "H", "exit": "G", "entry": "S", "wall": "#", "floor": "F"}


@pytest.mark.parametrize("name", presets.catalogue())
def test_every_tile_on_a_preset_has_a_brush(name):
    world = gl.load(name)
    assert set(world.tiles_in_use()) <= set(kinds.labels(world))
