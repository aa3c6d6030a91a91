"""Stochastic policies, and the greedy moves of a Q table."""

import numpy as np

from gridlab.core import kernels
from gridlab.core.arrays import ActionValues, Mask, Policy
from gridlab.core.mdp import MDP


def uniform_policy(mdp: MDP) -> Policy:
    """Return the policy that takes every action equally often."""
    return np.full(mdp.rewards.shape, 1 / mdp.n_actions)


def mix_evenly(chosen: Mask) -> Policy:
    """Return the policy that is uniform over each state's chosen actions, or all if it has none."""
    return kernels.mix_evenly(np.ascontiguousarray(chosen, bool))


def explore(policy: Policy, share: float) -> Policy:
    """Spread `share` of a policy evenly over all actions."""
    spread: Policy = (1 - share) * policy + share / policy.shape[1]
    return spread


def greedy(q: ActionValues, error: float = 0.0, sizes: ActionValues | None = None) -> Mask:
    """Mark each state's best actions, ties included, given that q may be off by `error`.

    `sizes` are those of the terms that were summed to q, which may be far larger than q itself.
    """
    q = np.ascontiguousarray(q, float)
    return kernels.ties(q, np.abs(q) if sizes is None else sizes, error)
