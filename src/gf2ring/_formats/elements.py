"""Elements as ints, as positions and as words, and the limits on their size."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from gf2ring._util.checks import MAX_R
from gf2ring._util.files import MAX_INPUT

Words = NDArray[np.uint64]  # an element along the last axis
Positions = NDArray[np.int64]

MAX_DENSE_R = MAX_R  # for the formats that spell out every coefficient
MAX_ONES = 2**22  # of one element, in the formats that list them
MAX_ADDRESS = 2**32 - 1


def word_count(r: int, word_bits: int = 64) -> int:
    return -(-r // word_bits)


def most_elements(r: int) -> int:
    """How many elements a text may give. A short text can describe a huge batch."""
    return MAX_INPUT // (8 * word_count(r))


def too_many(r: int) -> str:
    return (
        f"a text may give {MAX_INPUT >> 20} MiB of words, which is {most_elements(r)} elements "
        f"at r={r}, but this one has more; read it in parts"
    )


def sum_of_powers(exponents: Positions) -> int:
    """Return the sum of x^i, in which equal exponents cancel."""
    data = np.zeros(int(exponents.max(initial=0)) // 8 + 1, np.uint8)
    np.bitwise_xor.at(data, exponents >> 3, (1 << (exponents & 7)).astype(np.uint8))
    return int.from_bytes(data.tobytes(), "little")


def positions(value: int) -> Positions:
    """Return the positions of the ones, in rising order."""
    data = np.frombuffer(value.to_bytes((value.bit_length() + 7) // 8, "little"), np.uint8)
    used = np.flatnonzero(data).astype(np.int64)
    ones = np.flatnonzero(np.unpackbits(data[used], bitorder="little"))
    found: Positions = 8 * used[ones >> 3] + (ones & 7)
    return found


def positions_to_write(value: int) -> list[int]:
    if (weight := value.bit_count()) > MAX_ONES:
        raise ValueError(
            f"a text may list 2^22 ones of an element, but this one has {weight}; "
            "save it as 'npz', or call to_bytes"
        )
    listed: list[int] = positions(value).tolist()
    return listed


def to_words(values: Iterable[int], r: int) -> Words:
    """Return one row of words for each value."""
    count, data = word_count(r), bytearray()
    for value in values:
        data += value.to_bytes(8 * count, "little")
    return np.frombuffer(data, "<u8").astype(np.uint64, copy=False).reshape(-1, count)


def to_ints(words: Words) -> Iterator[int]:
    """Yield the elements of a batch, row by row."""
    for row in words.reshape(math.prod(words.shape[:-1]), words.shape[-1]):
        yield int.from_bytes(row.astype("<u8", copy=False).tobytes(), "little")
