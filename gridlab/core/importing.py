"""MDPs from other people's forms: dense or sparse arrays, and Gymnasium's transition tables."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.sparse import csr_array, issparse

from gridlab.core import checks
from gridlab.core.arrays import Floats, Indices
from gridlab.core.dust import without_dust
from gridlab.errors import InputError

LARGEST_REWARD = 1e100
MOST_OUTCOMES = 2**31 - 1


def from_arrays(transitions: Any, rewards: ArrayLike) -> tuple[Floats, Indices, Indices, Floats]:
    """Return the model of P[s, a, s′], or P[s·A + a, s′], and R[s, a]."""
    r = checks.floats(rewards, "R").copy()
    if r.ndim != 2 or not r.size:
        raise InputError(f"R: the shape is {r.shape}; give R[s, a], of shape (states, actions)")
    n, n_actions = r.shape
    p: Any = transitions if issparse(transitions) else checks.floats(transitions, "P")
    if p.shape not in ((n, n_actions, n), (n * n_actions, n)):
        swapped = "; for P[a, s, s′], pass np.swapaxes(P, 0, 1)" * (p.shape == (n_actions, n, n))
        raise InputError(
            f"P: the shape is {p.shape}, but R has {n} states and {n_actions} actions; give "
            f"P[s, a, s′] of shape {(n, n_actions, n)} or rows of shape {(r.size, n)}{swapped}"
        )
    rows = csr_array(p.reshape((r.size, n)), dtype=float, copy=True)
    if rows.nnz > MOST_OUTCOMES:
        raise InputError(f"P: it has {rows.nnz:,} entries, and the limit is {MOST_OUTCOMES:,}")
    rows.sum_duplicates()
    rows.eliminate_zeros()
    starts, successors = rows.indptr.astype(np.int32), rows.indices.astype(np.int32)
    _check_rewards(r, "R")
    return r, starts, successors, _normalised(rows.data, starts, n_actions)


def from_gymnasium(env: Any) -> tuple[Floats, Indices, Indices, Floats, Floats]:
    """Return the model of a table P[s][a] = [(probability, s′, reward, terminated), ...].

    Also return what each outcome pays. An outcome that terminates leads nowhere, whatever moves
    the table lists from its state.
    """
    try:
        table = env.unwrapped.P
        n, n_actions = len(table), len(table[0])
        rows = [table[s][a] for s in range(n) for a in range(n_actions)]
        chances, successors, paid, terminated = np.array([o for row in rows for o in row], float).T
    except AttributeError, LookupError, TypeError, ValueError:
        raise InputError(
            "env: it has no full table env.unwrapped.P[state][action] of outcomes; "
            "use a toy-text environment such as FrozenLake, CliffWalking or Taxi"
        ) from None
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    if (outside := ~np.isin(successors, np.arange(n))).any():
        raise InputError(
            f"{_owner(outside.argmax(), starts, n_actions)} leads to state "
            f"{successors[outside.argmax()]:g}; the states are 0 to {n - 1}"
        )
    chances, led_to = _normalised(chances, starts, n_actions), successors.astype(np.int32)
    sums, sizes = np.add.reduceat([chances * paid, chances * np.abs(paid)], starts[:-1], axis=1)
    rewards = without_dust(sums, sizes).reshape(n, n_actions)
    _check_rewards(rewards, "P")
    chances[terminated != 0] = 0
    return rewards, starts, led_to, chances, paid.copy()


def _owner(outcome: np.intp, starts: Indices, n_actions: int) -> str:
    s, a = divmod(int(np.searchsorted(starts, outcome, "right")) - 1, n_actions)
    return f"P: state {s}, action {a}"


def _normalised(chances: Floats, starts: Indices, n_actions: int) -> Floats:
    """Return the outcomes' chances scaled so that each row sums to one, as it nearly must."""
    if (wrong := ~(chances >= 0)).any():
        raise InputError(
            f"{_owner(wrong.argmax(), starts, n_actions)} has the probability "
            f"{chances[wrong.argmax()]:g}; give numbers from 0 to 1"
        )
    rows = np.arange(len(starts) - 1).repeat(np.diff(starts))
    totals = np.bincount(rows, chances, len(starts) - 1)
    if (wrong := np.abs(totals - 1) > checks.SLACK).any():
        s, a = divmod(int(wrong.argmax()), n_actions)
        raise InputError(
            f"P: state {s}, action {a} has probabilities that sum to {totals[wrong][0]:.9g}; "
            "make them sum to 1 (a terminal state leads to itself and pays 0)"
        )
    return chances / totals[rows]


def _check_rewards(rewards: Floats, name: str) -> None:
    if (wrong := ~(np.abs(rewards) <= LARGEST_REWARD)).any():
        s, a = np.argwhere(wrong)[0]
        raise InputError(
            f"{name}: state {s}, action {a} pays {rewards[s, a]:g}; "
            f"give a number within ±{LARGEST_REWARD:g}"
        )
