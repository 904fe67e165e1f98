"""The formats of result files, and their rows.

A result file is a CSV. Each row starts with its format and version, such as ``gf2ring-dfr-2``,
and ends with a checksum of its values, so a torn or altered row is never taken for a result.
"""

from __future__ import annotations

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from gf2ring.experiments._results._cells import Codec

TAG, CHECK = "gf2ring_format", "check"


def checksum(cells: Iterable[str]) -> str:
    """Return the last cell of a row that has these before it."""
    return f"crc:{zlib.crc32(','.join(cells).encode(errors='replace')):08x}"


class Format:
    """One version of one kind of result file.

    Args:
        kind: A lowercase word.
        version: From 1.
        columns: How each value is written, in the order of a new file.
        shared: The columns that say which count a row belongs to. The others hold its results.
    """

    def __init__(
        self, kind: str, version: int, columns: Mapping[str, Codec], shared: Collection[str]
    ) -> None:
        self.kind, self.version, self.columns = kind, version, columns
        self.tag = f"gf2ring-{kind}-{version}"
        self.header = (TAG, *columns, CHECK)
        self.readers = {name: (self.header.index(name), columns[name].read) for name in columns}
        self.shared_cells = itemgetter(0, *(self.readers[n][0] for n in columns if n in shared))

    def row(self, values: Mapping[str, Any]) -> Row:
        """Return the row with these values. A column without one gets None."""
        cells = [self.tag, *(codec.write(values.get(name)) for name, codec in self.columns.items())]
        return Row(self, (*cells, checksum(cells)))


class Row(Mapping[str, Any]):
    """The values of a row by column. Each is decoded from its cell only when it is asked for."""

    __slots__ = ("cells", "format")

    def __init__(self, format: Format, cells: Sequence[str]) -> None:
        self.format, self.cells = format, cells

    def __getitem__(self, name: str) -> Any:
        place, read = self.format.readers[name]
        return read(self.cells[place])

    def __iter__(self) -> Iterator[str]:
        return iter(self.format.columns)

    def __len__(self) -> int:
        return len(self.format.columns)
