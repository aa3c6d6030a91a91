"""The one loop that stops every method and keeps its history."""

from collections.abc import Callable, Iterator
from itertools import repeat

import numpy as np

from gridlab.core import checks, kernels
from gridlab.core.bellman import Backup
from gridlab.core.budget import Progress, out_of_time
from gridlab.core.limits import MAX_SWEEPS
from gridlab.core.methods import synchronous_sweeps
from gridlab.core.solution import Estimate, Solution, Status


def residual(before: Estimate, after: Estimate) -> float:
    """Return the largest change in the table that the method sweeps."""
    if before is after:
        return 0.0
    if before.q is None or after.q is None:
        return kernels.distance(before.values, after.values)
    return kernels.distance(before.q.ravel(), after.q.ravel())


def unending(method: Iterator[Estimate]) -> Iterator[Estimate]:
    """Yield a method's estimates, then its last one for ever: a stable policy stays as it is."""
    for estimate in method:
        yield estimate
    yield from repeat(estimate)


def run(
    backup: Backup,
    method: Iterator[Estimate] | Callable[[Backup], Iterator[Estimate]] = synchronous_sweeps,
    *,
    epsilon: float = 1e-6,
    sweeps: int | None = None,
) -> Solution:
    """Sweep until the first residual of at most `epsilon`, or exactly `sweeps` times.

    `method` is an iterator of estimates, or a function of `methods`, which then starts at zeros.
    """
    epsilon = checks.positive(epsilon, "epsilon")
    estimates = method(backup) if callable(method) else method
    if sweeps is None:
        limit, status = MAX_SWEEPS, Status.CAPPED
    else:
        limit, status = checks.count(sweeps, "sweeps", 0), Status.UNFINISHED
        estimates = unending(estimates)
    current = next(estimates)
    residuals: list[float] = []

    def doing() -> str:
        return f"Sweep {len(residuals):,}, residual {residuals[-1]:.2g}"

    with Progress():
        while len(residuals) < limit:
            if (following := next(estimates, None)) is None:
                status = Status.CONVERGED if _greedy_too(backup, current, epsilon) else status
                break
            residuals.append(residual(current, following))
            current = following
            small = residuals[-1] <= epsilon and sweeps in (None, len(residuals))
            if small and (current.policy is None or _greedy_too(backup, current, epsilon)):
                status = Status.CONVERGED
                break
            if len(residuals) != sweeps and out_of_time(doing):
                status = Status.OUT_OF_TIME
                break
        if status is Status.CONVERGED and backup.is_elsewhere(current.values):
            status = Status.ELSEWHERE
    return Solution(backup, current, status, np.array(residuals))


def _greedy_too(backup: Backup, estimate: Estimate, epsilon: float) -> bool:
    """Say whether a backup also changes little; a round can change nothing under a poor policy."""
    v = estimate.values
    size = backup.mdp.largest_reward + kernels.size(v)
    return backup.residual(v) <= 2 * (epsilon + kernels.ROUNDING * size)
