"""The interface of a key encapsulation mechanism, which BIKE and HQC share."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeGuard

import numpy as np

from gf2ring._core import kem as _native
from gf2ring._ring.poly import Poly
from gf2ring._schemes.lengths import Lengths
from gf2ring._schemes.secret_key import BaseSecretKey, Key
from gf2ring._schemes.variant import LEVELS, Variant
from gf2ring._util.byte_rows import (
    Batch,
    BytesLike,
    Rows,
    is_single,
    many_strings,
    one_string,
)
from gf2ring._util.checks import integer, thread_count
from gf2ring.kem import Encapsulation, KeyPair, Sizes

# What load_public_key or load_ciphertext returns: a Poly, or a named tuple.
Loaded = Poly | tuple[Any, ...]

# Skips the Python-level constructor of a named tuple.
_named = tuple.__new__


class BaseKEM(Variant, Lengths, Generic[Key]):
    """A KEM. A subclass sets `_scheme`, `_versions` and `_key_class`, and calls `_start`."""

    _key_class: ClassVar[type[BaseSecretKey]]

    def _start(self, native: _native.Kem, threads: int) -> None:
        self._threads = thread_count(threads)
        self._native = native
        self._sizes = Sizes(*native.sizes())

    def _unload(self, field: str, value: Any) -> Any:
        """Return the bytes of a loaded public key or ciphertext, and any other value as it is."""
        raise NotImplementedError

    @property
    def threads(self) -> int:
        """The most threads that a `_many` call uses. Results do not depend on it."""
        return self._threads

    @property
    def sizes(self) -> Sizes:
        """The lengths of keys, ciphertexts, shared secrets and randomness, in bytes."""
        return self._sizes

    def keygen(self, randomness: BytesLike | None = None) -> KeyPair:
        """Return a new `(public_key, secret_key)`.

        Args:
            randomness: The `sizes.keygen_randomness` bytes that would otherwise come from the
                operating system. For known answers and experiments.
        """
        if randomness is None:
            random = os.urandom(self._sizes.keygen_randomness)
        else:
            random = self._bytes("randomness", randomness, "keygen_randomness")
        return _named(KeyPair, self._native.keygen(random))

    def encaps(self, pk: BytesLike | Loaded, randomness: BytesLike | None = None) -> Encapsulation:
        """Return a new `(ciphertext, shared_secret)` for the owner of the public key `pk`.

        Args:
            pk: The public key, as bytes or from `load_public_key`.
            randomness: The `sizes.encaps_randomness` bytes that would otherwise come from the
                operating system, in the order in which the scheme draws them.

        Raises:
            ValueError: If the key has the wrong length, or a padding bit set.
        """
        if type(pk) is not bytes or len(pk) != self._sizes.public_key:
            pk = self._bytes("pk", pk, "public_key", "encaps_many")
        if randomness is None:
            random = os.urandom(self._sizes.encaps_randomness)
        else:
            random = self._bytes("randomness", randomness, "encaps_randomness")
        return _named(Encapsulation, self._native.encaps(pk, random))

    def decaps(self, sk: BytesLike | Key, ct: BytesLike | Loaded) -> bytes:
        """Return the shared secret of the ciphertext `ct`.

        A well-formed but wrong ciphertext raises nothing. It gives a secret that its sender
        cannot know (implicit rejection), in the same time as a right one.

        Args:
            sk: The secret key, as bytes or from `load_secret_key`.
            ct: The ciphertext, as bytes or from `load_ciphertext`.

        Raises:
            ValueError: If a length is wrong, or the key has fields that disagree.
        """
        if type(ct) is not bytes or len(ct) != self._sizes.ciphertext:
            ct = self._bytes("ct", ct, "ciphertext", "decaps_many")
        if type(sk) is not bytes or len(sk) != self._sizes.secret_key:
            if self._is_prepared(sk):
                return self._native.decaps_prepared(sk._prepared, ct)
            sk = self._bytes("sk", sk, "secret_key", "decaps_many")
        return self._native.decaps(sk, ct)

    def load_secret_key(self, sk: BytesLike | Batch | Key | Sequence[Key]) -> Key:
        """Check a secret key, expose its parts, and prepare it so that `decaps` runs faster.

        A list of keys, or an array with a row for each, gives a batch. Its elements are batches of
        `Poly`, it can be indexed, and `decaps_many` takes it.

        Raises:
            ValueError: If a key has the wrong length, or fields that disagree.
        """
        return self._key_class(self, sk)  # type: ignore[arg-type, return-value]

    def keygen_many(self, n: int, randomness: BytesLike | Batch | None = None) -> KeyPair:
        """Return `n` key pairs, as two uint8 arrays with a row for each.

        Args:
            n: How many.
            randomness: The bytes for `n` calls of `keygen`, concatenated or with a row for each.
        """
        n = _batch_size(n, self._sizes.public_key + self._sizes.secret_key)
        random = self._random_rows(randomness, n, "keygen_randomness")
        return KeyPair(*self._native.keygen_many(n, random, self._threads))

    def encaps_many(
        self,
        pks: BytesLike | Batch | Loaded | Sequence[Loaded],
        n: int | None = None,
        randomness: BytesLike | Batch | None = None,
    ) -> Encapsulation:
        """Return ciphertexts and their shared secrets, as two uint8 arrays with a row for each.

        Args:
            pks: Public keys, as an array with a row for each or as a list; or a single key.
            n: How many times to encapsulate to a single key.
            randomness: The bytes for each call of `encaps`, concatenated or with a row for each.
        """
        check, given = self._length_check("public_key"), self._encoded("public_key", pks)
        if is_single(given):
            keys = np.frombuffer(one_string("'pks'", given, check), np.uint8)
            if n is None:
                raise ValueError("with a single public key, 'n' must say how many to encapsulate")
        else:
            keys = many_strings("'pks'", given, check, self._sizes.public_key)
        n = _batch_size(len(keys) if n is None else n, self._sizes.ciphertext)
        if keys.ndim == 2 and len(keys) != n:
            if len(keys) != 1:
                raise ValueError(f"'n' goes with a single key, but it is {n} for {len(keys)} keys")
            keys = keys[0]
        random = self._random_rows(randomness, n, "encaps_randomness")
        return Encapsulation(*self._native.encaps_many(n, keys, random, self._threads))

    def decaps_many(
        self, sks: BytesLike | Key | Batch | Sequence[Key], cts: Batch | Sequence[Loaded]
    ) -> Rows:
        """Return shared secrets, as a uint8 array with a row for each.

        Args:
            sks: A secret key for each ciphertext, or a single key for all.
            cts: Ciphertexts, as an array with a row for each or as a list.
        """
        check, given = self._length_check("ciphertext"), self._encoded("ciphertext", cts)
        texts = many_strings("'cts'", given, check, self._sizes.ciphertext)
        check, given = self._length_check("secret_key"), self._encoded("secret_key", sks)
        if self._is_prepared(sks):
            key = sks._prepared
        elif is_single(given):
            key = self._native.prepare(one_string("'sks'", given, check))
        else:
            keys = many_strings("'sks'", given, check, self._sizes.secret_key)
            if len(keys) == len(texts):
                return self._native.decaps_many(len(texts), keys, texts, self._threads)
            if len(keys) != 1:
                raise ValueError(
                    f"{len(texts)} ciphertexts need as many secret keys, or one, not {len(keys)}"
                )
            key = self._native.prepare(keys.tobytes())
        return self._native.decaps_many_prepared(len(texts), key, texts, self._threads)

    def _options(self) -> dict[str, Any]:
        return super()._options() | ({"threads": self._threads} if self._threads > 1 else {})

    def _is_prepared(self, key: object) -> TypeGuard[BaseSecretKey]:
        """Whether this is one key, which the same native KEM has loaded."""
        ours = isinstance(key, BaseSecretKey) and key._kem._native is self._native
        return ours and type(key._data) is bytes  # type: ignore[attr-defined]

    def _encoded(self, field: str, value: Any) -> Any:
        """Return an argument with bytes in place of whatever has been loaded."""
        if type(value) in (list, tuple):
            return [self._encoded(field, item) for item in value]
        if field != "secret_key" or not isinstance(value, BaseSecretKey):
            return self._unload(field, value)
        if value._kem._title != self._title:
            raise ValueError(f"the key is for {value._kem._title}, but this is {self._title}")
        return value._data

    def _bytes(self, name: str, value: Any, field: str, for_batches: str = "") -> bytes:
        if type(value) is bytes and len(value) == getattr(self._sizes, field):
            return value
        encoded = self._encoded(field, value)
        return one_string(f"'{name}'", encoded, self._length_check(field), for_batches)

    def _random_rows(self, randomness: BytesLike | Batch | None, n: int, field: str) -> Rows:
        size: int = getattr(self._sizes, field)

        def check_total(name: str, length: int) -> None:
            if length != n * size:
                raise ValueError(
                    f"{name} has {length} bytes; expected {n * size} bytes, {size} for each of {n}"
                )

        if randomness is None:
            joined = os.urandom(n * size)
        elif is_single(randomness):
            joined = one_string("'randomness'", randomness, check_total)
        else:
            rows = many_strings("'randomness'", randomness, self._length_check(field), size)
            check_total("'randomness'", rows.size)
            return rows
        return np.frombuffer(joined, np.uint8).reshape(n, size)

    def _fits(self, field: str, length: int) -> bool:
        if field == "secret_key":
            return self._native.is_secret_key_size(length)
        return super()._fits(field, length)

    def _relatives(self) -> Iterator[Lengths]:
        make: Any = type(self)
        for arguments in [self._own] * bool(self._own) + [{"level": level} for level in LEVELS]:
            yield from (make(version=version, **arguments) for version in self._versions)


def element_bytes(name: str, value: object, r: int) -> bytes:
    """Return the bytes of a field of a loaded key or ciphertext."""
    if not isinstance(value, Poly) or value.shape or value.r != r:
        raise ValueError(f"the field '{name}' must be one element with r={r}, as this KEM loads it")
    return bytes(value.to_bytes())


def check_weights(**weights: int) -> None:
    """Refuse a weight that the native samplers do not take."""
    for name, weight in weights.items():
        integer(name, weight, 1, _native.max_weight)


def _batch_size(n: object, bytes_each: int) -> int:
    """Return `n`, once it is known that its results fit in memory: randomness is drawn first."""
    count = integer("n", n, 0, 2**40)
    try:
        np.empty((count, bytes_each), np.uint8)
    except MemoryError:
        raise MemoryError(
            f"a batch of {count} needs {count * bytes_each / 1e9:.0f} GB; make it in parts"
        ) from None
    return count
