"""A reward process's values, v = r + γPv, in far less time than sweeps or a factorisation take.

1. Eliminate the states with few neighbours. That alone solves mazes, corridors and deterministic
   policies, and halves an open grid.
2. Solve for the rest with BiCGSTAB, which combines in-place sweeps so as to cancel their slowest
   errors. The sweeps run against the flow, where there is one.
3. Should that stall, factorise.
"""

import math

import numpy as np

from gridlab.core import direct, kernels, rewriting
from gridlab.core.arrays import Indices, Values
from gridlab.core.budget import out_of_time
from gridlab.core.compiling import INDICES, MODEL, Model, compiled
from gridlab.core.limits import OUTCOMES_A_CALL
from gridlab.core.mdp import MDP

FEW_NEIGHBOURS = 30
"""A state is eliminated if its ways in, times its ways out, are at most this."""

SMALL = 64
"""So few states are worth neither another pass of elimination nor a better order."""

SHRINKING = 0.8
"""Elimination goes on while a pass keeps less than this share of the outcomes."""

_NOISE = np.sin(np.arange(1.0, 1010) ** 2)
"""BiCGSTAB breaks down on sparse residuals unless it tests them against something irregular."""


def values(process: Model, gamma: float, small: float) -> Values:
    """Return values whose residual is about `small` at most, or rougher ones if time runs out."""
    return _by_elimination(rewriting.without_self_loops(process, gamma), small)


def _by_elimination(process: Model, small: float) -> Values:
    rest, kept, dropped = rewriting.eliminate(process, FEW_NEIGHBOURS)
    v = np.zeros(len(process[0]))
    if len(kept) <= SMALL:
        v[kept] = _by_iteration(rest, small)
    elif len(rest[2]) < SHRINKING * len(process[2]):
        v[kept] = _by_elimination(rest, small)
    else:
        order = _downstream_first(rest)
        v[kept.take(order)] = _by_iteration(rewriting.renumbered(rest, order), small)
    kernels.sweep(process, 1.0, v, v, dropped)
    return v


def _by_iteration(process: Model, small: float) -> Values:
    """Return the values of a process whose states are numbered in the order of the sweeps."""
    n = len(process[0])
    order = np.arange(n, dtype=np.int32)
    state = np.zeros((4, n))
    v, residual, direction, shadow = state
    kernels.sweep(process, 1.0, residual, residual, order)
    direction[:] = residual
    shadow[:] = _NOISE.take(order, mode="wrap")
    unpaid = (np.zeros((n, 1)), *process[1:])
    patience = 100 + 4 * math.isqrt(n)
    steps = min(patience, 1 + OUTCOMES_A_CALL // (2 * len(process[2]) + 1))
    for _ in range(patience // steps):
        left = kernels.bicgstab(unpaid, state, small, steps)
        if left == np.inf:
            break
        if left <= small or out_of_time(lambda: f"Solving {n:,} equations"):
            kernels.sweep(process, 1.0, v, v, order)
            return v
    solved = direct.closed_form(MDP(*process[:4]), 1.0)
    return np.zeros(n) if solved is None else solved


@compiled(INDICES)
def _by_length(starts: Indices) -> Indices:
    """Sort each block of rows by length, so that the processor can guess where a row ends."""
    n, block, lengths = len(starts) - 1, 512, 16
    keys, ends = np.empty(n, np.int32), np.zeros((n // block + 1) * lengths + 1, np.int32)
    for s in range(n):
        keys[s] = s // block * lengths + min(starts[s + 1] - starts[s], lengths - 1)
        ends[keys[s] + 1] += 1
    ends[:] = np.cumsum(ends)
    order = np.empty(n, np.int32)
    for s in range(n):
        order[ends[keys[s]]] = s
        ends[keys[s]] += 1
    return order


@compiled(MODEL)
def _downstream_first(process: Model) -> Indices:
    """Order the states so that each follows its likeliest successor, as far as cycles allow."""
    _, starts, successors, probabilities, _ = process
    n = len(starts) - 1
    order, seen, end = np.empty(n, np.int32), np.zeros(n, np.bool_), 0
    for root in _by_length(starts):
        s, first = root, end
        while not seen[s]:
            seen[s], order[end], end = True, s, end + 1
            likeliest = 0.5
            for k in range(starts[s], starts[s + 1]):
                if probabilities[k] > likeliest:
                    s, likeliest = successors[k], probabilities[k]
        for i in range((end - first) // 2):
            order[first + i], order[end - 1 - i] = order[end - 1 - i], order[first + i]
    return order
