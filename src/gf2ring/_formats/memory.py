"""Verilog's memory files: the words of an element for $readmemh, or its positions for $readmemb."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gf2ring._formats.digits import from_integer
from gf2ring._formats.lists import from_positions
from gf2ring._formats.source import Source, quote
from gf2ring._util.checks import MAX_R, integer

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly
    from gf2ring._ring.ring import Ring

_WIDEST_POSITION = 64
_WORD = re.compile(r"(?P<at>@)?(?:0x)?(?P<digits>[^\s,;]*)[\s,;]*", re.IGNORECASE)
_STRAY = {"hexadecimal": re.compile(r"[^0-9a-fA-F_]"), "binary": re.compile(r"[^01_]")}
_UNWRITTEN = re.compile(r"x+", re.IGNORECASE)


def _words(source: Source, base: str, r: int | None = None) -> Iterator[tuple[int, str, int]]:
    """Yield the address, the digits and the offset of each word.

    Given r, pass over the words beyond an element that a simulation never wrote.
    """
    address, width, seen = 0, 0, set()
    for word in _WORD.finditer(source.text):
        if not word[0]:
            return
        stray = _STRAY["hexadecimal" if word["at"] else base].search(word["digits"])
        digits = word["digits"].replace("_", "")
        is_spare = r is not None and not word["at"] and 4 * len(digits) * address >= r
        if is_spare and _UNWRITTEN.fullmatch(digits) and len(digits) == width:
            address += 1
            continue
        if stray or not digits:
            offset = word.start("digits") + (stray.start() if stray else 0)
            if source.text[offset : offset + 1] in ("x", "X", "z", "Z"):
                raise source.error(offset, "this word has unknown (x) or floating (z) bits")
            raise source.unexpected(offset, f"a {base} digit")
        if word["at"]:
            address = int(digits, 16)
            continue
        if address in seen:
            raise source.error(word.start(), f"address {address:#x} is written twice")
        if address >= 2 * MAX_R:
            raise source.misfit(word.start(), "this word is beyond the memory of any element")
        seen.add(address)
        width = len(digits)
        yield address, digits, word.start()
        address += 1


def _check_width(source: Source, digits: str, width: int, offset: int) -> None:
    if len(digits) != width:
        cause = f"the first word has {width} digits, but this one has {len(digits)}"
        raise source.error(offset, cause)


def word_count(r: int, digits: int) -> int:
    """The number of words, of so many hexadecimal digits, that hold an element."""
    return -(-r // (4 * digits))


def read_words(source: Source, ring: Ring) -> Poly:
    """Spare words must be zero or all x. Only a file whose addresses jump may leave words out."""
    memory: list[str] = []
    top_offset, has_jump = 0, False
    for count, (address, digits, offset) in enumerate(_words(source, "hexadecimal", ring.r), 1):
        memory = memory or ["0" * len(digits)] * word_count(ring.r, len(digits))
        _check_width(source, digits, len(memory[0]), offset)
        has_jump |= address != count - 1
        if address < len(memory):
            memory[address] = digits
            top_offset = offset if address == len(memory) - 1 else top_offset
        elif digits.strip("0"):
            cause = f"word {address} is not zero, but r={ring.r} takes only {len(memory)} of these"
            raise source.misfit(offset, cause)
    if not memory:
        raise source.unexpected(len(source.text), "a word")
    if count < len(memory) and not has_jump:
        cause = f"r={ring.r} takes {len(memory)} words of this width, but they end after {count}"
        raise source.misfit(len(source.text), cause)
    return from_integer(source, ring, int("".join(reversed(memory)), 16), top_offset)


def write_words(poly: Poly, word_bits: int) -> str:
    if integer("word_bits", word_bits, 4, MAX_R) % 4:
        raise ValueError(
            f"'word_bits' must be a multiple of 4, for whole digits, but is {word_bits}"
        )
    width = int(word_bits) // 4
    digits = f"{int(poly):0{width * word_count(poly.r, width)}x}"
    return "\n".join(digits[end - width : end] for end in range(len(digits), 0, -width))


def read_positions(source: Source, ring: Ring) -> Poly:
    positions, offsets, padded_width = [], [], None
    words = list(_words(source, "binary"))
    if any(len(digits) > 1 and digits[0] == "0" for _, digits, _ in words):
        padded_width = len(words[0][1])
    for _, digits, offset in words:
        _check_width(source, digits, padded_width or len(digits), offset)
        if len(digits.lstrip("0")) > _WIDEST_POSITION:
            raise source.misfit(offset, f"{quote(digits)} is too large for a position")
        positions.append(int(digits, 2))
        offsets.append(offset)
    return from_positions(source, ring, positions, offsets)


def write_positions(poly: Poly, word_bits: int) -> str:
    width = integer("word_bits", word_bits, (poly.r - 1).bit_length(), _WIDEST_POSITION)
    return "\n".join(f"{position:0{width}b}" for position in poly.support().tolist())
