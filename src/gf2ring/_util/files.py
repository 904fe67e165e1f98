"""Reading files as people really save them, within a limit, and writing them atomically."""

from __future__ import annotations

import contextlib
import errno
import io
import json
import os
import stat
import sys
from collections.abc import Iterator
from typing import IO

StrPath = str | os.PathLike[str]

# Five times the longest formula: that of the all-ones element at r = 2^22.
MAX_INPUT = 256 << 20

_CHUNK = 1 << 20
_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")
_MOST_LINKS = 40


def check_size(size: int) -> None:
    """Refuse an input of more than MAX_INPUT bytes or characters."""
    if size > MAX_INPUT:
        raise ValueError(f"the input is larger than the limit of {MAX_INPUT >> 20} MiB")


def read_limited(file: IO[bytes]) -> bytearray:
    """Read to the end, or raise a ValueError as soon as the input is known to pass the limit."""
    with contextlib.suppress(OSError):  # not every stream has a descriptor
        check_size(os.fstat(file.fileno()).st_size)
    data = bytearray()
    while chunk := file.read(_CHUNK):
        check_size(len(data) + len(chunk))
        data += chunk
    return data


def decode(data: bytes | bytearray) -> str:
    """Decode any form of UTF. Each byte that belongs to none becomes U+FFFD."""
    return data.decode(json.detect_encoding(data), "replace")


def read_text(path: StrPath) -> str:
    """Read and decode a whole file, within the limit."""
    with open(os.fspath(path), "rb") as file:
        return decode(read_limited(file))


def _own_descriptor(path: str) -> int | None:
    """Return n, if the path or a link from it is this process's /dev/fd/n."""
    folders = {os.path.realpath(folder) for folder in _DESCRIPTOR_FOLDERS}
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(os.fsdecode(path))
        if name.isdecimal() and os.path.realpath(folder) in folders:
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.fsdecode(os.readlink(path)))
    return None


def _write_in_place(path: str, descriptor: int | None, data: bytes) -> None:
    if descriptor == 1 and sys.stdout is not None:
        sys.stdout.flush()  # what was printed before comes first
    try:
        with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
            file.write(data)
    except OSError as error:
        error.filename = path
        raise


@contextlib.contextmanager
def atomic_write(path: StrPath) -> Iterator[IO[bytes]]:
    """Give a binary file that takes the place of `path` only once it is written in full.

    An old file keeps its permissions, and a symbolic link stays one. A device, a pipe or an open
    descriptor, such as /dev/stdout, cannot be replaced, and is written in place.
    """
    path = os.fspath(path)
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
        if not os.path.basename(path):  # a folder that does not exist
            raise
    descriptor = None if mode is None else _own_descriptor(path)
    if descriptor is not None or (mode is not None and not stat.S_ISREG(mode)):
        # zipfile seeks while it writes, and a file that is open for appending ignores seeks.
        whole = io.BytesIO()
        yield whole
        _write_in_place(path, descriptor, whole.getvalue())
        return
    if mode is not None and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".gf2ring-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.errno is not None and error.filename in (None, draft):
            error.filename = path
        raise
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)
