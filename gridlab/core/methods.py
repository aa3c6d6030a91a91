"""The textbook methods. Each yields its starting table, then one estimate a sweep.

With a policy's backup the sweeps are policy evaluation; with the optimality backup they are value
iteration. None of them decides when it is close enough: `loop.run` does that for all.
"""

from collections.abc import Iterator

import numpy as np

from gridlab.core.arrays import Indices, Values
from gridlab.core.bellman import Backup
from gridlab.core.solution import Estimate

EVALUATION_SWEEPS = 5
"""Sweeps in one round of modified policy iteration."""


def synchronous_sweeps(backup: Backup, v: Values | None = None) -> Iterator[Estimate]:
    """Yield v, Bv, B²v, ...; each sweep reads only the one before."""
    v = backup.start(v)
    while True:
        yield Estimate(v)
        v = backup(v)


def in_place_sweeps(
    backup: Backup, v: Values | None = None, order: Indices | None = None
) -> Iterator[Estimate]:
    """Yield v after each pass through `order`; a backup reads the newest values."""
    v = backup.start(v)
    while True:
        yield Estimate(v)
        v = backup.in_place(v, order)


def q_iteration(backup: Backup, v: Values | None = None) -> Iterator[Estimate]:
    """Sweep the Q table instead of V, starting from q(s, a) = v(s)."""
    v = backup.start(v)
    q = np.repeat(v[:, None], backup.mdp.n_actions, axis=1)
    while True:
        yield Estimate(v, q=q)
        q = backup.q_from_v(v)
        v = backup.v_from_q(q)


def policy_iteration(backup: Backup, v: Values | None = None) -> Iterator[Estimate]:
    """Evaluate exactly and improve, until no action can be improved (Howard, 1960)."""
    v = backup.start(v)
    yield Estimate(v)
    policy = backup.first_policy(v)
    while True:
        v = backup.evaluate(policy, v)
        yield Estimate(v, policy=policy)
        improved = backup.improve(policy, v)
        if np.array_equal(improved, policy):
            return
        policy = improved


def modified_policy_iteration(
    backup: Backup, v: Values | None = None, sweeps: int = EVALUATION_SWEEPS
) -> Iterator[Estimate]:
    """Improve, then evaluate by only a few sweeps (Puterman and Shin, 1978)."""
    v = backup.start(v)
    yield Estimate(v)
    while True:
        policy = backup.greedy_policy(v)
        v = backup.evaluate(policy, v, sweeps)
        yield Estimate(v, policy=policy)
