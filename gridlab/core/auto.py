"""Values to a guaranteed error, in one call: the methods `auto` and `direct`."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gridlab.core import checks, fast
from gridlab.core.arrays import Values
from gridlab.core.bellman import Backup
from gridlab.core.bounds import undiscounted_bounds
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
        status = Status.ROUNDING if bound and bound > tolerance else Status.CONVERGED
    else:
        backup = backup.unlimited
        assert backup.long_run
        v, residuals, finished = backup.long_run.values()
        status, bound = _judged(backup, v, tolerance) if finished else (Status.CAPPED, None)
    status = status if finished else _why_unfinished(Status.CAPPED)
    return Solution(backup, Estimate(backup.marked(v)), status, np.array(residuals[1:]), bound)


def closed_form(backup: Backup) -> Solution:
    """Return a given policy's values by the `direct` method."""
    backup = backup.unlimited
    start = backup.start()
    v = backup.closed_form(otherwise=start)
    if v is start:
        return Solution(backup, Estimate(v), _why_unfinished(Status.ROUNDING))
    status, bound = _judged(backup, v, math.inf) if backup.gamma == 1 else (Status.CONVERGED, None)
    return Solution(backup, Estimate(v), status, bound=bound)


def _judged(backup: Backup, v: Values, tolerance: float) -> tuple[Status, float | None]:
    """Return the status and the bound of values that solve the equations at γ = 1.

    Where tied actions can dawdle almost for ever, no better policy can be ruled out and there is
    no bound. Such values pass if a policy is proved to collect them.
    """
    collected, bound = undiscounted_bounds(backup, v)
    if collected == math.inf:
        return _why_unfinished(Status.ROUNDING), None
    if bound == math.inf:
        return Status.ROUNDING if collected > tolerance else Status.CONVERGED, None
    return Status.ROUNDING if bound > tolerance else Status.CONVERGED, bound


def _why_unfinished(otherwise: Status) -> Status:
    return Status.OUT_OF_TIME if out_of_time(lambda: "Stopping") else otherwise
