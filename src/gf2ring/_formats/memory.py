"""Verilog's memory files, for $readmemh and $readmemb: an element's words, or its positions."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gf2ring._formats import elements
from gf2ring._formats.digits import within_ring
from gf2ring._formats.lists import from_positions
from gf2ring._formats.request import Request
from gf2ring._formats.source import OutsideRingError, Source, TextError, quote
from gf2ring._util.checks import integer

_WIDEST_POSITION = 64
_WORD = re.compile(r"(?P<at>@)?(?:0x)?(?P<digits>[^\s,;]*)[\s,;]*", re.IGNORECASE)
# Nothing else shows where one element's positions end. To Verilog it is a comment.
_MARK = "// gf2ring: element {}"
MARKS = re.compile(r"// gf2ring: element \d", re.IGNORECASE)
_UNKNOWN = "this word has unknown (x) or floating (z) bits"
_SECOND_ELEMENT = "one element is needed, but here is another; call parse_many or load_many"
_SAY_WIDTH = "pass word_bits, the width of the memory"
_SAY_PART = "pass addresses=range(first, last + 1) to read a part of the memory"


class Base(NamedTuple):
    name: str
    digit_bits: int
    stray: re.Pattern[str]
    code: str  # for format()


HEXADECIMAL = Base("hexadecimal", 4, re.compile(r"[^0-9a-fA-F_]"), "x")
BINARY = Base("binary", 1, re.compile(r"[^01_]"), "b")


class WidthError(TextError):
    """The text does not show the width of its words."""


class LongerMemoryError(OutsideRingError):
    """The memory holds more than one element."""


class _Word(NamedTuple):
    address: int
    offset: int
    digits: int
    value: int | None  # None if all of it is x, as a word that a simulation never wrote


class _Memory:
    """The words of a file that lie within the request's addresses, and what the file shows."""

    def __init__(self, source: Source, request: Request, base: Base) -> None:
        self._source, self._base, self._word_bits = source, base, request.word_bits
        self._wanted = request.addresses
        self.start = self._wanted.start if self._wanted else 0
        self.jumps = 0  # how often @ leads to, or past, one of the wanted words
        self.is_padded = False
        self.count = 0  # of all words, wanted or not

    def __iter__(self) -> Iterator[_Word]:
        source, wanted = self._source, self._wanted
        address, expected, seen = 0, self.start, set()
        for word in _WORD.finditer(source.text):
            if not word[0]:
                break
            digits = word["digits"].replace("_", "")
            if word["at"]:
                self._check_digits(word, HEXADECIMAL)
                address = int(digits, 16)
                if address > elements.MAX_ADDRESS:
                    cause = "this address is beyond the memory of any element"
                    raise source.outside_ring(word.start(), cause)
                continue
            self.count += 1
            is_wanted = wanted is None or address in wanted
            is_unwritten = bool(digits) and not digits.strip("xX")
            if not is_unwritten and (is_wanted or not re.fullmatch(r"(?i)[\da-fxz]+", digits)):
                self._check_digits(word, self._base)
            self.is_padded |= len(digits) > 1 and (digits[0] == "0" or is_unwritten)
            if is_wanted:
                if address in seen:
                    raise source.error(word.start(), f"address {address:#x} is written twice")
                seen.add(address)
                self.jumps += address != expected
                expected = address + 1
                value = None if is_unwritten else int(digits, 1 << self._base.digit_bits)
                self._check_fits(word.start(), digits, value or 0)
                yield _Word(address, word.start(), len(digits), value)
            elif wanted and address >= wanted.stop > expected and seen:
                self.jumps += 1
            address += 1
        if wanted and not seen:
            cause = f"there is no word at the addresses from {wanted.start} to {wanted.stop - 1}"
            raise source.error(len(source.text), cause)
        if wanted and expected < wanted.stop and not self.jumps:
            cause = f"the last word has the address {expected - 1}, before {wanted.stop - 1}"
            raise source.error(len(source.text), cause)

    def _check_digits(self, word: re.Match[str], base: Base) -> None:
        stray = base.stray.search(word["digits"])
        if stray or not word["digits"].strip("_"):
            offset = word.start("digits") + (stray.start() if stray else 0)
            if self._source.text[offset : offset + 1] in ("x", "X", "z", "Z"):
                raise self._source.error(offset, _UNKNOWN)
            raise self._source.unexpected(offset, f"a {base.name} digit")

    def _check_fits(self, offset: int, digits: str, value: int) -> None:
        bits = self._word_bits
        if bits and (value >> bits or len(digits) > -(-bits // self._base.digit_bits)):
            raise self._source.error(offset, f"{quote(digits)} is wider than {bits} bits")


def _check_same_digits(source: Source, word: _Word, digits: int) -> None:
    if word.digits != digits:
        cause = f"the first word has {digits} digits, but this one has {word.digits}; "
        cause += f"if the words are not padded, {_SAY_WIDTH}"
        raise source.error(word.offset, cause, WidthError)


def read_words(base: Base, source: Source, request: Request, many: bool) -> list[int]:
    """Read elements that each start a word. Words after the last are zero, or never written.

    Only a single element whose addresses jump may leave words out, and they count as zero.
    """
    r, memory = request.r, _Memory(source, request, base)
    words = iter(memory)
    first = next(words, None)
    if first is None:
        raise source.unexpected(len(source.text), "a word")
    bits = request.word_bits or base.digit_bits * first.digits
    size = elements.word_count(r, bits)
    found: dict[int, dict[int, _Word]] = {}  # by element, and by the word's index within it
    unwritten: _Word | None = None
    for word in itertools.chain([first], words):
        if not request.word_bits:
            _check_same_digits(source, word, first.digits)
        element, index = divmod(word.address - memory.start, size)
        if word.value is None:
            if element == 0:
                raise source.error(word.offset, _UNKNOWN)
            unwritten = min(unwritten or word, word)
        elif element == 0 or many:
            if element >= elements.most_elements(r):
                raise source.error(word.offset, elements.too_many(r))
            found.setdefault(element, {})[index] = word
        elif word.value:
            cause = f"word {word.address} is not zero, but r={r} takes only {size} of these; "
            raise source.error(word.offset, cause + _SAY_PART, LongerMemoryError)
    if first.address and memory.jumps == 1 and memory.count >= size and not request.addresses:
        cause = f"a whole element stands at the address {first.address}, and none at 0; "
        raise source.error(first.offset, cause + _SAY_PART, LongerMemoryError)
    count = max(found, default=0) + 1
    if unwritten and unwritten.address - memory.start < count * size:
        raise source.error(unwritten.offset, f"{_UNKNOWN}; {_SAY_PART}")
    if count > 1 and memory.jumps and sum(map(len, found.values())) < count * size:
        cause = "the addresses leave gaps, so it is not shown where each element starts; "
        raise source.error(word.offset, cause + _SAY_PART, LongerMemoryError)
    last = len(found.get(count - 1, ()))
    is_shown = request.word_bits or memory.is_padded
    if last < size and not memory.jumps:
        cause = f"r={r} takes {size} words of this width, but they end after {last}"
        if is_shown:
            raise source.outside_ring(len(source.text), cause)
        cause += f"; if the words are not padded, {_SAY_WIDTH}"
        raise source.error(len(source.text), cause, WidthError)
    if not is_shown:
        _check_width_is_shown(source, memory, found, size, first)
    return [_join(source, r, bits, found.get(element, {})) for element in range(count)]


def _check_width_is_shown(
    source: Source,
    memory: _Memory,
    found: dict[int, dict[int, _Word]],
    size: int,
    first: _Word,
) -> None:
    """Verilog extends short words, so words without padding show their width only by fitting."""
    words = [word for element in found.values() for word in element.values()]
    if not any(word.value for word in words if word.address > memory.start) and len(found) < 2:
        return  # every width gives the same
    is_complete = len(words) == size * (max(found) + 1)
    if is_complete and (first.digits > 1 or memory.count == size):
        return
    cause = f"these words are not padded, and so do not show their width; {_SAY_WIDTH}"
    raise source.error(first.offset, cause, WidthError)


def _join(source: Source, r: int, bits: int, words: dict[int, _Word]) -> int:
    if not words:
        return 0
    top = max(words)
    lower = (words[i].value if i in words else 0 for i in range(top - 1, -1, -1))
    digits = f"{words[top].value:b}" + "".join(f"{value:0{bits}b}" for value in lower)
    return within_ring(source, r, int(digits, 2), words[top].offset)


def write_words(base: Base, values: list[int], r: int, word_bits: int, is_batch: bool) -> list[str]:
    step = base.digit_bits
    if integer("word_bits", word_bits, step, elements.MAX_DENSE_R) % step:
        raise ValueError(
            f"'word_bits' must be a multiple of 4, for whole digits, but is {word_bits}; "
            "'readmemb' takes any width"
        )
    width = int(word_bits) // step
    total = width * elements.word_count(r, int(word_bits))
    texts = (f"{value:0{total}{base.code}}" for value in values)
    return [digits[end - width : end] for digits in texts for end in range(total, 0, -width)]


def read_positions(base: Base, source: Source, request: Request, many: bool) -> list[int]:
    """Read one element, or one after each mark. Words never written may follow the positions."""
    r, marks = request.r, [mark - source.start for mark in source.element_marks]
    if request.addresses and marks and many:
        raise ValueError("this memory marks its elements; read all of them, and index the batch")
    marks = [] if request.addresses else marks
    if len(marks) > (elements.most_elements(r) if many else 1):
        cause = elements.too_many(r) if many else _SECOND_ELEMENT
        raise source.error(max(marks[1], 0), cause)
    values = [0] * len(marks)
    positions = _positions(source, request, _Memory(source, request, base))
    for index, group in itertools.groupby(positions, lambda entry: bisect.bisect(marks, entry[1])):
        if not marks:
            return [from_positions(source, r, group)]
        if index == 0:
            raise source.error(0, "this position stands before the mark of the first element")
        values[index - 1] = from_positions(source, r, group)
    return values or ([] if many else [0])


def _positions(source: Source, request: Request, memory: _Memory) -> Iterable[tuple[int, int]]:
    """Yield each position and its offset. Padded words of two lengths are a damaged file."""
    first = other = unwritten = None
    for word in memory:
        if word.value is None:
            if first and word.digits < first.digits:  # no row of a dump, but a value unknown
                raise source.error(word.offset, _UNKNOWN)
            unwritten = unwritten or word
            continue
        if unwritten:
            raise source.error(unwritten.offset, f"{_UNKNOWN}; {_SAY_PART}")
        first = first or word
        other = other or (word if word.digits != first.digits else None)
        if other and memory.is_padded and not request.word_bits:
            _check_same_digits(source, other, first.digits)
        if word.value >> _WIDEST_POSITION:
            raise source.outside_ring(word.offset, "this word is too large for a position")
        yield word.value, word.offset
    if unwritten and not first and not source.element_marks:
        raise source.error(unwritten.offset, _UNKNOWN)


def write_positions(
    base: Base, values: list[int], r: int, word_bits: int, is_batch: bool
) -> list[str]:
    bits = integer("word_bits", word_bits, (r - 1).bit_length(), _WIDEST_POSITION)
    width, lines = -(-bits // base.digit_bits), []
    for index, value in enumerate(values):
        if is_batch:
            lines.append(_MARK.format(index))
        lines += [f"{i:0{width}{base.code}}" for i in elements.positions_to_write(value)]
    return lines
