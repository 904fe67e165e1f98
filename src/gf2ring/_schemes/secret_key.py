"""A loaded secret key, or a batch of them."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from gf2ring._util.byte_rows import Batch, BytesLike, Rows, is_single, many_strings, one_string

if TYPE_CHECKING:
    from gf2ring._schemes.kem import BaseKEM

Key = TypeVar("Key", bound="BaseSecretKey")


class BaseSecretKey:
    """A checked secret key, or a batch. One key is also prepared for `decaps`."""

    def __init__(self, kem: BaseKEM[Any], sk: BytesLike | Batch) -> None:
        if not isinstance(self, getattr(kem, "_key_class", ())):
            raise TypeError(f"'kem' must be a KEM of this key's scheme, not {type(kem).__name__}")
        self._kem = kem
        check, given = kem._length_check("secret_key"), kem._encoded("secret_key", sk)
        self._data: bytes | Rows
        if is_single(given):
            self._data = one_string("'sk'", given, check)
            self._prepared = kem._native.prepare(self._data)
        else:
            self._data = many_strings("'sk'", given, check, kem.sizes.secret_key).copy()
            self._parts = kem._native.open_many(len(self._data), self._data, kem.threads)

    @functools.cached_property
    def _parts(self) -> Rows:
        """The parts of the key, from the native KEM. A batch has a row for each key."""
        row: Rows = self._kem._native.open_many(1, np.frombuffer(bytes(self), np.uint8), 1)[0]
        return row

    def _part(self, start: int, size: int) -> Any:
        part = self._parts[..., start : start + size]
        return part.copy() if self.shape else part.tobytes()

    @property
    def shape(self) -> tuple[int, ...]:
        """``()`` for one key, and ``(n,)`` for a batch."""
        return () if isinstance(self._data, bytes) else (len(self._data),)

    def _rows(self) -> Rows:
        if isinstance(self._data, bytes):
            raise TypeError("this is one secret key, not a batch")
        return self._data

    def __len__(self) -> int:
        return len(self._rows())

    def __bool__(self) -> bool:
        return self.shape != (0,)

    def __getitem__(self: Key, index: Any) -> Key:
        rows = self._rows()
        return type(self)(self._kem, rows[np.arange(len(rows))[index]])

    def __bytes__(self) -> bytes:
        if not isinstance(self._data, bytes):
            raise TypeError(f"this is a batch of {len(self)} keys: take one, as in bytes(keys[0])")
        return self._data

    def __repr__(self) -> str:
        keys = f"batch of {len(self)} secret keys" if self.shape else "secret key"
        return f"<{keys} of {self._kem._title}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._kem, self._data)
