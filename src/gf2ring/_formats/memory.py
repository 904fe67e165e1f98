"""Verilog's memory files, for $readmemh and $readmemb: an element's words, or its positions."""

import bisect
import re
from typing import NamedTuple

import numpy as np

from gf2ring._formats import elements, support
from gf2ring._formats.elements import Request
from gf2ring._formats.readers.tables import Row
from gf2ring._util.checks import integer

_WIDEST_POSITION = 64
_DIGIT_BITS = {"x": 4, "b": 1}  # by the letter for format()
_DIGITS = {"x": "0123456789abcdefABCDEF_", "b": "01_"}
# Nothing else shows where one element's positions end. To Verilog it is a comment.
_MARK = "// gf2ring: element "
_UNKNOWN = "this word has unknown (x) or floating (z) bits"
_SAY_WIDTH = "pass word_bits, the width of the memory"
_SAY_PART = "pass addresses=range(first, last + 1) to read a part of the memory"


class _Word(NamedTuple):
    address: int  # counted from the first one that is wanted
    cell: int
    digits: int
    value: int | None  # None if all of it is x, as a word that a simulation never wrote


def _value(row: Row, cell: int, code: str, start: int = 0) -> int:
    text = row.cells[cell][start:]
    if (rest := text.lstrip(_DIGITS[code])) or not text.strip("_"):
        offset = row.offsets[cell] + start + len(text) - len(rest)
        if rest[:1] in ("x", "X", "z", "Z"):
            raise row.source.error(offset, f"{_UNKNOWN}; Verilog has no prefix 0x")
        raise row.source.unexpected(offset, "a hexadecimal digit" if code == "x" else "0 or 1")
    return int(text.replace("_", ""), 1 << _DIGIT_BITS[code])


