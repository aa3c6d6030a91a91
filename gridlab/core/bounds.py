"""An error bound at γ = 1, where a residual counts once for every step that an episode may last.

    from below   a policy that ends within t steps on average is worth at least v − residual · t
    from above   v* ≤ u for every u with Bu ≤ u that is at least 0 wherever the agent can rest

For u, add to v a multiple of the most steps that actions tied for best can take. Both sides are
checked after they are computed, so an inexact solve can lose the bound but never falsify it.
"""

import math
from dataclasses import replace

import numpy as np

from gridlab.core import kernels, linear, rewriting
from gridlab.core.arrays import Values
from gridlab.core.bellman import Backup
from gridlab.core.graphs import any_action
from gridlab.core.mdp import MDP
from gridlab.core.undiscounted import LongRun

NEARLY_TIED = 1e-9
"""Actions within this share of the values' size are counted as tied."""

MOST_STEPS = 1e12
"""Past this, rounding swamps a count of steps."""

ROUNDS = 12
"""A count of steps that takes more rounds than this is not worth the wait."""


def undiscounted_bounds(backup: Backup, v: Values) -> tuple[float, float]:
    """Bound the distance from v to what a policy collects, and to v*; ∞ where nothing is proved.

    Only the finite states count.
    """
    long_run = backup.long_run
    assert long_run
    v = np.where(long_run.finite, v, 0)
    rounding, process = backup.rounding(v), long_run.solvable
    if process.n_actions == 1:
        collected = _from_policy(process, v, rounding)
        return collected, collected
    process = MDP(*rewriting.follow(process.arrays, long_run.ending_policy(v)))
    collected = _from_policy(process, v, rounding)
    return collected, max(collected, _from_above(long_run, v, rounding))


def _from_policy(process: MDP, v: Values, rounding: float) -> float:
    """Bound the distance from v to the values of a process that is sure to end."""
    residual = kernels.distance(kernels.action_values(process.arrays, 1.0, v).ravel(), v)
    steps = linear.values((np.ones((len(v), 1)), *process.arrays[1:]), 1.0, 0.01)
    least_drop = (steps - process.expected(steps).ravel()).min() - process.rounding(steps)
    if not (least_drop > 0.5 and steps.min() > 0):
        return math.inf
    return float((residual + rounding) * steps.max() / least_drop)


def _from_above(long_run: LongRun, v: Values, rounding: float) -> float:
    """Bound v* − v. Resting actions need no check, since u is level within each of their loops."""
    model, rests = long_run.solvable, any_action(long_run.resting)

    def levelled(u: Values) -> Values:
        highest = np.zeros(len(u))
        np.maximum.at(highest, long_run.rest_labels[rests], u[rests])
        return np.where(rests, highest[long_run.rest_labels], u)

    u, checked = levelled(v), long_run.allowed & ~long_run.resting
    gains = kernels.action_values(model.arrays, 1.0, u) - u[:, None] + rounding
    tied = checked & (gains > -NEARLY_TIED * kernels.size(u))
    counting = replace(model, rewards=tied.astype(float))
    counting_run = LongRun(counting.restricted(tied | long_run.resting, 0.0).pruned())
    steps = levelled(counting_run.values(0.1, ROUNDS).values)
    a_step = 2 * gains[checked].max(initial=0)
    slack = gains + a_step * (model.expected(steps) - steps[:, None] + 0.01)
    if not (steps.max() < MOST_STEPS and (slack[checked] <= 0).all()):
        return math.inf
    return float((u - v).max() + a_step * steps.max())
