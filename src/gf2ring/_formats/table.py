"""The tables of formats: of one element, of a Verilog memory, and of a matrix of elements."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gf2ring._formats import algebraic, digits, lists, memory, shifts, sparse
from gf2ring._formats.elements import MAX_DENSE_R, Words
from gf2ring._formats.request import Request
from gf2ring._formats.source import Source


class ElementFormat(NamedTuple):
    """A batch has an element on each line."""

    meaning: str
    read: Callable[[Source, Request], int]
    write: Callable[[int, int], str]  # the element, and r


class MemoryFormat(NamedTuple):
    """A batch has one element after another."""

    meaning: str
    read: Callable[[Source, Request, bool], list[int]]  # with whether there may be many
    write: Callable[[list[int], int, int, bool], list[str]]  # with r, word_bits and is_batch


class MatrixFormat(NamedTuple):
    """Always a batch with two axes."""

    meaning: str
    read: Callable[[Source, Request], Words]
    write: Callable[[Words, int], str]


def _words(meaning: str, base: memory.Base) -> MemoryFormat:
    read, write = memory.read_words, memory.write_words
    return MemoryFormat(meaning, partial(read, base), partial(write, base))


def _positions(meaning: str, base: memory.Base) -> MemoryFormat:
    read, write = memory.read_positions, memory.write_positions
    return MemoryFormat(meaning, partial(read, base), partial(write, base))


ELEMENT_FORMATS = {
    "algebraic": ElementFormat("a formula", algebraic.read, algebraic.write),
    "support": ElementFormat("positions of the ones", lists.read_support, lists.write_support),
    "bits": ElementFormat(
        "x^0 first, as NTL, Sage and FLINT list", lists.read_bits, lists.write_bits
    ),
    "bits_descending": ElementFormat(
        "x^0 last, as galois and sympy list",
        lists.read_bits_descending,
        lists.write_bits_descending,
    ),
    "int": ElementFormat("bit i is x^i", digits.read_int, digits.write_int),
    "hex": ElementFormat("bytes, as in a known-answer file", digits.read_hex, digits.write_hex),
    "hex_msb": ElementFormat(
        "bytes, as from np.packbits", digits.read_hex_msb, digits.write_hex_msb
    ),
    "ntl_hex": ElementFormat("lowest nibble first", digits.read_ntl_hex, digits.write_ntl_hex),
}
MEMORY_FORMATS = {
    "readmemh": _words("words, lowest first", memory.HEXADECIMAL),
    "readmemb": _words("words in binary, lowest first", memory.BINARY),
    "readmemh_support": _positions("positions in hexadecimal", memory.HEXADECIMAL),
    "readmemb_support": _positions("positions in binary", memory.BINARY),
}
MATRIX_FORMATS = {
    "shifts": MatrixFormat("a matrix of shifts", shifts.read, shifts.write),
    "alist": MatrixFormat("MacKay's sparse matrix", sparse.read_alist, sparse.write_alist),
    "mtx": MatrixFormat("MatrixMarket", sparse.read_mtx, sparse.write_mtx),
}
TEXT_FORMATS: dict[str, ElementFormat | MemoryFormat | MatrixFormat] = {
    **ELEMENT_FORMATS,
    **MEMORY_FORMATS,
    **MATRIX_FORMATS,
}
NAMES = (*TEXT_FORMATS, "npz")

# These list the ones of an element, so their length does not grow with r.
_ANY_R = ("algebraic", "support", "readmemh_support", "readmemb_support", "shifts", "npz")


def takes_r(format: str, r: int) -> bool:
    return r <= MAX_DENSE_R or format in _ANY_R


def check_takes_r(format: str, r: int) -> None:
    if not takes_r(format, r):
        raise ValueError(
            f"format {format!r} takes r up to 2^22, but r={r}; "
            "use 'npz', or from_bytes and to_bytes"
        )


def check_is_memory(format: str | None, **options: object) -> None:
    """Refuse the options of a Verilog memory with any other format."""
    for name, value in options.items():
        if value is not None and format not in MEMORY_FORMATS:
            given = f"format {format!r} is none" if format else "no format is named"
            raise ValueError(f"{name} is for memory files, and {given}")
