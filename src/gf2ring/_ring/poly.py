"""Poly: an element of the ring, or a batch of them."""

from __future__ import annotations

import copyreg
import functools
import math
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

import numpy as np

from gf2ring._core import ring_algebra
from gf2ring._core.counting import distance_spectrum_vartime
from gf2ring._core.ring import Element
from gf2ring._ring import blocks, chains, display, interop, reductions
from gf2ring._ring.linalg import LinearAlgebra
from gf2ring._ring.methods import method_index
from gf2ring._ring.numpy_functions import apply_to_elements
from gf2ring._ring.positions import integers, line_up, positions_in, residues, support, supports
from gf2ring._ring.power import ksquares, power, powers, squarings_needed, substitutes
from gf2ring._ring.words import (
    Words,
    at,
    axes,
    broadcast,
    byte_count,
    check_fits,
    contiguous,
    from_bytes,
    holds_element,
    index,
    ones,
    refuse_listed_elements,
    to_bits,
    to_bytes,
    to_int,
)
from gf2ring._util.checks import integer, pickle_version, show, small_ring

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from gf2ring._ring.ring import Ring

_PICKLE_VERSION = 1


class NotInvertibleError(ZeroDivisionError):
    """An element that shares a factor with x^r - 1 was inverted or divided by."""


def _is_one_number(value: object) -> bool:
    """Return whether this is a scalar and not an array. It need not be a valid integer."""
    return (
        isinstance(value, (int, float, np.generic))
        or not np.iterable(value)
        or isinstance(value, (str, Poly))
    )


