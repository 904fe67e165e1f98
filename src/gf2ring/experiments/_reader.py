"""The formats of result files, and reading them as we or a spreadsheet wrote them.

A result file is a CSV. Each row starts with its format and version, such as ``gf2ring-dfr-2``,
and ends with a checksum of its values, so a torn or altered row is never taken for a result.
"""

from __future__ import annotations

import io
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from gf2ring._util.files import wide_encoding
from gf2ring.experiments._cells import Codec
from gf2ring.experiments._layout import CHECK, TAG, Layout, find_layout, rows_of

LONGEST_LINE = 1 << 24
_CHECK_LENGTH = len("crc:01234567")
_TITLE_ROWS = 50  # how far down the header may be

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Format:
    """One version of one kind of result file, and how each of its columns is written."""

    kind: str
    version: int
    columns: Mapping[str, Codec]

    @cached_property
    def header(self) -> tuple[str, ...]:
        """The names of all columns, in the order of a new file."""
        return (TAG, *self.columns, CHECK)

    @cached_property
    def tag(self) -> str:
        """The first cell of each row."""
        return f"gf2ring-{self.kind}-{self.version}"

    def fits(self, layout: Layout) -> bool:
        """Whether a file has every column that a row needs."""
        return set(self.header) <= set(layout.names)

    def encode(self, row: Row) -> dict[str, str]:
        """Return a row's cells by column name."""
        cells = {TAG: self.tag}
        cells.update((name, codec.write(row[name])) for name, codec in self.columns.items())
        cells[CHECK] = _checksum(cells.values())
        return cells


def _checksum(cells: Iterable[str]) -> str:
    return f"crc:{zlib.crc32(','.join(cells).encode(errors='replace')):08x}"


def _clean(text: str) -> str:
    """Drop the line end, byte order marks, and the zeros that a power cut can leave."""
    return text.replace("\ufeff", "").replace("\0", "").rstrip("\r\n")


class _Untouched:
    """Reads the rows of one format that are as we wrote them, which is nearly all, quickly."""

    def __init__(self, form: Format, layout: Layout) -> None:
        self._form = form
        places = {name: place for place, name in enumerate(layout.names)}
        self._pick = itemgetter(*(places[name] for name in form.header))
        self._readers = [(name, codec.read) for name, codec in form.columns.items()]
        self._cells: Sequence[str | None] = [None] * len(form.columns)
        self._row: Row = {TAG: form.tag}

    def read(self, values: Sequence[str]) -> Row | None:
        """Return the row, or None if it needs a closer look."""
        try:
            *cells, check = self._pick(values)
            if _checksum(cells) != check:
                return None
            row = self._row.copy()  # most cells repeat those of the row before
            for cell, old, (name, read) in zip(cells[1:], self._cells, self._readers, strict=True):
                if cell != old:
                    row[name] = read(cell)
        except (IndexError, ValueError):
            return None
        self._cells, self._row = cells[1:], row
        return row.copy()


