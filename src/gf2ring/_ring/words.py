"""Checked conversions between what users hold and the words of elements.

Words are fresh C-contiguous uint64 arrays with an element along the last axis.
"""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import conversions
from gf2ring._core.ring import Element
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._util.checks import choice, integer, show

Words = NDArray[np.uint64]
Shape = tuple[int, ...]

_CHUNK = 1 << 20  # array items that are converted at once
_BYTE = np.dtype(np.uint8)
_FIRST_BIT = {"little": "lowest", "big": "highest"}  # where each bitorder puts x^0 in its byte


def word_count(r: int) -> int:
    return (r + 63) // 64


def byte_count(r: int) -> int:
    return (r + 7) // 8


def check_fits(
    shape: Shape, item_bytes: int, what: str = "a batch", advice: str = "work on a part at a time"
) -> None:
    """Raise MemoryError for a result too large: overcommit could get the process killed."""
    size = math.prod(shape) * item_bytes
    if size <= _CHUNK:
        return
    from gf2ring._util.machine import memory_bytes  # late, to keep `import gf2ring` quick

    if size > memory_bytes():
        raise MemoryError(
            f"{what} of shape {show(shape)} needs {show(-(-size >> 30))} GiB, but this process may "
            f"use {memory_bytes() / 2**30:.1f} GiB; {advice}"
        )


def batch_shape(shape: Any) -> Shape:
    """Return an int or a sequence of ints as a shape."""
    if isinstance(shape, (tuple, list)) or (isinstance(shape, np.ndarray) and shape.ndim == 1):
        return tuple([integer("shape", length, 0) for length in shape]) if len(shape) else ()
    return (integer("shape", shape, 0),)


def zeros(r: int, shape: Shape) -> Words:
    check_fits(shape, 8 * word_count(r))
    return np.zeros((*shape, word_count(r)), np.uint64)


def ones(r: int, shape: Shape) -> Words:
    """Return the element 1 at each index."""
    words = zeros(r, shape)
    words[..., 0] = 1
    return words


def at(index: Any) -> str:
    """Say where in a batch something is."""
    index = tuple(map(int, index))
    return f" at batch index {index[0] if len(index) == 1 else index}" if index else ""


def as_array(name: str, value: Any, scalar: bool = False) -> NDArray[Any]:
    if type(value) is np.ndarray and value.ndim:
        return value
    if isinstance(value, str | bytes | bytearray):
        raise TypeError(
            f"'{name}' must be numbers, not {type(value).__name__}; "
            "use R.parse for text and R.from_bytes for bytes"
        )
    if np.ma.is_masked(value) if hasattr(value, "mask") else False:
        raise ValueError(f"'{name}' has masked entries; fill them first")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(
            f"the rows of '{name}' differ in length"
            + "; for unequal weights use R.from_supports" * (name == "support")
        ) from None
    if array.ndim == 0 and not scalar:
        raise TypeError(f"'{name}' must be a sequence or an array, not {type(value).__name__}")
    return array


def types_within(value: Any) -> set[type]:
    """Return the types in nested lists, which numpy would merge into one."""
    if not isinstance(value, list | tuple):
        return {value.dtype.type if isinstance(value, np.ndarray) else type(value)}
    types = set(map(type, value))
    if not value or not isinstance(value[0], list | tuple | np.ndarray):
        return types
    return types.union(*map(types_within, value))


def holds_element(value: Any) -> bool:
    """Return whether numpy, given this, would unpack a Poly into its coefficients."""
    if isinstance(value, tuple):
        return any(map(holds_element, value))
    return any(issubclass(kind, Element) for kind in types_within(value))


def refuse_listed_elements(value: Any) -> None:
    """Raise for a list of Poly values, in a place that takes a batch."""
    if isinstance(value, list | tuple) and holds_element(value):
        raise TypeError(
            "a list of Poly values is no batch: gf2ring.stack([a, b]) makes a vector of them, and "
            "np.block([[a, b], [c, d]]) a matrix"
        )


