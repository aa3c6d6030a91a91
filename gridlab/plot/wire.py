"""Data for the browser: a length, JSON, then the NumPy arrays that the JSON points to.

`web/wire.js` reads it. Arrays travel as raw bytes, so they keep their NaNs and cost no parsing.
"""

from collections.abc import Mapping

import numpy as np
from pydantic_core import to_json

_TYPED_ARRAYS = frozendict({"bool": "u8", "uint8": "u8", "int32": "i32"})


def pack(data: object) -> bytes:
    """Return `data`, made of JSON's types, dataclasses and arrays of one or two axes, as bytes."""
    blocks: list[bytes] = []
    size = 0

    def refer(value: object) -> object:
        nonlocal size
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"cannot send a {type(value).__name__} to the browser")
        kind = _TYPED_ARRAYS.get(value.dtype.name, "f64")
        blocks.append((value.astype(float, copy=False) if kind == "f64" else value).tobytes())
        start, size = size, size + len(blocks[-1])
        return {"$array": kind, "start": start, "end": size, "shape": value.shape}

    header = to_json(data, fallback=refer, inf_nan_mode="null")
    return b"".join([len(header).to_bytes(4, "little"), header, *blocks])


def prepacked(data: object) -> dict[str, object]:
    """Return what stands for `data` in any message, and costs only a copy each time it is sent."""
    return {"$packed": np.frombuffer(pack(data), np.uint8)}
