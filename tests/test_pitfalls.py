"""Small inputs on which other grid-world programs go wrong, with the right answers."""

import gymnasium
import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis import discounts, findings
from gridlab.analysis.check import check
from gridlab.analysis.convergence import race
from gridlab.analysis.explain import explain
from gridlab.analysis.playback import Playback
from gridlab.analysis.returns import CUT_OFF, Walker
from gridlab.analysis.summary import describe, describe_infinite
from gridlab.worlds import edits

METHODS = [
    "sync",
    "in-place",
    "q-iteration",
    "policy-iteration",
    "modified-policy-iteration",
    "auto",
]
every_method = pytest.mark.parametrize("method", METHODS)


def drawn(rows, floor=0.0, prize=1.0):
    """Return the world of rows separated by slashes, in which G ends the episode."""
    tiles = {
        ".": {"reward": floor},
        "S": {"reward": floor, "entry": True},
        "G": {"reward": prize, "then": "end"},
    }
    return gl.World.parse({"map": rows.split("/"), "tiles": tiles})


def solved(world, **settings):
    experiment = gl.Experiment(world.with_settings(**settings))
    return experiment, experiment.run()


def values(world, **settings):
    return solved(world, **settings)[1].values


def moves(experiment, chosen, cell):
    """Return the names of the moves that a table of states by actions has in one cell."""
    return set(np.compress(chosen[experiment.grid.state_at(cell)], experiment.world.rules.moves))


@every_method
def test_a_reward_is_paid_once_and_at_the_right_time(method):
    world = drawn("S.G")
    assert values(world, method=method) == pytest.approx([0.9, 1, 0])
    assert values(world.with_rules(pay="leave"), method=method) == pytest.approx([0.81, 0.9, 1])


def test_a_sweep_in_place_is_not_a_synchronous_one():
    world = gl.load("sutton-4x4").with_settings(sweeps=1)
    assert values(world, method="sync")[:4].tolist() == [0, -1, -1, -1]
    assert values(world, method="in-place")[:4].tolist() == [0, -1, -1.25, -1.3125]


def test_sweeps_are_counted_right():
    small_grid = gl.load("sutton-4x4").with_settings(epsilon=1e-4)
    assert solved(small_grid, method="sync")[1].sweeps == 173
    assert solved(small_grid, method="in-place")[1].sweeps == 114
    assert solved(drawn("S.G"))[1].sweeps == 3
    assert solved(drawn("S.G").with_rules(pay="leave"))[1].sweeps == 4


def test_in_place_is_not_always_faster():
    experiment, synchronous = solved(gl.load("lava-lake"))
    assert synchronous.sweeps == solved(experiment.world, method="in-place")[1].sweeps == 94
    assert "Every kind of sweep takes 94" in findings.of_race(experiment, race(experiment))


@every_method
def test_gamma_zero_is_an_ordinary_input(method):
    _, solution = solved(drawn("S.G"), gamma=0, method=method)
    assert solution.values.tolist() == [0, 1, 0]
    assert solution.converged


@every_method
def test_rewards_of_zero_give_a_bound_of_zero(method):
    _, solution = solved(drawn("S#./..G", prize=0), method=method)
    assert (solution.values.tolist(), solution.error_bound) == ([0] * 5, 0)


def test_residuals_of_zero_show_on_a_logarithmic_chart():
    figure = gl.plot.residuals(solved(drawn("S.G", prize=0))[1], 1e-6)
    low, high = figure.layout.yaxis.range
    assert low < np.log10(figure.data[0].y[0]) < np.log10(1e-6) < high


@every_method
def test_without_discount_a_run_stops(method):
    experiment, solution = solved(gl.load("russell-norvig-3e"), gamma=1, method=method)
    assert solution.converged
    assert solution.values[experiment.grid.entries] == pytest.approx([0.7053], abs=5e-5)


@every_method
def test_an_entry_that_can_never_finish_is_marked_at_once(method):
    experiment, solution = solved(drawn("S#G", floor=-1), gamma=1, method=method)
    assert solution.values.tolist() == [-np.inf, 0]
    assert solution.sweeps <= 1
    message = describe_infinite(experiment, solution)
    assert "the entry among them" in message
    assert "never finish" in message


def test_a_singular_matrix_gives_the_cells_that_never_finish():
    always_up = "\n".join(["↑ ↑ ↑ ↑"] * 4)
    experiment, solution = solved(gl.load("sutton-4x4"), policy=always_up, method="direct")
    stuck = [(x, y) for x in (1, 2, 3) for y in range(4) if (x, y) != (3, 0)]
    message = describe_infinite(experiment, solution)
    assert "11 cells" in message
    assert all(str(cell) in message for cell in stuck)
    assert solution.values[~solution.infinite] == pytest.approx([0, -1, -2, -3, 0])


def test_held_cells_pay_for_ever_until_they_end_the_episode():
    experiment, solution = solved(gl.load("lava-lake"), gamma=1)
    assert "hold the agent pay for ever" in describe_infinite(experiment, solution)
    assert np.isfinite(values(edits.with_finals(experiment.world, "end"))).all()


