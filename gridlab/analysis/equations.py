"""A world as the lectures' matrices and equations: v = r + γPv, and the series that solves it.

Row s of every matrix belongs to state s, so the rows of P sum to one, less the chance that the
episode ends. The convention in which columns sum to one is the transpose, made only for display.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from gridlab.analysis.bounds import true_error
from gridlab.core import kernels
from gridlab.core.arrays import Floats, Mask, Values
from gridlab.core.budget import out_of_time
from gridlab.core.mdp import MDP
from gridlab.core.solution import Solution
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.grid import Grid

type MatrixName = Literal["policy", "transitions", "rewards", "P", "r"]

MOST_TERMS = 5_000
DIVERGING_TERMS = 100
"""So many terms are enough to see that a series has no limit."""


@dataclass(frozen=True)
class System:
    """One Bellman equation a state, for the given policy or else for the optimal one."""

    experiment: Experiment
    solution: Solution
    """The fixed point."""

    @classmethod
    def of(cls, experiment: Experiment) -> System:
        return cls(experiment, experiment.exact())

    @property
    def gamma(self) -> float:
        return self.experiment.settings.gamma

    @property
    def size(self) -> int:
        return self.experiment.grid.n_states

    @cached_property
    def process(self) -> tuple[csr_array, Floats]:
        """P and r, the reward process that the policy induces."""
        return self.experiment.mdp.reward_process(self.solution.policy)

    def matrix(self, name: MatrixName, move: int = 0) -> csr_array:
        """Return Π or R, shape (S, A); one move's T, or P, shape (S, S); or r, shape (S, 1)."""
        mdp = self.experiment.mdp
        match name:
            case "policy":
                return csr_array(self.solution.policy)
            case "transitions":
                return mdp.transitions()[move :: mdp.n_actions]
            case "rewards":
                return csr_array(mdp.rewards)
            case "P":
                return self.process[0]
            case "r":
                return csr_array(self.process[1][:, None])

    @cached_property
    def ending(self) -> Mask:
        """The states in which the episode ends: their rows of T and P are empty."""
        return self.experiment.grid.per_state(lambda tile: tile.then == "end")

    @cached_property
    def invertible(self) -> bool:
        """Whether I − γP has an inverse: always below γ = 1, and there if every episode ends."""
        if self.gamma < 1:
            return True
        long_run = self.solution.backup.following(self.solution.policy).long_run
        return bool(long_run and long_run.finite.all() and not long_run.resting.any())

    def inverse(self) -> Floats:
        """Return (I − γP)⁻¹. It is dense, so this is for small worlds."""
        return np.linalg.inv(np.eye(self.size) - self.gamma * self.process[0].toarray())

    def terms(self) -> Iterator[Values]:
        """Yield the terms of the Neumann series: r, γPr, (γP)²r, ..."""
        p, term = self.process
        while True:
            yield term
            term = self.gamma * (p @ term)


def entries(matrix: csr_array, row: int) -> dict[int, float]:
    """Return one row's entries that are not zero, by column."""
    span = slice(*matrix.indptr[row : row + 2])
    return dict(zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True))


def payments(mdp: MDP, state: int, action: int) -> dict[float, float]:
    """Return p(r | s, a) for each reward r that a move can bring."""
    span, chances = mdp.outcomes(state, action), Counter[float]()
    if mdp.payments is not None:
        for paid, chance in zip(mdp.payments[span], mdp.probabilities[span], strict=True):
            chances[float(paid)] += chance
    return dict(+chances) or {float(mdp.rewards[state, action]): 1.0}


def telling_state(grid: Grid) -> int:
    """Return a state to start with: the nearest to an entry of those whose moves bump least."""
    origin = grid.entries[0] if len(grid.entries) else 0
    distance = np.abs(grid.x - grid.x[origin]) + np.abs(grid.y - grid.y[origin])
    return int(np.lexsort([distance, grid.bumps.sum(axis=1), ~grid.steerable])[0])


def around(state: int, count: int, size: int) -> range:
    """Return up to `count` of `size` states in a row, with `state` as near the middle as can be."""
    first = max(min(state - count // 2, size - count), 0)
    return range(first, min(first + count, size))


@dataclass(frozen=True)
class Series:
    """The Neumann series, followed in one state, with a stop after some of its terms."""

    terms: Floats
    """That state's share of each term."""
    errors: Floats
    """How far the sum of 1, 2, ... terms is from the closed form, in the worst state."""
    bounds: Floats
    """γᵏ ‖r‖ / (1 − γ), rounding allowed for, which no error exceeds; empty at γ = 1."""
    stop: int
    total: Values
    """The sum of the first `stop` terms, in every state."""
    newest: Values
    """The last of those terms."""


def neumann(system: System, state: int, stop: int, precision: float = 1e-6) -> Series:
    """Add terms until one is below `precision` times the first; no later one is larger."""
    exact, gamma = system.solution, system.gamma
    largest = kernels.size(system.process[1])
    most = DIVERGING_TERMS if exact.infinite.any() else MOST_TERMS
    total, shares, errors = np.zeros(system.size), [], []
    for count, term in enumerate(system.terms(), 1):
        total = total + term
        shares.append(term[state])
        errors.append(true_error(total, exact))
        if count == 1 or count <= stop:
            kept = count, total, term
        is_small = kernels.size(term) <= precision * largest
        if is_small or count == most or out_of_time(lambda: "Adding the series' terms"):
            break
    bounds = np.empty(0)
    if exact.error_bound is not None and gamma < 1:
        # The tail is (γP)ᵏ v. Rounding adds up over the terms, and v has an error of its own.
        counts = np.arange(1, count + 1)
        slack = counts * exact.backup.rounding(exact.values) + 2 * exact.error_bound
        bounds = gamma**counts * largest / (1 - gamma) + slack
    return Series(np.array(shares), np.array(errors), bounds, *kept)
