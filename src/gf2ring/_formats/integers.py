"""An element as one number: in any base, in octal, in NTL's nibbles, or with x^0 highest."""

import re

from gf2ring._formats.elements import Request, within_ring
from gf2ring._formats.readers import numbers
from gf2ring._formats.readers.tables import Row

_OTHER_BASE = re.compile(r"(?<![a-z])(?:oct|octal|hex|hexadecimal|bin|binary)(?![a-z])", re.I)


def read_int(cell: Row, request: Request) -> int:
    source, text, limit = cell.source, cell.line, 1 << request.r
    before = source.text[max(0, cell.offset - 100) : cell.offset]
    is_padded = text[0] == "0" and text.strip("0")
    if text.isdecimal() and (is_padded or _OTHER_BASE.search(before)):
        cause = "a leading zero or a word before it leaves the base of this number open"
        raise cell.error(0, cause + "; write 0x, 0o or 0b, or pass format='octal'")
    value = cell.number(0, limit)
    if not 0 <= value < limit:
        raise cell.error(0, f"this integer is not from 0 to 2^{request.r} - 1")
    return value


def write_int(value: int, r: int) -> str:
    return numbers.to_decimal(value)


def _digits(cell: Row, prefix: str, alphabet: str, name: str) -> str:
    text = cell.line[2:] if cell.line[:2].lower() == prefix else cell.line
    if (rest := text.lstrip(alphabet)) or not text:
        raise cell.source.unexpected(cell.offset + len(cell.line) - len(rest), f"{name} digit")
    return text


def _nibbles(cell: Row) -> str:
    return _digits(cell, "0x", "0123456789abcdefABCDEF", "a hexadecimal")


def read_octal(cell: Row, request: Request) -> int:
    value = int(_digits(cell, "0o", "01234567", "an octal"), 8)
    return within_ring(cell.source, cell.offset, value, request.r)


def write_octal(value: int, r: int) -> str:
    return f"{value:o}"


def read_ntl_hex(cell: Row, request: Request) -> int:
    if cell.line[:2].lower() != "0x":
        raise cell.source.unexpected(cell.offset, "NTL's prefix 0x")
    return within_ring(cell.source, cell.offset, int(_nibbles(cell)[::-1], 16), request.r)


def write_ntl_hex(value: int, r: int) -> str:
    return "0x" + f"{value:x}"[::-1]


def _reversed(value: int, r: int) -> int:
    return int(f"{value:0{r}b}"[::-1], 2)


def read_bits_hex(cell: Row, request: Request) -> int:
    value = within_ring(cell.source, cell.offset, int(_nibbles(cell), 16), request.r)
    return _reversed(value, request.r)


def write_bits_hex(value: int, r: int) -> str:
    return _reversed(value, r).to_bytes((r + 7) // 8, "big").hex()
