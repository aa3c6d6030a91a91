"""Kernels that turn one model into another with the same values, and fewer or simpler rows."""

import numpy as np

from gridlab.core.arrays import Floats, Indices, Policy
from gridlab.core.compiling import FLOAT, INDICES, INTEGER, MODEL, TABLE, Model, compiled, inlined
from gridlab.core.dust import DUST
from gridlab.core.kernels import ROUNDING

type Rows = tuple[Indices, Indices, Floats, Indices]
"""Rows being written: starts, successors, probabilities, and each successor's latest slot."""


@compiled(INTEGER, INTEGER)
def _empty_rows(n_rows: int, capacity: int) -> Rows:
    starts, slots = np.zeros(n_rows + 1, np.int32), np.full(n_rows, -1, np.int32)
    return starts, np.empty(capacity + 1, np.int32), np.empty(capacity + 1), slots


@inlined
def _merge(rows: Rows, first: int, end: int, successor: int, chance: float) -> int:
    """Merge an outcome into the row first:end, and return the row's new end."""
    _, successors, probabilities, slots = rows
    if chance == 0:
        return end
    latest = slots[np.uint32(successor)]
    fresh = latest < first
    slot = end if fresh else latest
    slots[np.uint32(successor)] = slot
    successors[np.uint64(end)], probabilities[np.uint64(end)] = successor, 0
    probabilities[np.uint64(slot)] += chance
    return end + int(fresh)


@compiled(MODEL, TABLE)
def follow(model: Model, policy: Policy) -> tuple[Floats, Indices, Indices, Floats]:
    """Average a model over a policy's actions, merging the outcomes that share a successor.

    Short rows are padded to one length with outcomes of chance zero: they sweep twice as fast.
    """
    rewards, starts, successors, probabilities, longest = model
    n_states, n_actions = rewards.shape
    taken = 0
    for s in range(n_states):
        for a in range(n_actions):
            taken += policy[s, a] > 0
    width = 4 if taken > 1.5 * n_states else min(longest, 3)
    r = np.empty((n_states, 1))
    rows = _empty_rows(n_states, min(taken * longest, len(successors)) + width * (n_states + 1))
    end = 0
    for s in range(n_states):
        first, reward, size = end, 0.0, 0.0
        for a in range(n_actions):
            share, row = policy[s, a], s * n_actions + a
            if share > 0:
                reward += share * rewards[s, a]
                size += share * abs(rewards[s, a])
                for k in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
                    end = _merge(rows, first, end, successors[k], share * probabilities[k])
        for i in range(width):
            rows[1][np.uint64(end + i)], rows[2][np.uint64(end + i)] = s, 0
        end = max(end, first + width)
        r[s, 0], rows[0][s + 1] = 0 if abs(reward) < DUST * size else reward, end
    return r, rows[0], rows[1][:end], rows[2][:end]


@compiled(MODEL, FLOAT)
def without_self_loops(model: Model, gamma: float) -> Model:
    """Return a model with the same values at γ = 1, in which no action stays where it is.

    Repeating an action until it moves on turns q = R + γ(p q + ...) into q = (R + γ ...)/(1 − γp).
    """
    rewards, starts, successors, probabilities, longest = model
    r, p = np.empty(rewards.shape), np.empty(len(probabilities))
    for s in range(len(r)):
        for a in range(r.shape[1]):
            row = s * r.shape[1] + a
            first, end = np.uint32(starts[row]), np.uint32(starts[row + 1])
            total, leaves = 0.0, 0.0
            for k in range(first, end):
                total += probabilities[k]
                leaves += probabilities[k] * (successors[k] != s)
            # 1 − p is summed from the other outcomes: a subtraction would magnify its rounding.
            leaves += 1 - total if total < 1 - ROUNDING else 0
            repeats = 1 / max(1 - gamma + gamma * leaves, 1e-100)
            r[s, a] = rewards[s, a] * repeats
            for k in range(first, end):
                p[k] = gamma * repeats * probabilities[k] * (successors[k] != s)
    return r, starts, successors, p, longest


