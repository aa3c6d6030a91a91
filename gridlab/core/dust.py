"""What rounding leaves of rewards that cancel. At γ = 1 even that would add up to ∞ in a loop."""

import numpy as np

from gridlab.core.arrays import Floats

DUST = 2 * float(np.finfo(float).eps)
"""A sum below this share of its terms' size is 0."""


def without_dust(sums: Floats | float, sizes: Floats | float) -> Floats:
    """Return the sums, with 0 for each whose terms cancel."""
    return np.where(np.abs(sums) < DUST * sizes, 0.0, sums)
