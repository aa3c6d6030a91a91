"""The compiled loops. Each does a bounded amount of work and returns.

They share one file because Numba's cache misses a change to a callee in another file. Their
signatures are explicit, so they compile once, on import, and no later input compiles them again.
Indices are cast to unsigned, which spares a test for negative indices at every read.
"""

from collections.abc import Callable
from typing import cast

import numba
import numpy as np
from numba import types

from gridlab.core.arrays import ActionValues, Floats, Indices, Policy, Values

type Model = tuple[Floats, Indices, Indices, Floats]
"""An MDP's rewards, starts, successors and probabilities."""

_VECTOR = types.Array(types.float64, 1, "C", readonly=True)
_TABLE = types.Array(types.float64, 2, "C", readonly=True)
_INDICES = types.Array(types.int32, 1, "C", readonly=True)
_MODEL = types.Tuple((_TABLE, _INDICES, _INDICES, _VECTOR))
_OUTPUT = types.float64[::1]


def _compiled[F](*arguments: object) -> Callable[[F], F]:
    return cast("Callable[[F], F]", numba.njit(arguments, cache=True, nogil=True))


def _inlined[F](function: F) -> F:
    return cast("F", numba.njit(inline="always")(function))


@_inlined
def _look_ahead(model: Model, gamma: float, v: Values, s: int, a: int) -> float:
    """The Bellman backup: q(s, a) = R(s, a) + γ Σ p(s′ | s, a) v(s′)."""
    rewards, starts, successors, probabilities = model
    row = s * rewards.shape[1] + a
    expected = 0.0
    for k in range(np.uint32(starts[np.uint64(row)]), np.uint32(starts[np.uint64(row + 1)])):
        expected += probabilities[k] * v[np.uint32(successors[k])]
    return float(rewards[np.uint64(s), np.uint64(a)] + gamma * expected)


@_compiled(_MODEL, types.float64, _VECTOR, _OUTPUT, _INDICES)
def sweep(model: Model, gamma: float, old: Values, new: Values, order: Indices) -> None:
    """Set new[s] = max q(s, ·) for each s in `order`. One array as `old` and `new` is in place."""
    for s in order:
        best = -np.inf
        for a in range(model[0].shape[1]):
            best = max(best, _look_ahead(model, gamma, old, s, a))
        new[np.uint32(s)] = best


@_compiled(_MODEL, types.float64, _VECTOR)
def action_values(model: Model, gamma: float, v: Values) -> ActionValues:
    """Return q(s, a) for every state and action."""
    q = np.empty(model[0].shape)
    for s in range(q.shape[0]):
        for a in range(q.shape[1]):
            q[s, a] = _look_ahead(model, gamma, v, s, a)
    return q


@_compiled(_VECTOR, _VECTOR)
def distance(u: Floats, v: Floats) -> float:
    """Return max |u − v|, passing over entries that are the same infinity in both."""
    largest = 0.0
    for i in range(len(u)):
        gap = abs(u[i] - v[i])
        if gap > largest:
            largest = gap
    return largest


@_compiled(_MODEL, _TABLE)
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
