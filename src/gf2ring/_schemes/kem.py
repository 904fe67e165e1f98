"""The interface of a key encapsulation mechanism, which BIKE and HQC share."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from gf2ring._core import kem as _native
from gf2ring._schemes.variant import Variant
from gf2ring._util.byte_rows import (
    Batch,
    BytesLike,
    LengthCheck,
    Rows,
    is_single,
    many_strings,
    one_string,
)
from gf2ring._util.checks import integer, thread_count
from gf2ring.kem import Encapsulation, KeyPair, Sizes

# Skips the Python-level constructor of a named tuple.
_named = tuple.__new__


class BaseSecretKey:
    """A secret key, checked and prepared for `decaps`. `bytes(key)` gives it back."""

    def __init__(self, kem: "BaseKEM[Any]", sk: BytesLike) -> None:
        if not isinstance(kem, BaseKEM) or not isinstance(self, kem._key_class):
            raise TypeError(f"'kem' must be a KEM of this key's scheme, not {type(kem).__name__}")
        self._kem = kem
        self._bytes = one_string("'sk'", sk, kem._length_check("secret_key"))
        self._prepared = kem._native.prepare(self._bytes)

    def __bytes__(self) -> bytes:
        return self._bytes

    def __repr__(self) -> str:
        return f"<secret key of {self._kem._title}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._kem, self._bytes)


Key = TypeVar("Key", bound=BaseSecretKey)


class BaseKEM(Variant, Generic[Key]):
    """A KEM. A subclass sets `_scheme`, `_versions`, `_key_class` and `_create`."""

    _key_class: ClassVar[type[BaseSecretKey]]
    # What a key is, by its field of Sizes and its length, if it is of a version that is not native.
    _older_keys: ClassVar[Mapping[tuple[str, int], str]] = {}

    def __init__(
        self, level: int, *, version: str, backend: str | None = None, threads: int = 1
    ) -> None:
        super().__init__(level, version=version, backend=backend)
        self._threads = thread_count(threads)
        self._native = shared_native(self._create, self.level, self.version, self.backend)
        self._sizes = Sizes(*self._native.sizes())

    @staticmethod
    def _create(level: int, version: str, backend: str, /) -> _native.Kem:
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
            random = one_string("'randomness'", randomness, self._length_check("keygen_randomness"))
        return _named(KeyPair, self._native.keygen(random))

    def encaps(self, pk: BytesLike, randomness: BytesLike | None = None) -> Encapsulation:
        """Return a new `(ciphertext, shared_secret)` for the owner of the public key `pk`.

        Args:
            pk: The public key.
            randomness: The `sizes.encaps_randomness` bytes that would otherwise come from the
                operating system, in the order in which the scheme draws them.

        Raises:
            ValueError: If the key has the wrong length, or a padding bit set.
        """
        if type(pk) is not bytes or len(pk) != self._sizes.public_key:
            pk = one_string("'pk'", pk, self._length_check("public_key"), "encaps_many")
        if randomness is None:
            random = os.urandom(self._sizes.encaps_randomness)
        else:
            random = one_string("'randomness'", randomness, self._length_check("encaps_randomness"))
        return _named(Encapsulation, self._native.encaps(pk, random))

    def decaps(self, sk: BytesLike | Key, ct: BytesLike) -> bytes:
        """Return the shared secret of the ciphertext `ct`.

        A well-formed but wrong ciphertext raises nothing. It gives a secret that its sender
        cannot know (implicit rejection), in the same time as a right one.

        Args:
            sk: The secret key, as bytes or from `load_secret_key`.
            ct: The ciphertext.
        """
        if type(ct) is not bytes or len(ct) != self._sizes.ciphertext:
            ct = one_string("'ct'", ct, self._length_check("ciphertext"), "decaps_many")
        if type(sk) is not bytes or len(sk) != self._sizes.secret_key:
            if isinstance(sk, BaseSecretKey):
                return self._native.decaps_prepared(self._prepared(sk), ct)
            sk = one_string("'sk'", sk, self._length_check("secret_key"), "decaps_many")
        return self._native.decaps(sk, ct)

    def load_secret_key(self, sk: BytesLike) -> Key:
        """Check a secret key, open it up, and prepare it so that `decaps` runs faster.

        Raises:
            ValueError: If the key has the wrong length, or fields that disagree.
        """
        data = self._own(sk)._bytes if isinstance(sk, BaseSecretKey) else sk
        return self._key_class(self, data)  # type: ignore[return-value]

    def keygen_many(self, n: int, randomness: BytesLike | Batch | None = None) -> KeyPair:
        """Return `n` key pairs, as two uint8 arrays with a row for each.

        Args:
            n: How many.
            randomness: That of `n` calls of `keygen`, joined or with a row for each.
        """
        n = _batch_size(n, self._sizes.public_key + self._sizes.secret_key)
        random = self._random_rows(randomness, n, "keygen_randomness")
        return KeyPair(*self._native.keygen_many(n, random, self._threads))

    def encaps_many(
        self,
        pks: BytesLike | Batch,
        n: int | None = None,
        randomness: BytesLike | Batch | None = None,
    ) -> Encapsulation:
        """Return ciphertexts and their shared secrets, as two uint8 arrays with a row for each.

        Args:
            pks: Public keys, as an array with a row for each or as a list; or a single key.
            n: How many times to encapsulate to a single key.
            randomness: That of as many calls of `encaps`, joined or with a row for each.
        """
        check = self._length_check("public_key")
        if is_single(pks):
            keys = np.frombuffer(one_string("'pks'", pks, check), np.uint8)
            if n is None:
                raise ValueError("with a single public key, 'n' must say how many to encapsulate")
        else:
            keys = many_strings("'pks'", pks, check, self._sizes.public_key)
        n = _batch_size(len(keys) if n is None else n, self._sizes.ciphertext)
        if keys.ndim == 2 and len(keys) != n:
            if len(keys) != 1:
                raise ValueError(f"'n' goes with a single key, but it is {n} for {len(keys)} keys")
            keys = keys[0]
        random = self._random_rows(randomness, n, "encaps_randomness")
        return Encapsulation(*self._native.encaps_many(n, keys, random, self._threads))

    def decaps_many(self, sks: BytesLike | Key | Batch | Sequence[Key], cts: Batch) -> Rows:
        """Return shared secrets, as a uint8 array with a row for each.

        Args:
            sks: A secret key for each ciphertext, or a single key for all.
            cts: Ciphertexts, as an array with a row for each or as a list.
        """
        texts = many_strings("'cts'", cts, self._length_check("ciphertext"), self._sizes.ciphertext)
        check = self._length_check("secret_key")
        if isinstance(sks, BaseSecretKey):
            key = self._prepared(sks)
        elif is_single(sks):
            key = self._native.prepare(one_string("'sks'", sks, check))
        else:
            if isinstance(sks, list | tuple):
                sks = [self._own(k)._bytes if isinstance(k, BaseSecretKey) else k for k in sks]
            keys = many_strings("'sks'", sks, check, self._sizes.secret_key)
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

    def _own(self, key: BaseSecretKey) -> BaseSecretKey:
        if key._kem._title != self._title:
            raise ValueError(f"the key is for {key._kem._title}, but this is {self._title}")
        return key

    def _prepared(self, key: BaseSecretKey) -> _native.PreparedKey:
        if key._kem._native is self._native:
            return key._prepared
        return self._native.prepare(self._own(key)._bytes)  # on another backend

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

    def _length_check(self, field: str) -> LengthCheck:
        def check(name: str, length: int) -> None:
            if not _fits(self._native, self._sizes, field, length):
                raise ValueError(
                    f"{name} has {length} bytes; expected {getattr(self._sizes, field)} bytes "
                    f"for {self._title}{self._what_would_fit(field, length)}"
                )

        return check

    def _what_would_fit(self, field: str, length: int) -> str:
        """Return a sentence on what else has this length, or nothing."""
        if field.endswith("randomness"):
            return ""
        levels: dict[int, list[str]] = {}
        for level in self._levels:
            for version in self._versions:
                other = shared_native(self._create, level, version, self.backend)
                if _fits(other, Sizes(*other.sizes()), field, length):
                    levels.setdefault(level, []).append(version)
        if self.level in levels:
            levels = {self.level: levels[self.level]}
        fits = [
            f"level {level}, version {' or '.join(map(repr, versions))}"
            for level, versions in levels.items()
        ]
        fits += [
            f"a {other.replace('_', ' ')}"
            for other in Sizes._fields[:4]
            if _fits(self._native, self._sizes, other, length)
        ]
        if older := self._older_keys.get((field, length)):
            fits.append(older)
        return f". That length fits {'; or '.join(fits)}" if fits else ""


@functools.cache
def shared_native(
    create: Callable[[int, str, str], _native.Kem], level: int, version: str, backend: str
) -> _native.Kem:
    return create(level, version, backend)


def _fits(native: _native.Kem, sizes: Sizes, field: str, length: int) -> bool:
    if field == "secret_key":
        return native.is_secret_key_size(length)
    return bool(length == getattr(sizes, field))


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
