"""Every bound lies above the true error, which an independent dense solver provides."""

from itertools import islice, product

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis import bounds, findings
from gridlab.core.budget import budget
from gridlab.plot import convergence as pictures
from tests import dense
from tests.random_worlds import random_policy_table, random_world

SWEEPS = [{"method": "sync"}, {"method": "q-iteration"}] + [
    {"method": "in-place", "order": order}
    for order in ("states", "reversed", "from-exits", "random")
]
ROUNDS = [{"method": "policy-iteration"}, {"method": "modified-policy-iteration"}]
CASES = [
    *product(SWEEPS, ["optimal", "uniform", "unblocked", "painted"]),
    *product(ROUNDS, ["optimal"]),
]


def truth(experiment):
    model, gamma = dense.arrays(experiment.world), experiment.settings.gamma
    if experiment.policy is None:
        return dense.solve(*model, gamma)
    return dense.evaluate(*model, gamma, experiment.policy)


@pytest.mark.parametrize("init", ["zeros", "rewards", "random"])
@pytest.mark.parametrize(("method", "policy"), CASES, ids=str)
def test_every_bound_drawn_is_above_the_true_error(method, policy, init):
    rng = np.random.default_rng(list(f"{method}{policy}{init}".encode()))
    for gamma in (0, 0.1, 0.5, 0.9, 0.97) * (8 if method in ROUNDS else 1):
        epsilon = float(rng.choice([1, 1e-3, 1e-6, 1e-9]))
        world = random_world(rng, gamma=gamma, init=init, epsilon=epsilon, **method)
        table = random_policy_table(rng, world) if policy == "painted" else policy
        experiment = gl.Experiment(world.with_settings(policy=table))
        run, exact = experiment.run(), truth(experiment)
        tables = islice(experiment.estimates(), run.sweeps + 1)
        errors = np.array([np.abs(table.values - exact).max() for table in tables])

        found = bounds.banach(experiment, run)
        assert found.errors == pytest.approx(errors, abs=1e-8)
        assert (errors <= np.minimum(found.before, found.after)).all()
        assert run.sweeps <= bounds.predicted_sweeps(experiment)
        drawn = {t["name"]: t["y"] for t in pictures.bounds(run.residuals, found, epsilon)["data"]}
        assert (drawn["True error"] <= drawn["Bound before the fact"]).all()
        assert (drawn["True error"] <= drawn["Bound after the fact"]).all()


@pytest.mark.parametrize(("gamma", "sweeps"), [(0.9, 94), (0.5, 15)])
def test_on_the_lectures_world_the_bounds_are_tight(gamma, sweeps):
    experiment = gl.Experiment(gl.load("lava-lake").with_settings(gamma=gamma))
    found = bounds.banach(experiment, experiment.run())
    # Lava starts at −10 and is worth −10 / (1 − γ).
    by_hand = 10 * gamma / (1 - gamma) * gamma ** np.arange(sweeps + 1)
    assert bounds.predicted_sweeps(experiment) == sweeps
    for curve in (found.errors, found.before, found.after):
        assert curve == pytest.approx(by_hand, rel=1e-5)


def test_the_prediction_holds_where_a_residual_lands_on_epsilon():
    for gamma, power in product([0.1, 0.2, 0.5], range(1, 9)):
        settings = {"gamma": gamma, "epsilon": float(f"{10 * gamma**power:.9g}")}
        experiment = gl.Experiment(gl.World.parse({"map": ["G"], "settings": settings}))
        assert 0 <= bounds.predicted_sweeps(experiment) - experiment.run().sweeps <= 1


def test_without_discount_there_is_a_true_error_but_no_bound():
    experiment = gl.Experiment(gl.load("sutton-4x4").with_settings(sweeps=None))
    found = bounds.banach(experiment, experiment.run())
    assert found.errors[0] == pytest.approx(22)
    assert (len(found.before), len(found.after)) == (0, 0)
    assert bounds.predicted_sweeps(experiment) is None


def test_out_of_time_the_bounds_remain():
    experiment = gl.Experiment(gl.load("lava-lake"))
    run = experiment.run()
    with budget(0):
        found = bounds.banach(experiment, run)
    assert (len(found.errors), len(found.before), len(found.after)) == (0, 95, 95)
    assert "Time ran out" in findings.of_bounds(experiment, run, found)


@pytest.mark.parametrize(("preset", "is_exact"), [("lava-lake", True), ("cs188-book", False)])
def test_the_bounds_are_called_exact_only_where_a_held_cell_sets_the_error(preset, is_exact):
    experiment = gl.Experiment(gl.load(preset))
    run = experiment.run()
    said = findings.of_bounds(experiment, run, bounds.banach(experiment, run))
    assert ("both bounds are exact" in said) == is_exact
