"""The Bellman operator B, from which every method is built.

    for a policy π    (Bv)(s) = Σ π(a | s) q(s, a)
    for optimality    (Bv)(s) = max q(s, a)
    where             q(s, a) = R(s, a) + γ Σ p(s′ | s, a) v(s′)

Below γ = 1, B is a contraction with one fixed point v*, and ‖v − v*‖ ≤ ‖Bv − v‖ / (1 − γ) for
every v. The norm is always the largest absolute entry. At γ = 1, B holds each state that has no
finite value at +∞, −∞ or NaN (see `undiscounted`) and works on the others as usual.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gridlab.core import checks, direct, kernels, rewriting
from gridlab.core.arrays import ActionValues, Indices, Mask, Policy, Values
from gridlab.core.graphs import Graph, first_of
from gridlab.core.mdp import MDP
from gridlab.core.policies import greedy
from gridlab.core.undiscounted import LongRun
from gridlab.errors import InputError


class Backup:
    """B for a given policy, or the optimality operator when there is none.

    With `finite_horizon`, γ = 1 gets no special care: k sweeps give every state's k-step value.
    """

    def __init__(
        self,
        mdp: MDP,
        gamma: float,
        policy: ArrayLike | None = None,
        *,
        finite_horizon: bool = False,
    ) -> None:
        if not isinstance(mdp, MDP):
            raise InputError(
                f"mdp: should be an MDP, not a {type(mdp).__name__}; "
                "make one with world.to_mdp() or MDP.from_arrays(P, R)"
            )
        self.mdp, self.gamma, self.finite_horizon = mdp, checks.discount(gamma), finite_horizon
        self.policy = None if policy is None else checks.policy(policy, *mdp.rewards.shape)
        self.states = np.arange(mdp.n_states, dtype=np.int32)
        # A policy leaves one action a state, so the kernel's maximum serves both operators.
        self._own = mdp if self.policy is None else MDP(*rewriting.follow(mdp.arrays, self.policy))
        self.long_run = LongRun(self._own) if self.gamma == 1 and not finite_horizon else None
        is_small = len(self._own.successors) <= kernels.FEW_OUTCOMES
        self._sweep = kernels.brief_sweep if is_small else kernels.sweep

    def __call__(self, v: Values) -> Values:
        """Return Bv."""
        new = np.empty(len(self.states))
        self._sweep(self.model.arrays, self.gamma, checks.values(v, len(new)), new, self.states)
        return new

    def in_place(self, v: Values, order: Indices | None = None) -> Values:
        """Return v after backing up the states in `order`, each seeing those before it."""
        v = self.marked(v).copy()
        order = self.states if order is None else checks.indices(order, "order", "state", len(v))
        self._sweep(self.model.arrays, self.gamma, v, v, order)
        return v

    def marked(self, v: ArrayLike) -> Values:
        """Return v with +∞, −∞ or NaN in the states that have no finite value."""
        v = checks.values(v, len(self.states))
        if self.long_run is None:
            return v
        return np.where(self.long_run.finite, v, self.long_run.limits)

    def start(self, v: ArrayLike | None = None) -> Values:
        """Return a method's starting table: v, or zeros."""
        v = self.marked(np.zeros(len(self.states)) if v is None else v)
        if (wrong := np.isfinite(v) != (self.long_run.finite if self.long_run else True)).any():
            s = wrong.argmax()
            raise InputError(f"values: state {s} starts at {v[s]}; give a finite number")
        return v

    def q_from_v(self, v: Values) -> ActionValues:
        """Return q(s, a) = R(s, a) + γ Σ p(s′ | s, a) v(s′)."""
        return kernels.action_values(self._every_action.arrays, self.gamma, self.marked(v))

    def v_from_q(self, q: ActionValues) -> Values:
        """Return v(s) = Σ π(a | s) q(s, a), or max q(s, a) for optimality."""
        if self.long_run:
            q = np.where(np.isfinite(q), q, -np.inf if self.policy is None else 0)
        if self.policy is None:
            return self.marked(np.asfortranarray(q).max(axis=1))
        return self.marked(np.einsum("sa,sa->s", self.policy, q))

    def term_sizes(self, v: Values, q: ActionValues) -> ActionValues:
        """Return v's q with every term made positive: the size that its rounding error goes by."""
        v, rewards = self.marked(v), self.mdp.rewards
        if v.min() >= 0 or v.max() <= 0:  # Nothing cancels in the sum over successors.
            return np.abs(rewards) + np.abs(q - rewards)
        model = (np.abs(rewards), *self._every_action.arrays[1:])
        return kernels.action_values(model, self.gamma, np.abs(v))

    def greedy_policy(self, v: Values) -> Policy:
        """Return a deterministic policy that is greedy for v."""
        return self._deterministic(greedy(self.q_from_v(v)))

    def first_policy(self, v: Values) -> Policy:
        """Return where policy iteration starts: greedy, or at γ = 1 sure to finish or to rest."""
        if (long_run := self.unlimited.long_run) is None:
            return self.greedy_policy(v)
        return self._deterministic(first_of(long_run.finishing, long_run.gaining))

    def improve(self, policy: Policy, v: Values) -> Policy:
        """Return a greedy policy. An action that ties is kept, or the policies might cycle."""
        q = self.q_from_v(v)
        best = greedy(q, sizes=self.term_sizes(v, q))
        if self.long_run:
            best |= ~self.long_run.finite[:, None]
        return self._deterministic(first_of(best & (policy > 0), best))

    def following(self, policy: ArrayLike) -> Backup:
        """Return the operator of a policy in the same MDP."""
        return Backup(self.mdp, self.gamma, policy, finite_horizon=self.finite_horizon)

    def evaluate(self, policy: Policy, v: Values, sweeps: int | None = None) -> Values:
        """Return a policy's values: exactly, or after some synchronous sweeps from v."""
        if self.policy is not None:
            raise InputError("policy iteration finds the optimal policy; give its Backup no policy")
        policy = checks.policy(policy, *self.mdp.rewards.shape)
        if sweeps is None:
            return self.marked(self.following(policy).closed_form(otherwise=v))
        process = MDP(*rewriting.follow(self.model.arrays, policy))
        for _ in range(checks.count(sweeps, "sweeps", 1)):
            v, old = np.empty(len(self.states)), self.marked(v)
            self._sweep(process.arrays, self.gamma, old, v, self.states)
        return self.marked(v)

    def closed_form(self, otherwise: Values | None = None) -> Values:
        """Return a given policy's values, v = (I − γP)⁻¹ r.

        If the budget runs out first, return `otherwise`, or zeros.
        """
        if self.model.n_actions > 1:
            raise InputError(
                "method: direct needs a given policy, since the optimality equations are not "
                "linear; choose a policy such as uniform, or another method"
            )
        if self.finite_horizon:
            return self.unlimited.closed_form(otherwise)
        process = self.long_run.solvable if self.long_run else self.model
        if (v := direct.closed_form(process, self.gamma)) is not None:
            return self.marked(v)
        return self.start() if otherwise is None else otherwise

    def residual(self, v: Values) -> float:
        """Return ‖Bv − v‖."""
        return kernels.distance(self(v), self.marked(v))

    def rounding(self, v: Values) -> float:
        """Return the most that rounding can change Bv, a policy's averaging included."""
        return self.mdp.rounding(v, 1 if self.policy is None else self.mdp.n_actions)

    def error_bound(self, v: Values) -> float | None:
        """Return a number no less than ‖v − v*‖, rounding included, or None at γ = 1."""
        if self.gamma == 1:
            return None
        return (self.residual(v) + self.rounding(self.marked(v))) / (1 - self.gamma)

    def is_elsewhere(self, v: Values) -> bool:
        """Say whether sweeps that settled at v found another solution than v*, as γ = 1 allows."""
        long_run = self.unlimited.long_run
        return long_run is not None and long_run.is_elsewhere(v)

    @property
    def unlimited(self) -> Backup:
        """This operator without a finite horizon."""
        return Backup(self.mdp, self.gamma, self.policy) if self.finite_horizon else self

    @cached_property
    def model(self) -> MDP:
        """The model whose best action B takes."""
        return self.long_run.model if self.long_run else self._own

    @cached_property
    def graph(self) -> Graph:
        """Where the actions that B chooses among can lead."""
        return self.long_run.graph if self.long_run else Graph(self.model)

    @cached_property
    def _every_action(self) -> MDP:
        """The whole MDP, made fit to read infinite values where there are any."""
        if self.long_run is None or self.long_run.finite.all():
            return self.mdp
        return self.mdp.pruned()

    def _deterministic(self, chosen: Mask) -> Policy:
        return np.eye(self.mdp.n_actions)[chosen.argmax(axis=1)]
