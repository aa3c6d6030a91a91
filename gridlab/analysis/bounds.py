"""A run's true error, beside what Banach's fixed-point theorem promises about it.

A sweep, synchronous or in place, on V or on Q, is a contraction by γ. After k of them

    before the fact    ‖v_k − v*‖ ≤ γᵏ / (1 − γ) · ‖v_1 − v_0‖
    after the fact     ‖v_k − v*‖ ≤ γ / (1 − γ) · ‖v_k − v_k−1‖

A round of policy iteration, modified or not, is no contraction, so its bounds rest on B itself:

    before the fact    ‖v_k − v*‖ ≤ 2γᵏ / (1 − γ) · ‖Bv_0 − v_0‖
    after the fact     ‖v_k − v*‖ ≤ ‖Bv_k − v_k‖ / (1 − γ)

For the first, lower v_0 by ‖Bv_0 − v_0‖ / (1 − γ), which changes no greedy policy. From there the
rounds rise to v* at least as fast as value iteration, and the lowering fades at least as γᵏ.
"""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from gridlab.core import kernels, loop
from gridlab.core.arrays import Floats
from gridlab.core.budget import out_of_time
from gridlab.core.solution import Solution, Status
from gridlab.worlds.experiment import Experiment
from gridlab.worlds.settings import POLICY_ITERATIONS


@dataclass(frozen=True)
class Bounds:
    """Entry k of each array belongs to sweep k; entry 0 to the starting table."""

    errors: Floats
    """‖v_k − v*‖, for as many sweeps as there was time to measure."""
    before: Floats
    """The bound before the fact. It is empty at γ = 1, where there is none."""
    after: Floats
    """The bound after the fact, likewise."""


def banach(experiment: Experiment, solution: Solution) -> Bounds:
    """Return the true errors of `experiment.run()`, and their bounds with rounding allowed for."""
    backup, gamma = experiment.backup, experiment.settings.gamma
    by_rounds = experiment.settings.method in POLICY_ITERATIONS
    exact = experiment.exact()
    errors, gaps = [], []
    for v, *_ in islice(experiment.estimates(), solution.sweeps + 1):
        if exact.status is Status.OUT_OF_TIME or out_of_time(lambda: "Measuring the true error"):
            break
        errors.append(true_error(v, exact))
        if by_rounds:
            gaps.append(backup.residual(v))
    if gamma == 1:
        return Bounds(np.array(errors), np.empty(0), np.empty(0))

    sweeps = np.arange(solution.sweeps + 1)
    before = gamma**sweeps * _first_gap(experiment) / (1 - gamma)
    after = np.array(gaps) if by_rounds else gamma * np.concatenate([[0], solution.residuals])
    after = after / (1 - gamma)
    if not by_rounds:
        after[0] = before[0]
    # The errors are measured from a v* that has an error of its own.
    slack = _noise(experiment) / (1 - gamma) + (exact.error_bound or 0 if errors else 0)
    return Bounds(np.array(errors), before + slack, after + slack)


def true_error(v: Floats, exact: Solution) -> float:
    """Return ‖v − v*‖ over the finite values, or 0 if that is within the accuracy of `exact`."""
    error = kernels.distance(v, exact.values)
    return error if error > (exact.error_bound or 0) else 0.0


def predicted_sweeps(experiment: Experiment) -> int | None:
    """Return the sweep by which the residual is sure to be at most ε, if any is."""
    gamma, first = experiment.settings.gamma, _first_gap(experiment)
    if gamma == 1:
        return None
    if experiment.settings.method in POLICY_ITERATIONS:
        # A round changes the values by no more than its errors before and after, together.
        first *= (1 + gamma) / (1 - gamma)
    epsilon = experiment.settings.epsilon
    if first <= epsilon:
        return 1
    if gamma == 0:
        return 2
    # A residual that would land right on ε may be rounded to just above it.
    target = max(epsilon - _noise(experiment), epsilon / 2) or epsilon
    return 1 + math.ceil((math.log(target) - math.log(first)) / math.log(gamma))


def _first_gap(experiment: Experiment) -> float:
    """Return the factor of γᵏ / (1 − γ) in the bound before the fact."""
    if experiment.settings.method in POLICY_ITERATIONS:
        return 2 * experiment.backup.residual(experiment.start)
    return loop.residual(*islice(experiment.estimates(), 2))


def _noise(experiment: Experiment) -> float:
    """Return how far rounding, or a tie between actions, can move a residual."""
    reach = experiment.mdp.largest_reward / (1 - experiment.settings.gamma)
    size = max(reach, float(np.abs(experiment.start).max()))
    ties = kernels.ROUNDING * size if experiment.settings.method in POLICY_ITERATIONS else 0
    return 2 * (experiment.backup.rounding(np.array([size])) + ties)
