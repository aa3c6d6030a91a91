"""Policy improvement, one round at a time."""

import numpy as np

from gridlab.core.arrays import Mask, Policy
from gridlab.core.solution import Status
from gridlab.errors import InputError
from gridlab.worlds import policy_tables
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.world import World


def intended_moves(policy: Policy) -> Mask:
    """Return the moves that a policy means to take, leaving out those it only explores."""
    return policy >= policy.max(axis=1, keepdims=True)


def not_greedy(policy: Policy, best: Mask) -> Mask:
    """Mark the states where a policy means to take a move that is not among the best."""
    return np.asarray((intended_moves(policy) & ~best).any(axis=1))


def improve(experiment: Experiment) -> World:
    """Evaluate the given policy exactly, and paint the greedy moves wherever it is not greedy."""
    if experiment.policy is None:
        raise InputError("The optimal policy cannot be improved; choose or paint another first.")
    exact = experiment.exact()
    if exact.status is Status.OUT_OF_TIME:
        raise InputError("Time ran out before this policy was evaluated, so it is unchanged.")
    best = exact.best
    changed = not_greedy(experiment.policy, best)[:, None]
    moves = np.where(changed, best, intended_moves(experiment.policy))
    moves &= experiment.grid.steerable[:, None]
    table = policy_tables.write(
        experiment.grid.to_table(moves, False), experiment.world.rules.moves
    )
    return experiment.world.with_settings(policy=table)
