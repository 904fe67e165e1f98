"""Appending to a result file, so that no finished row is ever lost."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path

from gf2ring._util.files import StrPath
from gf2ring.experiments._reader import Format, Layout, Reader, Row

_SYNC_SECONDS = 2.0


@contextmanager
def resume(
    out: StrPath | None, form: Format, found: Callable[[Row], None]
) -> Iterator[Callable[[Row], None]]:
    """Lock a result file, pass its rows to ``found``, and yield a function that appends a row.

    The file is created if need be, and changes only after all of it was understood.
    With ``out=None`` there is no file, and rows are dropped.
    """
    if out is None:
        yield lambda row: None
        return
    if not isinstance(out, str | os.PathLike):
        raise TypeError(f"'out' must be a path or None, not {type(out).__name__}.")
    path = Path(out).expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no directory {path.parent}.")
    if path.exists() and not path.is_file():
        raise OSError(f"Cannot keep results in {path}: it is not a regular file.")
    with ExitStack() as stack:
        stack.enter_context(_lock(path))
        file = stack.enter_context(FileIO(path, "a"))
        reader = Reader(path, [form])
        for row in reader:
            found(row)
        appender = _Appender(file, form, reader)
        yield appender.append
        os.fsync(file.fileno())


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """Hold the operating system's lock for a file; it goes with the process, however that ends."""
    import filelock

    lock = filelock.FileLock(f"{path.resolve()}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise BlockingIOError(
            f"Another run is writing to {path}. Wait for it, or give each run a file of its own "
            "and merge them with experiments.load."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # filelock notices if it has locked a file that is gone
            os.remove(lock.lock_file)
        lock.release()


class _Appender:
    """Adds rows in the layout that the file already has, first mending a torn end."""

    def __init__(self, file: FileIO, form: Format, reader: Reader) -> None:
        if reader.encoding != "utf-8":
            raise ValueError(
                f"{reader.path} is in {reader.encoding.upper()}, which can be loaded but not "
                "extended. Save it as a UTF-8 CSV file."
            )
        self._file = file
        self._format = form
        self._layout = reader.layout or Layout(form.header)
        self._synced = time.monotonic()
        if reader.torn:
            file.truncate(self._size() - len(reader.torn.encode("utf-8", "surrogateescape")))
        if reader.layout is None:
            self._write_line(form.header)
        elif not reader.terminated:
            self._write_line([])

    def append(self, row: Row) -> None:
        """Hand one row to the operating system, and every few seconds to the disk."""
        cells = self._format.encode(row)
        self._write_line(cells.get(name, "") for name in self._layout.names)
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def _size(self) -> int:
        return self._file.seek(0, os.SEEK_END)

    def _write_line(self, cells: Iterable[str]) -> None:
        data = (self._layout.delimiter.join(cells) + "\n").encode()
        size = self._size()
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(size)
            raise OSError(
                error.errno,
                f"{error.strerror} while writing {self._file.name}. The finished rows are kept; "
                "make room and run again to resume",
            ) from None
