"""The layout of result files, and reading them as we or a spreadsheet wrote them.

A result file is a CSV. Each row starts with its format and version, such as ``gf2ring-dfr-1``,
and ends with a checksum of its values, so a torn or altered row is never taken for a result.
"""

from __future__ import annotations

import csv
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gf2ring._util.files import wide_encoding
from gf2ring.experiments._cells import Codec

TAG, CHECK = "gf2ring_format", "check"
_CHECK_LENGTH = len("crc:01234567")
_TITLE_LINES = 50  # how far down the header may be
_LONGEST_LINE = 1 << 17

Row = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """One kind of result file, and how each of its columns is written."""

    kind: str
    version: int
    columns: Mapping[str, Codec]

    @property
    def header(self) -> tuple[str, ...]:
        """The names of all columns, in the order of a new file."""
        return (TAG, *self.columns, CHECK)

    @property
    def tag(self) -> str:
        """The first cell of each row."""
        return f"gf2ring-{self.kind}-{self.version}"

    def encode(self, row: Row) -> dict[str, str]:
        """Return a row's cells by column name."""
        cells = {TAG: self.tag}
        cells.update((name, codec.write(row[name])) for name, codec in self.columns.items())
        cells[CHECK] = f"crc:{zlib.crc32(','.join(cells.values()).encode()):08x}"
        return cells


class Layout(NamedTuple):
    """How a file spells its rows."""

    names: tuple[str, ...]
    delimiter: str = ","

    def split(self, line: str) -> list[str]:
        """Return the cells of one line."""
        cells = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True), [])
        return [cell.strip() for cell in cells]


def _find_layout(line: str) -> Layout | None:
    """Return the layout that a header line gives, or None for any other line."""
    if TAG not in line.lower().replace(" ", "_"):
        return None
    delimiter = max(",;\t|", key=line.count)
    names = tuple(name.lower().replace(" ", "_") for name in Layout((), delimiter).split(line))
    return Layout(names, delimiter) if TAG in names else None


def _clean(line: str) -> str:
    """Drop the line end, byte order marks, and the zeros that a power cut can leave."""
    return line.replace("\ufeff", "").replace("\0", "").rstrip("\r\n")


class Reader:
    """Streams the rows of one result file. Iterating fills in the attributes.

    Attributes:
        format: Which of the accepted formats the file has; None if it has no header yet.
        layout: The file's columns and delimiter; None likewise.
        torn: The last line, if a write was cut short in it.
        terminated: Whether what comes before ``torn`` ends with a line end.
    """

    def __init__(self, path: Path, formats: Sequence[Format]) -> None:
        self.path = path
        self.format: Format | None = None
        self.layout: Layout | None = None
        self.torn = ""
        self.terminated = True
        self._formats = formats
        with path.open("rb") as file:
            self.encoding = wide_encoding(file.read(64)) or "utf-8"

    def __iter__(self) -> Iterator[Row]:
        errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
        with self.path.open(encoding=self.encoding, errors=errors, newline="") as file:
            lines = enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), start=1)
            self.layout = self._read_header(lines)
            if self.layout is not None:
                yield from self._read_rows(lines, self.layout)

    def _read_header(self, lines: Iterable[tuple[int, str]]) -> Layout | None:
        foreign = False
        for number, line in islice(lines, _TITLE_LINES):
            self.terminated = line.endswith(("\n", "\r"))
            if number == 1 and not self.terminated and self._starts_a_header(line):
                self.torn, self.terminated = line, True
                return None
            if layout := _find_layout(_clean(line)):
                fitting = (f for f in self._formats if set(f.header) <= set(layout.names))
                self.format = next(fitting, None)
                return layout
            foreign = True
        if foreign:
            raise ValueError(
                f"{self.path} is not a gf2ring result file: it has no header with the column "
                f"'{TAG}'. It was left untouched. From a spreadsheet, save results as CSV."
            )
        return None

    def _starts_a_header(self, line: str) -> bool:
        return any(",".join(f.header).startswith(line) for f in self._formats)

    def _read_rows(self, lines: Iterable[tuple[int, str]], layout: Layout) -> Iterator[Row]:
        for number, raw in lines:
            self.terminated = raw.endswith(("\n", "\r"))
            line = _clean(raw)
            if header := _find_layout(line):  # files were joined end to end
                self.layout = layout = header
                continue
            values = layout.split(line)
            if not any(values) or values[0].startswith("#"):
                continue
            cells = dict(zip(layout.names, values, strict=False))
            where = f"{self.path}, line {number}"
            form = self._format_of(cells.get(TAG, ""), layout, where)
            if cells.keys() >= set(form.header) and len(cells[CHECK]) >= _CHECK_LENGTH:
                yield _decode(form, cells, where)
            elif self.terminated or not _could_be_ours(form, layout, values):
                warnings.warn(f"{where}: skipped a row that is cut short.", stacklevel=2)
            else:
                self.torn, self.terminated = raw, True
        if self.format is None:
            raise self._missing_columns(layout)

    def _format_of(self, tag: str, layout: Layout, where: str) -> Format:
        """Return the file's format, once a row's first cell is seen to agree with it."""
        if self.format is not None and self.format.tag.startswith(tag):
            return self.format
        match = re.fullmatch(r"gf2ring-([a-z]+)-(\d{1,9})", tag)
        if not match:
            raise ValueError(
                f"{where} is not a row of results: column '{TAG}' holds {tag[:40]!r}. "
                "Delete the line, or restore the file."
            )
        known = next((f for f in self._formats if f.kind == match[1]), None)
        if known is not None and int(match[2]) > known.version:
            raise ValueError(
                f"{where} has the newer format {tag}, and this release reads up to {known.tag}. "
                "The file was left untouched; upgrade gf2ring to use it."
            )
        if known is not None and known.tag == tag and self.format is None:
            raise self._missing_columns(layout)
        expected = self.format or self._formats[0]
        raise ValueError(
            f"{where} has the format {tag}, where {expected.tag} was expected. "
            "The file was left untouched; give each kind of result a file of its own."
        )

    def _missing_columns(self, layout: Layout) -> ValueError:
        missing = min(
            ([name for name in f.header if name not in layout.names] for f in self._formats),
            key=len,
        )
        return ValueError(
            f"{self.path} lacks the columns {', '.join(missing)}, so it was edited, or holds "
            "another kind or a newer format of results. It was left untouched."
        )


def _could_be_ours(form: Format, layout: Layout, values: Sequence[str]) -> bool:
    """Whether a row that we appended could start with these cells, unlike a note of the user's."""
    whole = dict(zip(layout.names, values[:-1], strict=False))
    filled = {name for name, value in zip(layout.names, values, strict=False) if value}
    return whole.get(TAG, form.tag) == form.tag and filled <= set(form.header)


def _decode(form: Format, cells: Mapping[str, str], where: str) -> Row:
    advice = "Restore the file, or delete the row and run the experiment again to redo it."
    row = {}
    for name, codec in form.columns.items():
        try:
            row[name] = codec.read(cells[name])
        except ValueError:
            raise ValueError(
                f"{where}: column '{name}' cannot hold {cells[name][:40]!r}; "
                f"a spreadsheet may have rounded or reformatted it. {advice}"
            ) from None
    if form.encode(row)[CHECK] != cells[CHECK]:
        raise ValueError(
            f"{where}: the values do not match the row's checksum, so one was edited, rounded "
            f"or damaged. {advice}"
        )
    return row