def pieces(shape: Shape) -> Iterable[tuple[slice, ...]]:
    """Return indices that cover an array in C order, in parts small enough for a prompt Ctrl-C."""
    if (size := math.prod(shape)) <= _CHUNK:
        return [tuple([slice(0, length) for length in shape])] if size else []
    steps, room = [], _CHUNK
    for length in reversed(shape):
        steps.append(max(1, room))
        room //= length
    return itertools.product(
        *(
            [slice(start, min(start + step, length)) for start in range(0, length, step)]
            for length, step in zip(shape, reversed(steps), strict=True)
        )
    )


def _as_bytes(bits: NDArray[Any]) -> NDArray[np.uint8]:
    """Return a contiguous copy of zeros and ones of any type, or raise at another value."""
    check_fits(bits.shape, 1)
    narrow = np.empty(bits.shape, np.uint8)
    for piece in pieces(bits.shape):
        part = bits[piece]
        if part.dtype.kind in "iu" and 0 <= np.bitwise_or.reduce(part, None) <= 1:
            narrow[piece] = part
            continue
        narrow[piece] = is_one = part == 1
        if np.count_nonzero(is_one) + np.count_nonzero(part == 0) != part.size:
            index = np.argwhere(~is_one & (part != 0))[0] + [axis.start for axis in piece]
            raise ValueError(
                f"'bits' must be zeros and ones, but has {bits[tuple(index)]} as the coefficient "
                f"of x^{index[-1]}{at(index[:-1])}"
            )
    return narrow


def from_bits(native: NativeRing, r: int, bits: Any) -> Words:
    is_plain = type(bits) is np.ndarray and bits.dtype is _BYTE and bits.shape == (r,)
    if is_plain and (words := conversions.from_bits(native, bits)) is not None:
        return words
    array = as_array("bits", bits)
    if array.dtype.kind not in "biufO":
        raise TypeError(f"'bits' must be zeros and ones, but has the type {array.dtype}")
    if array.shape[-1] != r:
        raise ValueError(
            f"'bits' has {array.shape[-1]} coefficients on its last axis, but an element with "
            f"r={r} takes {r} (x^0 first); for positions use R.from_support"
        )
    words = None
    if array.itemsize == 1 and array.flags.c_contiguous:
        words = conversions.from_bits(native, array.view(np.uint8))
    if words is None:
        words = conversions.from_bits(native, _as_bytes(array))
    assert words is not None
    return words


def to_bits(native: NativeRing, r: int, words: Words) -> NDArray[np.uint8]:
    check_fits(words.shape[:-1], r)
    return conversions.to_bits(native, words)


def _stray_bit(name: str, r: int, unused: NDArray[Any], first: str = "lowest") -> ValueError:
    """Return the error for a set padding bit, given each element's bits from x^r up."""
    index = np.argwhere(unused)[0]
    bits = int(unused[tuple(index)])
    return ValueError(
        f"'{name}'{at(index)} has bit {r + (bits & -bits).bit_length() - 1} set, but an "
        f"element with r={r} has only bits 0 to {r - 1} (x^0 in the {first} bit)"
    )


def from_int(r: int, value: Any) -> Words:
    value = integer("value", value)
    if value < 0:
        raise ValueError(f"'value' is negative ({show(value)}); bit i must stand for x^i")
    if value.bit_length() > r:
        raise ValueError(
            f"'value' has bit {value.bit_length() - 1} set, but an element with r={r} has only "
            f"bits 0 to {r - 1}"
        )
    return np.frombuffer(value.to_bytes(8 * word_count(r), "little"), np.uint64)


def to_int(words: Words) -> int:
    return int.from_bytes(words.tobytes(), "little")


def _is_big(bitorder: str) -> bool:
    return bitorder != "little" and choice("bitorder", bitorder, _FIRST_BIT) == "big"


def to_bytes(native: NativeRing, words: Words, bitorder: str = "little") -> NDArray[np.uint8]:
    """Return a row of bytes for each element."""
    return conversions.to_bytes(native, words, _is_big(bitorder))


