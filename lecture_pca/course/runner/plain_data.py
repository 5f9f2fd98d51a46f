"""Numbers, text, arrays and containers of them, to and from JSON. Decoding never runs code."""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np

MAX_ARRAY_ENTRIES = 4_000_000
# Whatever the precision of an array, it travels as the widest type of its kind.
ARRAY_TYPES = {"b": "?", "i": "<i8", "u": "<u8", "f": "<f8", "c": "<c16"}


def encode(value: Any) -> Any:
    """Return `value` in a form that `json` can write, or raise TypeError."""
    if isinstance(value, np.generic) and value.dtype.kind in "biuUS":
        value = value.item()
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float | np.floating):
        return float(value)
    if isinstance(value, np.random.Generator):
        # A generator of its own: the receiver learns nothing about the sender's later draws.
        return {"generator": int(value.integers(2**63))}
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, list | range):
        return {"list": [encode(item) for item in value]}
    if isinstance(value, set | frozenset):
        return {"list": [encode(item) for item in sorted(value)]}
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, complex) or hasattr(value, "__array__"):
        return _encode_array(np.asarray(value))
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"a {type(value).__name__} is not made of numbers, text and arrays")


def _encode_array(array: np.ndarray) -> Any:
    if array.size > MAX_ARRAY_ENTRIES:
        raise TypeError(f"an array of shape {array.shape} is larger than any task asks for")
    kind = array.dtype.kind
    if kind not in ARRAY_TYPES:
        return encode(array.tolist())
    content = base64.b64encode(array.astype(ARRAY_TYPES[kind]).tobytes()).decode("ascii")
    return {"array": [kind, list(array.shape), content]}


def decode(encoded: Any) -> Any:
    """Undo `encode`. Anything that it could not have written raises ValueError or TypeError."""
    match encoded:
        case None | bool() | int() | float() | str():
            return encoded
        case {"generator": int(seed)}:
            return np.random.default_rng(seed)
        case {"tuple": list(items)}:
            return tuple(decode(item) for item in items)
        case {"list": list(items)}:
            return [decode(item) for item in items]
        case {"dict": list(pairs)}:
            return {decode(key): decode(item) for key, item in pairs}
        case {"array": [str(kind), list(shape), str(content)]} if kind in ARRAY_TYPES:
            flat = np.frombuffer(base64.b64decode(content), dtype=ARRAY_TYPES[kind])
            return flat.reshape(shape).copy()
    raise ValueError("not plain data")
