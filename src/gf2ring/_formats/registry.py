"""The formats. A new one is a module with its reader and writer, and a row here."""

from collections.abc import Callable
from typing import NamedTuple

from gf2ring._formats import algebraic, alist, bits, integers, mtx, shifts, support
from gf2ring._formats import hexadecimal as hexa
from gf2ring._formats.elements import MAX_DENSE_R, Request, Words
from gf2ring._formats.readers.headings import Headings, Kind
from gf2ring._formats.readers.source import Source
from gf2ring._formats.readers.tables import Row
from gf2ring._util.checks import choice


class Element(NamedTuple):
    """A batch has an element on each line."""

    meaning: str
    kind: Kind
    read: Callable[[Row, Request], int]
    write: Callable[[int, int], str]  # the element, and r
    word: str = ""  # the pattern of the words that could be data, and so are no title
    is_sparse: bool = False  # it lists the ones, so that its length does not grow with r


class Memory(NamedTuple):
    """A batch has one element after another."""

    meaning: str
    code: str  # of its digits, for format()
    is_sparse: bool = False
    word: str = hexa.WORD


class Matrix(NamedTuple):
    """Always a batch with two axes."""

    meaning: str
    read: Callable[[Source, Headings, Request], Words]
    write: Callable[[Words, int], str]
    is_sparse: bool = False
    word: str = ""


ELEMENTS = {
    "algebraic": Element(
        "a formula", "formula", algebraic.read, algebraic.write, algebraic.WORD, is_sparse=True
    ),
    "support": Element("the positions", "positions", support.read, support.write, is_sparse=True),
    "bits": Element("x^0 first, as NTL and Sage list", "bits", bits.read, bits.write),
    "bits_descending": Element(
        "x^0 last, as galois and sympy list", "bits", bits.read_descending, bits.write_descending
    ),
    "int": Element("bit i is x^i", "number", integers.read_int, integers.write_int),
    "octal": Element("an int in base 8", "number", integers.read_octal, integers.write_octal),
    "hex": Element("bytes, as BIKE and HQC store", "bytes", hexa.read, hexa.write, hexa.WORD),
    "hex_msb": Element("bytes, as np.packbits", "bytes", hexa.read_msb, hexa.write_msb, hexa.WORD),
    "bits_hex": Element(
        "a number, x^0 highest",
        "number",
        integers.read_bits_hex,
        integers.write_bits_hex,
        hexa.WORD,
    ),
    "ntl_hex": Element(
        "lowest nibble first", "number", integers.read_ntl_hex, integers.write_ntl_hex, hexa.WORD
    ),
}
FORMATS: dict[str, Element | Memory | Matrix] = {
    **ELEMENTS,
    "readmemh": Memory("Verilog's words, lowest first", "x"),
    "readmemb": Memory("such words in binary", "b"),
    "readmemh_support": Memory("positions in hexadecimal", "x", is_sparse=True),
    "readmemb_support": Memory("positions in binary", "b", is_sparse=True),
    "shifts": Matrix("a matrix of shifts", shifts.read, shifts.write, is_sparse=True),
    "alist": Matrix("MacKay's sparse matrix", alist.read, alist.write),
    "mtx": Matrix("MatrixMarket", mtx.read, mtx.write),
}
NAMES = (*FORMATS, "npz")


def check(name: str | None, r: int, **memory_options: object) -> None:
    """Refuse an unknown format, an r that it cannot hold, and options that are not for it."""
    format = None if name is None else FORMATS.get(choice("format", name, NAMES))
    if format and r > MAX_DENSE_R and not format.is_sparse:
        cause = f"format {name!r} takes r up to 2^22, but r={r}"
        raise ValueError(cause + "; use 'npz', or from_bytes and to_bytes")
    for option, value in memory_options.items():
        if value is not None and not isinstance(format, Memory):
            given = f"format {name!r} is none" if name else "no format is named"
            raise ValueError(f"{option} is for memory files, and {given}")
