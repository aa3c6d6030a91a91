"""A world made ready to run: its settings turned into a policy, a start and a method."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from scipy.sparse.csgraph import dijkstra

from gridlab.core import auto, loop, methods
from gridlab.core.arrays import Indices, Policy, Values
from gridlab.core.bellman import Backup
from gridlab.core.budget import Progress
from gridlab.core.policies import explore, mix_evenly, uniform_policy
from gridlab.core.solution import Estimate, Solution, Status
from gridlab.worlds import policy_tables
from gridlab.worlds.grid import Grid
from gridlab.worlds.world import World

EXACT = 1e-10
"""The error that `Experiment.exact` asks for."""


class Experiment:
    """Solves a world the way its `[settings]` say."""

    def __init__(self, world: World, grid: Grid | None = None) -> None:
        self.world, self.settings = world, world.settings
        self.grid = grid or Grid(world)
        self.mdp = self.grid.mdp

    def with_settings(self, **changes: Any) -> Experiment:
        """Return the experiment with some settings changed, without building its MDP again."""
        return Experiment(self.world.with_settings(**changes), self.grid)

    def run(self) -> Solution:
        """Run the chosen method until it stops."""
        settings = self.settings
        with Progress():
            if settings.method == "auto":
                return auto.fixed_point(self.backup, settings.tolerance)
            if settings.method == "direct":
                return auto.closed_form(self.backup)
            return loop.run(
                self.backup, self.estimates(), epsilon=settings.epsilon, sweeps=settings.sweeps
            )

    def exact(self) -> Solution:
        """Return the fixed point to the last digits, whatever method and stop are chosen."""
        with Progress():
            solution = auto.fixed_point(self.backup, EXACT)
        if solution.status is Status.ROUNDING and solution.error_bound is not None:
            return replace(solution, status=Status.CONVERGED)
        return solution

    def to_frame(self, solution: Solution | None = None) -> pd.DataFrame:
        """Return a solution, by default that of `run`, with each state's x, y and tile."""
        return self.grid.to_frame().join((solution or self.run()).to_frame())

    def estimates(self) -> Iterator[Estimate]:
        """Yield the starting table, then the table after each sweep of the chosen method."""
        match self.settings.method:
            case "in-place":
                return methods.in_place_sweeps(self.backup, self.start, self.order)
            case "q-iteration":
                return methods.q_iteration(self.backup, self.start)
            case "policy-iteration":
                rounds = methods.policy_iteration(self.backup, self.start)
                return rounds if self.settings.sweeps is None else loop.unending(rounds)
            case "modified-policy-iteration":
                return methods.modified_policy_iteration(self.backup, self.start)
            case _:
                return methods.synchronous_sweeps(self.backup, self.start)

    @cached_property
    def backup(self) -> Backup:
        """The operator. At γ = 1, a set number of sweeps asks for the values of so many steps."""
        settings = self.settings
        counted = settings.sweeps is not None and settings.uses("sweeps")
        horizon = counted and settings.gamma == 1 and settings.method != "policy-iteration"
        return Backup(self.mdp, settings.gamma, self.policy, finite_horizon=horizon)

    @cached_property
    def policy(self) -> Policy | None:
        """The policy to evaluate, exploration included; None when the optimal one is sought."""
        if self.settings.optimal:
            return None
        match self.settings.policy:
            case "uniform":
                policy = uniform_policy(self.mdp)
            case "unblocked":
                policy = mix_evenly(~self.grid.bumps)
            case table:
                chosen = policy_tables.read(table, self.world.rules.moves)
                policy = mix_evenly(self.grid.from_table(chosen))
        return np.ascontiguousarray(explore(policy, self.settings.explore))

    @cached_property
    def start(self) -> Values:
        """The values before the first sweep."""
        rewards = self.grid.rewards
        match self.settings.init:
            case "zeros":
                return np.zeros(len(rewards))
            case "rewards":
                start = rewards.copy()
            case "random":
                size = np.abs(rewards).max() or 1.0
                start = np.random.default_rng(self.settings.seed).uniform(-size, size, len(rewards))
        if self.world.rules.pay == "enter":
            start[self.grid.per_state(lambda tile: tile.then == "end")] = 0
        return start

    @cached_property
    def order(self) -> Indices:
        """The states in the order of an in-place sweep; the same in every sweep."""
        states = np.arange(self.grid.n_states, dtype=np.int32)
        match self.settings.order:
            case "reversed":
                return states[::-1].copy()
            case "random":
                return np.random.default_rng(self.settings.seed).permutation(states)
            case "from-exits" if self.grid.final.any():
                steps, _ = self.mdp.reward_process(uniform_policy(self.mdp))
                exits = states[self.grid.final]
                distance = dijkstra(steps.T, indices=exits, unweighted=True, min_only=True)
                return states[np.argsort(distance, kind="stable")]
            case _:
                return states
