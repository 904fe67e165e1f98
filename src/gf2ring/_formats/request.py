"""What a reader is told beside the text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from gf2ring._formats.elements import MAX_ADDRESS, MAX_DENSE_R
from gf2ring._util.checks import integer, show


@dataclass
class Request:
    """One call's r and options, and the ring's arithmetic on ints, for products in formulas."""

    r: int
    multiply: Callable[[int, int], int]
    power: Callable[[int, int], int]
    word_bits: int | None = None
    addresses: range | None = None
    products_left: int = field(init=False)

    def __post_init__(self) -> None:
        # A product of sums costs time in r, however short its text.
        self.products_left = max(64, 2**24 // self.r)
        if self.word_bits is not None:
            self.word_bits = integer("word_bits", self.word_bits, 1, MAX_DENSE_R)
        if (addresses := self.addresses) is None:
            return
        if not isinstance(addresses, range):
            raise TypeError(
                f"'addresses' must be a range, such as range(0, 386), not {show(addresses)}"
            )
        if addresses.step != 1 or not 0 <= addresses.start < addresses.stop <= MAX_ADDRESS + 1:
            raise ValueError(
                "'addresses' must be one or more consecutive addresses from 0 to 2^32 - 1, "
                f"but is {show(addresses)}"
            )
