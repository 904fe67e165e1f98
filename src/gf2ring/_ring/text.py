"""Joins a Ring to the readers of text and files, which know only r and words."""

from __future__ import annotations

import os
from typing import IO, TYPE_CHECKING

from gf2ring import _formats
from gf2ring._util.files import StrPath

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly
    from gf2ring._ring.ring import Ring


def request(ring: Ring, word_bits: int | None, addresses: range | None) -> _formats.Request:
    return _formats.Request(
        ring.r,
        multiply=lambda a, b: int(ring.from_int(a) * ring.from_int(b)),
        power=lambda a, exponent: int(ring.from_int(a) ** exponent),
        word_bits=word_bits,
        addresses=addresses,
    )


def parse(
    ring: Ring,
    text: str,
    format: str | None,
    word_bits: int | None,
    addresses: range | None,
    many: bool,
) -> Poly:
    return ring.from_words(_formats.parse(text, request(ring, word_bits, addresses), format, many))


def load(
    ring: Ring,
    path: StrPath,
    format: str | None,
    word_bits: int | None,
    addresses: range | None,
    many: bool,
) -> Poly:
    with open(os.fspath(path), "rb") as file:
        try:
            return read(ring, file, format, word_bits, addresses, many)
        except ValueError as error:
            raise ValueError(f"{os.fsdecode(path)}: {error}") from None


def read(
    ring: Ring,
    file: IO[bytes],
    format: str | None,
    word_bits: int | None,
    addresses: range | None,
    many: bool | None,
) -> Poly:
    return ring.from_words(_formats.read(file, request(ring, word_bits, addresses), format, many))
