"""The numbers x at which one of the tables f(x) comes closest to a target.

f(x) has one row for each sweep, so the sweep is estimated along with x.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gridlab.core.arrays import Floats

type Misses = Callable[[Floats], Floats]
"""x ↦ each table less the target, shape (tables, cells)."""

_NUDGE = 1e-7
_STEPS = 8
_REWEIGHTINGS = 40


class Fit(NamedTuple):
    miss: float
    """The root mean square of the closest table's differences."""
    x: Floats


def at(misses: Misses, x: Floats) -> Fit:
    """Return how well x fits as it is."""
    return Fit(float(_size(misses(x)).min()), x)


def least_squares(misses: Misses, x: Floats, upper: Floats, tolerance: float) -> Fit:
    """Take Gauss-Newton steps from x, each for the table that then promises to be closest."""
    best = Fit(np.inf, x)
    for _ in range(_STEPS):
        miss, slopes = _linearised(misses, x, upper)
        found = Fit(float(_size(miss).min()), x)
        best = min(best, found, key=lambda fit: fit.miss)
        steps = -np.einsum("kxc,kc->kx", np.linalg.pinv(slopes), miss)
        steps = (x + steps).clip(0, upper) - x
        promised = _size(miss + np.einsum("kcx,kx->kc", slopes, steps))
        if promised.min() > 0.9 * found.miss - tolerance / 100:
            break
        x = (x + steps[promised.argmin()]).clip(0, upper)
    return best


def least_largest(misses: Misses, x: Floats, upper: Floats, tolerance: float) -> Iterator[Floats]:
    """Yield the x near this one that make the largest difference least, one for each close table.

    Rounding bounds the largest difference, which least squares does not keep. Weighting the
    cells by their differences, again and again, does (Lawson, 1961).
    """
    misses_at_x, all_slopes = _linearised(misses, x, upper)
    steps = -np.einsum("kxc,kc->kx", np.linalg.pinv(all_slopes), misses_at_x)
    promised = _size(misses_at_x + np.einsum("kcx,kx->kc", all_slopes, steps))
    for table in np.argsort(promised)[:3]:
        if promised[table] > tolerance:
            return
        miss, slopes = misses_at_x[table], all_slopes[table]
        weights = np.ones(len(miss))
        for _ in range(_REWEIGHTINGS):
            root = np.sqrt(weights)
            step = np.linalg.lstsq(slopes * root[:, None], -miss * root)[0]
            weights *= np.abs(miss + slopes @ step) / tolerance + 1e-9
            weights /= weights.sum()
        yield (x + step).clip(0, upper)


def _linearised(misses: Misses, x: Floats, upper: Floats) -> tuple[Floats, Floats]:
    """Return the differences at x, and their slopes, shape (tables, cells, numbers)."""
    nudges = np.where(x + _NUDGE > upper, -_NUDGE, _NUDGE)
    found = [misses(x), *(misses((x + nudge).clip(0, upper)) for nudge in np.diag(nudges))]
    miss, *nudged = (tables[: min(map(len, found))] for tables in found)
    return miss, np.stack([tables - miss for tables in nudged], axis=-1) / nudges


def _size(differences: Floats) -> Floats:
    size: Floats = np.sqrt(np.square(differences).mean(axis=-1))
    return size
