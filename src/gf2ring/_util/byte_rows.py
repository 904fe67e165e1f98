"""Reading arguments that are byte strings, or batches of them. No message shows their contents."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.uint8]
BytesLike: TypeAlias = bytes | bytearray | memoryview | Rows
Batch: TypeAlias = Rows | Sequence[BytesLike]
# Takes a name for messages and a length, and raises a ValueError if the length is wrong.
LengthCheck: TypeAlias = Callable[[str, int], None]


def is_single(value: object) -> bool:
    """Return whether this is meant as one byte string, and not as a batch."""
    if isinstance(value, np.ndarray | memoryview):
        return value.ndim == 1 and getattr(value, "dtype", None) != np.dtype(object)
    return not _is_list(value)


def _is_list(value: object) -> bool:
    """Return whether this is a list or a plain tuple. A named tuple is one value."""
    return isinstance(value, list | tuple) and not hasattr(value, "_fields")


def one_string(name: str, value: Any, check: LengthCheck, for_batches: str = "") -> bytes:
    """Return one byte string. `name` is its name in messages, such as "'pk'"."""
    if not isinstance(value, bytes | bytearray):
        array = _uint8_array(name, value)
        if array.ndim != 1:
            advice = f"; for a batch, call {for_batches}" if for_batches else ""
            raise ValueError(f"{name} must be one byte string, but has shape {array.shape}{advice}")
        value = array.tobytes()
    check(name, len(value))
    return bytes(value)


def many_strings(name: str, value: Any, check: LengthCheck, usual_length: int) -> Rows:
    """Return a 2-dimensional array, from such an array or from a list of byte strings."""
    if _is_list(value):
        rows = [one_string(f"row {i} of {name}", row, check) for i, row in enumerate(value)]
        length = len(rows[0]) if rows else usual_length
        for i, row in enumerate(rows):
            if len(row) != length:
                raise ValueError(
                    f"the rows of {name} must be of one length, but row 0 has {length} bytes "
                    f"and row {i} has {len(row)}"
                )
        return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), length)
    array = _uint8_array(name, value)
    if array.ndim != 2:
        raise ValueError(
            f"{name} must be a list of byte strings or an array with a row for each, "
            f"but has shape {array.shape}"
        )
    check(f"each row of {name}", array.shape[1])
    return np.ascontiguousarray(array)


def _uint8_array(name: str, value: Any) -> Rows:
    if isinstance(value, bytes | bytearray):
        return np.frombuffer(value, np.uint8)
    if not isinstance(value, np.ndarray | memoryview):
        advice = ""
        if isinstance(value, str):
            advice = "; for hexadecimal text, call bytes.fromhex"
        elif {"secret_key", "shared_secret"} & set(getattr(value, "_fields", ())):
            advice = f"; pass one of its fields, {' or '.join(value._fields)}"
        elif hasattr(value, "to_bytes") and hasattr(value, "ring"):
            advice = "; call its to_bytes()"
        raise TypeError(
            f"{name} must be bytes or a uint8 array, not {type(value).__name__}{advice}"
        )
    array = np.asarray(value)
    if array.dtype != np.uint8:
        raise TypeError(f"{name} must have dtype uint8, not {array.dtype}")
    return array
