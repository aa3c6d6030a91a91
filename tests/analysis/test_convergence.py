"""The race, the sweeps needed at each γ, and the contraction."""

from itertools import product

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis import convergence, findings
from gridlab.core.solution import Status
from gridlab.worlds import edits
from tests.random_worlds import random_world

LECTURE = gl.load("lava-lake")


def raced(world):
    experiment = gl.Experiment(world)
    lanes = convergence.race(experiment)
    return lanes, findings.of_race(experiment, lanes)


def test_held_cells_make_the_methods_coincide_until_they_end_the_episode():
    lanes, sentence = raced(LECTURE)
    assert [lane.backups[-1] for lane in lanes.values()] == [94 * 108] * 6
    assert "the curves coincide" in sentence

    lanes, sentence = raced(edits.with_finals(LECTURE, "end"))
    assert lanes["In place, by state"].solution.sweeps < lanes["Synchronous"].solution.sweeps < 94
    assert "coincide" not in sentence


def test_held_cells_are_not_blamed_when_they_do_not_set_the_residual():
    world = LECTURE.with_tile("L", reward=0).with_tile("G", reward=0)
    assert "holds the agent" not in raced(world)[1]


def test_the_board_shows_which_cells_set_the_residual():
    experiment = gl.Experiment(LECTURE)
    changes = convergence.last_changes(experiment)
    assert changes.max() == experiment.run().residuals[-1]
    assert changes[experiment.grid.final] == pytest.approx(9 * 0.9**93)


def test_the_race_counts_the_textbooks_sweeps():
    lanes, _ = raced(gl.load("sutton-4x4").with_settings(epsilon=1e-4))
    assert lanes["Synchronous"].backups[-1] == 173 * 16
    assert lanes["In place, by state"].backups[-1] == 114 * 16


def test_the_policy_iterations_race_for_the_optimal_values_only():
    lanes, _ = raced(LECTURE.with_settings(method="policy-iteration"))
    modified, howard = lanes["Modified policy iteration"], lanes["Policy iteration"]
    assert modified.backups[0] == 6 * 108
    assert howard.solves == howard.solution.sweeps
    for lane in lanes.values():
        assert lane.solution.values == pytest.approx(howard.solution.values, abs=0.005)
    assert "Policy iteration" not in raced(LECTURE)[0]


def test_a_run_that_uses_up_its_work_is_not_called_converged(monkeypatch):
    experiment = gl.Experiment(LECTURE)
    sweep = len(experiment.mdp.successors) + convergence.SWEEP_OVERHEAD
    for sweeps, status in ((93, Status.CAPPED), (94, Status.CONVERGED)):
        monkeypatch.setattr(convergence, "WORK", sweeps * sweep)
        assert convergence.limited_run(experiment).status is status


def test_sweeps_against_gamma_give_both_slides():
    efforts = convergence.efforts(gl.Experiment(LECTURE.with_settings(gamma=0.55)))
    taken = {effort.gamma: effort.taken for effort in efforts}
    assert (taken[0.5], taken[0.9]) == (15, 94)
    assert taken[0.5] < taken[0.55] < taken[0.6]
    assert all(effort.finished and effort.taken <= effort.predicted for effort in efforts)


@pytest.mark.parametrize("gamma", [0.5, 0.9])
def test_on_the_lectures_world_the_ratio_of_residuals_is_gamma(gamma):
    run = gl.Experiment(LECTURE.with_settings(gamma=gamma, epsilon=1e-14)).run()
    ratios = convergence.ratios(run.residuals, run.values)
    assert len(ratios) > 20
    assert ratios == pytest.approx(gamma, abs=1e-5)


@pytest.mark.parametrize("method", ["sync", "in-place", "modified-policy-iteration"])
def test_two_tables_draw_together_by_at_least_gamma(method):
    rng, starts = np.random.default_rng(1), ("zeros", "rewards", "random")
    for gamma, init, other in product((0, 0.5, 0.9, 1), starts, starts):
        policy = str(rng.choice(["optimal", "uniform"]))
        settings = {"gamma": gamma, "init": init, "policy": policy, "order": "random"}
        world = random_world(rng, method=method, **settings)
        first, second = map(gl.Experiment, convergence.two_starts(world, other))
        distances = convergence.distances(first, second, 20)
        assert first.world != second.world
        assert gamma == 1 or distances[0] == np.abs(first.start - second.start).max()
        assert (distances[1:] <= gamma * distances[:-1] + 1e-11).all()