class Poly(Element):
    """An element of GF(2)[x]/(x^r - 1), or an n-dimensional batch that broadcasts as numpy does.

    It is immutable. `+`, `-`, `*`, `/` and `**` are the ring's operations, and `@` is the matrix
    product of batches. They are constant-time: only r, shapes, exponents and whether a divisor is
    a unit show in their timing. `&` keeps the common terms. `divmod`, `//` and `%` divide plain
    polynomials, in variable time. numpy's functions for shape and selection act on the batch axes.

    A batch is also a matrix over the ring, in its last two axes. `np.linalg.inv`, `solve`, `det`,
    `matrix_rank` (over GF(2)) and `matrix_power`, `np.kron`, `np.trace` and `null_space` work at
    any r. Those that eliminate are variable-time.

    Most elements are made by a `Ring`; this constructor takes either `support`, the positions of
    the ones, or `bits`, all r coefficients. Operations on a subclass return that subclass.

    Examples:
        >>> a = Poly(11, support=[0, 1, 3])
        >>> a ** -2
        Poly(11, support=[0, 1, 2, 3, 5, 6, 9])
    """

    __slots__ = ("__weakref__",)
    _ring_class: ClassVar[type[Ring]]  # set by ring.py, which imports this module

    def __new__(
        cls,
        r: int,
        *,
        support: ArrayLike | Iterable[int] | None = None,
        bits: ArrayLike | None = None,
    ) -> Self:
        if support is not None and bits is None:
            made = cls._ring_class(r).from_support(support)
        elif bits is not None and support is None:
            made = cls._ring_class(r).from_bits(bits)
        else:
            raise TypeError("give exactly one of support= (positions) and bits= (coefficients)")
        return cls._wrap(made._ring, made._words)

    __new__.__module__ = "gf2ring"  # the pickles of subclasses name it

    # Operands and results

    def _scalar_or_array(self, values: NDArray[Any]) -> Any:
        """Return a value for each element: a Python scalar for one, and the array for a batch."""
        return values if self._words.ndim > 1 else values.item()

    def _operand(self, other: object) -> Words | None:
        """Return the words of the other side of an operator, or None if it is of a foreign type."""
        if isinstance(other, Poly):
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
            refuse_listed_elements(other)
            raise TypeError(
                f"a Poly does not mix with a {type(other).__name__}, which could hold positions or "
                "coefficients: convert that with R.from_support or R.from_bits, or compare it "
                "with a.bits()"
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

    # Attributes

    @property
    def ring(self) -> Ring:
        """The ring, whose backend and methods are used when this is the left operand."""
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
        return self._weight()

    @property
    def degree(self) -> Any:
        """The highest exponent, and -1 for zero: an int, or an int64 array for a batch."""
        return self._degree()

    # A batch as an array of elements. These act on the batch axes alone.

    __array_ufunc__ = None

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return apply_to_elements(self, function, args, kwargs)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("one element has no len(); use .r or .weight")
        return len(self._words)

    def __iter__(self) -> Iterator[Self]:
        if not self.shape:
            raise TypeError("one element is not iterable; use .support() or .bits()")
        return map(self._like, self._words)

    def __getitem__(self, key: Any) -> Self:
        if not self.shape and isinstance(key, int | np.integer | slice):
            raise IndexError(
                "one element has no batch axis to index; for coefficients use .coefficient(i) "
                "or .bits()"
            )
        if not isinstance(key, int | slice) and holds_element(key):
            raise TypeError(
                "a Poly is no index: use int(a) for its number, a.support() for its positions, "
                "or a comparison such as batch == a for a mask"
            )
        return self._like(index(self._native, self._words, key))

    def reshape(self, *shape: int | Sequence[int]) -> Self:
        """Return the same elements in another batch shape, given as to `ndarray.reshape`."""
        target = self._words[..., 0].reshape(*shape).shape  # type: ignore[arg-type]
        return self._like(self._words.reshape(*target, self._words.shape[-1]))

    def ravel(self) -> Self:
        """Return the elements along one axis, in C order."""
        return self.reshape(-1)

    @property
    def T(self) -> Self:
        """The batch with its axes reversed. `H.T.conjugate()` transposes H's binary matrix."""
        return self._like(
            contiguous(self._native, self._words.transpose(*reversed(range(self.ndim)), -1))
        )

    def sum(self, axis: int | tuple[int, ...] | None = None) -> Self:
        """Return the sum along batch axes, by default all of them."""
        return self._like(reductions.total(self._native, self._words, axes(axis, self.ndim)))

    def prod(self, axis: int | tuple[int, ...] | None = None) -> Self:
        """Return the product along batch axes, by default all of them."""
        if axis is None:
            return self.reshape(-1).prod(0)
        words = self._words
        for one in sorted(axes(axis, len(self.shape)), reverse=True):
            words = reductions.product(self._native, self.r, words, one, self._ring._threads)
        return self._like(words)

    # Arithmetic. The native base class calls _add, _mul and _and for all but single elements.

    def _add(self, other: object) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(self._native.add(*broadcast(self._words, words)))

    def _mul(self, other: object) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = broadcast(self._words, words)
        return self._like(self._native.mul(a, b, self._ring._threads))

    def __neg__(self) -> Self:
        return self

    def __pos__(self) -> Self:
        return self

    def __truediv__(self, other: Poly | int) -> Self:
        if (words := self._operand(other)) is None:
            return NotImplemented
        broadcast(self._words, words)
        return self * self._like(words).inverse()

    def __rtruediv__(self, other: int) -> Self:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(words) * self.inverse()

    def __pow__(self, exponent: ArrayLike, modulus: None = None) -> Self:
        if modulus is not None:
            raise TypeError(
                "pow() takes no modulus with a Poly, whose powers are taken modulo x^r - 1; "
                "if m divides x^r - 1, as those of R.factors() do, use a ** n % m"
            )
        native, r, threads = self._native, self._ring._r, self._ring._threads
        if _is_one_number(exponent):
            if (n := integer("exponent", exponent)) == 0:
                return self._like(ones(r, self.shape))
            base = self if n > 0 else self.inverse()
            return self._like(power(native, r, base._words, abs(n), threads))
        words, exponents = self._line_up("exponent", integers("exponent", exponent))
        if (negative := exponents < 0).any():
            # Only the elements with a negative exponent need be units.
            inverse = self._like(
                np.where(negative[..., None], words, ones(r, ())) if self.shape else words
            ).inverse()
            words = np.where(negative[..., None], inverse._words, words)
            exponents = np.abs(
                exponents.astype(object) if exponents.min() == -(2**63) else exponents
            )
        return self._like(powers(native, r, words, exponents, threads))

    def _line_up(self, name: str, array: NDArray[Any]) -> tuple[Words, NDArray[Any]]:
        """Broadcast the batch with an array argument, such as exponents or shifts."""
        words, array = line_up(self._words, name, array)
        check_fits(array.shape, 8 * words.shape[-1])
        return words, array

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

    def _and(self, other: object) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(self._native.both(*broadcast(self._words, words)))

    def __divmod__(self, other: Poly | int) -> tuple[Self, Self]:
        """Divide as plain polynomials of degree below r. Timing reveals **both operands**."""
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = broadcast(self._words, words)
        if (pair := ring_algebra.divide(self._native, a, b, self._ring._threads)) is None:
            place = at(np.argwhere(self._native.weight(words) == 0)[0])
            raise ZeroDivisionError(
                f"the divisor{place} is zero; for (x^r - 1) / a, use a.cofactor()"
            )
        return self._like(pair[0]), self._like(pair[1])

    def __rdivmod__(self, other: int) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(words).__divmod__(self)

    def __floordiv__(self, other: Poly | int) -> Self:
        pair = self.__divmod__(other)
        return NotImplemented if pair is NotImplemented else pair[0]

    def __rfloordiv__(self, other: int) -> Self:
        pair = self.__rdivmod__(other)
        return NotImplemented if pair is NotImplemented else pair[0]

    def __mod__(self, other: Poly | int) -> Self:
        pair = self.__divmod__(other)
        return NotImplemented if pair is NotImplemented else pair[1]

    def __rmod__(self, other: int) -> Self:
        pair = self.__rdivmod__(other)
        return NotImplemented if pair is NotImplemented else pair[1]

    def __matmul__(self, other: Poly) -> Self:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(blocks.matmul(self._native, self._words, words, self._ring._threads))

    def matmul_vartime(self, other: Poly) -> Self:
        """Return `a @ other`, faster if most blocks of that matrix are zero or have few terms.

        Timing reveals **the whole matrix** `other`, and nothing of a. For a sparse H on the left
        and vectors v, `H @ v` is `v.matmul_vartime(H.T)`.

        Examples:
            >>> from gf2ring import Ring
            >>> R = Ring(7)
            >>> G = R.from_shifts([[4, -1], [-1, 2]])
            >>> R.one.shift([0, 1]).matmul_vartime(G).degree.tolist()
            [4, 3]
        """
        words, threads = self._argument(other), self._ring._threads
        return self._like(blocks.matmul_vartime(self._native, self._words, words, threads))

    def square(self) -> Self:
        """Return a^2, in linear time."""
        return self._square()

    def ksquare(self, k: ArrayLike) -> Self:
        """Return a^(2^k), which is a(x^(2^k)). For odd r, k may be negative.

        k may be an array, which broadcasts with the batch.

        Examples:
            >>> Poly(13, support=[0, 1, 3]).ksquare(70)
            Poly(13, support=[0, 4, 10])
        """
        ring, native = self._ring, self._native
        if _is_one_number(k):
            count = squarings_needed(ring._r, ring._order, integer("k", k))
            return self._like(native.ksquare(self._words, count, ring._threads))
        words, counts = self._line_up("k", integers("k", k))
        named = ring._requested[2] != "auto"
        return self._like(ksquares(native, ring._r, words, counts, named, ring._threads))

    def shift(self, k: ArrayLike) -> Self:
        """Return a * x^k, for any public integer k, or for an array of them that broadcasts.

        Examples:
            >>> Poly(7, support=[0, 1]).shift([1, -1]).support().tolist()
            [[1, 2], [0, 6]]
        """
        if type(k) is int:
            return self._shift(k % self._ring._r)
        if _is_one_number(k):
            return self.shift(integer("k", k))
        words, counts = self._line_up("k", residues(self.r, "k", k))
        return self._like(ring_algebra.shift_each(self._native, words, counts, self._ring._threads))

    def substitute(self, k: ArrayLike) -> Self:
        """Return a(x^k), for any public integer k. If k is coprime to r, it permutes the terms.

        k may be an array, which broadcasts with the batch.

        Examples:
            >>> Poly(7, support=[0, 1, 3]).substitute(3)
            Poly(7, support=[0, 2, 3])
        """
        if type(k) is int:
            return self._substitute(k % self._ring._r)
        if _is_one_number(k):
            return self.substitute(integer("k", k))
        words, steps = self._line_up("k", residues(self.r, "k", k))
        return self._like(substitutes(self._native, self.r, words, steps, self._ring._threads))

    def conjugate(self) -> Self:
        """Return a(1/x), whose circulant is the transpose of a's."""
        return self._conjugate()

    def inverse(self, method: str = "auto", chain: str | Sequence[int] | None = None) -> Self:
        """Return the b with `a * b == 1`, for each element. `np.linalg.inv` inverts a matrix.

        With "auto", a batch shares inversions by Montgomery's trick. Timing reveals only r and
        which elements are units, except with "euclid", "brunner", "kobayashi" and "blinded",
        which are **variable-time**.

        Args:
            method: "auto", the fastest at this r; "fermat", "fermat_bp", "subfield",
                "bernstein_yang" or "lifting"; or one of the four variable-time methods.
            chain: The addition chain for "fermat", which it implies: "dgk" (its usual one), "bp",
                "shortest", or a list such as [1, 2, 3, 6, 9]. A list ends at one less than the
                order of 2 modulo r, which is r - 2 where 2 is primitive.

        Raises:
            NotInvertibleError: If an element has no inverse. For a batch it says which.

        Examples:
            >>> Poly(9, support=[0, 1, 3]).inverse()
            Poly(9, support=[0, 3, 4, 5, 7])
        """
        by_default = chain is None and type(method) is str and method == "auto"
        if by_default and (found := self._inverse()) is not None:
            return found
        small_ring("an inverse", self._ring._r)
        if chain is None:
            row = method_index("inverse", method, self._ring._r) - 1
            words = self._native.invert(self._words, row, self._ring._threads)
        else:
            threads = self._ring._threads
            words = chains.invert(self._native, self.r, self._words, method, chain, threads)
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
        return self._scalar_or_array(self._native.is_unit(self._words, self._ring._threads))

    def mul_sparse(self, other: Poly) -> Self:
        """Return `a * other` as a sum of rotations of a. Timing reveals the weight of `other`.

        A batch of elements that are short enough to share a vector takes the dense product.
        """
        small_ring("mul_sparse()", self._ring._r, "use *")
        a, b = broadcast(self._words, self._argument(other))
        return self._like(self._native.mul_sparse(a, b, self._ring._threads))

    def gcd(self, *others: Poly) -> Self:
        """Return the gcd of x^r - 1, this element and the others. Zero stands for x^r - 1 itself.

        Examples:
            >>> Poly(15, support=[0, 1, 4]).gcd(Poly(15, support=[0, 2, 8]))
            Poly(15, support=[0, 1, 4])
        """
        small_ring("a gcd", self._ring._r)
        rows = self._words[..., None, :]
        if others:
            operands = broadcast(self._words, *map(self._argument, others))
            *shape, width = max(operands, key=np.ndim).shape
            rows = np.empty((*shape, len(operands), width), np.uint64)
            for i, operand in enumerate(operands):
                rows[..., i, :] = operand
        return self._like(self._native.gcd(rows, self._ring._threads))

    def xgcd(self, other: Poly) -> tuple[Self, Self, Self]:
        """Return (g, u, v) with `u * a + v * other == g == a.gcd(other)`, in **variable time**.

        Examples:
            >>> a, b = Poly(7, support=[0, 2]), Poly(7, support=[0, 3])
            >>> g, u, v = a.xgcd(b)
            >>> g, u * a + v * b == g
            (Poly(7, support=[0, 1]), True)
        """
        g, u, v = map(self._like, self._linalg.xgcd(self._words, self._argument(other)))
        return g, u, v

    @property
    def _linalg(self) -> LinearAlgebra:
        return LinearAlgebra(self._native, self._ring._r, self._ring._threads)

    def null_space(self) -> Self:
        """Return rows that generate, over the ring, all v with `A @ v == 0`, in **variable time**.

        There are at most as many as A has columns. Their shifts span the null space over GF(2),
        whose dimension is `np.linalg.matrix_rank` of them. A vector counts as one row. In a batch
        of matrices, the results are padded with rows of zeros to a common shape.

        Examples:
            >>> from gf2ring import Ring
            >>> H = Ring(7).from_shifts([[0, 1, 3], [0, 2, 6]])
            >>> G = H.null_space()
            >>> bool((H @ G.T == 0).all()), np.linalg.matrix_rank(G)
            (True, 8)
        """
        return self._like(self._linalg.null_space(self._words))

    def cofactor(self) -> Self:
        """Return (x^r - 1) / a.gcd(). As in `gcd`, zero stands for x^r - 1 itself.

        It is the check polynomial of the cyclic code that a generates. Timing reveals **the gcd**.

        Examples:
            >>> Poly(7, support=[0, 1, 3]).cofactor()
            Poly(7, support=[0, 1, 2, 4])
        """
        divisor = self.gcd()._words
        return self._like(ring_algebra.divide_modulus(self._native, divisor, self._ring._threads))

    def correlate(self, other: Poly) -> NDArray[np.int64]:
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
            >>> Poly(8, support=[0, 1, 4]).distance_spectrum().tolist()
            [0, 1, 0, 1, 1]
        """
        advice = "for 0 < j < r / 2, (a & a.shift(j)).weight counts the pairs at j"
        small_ring("a distance spectrum", self.r, advice)
        check_fits(self.shape, 4 * self.r)
        return distance_spectrum_vartime(self._native, self._words, self._ring._threads)

    # Comparison

    def __eq__(self, other: object) -> Any:
        if (equal := self._equals(other)) is not None:
            return equal
        if isinstance(other, Poly) and other.r != self.r:
            return False
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = broadcast(self._words, words)
        equal = self._native.equal(a, b)
        return equal if equal.ndim else bool(equal)

    def __ne__(self, other: object) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else equal ^ True

    def __hash__(self) -> int:
        self._single("hash()", "hash its elements")
        if self._words[0] < 2 and not self._words[1:].any():
            return int(self._words[0])
        return self.r << 32 | zlib.crc32(self._words.data)

    def __bool__(self) -> bool:
        if self.shape:
            raise ValueError("the truth of a batch is ambiguous; use (a != 0).any() or .all()")
        return bool(self._weight())

    # Single terms

    def coefficient(self, i: ArrayLike) -> Any:
        """Return the coefficient of x^i, for a public i below r, or an array that broadcasts.

        It is an int for one element and one position, and otherwise a uint8 array.

        Examples:
            >>> Poly(7, support=[0, 1, 3]).coefficient([2, 3]).tolist()
            [0, 1]
        """
        words, r = self._words, self._ring._r
        if type(i) is int and 0 <= i < r:
            if words.ndim == 1:
                return words.item(i >> 6) >> (i & 63) & 1
            return words.view(np.uint8)[..., i >> 3] >> np.uint8(i & 7) & np.uint8(1)
        words, positions = line_up(words, "i", positions_in(r, "i", i))
        found = ring_algebra.coefficient_each(self._native, words, positions, self._ring._threads)
        return found if found.ndim else int(found)

    def flip(self, i: ArrayLike) -> Self:
        """Return a + x^i, for a public i below r, or an array that broadcasts.

        An array gives an element for each position. To flip several terms of one element, add
        `R.from_support(positions)`.

        Examples:
            >>> Poly(7, support=[0, 1, 3]).flip(1)
            Poly(7, support=[0, 3])
        """
        if type(i) is int and 0 <= i < self._ring._r:
            words = self._words.copy()
            if words.ndim == 1:
                words.data[i >> 6] ^= 1 << (i & 63)
            else:
                words[..., i >> 6] ^= np.uint64(1 << (i & 63))
            return self._like(words)
        words, positions = self._line_up("i", positions_in(self.r, "i", i))
        return self._like(
            ring_algebra.flip_each(self._native, words, positions, self._ring._threads)
        )

    # Conversions, which are not constant-time

    @property
    def words(self) -> NDArray[np.uint64]:
        """A read-only view of the ceil(r/64) words of each element. Unused bits are zero."""
        return np.asarray(self._words.data.toreadonly()).view(np.uint64)

    def bits(self) -> NDArray[np.uint8]:
        """Return a fresh array with the r coefficients of each element, x^0 first."""
        return to_bits(self._native, self._ring._r, self._words)

    def support(self) -> NDArray[np.int64]:
        """Return the positions of the ones, in rising order. In a batch, weights must be equal."""
        return support(self._native, self._words, self._weight())

    def supports(self) -> Any:
        """Return each element's `support()`, whatever the weights, in lists nested as the batch is.

        Examples:
            >>> from gf2ring import Ring
            >>> [s.tolist() for s in Ring(7).from_supports([[3, 0], [], [5]]).supports()]
            [[0, 3], [], [5]]
        """
        return supports(self._native, self._words)

    def to_bytes(self, bitorder: str = "little") -> Any:
        """Return ceil(r/8) bytes, or for a batch a uint8 array with a row for each element.

        The first byte holds x^0 to x^7. As in `np.packbits`, `bitorder` "little" puts x^0 in its
        lowest bit, and "big" in its highest.

        Examples:
            >>> Poly(17, support=[0]).to_bytes().hex()
            '010000'
            >>> Poly(17, support=[0]).to_bytes(bitorder="big").hex()
            '800000'
        """
        data = to_bytes(self._native, self._words, bitorder)
        return data if data.ndim > 1 else data.tobytes()

    def __int__(self) -> int:
        self._single("int()", "convert each element")
        return to_int(self._words)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the bits of a Poly are packed, so need a copy; .words is a view")
        # numpy ignores __array_function__ inside a list. So matrix_rank([[a, b]]) calls this
        # method, and would then return the rank of the coefficients over the reals.
        caller = sys._getframe().f_back
        if caller and caller.f_globals.get("__name__", "").startswith("numpy.linalg"):
            refuse_listed_elements([self])
        return np.asarray(self.bits(), dtype)

    def to_galois(self) -> Any:
        """Return one element as a `galois.Poly` over GF(2)."""
        return interop.to_galois(self._native, self.r, self._words)

    def to_flint(self) -> Any:
        """Return one element as a python-flint `nmod_poly` modulo 2."""
        return interop.to_flint(self._native, self.r, self._words)

    def to_sympy(self) -> Any:
        """Return one element as a `sympy.Poly` in x, modulo 2."""
        return interop.to_sympy(self._native, self.r, self._words)

    def circulant(self, first: str = "row", sparse: bool = False) -> Any:
        """Return the r x r matrix whose first "row" or "column" is the element.

        It is a uint8 array, or with `sparse=True` a scipy sparse array.
        """
        return blocks.circulant(self._native, self.r, self._words, first, sparse)

    def block_circulant(self, first: str = "row", sparse: bool = False) -> Any:
        """Return the binary matrix that has each element's circulant in the element's place.

        The last two axes are the matrix, and a vector is one row. Each element is the `first`
        "row" or "column" of its block; with "column", the result maps the bits of v to those of
        `A @ v`. It is a uint8 array, or with `sparse=True` a scipy sparse array.
        """
        return blocks.block_circulant(self._native, self.r, self._words, first, sparse)

    def format(
        self, format: str, word_bits: int | None = None, *, address: int | None = None
    ) -> str:
        """Return an element or a batch as text.

        Args:
            format: "algebraic", "support", "bits", "bits_descending", "int", "octal", "hex",
                "hex_msb", "bits_hex" or "ntl_hex"; a Verilog memory, "readmemh", "readmemb",
                "readmemh_support" or "readmemb_support"; or a matrix, "shifts", "alist" or "mtx".
                `Ring.parse` describes each.
            word_bits: The width of a Verilog memory, which needs one.
            address: The address at which a Verilog memory starts.

        Examples:
            >>> Poly(11, support=[0, 1, 4, 9]).format("algebraic")
            'x^9 + x^4 + x + 1'
        """
        from gf2ring._formats import to_text

        return to_text(self.words, self.r, format, word_bits, address)

    def save(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        word_bits: int | None = None,
        *,
        address: int | None = None,
    ) -> None:
        """Write a file for `Ring.load` or `Ring.load_many`.

        The arguments are those of `format`, and "npz" is one more format: a numpy archive, which is
        the default for a name that ends in `.npz`. A failed write leaves the old file unchanged.
        """
        from gf2ring._formats import save

        save(self.words, self.r, path, format, word_bits, address)

    def picture(self) -> display.Picture:
        """Return a display of the terms, and in a notebook a strip that shows where the ones are.

        Above r = 512, an element with more than ten terms normally displays only its weight,
        since it could be a key. The pictures of h0 and h1 are enough to recover a BIKE key.

        Examples:
            >>> Poly(1019, support=range(0, 1000, 50)).picture()
            x^950 + x^900 + x^850 + ... + x^100 + x^50 + 1
        """
        return display.Picture(self._native, self.r, self._words)

    def __repr__(self) -> str:
        return display.describe(self._native, self.r, self._words)

    def _repr_html_(self) -> str:
        return display.describe_in_html(self._native, self.r, self._words)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Poly(r, support=()), which the state then replaces.
        data = to_bytes(self._native, self._words).tobytes()
        state = (_PICKLE_VERSION, self._ring, self.shape, data)
        if type(self) is not Poly:
            # A subclass may have attributes, and a constructor with other parameters.
            blank = functools.partial(Poly.__new__, support=())
            return blank, (type(self), self.r), (*state, getattr(self, "__dict__", {}))
        return copyreg.__newobj_ex__, (Poly, (self.r,), {"support": ()}), state  # type: ignore[attr-defined]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        pickle_version("Poly", state[0], _PICKLE_VERSION)
        ring, shape, data, *attributes = state[1:]
        if any(attributes):
            vars(self).update(*attributes)
        rows = np.frombuffer(data, np.uint8).reshape(*shape, byte_count(ring.r))
        self._restore(ring, from_bytes(ring._native, ring.r, rows))


def stack(polys: Iterable[Poly], axis: int = 0) -> Poly:
    """Return elements, or batches of one shape, as a batch with one more axis.

    Examples:
        >>> from gf2ring import Ring
        >>> R = Ring(11)
        >>> stack([R.one, R.x]).degree.tolist()
        [0, 1]
    """
    items = list(polys)
    if strangers := [item for item in items if not isinstance(item, Poly)]:
        raise TypeError(f"stack needs Poly values, but got {show(strangers[0])}")
    if not items:
        raise ValueError("stack needs at least one Poly; R.zeros(0) is an empty batch")
    if len(shapes := {item._words.shape[:-1] for item in items}) > 1:
        raise ValueError(f"stack needs equal shapes, but got {show(sorted(shapes))}")
    first = items[0]
    check_fits((len(items), *first._words.shape), 8)
    (place,) = axes(integer("axis", axis), len(first.shape) + 1)
    words = np.array(list(map(first._argument, items)))
    return first._like(contiguous(first._native, np.moveaxis(words, 0, place)))
