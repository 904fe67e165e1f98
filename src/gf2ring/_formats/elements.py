"""Elements as ints, as positions and as words, the limits on their size, and a call's options."""

import functools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gf2ring._formats.readers.source import Source
from gf2ring._util.checks import MAX_R, integer, show
from gf2ring._util.files import MAX_INPUT

Words = NDArray[np.uint64]  # an element along the last axis
Positions = NDArray[np.int64]

MAX_DENSE_R = MAX_R  # for the formats that spell out every coefficient
MAX_ONES = 2**22  # of one element, in a text that is written
MAX_ADDRESS = 2**32 - 1
_CHEAP = 2**14  # bits; up to this size, Python's ints are faster than a call to numpy
SAY_MANY = "one element is needed, but here is another; call parse_many or load_many"


@dataclass
class Request:
    """The state of one call: r, the options, arithmetic on ints, and the formulas' variable."""

    r: int
    multiply: Callable[[int, int], int]
    power: Callable[[int, int], int]
    many: bool | None  # None takes a batch only where the text cannot be one element
    word_bits: int | None = None
    addresses: range | None = None
    variable: str | None = None
    has_lowered_exponents: bool = False

    def __post_init__(self) -> None:
        self.products_left = max(64, 2**24 // self.r)  # even short formulas cost O(r) a product
        if self.word_bits is not None:
            self.word_bits = integer("word_bits", self.word_bits, 1, MAX_DENSE_R)
        if (part := self.addresses) is None:
            return
        if not isinstance(part, range):
            raise TypeError(f"'addresses' must be a range, such as range(0, 386), not {show(part)}")
        if part.step != 1 or not 0 <= part.start < part.stop <= MAX_ADDRESS + 1:
            raise ValueError(
                "'addresses' must be one or more consecutive addresses from 0 to 2^32 - 1, "
                f"but is {show(part)}"
            )


def word_count(r: int, word_bits: int = 64) -> int:
    return -(-r // word_bits)


def check_count(source: Source, offset: int, count: int, r: int) -> None:
    """Refuse more elements than a text may give. A short text can describe a huge batch."""
    if count > (most := MAX_INPUT // (8 * word_count(r))):
        cause = f"a text may give {MAX_INPUT >> 20} MiB of words, which is {most} elements at r={r}"
        raise source.error(offset, cause + ", but this one has more; read it in parts")


def within_ring(source: Source, offset: int, value: int, r: int) -> int:
    if value >> r:
        cause = f"bit {value.bit_length() - 1} is set, but r={r} ends at bit {r - 1}"
        raise source.error(offset, cause)
    return value


def sum_of_powers(exponents: Positions | list[int]) -> int:
    """Return the sum of x^i, in which equal exponents cancel."""
    if isinstance(exponents, list) and len(exponents) * max(exponents, default=0) < _CHEAP:
        return functools.reduce(operator.xor, [1 << i for i in exponents], 0)
    exponents = np.asarray(exponents, np.int64)
    data = np.zeros(int(exponents.max(initial=0)) // 8 + 1, np.uint8)
    np.bitwise_xor.at(data, exponents >> 3, (1 << (exponents & 7)).astype(np.uint8))
    return int.from_bytes(data.tobytes(), "little")


def positions(value: int) -> list[int]:
    """Return the positions of the ones, in rising order."""
    found: list[int] = []
    if value.bit_count() * (value.bit_length() + 500) < 2 * _CHEAP:
        while value:
            found.append(value.bit_length() - 1)
            value ^= 1 << found[-1]
        return found[::-1]
    data = np.frombuffer(value.to_bytes((value.bit_length() + 7) // 8, "little"), np.uint8)
    used = np.flatnonzero(data).astype(np.int64)
    ones = np.flatnonzero(np.unpackbits(data[used], bitorder="little"))
    listed: list[int] = (8 * used[ones >> 3] + (ones & 7)).tolist()
    return listed


def positions_to_write(value: int) -> list[int]:
    if (weight := value.bit_count()) > MAX_ONES:
        raise ValueError(
            f"a text may list 2^22 ones of an element, but this one has {weight}; "
            "save it as 'npz', or call to_bytes"
        )
    return positions(value)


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
