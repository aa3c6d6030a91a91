"""What γ = 1 makes of a model: which states have no finite value, and how the others finish.

An episode that never ends stays in a loop of states, and the loop's mean reward decides:

    every step pays 0        the agent rests, and that is worth 0
    a gain on average        +∞
    a loss on average        −∞
    gains and losses cancel  the sum has no limit: NaN

A state is safe if the agent can be sure to finish, rest or gain. A safe state is worth +∞ if it
can gain without leaving the safe states, and is finite otherwise. Any other state is worth −∞, or
NaN if it also has a chance of +∞ or NaN. A given policy is a model with one action.
"""

from functools import cached_property

import numpy as np
lazy from scipy.sparse import csr_array, diags_array, eye_array

from gridlab.core import direct, fast, kernels, rewriting
from gridlab.core.arrays import Floats, Indices, Mask, Policy, Values
from gridlab.core.budget import unhurried
from gridlab.core.graphs import Graph, any_action, first_of
from gridlab.core.mdp import MDP

PATIENT = 1 - 1e-7
"""At this discount the optimal policy is one with the best mean reward."""

EVEN = 1e-9
"""A loop's gains and losses cancel if their mean is below this share of the largest."""

TRIAL_SWEEPS = 64
"""So many sweeps show of most loops that they lose, at less cost than solving them."""

TIE_WIDTHS = (4, 4e2, 4e4, 4e6)
"""Ever wider ties, as multiples of what rounding can do to one backup."""

SETTLING = 50
"""Values that still rise are given room for so many more rises before they count as too low."""


