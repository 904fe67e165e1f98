"""The rows and cells of a CSV file, as we or a spreadsheet wrote it.

The `csv` module is not used, since it has one limit on the length of a cell for the whole
process, and lets a stray quote swallow the rest of a file.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

TAG, CHECK = "gf2ring_format", "check"

_DELIMITERS = ",;\t|"
_INSIDE_QUOTES = r'[^"]*(?:""[^"]*)*'
_QUOTED = re.compile(rf'(?<![^{_DELIMITERS}\ufeff]) *"{_INSIDE_QUOTES}("?)')
_CHECKSUM = re.compile(r"crc:[0-9a-f]{8}")
_MOST_LINES = 1000  # in one row


class Layout(NamedTuple):
    """How a file spells its rows."""

    names: tuple[str, ...]
    delimiter: str = ","

    def split(self, text: str) -> list[str]:
        """Return the cells of one row."""
        if '"' not in text:
            return list(map(str.strip, text.split(self.delimiter)))
        mark = re.escape(self.delimiter)
        pattern = rf'{mark} *(?:"({_INSIDE_QUOTES})")?([^{mark}]*)'
        cells = re.findall(pattern, self.delimiter + text)
        return [(quoted.replace('""', '"') + rest).strip() for quoted, rest in cells]


def find_layout(text: str) -> Layout | None:
    """Return the layout that a header gives, or None for any other row."""
    if TAG not in text.lower().replace(" ", "_"):
        return None
    delimiter = max(_DELIMITERS, key=text.count)
    names = tuple(name.lower().replace(" ", "_") for name in Layout((), delimiter).split(text))
    return Layout(names, delimiter) if TAG in names else None


def _ends_in_quotes(text: str) -> bool:
    return "" in _QUOTED.findall(text)


def _is_ours(line: str) -> bool:
    return bool(_CHECKSUM.search(line) or find_layout(line))


def rows_of(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the text of each row, after the number of its last line.

    A quoted cell may hold line breaks. A quote that would join two results, or never closes, is
    taken as plain text.
    """
    source = enumerate(lines, start=1)
    ahead: deque[tuple[int, str]] = deque()
    while first := ahead.popleft() if ahead else next(source, None):
        if '"' not in first[1] or not _ends_in_quotes(first[1]):
            yield first
            continue
        text = first[1]
        taken: list[tuple[int, str]] = []
        results = int(_is_ours(text))
        while results < 2 and len(taken) < _MOST_LINES and _ends_in_quotes(text):
            if not (following := ahead.popleft() if ahead else next(source, None)):
                break
            taken.append(following)
            text += following[1]
            results += _is_ours(following[1])
        if results < 2 and not _ends_in_quotes(text):
            yield taken[-1][0], text
        else:
            ahead.extendleft(reversed(taken))
            yield first
