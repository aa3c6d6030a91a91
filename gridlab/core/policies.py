"""Stochastic policies, and the greedy moves of a Q table."""

import numpy as np

from gridlab.core.arrays import ActionValues, Mask, Policy
from gridlab.core.compiling import FLOAT, MASK, TABLE, compiled
from gridlab.core.kernels import ROUNDING
from gridlab.core.mdp import MDP

WIDEST_TIE, WIDEST_RELATIVE_TIE = 1e-5, 1e-3
"""However rough the values, actions that differ by more than either are told apart."""


def uniform_policy(mdp: MDP) -> Policy:
    """Return the policy that takes every action equally often."""
    return np.full(mdp.rewards.shape, 1 / mdp.n_actions)


def mix_evenly(chosen: Mask) -> Policy:
    """Return the policy that is uniform over each state's chosen actions, or all if it has none."""
    return _mix_evenly(np.ascontiguousarray(chosen, bool))


def explore(policy: Policy, share: float) -> Policy:
    """Spread `share` of a policy evenly over all actions."""
    spread: Policy = (1 - share) * policy + share / policy.shape[1]
    return spread


def greedy(q: ActionValues, error: float = 0.0, sizes: ActionValues | None = None) -> Mask:
    """Mark each state's best actions, ties included, given that q may be off by `error`.

    `sizes` are those of the terms that were summed to q, which may be far larger than q itself.
    A q that is NaN ranks above −∞ and below every number.
    """
    q = np.ascontiguousarray(q, float)
    return _ties(q, np.abs(q) if sizes is None else sizes, error)


@compiled(TABLE, TABLE, FLOAT)
def _ties(q: ActionValues, sizes: ActionValues, error: float) -> Mask:
    tied = np.empty(q.shape, np.bool_)
    for s in range(len(q)):
        best, its_size, undefined = -np.inf, 0.0, False
        for a in range(q.shape[1]):
            undefined |= np.isnan(q[s, a])
            its_size = sizes[s, a] if q[s, a] > best else its_size
            best = max(best, q[s, a])
        for a in range(q.shape[1]):
            terms = max(its_size, sizes[s, a])
            width = ROUNDING * terms + min(2 * error, WIDEST_TIE, WIDEST_RELATIVE_TIE * terms)
            tied[s, a] = (q[s, a] == best) | ((best - q[s, a] <= width) & (width < np.inf))
            if undefined and best == -np.inf:
                tied[s, a] = np.isnan(q[s, a])
    return tied


@compiled(MASK)
def _mix_evenly(chosen: Mask) -> Policy:
    policy = np.empty(chosen.shape)
    for s in range(len(chosen)):
        count = 0
        for a in range(chosen.shape[1]):
            count += chosen[s, a]
        share = 1 / (count or chosen.shape[1])
        for a in range(chosen.shape[1]):
            policy[s, a] = share * (chosen[s, a] | (count == 0))
    return policy
