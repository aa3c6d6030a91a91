"""The Bellman backup and the compiled loops around it. Each does bounded work and returns."""

import numpy as np

from gridlab.core.arrays import ActionValues, Floats, Indices, Mask, Policy, Values
from gridlab.core.compiling import (
    FLOAT,
    INDICES,
    MASK,
    MODEL,
    TABLE,
    VECTOR,
    WRITTEN_VECTOR,
    Model,
    compiled,
    inlined,
)

EPSILON = float(np.finfo(float).eps)

ROUNDING = 1e-12
"""Two sums of the same terms differ by less than this share of the terms' size."""

WIDEST_TIE, WIDEST_RELATIVE_TIE = 1e-5, 1e-3
"""However rough the values, actions that differ by more than either are told apart."""


@inlined
def _look_ahead(model: Model, gamma: float, v: Values, s: int, a: int) -> float:
    """The Bellman backup: q(s, a) = R(s, a) + γ Σ p(s′ | s, a) v(s′)."""
    rewards, starts, successors, probabilities = model
    row = s * rewards.shape[1] + a
    expected = 0.0
    for k in range(np.uint32(starts[np.uint64(row)]), np.uint32(starts[np.uint64(row + 1)])):
        expected += probabilities[k] * v[np.uint32(successors[k])]
    return float(rewards[np.uint64(s), np.uint64(a)] + gamma * expected)


@inlined
def _best(model: Model, gamma: float, v: Values, s: int) -> float:
    best = _look_ahead(model, gamma, v, s, 0)
    for a in range(1, model[0].shape[1]):
        q = _look_ahead(model, gamma, v, s, a)
        best = max(best, q)
    return best


@compiled(MODEL, FLOAT, VECTOR, WRITTEN_VECTOR, INDICES)
def sweep(model: Model, gamma: float, old: Values, new: Values, order: Indices) -> None:
    """Set new[s] = max q(s, ·) for each s in `order`. One array as `old` and `new` is in place."""
    for s in order:
        new[np.uint32(s)] = _best(model, gamma, old, s)


@compiled(MODEL, FLOAT, VECTOR)
def action_values(model: Model, gamma: float, v: Values) -> ActionValues:
    """Return q(s, a) for every state and action."""
    q = np.empty(model[0].shape)
    for s in range(q.shape[0]):
        for a in range(q.shape[1]):
            q[s, a] = _look_ahead(model, gamma, v, s, a)
    return q


@compiled(VECTOR, VECTOR)
def distance(u: Floats, v: Floats) -> float:
    """Return max |u − v| over the entries that are finite in both."""
    largest = 0.0
    for i in range(len(u)):
        gap = abs(u[i] - v[i])
        if largest < gap < np.inf:
            largest = gap
    return largest


@compiled(TABLE, TABLE, FLOAT)
def ties(q: ActionValues, sizes: ActionValues, error: float) -> Mask:
    """Mark the actions that may be best, where q is off by `error` and sums terms of `sizes`.

    A q that is NaN ranks above −∞ and below every number.
    """
    tied = np.empty(q.shape, np.bool_)
    for s in range(len(q)):
        best, size, undefined = -np.inf, 0.0, False
        for a in range(q.shape[1]):
            undefined |= np.isnan(q[s, a])
            size = sizes[s, a] if q[s, a] > best else size
            best = max(best, q[s, a])
        for a in range(q.shape[1]):
            terms = max(size, sizes[s, a])
            width = ROUNDING * terms + min(2 * error, WIDEST_TIE, WIDEST_RELATIVE_TIE * terms)
            tied[s, a] = (q[s, a] == best) | ((best - q[s, a] <= width) & (width < np.inf))
            if undefined and best == -np.inf:
                tied[s, a] = np.isnan(q[s, a])
    return tied


@compiled(MASK)
def mix_evenly(chosen: Mask) -> Policy:
    """Return the policy that is uniform over each state's chosen actions, or all if it has none."""
    policy = np.empty(chosen.shape)
    for s in range(len(chosen)):
        count = 0
        for a in range(chosen.shape[1]):
            count += chosen[s, a]
        share = 1 / (count or chosen.shape[1])
        for a in range(chosen.shape[1]):
            policy[s, a] = share * (chosen[s, a] | (count == 0))
    return policy


@compiled(MODEL, TABLE)
def follow(model: Model, policy: Policy) -> Model:
    """Average a model over a policy's actions, merging the outcomes that share a successor."""
    rewards, starts, successors, probabilities = model
    n_states, n_actions = rewards.shape
    r = np.zeros((n_states, 1))
    new_starts = np.zeros(n_states + 1, np.int32)
    new_successors = np.empty(len(successors), np.int32)
    new_probabilities = np.empty(len(successors))
    slot = np.full(n_states, -1, np.int32)
    size = 0
    for s in range(n_states):
        for a in range(n_actions):
            if policy[s, a] == 0:
                continue
            r[s, 0] += policy[s, a] * rewards[s, a]
            for k in range(starts[s * n_actions + a], starts[s * n_actions + a + 1]):
                successor, p = successors[k], policy[s, a] * probabilities[k]
                if slot[successor] >= new_starts[s]:
                    new_probabilities[slot[successor]] += p
                elif p > 0:
                    slot[successor] = size
                    new_successors[size], new_probabilities[size] = successor, p
                    size += 1
        new_starts[s + 1] = size
    return r, new_starts, new_successors[:size].copy(), new_probabilities[:size].copy()
