"""How numbers are rounded for show, the same on the board, in figures and in tables."""

import math
from collections.abc import Iterable

import numpy as np

from gridlab.core.arrays import Floats


def suitable_decimals(values: Floats) -> int:
    """Return the places that give the largest value three digits, or fewer if they are exact."""
    finite = values[np.isfinite(values)]
    largest = float(np.abs(finite).max(initial=0))
    if largest == 0 or (np.abs(finite - finite.round()) < 1e-9 * largest).all():
        return 0
    return min(max(2 - math.floor(math.log10(largest * 0.999)), int(largest < 1000)), 6)


def rounded(values: Floats, decimals: int) -> Floats:
    """Round with ties towards zero, as the textbooks do when they print −1.75 as −1.7."""
    scale = 10.0**decimals
    # Adding zero turns −0.0 into 0.0.
    result: Floats = np.copysign(np.ceil(np.abs(values) * scale - 0.5), values) / scale + 0.0
    return result


def show(value: float, decimals: int) -> str:
    """Return one value as a table prints it."""
    if math.isfinite(value):
        return f"{rounded(np.array(value), decimals):.{decimals}f}"
    return "?" if math.isnan(value) else "∞" if value > 0 else "-∞"


def exact_decimals(values: Iterable[float]) -> int:
    """Return the fewest places, at most six, that show these values without rounding."""
    return max((next((d for d in range(6) if round(v, d) == v), 6) for v in values), default=0)
