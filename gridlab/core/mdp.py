"""A finite Markov decision process, stored sparsely.

Row s·A + a lists the outcomes of action a in state s. Its probabilities sum to at most one: what
is missing is the chance that the episode ends. A row may name a successor more than once or with
probability zero, since rows of equal length sweep faster than merged ones.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.sparse import csr_array, sparray, spmatrix

from gridlab.core import checks, importing, kernels, rewriting
from gridlab.core.arrays import ActionValues, Floats, Indices, Mask, Values
from gridlab.core.compiling import Model


@dataclass(frozen=True, eq=False, repr=False)
class MDP:
    """States 0..S-1, actions 0..A-1, transitions p(s′ | s, a) and expected rewards R(s, a)."""

    rewards: Floats
    """R[s, a], shape (S, A)."""
    starts: Indices
    """Row i owns the outcomes starts[i]:starts[i + 1]; shape (S·A + 1,)."""
    successors: Indices
    """The state that each outcome leads to."""
    probabilities: Floats
    """The chance of each outcome."""
    payments: Floats | None = None
    """What each outcome pays, where that is known; `rewards` is its expectation."""
    actions: tuple[str, ...] | None = None
    """The actions' names, where they have any."""

    @classmethod
    def from_arrays(cls, P: ArrayLike | sparray | spmatrix, R: ArrayLike) -> MDP:
        """Return the MDP of R[s, a] and P[s, a, s′], or P[s·A + a, s′]; dense or sparse."""
        return cls(*importing.from_arrays(P, R))

    @classmethod
    def from_gymnasium(cls, env: object) -> MDP:
        """Return the MDP of a toy-text environment. A step that is `terminated` is the last."""
        return cls(*importing.from_gymnasium(env))

    def __repr__(self) -> str:
        return f"<MDP: states={self.n_states}, actions={self.actions or self.n_actions}>"

    @property
    def n_states(self) -> int:
        return int(self.rewards.shape[0])

    @property
    def n_actions(self) -> int:
        return int(self.rewards.shape[1])

    @cached_property
    def arrays(self) -> Model:
        """The model as the kernels take it."""
        longest = kernels.longest_row(self.starts)
        return self.rewards, self.starts, self.successors, self.probabilities, longest

    @cached_property
    def largest_reward(self) -> float:
        """The largest finite |R(s, a)|."""
        return kernels.size(self.rewards.ravel())

    def rounding(self, v: Values, n_rows: int = 1) -> float:
        """Return the most that rounding can change a backup of v that sums so many rows.

        Each term of a sum, and each of the few operations around it, costs half a unit.
        """
        terms = n_rows * self.arrays[4] + 4
        return terms * kernels.EPSILON / 2 * (self.largest_reward + kernels.size(v))

    def outcomes(self, s: int, a: int) -> slice:
        """Where one action's outcomes lie in `successors`, `probabilities` and `payments`."""
        row = s * self.n_actions + a
        return slice(self.starts[row], self.starts[row + 1])

    def transitions(self) -> csr_array:
        """Return p(s′ | s, a) as a new sparse matrix, with row s·A + a and column s′."""
        shape = (self.n_states * self.n_actions, self.n_states)
        matrix = csr_array((self.probabilities, self.successors, self.starts), shape, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def expected(self, v: Values) -> ActionValues:
        """Return Σ p(s′ | s, a) v(s′) for every state and action."""
        return kernels.action_values((np.zeros(self.rewards.shape), *self.arrays[1:]), 1.0, v)

    def restricted(self, kept: Mask, otherwise: Floats | float) -> MDP:
        """Return the MDP in which each action that is not `kept` pays `otherwise` and ends."""
        chances = self.probabilities * kept.ravel().repeat(np.diff(self.starts))
        return MDP(np.where(kept, self.rewards, otherwise), self.starts, self.successors, chances)

    def pruned(self) -> MDP:
        """Return the MDP without outcomes of chance zero. Infinite values need it: 0 · ∞ is NaN."""
        possible = self.probabilities > 0
        starts = np.cumulative_sum(possible, dtype=np.int32, include_initial=True)[self.starts]
        return MDP(self.rewards, starts, self.successors[possible], self.probabilities[possible])

    def under(self, policy: ArrayLike) -> MDP:
        """Return the reward process that a policy induces, as an MDP with one action.

        P(s, s′) = Σ π(a | s) p(s′ | s, a) and r(s) = Σ π(a | s) R(s, a).
        """
        return MDP(*rewriting.follow(self.arrays, checks.policy(policy, *self.rewards.shape)))

    def reward_process(self, policy: ArrayLike) -> tuple[csr_array, Floats]:
        """Return that process as (P, r), where row s of P holds the successors of s."""
        process = self.under(policy)
        return process.transitions(), process.rewards[:, 0]
