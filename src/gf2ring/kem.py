"""The tuples that `bike.KEM` and `hqc.KEM` return. Their reprs show sizes, never contents."""

from typing import Any, NamedTuple

__all__ = ["Encapsulation", "KeyPair", "Sizes"]


class KeyPair(NamedTuple):
    """Two `bytes` from `keygen`, or two uint8 arrays with a row each from `keygen_many`.

    Attributes:
        public_key: What `encaps` takes.
        secret_key: What `decaps` takes.
    """

    public_key: Any
    secret_key: Any

    def __repr__(self) -> str:
        return _outline(self)


class Encapsulation(NamedTuple):
    """Two `bytes` from `encaps`, or two uint8 arrays with a row each from `encaps_many`.

    Attributes:
        ciphertext: What to send to the owner of the public key.
        shared_secret: What `decaps` returns for that ciphertext.
    """

    ciphertext: Any
    shared_secret: Any

    def __repr__(self) -> str:
        return _outline(self)


class Sizes(NamedTuple):
    """The lengths, in bytes, of what one operation takes and gives.

    Attributes:
        public_key: A public key.
        secret_key: A secret key, as `keygen` returns it.
        ciphertext: A ciphertext.
        shared_secret: A shared secret.
        keygen_randomness: The argument ``randomness`` of `keygen`.
        encaps_randomness: The argument ``randomness`` of `encaps`.
    """

    public_key: int
    secret_key: int
    ciphertext: int
    shared_secret: int
    keygen_randomness: int
    encaps_randomness: int


def _outline(pair: KeyPair | Encapsulation) -> str:
    fields = (f"{name}=<{_size(value)}>" for name, value in zip(pair._fields, pair, strict=True))
    return f"{type(pair).__name__}({', '.join(fields)})"


def _size(value: Any) -> str:
    try:
        return f"{' x '.join(map(str, memoryview(value).shape or ()))} bytes"
    except TypeError:
        return type(value).__name__
