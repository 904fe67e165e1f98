"""Known-answer files (`.rsp`, `.kat`) of BIKE, HQC and LEDAcrypt: read, write and check them.

Examples:
    >>> from gf2ring import hqc, kat
    >>> kem = hqc.KEM(1, version="2026-02")
    >>> records = kat.parse(kat.format(kat.generate(kem, 2), title="HQC-1"))
    >>> kat.identify(records)
    hqc.KEM(1, version='2026-02')
    >>> kat.check(kem, records)
"""

from gf2ring.kat._answers import check, generate, identify
from gf2ring.kat._generators import NistGenerator
from gf2ring.kat._reader import parse, read
from gf2ring.kat._records import Record, digest, format, write
from gf2ring.kat._values import write_values

__all__ = [
    "NistGenerator",
    "Record",
    "check",
    "digest",
    "format",
    "generate",
    "identify",
    "parse",
    "read",
    "write",
    "write_values",
]

Record.__module__ = NistGenerator.__module__ = __name__
