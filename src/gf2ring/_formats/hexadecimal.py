"""An element as its bytes, with x^0 in the lowest or the highest bit of the first."""

import re
import string
from functools import partial

from gf2ring._formats.elements import Request, within_ring
from gf2ring._formats.readers.source import only
from gf2ring._formats.readers.spelling import BYTES
from gf2ring._formats.readers.tables import Row

WORD = r"[a-fxz_\d]+|\D*\d\D*\d\w*"  # a word that could be digits, perhaps damaged or unknown
_GROUP = re.compile(r"(?P<prefix>0x|\\x)?(?P<digits>[0-9a-f]+)(?:[ :_-]\b)?", re.I | re.ASCII)
_BYTE = re.compile(r"\\x[0-9a-fA-F]{2}|\\[tnr\\'\"]|[ -\[\]-~]")
_LONG_RUN = 20  # digits; a run this long may be a wrapped line that ends inside a byte
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def digit_count(r: int) -> int:
    return 2 * ((r + 7) // 8)


def _bytes(row: Row, r: int) -> bytes:
    if not row.bracket and len(row.line) == digit_count(r) and only(row.line, string.hexdigits):
        return bytes.fromhex(row.line)  # a fast path
    is_mixed = len({cell.lower().startswith("0x") for cell in row.cells}) > 1
    if row.bracket and (is_mixed or not re.search(r"(?i)[a-fx]|\b0\d|\d{4}", row.line)):
        raise row.error(0, "these bytes may be decimal; write them as 0x13, or call from_bytes")
    digits: list[str] = []
    count = 0
    for cell in row.each():
        text, at, end = cell.line, 0, len(cell.line)
        if re.fullmatch(BYTES, text):  # Python's bytes: the element's own, or those of its digits
            at, end = 2, end - 1
            if _BYTE.subn("", text[at:end]) == ("", digit_count(r) // 2) and len(row.cells) == 1:
                return text[at:end].encode().decode("unicode_escape").encode("latin-1")
        while at < end:
            if not (group := _GROUP.match(text, at, end)):
                raise row.source.unexpected(cell.offset + at, "a hexadecimal digit")
            run = group["digits"].zfill(2 if group["prefix"] else 0)
            if group["prefix"] and len(run) > 2 and group[0] != row.line:
                raise row.source.error(cell.offset + at, "this is a word of unknown byte order")
            if len(run) % 2 and len(run) < _LONG_RUN and not count % 2:
                cause = f"a byte takes two digits, but this group has {len(run)}"
                raise row.source.error(cell.offset + at, cause)
            digits.append(run)
            at, count = group.end(), count + len(run)
    if count != digit_count(r):
        raise row.error(0, f"there are {count} digits, but r={r} takes {digit_count(r)}")
    return bytes.fromhex("".join(digits))


def read(row: Row, request: Request, order: bytes | None = None) -> int:
    """`order` translates each byte, to put its first coefficient in the lowest bit."""
    value = int.from_bytes(_bytes(row, request.r).translate(order), "little")
    return within_ring(row.source, row.offset, value, request.r)


def write(value: int, r: int, order: bytes | None = None) -> str:
    return value.to_bytes((r + 7) // 8, "little").translate(order).hex()


read_msb, write_msb = partial(read, order=_REVERSED), partial(write, order=_REVERSED)
