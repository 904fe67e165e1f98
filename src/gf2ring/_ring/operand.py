"""The first layer of Poly: its words, its shape, and what it mixes with."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._core.ring import Element
from gf2ring._ring.words import Words
from gf2ring._util.checks import show

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Self

    from gf2ring._ring.ring import Ring


class Operand(Element):
    """Every instance is a `Poly`, which builds on this through `Batches` and `Arithmetic`."""

    __slots__ = ()

    def _like(self, words: Words) -> Self:
        return self._wrap(self._ring, words)

    def _answer(self, values: NDArray[Any]) -> Any:
        """Return a value for each element: a Python scalar for one, and the array for a batch."""
        return values if self._words.ndim > 1 else values.item()

    def _operand(self, other: object) -> Words | None:
        """Return the words of the other side of an operator, or None if it is of a foreign type."""
        if isinstance(other, Operand):
            if other._ring._r != self._ring._r:
                raise ValueError(f"cannot combine elements with r={self.r} and r={other.r}")
            return other._words
        if isinstance(other, np.ndarray) and other.ndim == 0:  # how numpy 1.24 compares a scalar
            other = other[()]
        if isinstance(other, int | np.integer | np.bool_):
            return self._ring(int(other))._words
        if isinstance(other, float | complex | np.number):
            raise TypeError(f"a Poly mixes with the integers 0 and 1, but not with {show(other)}")
        if isinstance(other, np.ndarray | list | tuple):
            raise TypeError(
                f"a Poly does not mix with a {type(other).__name__}, which could hold positions or "
                "coefficients: convert that with R.from_support or R.from_bits, or use a.bits()"
            )
        return None

    def _argument(self, other: object) -> Words:
        """Return the words of an element that was passed to a method."""
        if (words := self._operand(other)) is None:
            raise TypeError(f"expected a Poly, not {type(other).__name__}; convert it with R(...)")
        return words

    def _single(self, what: str, instead: str) -> None:
        if self._words.ndim > 1:
            raise TypeError(
                f"{what} needs one element, not a batch of shape {self.shape}; {instead}"
            )

    @property
    def ring(self) -> Ring:
        """The ring that computes when this is the left operand."""
        return self._ring

    @property
    def r(self) -> int:
        """The number of coefficients."""
        return self._ring._r

    @property
    def shape(self) -> tuple[int, ...]:
        """The batch shape, which is () for one element."""
        return self._words.shape[:-1]

    @property
    def ndim(self) -> int:
        """The number of batch axes."""
        return self._words.ndim - 1

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def weight(self) -> Any:
        """The number of ones: an int, or an int64 array for a batch."""
        return self._answer(self._native.weight(self._words))

    @property
    def degree(self) -> Any:
        """The highest exponent, and -1 for zero: an int, or an int64 array for a batch."""
        return self._answer(self._native.degree(self._words))
