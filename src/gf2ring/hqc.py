"""The HQC key encapsulation mechanism, in three versions, and its error-correcting code.

The versions have public keys and ciphertexts of the same sizes, yet do not work together:

| `version` | Who else computes it |
|---|---|
| `"5.1"` | the HQC team's release 5.1.0 |
| `"5.0"` | `pqcrypto` 1.0.0 |
| `"2026-02"` | liboqs |
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._byte_rows import Batch, BytesLike, Rows, is_single, many_strings, one_string
from ._core import hqc as _native
from ._core.kem import Kem
from ._kem import BaseKEM, BaseSecretKey, shared_native
from ._poly import Poly
from ._ring import Ring
from ._variant import Variant

__all__ = ["KEM", "Ciphertext", "Code", "PublicKey", "SecretKey"]


class _Parameters(NamedTuple):
    n: int
    w: int
    wr: int
    k: int
    n1: int
    n2: int
    delta: int


class PublicKey(NamedTuple):
    """A public key, opened up: ``s = x + h * y``, with `h` expanded from `seed`."""

    h: Poly
    s: Poly
    seed: bytes


class Ciphertext(NamedTuple):
    """A ciphertext, opened up. `v` is truncated: its coefficients from n1 * n2 up are zero."""

    u: Poly
    v: Poly
    salt: bytes


class SecretKey(BaseSecretKey):
    """A secret key, checked and prepared for `decaps`, from `KEM.load_secret_key`.

    `bytes(key)` gives the key back. Its repr shows no secret, and its pickle holds them all.

    Attributes:
        x, y: The secret elements, of weight w.
        h, s: The public elements, with ``s == x + h * y``.
        sigma: The bytes that implicit rejection hashes.
        public_key: The public key, as bytes.
    """

    def __init__(self, kem: "KEM", sk: BytesLike) -> None:
        super().__init__(kem, sk)
        seed, h, s, x, y, sigma = _native.key_parts(self._prepared)
        self.h, self.s, self.x, self.y = map(kem.ring.from_bytes, (h, s, x, y))
        self.sigma = sigma
        self.public_key = seed + s
        if self.x.weight != kem.w:
            raise ValueError(
                f"the fields of this secret key disagree for {kem._title}: it is damaged, or of "
                "another version ('5.0' and '2026-02' have keys of the same length)"
            )


class KEM(BaseKEM[SecretKey]):
    """HQC at one level and version.

    Timing reveals which draws the key sampler discarded, and nothing else. `keygen` draws a seed
    of 32 bytes; `encaps` draws a message of 16, 24 or 32 bytes, then 16 bytes of salt.

    Args:
        level: 1, 3 or 5.
        version: "5.1", "5.0" or "2026-02". Both sides must use the same: with different ones,
            nothing raises and the secrets differ.
        backend: One of `gf2ring.backends()`, or None for the default.
        threads: The most threads that a `_many` call uses.

    Examples:
        >>> kem = KEM(1, version="5.1")
        >>> pk, sk = kem.keygen()
        >>> ct, ss = kem.encaps(pk)
        >>> kem.decaps(sk, ct) == ss
        True
    """

    _scheme = "HQC"
    _versions = _native.versions()
    _key_class = SecretKey

    @staticmethod
    def _create(level: int, version: str, backend: str) -> Kem:
        return _native.create(level, version, backend)

    @functools.cached_property
    def ring(self) -> Ring:
        """The ring of keys and ciphertexts. Its `r` is HQC's n."""
        return Ring(self.code._parameters.n, backend=self._requested_backend)

    @functools.cached_property
    def code(self) -> "Code":
        """The error-correcting code."""
        return Code(self.level, version=self.version, backend=self._requested_backend)

    @property
    def w(self) -> int:
        """The weight of the secret elements x and y."""
        return self.code._parameters.w

    @property
    def wr(self) -> int:
        """The weight of the elements r1, r2 and e, which encryption draws."""
        return self.code._parameters.wr

    def load_public_key(self, pk: BytesLike) -> PublicKey:
        """Return the `(h, s, seed)` of a public key.

        Raises:
            ValueError: If the key has the wrong length, or a padding bit set.
        """
        data = one_string("'pk'", pk, self._length_check("public_key"))
        h = _native.expand_public_key(self._native, data)
        seed, s = data[: -len(h)], data[-len(h) :]
        return PublicKey(self.ring.from_bytes(h), self.ring.from_bytes(s), seed)

    def load_ciphertext(self, ct: BytesLike) -> Ciphertext:
        """Return the `(u, v, salt)` of a ciphertext.

        Raises:
            ValueError: If it has the wrong length, or a padding bit set, which no `Poly` can hold.

        Examples:
            >>> kem = KEM(1, version="5.1")
            >>> pk, sk = kem.keygen()
            >>> message, salt = b"sixteen bytes...", bytes(16)
            >>> u, v, _ = kem.load_ciphertext(kem.encaps(pk, message + salt).ciphertext)
            >>> kem.code.decode(v + u * kem.load_secret_key(sk).y)
            b'sixteen bytes...'
        """
        data = one_string("'ct'", ct, self._length_check("ciphertext"))
        size = (self.ring.r + 7) // 8
        end = size + self.code._word_bytes
        if data[size - 1] >> self.ring.r % 8:
            raise ValueError(
                f"the ciphertext has a padding bit set, in byte {size - 1}, so it holds no ring "
                "element; decaps takes it, and gives the rejection secret"
            )
        u, v = data[:size], data[size:end].ljust(size, b"\0")
        return Ciphertext(self.ring.from_bytes(u), self.ring.from_bytes(v), data[end:])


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

    _scheme = KEM._scheme
    _versions = KEM._versions

    def __init__(self, level: int, *, version: str, backend: str | None = None) -> None:
        super().__init__(level, version=version, backend=backend)
        self._native = shared_native(KEM._create, self.level, self.version, self.backend)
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
