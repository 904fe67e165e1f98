"""Appending whole rows to one result file, in the layout that it already has."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from gf2ring._util.files import atomic_write
from gf2ring.experiments._layout import Layout
from gf2ring.experiments._reader import LONGEST_LINE, Format, Reader, Row

_SYNC_SECONDS = 2.0


def fingerprint(file: Path | int) -> tuple[int, ...] | None:
    """Return what changes when a file is written to or replaced, or None if it is not there."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file an error of the operating system is about, and what is left of it."""
    try:
        yield
    except OSError as error:
        raise OSError(
            error.errno,
            f"{error.strerror} while writing {path}. The finished rows are kept; "
            "make room or mend the fault, and run again to resume",
        ) from None


class Appender:
    """An open result file. It is created if need be, and changes only once all is understood.

    Args:
        path: The file.
        formats: The versions of its kind, oldest first.
        found: Gets each row that the file holds.
    """

    def __init__(self, path: Path, formats: Sequence[Format], found: Callable[[Row], None]) -> None:
        self.path = path
        self._formats = formats
        self._file = FileIO(path, "a+")
        self._synced = time.monotonic()
        try:
            self._start(found)
        except BaseException:
            self._file.close()
            raise

    def _start(self, found: Callable[[Row], None]) -> None:
        self._left = fingerprint(self._file.fileno())
        reader = self.reader()
        for row in reader:
            found(row)
        if reader.encoding != "utf-8":
            raise ValueError(
                f"{self.path} is in {reader.encoding.upper()}, which can be loaded but not "
                "extended. Save it as a UTF-8 CSV file."
            )
        self.layout = reader.layout or Layout(self._formats[-1].header)
        self._header_line = reader.header_line or 1
        if reader.torn:
            self._file.truncate(self._size() - len(reader.torn.encode("utf-8", "surrogateescape")))
            self._left = fingerprint(self._file.fileno())
        if reader.layout is None:
            self._write_line(self.layout.names)
        elif not reader.terminated:
            self._write_line([])

    def reader(self) -> Reader:
        """Return a reader of the open file, even if its name is gone."""
        self._file.seek(0)
        return Reader(self.path, self._formats, self._file.fileno())

    def is_at(self, path: Path) -> bool:
        """Whether this name still leads to the open file."""
        return path.exists() and os.path.samestat(path.stat(), os.fstat(self._file.fileno()))

    def disturbed(self) -> bool:
        """Whether another program has changed, replaced or removed the file."""
        return fingerprint(self.path) != self._left

    def append(self, form: Format, cells: Mapping[str, str]) -> None:
        """Hand one row to the operating system, and every few seconds to the disk."""
        if not form.fits(self.layout):
            self._add_columns([name for name in form.header if name not in self.layout.names])
        self._write_line(cells.get(name, "") for name in self.layout.names)
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            self._sync()

    def close(self) -> None:
        """Put all rows on the disk, and close the file."""
        if not self._file.closed:
            with self._file:
                self._sync()

    def _sync(self) -> None:
        with naming(self.path):
            try:
                os.fsync(self._file.fileno())
            except OSError as error:  # some file systems have no such call
                if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):
                    raise
        self._synced = time.monotonic()

    def _add_columns(self, names: Sequence[str]) -> None:
        """Lengthen the header, in one atomic step. Every other byte stays as it is."""
        added = "".join(self.layout.delimiter + name for name in names)
        self._file.close()  # Windows cannot replace an open file
        with (
            atomic_write(self.path) as new,
            self.path.open(encoding="latin-1", newline="") as old,  # any bytes, unchanged
        ):
            for number, line in enumerate(old, start=1):
                if number == self._header_line:
                    text = line.rstrip("\r\n")
                    line = text + added + line[len(text) :]
                new.write(line.encode("latin-1"))
        self._file = FileIO(self.path, "a+")
        self._left = fingerprint(self._file.fileno())
        self.layout = self.layout._replace(names=(*self.layout.names, *names))

    def _size(self) -> int:
        return self._file.seek(0, os.SEEK_END)

    def _write_line(self, cells: Iterable[str]) -> None:
        line = (self.layout.delimiter.join(cells) + "\n").encode()
        if len(line) >= LONGEST_LINE:
            raise ValueError(f"A row of {len(line)} bytes is too long for {self.path}.")
        size, data = self._size(), line
        with naming(self.path):
            try:
                while data:
                    data = data[self._file.write(data) :]
            except OSError:
                with suppress(OSError):
                    self._file.truncate(size)
                    self._left = fingerprint(self._file.fileno())
                raise
        # The size is the one that we expect, so that a write by another at this moment shows.
        expected = (self._left or (size,))[0] + len(line)
        self._left = (expected, *(fingerprint(self._file.fileno()) or ())[1:])