@every_method
def test_a_policy_reaches_the_exit_though_every_move_ties(method):
    experiment, solution = solved(drawn("S.G"), gamma=1, method=method)
    assert solution.q[:2] == pytest.approx(np.ones((2, 4)))
    assert [moves(experiment, solution.policy, (x, 0)) for x in (0, 1)] == [{"right"}] * 2
    assert Walker(experiment).episode().states.tolist() == [0, 1, 2]


@pytest.mark.parametrize("gamma", [0.9, 0.99, 1])
def test_policy_iteration_does_not_cycle_between_ties(gamma):
    world = drawn("....G/...../...../...../S....", floor=-0.04).with_rules(slip=0.2)
    experiment, solution = solved(world, gamma=gamma, method="policy-iteration", epsilon=1e-300)
    assert solution.converged
    assert solution.sweeps < 10
    assert moves(experiment, solution.best, (0, 0)) == {"up", "right"}


@every_method
def test_every_best_move_is_shown(method):
    experiment, solution = solved(drawn("S./.G"), method=method)
    assert moves(experiment, solution.best, (0, 1)) == {"right", "down"}
    assert moves(experiment, solution.policy, (0, 1)) == {"right", "down"}


def test_epsilon_is_not_taken_for_the_error():
    world = drawn("S.G").with_tile("G", then="hold")
    experiment, solution = solved(world, gamma=0.99, epsilon=0.01)
    error = np.abs(solution.values - [99, 100, 100]).max()
    assert (solution.sweeps, error) == (460, pytest.approx(0.982, abs=5e-4))
    assert error <= solution.error_bound
    assert "no value is off by more than 0.99" in describe(experiment, solution)


@pytest.mark.parametrize("numbering", ["rows", "columns"])
def test_axes_are_not_swapped_nor_arrows_turned(numbering):
    experiment, solution = solved(drawn("..G/S#.").with_rules(numbering=numbering))
    expected = np.array([[0.9, 1, 0], [0.81, np.nan, 1]])
    assert experiment.grid.to_table(solution.values) == pytest.approx(expected, nan_ok=True)
    tiles = experiment.to_frame().set_index(["x", "y"])["tile"]
    assert (tiles[0, 0], tiles[2, 1]) == ("S", "G")

    experiment, solution = solved(drawn(".../.G./...").with_rules(numbering=numbering))
    for cell, inward in {(1, 0): "up", (0, 1): "right", (1, 2): "down", (2, 1): "left"}.items():
        assert moves(experiment, solution.policy, cell) == {inward}


def test_gamma_decides_between_a_near_and_a_far_exit():
    world = drawn("LS...G", prize=5).with_tile("L", reward=1, then="end")
    for gamma, move in ((0.5, "left"), (0.9, "right")):
        experiment, solution = solved(world, gamma=gamma)
        assert moves(experiment, solution.best, (1, 0)) == {move}
    changes = discounts.policy_changes(experiment.grid).changes
    assert [str(change) for change in changes if 1 in change.states] == ["0.5848"]


@every_method
def test_an_exit_that_is_not_worth_taking_is_not_taken(method):
    experiment, solution = solved(drawn("S.G", floor=-0.04, prize=-10), method=method)
    assert solution.values[0] == pytest.approx(-0.4, abs=1e-4)
    assert "right" not in moves(experiment, solution.policy, (1, 0))


def test_a_right_policy_that_looks_wrong_shows_its_arithmetic():
    experiment, solution = solved(gl.load("frozen-lake"), epsilon=1e-9)
    lines = {line.move: line for line in explain(Playback(experiment, solution), None, 0, 3).lines}
    assert (lines["←"].q, lines["←"].best) == ("0.5420", True)
    assert (lines["→"].q, lines["→"].best) == ("0.5278", False)
    assert lines["←"].terms == "0 + 0.99 × (0.667 × 0.5420 + 0.333 × 0.5585)"


def test_an_episode_that_never_ends_is_cut_off_and_says_so():
    walker = Walker(gl.Experiment(drawn("S.G").with_settings(policy="→ ← .")))
    episode = walker.episode()
    assert (episode.steps, episode.tail) == (walker.max_steps, None)
    assert walker.sample(10).fates[CUT_OFF].all()


def test_a_terminated_step_is_the_last_though_the_goal_has_moves():
    env = gymnasium.make("CliffWalking-v1")
    entry, _ = env.reset(seed=0)
    assert gl.solve(gl.MDP.from_gymnasium(env), gamma=1).values[entry] == pytest.approx(-13)


def test_tables_are_compared_as_numbers_and_not_as_text():
    experiment, solution = solved(gl.load("lava-lake"), gamma=0.5)
    state = experiment.grid.state_at((13, 6))
    assert (solution.sweeps, solution.values[state]) == (15, pytest.approx(-6.3498, abs=5e-5))
    printed = experiment.exact().values.round(1)
    assert (printed[state], solution.values[state].round(1)) == (-6.4, -6.3)
    assert check(experiment.world, str(experiment.grid.to_table(printed).tolist()).encode()).match
