"""Models from arrays and from Gymnasium."""

from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from scipy import sparse

import gridlab as gl
from tests import dense
from tests.random_worlds import random_arrays

FORMS = {
    "dense": lambda P: P,
    "lists": lambda P: P.tolist(),
    "single precision": lambda P: P.astype(np.float32),
    "column major": np.asfortranarray,
    "sparse, three axes": sparse.coo_array,
    "sparse rows": lambda P: sparse.csr_array(P.reshape(-1, len(P))),
    "sparse matrix": lambda P: sparse.csc_matrix(P.reshape(-1, len(P))),
}


def even_arrays():
    return np.full((3, 2, 3), 1 / 3), np.zeros((3, 2))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_arrays_gives_the_same_values(form):
    P, R = random_arrays(np.random.default_rng(1))
    solution = gl.solve(gl.MDP.from_arrays(FORMS[form](P), R.astype(int)))
    assert solution.values == pytest.approx(dense.solve(P, R, 0.9), abs=1e-5)


def test_a_model_keeps_its_own_copy_of_the_arrays():
    P, R = even_arrays()
    rows = sparse.csr_array(P.reshape(6, 3))
    mdp = gl.MDP.from_arrays(rows, R)
    rows.data[:], R[:] = 0, 5
    assert mdp.transitions().toarray() == pytest.approx(P.reshape(6, 3))
    assert not mdp.rewards.any()


@pytest.mark.parametrize("form", ["dense", "sparse rows"])
@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ([0.5, 0.4, 0], "probabilities that sum to 0.9"),
        ([0, 0, 0], "probabilities that sum to 0"),
        ([np.inf, 0, 0], "probabilities that sum to inf"),
        ([1.5, -0.5, 0], "the probability -0.5"),
        ([np.nan, 1, 0], "the probability nan"),
    ],
)
def test_bad_probabilities_name_the_state_and_action(form, row, problem):
    P, R = even_arrays()
    P[2, 1] = row
    with pytest.raises(gl.InputError, match=f"P: state 2, action 1 has {problem};"):
        gl.MDP.from_arrays(FORMS[form](P), R)


@pytest.mark.parametrize("reward", [np.nan, -np.inf, 1e200])
def test_bad_rewards_name_the_state_and_action(reward):
    P, R = even_arrays()
    R[1, 0] = reward
    with pytest.raises(gl.InputError, match="R: state 1, action 0 pays"):
        gl.MDP.from_arrays(P, R)


def test_bad_shapes_say_which_are_wanted():
    P, R = even_arrays()
    with pytest.raises(gl.InputError, match=r"shape \(3, 2, 3\).*swapaxes"):
        gl.MDP.from_arrays(P.swapaxes(0, 1), R)
    with pytest.raises(gl.InputError, match=r"R: the shape is \(3,\)"):
        gl.MDP.from_arrays(P, R[:, 0])
    with pytest.raises(gl.InputError, match="equally long rows"):
        gl.MDP.from_arrays([[[1]], [[0, 1]]], R)


@pytest.mark.parametrize("gamma", [0.95, 1])
@pytest.mark.parametrize(
    "name", ["FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", "Taxi-v4"]
)
def test_gymnasium_values_are_those_of_its_table(name, gamma):
    env = gymnasium.make(name)
    P = np.zeros((env.observation_space.n, env.action_space.n, env.observation_space.n))
    R = np.zeros(P.shape[:2])
    for s, a in np.ndindex(R.shape):
        for chance, successor, reward, terminated in env.unwrapped.P[s][a]:
            R[s, a] += chance * reward
            P[s, a, successor] += chance * (not terminated)
    solution = gl.solve(gl.MDP.from_gymnasium(env), gamma=gamma)
    rows, truth = sparse.csr_array(P.reshape(R.size, -1)), np.zeros(len(R))
    for _ in range(2000):
        truth = (R + gamma * (rows @ truth).reshape(R.shape)).max(axis=1)
    assert solution.values == pytest.approx(truth, abs=1e-6)


def test_the_policy_found_for_taxi_collects_its_value_in_gymnasium():
    env = gymnasium.make("Taxi-v4")
    solution = gl.solve(gl.MDP.from_gymnasium(env), gamma=1)
    state, _ = env.reset(seed=0)
    value, total, over = solution.values[state], 0, False
    while not over:
        state, reward, terminated, truncated, _ = env.step(solution.policy[state].argmax())
        total, over = total + reward, terminated or truncated
    assert total == pytest.approx(value)


def test_an_environment_without_a_sound_table_is_refused():
    with pytest.raises(gl.InputError, match="use a toy-text environment"):
        gl.MDP.from_gymnasium(gymnasium.make("CartPole-v1"))
    table = {0: {0: [(1.0, 0, 0, False)], 1: [(1.0, 7, 0, False)]}}
    with pytest.raises(gl.InputError, match="state 0, action 1 leads to state 7"):
        gl.MDP.from_gymnasium(SimpleNamespace(unwrapped=SimpleNamespace(P=table)))
