"""Lists of positions and of coefficients, with any of the usual brackets and separators."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from gf2ring._formats.algebraic import is_monotonic
from gf2ring._formats.source import Source, TextError, quote

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly
    from gf2ring._ring.ring import Ring

_CLOSERS = str.maketrans("([{<⟨", ")]}>⟩")
_OPENING = re.compile(r"[(\[{<⟨\s]*")
_ENTRY = re.compile(r"""(?P<gap>[\s,;|]*)(?:(?P<quote>["']?)(?P<word>-?\w[\w.+-]*)(?P=quote))?""")
_DECIMAL = re.compile(r"-?\d{1,30}(?:\.\d{0,30}(?:e[-+]?\d{1,2})?|e[-+]\d{1,2})?", re.I | re.ASCII)
_PREFIXED = re.compile(r"0x[\da-f]{1,16}|0b[01]{1,64}", re.I | re.ASCII)


class Entries:
    """The words of one flat list, and where each stands. There may be `most` of them."""

    def __init__(self, source: Source, most: int) -> None:
        self.source = source
        self.words: list[str] = []
        self.offsets = array("q")
        self.separator = ""  # between the entries of one line: " ", or a punctuation mark
        self.bare_break: int | None = None  # the first entry after a line break with no mark
        start, end = self._within_brackets()
        self.is_bracketed = start > 0
        for entry in _ENTRY.finditer(source.text, start, end):
            word, offset = entry["word"], entry.end("gap")
            if word is None:
                break
            if len(self.words) == most:
                raise source.misfit(offset, f"there are more than the {most} entries that fit")
            if entry["gap"] != self.separator or not self.separator:
                self._check_gap(entry["gap"], offset)
            self.words.append(word)
            self.offsets.append(offset)
        if entry.end() < end:
            if source.text[entry.end()] in "()[]{}":
                raise source.error(entry.end(), "one flat list is needed, but here is another")
            raise source.unexpected(entry.end(), "a number")

    def _within_brackets(self) -> tuple[int, int]:
        text = self.source.text
        opening = _OPENING.match(text)
        start, end = opening.end() if opening else 0, len(text)
        for offset in range(start):
            if not text[offset].isspace():
                while end > start and (text[end - 1].isspace() or text[end - 1] == ","):
                    end -= 1
                if end == start or text[end - 1] != text[offset].translate(_CLOSERS):
                    raise self.source.error(offset, "this bracket is not closed at the end")
                end -= 1
        return start, end

    def _check_gap(self, gap: str, offset: int) -> None:
        marks = "".join(gap.split())
        if not self.words:
            if marks:
                raise self.source.error(offset, "an entry is missing before this one")
        elif "\n" in gap:
            if not marks and self.bare_break is None:
                self.bare_break = offset
        elif len(marks) > 1:
            raise self.source.error(offset, "an entry is missing before this one")
        elif self.separator and (marks or " ") != (self.separator.strip() or " "):
            cause = "the separator changes here, so this may be a table or a number in two parts"
            raise self.source.error(offset, cause)
        else:
            self.separator = gap or " "

    def number(self, index: int) -> int:
        """Return an entry as an integer. It may be written as a float, if that is exact."""
        word, offset = self.words[index], self.offsets[index]
        if _PREFIXED.fullmatch(word):
            return int(word, 0)
        if not _DECIMAL.fullmatch(word):
            if word.isascii() and word.isdigit():
                raise self.source.misfit(offset, f"{quote(word)} is too large for an entry")
            raise self.source.error(offset, f"expected a number, but found {quote(word)}")
        value = Decimal(word)
        if value != int(value):
            raise self.source.error(offset, f"{quote(word)} is no integer")
        if int(value.as_tuple().exponent) > 0:
            raise self.source.error(offset, f"{quote(word)} may have been rounded")
        return int(value)


def from_positions(
    source: Source, ring: Ring, positions: Sequence[int], offsets: Sequence[int]
) -> Poly:
    """Return the element with these positions set. Each must be below r, and appear once."""
    bits = bytearray(ring.r)
    for position, offset in zip(positions, offsets, strict=True):
        if not 0 <= position < ring.r:
            raise source.misfit(offset, f"position {position} is not from 0 to {ring.r - 1}")
        if bits[position]:
            raise source.misfit(offset, f"position {position} is repeated")
        bits[position] = 1
    return ring.from_bits(np.frombuffer(bits, np.uint8))


class Support:
    """A list of positions, as read from a text."""

    def __init__(self, source: Source, ring: Ring) -> None:
        self.entries = entries = Entries(source, ring.r)
        self.positions = [
            int(word) if len(word) < 10 and word.isdecimal() else self._unusual(i, ring.r)
            for i, word in enumerate(entries.words)
        ]
        self._ring = ring
        # Several lines of several entries may be several elements, or hold a broken number.
        self.has_rows = bool(entries.separator) and entries.bare_break is not None

    def _unusual(self, index: int, r: int) -> int:
        entries = self.entries
        position, word = entries.number(index), entries.words[index]
        if re.fullmatch(r"[1-9]\d{0,2}\.000", word) and 1000 * position < r:
            cause = f"{quote(word)} could be {position} or {1000 * position}"
            raise entries.source.error(entries.offsets[index], cause)
        return position

    def is_sorted(self) -> bool:
        return is_monotonic(np.array(self.positions, object))

    def element(self) -> Poly:
        entries = self.entries
        return from_positions(entries.source, self._ring, self.positions, entries.offsets)


def find_support(source: Source, ring: Ring) -> Support:
    """Read a list of positions, with numbers that a terminal broke put together again."""
    support = Support(source, ring)
    entries = support.entries
    if not support.has_rows:
        return support
    lacks_comma = entries.is_bracketed and not entries.separator.isspace()
    if (lacks_comma or not support.is_sorted()) and (line := source.unwrapped()):
        try:
            joined = Support(line, ring)
            if joined.is_sorted() or (lacks_comma and len(joined.positions) > 0):
                joined.element()
                return joined
        except TextError:
            pass  # the fault is reported below, or by the caller, at its true line and column
    if lacks_comma:
        cause = "a separator is missing before this entry, or a number is broken over two lines"
        raise source.error(entries.bare_break or 0, cause)
    return support


def read_support(source: Source, ring: Ring) -> Poly:
    return find_support(source, ring).element()


def write_support(poly: Poly) -> str:
    return str(poly.support().tolist())


def _coefficients(source: Source, r: int) -> str:
    """Return the coefficients in the order of the text, as a string of 0 and 1."""
    entries = Entries(source, r)
    may_run_together = not entries.separator.strip() and (
        not entries.is_bracketed or len(entries.words) == 1
    )
    digits, count = [], 0
    for i, word in enumerate(entries.words):
        run = word.replace("_", "") if may_run_together else word
        if run.strip("01") or (len(run) > 1 and not may_run_together):
            if may_run_together and word.isdecimal():
                at = len(word) - len(word.lstrip("01"))
                raise source.unexpected(entries.offsets[i] + at, "only 0 and 1")
            run = str(entries.number(i))
            if run not in ("0", "1") or word[:2].lower() == "0b":
                cause = f"a coefficient must be 0 or 1, not {quote(word)}"
                raise source.error(entries.offsets[i], cause)
        digits.append(run)
        count += len(run)
        if count > r:
            cause = f"there are more than the {r} coefficients of an element"
            raise source.misfit(entries.offsets[i] + len(run) - (count - r), cause)
    return "".join(digits) or "0"


def read_bits(source: Source, ring: Ring) -> Poly:
    return ring.from_int(int(_coefficients(source, ring.r)[::-1], 2))


def read_bits_descending(source: Source, ring: Ring) -> Poly:
    return ring.from_int(int(_coefficients(source, ring.r), 2))


def write_bits(poly: Poly) -> str:
    return f"{int(poly):0{poly.r}b}"[::-1]


def write_bits_descending(poly: Poly) -> str:
    return f"[{', '.join(f'{int(poly):b}')}]"
