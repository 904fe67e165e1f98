"""Standard output that takes all that is written to it, or raises an error that names it."""

from __future__ import annotations

import contextlib
import io
import sys
from collections.abc import Iterator
from typing import Any


class _Descriptor(io.FileIO):
    failure: OSError | None = None  # kept, since argparse swallows errors of writing

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            error.filename = "standard output"
            self.failure = error
            raise


@contextlib.contextmanager
def checked_stdout() -> Iterator[None]:
    """Replace the process's own sys.stdout, and flush it at the end.

    Under PYTHONUNBUFFERED, Python's own ignores a write that the system cuts short. Otherwise it
    keeps what it could not write, and fails again at exit.
    """
    original = sys.stdout
    if (
        original is not sys.__stdout__
        or not isinstance(original, io.TextIOWrapper)
        or original.isatty()
    ):
        yield
        original.flush()
        return
    original.flush()
    descriptor = _Descriptor(original.fileno(), "w", closefd=False)
    sys.stdout = stream = io.TextIOWrapper(
        io.BufferedWriter(descriptor),
        original.encoding,
        original.errors,
        line_buffering=original.line_buffering or original.write_through,
    )
    try:
        yield
        stream.flush()
        if descriptor.failure:
            raise descriptor.failure
    finally:
        sys.stdout = original
        with contextlib.suppress(OSError):
            stream.close()