def _words(code: str, row: Row, request: Request) -> tuple[list[_Word], bool]:
    """Return the words within the request's addresses, and whether an @ leaves any out."""
    wanted, bits = request.addresses or range(elements.MAX_ADDRESS + 1), request.word_bits
    words: dict[int, _Word] = {}
    address, expected, jumps = 0, wanted.start, False
    for cell, text in enumerate(row.cells):
        if text.startswith("@"):
            if (address := _value(row, cell, "x", 1)) > elements.MAX_ADDRESS:
                raise row.error(cell, "this address is beyond the memory of any element")
            continue
        digits = text.replace("_", "")
        if address in wanted:
            value = None if digits and not digits.strip("xX") else _value(row, cell, code)
            if bits and ((value or 0) >> bits or len(digits) > -(-bits // _DIGIT_BITS[code])):
                raise row.error(cell, f"this word is wider than {bits} bits")
            if address in words:
                raise row.error(cell, f"address {address:#x} is written twice")
            words[address] = _Word(address - wanted.start, cell, len(digits), value)
            jumps, expected = jumps or address != expected, address + 1
        elif not re.fullmatch(r"(?i)[0-9a-fxz]+", digits):
            _value(row, cell, code)  # which raises
        elif words and address >= wanted.stop > expected:
            jumps = True
        address += 1
    if request.addresses and (not words or (expected < wanted.stop and not jumps)):
        cause = f"there is no word at the addresses from {expected} to {wanted.stop - 1}"
        raise row.error(len(row.cells), cause)
    return list(words.values()), jumps


def _is_padded(row: Row) -> bool:
    return any(len(text) > 1 and text[0] in "0xX" for text in row.cells)


def _check_same_digits(row: Row, words: list[_Word]) -> None:
    for word in words:
        if word.digits != words[0].digits:
            cause = f"the first word has {words[0].digits} digits, but this one has {word.digits}"
            raise row.error(word.cell, f"{cause}; if the words are not padded, {_SAY_WIDTH}")


def read_words(code: str, row: Row, request: Request) -> list[int]:
    """Read elements that each start at a new word. Words after the last are zero, or never written.

    Only a single element whose addresses jump may leave words out, and they count as zero.
    """
    r, (words, jumps) = request.r, _words(code, row, request)
    if not words:
        raise row.error(len(row.cells), "there is no word")
    if not request.word_bits:
        _check_same_digits(row, words)
    bits = request.word_bits or _DIGIT_BITS[code] * words[0].digits
    size = elements.word_count(r, bits)
    kept = sorted(word for word in words if word.value or (request.many and word.value == 0))
    count = kept[-1].address // size + 1 if kept else 1
    if count > 1 and not request.many:
        word = next(word for word in kept if word.address >= size)
        cause = f"this word is not zero, but r={r} takes only {size} of these; {_SAY_PART}"
        raise row.error(word.cell, cause)
    elements.check_count(row.source, row.offset, count, r)
    within = [word for word in words if word.address < count * size]
    if unwritten := [word for word in within if word.value is None]:
        raise row.error(unwritten[0].cell, f"{_UNKNOWN}; {_SAY_PART}")
    is_complete, has_width = len(within) == count * size, request.word_bits or _is_padded(row)
    is_moved = words[0].address and len(words) >= size and not request.addresses
    if not is_complete and jumps and (count > 1 or is_moved):
        cause = "the addresses leave gaps, so it is not shown where an element starts; "
        raise row.error(words[0].cell, cause + _SAY_PART)
    if not is_complete and not jumps:
        cause = f"r={r} takes {size} words of this width, but they end after {len(within) % size}"
        raise row.error(len(row.cells), cause + ("" if has_width else f"; {_SAY_WIDTH}"))
    # Verilog zero-extends short words. So unpadded words show the width only if they fit exactly.
    fits = is_complete and (words[0].digits > 1 or len(words) == size)
    if not has_width and not fits and any(word.address for word in kept):
        cause = f"these words are not padded, and so do not show their width; {_SAY_WIDTH}"
        raise row.error(words[0].cell, cause)
    parts: list[list[_Word]] = [[] for _ in range(count)]
    for word in kept:
        parts[word.address // size].append(word)
    return [_join(row, part, size, bits, r) if part else 0 for part in parts]


def _join(row: Row, words: list[_Word], size: int, bits: int, r: int) -> int:
    values = {word.address % size: word.value for word in words}
    lower = (f"{values.get(i, 0):0{bits}b}" for i in reversed(range(max(values))))
    value = int(f"{words[-1].value:b}" + "".join(lower), 2)
    return elements.within_ring(row.source, row.offsets[words[-1].cell], value, r)


def write_words(code: str, values: list[int], r: int, word_bits: int, is_batch: bool) -> list[str]:
    step = _DIGIT_BITS[code]
    if integer("word_bits", word_bits, step, elements.MAX_DENSE_R) % step:
        raise ValueError(
            f"'word_bits' must be a multiple of 4, for whole digits, but is {word_bits}; "
            "'readmemb' takes any width"
        )
    width = int(word_bits) // step
    total = width * elements.word_count(r, int(word_bits))
    texts = (f"{value:0{total}{code}}" for value in values)
    return [digits[end - width : end] for digits in texts for end in range(total, 0, -width)]


def read_positions(code: str, row: Row, request: Request) -> list[int]:
    """Read one element, or one after each mark. Words never written may follow the positions."""
    r, source, (words, _) = request.r, row.source, _words(code, row, request)
    marks = [mark.start() for mark in re.finditer(rf"(?i){_MARK}\d", source.raw)]
    if request.addresses and marks and request.many:
        raise source.error(marks[0], "this memory marks its elements; read all, and index them")
    marks = [] if request.addresses else marks
    if len(marks) > 1 and request.many is False:
        raise source.error(marks[1], elements.SAY_MANY)
    elements.check_count(source, row.offset, len(marks), r)
    written = [word for word in words if word.value is not None]
    for index, word in enumerate(words):
        is_spare = (written or marks) and index >= len(written)
        if word.value is None and (not is_spare or word.digits < words[0].digits):
            raise row.error(word.cell, f"{_UNKNOWN}; {_SAY_PART}")
    if _is_padded(row) and not request.word_bits:  # then two lengths show a damaged file
        _check_same_digits(row, written)
    parts: list[list[_Word]] = [[] for _ in range(len(marks) or bool(words or not request.many))]
    for word in written:
        if (index := bisect.bisect(marks, row.offsets[word.cell])) == 0 and marks:
            raise row.error(word.cell, "this position stands before the mark of the first element")
        parts[index - 1].append(word)
    return [
        support.from_positions(
            row.pick(word.cell for word in part),
            np.array([min(word.value or 0, r) for word in part], np.int64),
            r,
        )
        for part in parts
    ]


def write_positions(
    code: str, values: list[int], r: int, word_bits: int, is_batch: bool
) -> list[str]:
    bits = integer("word_bits", word_bits, (r - 1).bit_length(), _WIDEST_POSITION)
    width, lines = -(-bits // _DIGIT_BITS[code]), []
    for index, value in enumerate(values):
        lines += [f"{_MARK}{index}"] * is_batch
        lines += [f"{i:0{width}{code}}" for i in elements.positions_to_write(value)]
    return lines
