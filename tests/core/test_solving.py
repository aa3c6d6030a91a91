"""The Python interface to the solvers: what it takes, what it refuses and what it returns."""

import numpy as np
import pytest
from numba.core import event

import gridlab as gl
from gridlab.core.solution import Status

CORRIDOR = gl.World.parse(
    {
        "map": ["S.G"],
        "tiles": {".": {}, "S": {"entry": True}, "G": {"reward": 1, "then": "end"}},
        "rules": {"moves": ["left", "right"]},
    }
)
MDP = CORRIDOR.to_mdp()


def read_only(array):
    array = np.array(array)
    array.flags.writeable = False
    return array


def test_a_frame_has_a_row_a_state():
    frame = gl.Experiment(CORRIDOR).to_frame()
    assert frame.index.name == "state"
    assert frame.round(9).to_dict("list") == {
        "x": [0, 1, 2],
        "y": [0, 0, 0],
        "tile": ["S", ".", "G"],
        "value": [0.9, 1, 0],
        "best": [("right",), ("right",), ("left", "right")],
        "q_left": [0.81, 0.81, 0],
        "q_right": [0.9, 1, 0],
        "policy_left": [0, 0, 0.5],
        "policy_right": [1, 1, 0.5],
    }


def test_a_frame_numbers_the_actions_that_have_no_names():
    frame = gl.solve(gl.MDP.from_arrays([[[1], [1]]], [[0, 1]]), gamma=0).to_frame()
    assert frame.to_dict("records") == [
        {"value": 1, "best": (1,), "q_0": 0, "q_1": 1, "policy_0": 0, "policy_1": 1}
    ]


def test_a_policy_may_be_one_action_a_state():
    assert gl.evaluate(MDP, [0, 1, 0]).values == pytest.approx([0, 1, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gl.solve(CORRIDOR), r"not a World; make one with world\.to_mdp"),
        (lambda: gl.solve(MDP, gamma=1.1), "gamma: should be a number from 0 to 1"),
        (lambda: gl.solve(MDP, gamma=np.nan), "gamma: .* not nan"),
        (lambda: gl.solve(MDP, gamma="0.9"), "gamma: .* not '0.9'"),
        (lambda: gl.solve(MDP, tolerance=0), "tolerance: should be a positive number"),
        (lambda: gl.evaluate(MDP, None), "policy: give one"),
        (lambda: gl.evaluate(MDP, [0, 1]), r"policy: the shape is \(2,\)"),
        (lambda: gl.evaluate(MDP, [0, 2, 0]), r"policy\[1\] is 2"),
        (lambda: gl.evaluate(MDP, [[1, 0], [1, 1], [1, 0]]), "state 1 sums to 2"),
        (lambda: gl.evaluate(MDP, [[1, 0], [1, 0], [2, -1]]), "state 2, action 1 has -1"),
        (lambda: gl.Backup(MDP, 0.9)(np.zeros(2)), "one for each of 3 states"),
        (lambda: gl.Backup(MDP, 0.9).in_place(np.zeros(3), [0, 3]), r"order\[1\] is 3"),
        (lambda: gl.Backup(MDP, 0.9).start([0, np.nan, 0]), "state 1 starts at nan"),
        (lambda: gl.Backup(MDP, 0.9).closed_form(), "direct needs a given policy"),
        (lambda: gl.run(gl.Backup(MDP, 0.9), sweeps=1.5), "sweeps: should be a whole number"),
        (lambda: gl.run(gl.Backup(MDP, 0.9, [0] * 3), gl.policy_iteration), "no policy"),
    ],
)
def test_bad_arguments_are_refused_in_plain_words(call, message):
    with pytest.raises(gl.InputError, match=message):
        call()


def test_sweeps_that_settle_on_another_solution_say_so():
    backup = gl.Backup(MDP, 1)
    solution = gl.run(backup, gl.synchronous_sweeps(backup, np.array([5.0, 5, 0])))
    assert (solution.values.tolist(), solution.status) == ([5, 5, 0], Status.ELSEWHERE)


