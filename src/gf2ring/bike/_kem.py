"""BIKE's key encapsulation mechanism."""

from __future__ import annotations

import functools
from typing import NamedTuple

from gf2ring._core import bike as _native
from gf2ring._core.kem import Kem
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.kem import BaseKEM, BaseSecretKey
from gf2ring._util.byte_rows import BytesLike, one_string

_SEED_BYTES = 32


class Ciphertext(NamedTuple):
    """A ciphertext, opened up."""

    c0: Poly
    """``e0 + e1 * h``."""
    c1: bytes
    """The message, masked by a hash of the error."""


Ciphertext.__module__ = "gf2ring.bike"


class SecretKey(BaseSecretKey):
    """A checked secret key, from `KEM.load_secret_key`. `bytes(key)` gives back what was loaded."""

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
    def sigma(self) -> bytes:
        """The 32 bytes that stand in for the message of a rejected ciphertext."""
        return self._bytes[-_SEED_BYTES:]

    def _block(self, index: int) -> Poly:
        kem = self._kem
        size = kem.sizes.public_key
        supports = 8 * kem.d if len(self._bytes) == kem.sizes.secret_key else 0
        return kem.ring.from_bytes(self._bytes[supports + index * size :][:size])


class KEM(BaseKEM[SecretKey]):
    """BIKE, with the bytes of liboqs and of the official known answers. Constant-time.

    Secret keys come out in the long layout of liboqs. The reference code's short layout,
    ``h0 || h1 || sigma``, is accepted wherever the long one is.

    Args:
        level: 1, 3 or 5.
        version: ``"5.1"``. It has no default, since mixing versions fails silently.
        backend: As for `Ring`.
        threads: The most threads that a ``_many`` call uses.

    Examples:
        >>> kem = KEM(1, version="5.1")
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
    _versions = ("5.1",)
    _key_class = SecretKey

    @staticmethod
    def _create(level: int, version: str, backend: str, /) -> Kem:
        return _native.kem(level, backend)

    @property
    def r(self) -> int:
        """The block size."""
        return _native.parameters(self.level)[0]

    @property
    def d(self) -> int:
        """The weight of h0 and of h1."""
        return _native.parameters(self.level)[1]

    @property
    def t(self) -> int:
        """The weight of the error."""
        return _native.parameters(self.level)[2]

    @functools.cached_property
    def ring(self) -> Ring:
        """The ring in which keys and ciphertexts open up."""
        return Ring(self.r, backend=self._requested_backend)

    def load_public_key(self, pk: BytesLike) -> Poly:
        """Return the element h = h1 / h0 that a public key encodes."""
        return self.ring.from_bytes(one_string("'pk'", pk, self._length_check("public_key")))

    def load_ciphertext(self, ct: BytesLike) -> Ciphertext:
        """Return the two parts of a ciphertext. Its syndrome is ``c0 * h0``."""
        data = one_string("'ct'", ct, self._length_check("ciphertext"))
        return Ciphertext(self.ring.from_bytes(data[:-_SEED_BYTES]), data[-_SEED_BYTES:])
