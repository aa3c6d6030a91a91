"""The textbook methods. Each yields its starting table, then one estimate a sweep.

With a policy's backup the sweeps are policy evaluation; with the optimality backup they are value
iteration. None of them decides when it is close enough: `loop.run` does that for all.
"""

from collections.abc import Iterator

import numpy as np

from gridlab.core.arrays import Indices, Values
from gridlab.core.bellman import Backup
from gridlab.core.policies import greedy
from gridlab.core.solution import Estimate

EVALUATION_SWEEPS = 5
"""Sweeps in one round of modified policy iteration."""


def synchronous_sweeps(backup: Backup, v: Values) -> Iterator[Estimate]:
    """Yield v, Bv, B²v, ...; each sweep reads only the one before."""
    while True:
        yield Estimate(v)
        v = backup(v)


def in_place_sweeps(backup: Backup, v: Values, order: Indices) -> Iterator[Estimate]:
    """Yield v after each pass through `order`; a backup reads the newest values."""
    while True:
        yield Estimate(v)
        v = backup.in_place(v, order)


def q_iteration(backup: Backup, v: Values) -> Iterator[Estimate]:
    """Sweep the Q table instead of V, starting from q(s, a) = v(s)."""
    q = np.repeat(v[:, None], backup.mdp.n_actions, axis=1)
    while True:
        yield Estimate(v, q=q)
        q = backup.q_from_v(v)
        v = backup.v_from_q(q)


def policy_iteration(backup: Backup, v: Values) -> Iterator[Estimate]:
    """Evaluate exactly and improve, until no action can be improved (Howard, 1960)."""
    yield Estimate(v)
    actions = backup.q_from_v(v).argmax(axis=1)
    while True:
        policy = np.eye(backup.mdp.n_actions)[actions]
        v = backup.following(policy).closed_form()
        yield Estimate(v, policy=policy)
        q = backup.q_from_v(v)
        keep = greedy(q)[backup.states, actions]
        if keep.all():
            return
        actions = np.where(keep, actions, q.argmax(axis=1))


def modified_policy_iteration(
    backup: Backup, v: Values, sweeps: int = EVALUATION_SWEEPS
) -> Iterator[Estimate]:
    """Improve, then evaluate by only a few sweeps (Puterman and Shin, 1978)."""
    yield Estimate(v)
    while True:
        policy = np.eye(backup.mdp.n_actions)[backup.q_from_v(v).argmax(axis=1)]
        evaluation = backup.following(policy)
        for _ in range(sweeps):
            v = evaluation(v)
        yield Estimate(v, policy=policy)
