"""A world's MDP against the rules as `tests.dense` spells them out, one cell at a time."""

import numpy as np
import pytest

import gridlab as gl
from gridlab.worlds import dynamics
from gridlab.worlds.grid import Grid
from tests import dense
from tests.random_worlds import random_world


@pytest.mark.parametrize("seed", range(150))
def test_the_model_is_that_of_the_rules(seed):
    world = random_world(np.random.default_rng(seed))
    grid, (P, R), kept = Grid(world), dense.arrays(world), dense.worth_visiting(world)
    cells = dense.cells(world)
    assert [grid.cell_of(state) for state in range(grid.n_states)] == cells
    assert grid.mdp.rewards == pytest.approx(R)

    found = grid.mdp.transitions().toarray().reshape(P.shape)
    assert found[:, :, kept] == pytest.approx(P[:, :, kept])
    for cell, chances, bumps in zip(cells, found, grid.bumps, strict=True):
        then = dense.tile_at(world, cell).then
        assert chances.sum(axis=1) == pytest.approx(float(then != "end"))
        landings = [dense.land(world, cell, dense.STEPS[move]) for move in world.rules.moves]
        assert bumps.tolist() == [bumped and then is None for _, bumped in landings]


@pytest.mark.parametrize(
    ("row", "then", "message"),
    [
        ("##", None, "every cell is a wall"),
        ("T.", "entry", "tiles.T.then: it sends the agent to an entry, but the map has none"),
        ("T#", [[1, 0]], r"tiles.T.then: \(1, 0\) is a wall or off the map"),
        ("T.", [[-1, 0]], r"tiles.T.then: \(-1, 0\) is a wall or off the map"),
    ],
)
def test_a_drawing_that_defines_no_model_is_refused(row, then, message):
    with pytest.raises(gl.InputError, match=message):
        gl.World.parse({"map": [row], "tiles": {"T": {"then": then}}}).to_mdp()


def test_teleports_that_would_fill_the_memory_are_refused():
    world = gl.World.parse({"map": ["S" * 1000, "T" * 1000], "tiles": {"T": {"then": "entry"}}})
    with pytest.raises(gl.InputError, match=f"limit is {dynamics.MAX_TELEPORT_OUTCOMES:,}"):
        world.to_mdp()


def test_more_than_four_million_cells_are_refused_before_any_model_is_built():
    assert gl.World.parse({"map": ["." * 2000] * 2000}).height == 2000
    with pytest.raises(gl.InputError, match="4,002,000 cells, and the limit is 4,000,000"):
        gl.World.parse({"map": ["." * 2000] * 2001})
