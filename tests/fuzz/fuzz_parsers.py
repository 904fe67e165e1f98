"""Fuzzes the text and known-answer parsers with atheris: `make fuzz`.

Any input must give a ValueError or a result, and a result must survive being written and read.
The first argument is the folder of the corpus; libFuzzer takes the rest.
"""

import hashlib
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["gf2ring._util.files", "gf2ring._formats", "gf2ring.kat"]):
    from gf2ring import Ring, kat
    from gf2ring._formats.table import TEXT_FORMATS
    from gf2ring._util.files import decode

from formats import test_pasted as samples

RINGS = [Ring(r) for r in (11, 2, 16, 1201)]
READERS = [None, *TEXT_FORMATS, "kat"]


def check_element(ring, text, format):
    try:
        element = ring.parse(text, format)
    except ValueError:
        return
    format = format or "algebraic"
    word_bits = 16 if TEXT_FORMATS[format].is_memory_file else None
    assert ring.parse(element.format(format, word_bits), format) == element


def check_records(text):
    try:
        records = kat.parse(text)
    except ValueError:
        return
    assert kat.parse(kat.format(records)) == records


def check(data):
    """The first byte picks the reader and the ring, and the rest is the file."""
    try:
        text = decode(data[1:])
    except ValueError:
        return
    ring, reader = divmod(int.from_bytes(data[:1], "little"), len(READERS))
    if READERS[reader] == "kat":
        check_records(text)
    else:
        check_element(RINGS[ring % len(RINGS)], text, READERS[reader])


def seeds():
    yield from ((None, text) for text in samples.FORMULAS + samples.LISTS)
    yield from ((format, text) for text, format, _ in samples.REFUSED if format in READERS)
    yield from ((name, text) for name, texts in samples.NEED_A_NAME.items() for text in texts)
    records = [kat.Record(i, b"seed", b"pk", b"sk", b"ct", b"ss") for i in range(2)]
    yield "kat", kat.format(records, "BIKE")
    yield "kat", "[A]\r\nCOUNT: 0\r\nseed = 0x00\r\n 11\r\npk =\r\nsk =\r\nct =\r\nss = // none"


def main():
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for reader, text in seeds():
        data = bytes([READERS.index(reader)]) + text.encode()
        (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
