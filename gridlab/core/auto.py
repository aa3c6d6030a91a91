"""The `auto` method: values to a guaranteed error."""

import numpy as np

from gridlab.core.arrays import Policy
from gridlab.core.bellman import Backup
from gridlab.core.loop import run
from gridlab.core.mdp import MDP
from gridlab.core.methods import synchronous_sweeps
from gridlab.core.solution import Solution


def solve(mdp: MDP, *, gamma: float = 0.9, tolerance: float = 1e-6) -> Solution:
    """Return the optimal values and policy, no value off by more than `tolerance`."""
    return fixed_point(Backup(mdp, gamma), tolerance)


def evaluate(mdp: MDP, policy: Policy, *, gamma: float = 0.9, tolerance: float = 1e-6) -> Solution:
    """Return a policy's values, none off by more than `tolerance`."""
    return fixed_point(Backup(mdp, gamma, policy), tolerance)


def fixed_point(backup: Backup, tolerance: float) -> Solution:
    """Return the fixed point of a backup, to within `tolerance`."""
    method = synchronous_sweeps(backup, np.zeros(backup.mdp.n_states))
    return run(backup, method, epsilon=max(tolerance * (1 - backup.gamma), 1e-13))
