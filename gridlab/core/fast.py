"""The fastest way to a model's values."""

from typing import NamedTuple

import numpy as np

from gridlab.core import direct, kernels
from gridlab.core.arrays import Values
from gridlab.core.mdp import MDP


class Result(NamedTuple):
    values: Values


def optimal_values(mdp: MDP, gamma: float, target: float) -> Result:
    """Return the optimal values by policy iteration."""
    actions, states = mdp.rewards.argmax(axis=1), np.arange(mdp.n_states)
    while True:
        v = direct.closed_form(mdp.under(np.eye(mdp.n_actions)[actions]), gamma)
        assert v is not None
        q = kernels.action_values(mdp.arrays, gamma, v)
        keep = kernels.ties(q, np.abs(q) / 100, target)[states, actions]
        if keep.all():
            return Result(v)
        actions = np.where(keep, actions, q.argmax(axis=1))
