"""The third layer of Poly: the ring's operations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from gf2ring._core.counting import distance_spectrum_vartime
from gf2ring._core.ring_algebra import divide, divide_modulus, shift_each, substitute
from gf2ring._ring.batches import Batches
from gf2ring._ring.blocks import matmul
from gf2ring._ring.methods import method_index
from gf2ring._ring.operand import Operand
from gf2ring._ring.positions import common_shape, integers
from gf2ring._ring.power import power, squarings_needed
from gf2ring._ring.words import at, broadcast, check_fits, zeros
from gf2ring._util.checks import integer, small_ring

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self


class NotInvertibleError(ZeroDivisionError):
    """An element that shares a factor with x^r - 1 was inverted or divided by."""


class Arithmetic(Batches):
    """Operators and methods that compute with elements."""

    __slots__ = ()

    # The native base class calls _add and _mul for all but two single elements.

    def _add(self, other: object) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = broadcast(self._words, words)
        return self._like(np.bitwise_xor(a, b, order="C"))

    def _mul(self, other: object) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = broadcast(self._words, words)
        return self._like(self._native.mul(a, b, self._ring._threads))

    def __neg__(self) -> Self:
        return self

    def __pos__(self) -> Self:
        return self

    def __truediv__(self, other: Operand | int) -> Self:
        if (words := self._operand(other)) is None:
            return NotImplemented
        broadcast(self._words, words)
        return self * self._like(words).inverse()

    def __rtruediv__(self, other: int) -> Self:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(words) * self.inverse()

    def __pow__(self, exponent: int) -> Self:
        n = integer("exponent", exponent)
        if n == 0:
            words = zeros(self.r, self.shape)
            words[..., 0] = 1
            return self._like(words)
        base = self if n > 0 else self.inverse()
        return self._like(power(self._native, self.r, base._words, abs(n), self._ring._threads))

    def __xor__(self, other: object) -> NoReturn:
        raise TypeError("^ is not defined for a Poly: use ** for a power, and + for a sum")

    def __lshift__(self, other: object) -> NoReturn:
        raise TypeError(
            "<< and >> are not defined for a Poly: a.shift(k) rotates it, as a * x^k does, "
            "and int(a) << k moves its bits without wrapping round"
        )

    def __or__(self, other: object) -> NoReturn:
        raise TypeError("| is not defined for a Poly: a + b + (a & b) has the terms of either")

    def __invert__(self) -> NoReturn:
        raise TypeError(
            "~ is not defined for a Poly: use a.inverse(), or add the element of all ones"
        )

    __rxor__ = __xor__
    __rshift__ = __rlshift__ = __rrshift__ = __lshift__
    __ror__ = __or__

    def __and__(self, other: Operand | int) -> Self:
        """Return the terms that both have."""
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = broadcast(self._words, words)
        return self._like(np.bitwise_and(a, b, order="C"))

    __rand__ = __and__

    def __divmod__(self, other: Operand | int) -> tuple[Self, Self]:
        """Divide as plain polynomials of degree below r. Timing reveals **both operands**."""
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = broadcast(self._words, words)
        if (is_zero := self._native.weight(words) == 0).any():
            raise ZeroDivisionError(
                f"the divisor{at(np.argwhere(is_zero)[0])} is zero; for (x^r - 1) / a, "
                "use a.cofactor()"
            )
        quotient, remainder = np.split(divide(self._native, a, b, self._ring._threads), 2, -1)
        return self._like(quotient.copy()), self._like(remainder.copy())

    def __rdivmod__(self, other: int) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(words).__divmod__(self)

    def __floordiv__(self, other: Operand | int) -> Self:
        pair = self.__divmod__(other)
        return NotImplemented if pair is NotImplemented else pair[0]

    def __rfloordiv__(self, other: int) -> Self:
        pair = self.__rdivmod__(other)
        return NotImplemented if pair is NotImplemented else pair[0]

    def __mod__(self, other: Operand | int) -> Self:
        pair = self.__divmod__(other)
        return NotImplemented if pair is NotImplemented else pair[1]

    def __rmod__(self, other: int) -> Self:
        pair = self.__rdivmod__(other)
        return NotImplemented if pair is NotImplemented else pair[1]

    def __matmul__(self, other: Operand) -> Self:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return matmul(self, self._like(words))

    def square(self) -> Self:
        """Return a^2, in linear time."""
        return self._like(self._native.square(self._words, 1, self._ring._threads))

    def ksquare(self, k: int) -> Self:
        """Return a^(2^k), which is a(x^(2^k)). For odd r, k may be negative.

        Examples:
            >>> from gf2ring import Poly
            >>> Poly(13, support=[0, 1, 3]).ksquare(70)
            Poly(13, support=[0, 4, 10])
        """
        ring, native = self._ring, self._native
        k = squarings_needed(ring._r, ring._order, integer("k", k))
        return self._wrap(ring, native.ksquare(self._words, k, ring._threads))

    def shift(self, k: ArrayLike) -> Self:
        """Return a * x^k, for any public integer k, or for an array of them that broadcasts.

        Examples:
            >>> from gf2ring import Poly
            >>> Poly(7, support=[0, 1]).shift([1, -1]).support().tolist()
            [[1, 2], [0, 6]]
        """
        ring, words = self._ring, self._words
        if isinstance(k, int | np.integer):
            return self._like(self._native.shift(words, integer("k", k) % ring._r, ring._threads))
        counts = np.asarray(integers("k", k) % ring._r, np.int64)
        shape = common_shape(self.shape, "k", counts)
        check_fits(shape, 8 * words.shape[-1])
        words = np.broadcast_to(words, (*shape, words.shape[-1]))
        counts = np.broadcast_to(counts, shape).copy()
        return self._like(shift_each(self._native, words, counts, ring._threads))

    def substitute(self, k: int) -> Self:
        """Return a(x^k), for any public integer k. If k is coprime to r, it permutes the terms.

        Examples:
            >>> from gf2ring import Poly
            >>> Poly(7, support=[0, 1, 3]).substitute(3)
            Poly(7, support=[0, 2, 3])
        """
        k = integer("k", k) % self.r
        return self._like(substitute(self._native, self._words, k, self._ring._threads))

    def conjugate(self) -> Self:
        """Return a(1/x), whose circulant is the transpose of a's."""
        return self._like(self._native.conjugate(self._words, self._ring._threads))

    def inverse(self, method: str = "auto") -> Self:
        """Return the b with `a * b == 1`.

        With "auto", a batch shares inversions by Montgomery's trick. Timing reveals only r and
        which elements are units, except with "euclid", "brunner", "kobayashi" and "blinded",
        which are **variable-time**.

        Args:
            method: One of `methods("inverse")`.

        Raises:
            NotInvertibleError: If an element has no inverse. For a batch it says which.

        Examples:
            >>> from gf2ring import Poly
            >>> Poly(9, support=[0, 1, 3]).inverse()
            Poly(9, support=[0, 3, 4, 5, 7])
        """
        small_ring("an inverse", self._ring._r)
        row = method_index("inverse", method, self._ring._r) - 1
        words = self._native.invert(self._words, row, self._ring._threads)
        if words is not None:
            return self._like(words)
        culprits = np.argwhere(~np.asarray(self.is_unit()))
        others = f" (nor have {len(culprits) - 1} more)" * (len(culprits) > 1)
        raise NotInvertibleError(
            f"the element{at(culprits[0])} has no inverse{others}: it shares a factor with "
            f"x^{self.r} - 1. Test with is_unit(), and find the factor with gcd()"
        )

    def is_unit(self) -> Any:
        """Return whether there is an inverse: a bool, or an array for a batch."""
        small_ring("is_unit()", self._ring._r)
        return self._answer(self._native.is_unit(self._words, self._ring._threads))

    def mul_sparse(self, other: Operand) -> Self:
        """Return `a * other` as a sum of rotations of a. Timing reveals the weight of `other`."""
        small_ring("mul_sparse()", self._ring._r, "use *")
        a, b = broadcast(self._words, self._argument(other))
        return self._like(self._native.mul_sparse(a, b, self._ring._threads))

    def gcd(self, *others: Operand) -> Self:
        """Return the gcd of x^r - 1, this element and the others. Zero stands for x^r - 1 itself.

        Examples:
            >>> from gf2ring import Poly
            >>> Poly(15, support=[0, 1, 4]).gcd(Poly(15, support=[0, 2, 8]))
            Poly(15, support=[0, 1, 4])
        """
        small_ring("a gcd", self._ring._r)
        operands = broadcast(self._words, *map(self._argument, others))
        rows = np.ascontiguousarray(np.stack(np.broadcast_arrays(*operands), axis=-2))
        return self._like(self._native.gcd(rows, self._ring._threads))

    def cofactor(self) -> Self:
        """Return (x^r - 1) / a.gcd(). As in `gcd`, zero stands for x^r - 1 itself.

        It is the check polynomial of the cyclic code that a generates. Timing reveals **the gcd**.

        Examples:
            >>> from gf2ring import Poly
            >>> Poly(7, support=[0, 1, 3]).cofactor()
            Poly(7, support=[0, 1, 2, 4])
        """
        return self._like(divide_modulus(self._native, self.gcd()._words, self._ring._threads))

    def correlate(self, other: Operand) -> NDArray[np.int64]:
        """Return, over the integers, `out[j] = sum(a[i] * other[(i + j) % r] for i in range(r))`.

        With `a` a key and `other` a syndrome, these are a bit-flipping decoder's counters.
        For a sparse `a`, `mdpc.counters` is much faster.
        """
        small_ring("a correlation", self._ring._r, "(a & b.shift(-j)).weight is its entry j")
        a, b = broadcast(self._words, self._argument(other))
        check_fits(max(a.shape, b.shape, key=len)[:-1], 8 * self.r)
        return self._native.correlate(a, b, self._ring._threads)

    def distance_spectrum(self) -> NDArray[np.int64]:
        """Return how many unordered pairs of ones lie at each cyclic distance from 0 to r // 2.

        It is not constant-time; `a.correlate(a)` is, and counts ordered pairs.

        Examples:
            >>> from gf2ring import Poly
            >>> Poly(8, support=[0, 1, 4]).distance_spectrum().tolist()
            [0, 1, 0, 1, 1]
        """
        small_ring("a distance spectrum", self.r, "(a & a.shift(j)).weight counts the pairs at j")
        check_fits(self.shape, 4 * self.r)
        return distance_spectrum_vartime(self._native, self._words, self._ring._threads)
