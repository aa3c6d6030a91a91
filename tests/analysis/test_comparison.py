"""Differences between experiments, and the discounts at which the optimal policy changes."""

from itertools import pairwise

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis import comparison, discounts
from gridlab.core.budget import budget
from gridlab.plot import comparison as pictures
from gridlab.worlds.grid import Grid
from tests import dense
from tests.random_worlds import random_world


def two_exits(row="LS...G", far=5, near=1):
    tiles = {
        ".": {},
        "S": {"entry": True},
        "L": {"reward": near, "then": "end"},
        "G": {"reward": far, "then": "end"},
    }
    return gl.World.parse({"map": [row], "tiles": tiles})


def across(world, low, high):
    experiment = gl.Experiment(world)
    return comparison.difference(*(experiment.with_settings(gamma=g) for g in (low, high)))


def regrets(world, gamma):
    P, R = dense.arrays(world)
    q = R + gamma * P @ dense.solve(P, R, gamma)
    return q.max(axis=1, keepdims=True) - q


@pytest.mark.parametrize("scale", [1e-12, 1, 1e8])
def test_the_entry_turns_from_the_near_exit_to_the_far_one_at_0_5848(scale):
    grid = Grid(two_exits(far=5 * scale, near=scale))
    search = discounts.policy_changes(grid)
    assert [change.gamma for change in search.changes] == pytest.approx(
        [1 / 5, 5 ** (-1 / 3)], abs=1e-6
    )
    assert "at γ = 0.5848 in cell (1, 0)" in discounts.describe(search, grid)


def test_the_difference_map_turns_that_cell_from_left_to_right():
    found = across(two_exits(), 0.5, 0.9)
    assert np.flatnonzero(found.changed).tolist() == [1]
    assert (found.before[1].tolist(), found.after[1].tolist()) == ([0, 0, 0, 1], [0, 1, 0, 0])
    assert found.values[1] == pytest.approx(5 * 0.9**3 - 1)


def test_a_tie_at_a_scanned_discount_does_not_hide_the_change():
    (change,) = discounts.policy_changes(Grid(two_exits("LS.G", far=2))).changes
    assert str(change) == "0.5"


def test_the_lectures_optimal_policy_never_changes():
    grid = Grid(gl.load("lava-lake"))
    assert "is the same" in discounts.describe(discounts.policy_changes(grid), grid)
    assert not across(grid.world.with_settings(policy="optimal"), 0.5, 0.9).changed.any()


def test_an_early_stop_fakes_no_change():
    late = gl.Experiment(two_exits())
    early = late.with_settings(epsilon=4.9)
    assert not (early.run().best & late.run().best)[1].any()
    found = comparison.difference(early, late)
    assert (
        comparison.describe_difference(found, "A", "B")
        == "A and B have the same values; no best move changes."
    )


@pytest.mark.parametrize("seed", range(30))
def test_changes_are_real_and_none_is_missed_between_them(seed):
    world = random_world(np.random.default_rng(seed), max_width=7)
    changes = discounts.policy_changes(Grid(world)).changes
    edges = [0, *(change.gamma for change in changes), discounts.HIGHEST]
    for change in changes:
        # Two moves tie here that do not tie everywhere.
        tied = regrets(world, change.gamma)[change.states] < 1e-5 / (1 - change.gamma) ** 2 * 100
        assert (tied.sum(axis=1) > 1).all()
        earlier = [regrets(world, g) for g in np.linspace(0, change.low - 1e-5, 12).clip(0)]
        worst = np.max([*earlier, regrets(world, change.high)], axis=0)
        assert (worst[change.states].min(axis=1) > 1e-13).all()
    for low, high in pairwise(edges):
        inside = [regrets(world, g) for g in np.linspace(low, high, 7)[1:-1]]
        assert np.max(inside, axis=0).min(axis=1).max() < 1e-6


def test_a_search_that_is_cut_short_claims_no_more_than_it_knows():
    grid = Grid(two_exits())
    rough = discounts.policy_changes(grid, most_solves=8)
    assert [str(change) for change in rough.changes] == ["0.001–0.25", "0.5–0.75"]
    with budget(0):
        assert "Time ran out" in discounts.describe(discounts.policy_changes(grid), grid)


def test_only_worlds_of_one_layout_are_compared():
    with pytest.raises(gl.InputError, match="same walls"):
        comparison.difference(gl.Experiment(two_exits()), gl.Experiment(two_exits("LS#..G")))


def test_worlds_are_told_apart_by_just_what_differs():
    world = gl.load("lava-lake")
    other = world.with_settings(method="auto").with_tile("L", reward=-3)
    assert comparison.distinctions([world, other]) == ["sync, Lava −10", "auto, Lava −3"]


def test_a_notebook_gets_every_picture():
    grid = Grid(two_exits())
    strip = gl.plot.figure(pictures.strip(discounts.policy_changes(grid), grid, {"<b>": 0.5}))
    assert strip.data[1].text == ("0.2", "0.5848")
    assert strip.layout.annotations[0].text.strip() == "&lt;b&gt;"
    board = gl.plot.figure(pictures.difference_scene(across(grid.world, 0.5, 0.9)))
    assert board.data[0].z[0][1] == pytest.approx(2.645)
    runs = [gl.Experiment(grid.world).with_settings(epsilon=e) for e in (1e-3, 1e-6)]
    named = {str(n): (run.settings, run.run()) for n, run in enumerate(runs)}
    chart = gl.plot.figure(pictures.residuals(named))
    assert [shape.y0 for shape in chart.layout.shapes] == [1e-6, 1e-3]
