"""numpy's archive of `version`, `r` and `words`: the form for batches."""

import os
from typing import IO

import numpy as np

from gf2ring._formats.elements import Words
from gf2ring._util.files import MAX_INPUT

VERSION = 1
MAGIC = b"PK\x03\x04"


def write(words: Words, r: int, file: IO[bytes]) -> None:
    np.savez(file, version=VERSION, r=r, words=words.astype("<u8", copy=False))


def read(file: IO[bytes], r: int) -> Words:
    """Return the words, whose length and unused bits the caller checks."""
    start = file.tell()
    limit = max(MAX_INPUT + 1024, file.seek(0, os.SEEK_END))
    file.seek(start)
    try:
        with np.load(file, allow_pickle=False) as archive:
            members = archive.zip.infolist()
            if sum(member.file_size for member in members) > limit:
                raise ValueError(f"it unpacks to more than the limit of {limit >> 20} MiB")
            version, stored_r = (archive[name].item() for name in ("version", "r"))
            words = np.asarray(archive["words"])
    except Exception as error:  # zipfile, zlib and numpy raise a dozen kinds for damage
        cause = f"this is no archive of version, r and words, or a damaged one: {error}"
        raise ValueError(cause) from None
    if version != VERSION:
        raise ValueError(f"the archive has version {version!r:.20}; this gf2ring reads {VERSION}")
    if stored_r != r:
        raise ValueError(f"the archive is for r={stored_r!r:.20}, but this ring has r={r}")
    if (words.dtype.kind, words.itemsize) != ("u", 8) or not words.ndim:
        raise ValueError(f"'words' must be an array of uint64, but is {words.dtype}{words.shape}")
    return words.astype(np.uint64, copy=False)