class Reader:
    """Streams the rows of one result file, or of a pipe. Iterating fills in the attributes.

    A row has the values of its format's columns, and under ``TAG`` the format's tag.

    Args:
        path: The file.
        formats: Those to accept, older versions first. One file holds one kind.
        descriptor: The file, already open, to read in place of whatever ``path`` now names.

    Attributes:
        format: The newest format for which the file has the columns; None without a header.
        layout: The columns and delimiter of the file's last header; None likewise.
        header_line: The number of the line on which that header ends.
        torn: The last line, if a write was cut short in it.
        terminated: Whether what comes before ``torn`` ends with a line end.
    """

    def __init__(
        self, path: Path, formats: Sequence[Format], descriptor: int | None = None
    ) -> None:
        self.path = path
        self.format: Format | None = None
        self.layout: Layout | None = None
        self.header_line = 0
        self.encoding = "utf-8"
        self.torn = ""
        self.terminated = True
        self._formats = formats
        self._source = path if descriptor is None else descriptor

    def __iter__(self) -> Iterator[Row]:
        with open(self._source, "rb", closefd=self._source is self.path) as file:
            self.encoding = wide_encoding(file.peek(64)[:64]) or "utf-8"
            errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
            with io.TextIOWrapper(file, self.encoding, errors, newline="") as text:
                rows = rows_of(self._lines(text))
                self.layout = self._read_header(rows)
                if self.layout is not None:
                    yield from self._read_rows(rows, self.layout)

    def _lines(self, file: IO[str]) -> Iterator[str]:
        while line := file.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise self._foreign(f"a line has {LONGEST_LINE} characters or more")
            yield line

    def _read_header(self, rows: Iterable[tuple[int, str]]) -> Layout | None:
        foreign = False
        for number, text in islice(rows, _TITLE_ROWS):
            self.terminated = text.endswith(("\n", "\r"))
            if number == 1 and not self.terminated and self._starts_a_header(text):
                self.torn, self.terminated = text, True
                return None
            if layout := find_layout(_clean(text)):
                fitting = [form for form in self._formats if form.fits(layout)]
                self.format = max(fitting, key=lambda form: len(form.header), default=None)
                self.header_line = number
                return layout
            foreign = True
        if foreign:
            raise self._foreign(f"it has no header with the column '{TAG}'")
        return None

    def _foreign(self, reason: str) -> ValueError:
        return ValueError(
            f"{self.path} is not a gf2ring result file: {reason}. It was left untouched. "
            "From a spreadsheet, save results as CSV."
        )

    def _starts_a_header(self, text: str) -> bool:
        return any(",".join(form.header).startswith(text) for form in self._formats)

    def _versions(self) -> dict[str, Format]:
        """Return the accepted formats of the file's kind, by their tags."""
        kind = self.format and self.format.kind
        return {form.tag: form for form in self._formats if form.kind == kind}

    def _quick_readers(self, layout: Layout) -> dict[str, _Untouched]:
        versions = self._versions().items()
        return {tag: _Untouched(form, layout) for tag, form in versions if form.fits(layout)}

    def _read_rows(self, rows: Iterable[tuple[int, str]], layout: Layout) -> Iterator[Row]:
        quick, place = self._quick_readers(layout), layout.names.index(TAG)
        for number, raw in rows:
            self.terminated = raw.endswith(("\n", "\r"))
            text = _clean(raw)
            values = layout.split(text)
            tag = values[place] if place < len(values) else ""
            if tag in quick and (row := quick[tag].read(values)):
                yield row
            elif header := find_layout(text):  # files were joined end to end
                self.layout = layout = header
                self.header_line = number
                quick, place = self._quick_readers(layout), layout.names.index(TAG)
            elif any(values) and (tag.startswith("gf2ring-") or not values[0].startswith("#")):
                yield from self._read_closely(raw, values, layout, f"{self.path}, line {number}")
        if self.format is None:
            raise self._missing_columns(layout, self._formats)

    def _read_closely(
        self, raw: str, values: Sequence[str], layout: Layout, where: str
    ) -> Iterator[Row]:
        """Yield the result in a row that was reformatted; or find it torn, or say what is wrong."""
        cells = dict(zip(layout.names, values, strict=False))
        form = self._format_of(cells.get(TAG, ""), layout, where)
        torn = not self.terminated and _could_be_ours(self._versions().values(), layout, values)
        if cells.keys() >= set(form.header) and len(cells[CHECK]) >= _CHECK_LENGTH:
            try:
                yield _decode(form, cells, where)
                return
            except ValueError:
                if not torn or layout.names[len(cells) - 1] == CHECK:
                    raise
        if torn:
            self.torn, self.terminated = raw, True
        else:
            warnings.warn(f"{where}: skipped a row that is cut short.", stacklevel=2)

    def _format_of(self, tag: str, layout: Layout, where: str) -> Format:
        """Return a row's format, once its first cell is seen to agree with the file's kind."""
        versions = self._versions()
        if tag in versions and versions[tag].fits(layout):
            return versions[tag]
        if self.format and tag not in versions and self.format.tag.startswith(tag):
            return self.format
        match = re.fullmatch(r"gf2ring-([a-z]+)-(\d{1,9})", tag)
        if not match:
            raise ValueError(
                f"{where} is not a row of results: column '{TAG}' holds {tag[:40]!r}. "
                "Delete the line, or restore the file."
            )
        known = [form for form in self._formats if form.kind == match[1]]
        if known and int(match[2]) > known[-1].version:
            raise ValueError(
                f"{where} has the newer format {tag}, and this release reads up to "
                f"{known[-1].tag}. The file was left untouched; upgrade gf2ring to use it."
            )
        same = [form for form in known if form.tag == tag]
        if same and (tag in versions or self.format is None):
            raise self._missing_columns(layout, same)
        expected = self.format or self._formats[-1]
        raise ValueError(
            f"{where} has the format {tag}, where {expected.tag} was expected. "
            "The file was left untouched; give each kind of result a file of its own."
        )

    def _missing_columns(self, layout: Layout, formats: Sequence[Format]) -> ValueError:
        missing = min(
            ([name for name in form.header if name not in layout.names] for form in formats),
            key=len,
        )
        return ValueError(
            f"{self.path} lacks the columns {', '.join(missing)}, so it was edited, or holds "
            "another kind or a newer format of results. It was left untouched."
        )


def _could_be_ours(forms: Iterable[Format], layout: Layout, values: Sequence[str]) -> bool:
    """Whether a row that we appended could start with these cells, unlike a note of the user's."""
    whole = dict(zip(layout.names, values[:-1], strict=False))
    filled = {name for name, value in zip(layout.names, values, strict=False) if value}
    return any(whole.get(TAG, f.tag) == f.tag and filled <= set(f.header) for f in forms)


def _decode(form: Format, cells: Mapping[str, str], where: str) -> Row:
    advice = "Restore the file, or delete the row and run the experiment again to redo it."
    row: Row = {TAG: form.tag}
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
