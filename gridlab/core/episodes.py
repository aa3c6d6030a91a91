"""Seeded episodes of a policy: one step by step, or thousands at once.

An episode's return is G = R₁ + γR₂ + γ²R₃ + ..., and V is its expectation. In a final state, one
that holds the agent or ends the episode, the rest of that sum is known, so the episode stops there
and the rest is added exactly. An episode that goes on past `max_steps` is cut off.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridlab.core import checks
from gridlab.core.arrays import Floats, Indices, Mask
from gridlab.core.budget import Progress, out_of_time
from gridlab.core.mdp import MDP

ENDED = -1
"""The successor of a step that ends the episode."""

type Draws = NDArray[np.intp]


class Simulator:
    """Draws steps from a list of every outcome of every action, the episode's end included."""

    def __init__(self, mdp: MDP, policy: ArrayLike, gamma: float, final: Mask | None = None):
        self.mdp, self.gamma = mdp, checks.discount(gamma)
        self.policy = checks.policy(policy, mdp.n_states, mdp.n_actions)
        self.final: Mask = np.zeros(mdp.n_states, bool) if final is None else final
        self.rows, self.successors, self.chances, self.payments = _outcomes(mdp)
        weights = self.chances * self.policy.ravel()[self.rows]
        self._possible = np.flatnonzero(weights)
        # State s owns the stretch from s to s + 1, so one search serves agents in any states.
        states = self.rows[self._possible] // mdp.n_actions
        totals = np.cumulative_sum(weights[self._possible], include_initial=True)
        self._edges = states + np.minimum(totals[:-1] - totals[np.searchsorted(states, states)], 1)

        process = mdp.under(self.policy)
        stays = process.expected(np.ones(mdp.n_states))[:, 0] > 0.5
        self.held: Mask = self.final & stays
        self.rewards: Floats = process.rewards[:, 0]
        """The expected reward of a step from each state."""

    def draw(self, states: Indices, rng: np.random.Generator) -> Draws:
        """Return an outcome for an agent in each of these states, which follows the policy."""
        spots = states + rng.random(len(states)) * (1 - 1e-9)
        return self._possible[self._edges.searchsorted(spots, "right") - 1]

    def draw_after(self, state: int, action: int, rng: np.random.Generator) -> int:
        """Return an outcome of one given action."""
        row = state * self.mdp.n_actions + action
        first, end = self.rows.searchsorted([row, row + 1])
        chances = self.chances[first:end]
        return int(first + rng.choice(end - first, p=chances / chances.sum()))

    def stay(self, states: Indices) -> Floats:
        """Return 1 + γ + γ² + ... for each final state that holds, and 1 for each that ends."""
        return np.where(self.held[states], 1 / (1 - self.gamma) if self.gamma < 1 else np.inf, 1)

    def tail(self, states: Indices) -> Floats:
        """Return what is still to come in each of these final states."""
        rewards = self.rewards[states]
        return rewards * np.where(rewards == 0, 0, self.stay(states))

    def most_left_after(self, steps: int) -> float:
        """Return the most that all later steps can add to a return, or take from it."""
        largest = float(np.abs(self.payments[self._possible]).max())
        if largest == 0:
            return 0.0
        return self.gamma**steps * largest / (1 - self.gamma) if self.gamma < 1 else np.inf


@dataclass(frozen=True)
class Episode:
    """One episode: step t takes `actions[t]` in `states[t]` and is paid `rewards[t]`."""

    states: Indices
    """One more than there are steps."""
    actions: Indices
    rewards: Floats
    gamma: float
    tail: float | None
    """What follows the last state, not yet discounted; None if the episode is unfinished."""

    @property
    def steps(self) -> int:
        return len(self.rewards)

    @property
    def discounts(self) -> Floats:
        """γᵗ for each step, and for the tail."""
        return self.gamma ** np.arange(self.steps + 1.0)

    @property
    def running(self) -> Floats:
        """The return so far, from 0 before the first step; without the tail."""
        return np.cumulative_sum(self.discounts[:-1] * self.rewards, include_initial=True)

    @property
    def total(self) -> float:
        """The return G."""
        return float(self.running[-1] + self.discounts[-1] * (self.tail or 0))


