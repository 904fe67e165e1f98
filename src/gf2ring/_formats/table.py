"""The table of text formats."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from gf2ring._formats import algebraic, digits, lists, memory
from gf2ring._formats.source import Source

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly
    from gf2ring._ring.ring import Ring


class Format(NamedTuple):
    meaning: str
    read: Callable[[Source, Ring], Poly]
    write: Callable[..., str]  # takes the element, and word_bits if it is a memory file
    is_memory_file: bool = False


TEXT_FORMATS = {
    "algebraic": Format("a formula", algebraic.read, algebraic.write),
    "support": Format("positions of the ones", lists.read_support, lists.write_support),
    "bits": Format("x^0 first, as NTL, Sage and FLINT list", lists.read_bits, lists.write_bits),
    "bits_descending": Format(
        "x^0 last, as galois and sympy list",
        lists.read_bits_descending,
        lists.write_bits_descending,
    ),
    "int": Format("bit i is x^i", digits.read_int, digits.write_int),
    "hex": Format("bytes, as in a known-answer file", digits.read_hex, digits.write_hex),
    "hex_msb": Format("bytes, as from np.packbits", digits.read_hex_msb, digits.write_hex_msb),
    "ntl_hex": Format("lowest nibble first", digits.read_ntl_hex, digits.write_ntl_hex),
    "readmemh": Format("words, lowest first", memory.read_words, memory.write_words, True),
    "readmemb_support": Format(
        "positions in binary", memory.read_positions, memory.write_positions, True
    ),
}
NAMES = (*TEXT_FORMATS, "npz")
