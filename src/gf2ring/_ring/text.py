"""Connects a ring to the readers of `_formats`, which need its arithmetic for formulas."""

from __future__ import annotations

import os
from typing import IO

from gf2ring import _formats
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.power import power
from gf2ring._ring.words import Words, from_int, from_words, to_int
from gf2ring._util.files import StrPath


def request(
    native: NativeRing, r: int, word_bits: int | None, addresses: range | None, many: bool | None
) -> _formats.Request:
    return _formats.Request(
        r,
        multiply=lambda a, b: to_int(native.mul(from_int(r, a), from_int(r, b), 1)),
        power=lambda a, exponent: to_int(power(native, r, from_int(r, a), exponent, 1)),
        many=many,
        word_bits=word_bits,
        addresses=addresses,
    )


def formula(native: NativeRing, r: int, text: str) -> Words:
    """Read a formula with no title and no comments around it."""
    options = request(native, r, None, None, many=False)
    return from_words(r, _formats.parse(text, options, "algebraic", is_bare=True))


def parse(
    native: NativeRing,
    r: int,
    text: str,
    format: str | None,
    word_bits: int | None,
    addresses: range | None,
    many: bool,
) -> Words:
    return from_words(
        r, _formats.parse(text, request(native, r, word_bits, addresses, many), format)
    )


def load(
    native: NativeRing,
    r: int,
    path: StrPath,
    format: str | None,
    word_bits: int | None,
    addresses: range | None,
    many: bool,
) -> Words:
    with open(os.fspath(path), "rb") as file:
        try:
            return read(native, r, file, format, word_bits, addresses, many)
        except ValueError as error:
            raise ValueError(f"{os.fsdecode(path)}: {error}") from None


def read(
    native: NativeRing,
    r: int,
    file: IO[bytes],
    format: str | None,
    word_bits: int | None,
    addresses: range | None,
    many: bool | None,
) -> Words:
    return from_words(
        r, _formats.read(file, request(native, r, word_bits, addresses, many), format)
    )