class LongRun:
    """The fate of every state of a model at γ = 1."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp, self.graph = mdp, Graph(mdp)
        with unhurried():
            self.resting, self.rest_labels = self.graph.loops(mdp.rewards == 0)
            """The actions of loops that pay nothing, and which loop each state is in."""
            self._gaining, self._even = _paying_loops(self.graph)
            self._safe = self.graph.surely_reaching(
                self.graph.ending | self.resting | self._gaining
            )
            self.limits = self._limits()
            """+∞, −∞ or NaN where a state has no finite value, and 0 elsewhere."""
        self.finite: Mask = np.isfinite(self.limits)
        self.allowed = self._safe & self.finite[:, None]
        """The actions whose values are finite."""

    def _limits(self) -> Values:
        graph, gaining = self.graph, self._gaining
        safe = any_action(self._safe)
        hopeful = graph.reaching(gaining | self._even, graph.everything)
        limits = np.where(safe, 0.0, np.where(hopeful, np.nan, -np.inf))
        if gaining.any():
            limits[graph.reaching(gaining, self._safe)] = np.inf
            if (tempted := (limits == 0) & graph.reaching(gaining, graph.everything)).any():
                # These states may stake −∞ on +∞. Where the odds favour it, no number is right.
                gambling = tempted & graph.reaching(gaining, _patient_actions(self.mdp))
                gambling = graph.reaching(self._safe & gambling[:, None], self._safe)
                limits[gambling & (limits == 0)] = np.nan
        return limits

    @cached_property
    def model(self) -> MDP:
        """The model in which a backup leaves the `limits` alone, and no other state reads them."""
        if self.finite.all():
            return self.mdp
        otherwise = np.where(self.finite, -np.inf, self.limits)
        return self.mdp.restricted(self.allowed, otherwise[:, None]).pruned()

    @cached_property
    def solvable(self) -> MDP:
        """The same with zeros for the limits, and with a given policy ending where it rests."""
        moving = self.allowed & ~self.resting if self.mdp.n_actions == 1 else self.allowed
        return self.mdp if moving.all() else _only(self.mdp, moving)

    @cached_property
    def finishing(self) -> Mask:
        """Actions that rest wherever that is possible, and else are sure to finish or to rest."""
        return self._settling & self.allowed

    @cached_property
    def _settling(self) -> Mask:
        goal = first_of(self.resting, self.graph.ending) & self._safe
        return self.graph.toward(goal, self._safe)

    @cached_property
    def gaining(self) -> Mask:
        """For the states without a finite value, the actions that head for endless gains.

        A safe state takes no gamble, which would spoil the +∞ of the states that lead to it.
        """
        graph = self.graph
        safely, anyhow = (graph.toward(self._gaining, by) for by in (self._safe, graph.everything))
        return first_of(safely, self._settling, anyhow) & ~self.finite[:, None]

    def attaining(self, best: Mask, v: Values, error: float) -> Mask:
        """Narrow the best actions to those that finish, or that rest where nothing more is won."""
        ways = [self.graph.toward(self.graph.ending & best & self.allowed, best & self.allowed)]
        if self.resting.any():
            content = self.resting & (np.abs(v) <= error)[:, None]
            ways.append(self.graph.toward(content, best & self.allowed))
        return first_of(*ways)

    def ending_policy(self, v: Values | None = None) -> Policy:
        """Return a policy that is sure to end, and greedy for v if that is given.

        To rest is to end with nothing more, so a state that rests takes no action.
        """
        chosen, resting = self.finishing, any_action(self.resting)
        if v is not None:
            heading, content = self._greedy_ways_out(v)
            resting &= content | ~any_action(heading)
            chosen = first_of(heading, chosen)
        policy: Policy = np.eye(self.mdp.n_actions).take(chosen.argmax(axis=1), axis=0)
        policy[resting] = 0
        return policy

    def _greedy_ways_out(self, v: Values) -> tuple[Mask, Mask]:
        """Return best actions that head for the end or for a state content to rest, and those.

        Rounding can lift a loop above the way out of it, so ties widen until each state has one.
        """
        q, error = kernels.action_values(self.solvable.arrays, 1.0, v), self.solvable.rounding(v)
        losses = np.asfortranarray(q).max(axis=1, keepdims=True) - q
        content, heading = any_action(self.resting) & (v <= 4 * error), ~self.graph.everything
        for width in TIE_WIDTHS:
            best = (losses <= width * error) & self.allowed
            goal = (best & self.graph.ending) | (content[:, None] & self.allowed)
            heading = first_of(heading, self.graph.toward(goal, best))
            if any_action(heading)[self.finite].all():
                break
        return heading, content

    def values(self, target: float = 0.0, rounds: int = fast.MAX_ROUNDS) -> fast.Result:
        """Solve the finite states until the residual is at most `target`; the others get 0."""
        model, v = self.solvable, np.zeros(self.mdp.n_states)
        if model.n_actions > 1:
            # Backups from below, unlike those from above, cannot be trapped by a loop.
            process = MDP(*rewriting.follow(model.arrays, self.ending_policy()))
            v = fast.values(process, 1.0, target, start=v).values
        return fast.values(model, 1.0, target, start=v, choose=self.ending_policy, rounds=rounds)

    def is_elsewhere(self, v: Values) -> bool:
        """Say whether v, which nearly solves the equations, is near a solution that is not v*.

        Only a loop that breaks even allows one: it keeps any value that it is given. v* is the
        solution that is worth at least resting, and that some policy really collects.
        """
        if not (self.resting.any() or self._even.any()):
            return False
        v = np.where(self.finite, v, 0)
        gains = kernels.action_values(self.mdp.arrays, 1.0, v) - v[:, None]
        residual = np.abs(gains.max(axis=1, where=self.allowed, initial=-np.inf)[self.finite])
        error = 2 * residual.max(initial=0) + kernels.ROUNDING * np.abs(v).max()
        collected = any_action(self.attaining(gains >= -error, v, error))
        below_rest = v[any_action(self.resting)] < -SETTLING * error
        return bool((self.finite & ~collected).any() or below_rest.any())


def _paying_loops(graph: Graph) -> tuple[Mask, Mask]:
    """Return the actions that keep up an endless gain, and those of loops that break even."""
    mdp, nothing = graph.mdp, ~graph.everything
    if not ((mdp.rewards > 0) & ~graph.ending).any():
        return nothing, nothing
    looping, labels = graph.loops(graph.everything)

    def in_loops_with(actions: Mask) -> Mask:
        return looping & np.isin(labels, labels[any_action(looping & actions)])[:, None]

    winning, losing = in_loops_with(mdp.rewards > 0), in_loops_with(mdp.rewards < 0)
    mixed = winning & losing
    gaining = graph.toward(winning & ~losing & (mdp.rewards > 0), looping)
    if mixed.any():
        mixed &= in_loops_with(_may_gain(mdp, mixed)[:, None])
    if not mixed.any():
        return gaining, nothing
    chosen = mixed & _patient_actions(_only(mdp, mixed))
    recurring, classes = graph.loops(chosen)
    signs = _gain_signs(mdp.under(recurring.argmax(axis=1)), any_action(recurring), classes)
    paying = recurring & (mdp.rewards != 0)
    return gaining | (recurring & (signs > 0)[:, None]), paying & (signs == 0)[:, None]


def _only(mdp: MDP, actions: Mask) -> MDP:
    """Return the model with just these actions; a state that has none of them ends."""
    return mdp.restricted(actions, np.where(any_action(actions), -np.inf, 0)[:, None])


def _may_gain(mdp: MDP, looping: Mask) -> Mask:
    """Mark a state of each loop that may not lose: for any v, no mean reward beats max Bv − v."""
    model, states = _only(mdp, looping).arrays, np.arange(mdp.n_states, dtype=np.int32)
    v, new = np.zeros(mdp.n_states), np.empty(mdp.n_states)
    margin = EVEN * np.abs(mdp.rewards[looping]).max()
    inside = any_action(looping)
    for _ in range(TRIAL_SWEEPS):
        kernels.sweep(model, 1.0, v, new, states)
        rising: Mask = inside & (new - v > -margin)
        if not rising.any():
            break
        v = (v + new) / 2  # Half steps, or a loop's period would show in Bv − v for ever.
    return rising


def _patient_actions(mdp: MDP) -> Mask:
    """Return one action a state, of a policy with the best mean reward."""
    v = fast.values(mdp, PATIENT, 0.0).values
    actions = kernels.action_values(mdp.arrays, PATIENT, v).argmax(axis=1)
    return np.eye(mdp.n_actions, dtype=bool)[actions]


def _gain_signs(process: MDP, recurring: Mask, classes: Indices) -> Floats:
    """Return the sign of the mean reward g in each closed class, from g + h = r + Ph.

    h is fixed only up to a constant, so it is 0 in a class's first state, whose column holds g.
    """
    states = np.flatnonzero(recurring)
    _, first, member = np.unique(classes[states], return_index=True, return_inverse=True)
    n, r = len(states), process.rewards[states, 0]
    others = diags_array((first[member] != np.arange(n)).astype(float))
    means = csr_array((np.ones(n), (np.arange(n), first[member])), (n, n))
    system = (eye_array(n) - process.transitions()[states][:, states]) @ others + means
    solved = direct.solve(system.tocsc(), r)
    gains = np.zeros(len(first)) if solved is None else solved[first]
    largest = np.zeros(len(first))
    np.maximum.at(largest, member, np.abs(r))
    signs = np.zeros(process.n_states)
    signs[states] = (np.sign(gains) * (np.abs(gains) > EVEN * largest))[member]
    return signs
