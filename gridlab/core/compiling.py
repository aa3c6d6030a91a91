"""How kernels are compiled: once, on import, for explicit types, so no input compiles them again.

Inputs are declared read-only, which admits writable arrays too. Numba's cache misses a change to
a callee in another file, so a kernel calls only kernels of its own file. Hot loops cast their
indices to unsigned, which spares a test for negative indices at every read.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gridlab.core.arrays import Floats, Indices

type Model = tuple[Floats, Indices, Indices, Floats, int]
"""An MDP's rewards, starts, successors and probabilities, and the length of its longest row."""

type Inflows = tuple[Indices, Indices]
"""(starts, sources): what leads into state s is sources[starts[s]:starts[s + 1]]."""

FLOAT, INTEGER = types.float64, types.int64
VECTOR = types.Array(FLOAT, 1, "C", readonly=True)
TABLE = types.Array(FLOAT, 2, "C", readonly=True)
INDICES = types.Array(types.int32, 1, "C", readonly=True)
MASK = types.Array(types.bool_, 2, "C", readonly=True)
MODEL = types.Tuple((TABLE, INDICES, INDICES, VECTOR, INTEGER))
INFLOWS = types.UniTuple(INDICES, 2)
WRITTEN_VECTOR, WRITTEN_TABLE = FLOAT[::1], FLOAT[:, ::1]


_jit = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)


def compiled[F](*arguments: object, brief: bool = False) -> Callable[[F], F]:
    """Compile a kernel for these argument types. Other threads run while it does.

    A `brief` one keeps the interpreter's lock: on a busy server, handing that over takes longer.
    """
    return cast("Callable[[F], F]", _jit(arguments, cache=True, nogil=not brief))


def inlined[F](function: F) -> F:
    """Mark a function to be copied into the kernels that call it.

    It may not make arrays, since it skips their reference counts, which cost more than a backup.
    """
    return cast("F", _jit(forceinline=True, _nrt=False, no_cpython_wrapper=True)(function))


def reordered[F](function: F) -> F:
    """Mark a function whose sums may be taken in any order, and so several terms at a time."""
    return cast("F", _jit(fastmath={"reassoc"}, _nrt=False, no_cpython_wrapper=True)(function))


def _prefetch(_: object, array_type: object, index_type: object) -> object:
    def generate(context: Any, builder: Any, _: object, arguments: Any) -> None:
        data = context.make_array(array_type)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        read, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
        signature = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [address, read, keep_near, is_data])

    return types.void(array_type, INTEGER), generate


prefetch: Callable[[Floats | Indices, int], None] = intrinsic(_prefetch)
"""In a kernel, asks the processor to fetch array.flat[index] into its cache. Any index is safe."""
