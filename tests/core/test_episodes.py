"""Sampled episodes against the rules as `tests.dense` spells them out."""

from collections import Counter

import numpy as np
import pytest

from gridlab.core.budget import budget
from gridlab.core.episodes import ENDED, Simulator, simulate, walk
from gridlab.core.mdp import MDP
from gridlab.errors import InputError
from gridlab.worlds.grid import Grid
from gridlab.worlds.world import World
from tests import dense
from tests.random_worlds import random_world

RIGHT, LEFT = 1, 3


def random_case(seed, gamma):
    rng = np.random.default_rng(seed)
    grid = Grid(random_world(rng))
    policy = rng.dirichlet(np.ones(grid.mdp.n_actions), grid.n_states)
    return rng, grid, Simulator(grid.mdp, policy, gamma, grid.final)


def over(grid):
    """The states in which nothing more happens; the dense model skips most visits to them."""
    return grid.per_state(lambda tile: tile.then == "end") & (grid.world.rules.pay == "enter")


def corridor(row, actions, gamma):
    grid = Grid(World(map=(row,)))
    return Simulator(grid.mdp, actions, gamma, grid.final)


@pytest.mark.parametrize("seed", range(40))
def test_steps_are_drawn_with_the_chances_and_rewards_of_the_rules(seed):
    rng, grid, simulator = random_case(seed, 0.9)
    state, count = rng.integers(grid.n_states), 20_000
    expected = Counter()
    for move, share in zip(grid.world.rules.moves, simulator.policy[state], strict=True):
        for chance, reward, after in dense.outcomes(grid.world, grid.cell_of(state), move):
            gone = after is None or over(grid)[grid.state_at(after)]
            successor = ENDED if gone else grid.state_at(after)
            expected[successor, round(reward, 9)] += share * chance
    drawn = simulator.draw(np.full(count, state), rng)
    successors = simulator.successors[drawn]
    successors[over(grid)[successors]] = ENDED
    seen = Counter(zip(successors, simulator.payments[drawn].round(9), strict=True))
    assert all(expected[outcome] > 0 for outcome in seen)
    for outcome, chance in expected.items():
        assert abs(seen[outcome] - count * chance) <= 5 * (count * chance) ** 0.5 + 1


@pytest.mark.parametrize("gamma", [0, 0.5, 0.9])
@pytest.mark.parametrize("seed", range(25))
def test_mean_return_and_discounted_time_match_the_linear_equations(seed, gamma):
    rng, grid, simulator = random_case(seed, gamma)
    start, count = rng.integers(grid.n_states), 2000
    run = simulate(simulator, np.full(count, start), rng, 160)
    P, R = dense.arrays(grid.world)
    value = dense.evaluate(P, R, gamma, simulator.policy)[start]
    slack = 5 * run.returns.std() / count**0.5 + simulator.most_left_after(160) + 1e-9
    assert abs(run.returns.mean() - value) <= slack
    steps = np.einsum("sa,sat->st", simulator.policy, P)
    time = np.linalg.inv(np.eye(grid.n_states) - gamma * steps)[start]
    assert np.abs(run.discounted_visits - time)[~over(grid)].max(initial=0) <= 0.05 / (1 - gamma)


def test_a_held_tile_stops_the_walk_and_adds_the_geometric_tail():
    simulator, rng = corridor("S.G", [RIGHT] * 3, 0.9), np.random.default_rng(0)
    episode = walk(simulator, 0, rng, 100)
    assert episode.states.tolist() == [0, 1, 2]
    assert episode.running == pytest.approx([0, -0.1, 8.9])
    assert episode.total == pytest.approx(-0.1 + 0.9 * 100)
    run = simulate(simulator, [0, 2], rng, 100)
    assert run.returns == pytest.approx([episode.total, 100])
    assert (run.steps, run.cut.any(), run.visits.tolist()) == (2, False, [0.5, 0.5, 1])


def test_two_cells_that_point_at_each_other_are_cut_off():
    simulator, rng = corridor("..", [RIGHT, LEFT], 0.9), np.random.default_rng(0)
    episode, run = walk(simulator, 0, rng, 30), simulate(simulator, [0, 1], rng, 30)
    assert (episode.steps, episode.tail) == (30, None)
    assert (run.steps, run.cut.all()) == (30, True)
    # Every step pays the same, so the bound is met exactly.
    assert run.returns + 1 == pytest.approx([simulator.most_left_after(30)] * 2)


def test_a_model_without_a_grid_ends_by_its_missing_probability():
    one = np.array([0], np.int32)
    mdp = MDP(np.array([[1.0]]), np.array([0, 1], np.int32), one, np.array([0.75]))
    simulator, rng = Simulator(mdp, [0], 1), np.random.default_rng(0)
    run = simulate(simulator, one.repeat(20_000), rng, 1000)
    assert (run.last == ENDED).all()
    assert run.returns.mean() == pytest.approx(4, abs=0.1)
    episode = walk(simulator, 0, rng, 1000)
    assert (episode.total, episode.tail) == (episode.steps, 0)


def test_out_of_time_cuts_the_episodes_off():
    with budget(0):
        run = simulate(corridor("...", [LEFT] * 3, 1), [0], np.random.default_rng(0), 10**9)
    assert (run.steps, run.cut.all()) == (0, True)


def test_a_start_that_is_no_state_is_refused():
    simulator, rng = corridor("S.G", [RIGHT] * 3, 0.9), np.random.default_rng(0)
    with pytest.raises(InputError, match="the states are 0 to 2"):
        simulate(simulator, [3], rng, 10)
    with pytest.raises(InputError, match="the states are 0 to 2"):
        walk(simulator, -1, rng, 10)
