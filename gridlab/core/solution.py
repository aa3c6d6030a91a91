"""What a method yields along the way, and what a run returns."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
lazy import pandas as pd

from gridlab.core import kernels
from gridlab.core.arrays import ActionValues, Floats, Mask, Policy, Values
from gridlab.core.bellman import Backup
from gridlab.core.graphs import first_of
from gridlab.core.policies import greedy, mix_evenly

TYPICAL_STEPS = 1000
"""At γ = 1, ties are judged as if a residual added up over so many steps."""


class Estimate(NamedTuple):
    """A method's table after some sweeps, with the Q table or the policy it keeps, if any."""

    values: Values
    q: ActionValues | None = None
    policy: Policy | None = None


class Status(StrEnum):
    """Why a run stopped."""

    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    """It did the sweeps that were asked for, and more would change the values."""
    CAPPED = "capped"
    OUT_OF_TIME = "out of time"
    ROUNDING = "limited by rounding"
    """The values are as good as floating point allows, but not proved within the tolerance."""
    ELSEWHERE = "elsewhere"
    """At γ = 1 the sweeps settled, but on a solution of the equations that is not the values."""


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Values, how far they can be trusted, and what follows from them."""

    backup: Backup
    estimate: Estimate
    status: Status = Status.UNFINISHED
    residuals: Floats = field(default_factory=lambda: np.empty(0))
    """The largest change in each sweep."""
    bound: float | None = None
    """The error bound, if the method has proved one."""

    @cached_property
    def values(self) -> Values:
        """v[s]. At γ = 1 a state without a finite value holds +inf, −inf or NaN."""
        return self.backup.marked(self.estimate.values)

    @property
    def infinite(self) -> Mask:
        """The states that have no finite value."""
        return ~np.isfinite(self.values)

    @property
    def sweeps(self) -> int:
        return len(self.residuals)

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

    @cached_property
    def error_bound(self) -> float | None:
        """No finite value is further than this from the truth; None where no bound is known."""
        return self.backup.error_bound(self.values) if self.bound is None else self.bound

    @cached_property
    def q(self) -> ActionValues:
        """q[s, a], one backup from `values`."""
        return self.backup.q_from_v(self.values)

    @cached_property
    def best(self) -> Mask:
        """best[s, a]: the greedy actions, with all that the error left could hide a tie with."""
        gamma, long_run = self.backup.gamma, self.backup.long_run
        steps = TYPICAL_STEPS if gamma == 1 else 1 / (1 - gamma)
        best = greedy(self.q, self._residual * steps, self._sizes)
        return best | long_run.gaining if long_run and self.backup.policy is None else best

    @cached_property
    def policy(self) -> Policy:
        """π[s, a]: the policy that was given, or else an even mix of best actions.

        What an action loses is lost again at every step, so ties are narrower than in `best`.
        At γ = 1 a move can tie and yet lead nowhere, so only those that make progress are taken.
        """
        backup, long_run = self.backup, self.backup.long_run
        if backup.policy is not None:
            return backup.policy
        best = greedy(self.q, self._residual, self._sizes)
        if long_run:
            error = 2 * self._residual + kernels.ROUNDING * self.backup.mdp.largest_reward
            best = first_of(long_run.gaining, long_run.attaining(best, self.values, error), best)
        elif backup.gamma == 1:
            best = first_of(backup.graph.toward(backup.graph.ending & best, best), best)
        return mix_evenly(best)

    def to_frame(self) -> pd.DataFrame:
        """Return a row a state: its value, its best actions, and each action's q and π."""
        mdp = self.backup.mdp
        names = mdp.actions or range(mdp.n_actions)
        kinds, kind = np.unique(self.best, axis=0, return_inverse=True)
        best = pd.Series([tuple(compress(names, chosen)) for chosen in kinds]).to_numpy()[kind]
        columns = {"value": self.values, "best": best}
        for prefix, table in (("q", self.q), ("policy", self.policy)):
            columns |= {f"{prefix}_{name}": table[:, a] for a, name in enumerate(names)}
        return pd.DataFrame(columns).rename_axis("state")

    def __repr__(self) -> str:
        finite = self.values[~self.infinite]
        facts = [
            "optimal" if self.backup.policy is None else "given policy",
            f"gamma={self.backup.gamma}",
            f"states={len(self.values)}",
            f"{self.status}",
            f"sweeps={self.sweeps}",
        ]
        if len(finite):
            facts.append(f"values from {finite.min():.6g} to {finite.max():.6g}")
        if self.infinite.any():
            facts.append(f"{self.infinite.sum()} not finite")
        if self.error_bound is not None:
            facts.append(f"error_bound={self.error_bound:.2g}")
        return f"<Solution: {', '.join(facts)}>"

    @cached_property
    def _residual(self) -> float:
        if self.backup.gamma == 1 or self.error_bound is None:
            return self.backup.residual(self.values)
        return self.error_bound * (1 - self.backup.gamma)

    @cached_property
    def _sizes(self) -> ActionValues:
        return self.backup.term_sizes(self.values, self.q)
