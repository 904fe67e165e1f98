"""Lists of positions and of coefficients, with any of the usual brackets and separators."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from gf2ring._formats import elements
from gf2ring._formats.algebraic import is_monotonic
from gf2ring._formats.request import Request
from gf2ring._formats.source import WINDOW, Source, TextError, quote

_CLOSERS = str.maketrans("([{<⟨", ")]}>⟩")
_OPENING = re.compile(r"[(\[{<⟨\s]*")
_ENTRY = re.compile(r"""(?P<gap>[\s,;|]*)(?:(?P<quote>["']?)(?P<word>-?\w[\w.+-]*)(?P=quote))?""")
_DECIMAL = re.compile(r"-?\d{1,30}(?:\.\d{0,30}(?:e[-+]?\d{1,2})?|e[-+]\d{1,2})?", re.I | re.ASCII)
_PREFIXED = re.compile(r"0x[\da-f]{1,16}|0b[01]{1,64}", re.I | re.ASCII)
# A number, and then words that are neither a number nor hexadecimal.
_REMARK = re.compile(
    r"""^[ \t]*"?-?\d[\d.]*"?(?:[ \t,;|]+"?-?\d[\d.]*"?)*[ \t,;|]+
        (?P<remark>["'(]?(?![\da-f \t,;]*$)[^\W\d])""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_NUMPY_LINE = 60  # numpy fills its lines to 75 columns, so shorter ones were not wrapped


class RemarkError(TextError):
    """Words stand beside the numbers of a list."""


class Entries:
    """The words of one flat list, and where each stands. There may be `most` of them."""

    def __init__(self, source: Source, most: int) -> None:
        self.source = source
        self.words: list[str] = []
        self.offsets = array("q")
        self.separator = ""  # between the entries of one line: " ", or a punctuation mark
        self.bare_break: int | None = None  # the first entry after a line break with no mark
        self.row_starts = [0]  # the index of the first entry, and of each after such a break
        start, end = self._within_brackets()
        self.is_bracketed = start > 0
        self._semicolon_break: int | None = None
        self._read(start, end, most)
        if self._semicolon_break and self.separator and self.separator.strip() != ";":
            if self.is_bracketed:
                raise self.rows_error(self._semicolon_break)
            self.bare_break = min(self.bare_break or end, self._semicolon_break)

    def _read(self, start: int, end: int, most: int) -> None:
        source = self.source
        for entry in _ENTRY.finditer(source.text, start, end):
            word, offset = entry["word"], entry.end("gap")
            if word is None:
                break
            if len(self.words) == most:
                raise source.outside_ring(
                    offset, f"there are more than the {most} entries that fit"
                )
            if word[0] > "9":
                self._check_is_no_remark(offset)
            if entry["gap"] != self.separator or not self.separator:
                self._check_gap(entry["gap"], offset)
            self.words.append(word)
            self.offsets.append(offset)
        if entry.end() < end:
            self._check_is_no_remark(entry.end())
            if source.text[entry.end()] in "()[]{}":
                raise source.error(entry.end(), "one flat list is needed, but here is another")
            raise source.unexpected(entry.end(), "a number")

    def _check_is_no_remark(self, offset: int) -> None:
        text = self.source.text
        line_start = text.rfind("\n", max(0, offset - WINDOW), offset) + 1
        if offset - line_start <= WINDOW and not self.is_bracketed:
            remark = _REMARK.match(text, line_start, offset + WINDOW)
            has_lines = "\n" in text[max(0, line_start - 1) : offset + WINDOW]
            if remark and (has_lines or self.source.is_part):
                cause = "a column of remarks stands beside the numbers; "
                cause += "remove it, or put # before each remark"
                raise self.source.error(remark.start("remark"), cause, RemarkError)

    def is_table(self) -> bool:
        """Whether there are several lines, each with the same number of entries, two or more."""
        count, rows = len(self.words), len(self.row_starts)
        return 1 < rows < count and self.row_starts == list(range(0, count, count // rows))

    def is_matrix(self) -> bool:
        """Whether this is a table in brackets, and too narrow for a list that numpy wrapped."""
        if not (self.is_bracketed and self.is_table()):
            return False
        lines = self.source.text.split("\n")
        return max(map(len, lines)) < _NUMPY_LINE

    def rows_error(self, offset: int) -> TextError:
        cause = "these are the rows of a matrix, and not one list; call parse_many or load_many, "
        return self.source.error(offset, cause + "with format='shifts' if they are shifts")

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
            if marks == ";":  # MATLAB's end of a row, unless it stands between all entries
                self._semicolon_break = self._semicolon_break or offset
            elif len(marks) != 1:  # several marks are a spreadsheet's empty cells
                self.bare_break = self.bare_break or offset
                self.row_starts.append(len(self.words))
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
                raise self.source.outside_ring(offset, f"{quote(word)} is too large for an entry")
            raise self.source.error(offset, f"expected a number, but found {quote(word)}")
        value = Decimal(word)
        if value != int(value):
            raise self.source.error(offset, f"{quote(word)} is no integer")
        if int(value.as_tuple().exponent) > 0:
            raise self.source.error(offset, f"{quote(word)} may have been rounded")
        return int(value)


def from_positions(source: Source, r: int, positions: Iterable[tuple[int, int]]) -> int:
    """Return the element with these positions set. Each comes with its offset in the text."""
    data = bytearray((r + 7) // 8)
    for position, offset in positions:
        if not 0 <= position < r:
            raise source.outside_ring(offset, f"position {position} is not from 0 to {r - 1}")
        if data[position >> 3] >> (position & 7) & 1:
            raise source.outside_ring(offset, f"position {position} is repeated")
        data[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(data, "little")


class Support:
    """A list of positions, as read from a text."""

    def __init__(self, source: Source, r: int) -> None:
        self.entries = entries = Entries(source, min(r, elements.MAX_ONES))
        self.positions = [
            int(word) if len(word) < 10 and word.isdecimal() else self._unusual(i, r)
            for i, word in enumerate(entries.words)
        ]
        self._r = r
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

    def element(self) -> int:
        entries = self.entries
        return from_positions(
            entries.source, self._r, zip(self.positions, entries.offsets, strict=True)
        )


def find_support(source: Source, r: int) -> Support:
    """Read a list of positions, with numbers that a terminal broke put together again."""
    support = Support(source, r)
    entries = support.entries
    if not support.has_rows:
        return support
    lacks_comma = entries.is_bracketed and not entries.separator.isspace()
    if (lacks_comma or not support.is_sorted()) and (line := source.unwrapped()):
        try:
            joined = Support(line, r)
            if joined.is_sorted() or (lacks_comma and len(joined.positions) > 0):
                joined.element()
                return joined
        except TextError:
            pass  # the fault is reported below, or by the caller, at its true line and column
    if lacks_comma:
        cause = "a separator is missing before this entry, or a number is broken over two lines"
        raise source.error(entries.bare_break or 0, cause)
    return support


def read_support(source: Source, request: Request) -> int:
    support = find_support(source, request.r)
    if support.entries.is_matrix() and not support.is_sorted():
        raise support.entries.rows_error(support.entries.bare_break or 0)
    return support.element()


def write_support(value: int, r: int) -> str:
    return str(elements.positions_to_write(value))


def _coefficients(source: Source, r: int) -> str:
    """Return the coefficients in the order of the text, as a string of 0 and 1."""
    entries = Entries(source, r)
    if entries.is_matrix():
        raise entries.rows_error(entries.bare_break or 0)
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
            raise source.outside_ring(entries.offsets[i] + len(run) - (count - r), cause)
    return "".join(digits) or "0"


def read_bits(source: Source, request: Request) -> int:
    return int(_coefficients(source, request.r)[::-1], 2)


def read_bits_descending(source: Source, request: Request) -> int:
    return int(_coefficients(source, request.r), 2)


def write_bits(value: int, r: int) -> str:
    return f"{value:0{r}b}"[::-1]


def write_bits_descending(value: int, r: int) -> str:
    return f"[{', '.join(f'{value:b}')}]"
