"""How numbers are rounded for show, the same on the board, in figures and in tables."""

import math
from collections.abc import Iterable

import numpy as np

from gridlab.core.arrays import Floats


def suitable_decimals(values: Floats, chosen: int | None = None) -> int:
    """Return the `chosen` places, else those that give the largest value three digits or all."""
    if chosen is not None:
        return chosen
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


def rounded_up(bound: float) -> str:
    """Return a bound to two digits, never less than it is."""
    if bound == 0 or not math.isfinite(bound):
        return f"{bound:g}"
    bound = max(bound, 1e-300)
    unit = 10.0 ** (math.floor(math.log10(bound)) - 1)
    return f"{math.ceil(bound / unit) * unit:.2g}"


def exact_decimals(values: Iterable[float]) -> int:
    """Return the fewest places, at most six, that show these values without rounding."""
    return max((next((d for d in range(6) if round(v, d) == v), 6) for v in values), default=0)
