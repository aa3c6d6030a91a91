"""Stochastic policies, and the greedy moves of a Q table."""

import numpy as np

from gridlab.core.arrays import ActionValues, Mask, Policy
from gridlab.core.mdp import MDP

ROUNDING = 1e-12
"""Two sums of the same terms differ by less than this share of their size."""

WIDEST_TIE = 1e-5
"""However rough the values, moves that differ by more than this are told apart."""


def uniform_policy(mdp: MDP) -> Policy:
    """Return the policy that takes every action equally often."""
    return np.full(mdp.rewards.shape, 1 / mdp.n_actions)


def mix_evenly(chosen: Mask) -> Policy:
    """Return the policy that is uniform over each state's chosen actions, or all if it has none."""
    chosen = chosen | ~chosen.any(axis=1, keepdims=True)
    policy: Policy = chosen / chosen.sum(axis=1, keepdims=True)
    return policy


def explore(policy: Policy, share: float) -> Policy:
    """Spread `share` of a policy evenly over all actions."""
    spread: Policy = (1 - share) * policy + share / policy.shape[1]
    return spread


def greedy(q: ActionValues, error: float = 0.0) -> Mask:
    """Mark each state's best actions, ties included, given that q may be off by `error`."""
    best = q.max(axis=1, keepdims=True)
    size = np.abs(np.nan_to_num(best, posinf=0, neginf=0))
    tie = ROUNDING * size + min(2 * error, WIDEST_TIE) * np.minimum(size, 1)
    return q >= best - tie
