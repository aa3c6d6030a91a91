"""The matrices, the closed form and the Neumann series, against dense arithmetic."""

import numpy as np
import pytest

import gridlab as gl
from gridlab.analysis import equations
from gridlab.analysis.equations import System
from gridlab.worlds import edits
from tests import dense
from tests.random_worlds import random_policy_table, random_world


def system_of(world):
    return System.of(gl.Experiment(world))


def random_systems(gamma):
    rng = np.random.default_rng(int(gamma * 100))
    for _ in range(15):
        world = random_world(rng, gamma=gamma)
        for policy in ("optimal", "unblocked", random_policy_table(rng, world)):
            system = system_of(world.with_settings(policy=policy))
            T, R = dense.arrays(world)
            pi = system.solution.policy
            yield system, T, R, np.einsum("sa,sat->st", pi, T), (pi * R).sum(axis=1)


def test_the_matrices_are_those_of_the_rules():
    for system, T, R, P, r in random_systems(0.9):
        kept = dense.worth_visiting(system.experiment.world)
        assert system.matrix("rewards").toarray() == pytest.approx(R)
        assert system.matrix("P").toarray()[:, kept] == pytest.approx(P[:, kept])
        assert system.matrix("r").toarray()[:, 0] == pytest.approx(r)
        assert system.matrix("P").sum(axis=1) == pytest.approx(1 - system.ending)
        for move in range(R.shape[1]):
            transitions = system.matrix("transitions", move).toarray()
            assert transitions[:, kept] == pytest.approx(T[:, move, kept])


def test_what_a_move_can_pay_averages_to_its_reward():
    for system, _, R, _, _ in random_systems(0.5):
        for (state, move), reward in np.ndenumerate(R):
            paid = equations.payments(system.experiment.mdp, state, move)
            assert sum(paid.values()) == pytest.approx(1)
            assert sum(r * p for r, p in paid.items()) == pytest.approx(reward)


@pytest.mark.parametrize("gamma", [0, 0.5, 0.9, 0.97])
def test_the_neumann_sums_reach_the_closed_form_below_their_bound(gamma):
    for system, _, _, P, r in random_systems(gamma):
        closed = np.linalg.solve(np.eye(len(r)) - gamma * P, r)
        series = equations.neumann(system, 0, stop=10**6, precision=1e-12)
        assert series.total == pytest.approx(closed, abs=1e-7)
        assert series.terms.sum() == pytest.approx(closed[0], abs=1e-7)
        assert system.inverse() @ r == pytest.approx(system.solution.values, abs=1e-7)

        total, errors = 0, []
        for _ in series.terms:
            total = r + gamma * P @ (total + 0 * r)
            errors.append(np.abs(total - closed).max())
        assert series.errors == pytest.approx(errors, abs=1e-7)
        assert (np.maximum(errors, series.errors) <= series.bounds).all()


def test_the_series_stops_at_the_term_asked_for():
    series = equations.neumann(system_of(gl.World.parse({"map": ["G"]})), 0, stop=3)
    assert (series.stop, *series.newest, *series.total) == pytest.approx((3, 8.1, 27.1))


def test_without_discount_the_inverse_exists_if_the_matrix_has_full_rank():
    seen = set()
    for system, _, _, P, _ in random_systems(1):
        seen.add(system.invertible)
        assert system.invertible == (np.linalg.matrix_rank(np.eye(len(P)) - P, 1e-9) == len(P))
    assert seen == {True, False}


def test_without_discount_the_series_converges_once_episodes_end():
    world = gl.load("lava-lake").with_settings(gamma=1)
    held = equations.neumann(system_of(world), 0, stop=7)
    assert (held.total[0], len(held.terms)) == (-70, equations.DIVERGING_TERMS)

    system = system_of(edits.with_finals(world, "end"))
    series = equations.neumann(system, 0, stop=10**6, precision=1e-12)
    assert series.total == pytest.approx(system.inverse() @ system.process[1], abs=1e-8)
