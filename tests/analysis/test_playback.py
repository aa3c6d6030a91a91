"""Playback, the explanation of a backup, Improve, and the sentence about a run."""

import re

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis import summary
from gridlab.analysis.explain import explain
from gridlab.analysis.improvement import improve
from gridlab.analysis.playback import Playback
from gridlab.core.solution import Solution, Status
from tests import dense
from tests.random_worlds import random_policy_table, random_world


def played(world, *, by_cell=False):
    experiment = gl.Experiment(world)
    return Playback(experiment, experiment.run(), by_cell)


def arithmetic(text):
    return eval(text.replace("−", "-").replace("×", "*").removesuffix(", and the episode ends"))


@pytest.mark.parametrize("seed", range(15))
def test_cell_by_cell_is_one_dense_backup_at_a_time(seed):
    world = random_world(np.random.default_rng(seed), method="in-place", order="random", sweeps=2)
    playback, (P, R) = played(world, by_cell=True), dense.arrays(world)
    v = np.zeros(len(R))
    for moment in list(playback.starting_at(1))[:-1]:
        v[moment.state] = (R + 0.9 * P @ v)[moment.state].max()
        assert moment.solution.values == pytest.approx(v)


@pytest.mark.parametrize("method", ["sync", "in-place", "q-iteration"])
@pytest.mark.parametrize("seed", range(10))
def test_an_explanation_adds_up_to_the_number_on_the_board(method, seed):
    policy = ["optimal", "uniform"][seed % 2]
    world = random_world(np.random.default_rng(seed), method=method, policy=policy, sweeps=4)
    playback = played(world)
    for state, value in enumerate(playback.at(3).solution.values):
        told = explain(playback, 3, state, 4)
        assert arithmetic(told.total.split("=")[-1]) == pytest.approx(value, abs=2e-5)
        for line in told.lines:
            if "more" not in line.terms:
                # Chances are written to three digits.
                slack = 0.002 * sum(map(float, re.findall(r"[\d.]+", line.terms)))
                assert arithmetic(line.terms) == pytest.approx(arithmetic(line.q), abs=slack)


@pytest.mark.parametrize("seed", range(15))
def test_improving_never_loses_and_ends_at_the_optimum(seed):
    world = random_world(rng := np.random.default_rng(seed))
    world, (P, R) = world.with_settings(policy=random_policy_table(rng, world)), dense.arrays(world)
    v = -np.inf
    for _ in range(12):
        experiment = gl.Experiment(world)
        v, before = dense.evaluate(P, R, 0.9, experiment.policy), v
        assert (v >= before - 1e-8).all()
        world = improve(experiment)
    assert v == pytest.approx(dense.solve(P, R, 0.9), abs=1e-7)


def test_each_way_for_a_run_to_end_has_its_own_sentence():
    experiment = gl.Experiment(gl.load("lava-lake"))
    run = experiment.run()
    ends = [Solution(run.backup, run.estimate, status) for status in Status]
    assert len({summary.describe(experiment, solution) for solution in ends}) == len(Status)
