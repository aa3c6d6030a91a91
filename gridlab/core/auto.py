"""Values to a guaranteed error, in one call: the methods `auto` and `direct`."""

import numpy as np
from numpy.typing import ArrayLike

from gridlab.core import checks, fast
from gridlab.core.bellman import Backup
from gridlab.core.bounds import undiscounted_bound
from gridlab.core.budget import Progress, out_of_time
from gridlab.core.mdp import MDP
from gridlab.core.solution import Estimate, Solution, Status
from gridlab.errors import InputError


def solve(mdp: MDP, *, gamma: float = 0.9, tolerance: float = 1e-6) -> Solution:
    """Return the optimal values and policy, no value off by more than `tolerance`."""
    with Progress():
        return fixed_point(Backup(mdp, gamma), tolerance)


def evaluate(
    mdp: MDP, policy: ArrayLike, *, gamma: float = 0.9, tolerance: float = 1e-6
) -> Solution:
    """Return a policy's values, none off by more than `tolerance`.

    `policy` holds probabilities π[s, a], or one action a state.
    """
    if policy is None:
        raise InputError("policy: give one, such as uniform_policy(mdp), or use solve")
    with Progress():
        return fixed_point(Backup(mdp, gamma, policy), tolerance)


def fixed_point(backup: Backup, tolerance: float) -> Solution:
    """Return the fixed point of a backup, to within `tolerance` or as near as rounding allows."""
    tolerance, gamma = checks.positive(tolerance, "tolerance"), backup.gamma
    if gamma < 1:
        target = 0.999 * tolerance * (1 - gamma)
        v, residuals, finished = fast.values(backup.model, gamma, target, rounding=backup.rounding)
        bound: float | None = (residuals[-1] + backup.rounding(v)) / (1 - gamma)
    else:
        backup = backup.unlimited
        assert backup.long_run
        v, residuals, finished = backup.long_run.values()
        bound = undiscounted_bound(backup, v) if finished else None
    if not finished:
        status = _why_unfinished(Status.CAPPED)
    else:
        status = Status.ROUNDING if bound and bound > tolerance else Status.CONVERGED
    return Solution(backup, Estimate(backup.marked(v)), status, np.array(residuals[1:]), bound)


def closed_form(backup: Backup) -> Solution:
    """Return a given policy's values by the `direct` method."""
    backup = backup.unlimited
    start = backup.start()
    v = backup.closed_form(otherwise=start)
    if v is start:
        return Solution(backup, Estimate(v), _why_unfinished(Status.ROUNDING))
    bound = undiscounted_bound(backup, v) if backup.gamma == 1 else None
    return Solution(backup, Estimate(v), Status.CONVERGED, bound=bound)


def _why_unfinished(otherwise: Status) -> Status:
    return Status.OUT_OF_TIME if out_of_time(lambda: "Stopping") else otherwise
