"""BIKE's key encapsulation mechanism."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np

from gf2ring._core import bike as _native
from gf2ring._core.kem import Kem
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.kem import BaseKEM, check_weights, element_bytes
from gf2ring._schemes.key_source import safe_size
from gf2ring._schemes.secret_key import BaseSecretKey
from gf2ring._schemes.variant import check_version
from gf2ring._util.byte_rows import BytesLike
from gf2ring._util.checks import choice
from gf2ring.bike._parameters import AnyDecoder, resolve

_SEED_BYTES = 32


class Ciphertext(NamedTuple):
    """The parts of a ciphertext, from `KEM.load_ciphertext`.

    Attributes:
        c0: The element ``e0 + e1 * h``.
        c1: The message, masked by a hash of the error.
    """

    c0: Poly
    c1: bytes


Ciphertext.__module__ = "gf2ring.bike"


class SecretKey(BaseSecretKey):
    """A checked secret key, or a batch of them, from `KEM.load_secret_key`.

    `bytes(key)` gives back what was loaded. In a batch, elements are batches of `Poly`, and byte
    strings are uint8 arrays with a row for each key.
    """

    __module__ = "gf2ring.bike"
    _kem: KEM

    @property
    def h0(self) -> Poly:
        """The first block, of weight d."""
        return self._block(0)

    @property
    def h1(self) -> Poly:
        """The second block. The public key is ``h1 / h0``."""
        return self._block(1)

    @property
    def sigma(self) -> Any:
        """The 32 bytes that stand in for the message of a rejected ciphertext."""
        return self._part(2 * self._kem.sizes.public_key, _SEED_BYTES)

    def to_bytes(self, layout: str) -> Any:
        """Return the key in a layout, whichever it was loaded from.

        Args:
            layout: ``"long"``, that of liboqs, or ``"short"``, that of the reference code and of
                NIST's known answers. A short key does not record the order in which its
                positions were drawn, so a long key made from one lists them in rising order.
                Version 5.2 has only the short layout.

        Examples:
            >>> kem = KEM(1, version="5.1")
            >>> key = kem.load_secret_key(kem.keygen().secret_key)
            >>> len(key.to_bytes("long")), len(key.to_bytes("short"))
            (5223, 3114)
        """
        is_short = choice("layout", layout, ("long", "short")) == "short"
        if not is_short and self._kem.version != "5.1":
            raise ValueError(f"version {self._kem.version!r} has only the 'short' layout")
        if not self.shape:
            return _native.key_bytes(self._prepared, is_short)
        rows = bytearray().join(self[i].to_bytes(layout) for i in range(len(self)))
        size = self._kem.sizes.secret_key
        if is_short and self._kem.version == "5.1":
            size = 2 * self._kem.sizes.public_key + _SEED_BYTES
        return np.frombuffer(rows, np.uint8).reshape(len(self), size)

    def _block(self, index: int) -> Poly:
        size = self._kem.sizes.public_key
        return self._kem.ring.from_bytes(self._part(index * size, size))


class KEM(BaseKEM[SecretKey]):
    """BIKE, at a level or at parameters of your own. Constant-time.

    Args:
        level: 1, 3 or 5.
        version: ``"5.2"``, the team's current one, whose decoder fails far less often; or
            ``"5.1"``, which has the bytes of liboqs and of the official known answers. It has no
            default, since mixing versions fails silently. Version 5.1 writes secret keys in the
            long layout of liboqs, and also reads the short one, ``h0 || h1 || sigma``.
        decoder: In place of a level, a constant-time `Decoder` of two blocks, which gives r, d and
            t. r must be a prime modulo which 2 is primitive, and d odd. Nothing checks that the
            parameters are secure, or that they decode well.
        backend: One of `gf2ring.backends()`, or None for the default. The decoder's own backend
            plays no part.
        threads: The most threads that a ``_many`` call uses.

    Examples:
        >>> kem = KEM(1, version="5.2")
        >>> pk, sk = kem.keygen()
        >>> ct, ss = kem.encaps(pk)
        >>> kem.decaps(sk, ct) == ss
        True
        >>> key = kem.load_secret_key(sk)
        >>> key.h1 / key.h0 == kem.load_public_key(pk)
        True
    """

    __module__ = "gf2ring.bike"
    _scheme = "BIKE"
    _versions = _native.versions()
    _key_class = SecretKey

    def __init__(
        self,
        level: int | None = None,
        version: str | None = None,
        *,
        decoder: AnyDecoder | None = None,
        backend: str | None = None,
        threads: int = 1,
    ) -> None:
        version = check_version(version, self._versions)
        level, self._decoder, name = resolve(level, version, decoder)
        if not self._decoder.constant_time:
            raise ValueError(
                "the decoder is not constant-time, so its timing would give away the key. Take "
                "algorithm='bike_flip' with threshold=Threshold.fitted(r, d, t) and a 'delta', or "
                "run this decoder in reference.BIKE"
            )
        super().__init__(level, {"decoder": decoder}, name, version, backend)
        self._start(_create(self._decoder, version, self.backend), threads)

    @property
    def decoder(self) -> AnyDecoder:
        """The decoder that decapsulation runs."""
        return self._decoder

    @property
    def r(self) -> int:
        """The block size."""
        return self._decoder.r

    @property
    def d(self) -> int:
        """The weight of h0 and of h1."""
        return self._decoder.d

    @property
    def t(self) -> int:
        """The weight of the error."""
        return self._decoder.t

    @functools.cached_property
    def ring(self) -> Ring:
        """The ring of the elements in keys and ciphertexts."""
        return Ring(self.r, backend=self._requested_backend)

    def load_public_key(self, pk: BytesLike) -> Poly:
        """Return the element h = h1 / h0 that a public key encodes."""
        return self.ring.from_bytes(self._bytes("pk", pk, "public_key"))

    def load_ciphertext(self, ct: BytesLike) -> Ciphertext:
        """Return the two parts of a ciphertext. Its syndrome is ``c0 * h0``."""
        data = self._bytes("ct", ct, "ciphertext")
        return Ciphertext(self.ring.from_bytes(data[:-_SEED_BYTES]), data[-_SEED_BYTES:])

    def _unload(self, field: str, value: Any) -> Any:
        if field == "public_key" and isinstance(value, Poly):
            return self.ring(value).to_bytes()
        if field == "ciphertext" and isinstance(value, Ciphertext):
            return element_bytes("c0", value.c0, self.r) + value.c1
        return value


@functools.lru_cache(maxsize=64)
def _create(decoder: AnyDecoder, version: str, backend: str) -> Kem:
    safe_size("r", decoder.r)
    check_weights(d=decoder.d, t=decoder.t)
    return _native.create(decoder._native, version, backend)
