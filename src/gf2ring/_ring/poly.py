"""Poly: an element of the ring, or a batch of them."""

from __future__ import annotations

import copyreg
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from gf2ring._core.ring import Element
from gf2ring._ring import display as _display
from gf2ring._ring import words as _words
from gf2ring._ring.methods import method_index
from gf2ring._ring.power import power, squarings_needed
from gf2ring._ring.words import Words
from gf2ring._util.checks import integer, pickle_version, show

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from gf2ring._ring.ring import Ring

_PICKLE_VERSION = 1


class NotInvertibleError(ZeroDivisionError):
    """An element that shares a factor with x^r - 1 was inverted or divided by."""


class Poly(Element):
    """An element of GF(2)[x]/(x^r - 1), or an n-dimensional batch that broadcasts as numpy does.

    It is immutable. `+`, `-`, `*`, `/` and `**` are the ring's operations, and `@` is the matrix
    product of batches. They are constant-time: only r, shapes, exponents and whether a divisor is
    a unit show in their timing. Most elements are made by a `Ring`; this constructor takes either
    the positions of the ones or all r coefficients.

    Examples:
        >>> a = Poly(11, support=[0, 1, 3])
        >>> a ** -2
        Poly(11, support=[0, 1, 2, 3, 5, 6, 9])
    """

    __slots__ = ("__weakref__",)
    __array_ufunc__ = None

    def __new__(
        cls,
        r: int,
        *,
        support: ArrayLike | Iterable[int] | None = None,
        bits: ArrayLike | None = None,
    ) -> Poly:
        from gf2ring._ring.ring import Ring

        if support is not None and bits is None:
            return Ring(r).from_support(support)
        if bits is not None and support is None:
            return Ring(r).from_bits(bits)
        raise TypeError("give exactly one of support= (positions) and bits= (coefficients)")

    def _like(self, words: Words) -> Poly:
        return Poly._wrap(self._ring, words)

    def _answer(self, values: NDArray[Any]) -> Any:
        """Return a value for each element: a Python scalar for one, and the array for a batch."""
        return values if self._words.ndim > 1 else values.item()

    def _operand(self, other: object) -> Words | None:
        """Return the words of the other side of an operator, or None if it is of a foreign type."""
        if isinstance(other, Poly):
            if other._ring._r != self._ring._r:
                raise ValueError(f"cannot combine elements with r={self.r} and r={other.r}")
            return other._words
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

    # What it is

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
    def weight(self) -> Any:
        """The number of ones: an int, or an int64 array for a batch."""
        return self._answer(self._native.weight(self._words))

    @property
    def degree(self) -> Any:
        """The highest exponent, and -1 for zero: an int, or an int64 array for a batch."""
        return self._answer(self._native.degree(self._words))

    # Arithmetic. The native base class calls _add and _mul for all but two single elements.

    def _add(self, other: object) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = _words.broadcast(self._words, words)
        return self._like(np.bitwise_xor(a, b, order="C"))

    def _mul(self, other: object) -> Any:
        if (words := self._operand(other)) is None:
            return NotImplemented
        a, b = _words.broadcast(self._words, words)
        return self._like(self._native.mul(a, b, self._ring._threads))

    def __neg__(self) -> Poly:
        return self

    def __pos__(self) -> Poly:
        return self

    def __truediv__(self, other: Poly | int) -> Poly:
        if (words := self._operand(other)) is None:
            return NotImplemented
        _words.broadcast(self._words, words)
        return self * self._like(words).inverse()

    def __rtruediv__(self, other: int) -> Poly:
        if (words := self._operand(other)) is None:
            return NotImplemented
        return self._like(words) * self.inverse()

    def __pow__(self, exponent: int) -> Poly:
        n = integer("exponent", exponent)
        if n == 0:
            words = _words.zeros(self.r, self.shape)
            words[..., 0] = 1
            return self._like(words)
        base = self if n > 0 else self.inverse()
        return self._like(power(self._native, self.r, base._words, abs(n), self._ring._threads))

    def __xor__(self, other: object) -> NoReturn:
        raise TypeError("^ is not defined for a Poly: use ** for a power, and + for a sum")

    __rxor__ = __xor__

    def __matmul__(self, other: Poly) -> Poly:
        from gf2ring._ring.blocks import matmul

        if (words := self._operand(other)) is None:
            return NotImplemented
        return matmul(self, self._like(words))

    def square(self) -> Poly:
        """Return a^2, in linear time."""
        return self._like(self._native.square(self._words, 1, self._ring._threads))

    def ksquare(self, k: int) -> Poly:
        """Return a^(2^k), which is a(x^(2^k)). For odd r, k may be negative.

        Examples:
            >>> Poly(13, support=[0, 1, 3]).ksquare(70)
            Poly(13, support=[0, 4, 10])
        """
        ring, native = self._ring, self._native
        k = squarings_needed(ring._r, ring._order, integer("k", k))
        return Poly._wrap(ring, native.ksquare(self._words, k, ring._threads))

    def shift(self, k: int) -> Poly:
        """Return a * x^k, for any public k."""
        k = integer("k", k) % self.r
        return self._like(self._native.shift(self._words, k, self._ring._threads))

    def conjugate(self) -> Poly:
        """Return a(1/x), whose circulant is the transpose of a's."""
        return self._like(self._native.conjugate(self._words, self._ring._threads))

    def inverse(self, method: str = "auto") -> Poly:
        """Return the b with `a * b == 1`.

        With "auto", a batch shares inversions by Montgomery's trick. Timing reveals only r and
        which elements are units, except with "euclid", "brunner", "kobayashi" and "blinded",
        which are **variable-time**.

        Args:
            method: One of `methods("inverse")`.

        Raises:
            NotInvertibleError: If an element has no inverse. For a batch it says which.

        Examples:
            >>> Poly(9, support=[0, 1, 3]).inverse()
            Poly(9, support=[0, 3, 4, 5, 7])
        """
        row = method_index("inverse", method, self._ring._r) - 1
        words = self._native.invert(self._words, row, self._ring._threads)
        if words is not None:
            return self._like(words)
        culprits = np.argwhere(~np.asarray(self.is_unit()))
        others = f" (nor have {len(culprits) - 1} more)" * (len(culprits) > 1)
        raise NotInvertibleError(
            f"the element{_words.at(culprits[0])} has no inverse{others}: it shares a factor with "
            f"x^{self.r} - 1. Test with is_unit(), and find the factor with gcd()"
        )

    def is_unit(self) -> Any:
        """Return whether there is an inverse: a bool, or an array for a batch."""
        return self._answer(self._native.is_unit(self._words, self._ring._threads))

    def mul_sparse(self, other: Poly) -> Poly:
        """Return `a * other` as a sum of rotations of a. Timing reveals the weight of `other`."""
        a, b = _words.broadcast(self._words, self._argument(other))
        return self._like(self._native.mul_sparse(a, b, self._ring._threads))

    def gcd(self, *others: Poly) -> Poly:
        """Return the gcd of x^r - 1, this element and the others. Zero stands for x^r - 1 itself.

        Examples:
            >>> Poly(15, support=[0, 1, 4]).gcd(Poly(15, support=[0, 2, 8]))
            Poly(15, support=[0, 1, 4])
        """
        operands = _words.broadcast(self._words, *map(self._argument, others))
        rows = np.ascontiguousarray(np.stack(np.broadcast_arrays(*operands), axis=-2))
        return self._like(self._native.gcd(rows, self._ring._threads))

    def correlate(self, other: Poly) -> NDArray[np.int64]:
        """Return, over the integers, `out[j] = sum(a[i] * other[(i + j) % r] for i in range(r))`.

        With `a` a key and `other` a syndrome, these are a bit-flipping decoder's counters.
        """
        a, b = _words.broadcast(self._words, self._argument(other))
        _words.check_fits(max(a.shape, b.shape, key=len)[:-1], 8 * self.r)
        return self._native.correlate(a, b, self._ring._threads)

    def distance_spectrum(self) -> NDArray[np.int64]:
        """Return how many unordered pairs of ones lie at each cyclic distance from 0 to r // 2.

        Examples:
            >>> Poly(8, support=[0, 1, 4]).distance_spectrum().tolist()
            [0, 1, 0, 1, 1]
        """
        counts = self.correlate(self)[..., : self.r // 2 + 1].copy()
        counts[..., 0] = 0
        if self.r % 2 == 0:
            counts[..., -1] >>= 1
        return counts

    # Comparison

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Poly) and other.r != self.r:
            return False
        if (words := self._operand(other)) is None:
            return NotImplemented
        return (self + self._like(words)).weight == 0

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
        return bool(self.weight)

    # Batches

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("one element has no len(); use .r or .weight")
        return len(self._words)

    def __iter__(self) -> Iterator[Poly]:
        if not self.shape:
            raise TypeError("one element is not iterable; use .support() or .bits()")
        return map(self._like, self._words)

    def __getitem__(self, key: Any) -> Poly:
        if not self.shape and isinstance(key, int | np.integer | slice):
            raise IndexError("one element has no batch axis to index; for coefficients use .bits()")
        return self._like(_words.index(self._words, key))

    def reshape(self, *shape: int | Sequence[int]) -> Poly:
        """Return the same elements in another batch shape, given as to `ndarray.reshape`."""
        target = self._words[..., 0].reshape(*shape).shape  # type: ignore[arg-type]
        return self._like(self._words.reshape(*target, self._words.shape[-1]))

    @property
    def T(self) -> Poly:
        """The batch with its axes reversed. `H.T.conjugate()` transposes H's binary matrix."""
        from gf2ring._ring.blocks import transpose

        return transpose(self)

    def sum(self, axis: int | tuple[int, ...] | None = None) -> Poly:
        """Return the sum along batch axes, by default all of them."""
        total = np.bitwise_xor.reduce(self._words, _words.axes(axis, len(self.shape)))
        return self._like(np.ascontiguousarray(total))

    def prod(self, axis: int | tuple[int, ...] | None = None) -> Poly:
        """Return the product along batch axes, by default all of them."""
        if axis is None:
            return self.reshape(-1).prod(0)
        words = self._words
        for one in sorted(_words.axes(axis, len(self.shape)), reverse=True):
            words = self._native.prod(np.moveaxis(words, one, -2), self._ring._threads)
        return self._like(words)

    # Conversions, which are not constant-time

    @property
    def words(self) -> NDArray[np.uint64]:
        """A read-only view of the ceil(r/64) words of each element. Unused bits are zero."""
        return np.asarray(self._words.data.toreadonly()).view(np.uint64)

    def _bytes(self) -> NDArray[np.uint8]:
        return self._words.view(np.uint8)[..., : _words.byte_count(self.r)]

    def bits(self) -> NDArray[np.uint8]:
        """Return a fresh array with the r coefficients of each element, x^0 first."""
        _words.check_fits(self.shape, self.r)
        return np.unpackbits(self._words.view(np.uint8), axis=-1, count=self.r, bitorder="little")

    def support(self) -> NDArray[np.int64]:
        """Return the positions of the ones, in rising order. In a batch, weights must be equal."""
        weights = self._native.weight(self._words)
        low, high = (int(weights.min()), int(weights.max())) if weights.size else (0, 0)
        if low != high:
            raise ValueError(
                f"support() needs a batch of equal weights, but they run from {low} to {high}; "
                "call it on each element, or use bits()"
            )
        if high == 0:
            return np.zeros((*self.shape, 0), np.int64)
        _words.check_fits(self.shape, 8 * high)
        return self._native.support(self._words, high)

    def to_bytes(self) -> Any:
        """Return ceil(r/8) little-endian bytes, or for a batch a uint8 array with a row for each.

        Examples:
            >>> Poly(17, support=[0]).to_bytes().hex()
            '010000'
        """
        return self._bytes().copy() if self.shape else self._bytes().tobytes()

    def __int__(self) -> int:
        self._single("int()", "convert each element")
        return int.from_bytes(self._words.tobytes(), "little")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the bits of a Poly are packed, so need a copy; .words is a view")
        return np.asarray(self.bits(), dtype)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> NoReturn:
        raise TypeError(
            f"numpy.{function.__name__} would mistake coefficients for elements: pass a.bits() for "
            "the coefficients, or use gf2ring.stack, a.sum, a.prod or a.reshape for elements"
        )

    def to_galois(self) -> Any:
        """Return one element as a `galois.Poly` over GF(2)."""
        from gf2ring._ring.interop import to_galois

        return to_galois(self)

    def to_flint(self) -> Any:
        """Return one element as a python-flint `nmod_poly` modulo 2."""
        from gf2ring._ring.interop import to_flint

        return to_flint(self)

    def to_sympy(self) -> Any:
        """Return one element as a `sympy.Poly` in x, modulo 2."""
        from gf2ring._ring.interop import to_sympy

        return to_sympy(self)

    def circulant(self, first: str = "row", sparse: bool = False) -> Any:
        """Return the r x r matrix whose first "row" or "column" is the element.

        It is a uint8 array, or with `sparse=True` a scipy sparse array.
        """
        from gf2ring._ring.blocks import circulant

        return circulant(self, first, sparse)

    def block_circulant(self, first: str = "row", sparse: bool = False) -> Any:
        """Return the binary matrix that has each element's circulant in the element's place."""
        from gf2ring._ring.blocks import block_circulant

        return block_circulant(self, first, sparse)

    def format(self, format: str, word_bits: int | None = None) -> str:
        """Return one element as text. docs/formats.md lists the formats.

        Examples:
            >>> Poly(11, support=[0, 1, 4, 9]).format("algebraic")
            'x^9 + x^4 + x + 1'
        """
        from gf2ring._formats import format_poly

        return format_poly(self, format, word_bits)

    def save(self, path: str | os.PathLike[str], format: str, word_bits: int | None = None) -> None:
        """Write a file that `Ring.load` reads. A failed write leaves the old file whole."""
        from gf2ring._formats import save

        save(self, path, format, word_bits)

    def __repr__(self) -> str:
        return _display.text(self)

    def _repr_html_(self) -> str:
        return _display.html(self)

    def __copy__(self) -> Poly:
        return self

    def __deepcopy__(self, memo: object) -> Poly:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Poly(r, support=()), which the state then replaces.
        state = (_PICKLE_VERSION, self._ring, self.shape, self._bytes().tobytes())
        return copyreg.__newobj_ex__, (Poly, (self.r,), {"support": ()}), state  # type: ignore[attr-defined]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        pickle_version("Poly", state[0], _PICKLE_VERSION)
        ring, shape, data = state[1:]
        rows = np.frombuffer(data, np.uint8).reshape(*shape, _words.byte_count(ring.r))
        self._restore(ring, _words.from_bytes(ring.r, rows))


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
        raise ValueError("stack needs at least one Poly; R.random(0) is an empty batch")
    if len(shapes := {item.shape for item in items}) > 1:
        raise ValueError(f"stack needs equal shapes, but got {show(sorted(shapes))}")
    first = items[0]
    _words.check_fits((len(items), *first._words.shape), 8)
    (place,) = _words.axes(integer("axis", axis), len(first.shape) + 1)
    return first._like(np.stack([first._argument(item) for item in items], place))
