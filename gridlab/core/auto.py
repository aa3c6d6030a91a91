"""The `auto` method: values to a guaranteed error."""

import numpy as np

from gridlab.core.arrays import Policy
from gridlab.core.bellman import Backup
from gridlab.core.loop import run
from gridlab.core.mdp import MDP
from gridlab.core.methods import policy_iteration, synchronous_sweeps
from gridlab.core.solution import Estimate, Solution, Status


def solve(mdp: MDP, *, gamma: float = 0.9, tolerance: float = 1e-6) -> Solution:
    """Return the optimal values and policy, no value off by more than `tolerance`."""
    return fixed_point(Backup(mdp, gamma), tolerance)


def evaluate(mdp: MDP, policy: Policy, *, gamma: float = 0.9, tolerance: float = 1e-6) -> Solution:
    """Return a policy's values, none off by more than `tolerance`."""
    return fixed_point(Backup(mdp, gamma, policy), tolerance)


def fixed_point(backup: Backup, tolerance: float) -> Solution:
    """Return the fixed point of a backup, to within `tolerance`."""
    if backup.gamma == 1 and backup.policy is not None:
        return Solution(backup, Estimate(backup.closed_form()), Status.CONVERGED)
    if backup.gamma == 1:
        return run(backup, policy_iteration, epsilon=1e-13)
    method = synchronous_sweeps(backup, np.zeros(backup.mdp.n_states))
    return run(backup, method, epsilon=max(tolerance * (1 - backup.gamma), 1e-13))


def closed_form(backup: Backup) -> Solution:
    """Return a given policy's values by the `direct` method."""
    start = backup.start()
    v = backup.closed_form(otherwise=start)
    return Solution(backup, Estimate(v), Status.OUT_OF_TIME if v is start else Status.CONVERGED)
