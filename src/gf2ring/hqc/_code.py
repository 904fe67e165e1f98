"""HQC's error-correcting code."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gf2ring._core import hqc as _native
from gf2ring._ring.poly import Poly
from gf2ring._schemes.kem import shared_native
from gf2ring._schemes.variant import Variant
from gf2ring._util.byte_rows import Batch, BytesLike, Rows, is_single, many_strings, one_string
from gf2ring._util.checks import integer

_MAX_N1 = 255
_WORD_BITS = 128
_MAX_N2 = 255 * _WORD_BITS


class _Parameters(NamedTuple):
    n: int
    w: int
    wr: int
    k: int
    n1: int
    n2: int
    delta: int


class Code(Variant):
    """HQC's concatenated code, from `k` bytes to `n1 * n2` bits. Constant time.

    A Reed-Solomon code over GF(256) makes `n1` symbols of the message. Each becomes a block of
    `n2` bits: copies of a 128-bit word of the Reed-Muller code RM(1, 7). Bit i of a codeword is
    bit i % 8 of byte i // 8.

    Args:
        level: 1, 3 or 5. Or leave it out, and give `k`, `n1` and `n2`.
        version: As for `KEM`. It fixes the field and the order of the bits.
        k: The bytes in a message, from 1 to `n1`. With ``k == n1`` only the inner code is left.
        n1: The symbols in a Reed-Solomon codeword, up to 255.
        n2: The bits in a block: a multiple of 128, up to 32640.
        backend: As for `Ring`.

    Examples:
        >>> code = Code(1, version="5.1")
        >>> word = bytearray(code.encode(b"sixteen bytes..."))
        >>> word[:700] = bytes(700)
        >>> code.decode(word)
        b'sixteen bytes...'
        >>> Code(version="5.1", k=4, n1=10, n2=256).delta
        3
    """

    _scheme = "HQC"
    _versions = _native.versions()

    def __init__(
        self,
        level: int | None = None,
        *,
        version: str,
        k: int | None = None,
        n1: int | None = None,
        n2: int | None = None,
        backend: str | None = None,
    ) -> None:
        if [size is None for size in (k, n1, n2)] != [level is not None] * 3:
            raise TypeError("give either a level, or all of 'k', 'n1' and 'n2'")
        super().__init__(1 if level is None else level, version=version, backend=backend)
        self._has_level = level is not None
        if self._has_level:
            kem = shared_native(_native.create, self._level, self.version, self.backend)
            self._parameters = _Parameters(*_native.parameters(kem))
            k, n1, n2 = self._parameters.k, self._parameters.n1, self._parameters.n2
        self._n1 = integer("n1", n1, 1, _MAX_N1)
        self._k = integer("k", k, 1, self._n1)
        self._n2 = integer("n2", n2, _WORD_BITS, _MAX_N2)
        copies, rest = divmod(self._n2, _WORD_BITS)
        if rest:
            raise ValueError(
                f"'n2' must be a multiple of {_WORD_BITS}, the length of a Reed-Muller word, "
                f"but is {self._n2}"
            )
        self._native = _native.Code(self._k, self._n1, copies, self.version, self.backend)
        self._word_bytes = self._n1 * self._n2 // 8

    @property
    def level(self) -> int | None:  # type: ignore[override]
        """The security level, or None for a code that was given by its sizes."""
        return self._level if self._has_level else None

    @property
    def k(self) -> int:
        """The bytes in a message."""
        return self._k

    @property
    def n1(self) -> int:
        """The symbols in a Reed-Solomon codeword, and so the blocks in a codeword."""
        return self._n1

    @property
    def n2(self) -> int:
        """The bits in a block."""
        return self._n2

    @property
    def delta(self) -> int:
        """The most wrongly decoded blocks that the Reed-Solomon code corrects."""
        return (self._n1 - self._k) // 2

    def encode(self, message: BytesLike | Batch) -> Any:
        """Return the codeword of a message, as bytes.

        A list of messages, or a uint8 array with a row for each, gives such an array.
        """
        return self._apply(self._native.encode, "'message'", message, self.k)

    def decode(self, word: BytesLike | Batch | Poly) -> Any:
        """Return the message of a noisy codeword, as bytes; or of a batch, as an array.

        Each block becomes its nearest symbol; of several, that with the least low seven bits.
        **With more than `delta` wrong symbols the result is some other message, and nothing
        raises**: decapsulation must not reveal a failure. To detect one, encode the result and
        compare.

        Args:
            word: `n1 * n2 / 8` bytes, or an element of HQC's ring, whose last few coefficients
                are ignored. Or a batch of either, with one axis. Without a level, any ring will do
                that is long enough.
        """
        if isinstance(word, Poly):
            if not self._has_level and word.r < self._n1 * self._n2:
                raise ValueError(
                    f"'word' has r={word.r}, but {self._title} has {self._n1 * self._n2} bits"
                )
            if self._has_level and word.r != self._parameters.n:
                raise ValueError(
                    f"'word' has r={word.r}, but {self._title} has r={self._parameters.n}"
                )
            word = np.ascontiguousarray(word.words).view(np.uint8)[..., : self._word_bytes]
        return self._apply(self._native.decode, "'word'", word, self._word_bytes)

    @property
    def _title(self) -> str:
        if self._has_level:
            return super()._title
        return (
            f"HQC's code with k={self._k}, n1={self._n1}, n2={self._n2}, version {self.version!r}"
        )

    def _options(self) -> dict[str, Any]:
        sizes = {} if self._has_level else {"k": self._k, "n1": self._n1, "n2": self._n2}
        return super()._options() | sizes

    def __repr__(self) -> str:
        if self._has_level:
            return super().__repr__()
        return (
            f"hqc.Code({', '.join(f'{name}={value!r}' for name, value in self._options().items())})"
        )

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"level": self.level}

    def _apply(
        self, kernel: Callable[[Rows], Rows], name: str, value: BytesLike | Batch, size: int
    ) -> bytes | Rows:
        def check(what: str, length: int) -> None:
            if length != size:
                raise ValueError(
                    f"{what} has {length} bytes; expected {size} bytes for {self._title}"
                )

        if is_single(value):
            row = np.frombuffer(one_string(name, value, check), np.uint8)
            return kernel(row[None]).tobytes()
        return kernel(many_strings(name, value, check, size))
