"""Downloads hold what the board shows."""

import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest

import gridlab as gl
from gridlab.ui import boards, exports, limits, solving
from gridlab.worlds import links

HELD_EXIT = gl.World(map=("S.G",)).with_settings(gamma=0.5)


def shown(world, index, **source):
    defaults = {"link": links.to_query(world), "style": {}, "by_cell": False, "cut_at": None}
    return boards.Shown.parse(defaults | source | {"index": index})


def row(text):
    return json.loads(f"[{text}]")


def test_only_a_board_of_this_world_chooses_the_sweep():
    other = shown(HELD_EXIT.with_settings(gamma=0.9), 1)
    assert row(exports.text("csv", HELD_EXIT, [other, shown(HELD_EXIT, 2)])) == [4.9, 15, 15]
    assert row(exports.text("csv", HELD_EXIT, [other])) == pytest.approx([9.9, 20, 20], 1e-5)


@pytest.mark.parametrize("method", ["sync", "in-place", "q-iteration", "policy-iteration"])
def test_at_gamma_1_a_script_gives_the_values_on_screen(method, monkeypatch):
    world = gl.World(map=("G...#.",)).with_tile("G", then="end")
    world = world.with_settings(gamma=1, method=method)
    board, names = shown(world, 1), {}
    monkeypatch.setattr(go.Figure, "show", lambda _: None)
    exec(exports.text("python", world, [board]), names)
    assert names["solution"].values[-1] == -np.inf
    assert np.array_equal(names["solution"].values, board.film().scene(1).frame.values)


def test_a_run_that_ran_out_of_time_is_handed_out_under_its_sweep(monkeypatch):
    world = HELD_EXIT.with_settings(gamma=0.99999, epsilon=1e-9, decimals=3)
    monkeypatch.setattr(limits, "SECONDS", 0.05)
    with limits.request():
        cut = solving.solve(world).solution.sweeps
    solving._runs.clear()
    with limits.request():
        table = exports.text("markdown", world, [shown(world, cut, cut_at=cut)])
    assert f"after {cut:,} sweeps" in table
    held = float(re.findall(r"[\d.]+", table)[-1])
    assert held == pytest.approx(10 * (1 - 0.99999**cut) / (1 - 0.99999), abs=1e-3)
    with pytest.raises(gl.InputError, match="no longer kept"):
        solving.solve(world, cut + 1)
