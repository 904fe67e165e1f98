"""HQC's error-correcting code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from gf2ring._core import hqc as _native
from gf2ring._ring.poly import Poly
from gf2ring._schemes.variant import Variant, check_level, check_version, set_name
from gf2ring._util.byte_rows import Batch, BytesLike, Rows, is_single, many_strings, one_string
from gf2ring.hqc._parameters import code_sizes, published


class Code(Variant):
    """HQC's concatenated code, from `k` bytes to `n1 * n2` bits. Constant time.

    A Reed-Solomon code over GF(256) makes `n1` symbols of the message. Each becomes a block of
    `n2` bits: copies of a 128-bit word of the Reed-Muller code RM(1, 7). Bit i of a codeword is
    bit i % 8 of byte i // 8.

    Args:
        level: 1, 3 or 5. Or leave it out, and give `k`, `n1` and `n2`.
        version: "5.1", "5.0" or "2026-02". It fixes the field and the order of the bits.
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
        version: str | None = None,
        *,
        k: int | None = None,
        n1: int | None = None,
        n2: int | None = None,
        backend: str | None = None,
    ) -> None:
        if [size is None for size in (k, n1, n2)] != [level is not None] * 3:
            raise TypeError("give either a level, or all of 'k', 'n1' and 'n2'")
        version = check_version(version, self._versions)
        self._n = None  # of the level's ring
        if level is not None:
            level = check_level(level)
            self._n, _, _, k, n1, n2 = published(level, version)
        self._k, self._n1, self._n2 = code_sizes(k, n1, n2)
        own = {"k": self._k, "n1": self._n1, "n2": self._n2}
        super().__init__(
            level, own, "code " * (not level) + set_name(level, **own), version, backend
        )
        self._native = _native.Code(self._k, self._n1, self._n2, version, self.backend)
        self._word_bytes = self._n1 * self._n2 // 8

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

        Each block becomes its nearest symbol. A tie goes to the smallest low seven bits.
        With more than `delta` wrong symbols, **the result is some other message, and no error is
        raised**: decapsulation must not reveal a failure. To detect one, encode the result and
        compare.

        Args:
            word: `n1 * n2 / 8` bytes, or an element of HQC's ring, whose last few coefficients
                are ignored. Or a batch of either, with one axis. Without a level, any ring will do
                that is long enough.
        """
        if isinstance(word, Poly):
            if not self._n and word.r < self._n1 * self._n2:
                raise ValueError(
                    f"'word' has r={word.r}, but {self._title} has {self._n1 * self._n2} bits"
                )
            if self._n and word.r != self._n:
                raise ValueError(f"'word' has r={word.r}, but {self._title} has r={self._n}")
            word = np.ascontiguousarray(word.words).view(np.uint8)[..., : self._word_bytes]
        return self._apply(self._native.decode, "'word'", word, self._word_bytes)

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
