"""How kernels are compiled: once, on import, for explicit types, so no input compiles them again.

Inputs are declared read-only, which admits writable arrays too. Numba's cache misses a change to
a callee in another file, so a kernel calls only kernels of its own file. Hot loops cast their
indices to unsigned, which spares a test for negative indices at every read.
"""

from collections.abc import Callable
from typing import cast

import numba
from numba import types

from gridlab.core.arrays import Floats, Indices

type Model = tuple[Floats, Indices, Indices, Floats]
"""An MDP's rewards, starts, successors and probabilities."""

type Inflows = tuple[Indices, Indices]
"""(starts, sources): what leads into state s is sources[starts[s]:starts[s + 1]]."""

FLOAT, INTEGER = types.float64, types.int64
VECTOR = types.Array(FLOAT, 1, "C", readonly=True)
TABLE = types.Array(FLOAT, 2, "C", readonly=True)
INDICES = types.Array(types.int32, 1, "C", readonly=True)
MASK = types.Array(types.bool_, 2, "C", readonly=True)
MODEL = types.Tuple((TABLE, INDICES, INDICES, VECTOR))
INFLOWS = types.UniTuple(INDICES, 2)
WRITTEN_VECTOR, WRITTEN_TABLE, WRITTEN_FLAGS = FLOAT[::1], FLOAT[:, ::1], types.bool_[::1]


def compiled[F](*arguments: object) -> Callable[[F], F]:
    """Compile a kernel for these argument types. Other threads run while it does."""
    jit = numba.njit(arguments, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    return cast("Callable[[F], F]", jit)


def inlined[F](function: F) -> F:
    """Mark a function to be copied into the kernels that call it."""
    return cast("F", numba.njit(inline="always")(function))
