"""Fuzzes the readers of texts, archives and known-answer files with atheris: `make fuzz`.

Any input must give a ValueError that says where, or a result that survives writing and reading.
The first argument is the folder of the corpus; libFuzzer takes the rest.
"""

import hashlib
import io
import re
import sys
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["gf2ring._util.files", "gf2ring._formats", "gf2ring.kat"]):
    from gf2ring import Ring, kat
    from gf2ring._formats import NAMES, npz
    from gf2ring._formats.table import MATRIX_FORMATS, MEMORY_FORMATS
    from gf2ring._ring.text import read
    from gf2ring._util.files import decode

from formats import test_batches, test_matrices, test_memories, test_misreads, test_pasted

RINGS = [Ring(r) for r in (11, 2, 3, 7, 16, 17, 23, 1201)]
READERS = [None, *NAMES, "kat"]
MANY = [False, True, None]  # as load, load_many and the command line
MEMORIES = [(None, None), (14, None), (None, range(1, 3)), (16, range(2))]
# A fault has its place, unless it is one of the whole text.
EXPLAINED = re.compile(
    r"line \d+, column \d+: |does not show which format|text is empty|is a binary file"
    r"|is a MatrixMarket file|marks its elements"
)
LARGEST_REWRITTEN = 2000  # words


def check_elements(ring, data, format, many, word_bits, addresses):
    try:
        file = io.BytesIO(data)
        poly = ring.from_words(read(ring._native, ring.r, file, format, word_bits, addresses, many))
    except ValueError as error:
        is_archive = format == "npz" or data.startswith(npz.MAGIC)
        assert is_archive or EXPLAINED.search(str(error)), error
        return
    assert poly.shape or not many
    if format in (None, "npz"):
        format = "algebraic"
    if poly.words.size > LARGEST_REWRITTEN:
        return
    word_bits = 16 if format in MEMORY_FORMATS else None
    again = (ring.parse_many if poly.shape else ring.parse)(poly.format(format, word_bits), format)
    assert again.shape == poly.shape or format not in MATRIX_FORMATS
    assert np.array_equal(again.words.ravel(), poly.words.ravel())


def check_records(data):
    try:
        records = kat.parse(decode(data))
    except ValueError:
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
        memory = MEMORIES[memory % len(MEMORIES) if reader in MEMORY_FORMATS else 0]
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
    yield from (("shifts", 17, True, text) for text in test_misreads.MATRICES)
    yield "shifts", 7, True, "3 2 7\n\n4 -1 0\n-1 2 5\n\n1 1 0\n"
    yield "alist", 3, True, test_matrices.ALIST
    yield "mtx", 3, True, test_matrices.MTX
    yield "mtx", 2, True, "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1.0\n0\n"
    yield "readmemh", 23, False, test_memories.TWO
    for format in MEMORY_FORMATS:
        yield format, 23, True, Ring(23).random(2, weight=3, seed=1).format(format, 8, address=1)
    archive = io.BytesIO()
    npz.write(Ring(11).random(2, seed=1).words, 11, archive)
    yield "npz", 11, True, archive.getvalue()
    records = [kat.Record(i, b"seed", b"pk", b"sk", b"ct", b"ss") for i in range(2)]
    yield "kat", 11, False, kat.format(records, "BIKE")
    loose = "[A]\r\nCOUNT: 0\r\nseed = 0x00\r\n 11\r\npk =\r\nsk =\r\nct =\r\nss = // none"
    yield "kat", 11, False, loose


def main():
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for reader, r, many, file in seeds():
        choices = READERS.index(reader), MANY.index(many) * len(RINGS) + RINGS.index(Ring(r))
        data = bytes(choices) + (file.encode() if isinstance(file, str) else file)
        (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
