"""Ring: the parameters of GF(2)[x]/(x^r - 1), and the constructors of its elements."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.factors import factors, idempotents
from gf2ring._ring.interop import from_circulant, from_foreign
from gf2ring._ring.linalg import identity
from gf2ring._ring.methods import method_index, product_levels
from gf2ring._ring.poly import Poly
from gf2ring._ring.positions import from_shifts, from_support, from_supports
from gf2ring._ring.random import random_words, seed_bytes
from gf2ring._ring.words import (
    batch_shape,
    from_bits,
    from_bytes,
    from_int,
    from_words,
    refuse_listed_elements,
    zeros,
)
from gf2ring._util.backends import resolve_backend, stored_backend
from gf2ring._util.checks import MAX_RING_R, integer, pickle_version, show, thread_count

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_PICKLE_VERSION = 1


class Ring:
    """The ring GF(2)[x]/(x^r - 1), with the backend and the methods that compute in it.

    Args:
        r: Any integer from 2 to 2^28. Some operations, such as inverses, stop at 2^22.
        backend: "avx512", "avx2", "neon", "portable" or "m4_ref". `backends()` lists those that
            this CPU runs. By default, the variable GF2RING_BACKEND if set, or else the fastest.
        mul: The algorithm for products: "auto", "schoolbook", "karatsuba", "karatsuba3",
            "karatsuba5", "toom3", "toom3_rv", "toom4", "bernstein5" or "fafft". A tuple names the
            algorithm at each level of the recursion, from the top.
        ksquare: The algorithm for a^(2^k): "auto", "squarings", "table", "computed" or "network".
        threads: How many cores a large batch or a long product may use, with the same results.

    Examples:
        >>> R = Ring(11)
        >>> R("x^12 + x^11 + x^3")
        Poly(11, support=[0, 1, 3])
    """

    __slots__ = ("__weakref__", "_backend", "_native", "_order", "_r", "_requested", "_threads")

    def __init__(
        self,
        r: int,
        *,
        backend: str | None = None,
        mul: str | Sequence[str] = "auto",
        ksquare: str = "auto",
        threads: int = 1,
    ) -> None:
        self._r = integer("r", r, 2, MAX_RING_R)
        self._threads = thread_count(threads)
        self._configure(backend, mul, ksquare)

    def _configure(self, backend: str | None, mul: str | Sequence[str], ksquare: str) -> None:
        self._backend = resolve_backend(backend)
        self._native = NativeRing(
            self._r,
            self._backend,
            product_levels(mul, self._r),
            method_index("ksquare", ksquare, self._r),
        )
        self._order = self._native.order
        named = str(mul) if isinstance(mul, str) else tuple(map(str, mul))
        self._requested = (backend and str(backend), named, str(ksquare))

    @property
    def r(self) -> int:
        """The number of coefficients of an element."""
        return self._r

    @property
    def backend(self) -> str:
        """The backend that computes."""
        return self._backend

    @property
    def zero(self) -> Poly:
        """The element 0."""
        return self.from_int(0)

    @property
    def one(self) -> Poly:
        """The element 1."""
        return self.from_int(1)

    @property
    def x(self) -> Poly:
        """The element x."""
        return self.from_int(2)

    def __call__(self, value: object) -> Poly:
        """Return the element that algebraic text, a polynomial, 0 or 1 stands for.

        The polynomial may be a `Poly` with this r, or come from galois, python-flint or sympy.
        Exponents are reduced modulo r. A list or another int could mean several things, and raises.
        """
        if isinstance(value, Poly):
            if value.r != self._r:
                raise ValueError(f"the element has r={value.r}, but the ring has r={self._r}")
            return Poly._wrap(self, value._words)
        if isinstance(value, str):
            from gf2ring._ring.text import formula

            return Poly._wrap(self, formula(self._native, self._r, value))
        if isinstance(value, int | np.integer):
            if value in (0, 1):
                return self.from_int(int(value))
            raise ValueError(
                f"the integer {show(int(value))} is ambiguous: only 0 and 1 stand for elements. "
                "Use R.from_int if bit i is x^i, or R.x ** n for a power of x"
            )
        if (words := from_foreign(self._r, value)) is not None:
            return Poly._wrap(self, words)
        refuse_listed_elements(value)
        raise TypeError(
            f"a {type(value).__name__} is ambiguous as an element: use R.from_support for "
            "positions, R.from_bits for coefficients, R.from_bytes or R.from_int"
        )

    def from_support(self, support: ArrayLike | Iterable[int]) -> Poly:
        """Return the sum of x^i over distinct positions i. Leading axes make a batch.

        Its timing depends on the positions.

        Examples:
            >>> Ring(11).from_support([[0, 1], [4, 9]]).shape
            (2,)
        """
        return Poly._wrap(self, from_support(self._native, self._r, support))

    def from_supports(self, lists: Iterable[Any]) -> Poly:
        """Return a batch from supports of any weights: the inverse of `a.supports()`.

        The lists around the supports give the batch shape. Its timing depends on the positions.

        Examples:
            >>> Ring(11).from_supports([[0, 1], [], [4, 9, 10]]).weight.tolist()
            [2, 0, 3]
        """
        return Poly._wrap(self, from_supports(self._native, self._r, lists))

    def from_shifts(self, matrix: ArrayLike) -> Poly:
        """Return x^k for each entry k, and 0 for -1, as quasi-cyclic LDPC codes are tabulated.

        Entries are reduced modulo r. Its timing depends on them.

        Examples:
            >>> Ring(7).from_shifts([[4, -1, 0], [-1, 2, 5]]).degree.tolist()
            [[4, -1, 0], [-1, 2, 5]]
        """
        return Poly._wrap(self, from_shifts(self._native, self._r, matrix))

    def zeros(self, shape: int | Sequence[int]) -> Poly:
        """Return a batch of zeros."""
        return Poly._wrap(self, zeros(self._r, batch_shape(shape)))

    def eye(self, n: int) -> Poly:
        """Return the n by n identity matrix over the ring."""
        return Poly._wrap(self, identity(self._r, integer("n", n, 0)))

    def from_bits(self, bits: ArrayLike) -> Poly:
        """Return the element with these r coefficients, x^0 first. Leading axes make a batch."""
        return Poly._wrap(self, from_bits(self._native, self._r, bits))

    def from_int(self, value: int) -> Poly:
        """Return the element whose coefficient of x^i is bit i of `value`.

        Examples:
            >>> Ring(11).from_int(0x213)
            Poly(11, support=[0, 1, 4, 9])
        """
        return Poly._wrap(self, from_int(self._r, value))

    def from_bytes(
        self, data: bytes | bytearray | memoryview | NDArray[np.uint8], bitorder: str = "little"
    ) -> Poly:
        """Return the element in ceil(r/8) bytes, of which the first holds x^0 to x^7.

        As in `np.packbits`, `bitorder` "little" puts x^0 in the lowest bit of its byte, as BIKE and
        HQC do, and "big" in the highest.

        A uint8 array with leading axes makes a batch. Unused bits must be zero.
        """
        return Poly._wrap(self, from_bytes(self._native, self._r, data, bitorder))

    def from_words(self, words: ArrayLike) -> Poly:
        """Return the element in ceil(r/64) uint64 words, lowest first: the inverse of `a.words`."""
        made = Poly._from_words(self, words)
        return Poly._wrap(self, from_words(self._r, words)) if made is None else made

    def from_circulant(self, matrix: Any, first: str = "row") -> Poly:
        """Return the element that is the first "row" or "column" of a dense or sparse circulant.

        A `matrix` made of r by r circulant blocks gives a batch. Every entry is checked.
        """
        return Poly._wrap(self, from_circulant(self._native, self._r, matrix, first))

    def factors(self) -> list[tuple[Poly, int]]:
        """Return each irreducible factor of x^r - 1 with its multiplicity, by rising `int(factor)`.

        Raises:
            ValueError: If r is above 2^18.

        Examples:
            >>> Ring(12).factors()
            [(Poly(12, support=[0, 1]), 4), (Poly(12, support=[0, 1, 2]), 4)]
        """
        return [(self.from_int(factor), times) for factor, times in factors(self._r, self._backend)]

    def idempotents(self) -> Poly:
        """Return the primitive idempotents as a batch, in the order of `factors()`.

        Each is 1 modulo its factor's power in x^r - 1, and 0 modulo the others. They add up to 1.

        Examples:
            >>> [e.format("algebraic") for e in Ring(3).idempotents()]
            ['x^2 + x + 1', 'x^2 + x']
        """
        return Poly._wrap(self, idempotents(self._r, self._backend, self._threads))

    def random(
        self,
        shape: int | Sequence[int] = (),
        *,
        weight: int | None = None,
        unit: bool = False,
        seed: int | np.random.Generator | None = None,
    ) -> Poly:
        """Return a uniformly random element, or a batch of this shape.

        Constant time up to weight 2048, except that `unit=True` reveals how many draws it dropped.

        Args:
            shape: The batch shape. A longer batch extends a shorter one with the same seed.
            weight: The exact number of ones.
            unit: Draw among the invertible elements alone.
            seed: A non-negative int gives the same elements on every machine and in every
                release. None draws from the operating system.

        Examples:
            >>> h0, h1 = Ring(12323).random(2, weight=71, seed=1)
            >>> h0.weight
            71
        """
        if weight is None and unit is False and type(shape) is tuple and not shape:
            return Poly._random(self, seed_bytes(seed))
        words = random_words(self._native, self._r, shape, weight, unit, seed, self._threads)
        return Poly._wrap(self, words)

    def parse(
        self,
        text: str,
        format: str | None = None,
        *,
        word_bits: int | None = None,
        addresses: range | None = None,
    ) -> Poly:
        """Return the element written in `text`.

        Args:
            text: One element. A second one raises; `parse_many` reads several.
            format: Needed unless the text is plainly a formula or a list of positions.

                - "algebraic": a formula.
                - "support": the positions of the ones.
                - "bits", "bits_descending": the coefficients, with x^0 first or last.
                - "int", "octal": a number whose bit i is x^i.
                - "bits_hex": a hexadecimal number with x^0 in the highest of its r bits.
                - "hex", "hex_msb": bytes, with x^0 in the lowest or highest bit of the first.
                - "ntl_hex": hexadecimal digits, lowest first.
                - "readmemh", "readmemb": a Verilog memory of words.
                - "readmemh_support", "readmemb_support": a Verilog memory of positions.
                - "shifts", "alist", "mtx": a matrix of circulants, which gives a batch.
            word_bits: The width of a Verilog memory, if its words are not padded to show it.
            addresses: The words of a memory to read, such as `range(0, 386)`.
        """
        from gf2ring._ring.text import parse

        words = parse(self._native, self._r, text, format, word_bits, addresses, many=False)
        return Poly._wrap(self, words)

    def parse_many(
        self,
        text: str,
        format: str | None = None,
        *,
        word_bits: int | None = None,
        addresses: range | None = None,
    ) -> Poly:
        """Return the batch in `text`: a list, an element on each line, a memory or a matrix.

        The arguments are those of `parse`. One element gives a batch of one.
        """
        from gf2ring._ring.text import parse

        words = parse(self._native, self._r, text, format, word_bits, addresses, many=True)
        return Poly._wrap(self, words)

    def load(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        word_bits: int | None = None,
        addresses: range | None = None,
    ) -> Poly:
        """Return the element in a text file, as `parse` reads it, or the batch in an npz file.

        `format` is "npz", which is detected, or one of "algebraic", "support", "bits",
        "bits_descending", "int", "octal", "bits_hex", "hex", "hex_msb", "ntl_hex", "readmemh",
        "readmemb", "readmemh_support", "readmemb_support", "shifts", "alist" and "mtx".
        For these and the other arguments, see `parse`.
        """
        from gf2ring._ring.text import load

        words = load(self._native, self._r, path, format, word_bits, addresses, many=False)
        return Poly._wrap(self, words)

    def load_many(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        word_bits: int | None = None,
        addresses: range | None = None,
    ) -> Poly:
        """Return the batch in a text file, as `parse_many` reads it, or in an npz file.

        The other arguments are those of `parse`.
        """
        from gf2ring._ring.text import load

        words = load(self._native, self._r, path, format, word_bits, addresses, many=True)
        return Poly._wrap(self, words)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ring):
            return NotImplemented
        return self._r == other._r and self._requested == other._requested

    def __hash__(self) -> int:
        return hash(self._r)

    def __repr__(self) -> str:
        backend, mul, ksquare = self._requested
        options = [
            ("backend", backend, None),
            ("mul", mul, "auto"),
            ("ksquare", ksquare, "auto"),
            ("threads", self._threads, 1),
        ]
        given = "".join(f", {name}={value!r}" for name, value, usual in options if value != usual)
        return f"Ring({self._r}{given})"

    def _repr_latex_(self) -> str:
        return rf"$\mathrm{{GF}}(2)[x]/(x^{{{self._r}}} - 1)$"

    def __copy__(self) -> Ring:
        return self

    def __deepcopy__(self, memo: object) -> Ring:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Ring, (self._r,), (_PICKLE_VERSION, *self._requested)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        pickle_version("Ring", state[0], _PICKLE_VERSION)
        backend, mul, ksquare = state[1:]
        self._configure(stored_backend(backend), mul, ksquare)


Poly._ring_class = Ring
