"""Keeping the rows of a run in its result file, so that no finished row is ever lost."""

from __future__ import annotations

import errno
import os
import pickle
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Protocol

from gf2ring._util.files import StrPath
from gf2ring.experiments._appender import Appender, fingerprint, naming
from gf2ring.experiments._layout import TAG
from gf2ring.experiments._reader import Format, Row

# 524 is the Linux kernel's ENOTSUPP, which Lustre and others let out.
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, 524)
_QUIET_SECONDS = 0.5  # another program has finished saving once the file rests this long
_PATIENT_LOOKS = 120
_COPY_IN_MEMORY = 1 << 18

Cells = dict[str, str]


class Append(Protocol):
    """Adds a row, in the newest format. A file that lacks its columns gains them, unless it has
    those of ``older``, a format that can hold this row too."""

    def __call__(self, row: Row, older: Format | None = None) -> None: ...


@contextmanager
def resume(
    out: StrPath | None, formats: Format | Sequence[Format], found: Callable[[Row], None]
) -> Iterator[Append]:
    """Lock a result file, pass its rows to ``found``, and yield a function that appends a row.

    ``formats`` are the versions of one kind, oldest first. The file is created if need be, and
    changes only after all of it was understood. With ``out=None`` rows are dropped.
    """
    if out is None:
        yield lambda row, older=None: None
        return
    if not isinstance(out, str | os.PathLike):
        raise TypeError(f"'out' must be a path or None, not {type(out).__name__}.")
    path = Path(out).expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no directory {path.parent}.")
    with suppress(FileNotFoundError):
        path.stat()  # names a loop of links, which the tests below would hide
    if path.exists() and not path.is_file():
        raise OSError(f"Cannot keep results in {path}: it is not a regular file.")
    versions = [formats] if isinstance(formats, Format) else formats
    with _lock(path), tempfile.SpooledTemporaryFile(_COPY_IN_MEMORY) as copy:
        keeper = _Keeper(Appender(path.absolute(), versions, found), versions, copy)
        try:
            yield keeper.append
        finally:
            keeper.close()


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """Hold the operating system's lock for a file; it goes with the process, however that ends.

    Where the file system has none, go without: a marker would outlive a job that was killed.
    """
    import filelock

    lock = filelock.FileLock(f"{path.resolve()}.lock", fallback_to_soft=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise BlockingIOError(
            f"Another run is writing to {path}. Wait for it, or give each run a file of its own "
            "and merge them with experiments.load."
        ) from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise OSError(error.errno, f"Cannot lock {path} to write: {error.strerror}") from None
    try:
        yield
    finally:
        with suppress(OSError):  # filelock notices if it has locked a file that is gone
            os.remove(lock.lock_file)
        lock.release()


class _Keeper:
    """Appends rows, and puts back those that go missing when another program saves the file.

    The rows of this run come back from a temporary copy. Earlier ones come from the file that is
    still open, which outlives a deletion or a renaming.
    """

    def __init__(self, file: Appender, formats: Sequence[Format], copy: IO[bytes]) -> None:
        self._file = file
        self._formats = formats
        self._by_tag = {form.tag: form for form in formats}
        self._copy = copy

    def append(self, row: Row, older: Format | None = None) -> None:
        self._look_again()
        form, layout = self._formats[-1], self._file.layout
        if older is not None and older.fits(layout) and not form.fits(layout):
            form = older
        cells = form.encode(row)
        self._file.append(form, cells)
        self._remember(cells)

    def close(self) -> None:
        try:
            self._look_again()
        finally:
            self._file.close()

    def _remember(self, cells: Cells) -> None:
        with naming(Path(tempfile.gettempdir(), f"(a copy of {self._file.path.name})")):
            self._copy.write(pickle.dumps(cells))

    def _cells(self, row: Row) -> Cells:
        return self._by_tag[row[TAG]].encode(row)

    def _look_again(self) -> None:
        if not self._file.disturbed():
            return
        old, path = self._file, self._file.path
        _wait_for_quiet(path)
        with suppress(OSError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if not old.is_at(path):
                for row in old.reader():
                    self._remember(self._cells(row))
        try:
            restored = self._move_to(path)
            message = f"{path} changed or vanished during the run; {restored} rows were put back."
        except (OSError, ValueError) as error:
            restored = self._move_to(_spare_file(path))
            message = (
                f"{path} was changed during the run, and cannot be extended: {error} "
                f"The results of this run are in {self._file.path}."
            )
        with suppress(OSError):
            old.close()
        if restored or self._file.path != path:
            warnings.warn(message, stacklevel=2)

    def _move_to(self, path: Path) -> int:
        """Go on in this file, after adding the rows that it lacks. Return their number."""
        present: set[int] = set()
        file = Appender(path, self._formats, lambda row: present.add(_key(self._cells(row))))
        held, end = len(present), self._copy.tell()
        try:
            self._copy.seek(0)
            while self._copy.tell() < end:
                cells = pickle.load(self._copy)
                if _key(cells) not in present:
                    file.append(self._by_tag[cells[TAG]], cells)
                    present.add(_key(cells))
        except BaseException:
            with suppress(OSError):
                file.close()
            raise
        finally:
            self._copy.seek(end)
        self._file = file
        return len(present) - held


def _key(cells: Cells) -> int:
    return hash(tuple(cells.values()))


def _wait_for_quiet(path: Path) -> None:
    for _ in range(_PATIENT_LOOKS):
        before = fingerprint(path)
        time.sleep(_QUIET_SECONDS)
        if fingerprint(path) == before:
            return


def _spare_file(path: Path) -> Path:
    """Make a new file beside this one, or else in the temporary folder."""
    folder = path.parent if os.access(path.parent, os.W_OK) else None
    descriptor, name = tempfile.mkstemp(path.suffix, f"{path.stem}-rescued-", folder)
    os.close(descriptor)
    return Path(name)
