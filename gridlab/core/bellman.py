"""The Bellman operator B, from which every method is built.

    for a policy π    (Bv)(s) = Σ π(a | s) q(s, a)
    for optimality    (Bv)(s) = max q(s, a)
    where             q(s, a) = R(s, a) + γ Σ p(s′ | s, a) v(s′)

Below γ = 1, B is a contraction with one fixed point v*, and ‖v − v*‖ ≤ ‖Bv − v‖ / (1 − γ) for
every v. The norm is always the largest absolute entry.
"""

import numpy as np
lazy from scipy.sparse import eye_array
lazy from scipy.sparse.linalg import spsolve

from gridlab.core import kernels
from gridlab.core.arrays import ActionValues, Indices, Policy, Values
from gridlab.core.mdp import MDP


class Backup:
    """B for a given policy, or the optimality operator when there is none."""

    def __init__(self, mdp: MDP, gamma: float, policy: Policy | None = None) -> None:
        self.mdp, self.gamma, self.policy = mdp, float(gamma), policy
        # A policy leaves one action a state, so the kernel's maximum serves both operators.
        self.model = mdp if policy is None else mdp.under(policy)
        self.states = np.arange(mdp.n_states, dtype=np.int32)

    def __call__(self, v: Values) -> Values:
        """Return Bv."""
        new = np.empty(len(v))
        kernels.sweep(self.model.arrays, self.gamma, v, new, self.states)
        return new

    def in_place(self, v: Values, order: Indices) -> Values:
        """Return v after backing up the states in `order`, each seeing those before it."""
        v = v.copy()
        kernels.sweep(self.model.arrays, self.gamma, v, v, order)
        return v

    def q_from_v(self, v: Values) -> ActionValues:
        """Return q(s, a) = R(s, a) + γ Σ p(s′ | s, a) v(s′)."""
        return kernels.action_values(self.mdp.arrays, self.gamma, v)

    def v_from_q(self, q: ActionValues) -> Values:
        """Return v(s) = Σ π(a | s) q(s, a), or max q(s, a) for optimality."""
        v: Values = q.max(axis=1) if self.policy is None else (self.policy * q).sum(axis=1)
        return v

    def following(self, policy: Policy) -> Backup:
        """Return the operator of a policy in the same MDP."""
        return Backup(self.mdp, self.gamma, policy)

    def closed_form(self) -> Values:
        """Return a given policy's values, v = (I − γP)⁻¹ r."""
        system = eye_array(self.mdp.n_states) - self.gamma * self.model.transitions()
        return np.atleast_1d(spsolve(system.tocsc(), self.model.rewards[:, 0]))

    def error_bound(self, v: Values) -> float | None:
        """Return a number no less than ‖v − v*‖, rounding included, or None at γ = 1."""
        if self.gamma == 1:
            return None
        backed_up = self(v)
        rounding = 16 * np.finfo(float).eps * max(np.abs(v).max(), np.abs(backed_up).max())
        return float((kernels.distance(backed_up, v) + rounding) / (1 - self.gamma))
