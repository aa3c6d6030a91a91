"""What a method yields along the way, and what a run returns."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridlab.core.arrays import ActionValues, Floats, Mask, Policy, Values
from gridlab.core.bellman import Backup
from gridlab.core.policies import greedy, mix_evenly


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
    ELSEWHERE = "elsewhere"
    """At γ = 1 the sweeps settled, but on a solution of the equations that is not the values."""


@dataclass(frozen=True, eq=False)
class Solution:
    """Values, how far they can be trusted, and what follows from them."""

    backup: Backup = field(repr=False)
    estimate: Estimate = field(repr=False)
    status: Status = Status.UNFINISHED
    residuals: Floats = field(default_factory=lambda: np.empty(0), repr=False)
    """The largest change in each sweep."""

    @property
    def values(self) -> Values:
        """v[s]. At γ = 1 a state without a finite value holds +inf, −inf or NaN."""
        return self.estimate.values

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
        return self.backup.error_bound(self.estimate.values)

    @cached_property
    def q(self) -> ActionValues:
        """q[s, a], one backup from `values`."""
        return self.backup.q_from_v(self.estimate.values)

    @cached_property
    def best(self) -> Mask:
        """best[s, a]: the greedy actions, ties included."""
        return greedy(self.q, np.inf if self.error_bound is None else self.error_bound)

    @cached_property
    def policy(self) -> Policy:
        """π[s, a]: the policy that was given, or else an even mix of the best actions."""
        return mix_evenly(self.best) if self.backup.policy is None else self.backup.policy
