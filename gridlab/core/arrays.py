"""Names for the arrays that the core passes around. S counts states and A actions."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Indices = NDArray[np.int32]
type Mask = NDArray[np.bool_]

type Values = Floats
"""v[s], shape (S,)."""

type ActionValues = Floats
"""q[s, a], shape (S, A)."""

type Policy = Floats
"""π[s, a], shape (S, A); each row sums to one."""