@compiled(MODEL, INDICES)
def renumbered(process: Model, order: Indices) -> Model:
    """Return a reward process whose state i is state order[i], so that sweeps read it in a line."""
    rewards, starts, successors, probabilities, longest = process
    r, rows, end = np.empty(rewards.shape), _empty_rows(len(order), len(successors)), 0
    new_starts, new_successors, chances, number = rows
    for i, s in enumerate(order):
        number[s] = i
    for i, s in enumerate(order):
        for k in range(np.uint32(starts[s]), np.uint32(starts[s + 1])):
            new_successors[end], chances[end] = number[np.uint32(successors[k])], probabilities[k]
            end += 1
        r[i, 0], new_starts[i + 1] = rewards[s, 0], end
    return r, new_starts, new_successors[:end], chances[:end], longest


@compiled(MODEL, INTEGER)
def _choose_dropped(process: Model, limit: int) -> tuple[Indices, Indices, Indices, int]:
    """Return each state's new number or −1, those kept, those dropped, and the outcomes to come."""
    _, starts, successors, probabilities, _ = process
    n = len(starts) - 1
    ways_in = np.zeros(n, np.int32)
    for k in range(len(successors)):
        ways_in[np.uint32(successors[k])] += probabilities[k] > 0
    number, needed = np.zeros(n, np.int32), np.zeros(n, np.bool_)
    kept, dropped = np.empty(n, np.int32), np.empty(n, np.int32)
    n_kept, outcomes = 0, len(successors)
    for s in range(n):
        pairs = ways_in[s] * (starts[s + 1] - starts[s])
        free = (not needed[s]) & (pairs <= limit)
        if free:
            for k in range(np.uint32(starts[s]), np.uint32(starts[s + 1])):
                free &= number[np.uint32(successors[k])] >= 0
        if free:
            for k in range(np.uint32(starts[s]), np.uint32(starts[s + 1])):
                needed[np.uint32(successors[k])] = True
            number[s], dropped[s - n_kept], outcomes = -1, s, outcomes + pairs
        else:
            number[s], kept[n_kept], n_kept = n_kept, s, n_kept + 1
    return number, kept[:n_kept], dropped[: n - n_kept], outcomes


@compiled(MODEL, INTEGER)
def eliminate(process: Model, limit: int) -> tuple[Model, Indices, Indices]:
    """Substitute some states' equations into the others, in a process without self-loops.

    Those states are not neighbours, and each has at most `limit` pairs of a way in and a way out.
    Return the process of the states kept, which they are, and which were dropped.
    """
    rewards, starts, successors, probabilities, _ = process
    number, kept, dropped, outcomes = _choose_dropped(process, limit)
    r, rows, end, longest = np.empty((len(kept), 1)), _empty_rows(len(kept), outcomes), 0, 0
    new_starts, new_successors, chances, slots = rows
    for i in range(len(kept)):
        s, first, reward = kept[i], end, rewards[kept[i], 0]
        for k in range(np.uint32(starts[s]), np.uint32(starts[s + 1])):
            t, p = np.uint32(successors[k]), probabilities[k]
            if number[t] >= 0:
                end = _merge(rows, first, end, number[t], p)
                continue
            reward += p * rewards[t, 0]
            for j in range(np.uint32(starts[t]), np.uint32(starts[t + np.uint32(1)])):
                beyond = number[np.uint32(successors[j])]
                end = _merge(rows, first, end, beyond, p * probabilities[j])
        own = slots[i]
        if own >= first:  # A way out and back again is a new self-loop.
            repeats, end = 1 / (1 - chances[own]), end - 1
            new_successors[own], chances[own] = new_successors[end], chances[end]
            slots[new_successors[end]] = slots[i] = -1
            reward *= repeats
            for k in range(np.uint32(first), np.uint32(end)):
                chances[k] *= repeats
        r[i, 0], new_starts[i + 1], longest = reward, end, max(longest, end - first)
    return (r, new_starts, new_successors[:end], chances[:end], longest), kept, dropped
