"""Reading a result file as we, a spreadsheet or a crash left it."""

from __future__ import annotations

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from gf2ring.experiments._results._rows import CHECK, TAG, Format, Row, checksum

LONGEST_LINE = 1 << 24
_TITLE_LINES = 50  # how far down the header may be
_DELIMITERS = ",;\t|"
_HEADER = re.compile(TAG.replace("_", "[_ ]"), re.IGNORECASE)
_CHECKSUM = re.compile(r"crc:[0-9a-f]{8}")
_REDO = "Restore the file, or delete the row and run the experiment again to redo it."


class ForeignFile(ValueError):
    """A file has no header of ours."""


class Reader:
    """Streams the rows of one result file, or of a pipe. Iterating fills in the attributes.

    Args:
        path: The file.
        formats: Those to accept, older versions first. One file holds one kind.
        descriptor: The file, already open, to read in place of whatever ``path`` now names.

    Attributes:
        kind: That of the formats for which the file has the columns; None without a header.
        names: The columns of the file's last header, which ends on line ``header_line``.
        delimiter: What separates them.
        torn: The last line, if a write was cut short in it.
        terminated: Whether what comes before ``torn`` ends with a line end.
    """

    def __init__(
        self, path: Path, formats: Sequence[Format], descriptor: int | None = None
    ) -> None:
        self.path, self._formats, self._descriptor = path, formats, descriptor
        self.kind: str | None = None
        self.names: list[str] = []
        self.delimiter, self.encoding = ",", "utf-8"
        self.header_line = self._line = self._tag_place = 0
        self.torn, self.terminated = "", True
        self._readable: dict[str, tuple[Format, Any]] = {}  # by tag, with a getter of the cells

    def __iter__(self) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        source = self.path if self._descriptor is None else self._descriptor
        with open(source, "rb", closefd=self._descriptor is None) as file:
            self.encoding = json.detect_encoding(file.peek(4)[:4]).removesuffix("-sig")
            errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
            with io.TextIOWrapper(file, self.encoding, errors, newline="") as text:
                lines = self._lines(text)
                for line in lines:
                    # Nearly all lines are as we wrote them, which their checksum proves.
                    row = self._intact(line.rstrip("\r\n").split(self.delimiter))
                    if row is not None and '"' not in line:
                        yield row
                    else:
                        yield from self._read_closely(line, lines)
        if self.names and self.kind is None:
            raise self._missing_columns(self._formats)
        if self._line and not self.names and not self.torn:
            raise self._foreign()

    def _lines(self, file: IO[str]) -> Iterator[str]:
        line = "\n"
        for self._line, line in enumerate(iter(partial(file.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise self._foreign(f"a line has {LONGEST_LINE} characters or more")
            yield line
        self.terminated = line.endswith(("\n", "\r")) or bool(self.torn)

    def _intact(self, cells: Sequence[str]) -> Row | None:
        try:
            form, pick = self._readable[cells[self._tag_place]]
            ours = pick(cells)
        except LookupError:
            return None
        return Row(form, ours) if checksum(ours[:-1]) == ours[-1] else None

    def _read_closely(self, line: str, more: Iterator[str]) -> Iterator[Row]:
        """Read the record that starts with this line: a title, a header, a comment or a result."""
        taken: list[str] = []  # several lines, if a quoted cell has line breaks

        def cleaned() -> Iterator[str]:
            for text in chain([line], more):
                taken.append(text)
                yield text.replace("\ufeff", "").replace("\0", "")  # a power cut can leave zeros

        is_header = _HEADER.search(line) and not _CHECKSUM.search(line)
        delimiter = max(_DELIMITERS, key=line.count) if is_header else self.delimiter
        try:
            record = next(csv.reader(cleaned(), delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            raise self._foreign(f"a quote above line {self._line} is never closed") from None
        cells = [cell.strip() for cell in record]
        names = [cell.lower().replace(" ", "_") for cell in cells]
        is_last = not taken[-1].endswith(("\n", "\r"))
        if taken[1:] and any(
            re.search("[\r\n]", cell) and (_CHECKSUM.search(cell) or _HEADER.search(cell))
            for cell in record
        ):  # a stray quote has swallowed lines of ours
            for text in taken:
                yield from self._read_closely(text, iter(()))
        elif self._line == 1 and any(",".join(f.header).startswith(line) for f in self._formats):
            self.torn = line
        elif TAG in names:  # also further down, where files were joined end to end
            self._use_header(names, delimiter)
        elif not self.names:
            if self._line >= _TITLE_LINES:
                raise self._foreign()
        elif (row := self._intact(cells) or self._reformatted(cells, line * is_last)) is not None:
            yield row

    def _use_header(self, names: list[str], delimiter: str) -> None:
        self.names, self.delimiter, self.header_line = names, delimiter, self._line
        self._tag_place = names.index(TAG)
        fitting = [form for form in self._formats if set(form.header) <= set(names)]
        if self.kind is None and fitting:
            self.kind = max(fitting, key=lambda form: len(form.header)).kind
        self._readable = {
            form.tag: (form, itemgetter(*map(names.index, form.header)))
            for form in fitting
            if form.kind == self.kind
        }

    def _reformatted(self, values: list[str], last_line: str) -> Row | None:
        """Return the result in a row that a spreadsheet changed, or None if the row holds none."""
        cells, where = dict(zip(self.names, values, strict=False)), self._where()
        tag = cells.get(TAG, "")
        if not any(values) or (values[0].startswith("#") and not tag.startswith("gf2ring-")):
            return None
        form = self._format_of(tag)
        # A torn row ends the file. Unlike a note of the user's, it fills only our columns, in turn.
        has_whole_tag = tag == form.tag or len(values) <= self._tag_place + 1
        torn = last_line and has_whole_tag and {n for n in cells if cells[n]} <= set(form.header)
        if cells.keys() >= set(form.header) and len(cells[CHECK]) >= len(checksum(())):
            try:
                return _decoded(form, cells, where)
            except ValueError:
                if not torn or self.names[len(cells) - 1] == CHECK:
                    raise
        if torn:
            self.torn = last_line
        else:
            warnings.warn(f"{where}: skipped a row that is cut short.", stacklevel=1)
        return None

    def _format_of(self, tag: str) -> Format:
        """Return the format of a row with this tag, or the start of it."""
        for form, _ in reversed(self._readable.values()):
            if form.tag.startswith(tag):
                return form
        if not (match := re.fullmatch(r"gf2ring-([a-z]+)-(\d{1,9})", tag)):
            raise ValueError(
                f"{self._where()} is not a row of results: column '{TAG}' holds {tag[:40]!r}. "
                "Delete the line, or restore the file."
            )
        known = [form for form in self._formats if form.kind == match[1]]
        if known and int(match[2]) > known[-1].version:
            raise ValueError(
                f"{self._where()} has the newer format {tag}, and this release reads up to "
                f"{known[-1].tag}. The file was left untouched; upgrade gf2ring to use it."
            )
        if (same := [form for form in known if form.tag == tag]) and self.kind in (None, match[1]):
            raise self._missing_columns(same)
        raise ValueError(
            f"{self._where()} has the format {tag}, where gf2ring-"
            f"{self.kind or self._formats[-1].kind} was expected. "
            "The file was left untouched; give each kind of result a file of its own."
        )

    def _where(self) -> str:
        return f"{self.path}, line {self._line}"

    def _foreign(self, reason: str = f"it has no header with the column '{TAG}'") -> ForeignFile:
        return ForeignFile(
            f"{self.path} is not a gf2ring result file: {reason}. It was left untouched. "
            "From a spreadsheet, save results as CSV."
        )

    def _missing_columns(self, formats: Sequence[Format]) -> ValueError:
        lacking = [[name for name in form.header if name not in self.names] for form in formats]
        missing = min(lacking, key=len)
        return ValueError(
            f"{self.path} lacks the columns {', '.join(missing)}, so it was edited, "
            "or holds another kind or a newer format of results. It was left untouched."
        )


def _decoded(form: Format, cells: dict[str, str], where: str) -> Row:
    values = {}
    for name, codec in form.columns.items():
        try:
            values[name] = codec.read(cells[name])
        except ValueError:
            raise ValueError(
                f"{where}: column '{name}' cannot hold {cells[name][:40]!r}; "
                f"a spreadsheet may have rounded or reformatted it. {_REDO}"
            ) from None
    if (row := form.row(values)).cells[-1] != cells[CHECK]:
        raise ValueError(
            f"{where}: the values do not match the row's checksum, so one was edited, rounded "
            f"or damaged. {_REDO}"
        )
    return row
