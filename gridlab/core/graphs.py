"""Where an MDP's actions can lead, whatever the chances. A set of actions is a mask (S, A)."""

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import connected_components

from gridlab.core import kernels
from gridlab.core.arrays import Floats, Indices, Mask
from gridlab.core.budget import out_of_time
from gridlab.core.compiling import INFLOWS, INTEGER, MASK, MODEL, Inflows, Model, compiled
from gridlab.core.mdp import MDP
from gridlab.core.policies import greedy


class Graph:
    """Questions of reachability, each answered in a few passes over the outcomes."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        self.everything: Mask = np.ones(mdp.rewards.shape, bool)
        self._inflows = inflows(mdp.arrays, 1)
        self.ending: Mask = mdp.expected(np.ones(mdp.n_states)) < 1 - kernels.ROUNDING
        """The actions that may end the episode."""
        self._moving = ~self.everything
        self._moving.ravel()[self._inflows[1]] = True

    def reaching(self, goal: Mask, allowed: Mask) -> Mask:
        """Return the states from which allowed actions may lead to taking a goal action."""
        return _approach(self._inflows, goal, allowed)[0] < self.mdp.n_states

    def toward(self, goal: Mask, allowed: Mask) -> Mask:
        """Return the goal actions and, elsewhere, the allowed ones that head best for them."""
        steps, nearer = _approach(self._inflows, goal, allowed)
        ahead = self.mdp.expected(steps)
        return nearer & greedy(np.where(nearer, -ahead, -np.inf), sizes=ahead)

    def surely_reaching(self, goal: Mask) -> Mask:
        """Return the actions after which the agent can still be sure to go on to a goal action."""
        allowed = self.everything
        while True:
            hopeful = allowed & self.reaching(goal & allowed, allowed)[:, None]
            if np.array_equal(hopeful, allowed):
                return allowed
            allowed = _prune(self._inflows, hopeful, self._moving | goal)
            allowed &= any_action(allowed & (self._moving | goal))[:, None]
            out_of_time(lambda: "Finding the states that can finish")

    def loops(self, allowed: Mask) -> tuple[Mask, Indices]:
        """Return the allowed actions that can be taken again and again, and a label a state.

        States with one label form a maximal end component: those actions never leave it, and
        lead from each of its states to every other.
        """
        allowed = allowed & ~self.ending
        rows, (sources, targets) = self._inflows[1], self._edges()
        while True:
            allowed = _prune(self._inflows, allowed, self._moving)
            live = allowed.ravel()[rows]
            if not live.any():
                return allowed, np.arange(self.mdp.n_states, dtype=np.int32)
            starts = np.cumulative_sum(live, dtype=np.int32, include_initial=True)[self._inflows[0]]
            edges = csr_array((np.ones(starts[-1]), sources[live], starts), (len(allowed),) * 2)
            edges.sum_duplicates()
            labels = connected_components(edges, connection="strong")[1]
            leaving = rows[live & (labels[sources] != labels[targets])]
            if not len(leaving):
                return allowed, labels
            allowed.ravel()[leaving] = False
            out_of_time(lambda: "Finding the loops")

    def _edges(self) -> tuple[Indices, Indices]:
        starts, rows = self._inflows
        states = np.arange(self.mdp.n_states, dtype=np.int32)
        return rows // self.mdp.n_actions, states.repeat(np.diff(starts))


def any_action(actions: Mask) -> Mask:
    """Return the states that have one of these actions; faster than `any` along short rows."""
    found: Mask = np.asfortranarray(actions).any(axis=1)
    return found


def first_of(*choices: Mask) -> Mask:
    """Return for each state its actions in the first of the `choices` that has any."""
    chosen = choices[0]
    for choice in choices[1:]:
        chosen = chosen | (choice & ~any_action(chosen)[:, None])
    return chosen


@compiled(MODEL, INTEGER)
def inflows(model: Model, group: int) -> Inflows:
    """List what may lead into each state from another: rows, or states if `group` is A."""
    rewards, starts, successors, probabilities, _ = model
    n_states, n_actions = rewards.shape
    ends = np.zeros(n_states + 2, np.int32)
    sources = np.empty(0, np.int32)
    for filling in range(2):
        latest = np.full(n_states, -1, np.int32)
        source = 0
        for s in range(n_states):
            for row in range(s * n_actions, (s + 1) * n_actions, group):
                for k in range(np.uint32(starts[row]), np.uint32(starts[row + group])):
                    t = np.uint32(successors[k])
                    if (latest[t] != source) & (t != s) & (probabilities[k] > 0):
                        latest[t] = source
                        if filling:
                            sources[np.uint32(ends[t + 1])] = source
                        ends[t + 2 - filling] += 1
                source += 1
        if not filling:
            for s in range(n_states):
                ends[s + 2] += ends[s + 1]
            sources = np.empty(ends[-1], np.int32)
    return ends[:-1], sources


@compiled(INFLOWS, MASK, MASK)
def _approach(into: Inflows, goal: Mask, allowed: Mask) -> tuple[Floats, Mask]:
    """Return the fewest steps to a goal action (S for none), and the actions that may take one."""
    starts, rows = into
    n_states, n_actions = goal.shape
    steps, nearer = np.full(n_states, float(n_states)), goal.copy()
    queue, size = np.empty(n_states, np.int32), 0
    for s in range(n_states):
        for a in range(n_actions):
            if goal[s, a] and steps[s]:
                steps[s], queue[size], size = 0, s, size + 1
    for head in range(n_states):
        if head == size:
            break
        t = queue[head]
        for k in range(starts[t], starts[t + 1]):
            s, a = divmod(rows[k], n_actions)
            if allowed[s, a] and steps[s] > steps[t]:
                nearer[s, a] = True
                if steps[s] == n_states:
                    steps[s], queue[size], size = steps[t] + 1, s, size + 1
    return steps, nearer


@compiled(INFLOWS, MASK, MASK)
def _prune(into: Inflows, allowed: Mask, useful: Mask) -> Mask:
    """Drop each action that may lead into a state with no useful action left, until none does."""
    starts, rows = into
    n_states, n_actions = allowed.shape
    allowed, left = allowed.copy(), np.zeros(n_states, np.int32)
    stack, size = np.empty(n_states, np.int32), 0
    for s in range(n_states):
        for a in range(n_actions):
            left[s] += allowed[s, a] and useful[s, a]
        if left[s] == 0:
            stack[size], size = s, size + 1
    while size:
        size -= 1
        t = stack[size]
        for k in range(starts[t], starts[t + 1]):
            s, a = divmod(rows[k], n_actions)
            if allowed[s, a]:
                allowed[s, a] = False
                left[s] -= 1
                if left[s] == 0:
                    stack[size], size = s, size + 1
    return allowed
