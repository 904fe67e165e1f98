"""HQC's error-correcting code."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gf2ring._core import hqc as _native
from gf2ring._core.kem import Kem
from gf2ring._ring.poly import Poly
from gf2ring._schemes.kem import shared_native
from gf2ring._schemes.variant import Variant
from gf2ring._util.byte_rows import Batch, BytesLike, Rows, is_single, many_strings, one_string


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

    Examples:
        >>> code = Code(1, version="5.1")
        >>> word = bytearray(code.encode(b"sixteen bytes..."))
        >>> word[:700] = bytes(700)
        >>> code.decode(word)
        b'sixteen bytes...'
    """

    _scheme = "HQC"
    _versions = _native.versions()

    def __init__(self, level: int, *, version: str, backend: str | None = None) -> None:
        super().__init__(level, version=version, backend=backend)
        self._native = shared_native(_native.create, self.level, self.version, self.backend)
        self._parameters = _Parameters(*_native.parameters(self._native))
        self._word_bytes = self.n1 * self.n2 // 8

    @property
    def k(self) -> int:
        """The bytes in a message."""
        return self._parameters.k

    @property
    def n1(self) -> int:
        """The symbols in a Reed-Solomon codeword, and so the blocks in a codeword."""
        return self._parameters.n1

    @property
    def n2(self) -> int:
        """The bits in a block."""
        return self._parameters.n2

    @property
    def delta(self) -> int:
        """The most wrongly decoded blocks that the Reed-Solomon code corrects."""
        return self._parameters.delta

    def encode(self, message: BytesLike | Batch) -> Any:
        """Return the codeword of a message, as bytes.

        A list of messages, or a uint8 array with a row for each, gives such an array.
        """
        return self._apply(_native.encode, "'message'", message, self.k)

    def decode(self, word: BytesLike | Batch | Poly) -> Any:
        """Return the message of a noisy codeword, as bytes; or of a batch, as an array.

        Each block becomes its nearest symbol; of several, that with the least low seven bits.
        **With more than `delta` wrong symbols the result is some other message, and nothing
        raises**: decapsulation must not reveal a failure. To detect one, encode the result and
        compare.

        Args:
            word: `n1 * n2 / 8` bytes, or an element of HQC's ring, whose last few coefficients
                are ignored. Or a batch of either, with one axis.
        """
        if isinstance(word, Poly):
            if word.r != self._parameters.n:
                raise ValueError(
                    f"'word' has r={word.r}, but {self._title} has r={self._parameters.n}"
                )
            word = np.ascontiguousarray(word.words).view(np.uint8)[..., : self._word_bytes]
        return self._apply(_native.decode, "'word'", word, self._word_bytes)

    def _apply(
        self, kernel: Callable[[Kem, Rows], Rows], name: str, value: BytesLike | Batch, size: int
    ) -> bytes | Rows:
        def check(what: str, length: int) -> None:
            if length != size:
                raise ValueError(
                    f"{what} has {length} bytes; expected {size} bytes for {self._title}"
                )

        if is_single(value):
            row = np.frombuffer(one_string(name, value, check), np.uint8)
            return kernel(self._native, row[None]).tobytes()
        return kernel(self._native, many_strings(name, value, check, size))
