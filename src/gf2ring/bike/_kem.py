"""BIKE's key encapsulation mechanism."""

from __future__ import annotations

import functools
from typing import NamedTuple

from gf2ring._core import bike as _native
from gf2ring._core import bike_kem
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.kem import BaseKEM, BaseSecretKey
from gf2ring._util.byte_rows import BytesLike, one_string
from gf2ring._util.checks import choice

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
        return bike_kem.key_parts(self._prepared)[2]

    def to_bytes(self, layout: str) -> bytes:
        """Return the key in a layout, whichever it was loaded from.

        Args:
            layout: ``"long"``, that of liboqs, or ``"short"``, that of the reference code and of
                NIST's known answers. A short key does not record the order in which its
                positions were drawn, so a long key made from one lists them in rising order.

        Examples:
            >>> kem = KEM(1, version="5.1")
            >>> key = kem.load_secret_key(kem.keygen().secret_key)
            >>> len(key.to_bytes("long")), len(key.to_bytes("short"))
            (5223, 3114)
        """
        is_long = choice("layout", layout, ("long", "short")) == "long"
        return bike_kem.key_bytes(self._prepared, is_long)

    def _block(self, index: int) -> Poly:
        return self._kem.ring.from_bytes(bike_kem.key_parts(self._prepared)[index])


class KEM(BaseKEM[SecretKey]):
    """BIKE, with the bytes of liboqs and of the official known answers. Constant-time.

    Secret keys come out in the long layout of liboqs. The reference code's short layout,
    ``h0 || h1 || sigma``, is accepted wherever the long one is, and `SecretKey.to_bytes`
    writes either.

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
    _versions = bike_kem.versions()
    _key_class = SecretKey
    _create = staticmethod(bike_kem.create)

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
