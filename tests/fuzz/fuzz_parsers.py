"""Fuzzes the readers of texts, archives and known-answer files with atheris: `make fuzz`.

Any input must give, within a second of CPU time, a plain ValueError that says where, or a result
that survives writing and reading. The result must be the same with other line ends and in UTF-16,
and the same from `load` as from `load_many`. Warnings are errors.

The first argument is the folder of the corpus; libFuzzer takes the rest.
"""

import gc
import hashlib
import io
import re
import sys
import time
import types
import warnings
from pathlib import Path

import atheris
import numpy as np
import scipy.io  # noqa: F401  (so that the first input does not pay for it)

from formats import (
    test_batches,
    test_matrices,
    test_memories,
    test_misreads,
    test_pasted,
    test_real_files,
)
from gf2ring import Ring, kat
from gf2ring._formats import NAMES, npz
from gf2ring._formats.registry import FORMATS, Matrix, Memory
from gf2ring._ring.text import read
from gf2ring._util.files import decode

TRACED = ("gf2ring._formats", "gf2ring.kat._reader")
RINGS = [Ring(r) for r in (11, 2, 3, 7, 16, 17, 23, 613)]
READERS = [None, *NAMES, "kat"]
MANY = [False, True, None]  # as load, load_many and the command line
MEMORIES = [(None, None), (14, None), (None, range(1, 3)), (16, range(2))]
# A fault has its place, unless it is one of the whole file.
EXPLAINED = re.compile(
    r"line [1-9]\d*, column [1-9]\d*: |there is no element|this is a binary file"
)
LARGEST_REWRITTEN = 2000  # words
MOST_SECONDS = 1


def attempt(ring, data, format, many, word_bits, addresses):
    start = time.process_time()
    try:
        return read(ring._native, ring.r, io.BytesIO(data), format, word_bits, addresses, many)
    except ValueError as error:
        is_archive = format == "npz" or data.startswith(npz.MAGIC)
        assert type(error) is ValueError
        assert is_archive or EXPLAINED.match(str(error)), error
        return None
    finally:
        assert time.process_time() - start < MOST_SECONDS or data.startswith(npz.MAGIC)


def check_elements(ring, data, format, many, *memory):
    words = attempt(ring, data, format, many, *memory)
    if words is None or words.size > LARGEST_REWRITTEN:
        return
    poly = ring.from_words(words)
    assert poly.shape or not many
    if data.isascii() and data and b"\0" not in data and not data.startswith(npz.MAGIC):
        resaved = re.sub(r"\r\n|\r|\n", "\r\n", data.decode()).encode("utf-16")
        assert np.array_equal(attempt(ring, resaved, format, many, *memory), words)
    if many is False and data:
        batch = attempt(ring, data, format, True, *memory)
        is_one = batch is not None and batch.size == words.size
        assert not is_one or np.array_equal(batch.ravel(), words.ravel())
    if format in (None, "npz"):
        format = "algebraic"
    text = poly.format(format, 16 if isinstance(FORMATS[format], Memory) else None)
    again = (ring.parse_many if poly.shape else ring.parse)(text, format)
    assert again.shape == poly.shape or not isinstance(FORMATS[format], Matrix)
    assert np.array_equal(again.words.ravel(), words.ravel())


def check_records(data):
    try:
        records = kat.parse(decode(data))
    except ValueError as error:
        assert EXPLAINED.match(str(error)), error
        return
    assert kat.parse(kat.format(records)) == records


def check(data):
    """The first byte picks the reader, the second the ring and the options. The rest is a file."""
    if len(data) < 2:
        return
    reader = READERS[data[0] % len(READERS)]
    options, ring = divmod(data[1], len(RINGS))
    memory, many = divmod(options, len(MANY))
    if reader == "kat":
        check_records(data[2:])
    else:
        memory = MEMORIES[memory % len(MEMORIES) if isinstance(FORMATS.get(reader), Memory) else 0]
        check_elements(RINGS[ring], data[2:], reader, MANY[many], *memory)


def seeds():
    """Yield the reader, r, whether to read many, and the file."""
    texts = [(None, text) for text in test_pasted.FORMULAS + test_pasted.LISTS]
    texts += [(format, text) for text, format, _ in test_pasted.REFUSED if format in READERS]
    texts += [(name, text) for name, some in test_pasted.NEED_A_NAME.items() for text in some]
    yield from ((format, 11, False, text) for format, text in texts)
    texts = [(format, text) for text, format, _ in test_batches.REFUSED]
    texts += [(name, text) for name, some in test_batches.BATCHES.items() for text in some]
    yield from ((format, 11, many, text) for format, text in texts for many in (True, None))
    texts = test_real_files.BATCHES + test_real_files.REFUSED
    yield from ((format, 613, True, text) for format, text, _ in texts)
    yield from (("shifts", 17, True, text) for text in test_misreads.MATRICES)
    yield "shifts", 7, True, "3 2 7\n\n4 -1 0\n-1 2 5\n\n1 1 0\n"
    yield "alist", 3, True, test_matrices.ALIST
    yield "mtx", 3, True, test_matrices.MTX
    yield "mtx", 2, True, "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1.0\n0\n"
    yield "readmemh", 23, False, test_memories.TWO
    for name, format in FORMATS.items():
        options = {"word_bits": 8, "address": 1} if isinstance(format, Memory) else {}
        yield name, 7, True, Ring(7).random(2, weight=3, seed=1).format(name, **options)
    archive = io.BytesIO()
    npz.write(Ring(11).random(2, seed=1).words, 11, archive)
    yield "npz", 11, True, archive.getvalue()
    records = [kat.Record(i, b"seed", b"pk", b"sk", b"ct", b"ss") for i in range(2)]
    yield "kat", 11, False, kat.format(records, "BIKE")
    loose = (
        "[A]\r\nCOUNT: 0\nSeed_Len = 2\nseed = 0x00\r\n 11\r\npk =\r\nsk =\r\nct =\r\nss = // no"
    )
    yield "kat", 11, False, loose


def instrument():
    """Trace the readers' functions. atheris's import hook misses those of an editable install."""
    functions = [each for each in gc.get_objects() if isinstance(each, types.FunctionType)]
    traced = [each for each in functions if str(each.__module__).startswith(TRACED)]
    assert traced
    for function in traced:
        atheris.instrument_func(function)


def main():
    instrument()
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for reader, r, many, file in seeds():
        choices = READERS.index(reader), MANY.index(many) * len(RINGS) + RINGS.index(Ring(r))
        data = bytes(choices) + (file.encode() if isinstance(file, str) else file)
        (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)
    warnings.simplefilter("error")
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
