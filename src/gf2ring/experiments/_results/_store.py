"""Keeping the rows of a run in its result file, so that no finished row is ever lost."""

from __future__ import annotations

import csv
import errno
import io
import os
import tempfile
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from gf2ring._util.files import StrPath, atomic_write
from gf2ring.experiments._results._reader import LONGEST_LINE, Reader
from gf2ring.experiments._results._rows import Format, Row

# How file systems say that they cannot lock or sync. 524 is the ENOTSUPP that Lustre lets out.
_UNSUPPORTED = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, 524)
_SYNC_SECONDS = 2.0
_QUIET_SECONDS = 0.5  # another program has finished saving once the file rests this long
_MOST_CHECKS = 120  # of whether it has finished
_COPY_IN_MEMORY = 1 << 18


@contextmanager
def open_store(out: StrPath, formats: Sequence[Format]) -> Iterator[Store]:
    """Lock a result file, and open or create it. ``formats`` are its versions, oldest first."""
    if not isinstance(out, str | os.PathLike):
        raise TypeError(f"'out' must be a path or None, not {type(out).__name__}.")
    path = Path(out).expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no directory {path.parent}.")
    if path.exists() and not path.is_file():
        raise OSError(f"Cannot keep results in {path}: it is not a regular file.")
    with (
        _lock(path),
        tempfile.SpooledTemporaryFile(_COPY_IN_MEMORY) as copy,
        closing(Store(path.absolute(), formats, copy)) as store,
    ):
        yield store


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """Hold the operating system's lock for a file; it goes with the process, however that ends.

    Where the file system has none, go without: a marker would outlive a job that was killed.
    """
    import filelock

    lock = filelock.FileLock(f"{os.path.realpath(path)}.lock", fallback_to_soft=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise BlockingIOError(
            f"Another run is writing to {path}. Wait for it, or give each run a file of its own "
            "and merge them with experiments.load."
        ) from None
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise OSError(error.errno, f"Cannot lock {path} to write: {error.strerror}") from None
    try:
        yield
    finally:
        with suppress(OSError):  # filelock notices if it has locked a file that is gone
            os.remove(lock.lock_file)
        lock.release()


class Store:
    """An open result file. Read all of `rows` before the first `append`.

    If another program saves, renames or deletes the file, missing rows are put back. Those of
    this run come from a temporary copy, and earlier ones from the file that is still open.
    """

    def __init__(self, path: Path, formats: Sequence[Format], copy: IO[bytes]) -> None:
        self.path, self._formats, self._copy = path, formats, copy
        self._file = io.FileIO(path, "a+")
        self._left = _state(path)  # as we last left it
        self._names: list[str] = []  # its columns, once it has been read
        self._synced = time.monotonic()

    def rows(self) -> Iterator[Row]:
        """Yield the file's rows. Then drop an incomplete last row, or write a missing header."""
        self._left = _state(self._file.fileno())
        yield from (found := self._reader())
        if found.encoding != "utf-8":
            raise ValueError(
                f"{self.path} is in {found.encoding.upper()}, which can be loaded but not "
                "extended. Save it as a UTF-8 CSV file."
            )
        self._names = found.names or list(self._formats[-1].header)
        self._delimiter, self._header_line = found.delimiter, found.header_line or 1
        if found.torn:
            self._cut(self._size() - len(found.torn.encode("utf-8", "surrogateescape")))
        if not found.names or not found.terminated:
            self._write_line([] if found.names else self._names)

    def append(self, row: Row) -> None:
        """Hand a row to the operating system, and every few seconds to the disk."""
        self._mend()
        self._write_row(row)
        self._remember(row)
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            self._sync()

    def close(self) -> None:
        """Put all rows on the disk, and close the file."""
        try:
            self._mend()
            self._sync()
        finally:
            self._file.close()

    def _reader(self) -> Reader:
        self._file.seek(0)
        return Reader(self.path, self._formats, self._file.fileno())

    def _size(self) -> int:
        return self._file.seek(0, os.SEEK_END)

    def _cut(self, size: int) -> None:
        self._file.truncate(size)
        self._left = _state(self._file.fileno())

    def _sync(self) -> None:
        try:
            os.fsync(self._file.fileno())
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise _while_writing(self.path, error) from None
        self._synced = time.monotonic()

    def _write_row(self, row: Row) -> None:
        if missing := [name for name in row.format.header if name not in self._names]:
            self._add_columns(missing)
        cells = dict(zip(row.format.header, row.cells, strict=True))
        self._write_line(cells.get(name, "") for name in self._names)

    def _write_line(self, cells: Iterable[str]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator="\n").writerow(cells)
        line = rest = text.getvalue().encode()
        if len(line) >= LONGEST_LINE:
            raise ValueError(f"A row of {len(line)} bytes is too long for {self.path}.")
        size = self._size()
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            with suppress(OSError):
                self._cut(size)
            raise _while_writing(self.path, error) from None
        # Record the expected size, not the actual one, so that a concurrent write is noticed.
        self._left = (self._left[0] + len(line), *_state(self._file.fileno())[1:])

    def _add_columns(self, names: list[str]) -> None:
        """Lengthen the header of an older version, in one atomic step. All other bytes stay."""
        self._file.close()  # Windows cannot replace an open file
        try:
            with (
                atomic_write(self.path) as new,
                self.path.open(encoding="latin-1", newline="") as old,  # any bytes, unchanged
            ):
                for number, line in enumerate(old, start=1):
                    if number == self._header_line:
                        text = line.rstrip("\r\n")
                        line = self._delimiter.join([text, *names]) + line[len(text) :]
                    new.write(line.encode("latin-1"))
            self._names += names
        finally:
            self._file = io.FileIO(self.path, "a+")
            self._left = _state(self.path)

    def _remember(self, row: Row) -> None:
        try:
            self._copy.write(",".join(row.cells).encode() + b"\n")
        except OSError as error:
            raise _while_writing(f"a copy of the rows in {tempfile.gettempdir()}", error) from None

    def _mend(self) -> None:
        """If another program has changed the file, continue in the file that now has its name."""
        if _state(path := self.path) == self._left or not self._names:
            return
        _wait_for_quiet(path)
        with suppress(OSError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if _state(path)[2] != _state(self._file.fileno())[2]:
                for row in self._reader():
                    self._remember(row)
        try:
            restored = self._move_to(path)
            message = f"{path} changed or vanished during the run; {restored} rows were put back."
        except (OSError, ValueError) as error:
            folder = path.parent if os.access(path.parent, os.W_OK) else None
            descriptor, spare = tempfile.mkstemp(path.suffix, f"{path.stem}-rescued-", folder)
            os.close(descriptor)
            restored = self._move_to(Path(spare))
            message = (
                f"{path} was changed during the run, and cannot be extended: {error} "
                f"The results of this run are in {spare}."
            )
        if restored or self.path != path:
            warnings.warn(message, stacklevel=1)

    def _move_to(self, path: Path) -> int:
        """Continue in this file, after adding the rows that it lacks. Return their number."""
        old, self.path, self._file = self._file, path, io.FileIO(path, "a+")
        with suppress(OSError):
            old.close()
        present = {hash(row.cells) for row in self.rows()}
        held, formats = len(present), {form.tag: form for form in self._formats}
        self._copy.seek(0)
        for cells in (tuple(line.decode()[:-1].split(",")) for line in self._copy):
            if hash(cells) not in present:
                self._write_row(Row(formats[cells[0]], cells))
                present.add(hash(cells))
        return len(present) - held


def _state(file: Path | int) -> tuple[int, ...]:
    """Return the size, the time of the last change and the inode; zeros if it is not there."""
    try:
        status = os.stat(file)
    except OSError:
        return 0, 0, 0
    return status.st_size, status.st_mtime_ns, status.st_ino


def _wait_for_quiet(path: Path) -> None:
    for _ in range(_MOST_CHECKS):
        before = _state(path)
        time.sleep(_QUIET_SECONDS)
        if _state(path) == before:
            return


def _while_writing(what: object, error: OSError) -> OSError:
    return OSError(
        error.errno,
        f"{error.strerror} while writing {what}. The finished rows are kept; "
        "make room or mend the fault, and run again to resume",
    )