@pytest.mark.parametrize(
    ("rewards", "value"), [((0, 0), 0), ((2, -1), np.inf), ((1, -2), -np.inf), ((1, -1), np.nan)]
)
def test_without_discount_the_mean_reward_of_a_loop_decides(rewards, value):
    loop = gl.MDP.from_arrays([[[0, 1]], [[1, 0]]], np.array(rewards)[:, None])
    np.testing.assert_array_equal(gl.solve(loop, gamma=1).values, [value, value])


def test_rounding_does_not_lift_the_values_of_a_loop_that_pays_nothing():
    world = CORRIDOR.with_rules(moves=["up", "right", "down", "left"], slip=0.2)
    solution = gl.solve(world.replace(map=["G.."]).to_mdp(), gamma=1)
    assert np.abs(solution.values - [0, 1, 1]).max() <= solution.error_bound < 1e-13


def test_rewards_that_cancel_leave_nothing_to_add_up():
    thirds = gl.MDP.from_arrays([[[1]] * 3], [[0.1, 0.2, -0.3]])
    assert gl.evaluate(thirds, gl.uniform_policy(thirds), gamma=1).values.tolist() == [0]
    tiles = {".": {}, "T": {"reward": 2, "then": [[1, 0]]}}
    rules = {"moves": ["left"], "slip": 2 / 3, "bump": -1}
    world = gl.World.parse({"map": ["T."], "tiles": tiles, "rules": rules})
    assert gl.solve(world.to_mdp(), gamma=1).values.tolist() == [0, 0]


def test_the_policy_collects_an_endless_gain_without_a_gamble():
    _, tempted, gain, loss, rest = np.eye(5)
    P = [[(tempted + gain) / 2] * 2, [(gain + loss) / 2, rest], [gain] * 2, [loss] * 2, [rest] * 2]
    mdp = gl.MDP.from_arrays(P, np.outer(2 * gain - loss, [1, 1]))
    solution = gl.solve(mdp, gamma=1)
    np.testing.assert_array_equal(solution.values, [np.inf, np.nan, np.inf, -np.inf, 0])
    assert gl.evaluate(mdp, solution.policy, gamma=1).values[0] == np.inf


@pytest.mark.parametrize("method", ["auto", "direct"])
def test_values_that_rounding_swamps_have_not_converged(method):
    upstream = (
        CORRIDOR.replace(map=["......G"]).with_tile(".", reward=-1).with_rules(slip_back=1e-3)
    )
    world = upstream.with_settings(gamma=1, policy="← " * 7, method=method)
    solution = gl.Experiment(world).run()
    assert (solution.converged, solution.error_bound) == (False, None)


@pytest.mark.parametrize("gamma", [0, 1, np.float32(0.5)])
def test_no_input_waits_for_the_compiler(gamma):
    diagonal = CORRIDOR.with_rules(moves=["stay", "up-right", "left"], slip=0.2, slip_back=0.1)
    with event.install_recorder("numba:compile") as compilations:
        for mdp in (MDP, diagonal.to_mdp(), gl.MDP.from_arrays(read_only([[[1]]]), [[0]])):
            policy = read_only(np.asfortranarray(gl.uniform_policy(mdp), np.float32))
            start, order = read_only([0] * mdp.n_states), read_only(range(mdp.n_states))
            assert gl.evaluate(mdp, policy, gamma=gamma, tolerance=1).converged
            assert len(gl.solve(mdp, gamma=gamma).to_frame()) == mdp.n_states
            backup = gl.Backup(mdp, gamma)
            assert gl.run(backup, gl.in_place_sweeps(backup, start, order[::-1])).converged
            assert gl.run(backup, gl.policy_iteration(backup, read_only(start * 1.0))).converged
    assert not compilations.buffer


@pytest.mark.parametrize(("low", "high"), [(-5, 0), (0, 5), (-5, 5)])
def test_the_size_of_a_backups_terms_is_their_sum_without_signs(low, high):
    rng = np.random.default_rng(0)
    P, R, v = rng.dirichlet(np.ones(6), (6, 3)), rng.normal(size=(6, 3)), rng.uniform(low, high, 6)
    backup = gl.Backup(gl.MDP.from_arrays(P, R), 0.9)
    assert backup.term_sizes(v, backup.q_from_v(v)) == pytest.approx(abs(R) + 0.9 * P @ abs(v))