@dataclass(frozen=True)
class Episodes:
    """Many episodes. Arrays have one entry an episode, except for the two that count time."""

    returns: Floats
    last: Indices
    """The state where each one stopped, or ENDED."""
    cut: Mask
    """The episodes that were cut off."""
    steps: int
    """The steps of the longest episode; all that are cut off have this many."""
    visits: Floats
    """The mean number of times that an episode is in each state; a final one counts once."""
    discounted_visits: Floats
    """The same with time t counting γᵗ, a stay for ever included."""


def walk(
    simulator: Simulator,
    start: int,
    rng: np.random.Generator,
    max_steps: int,
    steer: Callable[[int], int | None] | None = None,
) -> Episode:
    """Walk one episode. `steer` takes the policy's place: it returns an action, or None to stop."""
    states = checks.indices([start], "start", "state", simulator.mdp.n_states).tolist()
    taken, ended = list[int](), False
    while not (ended or simulator.final[states[-1]]) and len(taken) < max_steps:
        if steer is None:
            taken.append(int(simulator.draw(np.array(states[-1:]), rng)[0]))
        elif (action := steer(states[-1])) is None:
            break
        else:
            taken.append(simulator.draw_after(states[-1], action, rng))
        ended = (successor := int(simulator.successors[taken[-1]])) == ENDED
        states.append(states[-1] if ended else successor)
    path = np.array(states, np.int32)
    tail = float(simulator.tail(path[-1:])[0]) if simulator.final[path[-1]] else None
    actions = simulator.rows[taken] % simulator.mdp.n_actions
    return Episode(path, actions, simulator.payments[taken], simulator.gamma, 0 if ended else tail)


def simulate(
    simulator: Simulator, starts: Indices, rng: np.random.Generator, max_steps: int
) -> Episodes:
    """Run one episode from each of the `starts`, all in step. Out of time, the rest are cut off."""
    n_states, gamma = simulator.mdp.n_states, simulator.gamma
    states = checks.indices(starts, "starts", "state", n_states)
    returns, last = np.zeros(len(states)), states.copy()
    visits, discounted = np.zeros(n_states), np.zeros(n_states)
    running, step = np.arange(len(states)), 0
    stops = np.append(simulator.final, True)  # The extra entry is ENDED's.

    def doing() -> str:
        return f"Step {step:,} of {len(running):,} episodes"

    with Progress():
        while True:
            if (stopping := stops[states]).any():
                last[running[stopping]] = states[stopping]
                arrived = stopping & (states != ENDED)
                finals = states[arrived]
                returns[running[arrived]] += gamma**step * simulator.tail(finals)
                np.add.at(visits, finals, 1.0)
                np.add.at(discounted, finals, gamma**step * simulator.stay(finals))
                running, states = running[~stopping], states[~stopping]
            if not len(running) or step >= max_steps or out_of_time(doing):
                break
            np.add.at(visits, states, 1.0)
            np.add.at(discounted, states, gamma**step)
            outcomes = simulator.draw(states, rng)
            returns[running] += gamma**step * simulator.payments[outcomes]
            states, step = simulator.successors[outcomes], step + 1
    last[running] = states
    cut = np.zeros(len(returns), bool)
    cut[running] = True
    return Episodes(returns, last, cut, step, visits / len(returns), discounted / len(returns))


def _outcomes(mdp: MDP) -> tuple[Indices, Indices, Floats, Floats]:
    """Return each outcome's row, successor, chance and payment, with an ending where one is due."""
    rewards = mdp.rewards.ravel()
    rows = np.arange(len(rewards), dtype=np.int32).repeat(np.diff(mdp.starts))
    payments = rewards[rows] if mdp.payments is None else mdp.payments
    missing = 1 - np.bincount(rows, mdp.probabilities, len(rewards))
    unpaid = rewards - np.bincount(rows, mdp.probabilities * payments, len(rewards))
    ending = np.flatnonzero(missing > 1e-9)
    at = mdp.starts[ending + 1]
    return (
        np.insert(rows, at, ending),
        np.insert(mdp.successors, at, ENDED),
        np.insert(mdp.probabilities, at, missing[ending]),
        np.insert(payments, at, unpaid[ending] / missing[ending]),
    )
