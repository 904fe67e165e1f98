"""HQC's key encapsulation mechanism."""

import functools
from typing import NamedTuple

from gf2ring._core import hqc as _native
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.kem import BaseKEM, BaseSecretKey
from gf2ring._util.byte_rows import BytesLike, one_string
from gf2ring.hqc._code import Code

_OLDER_KEYS = {
    (field, size): f"level {level}, version '2023-04' or '2024-10', which reference.HQC has"
    for field, sizes in (("public_key", (2249, 4522, 7245)), ("secret_key", (2305, 4586, 7317)))
    for level, size in zip((1, 3, 5), sizes, strict=True)
} | {("secret_key", 2289): "level 1 of a version before '2023-04', which gf2ring does not have"}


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
    _older_keys = _OLDER_KEYS
    _create = staticmethod(_native.create)

    @functools.cached_property
    def ring(self) -> Ring:
        """The ring of keys and ciphertexts. Its `r` is HQC's n."""
        return Ring(self.code._parameters.n, backend=self._requested_backend)

    @functools.cached_property
    def code(self) -> Code:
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
