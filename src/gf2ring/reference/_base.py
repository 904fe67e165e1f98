"""What the reference schemes share: their interface, its checks, and streams of bytes."""

from __future__ import annotations

import functools
import hashlib
import os
from collections.abc import Callable
from typing import Any, ClassVar, Literal, TypeAlias, overload

from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.lengths import Lengths
from gf2ring._schemes.variant import LEVELS
from gf2ring._util.byte_rows import BytesLike, one_string
from gf2ring._util.extras import require
from gf2ring.kem import Encapsulation, KeyPair, Sizes

# Named values in the order of their computation: each a Poly, bytes, an int or an array of ints.
Values: TypeAlias = dict[str, Any]


class Scheme(Lengths):
    """A KEM in plain Python. A subclass computes the named values of the three operations."""

    _scheme: ClassVar[str]
    _versions: ClassVar[tuple[str, ...]]
    _arguments: dict[str, Any]  # that make this object again

    version: str
    """The version of the scheme."""
    ring: Ring
    """The ring of its elements."""
    sizes: Sizes
    """The lengths of keys, ciphertexts, shared secrets and randomness, in bytes."""

    def _keygen(self, randomness: bytes, trace: bool) -> Values:
        raise NotImplementedError

    def _encaps(self, pk: bytes, randomness: bytes) -> Values:
        raise NotImplementedError

    def _decaps(self, sk: bytes, ct: bytes, trace: bool) -> Values:
        raise NotImplementedError

    @overload
    def keygen(
        self, randomness: BytesLike | None = None, *, trace: Literal[False] = False
    ) -> KeyPair: ...
    @overload
    def keygen(self, randomness: BytesLike | None = None, *, trace: Literal[True]) -> Values: ...
    def keygen(
        self, randomness: BytesLike | None = None, *, trace: bool = False
    ) -> KeyPair | Values:
        """Return a new `(public_key, secret_key)`.

        Args:
            randomness: The `sizes.keygen_randomness` bytes that would otherwise come from the
                operating system, in the order in which the scheme draws them.
            trace: Return a dict of every named value instead, which ends with "pk" and "sk".
        """
        values = self._keygen(self._random(randomness, "keygen_randomness"), trace)
        return values if trace else KeyPair(values["pk"], values["sk"])

    @overload
    def encaps(
        self, pk: BytesLike, randomness: BytesLike | None = None, *, trace: Literal[False] = False
    ) -> Encapsulation: ...
    @overload
    def encaps(
        self, pk: BytesLike, randomness: BytesLike | None = None, *, trace: Literal[True]
    ) -> Values: ...
    def encaps(
        self, pk: BytesLike, randomness: BytesLike | None = None, *, trace: bool = False
    ) -> Encapsulation | Values:
        """Return a new `(ciphertext, shared_secret)` for the owner of the public key `pk`.

        Args:
            pk: The public key.
            randomness: The `sizes.encaps_randomness` bytes, as for `keygen`.
            trace: Return a dict of every named value instead, which ends with "ct" and "ss".

        Raises:
            ValueError: If the key has the wrong length, or a padding bit set.
        """
        key = self._bytes("pk", pk, "public_key")
        values = self._encaps(key, self._random(randomness, "encaps_randomness"))
        return values if trace else Encapsulation(values["ct"], values["ss"])

    @overload
    def decaps(self, sk: BytesLike, ct: BytesLike, *, trace: Literal[False] = False) -> bytes: ...
    @overload
    def decaps(self, sk: BytesLike, ct: BytesLike, *, trace: Literal[True]) -> Values: ...
    def decaps(self, sk: BytesLike, ct: BytesLike, *, trace: bool = False) -> bytes | Values:
        """Return the shared secret of `ct`, or the rejection secret if it is well-formed but wrong.

        Args:
            sk: The secret key.
            ct: The ciphertext.
            trace: Return a dict of every named value instead, which ends with "accepted" and "ss".
        """
        text = self._bytes("ct", ct, "ciphertext")
        values = self._decaps(self._bytes("sk", sk, "secret_key"), text, trace)
        return values if trace else bytes(values["ss"])

    def _random(self, randomness: BytesLike | None, field: str) -> bytes:
        if randomness is None:
            return os.urandom(getattr(self.sizes, field))
        return self._bytes("randomness", randomness, field)

    def _bytes(self, name: str, value: BytesLike, field: str) -> bytes:
        return one_string(f"'{name}'", value, self._length_check(field))

    def _element(self, data: bytes, owner: str) -> Poly:
        """Return the element in little-endian bytes, which belong to `owner`."""
        if int.from_bytes(data, "little") >> self.ring.r:
            raise ValueError(
                f"{owner} has a padding bit set: with r={self.ring.r}, the top "
                f"{8 * len(data) - self.ring.r} bits of an element must be zero"
            )
        return self.ring.from_bytes(data[: (self.ring.r + 7) // 8])

    def _relatives(self) -> list[Scheme]:
        make: Any = type(self)
        sets = [self._arguments] + [{"level": level} for level in LEVELS]
        return [make(**own | {"version": version}) for own in sets for version in self._versions]

    @property
    def _title(self) -> str:
        return f"{self._scheme} {self._name}, version {self.version!r}"

    def __repr__(self) -> str:
        listed = ", ".join(
            repr(value) if name in ("level", "preset") else f"{name}={value!r}"
            for name, value in self._arguments.items()
        )
        return f"<reference.{type(self).__name__}({listed}): not constant-time>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Scheme) or type(other) is not type(self):
            return NotImplemented
        return self._arguments == other._arguments

    def __hash__(self) -> int:
        return hash(self._title)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._arguments), ()


class Stream:
    """Consecutive reads from an endless string, of which `start(n)` gives the first n bytes."""

    def __init__(self, start: Callable[[int], bytes], alignment: int = 1) -> None:
        self._start, self._alignment = start, alignment
        self._data, self._used = b"", 0

    def read(self, n: int) -> bytes:
        """Return the next n bytes, and skip to a multiple of the alignment."""
        begin = self._used
        if begin + n > len(self._data):
            self._data = self._start(max(begin + n, 2 * begin, 1024))
        self._used += n + -n % self._alignment
        return self._data[begin : begin + n]

    def integer(self, n: int) -> int:
        """Return the next n bytes as a little-endian integer."""
        return int.from_bytes(self.read(n), "little")


def shake256(data: bytes, alignment: int = 1) -> Stream:
    return Stream(hashlib.shake_256(data).digest, alignment)


def aes256(key: bytes, block: Callable[[int], bytes]) -> Stream:
    """Return the stream of the encryptions of block(0), block(1) and so on."""
    require("this scheme's AES", "cryptography")
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    encrypt = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update
    return Stream(lambda n: encrypt(b"".join(map(block, range(-(-n // 16))))))


def distinct(count: int, limit: int, draw: Callable[[], int]) -> list[int]:
    """Sample by rejection: return the first `count` different draws that are below `limit`."""
    found: dict[int, None] = {}
    while len(found) < count:
        if (candidate := draw()) < limit:
            found[candidate] = None
    return list(found)


def without_repeats(candidates: list[int]) -> list[int]:
    """Sendrier's rule: from the end, entry i becomes i if a later one has its value."""
    taken: dict[int, None] = {}
    for i in reversed(range(len(candidates))):
        taken[i if candidates[i] in taken else candidates[i]] = None
    return list(reversed(taken))


def xor(a: bytes, b: bytes) -> bytes:
    return (int.from_bytes(a, "little") ^ int.from_bytes(b, "little")).to_bytes(len(a), "little")


def inversion_steps(a: Poly) -> Values:
    """Return the results of the products of `a.inverse("fermat")`, which is DGK's Algorithm 2.

    "inversion_k" is a^(2^k - 1), and the inverse is the square of the last. An even r has none.
    """
    exponent = a.ring._order - 1 if a.r % 2 else 0
    u = {1: a}
    for k in (1 << i for i in range(exponent.bit_length())):
        if k > 1:
            u[k] = u[k // 2] * u[k // 2].ksquare(k // 2)
        if exponent & k and (gathered := exponent % k):
            u[gathered + k] = u[gathered] * u[k].ksquare(gathered)
    return {f"inversion_{k}": value for k, value in u.items() if k > 1}
