"""Poly: an element of the ring, or a batch of them."""

from __future__ import annotations

import copyreg
import functools
import os
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._ring.arithmetic import Arithmetic
from gf2ring._ring.blocks import block_circulant, circulant
from gf2ring._ring.display import describe, describe_in_html
from gf2ring._ring.positions import coefficients, common_shape, monomials, positions_in, supports
from gf2ring._ring.words import axes, byte_count, check_fits, from_bytes, to_bits
from gf2ring._util.checks import integer, pickle_version, show

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

_PICKLE_VERSION = 1


class Poly(Arithmetic):
    """An element of GF(2)[x]/(x^r - 1), or an n-dimensional batch that broadcasts as numpy does.

    It is immutable. `+`, `-`, `*`, `/` and `**` are the ring's operations, and `@` is the matrix
    product of batches. They are constant-time: only r, shapes, exponents and whether a divisor is
    a unit show in their timing. `&` keeps the common terms. `divmod`, `//` and `%` divide plain
    polynomials, in variable time. numpy's functions for shape and selection act on the batch axes.

    Most elements are made by a `Ring`; this constructor takes either the positions of the ones or
    all r coefficients. What is computed from an instance of a subclass is of that subclass.

    Examples:
        >>> a = Poly(11, support=[0, 1, 3])
        >>> a ** -2
        Poly(11, support=[0, 1, 2, 3, 5, 6, 9])
    """

    __slots__ = ("__weakref__",)

    def __new__(
        cls,
        r: int,
        *,
        support: ArrayLike | Iterable[int] | None = None,
        bits: ArrayLike | None = None,
    ) -> Self:
        from gf2ring._ring.ring import Ring

        if support is not None and bits is None:
            made = Ring(r).from_support(support)
        elif bits is not None and support is None:
            made = Ring(r).from_bits(bits)
        else:
            raise TypeError("give exactly one of support= (positions) and bits= (coefficients)")
        return cls._wrap(made._ring, made._words)

    __new__.__module__ = "gf2ring"  # the pickles of subclasses name it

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

    # Single terms

    def coefficient(self, i: ArrayLike) -> Any:
        """Return the coefficient of x^i, for a public i below r, or an array that broadcasts.

        It is an int for one element and one position, and otherwise a uint8 array.

        Examples:
            >>> Poly(7, support=[0, 1, 3]).coefficient([2, 3]).tolist()
            [0, 1]
        """
        if type(i) is int and 0 <= i < self.r and not self.shape:
            return int(self._words[i >> 6] >> np.uint64(i & 63) & np.uint64(1))
        found = coefficients(self._words, positions_in(self.r, "i", i))
        return found if found.ndim else int(found)

    def flip(self, i: ArrayLike) -> Self:
        """Return a + x^i, for a public i below r, or an array that broadcasts.

        An array gives an element for each position. To flip several terms of one element, add
        `R.from_support(positions)`.

        Examples:
            >>> Poly(7, support=[0, 1, 3]).flip(1)
            Poly(7, support=[0, 3])
        """
        if type(i) is int and 0 <= i < self.r:
            words = self._words.copy()
            words[..., i >> 6] ^= np.uint64(1 << (i & 63))
            return self._like(words)
        positions = positions_in(self.r, "i", i)
        common_shape(self.shape, "i", positions)
        return self + self._like(monomials(self.r, positions))

    # Conversions, which are not constant-time

    @property
    def words(self) -> NDArray[np.uint64]:
        """A read-only view of the ceil(r/64) words of each element. Unused bits are zero."""
        return np.asarray(self._words.data.toreadonly()).view(np.uint64)

    def _bytes(self) -> NDArray[np.uint8]:
        return self._words.view(np.uint8)[..., : byte_count(self.r)]

    def bits(self) -> NDArray[np.uint8]:
        """Return a fresh array with the r coefficients of each element, x^0 first."""
        return to_bits(self.r, self._words)

    def support(self) -> NDArray[np.int64]:
        """Return the positions of the ones, in rising order. In a batch, weights must be equal."""
        weights = self._native.weight(self._words)
        low, high = (int(weights.min()), int(weights.max())) if weights.size else (0, 0)
        if low != high:
            raise ValueError(
                f"support() needs a batch of equal weights, but they run from {low} to {high}; "
                "use supports() or bits()"
            )
        if high == 0:
            return np.zeros((*self.shape, 0), np.int64)
        check_fits(self.shape, 8 * high)
        return self._native.support(self._words, high)

    def supports(self) -> Any:
        """Return each element's `support()`, whatever the weights, in lists nested as the batch is.

        Examples:
            >>> from gf2ring import Ring
            >>> [s.tolist() for s in Ring(7).from_supports([[3, 0], [], [5]]).supports()]
            [[0, 3], [], [5]]
        """
        return supports(self._native, self._words)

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
        return circulant(self, first, sparse)

    def block_circulant(self, first: str = "row", sparse: bool = False) -> Any:
        """Return the binary matrix that has each element's circulant in the element's place."""
        return block_circulant(self, first, sparse)

    def format(
        self, format: str, word_bits: int | None = None, *, address: int | None = None
    ) -> str:
        """Return an element or a batch as text. docs/formats.md lists the formats.

        A Verilog memory needs its width, `word_bits`, and may start at an `address`.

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
        """Write a file for `Ring.load` or `Ring.load_many`. A name in `.npz` needs no format.

        A failed write leaves the old file whole.
        """
        from gf2ring._formats import save

        save(self.words, self.r, path, format, word_bits, address)

    def __repr__(self) -> str:
        return describe(self)

    def _repr_html_(self) -> str:
        return describe_in_html(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Poly(r, support=()), which the state then replaces.
        state = (_PICKLE_VERSION, self._ring, self.shape, self._bytes().tobytes())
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
        self._restore(ring, from_bytes(ring.r, rows))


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
    if len(shapes := {item.shape for item in items}) > 1:
        raise ValueError(f"stack needs equal shapes, but got {show(sorted(shapes))}")
    first = items[0]
    check_fits((len(items), *first._words.shape), 8)
    (place,) = axes(integer("axis", axis), len(first.shape) + 1)
    return first._like(np.stack([first._argument(item) for item in items], place))
