"""The one loop that stops every method and keeps its history."""

from collections.abc import Iterator

import numpy as np

from gridlab.core import kernels
from gridlab.core.bellman import Backup
from gridlab.core.budget import out_of_time
from gridlab.core.limits import MAX_SWEEPS
from gridlab.core.solution import Estimate, Solution, Status


def residual(before: Estimate, after: Estimate) -> float:
    """Return the largest change in the table that the method sweeps."""
    if before.q is None or after.q is None:
        return kernels.distance(before.values, after.values)
    return kernels.distance(before.q.ravel(), after.q.ravel())


def run(
    backup: Backup, method: Iterator[Estimate], *, epsilon: float = 1e-6, sweeps: int | None = None
) -> Solution:
    """Sweep until the first residual of at most `epsilon`, or exactly `sweeps` times."""
    current = next(method)
    residuals: list[float] = []
    status = Status.CAPPED if sweeps is None else Status.UNFINISHED

    def doing() -> str:
        return f"Sweep {len(residuals):,}, residual {residuals[-1]:.2g}"

    limit = MAX_SWEEPS if sweeps is None else sweeps
    while len(residuals) < limit:
        if (following := next(method, None)) is None:
            status = Status.CONVERGED
            break
        residuals.append(residual(current, following))
        current = following
        if residuals[-1] <= epsilon and sweeps in (None, len(residuals)):
            status = Status.CONVERGED
            break
        if out_of_time(doing):
            status = Status.OUT_OF_TIME
            break
    return Solution(backup, current, status, np.array(residuals))
