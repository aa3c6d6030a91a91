"""Every method against the dense solvers, on random worlds over all rules and on random MDPs.

GRIDLAB_SEEDS=2000 runs a longer search.
"""

import os
from itertools import islice

import numpy as np
import pytest

import gridlab as gl
from gridlab.core.solution import Status
from tests import dense
from tests.random_worlds import random_arrays, random_policy_table, random_world

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("GRIDLAB_SEEDS", "40"))))

SWEEPING = [
    {"method": "sync"},
    {"method": "q-iteration"},
    *({"method": "in-place", "order": o} for o in ("states", "reversed", "from-exits", "random")),
]
IMPROVING = [{"method": "policy-iteration"}, {"method": "modified-policy-iteration"}]


def experiments(seed, gamma, **size):
    """Yield one random world under the optimal policy, and under a given one."""
    rng = np.random.default_rng([seed, round(gamma * 1e4)])
    init = ("zeros", "rewards", "random")[seed % 3]
    world = random_world(rng, gamma=gamma, init=init, seed=seed, **size)
    optimal = gl.Experiment(world)
    yield optimal
    policy = rng.choice(["uniform", "unblocked", *[random_policy_table(rng, world)] * 2])
    yield optimal.with_settings(policy=str(policy), explore=rng.choice([0, 0, 0.1]))


def every_method(experiment, **settings):
    others = IMPROVING if experiment.policy is None else [{"method": "direct"}]
    for method in [*SWEEPING, *others, {"method": "auto"}]:
        yield experiment.with_settings(**method, **settings)


def true_values(P, R, gamma, policy):
    if policy is not None:
        return dense.evaluate(P, R, gamma, policy)
    return dense.solve(P, R, gamma)


def assert_within_bound(solution, truth):
    error = np.abs(solution.values - truth).max()
    assert error <= solution.error_bound


def assert_undiscounted(solution, P, R):
    """Check the values, which of them are finite, and that the policy collects them."""
    values, finite = solution.values, ~solution.infinite
    # Episodes that last millions of steps leave more rounding than the tolerance allows.
    endless = solution.status is Status.ROUNDING and np.abs(values[finite]).max() > 1e4
    assert solution.converged or endless
    collected = dense.evaluate(P, R, 1, solution.policy)
    if solution.backup.policy is not None:
        np.testing.assert_allclose(values, collected, rtol=1e-7, atol=1e-7)
    else:
        gains = dense.best_gains(P, R).round(9)
        assert (gains[finite] == 0).all()
        assert (gains[np.isneginf(values)] < 0).all()
        assert np.isposinf(collected[np.isposinf(values)]).all()
        # A sum has no value only if something is gained without end.
        assert not np.isnan(values).any() or dense.best_gains(P, R.clip(0)).max() > 0
        assert values[finite] == pytest.approx(collected[finite], rel=1e-7, abs=1e-7)
        if finite.any():
            best = dense.solve_undiscounted(P, R, finite)
            assert values[finite] == pytest.approx(best, rel=1e-6, abs=1e-6)
    if solution.error_bound is not None:
        assert (np.abs(values[finite] - collected[finite]) <= solution.error_bound).all()


@pytest.mark.parametrize("gamma", [0, 0.5, 0.9])
def test_every_method_finds_the_true_values(seed, gamma):
    for experiment in experiments(seed, gamma):
        P, R = dense.arrays(experiment.world)
        truth = true_values(P, R, gamma, experiment.policy)
        for each in every_method(experiment, epsilon=1e-8, tolerance=1e-7):
            solution = each.run()
            assert solution.converged
            assert solution.error_bound <= 1e-7
            assert_within_bound(solution, truth)
            assert np.abs(solution.q - (R + gamma * P @ truth)).max() <= 1e-7
            assert np.abs(dense.evaluate(P, R, gamma, solution.policy) - truth).max() <= 1e-5


@pytest.mark.parametrize("gamma", [0.3, 0.99, 0.9999])
def test_no_bound_is_below_the_error_however_early_or_late_the_stop(seed, gamma):
    for experiment in experiments(seed, gamma):
        truth = true_values(*dense.arrays(experiment.world), gamma, experiment.policy)
        for sweeps, tolerance in ((0, 10), (2, 1e-2), (40, 1e-15)):
            for each in every_method(experiment, sweeps=sweeps, tolerance=tolerance):
                assert_within_bound(each.run(), truth)


@pytest.mark.parametrize("gamma", [0.9, 0.9999])
def test_auto_meets_its_tolerance_on_larger_worlds(seed, gamma):
    for experiment in experiments(seed, gamma, max_width=16, max_height=12):
        solution = experiment.with_settings(method="auto", tolerance=1e-4).run()
        truth = true_values(*dense.arrays(experiment.world), gamma, experiment.policy)
        assert solution.converged
        assert solution.error_bound <= 1e-4
        assert_within_bound(solution, truth)


@pytest.mark.parametrize("gamma", [0, 0.9, 0.9999, 1])
def test_auto_on_models_that_are_no_grids(seed, gamma):
    rng = np.random.default_rng(seed)
    P, R = random_arrays(rng)
    mdp, policy = gl.MDP.from_arrays(P, R), rng.dirichlet(np.ones(R.shape[1]), len(R))
    options = {"gamma": gamma, "tolerance": 1e-4}
    for solution in (gl.solve(mdp, **options), gl.evaluate(mdp, policy, **options)):
        if gamma == 1:
            assert_undiscounted(solution, P, R)
        else:
            assert solution.converged
            assert_within_bound(solution, true_values(P, R, gamma, solution.backup.policy))


@pytest.mark.parametrize("size", [(3, 2), (5, 4), (9, 7)], ids=str)
def test_without_discount_auto_finds_the_finite_states_and_their_values(seed, size):
    for experiment in experiments(seed, 1, max_width=size[0], max_height=size[1]):
        solution = experiment.with_settings(method="auto", tolerance=1e-4).run()
        assert_undiscounted(solution, *dense.arrays(experiment.world))


def test_without_discount_every_method_agrees_with_auto_or_says_that_it_does_not(seed):
    for experiment in experiments(seed, 1):
        truth = experiment.exact().values
        for each in every_method(experiment, epsilon=1e-11):
            if each.settings.uses("init"):
                # Sweeps can go round a loop for ever, and the cap is far off.
                solution = gl.run(each.backup, islice(each.estimates(), 3000), epsilon=1e-11)
            else:
                solution = each.run()
            agrees = np.allclose(solution.values, truth, 1e-6, 1e-6, equal_nan=True)
            assert agrees or not solution.converged
            assert not agrees or solution.status is not Status.ELSEWHERE
            assert agrees or each.settings.method not in ("policy-iteration", "direct")
