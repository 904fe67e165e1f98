"""HQC's key encapsulation mechanism."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

from gf2ring._core import hqc as _native
from gf2ring._core.kem import Kem
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.kem import BaseKEM, check_weights, element_bytes
from gf2ring._schemes.key_source import safe_size
from gf2ring._schemes.secret_key import BaseSecretKey
from gf2ring._schemes.variant import check_version, set_name
from gf2ring._util.byte_rows import BytesLike
from gf2ring.hqc._code import Code
from gf2ring.hqc._parameters import Parameters, resolve

_SEED_BYTES = 32
_OLDER_KEYS = {
    (field, size): f"level {level}, version '2023-04' or '2024-10', which reference.HQC has"
    for field, sizes in (("public_key", (2249, 4522, 7245)), ("secret_key", (2305, 4586, 7317)))
    for level, size in zip((1, 3, 5), sizes, strict=True)
} | {("secret_key", 2289): "level 1 of a version before '2023-04', which gf2ring does not have"}


class PublicKey(NamedTuple):
    """The parts of a public key, from `KEM.load_public_key`.

    Attributes:
        h: The uniform element that is expanded from the seed.
        s: The element ``x + h * y``.
        seed: The seed of h.
    """

    h: Poly
    s: Poly
    seed: bytes


class Ciphertext(NamedTuple):
    """The parts of a ciphertext, from `KEM.load_ciphertext`.

    Attributes:
        u: The element ``r1 + h * r2``.
        v: The codeword plus ``s * r2 + e``. Its coefficients from n1 * n2 up are zero.
        salt: The 16 bytes of salt.
    """

    u: Poly
    v: Poly
    salt: bytes


class SecretKey(BaseSecretKey):
    """A checked secret key, or a batch of them, from `KEM.load_secret_key`.

    `bytes(key)` gives the key back. Its repr shows no secret, and its pickle holds them all. In a
    batch, elements are batches of `Poly`, and byte strings are uint8 arrays with a row each.
    """

    _kem: KEM

    @property
    def public_key(self) -> Any:
        """The public key, as bytes."""
        return self._part(0, self._kem.sizes.public_key)

    @property
    def s(self) -> Poly:
        """The public element ``x + h * y``."""
        return self._element(0)

    @property
    def h(self) -> Poly:
        """The public element that is expanded from a seed."""
        return self._element(1)

    @property
    def x(self) -> Poly:
        """A secret element, of weight w."""
        return self._element(2)

    @property
    def y(self) -> Poly:
        """The secret element that decrypts, of weight w."""
        return self._element(3)

    @property
    def sigma(self) -> Any:
        """The bytes that implicit rejection hashes."""
        k = self._kem._parameters.k
        return self._part(self._parts.shape[-1] - k, k)

    def _element(self, index: int) -> Poly:
        size = self._kem.sizes.public_key - _SEED_BYTES
        return self._kem.ring.from_bytes(self._part(_SEED_BYTES + index * size, size))


class KEM(BaseKEM[SecretKey]):
    """HQC, at a level or at parameters of your own.

    Timing reveals which draws the key sampler discarded, and nothing else. `keygen` draws a seed
    of 32 bytes; `encaps` draws a message of k bytes, then 16 bytes of salt.

    Args:
        level: 1, 3 or 5. It supplies any of the six parameters that are left out. Nothing checks
            that parameters of your own are secure; `failure_rate` says how well they decode.
        version: "5.1", "5.0" or "2026-02". Both sides must use the same: with different ones,
            nothing raises and the secrets differ. At level 1, `failure_rate` gives 2^-117.4 for
            the weights of "5.1", and 2^-132.9 for those of the others.
        n: The ring's r: a prime modulo which 2 is primitive, at least ``n1 * n2``.
        w: The weight of x and y.
        wr: The weight of r1, r2 and e.
        k: The bytes in a message, as for `Code`.
        n1: The length of the outer code.
        n2: The length of the inner code.
        backend: One of `gf2ring.backends()`, or None for the default.
        threads: The most threads that a `_many` call uses.

    Examples:
        >>> kem = KEM(1, version="5.0")
        >>> pk, sk = kem.keygen()
        >>> ct, ss = kem.encaps(pk)
        >>> kem.decaps(sk, ct) == ss
        True
    """

    _scheme = "HQC"
    _versions = _native.versions()
    _key_class = SecretKey
    _other_lengths = _OLDER_KEYS

    def __init__(
        self,
        level: int | None = None,
        version: str | None = None,
        *,
        n: int | None = None,
        w: int | None = None,
        wr: int | None = None,
        k: int | None = None,
        n1: int | None = None,
        n2: int | None = None,
        backend: str | None = None,
        threads: int = 1,
    ) -> None:
        advice = ". If the choice is yours, take '5.0'"
        version = check_version(version, self._versions, advice)
        level, self._parameters = resolve(level, version, n=n, w=w, wr=wr, k=k, n1=n1, n2=n2)
        own = self._parameters._asdict()
        super().__init__(level, own, set_name(level, **own), version, backend)
        self._start(_create(self._parameters, version, self.backend), threads)

    @functools.cached_property
    def ring(self) -> Ring:
        """The ring of keys and ciphertexts. Its `r` is HQC's n."""
        return Ring(self._parameters.n, backend=self._requested_backend)

    @functools.cached_property
    def code(self) -> Code:
        """The error-correcting code."""
        sizes = {name: self._own.get(name) for name in ("k", "n1", "n2")}
        return Code(self.level, version=self.version, **sizes, backend=self._requested_backend)

    @property
    def w(self) -> int:
        """The weight of the secret elements x and y."""
        return self._parameters.w

    @property
    def wr(self) -> int:
        """The weight of the elements r1, r2 and e, which encryption draws."""
        return self._parameters.wr

    def load_public_key(self, pk: BytesLike) -> PublicKey:
        """Return the `(h, s, seed)` of a public key.

        Raises:
            ValueError: If the key has the wrong length, or a padding bit set.
        """
        data = self._bytes("pk", pk, "public_key")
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
        data = self._bytes("ct", ct, "ciphertext")
        size = (self.ring.r + 7) // 8
        end = size + self.code._word_bytes
        if data[size - 1] >> self.ring.r % 8:
            raise ValueError(
                f"the ciphertext has a padding bit set, in byte {size - 1}, so it holds no ring "
                "element; decaps takes it, and gives the rejection secret"
            )
        u, v = data[:size], data[size:end].ljust(size, b"\0")
        return Ciphertext(self.ring.from_bytes(u), self.ring.from_bytes(v), data[end:])

    def _unload(self, field: str, value: Any) -> Any:
        n = self._parameters.n
        if field == "public_key" and isinstance(value, PublicKey):
            data = value.seed + element_bytes("s", value.s, n)
            self._length_check(field)("the public key", len(data))
            if element_bytes("h", value.h, n) != _native.expand_public_key(self._native, data):
                raise ValueError(
                    f"the public key's h is not what its seed gives in {self._title}: it was "
                    "changed, or loaded by another version"
                )
            return data
        if field == "ciphertext" and isinstance(value, Ciphertext):
            v = element_bytes("v", value.v, n)[: self.code._word_bytes]
            return element_bytes("u", value.u, n) + v + value.salt
        return value


@functools.lru_cache(maxsize=64)
def _create(sizes: Parameters, version: str, backend: str) -> Kem:
    safe_size("n", sizes.n)
    check_weights(w=sizes.w, wr=sizes.wr)
    return _native.create(*sizes, version, backend)