def from_bytes(native: NativeRing, r: int, data: Any, bitorder: str = "little") -> Words:
    big = _is_big(bitorder)
    if type(data) is bytes and len(data) == byte_count(r):  # which needs no other check
        words = conversions.from_bytes(native, np.frombuffer(data, np.uint8), big)
        if words is not None:
            return words
    if isinstance(data, np.ndarray):
        array = data
    elif isinstance(data, (bytes, bytearray, memoryview)):
        array = np.asarray(memoryview(data))
    else:
        hint = "; for hexadecimal text use R.parse(text, 'hex')" if isinstance(data, str) else ""
        raise TypeError(f"'data' must be bytes or a uint8 array, not {type(data).__name__}{hint}")
    if array.dtype != np.uint8 or array.ndim == 0:
        raise TypeError(
            f"'data' must be bytes or a uint8 array with a last axis, but has the type "
            f"{array.dtype} and the shape {array.shape}"
        )
    if array.shape[-1] != byte_count(r):
        raise ValueError(
            f"'data' has {array.shape[-1]} bytes, but an element with r={r} takes "
            f"{byte_count(r)} (8 coefficients a byte, x^0 in the {_FIRST_BIT[bitorder]} bit)"
        )
    check_fits(array.shape[:-1], 8 * word_count(r))
    if (words := conversions.from_bytes(native, np.ascontiguousarray(array), big)) is not None:
        return words
    last = np.unpackbits(array[..., -1:], -1, bitorder="big" if big else "little")
    unused = np.packbits(last[..., r % 8 :], -1, "little")[..., 0]
    raise _stray_bit("data", r, unused, _FIRST_BIT[bitorder])


def from_words(r: int, words: Any) -> Words:
    array = as_array("words", words)
    if isinstance(words, list | tuple):
        objects = np.asarray(words, object)
        values = [integer("words", value, 0, 2**64 - 1) for value in objects.flat]
        array = np.array(values, np.uint64).reshape(objects.shape)
    if array.dtype.kind != "u" or array.dtype.itemsize != 8:
        raise TypeError(f"'words' must have the type uint64, not {array.dtype}")
    if array.shape[-1] != word_count(r):
        raise ValueError(
            f"'words' has {array.shape[-1]} words on its last axis, but an element with r={r} "
            f"takes {word_count(r)} (64 coefficients a word, x^0 in the lowest bit)"
        )
    check_fits(array.shape, 8)
    copy = np.array(array, np.uint64, order="C")
    if r % 64 and (unused := copy[..., -1] >> np.uint64(r % 64)).any():
        raise _stray_bit("words", r, unused)
    return copy


def broadcast(*arrays: Words) -> tuple[Words, ...]:
    """Return views of the words in one batch shape. Single elements are left as they are."""
    shapes = {array.shape for array in arrays if array.ndim > 1}
    if len(shapes) < 2:
        return arrays
    try:
        shape = np.broadcast_shapes(*shapes)
    except ValueError:
        listed = " and ".join(str(array.shape[:-1]) for array in arrays)
        raise ValueError(f"batches of shapes {listed} do not broadcast together") from None
    check_fits(shape, 8)
    return tuple(np.broadcast_to(array, shape) if array.ndim > 1 else array for array in arrays)


def contiguous(native: NativeRing, words: Words) -> Words:
    """As np.ascontiguousarray, which is slow on short rows."""
    if words.flags.c_contiguous:
        return words
    return native.copy(words) if words.strides[-1] == 8 else np.ascontiguousarray(words)


def index(native: NativeRing, words: Words, key: Any) -> Words:
    """Apply a numpy index to the batch axes."""
    parts = key if isinstance(key, tuple) else (key,)
    try:
        if type(key) is np.ndarray and key.dtype.kind == "i" and words.ndim > 1:
            check_fits((*key.shape, *words.shape[1:]), 8)
            return words.take(key, 0)  # which moves whole rows
        picked = words[(*parts, slice(None))]
    except IndexError:
        # Index the batch axes alone, so that numpy's error names the shape that the user sees.
        words[..., 0][key]
        raise
    return contiguous(native, picked)


def axes(axis: Any, ndim: int) -> Shape:
    """Return None, an axis or a tuple of axes as distinct batch axes."""
    if axis is None:
        return tuple(range(ndim))
    listed = [integer("axis", one) for one in (axis if isinstance(axis, tuple) else (axis,))]
    if any(not -ndim <= one < ndim for one in listed):
        raise getattr(np, "exceptions", np).AxisError(
            f"axis {axis} is out of bounds for a Poly with {ndim} batch axes"
        )
    if len({one % ndim for one in listed}) < len(listed):
        raise ValueError(f"'axis' repeats an axis: {axis}")
    return tuple(one % ndim for one in listed)
