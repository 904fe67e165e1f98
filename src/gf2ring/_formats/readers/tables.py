"""Tables: lines become rows of cells, with one separator for the whole table."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gf2ring._formats.readers import numbers
from gf2ring._formats.readers.source import Source, TextError, only

DIGITS = "0123456789"

# If a table has several of these, the first is its separator, and the others belong to the cells.
_SEPARATORS = {
    "|": re.compile(r"\| *[^\s|]"),
    "\t": re.compile(r"[^\s,;&] *\t[ \t]*[^\s,;&]"),
    "&": re.compile("&"),
    ";": re.compile(r";[ \t]*[^\s,;]"),
    ",": re.compile(r",[ \t]*[^\s,;]"),
}
_EMPTY = "this cell is empty; fill it, or remove it with its separator"
_QUOTED = re.compile(r'"[^"\n]*"')
MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[ :|-]*")
_SURE_RULE = re.compile(r"(?=.*(?:---|:-|-:))[ :|-]*")  # shorter dashes could be zero blocks


class Row:
    """The cells of a line, or of a list. `line` is its outline, which starts at `offset`."""

    bracket = ""  # the one that opens the list
    format: str | None = None  # what a call such as nmod_poly(...) says that the cells are
    is_column = False  # each cell stood on a line of its own
    _is_as_written = True  # so that the line alone shows where its cells end

    def __init__(self, source: Source, offset: int, line: str, separator: str) -> None:
        self.source, self.offset, self.line, self.separator = source, offset, line, separator

    @cached_property
    def _outlines(self) -> list[str]:
        line, separator = self.line, self.separator
        if '"' not in line and "'" not in line:
            if separator == " ":
                return line.split()
            return [cell.strip() for cell in line.split(separator)] if line else []
        quote = '"' if '"' in line else "'"
        csv.field_size_limit(max(csv.field_size_limit(), len(line)))
        reader = csv.reader(
            [line], delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
        )
        try:
            return [cell.strip() for cell in next(reader)]
        except csv.Error as error:
            raise self.source.error(self.offset, f"this row is badly quoted: {error}") from None

    @cached_property
    def offsets(self) -> list[int]:
        offsets, at = [], 0
        for cell in self._outlines:
            piece = re.split("[\"']", cell)[0] if '"' in cell or "'" in cell else cell
            at = max(at, self.line.find(piece, at))
            offsets.append(self.offset + at)
            at += len(cell) + 1
        return offsets

    @cached_property
    def cells(self) -> list[str]:
        text = self.source.text
        if text.startswith(self.line, self.offset):
            return self._outlines
        spans = zip(self.offsets, self._outlines, strict=True)
        return [text[offset : offset + len(cell)] for offset, cell in spans]

    def with_cells(self, cells: list[str], offsets: list[int]) -> "Row":
        offset = offsets[0] if offsets else self.offset
        row = Row(self.source, offset, self.separator.join(cells), self.separator)
        row.cells, row.offsets, row.format = cells, offsets, self.format
        row._is_as_written = False
        return row

    def pick(self, columns: Iterable[int]) -> "Row":
        kept = [i for i in columns if i < len(self.cells)]
        return self.with_cells([self.cells[i] for i in kept], [self.offsets[i] for i in kept])

    def each(self) -> Iterator["Row"]:
        """Yield each cell as a row of its own."""
        for cell, offset in zip(self.cells, self.offsets, strict=True):
            if not cell:
                raise self.source.error(offset, _EMPTY)
            yield self.with_cells([cell], [offset])

    def error(self, index: int, cause: str) -> TextError:
        """Return the error for a cell, or for the end of the row if there is no such cell."""
        is_cell = index < len(self.cells)
        offset = self.offsets[index] if is_cell else self.offset + len(self.line)
        return self.source.error(offset, cause)

    def number(self, index: int, limit: int) -> int:
        """Return a cell as `numbers.whole_number` reads it."""
        if not (cell := self.cells[index]):
            raise self.error(index, _EMPTY)
        try:
            value = numbers.whole_number(cell, limit)
        except ValueError as error:
            raise self.error(index, str(error)) from None
        if value is None:
            start = numbers.NUMBER.match(cell)
            length = len(cell) - len(cell[start.end() :].lstrip()) if start else 0
            needed = "the end of the number" if 0 < length < len(cell) else "a number"
            raise self.source.unexpected(self.offsets[index] + length % len(cell), needed)
        return value

    def integers(self, limit: int) -> NDArray[np.int64]:
        """Return all cells as numbers, clamped to the range from -2 to `limit`."""
        line, separator = self.line, self.separator
        if self._is_as_written and line.strip() and only(line, f"{DIGITS} \n{separator}"):
            values = np.fromstring(line.replace(separator, " "), np.int64, sep=" ")
            bare = "" if separator == " " else separator + line.replace(" ", "") + separator
            is_sound = 2 * separator not in bare and "\n" not in bare
            if not bare or (is_sound and len(values) == line.count(separator) + 1):
                return np.minimum(values, limit, out=values)
        known: dict[str, int] = {}
        for index, cell in enumerate(self.cells):
            if cell not in known:
                known[cell] = max(-2, min(self.number(index, limit), limit))
        return np.fromiter(map(known.__getitem__, self.cells), np.int64, len(self.cells))


def join(rows: Sequence[Row]) -> Row:
    """Return the cells of several rows as one."""
    cells = [cell for row in rows for cell in row.cells]
    joined = rows[0].with_cells(cells, [offset for row in rows for offset in row.offsets])
    joined.is_column = all(len(row.cells) == 1 for row in rows)
    return joined


def separator_of(source: Source, text: str, default: str, is_list: bool) -> str:
    """Return the character that separates the cells. In a list, a tab is only white space."""
    text = _QUOTED.sub("q", text) if '"' in text else text
    is_latex = "&" in text and (source.has_latex or (" & " in text and "," not in text))
    for mark, between_cells in _SEPARATORS.items():
        may_part = {"&": is_latex, "\t": not is_list}.get(mark, True)
        if may_part and mark in text and between_cells.search(text):
            return mark
    return default


def split(source: Source, offset: int, text: str, separator: str) -> list[Row]:
    """Return the rows of an outline, without empty rows and without empty outer columns.

    If all rows have the same number of cells, other empty cells are kept. If not, a separator at
    the end of a line is dropped, as in a list that continues on the next line.
    """
    rows, padding = [], []
    for line in text.split("\n"):
        cells = line.lstrip(" " if separator == "\t" else " \t")
        cells = cells.removeprefix("|") if separator == "|" else cells
        start, offset = offset + len(line) - len(cells), offset + len(line) + 1
        if cells.strip(f' \t,;"{separator}') or cells == '""':  # CSV's row of one empty cell
            unquoted = cells.replace(separator + '""', separator + "  ")
            filled = cells[: len(unquoted.rstrip(f" \t,;{separator}"))]
            rows.append(Row(source, start, filled, separator))
            padding.append(cells.count(separator, len(filled)) * (separator != " "))
    if separator == "|" and len(rows) > 1 and _SURE_RULE.fullmatch(rows[1].line):
        del rows[1], padding[1]
    indent = min((len(row.line) - len(row.line.lstrip("\t")) for row in rows), default=0)
    for row in rows if indent else ():
        row.offset, row.line = row.offset + indent, row.line[indent:]
    widths = (len(row.cells) + spare for row, spare in zip(rows, padding, strict=True))
    if len(set(padding)) > 1 and len(set(widths)) == 1:
        least = min(padding)
        return [
            Row(source, row.offset, row.line + separator * (spare - least), separator)
            for row, spare in zip(rows, padding, strict=True)
        ]
    return rows
