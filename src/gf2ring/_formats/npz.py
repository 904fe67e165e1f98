"""numpy's archive of `version`, `r` and `words`: the form for batches."""

from __future__ import annotations

import math
import os
import tokenize
import zipfile
import zlib
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._formats.elements import Words
from gf2ring._util.files import MAX_INPUT

VERSION = 1
MAGIC = b"PK\x03\x04"
# What zipfile and numpy raise for damage, beside ValueError.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, tokenize.TokenError),
    *(EOFError, OSError, OverflowError, RuntimeError, SyntaxError, TypeError),
)


def write(words: Words, r: int, file: IO[bytes]) -> None:
    np.savez(file, version=VERSION, r=r, words=words.astype("<u8", copy=False))


def read(file: IO[bytes], r: int) -> Words:
    """Return the words, whose length and unused bits the caller checks.

    An array may be as large as the file, or unpack to the limit on input.
    """
    limit = max(MAX_INPUT, file.seek(0, os.SEEK_END))
    try:
        with zipfile.ZipFile(file) as archive:
            version = _integer(archive, "version")
            if version != VERSION:
                raise ValueError(f"the archive has version {version}; this gf2ring reads {VERSION}")
            stored_r = _integer(archive, "r")
            if stored_r != r:
                raise ValueError(f"the archive is for r={stored_r}, but this ring has r={r}")
            words = _array(archive, "words", limit)
    except _DAMAGE as error:
        raise ValueError(f"this is no npz archive, or a damaged one: {error}") from None
    if (words.dtype.kind, words.itemsize) != ("u", 8):
        raise ValueError(f"'words' must be uint64, but is {words.dtype}")
    if not words.ndim:
        raise ValueError("'words' must have an axis, but is one integer")
    return words.astype(np.uint64, copy=False)


def _integer(archive: zipfile.ZipFile, name: str) -> int:
    value = _array(archive, name, limit=1024)
    if value.shape:
        raise ValueError(f"{name!r} must be one integer, but has shape {value.shape}")
    return int(value)


def _array(archive: zipfile.ZipFile, name: str, limit: int) -> NDArray[Any]:
    """Read an array of integers, once its header is known to agree with what is stored."""
    if f"{name}.npy" not in archive.namelist():
        raise ValueError(f"the archive has no {name!r}; one from save() has version, r and words")
    member = archive.getinfo(f"{name}.npy")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name!r} is compressed in a way that numpy does not write")
    if member.file_size > limit:
        raise ValueError(f"{name!r} unpacks to {member.file_size} bytes, but the limit is {limit}")
    with archive.open(member) as stream:
        if np.lib.format.read_magic(stream) != (1, 0):
            raise ValueError(f"{name!r} has a header that no array of integers needs")
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if dtype.kind not in "iu":
            raise ValueError(f"{name!r} must hold integers, but its type is {dtype}")
        stored = member.file_size - stream.tell()
        if math.prod(shape) * dtype.itemsize != stored:
            raise ValueError(f"{name!r} claims the shape {shape}, but holds {stored} bytes")
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)
