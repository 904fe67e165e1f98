import functools
import hashlib
import warnings

from gf2ring import kat, reference
from gf2ring.kat._answers import values_of
from gf2ring.kat._schemes import official_title


def make(scheme, level, version="3.0"):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "LEDAcrypt's known answers")
        return getattr(reference, scheme.upper())(level, version=version)


@functools.cache
def first_record(*name):
    """The KEM, its record 0, and the named values of that."""
    kem = make(*name)
    (record,) = kat.generate(kem, 1)
    return kem, record, values_of(kem, record)


def file_digest(kem):
    """Of the official file, each of whose records must decapsulate."""
    records = kat.generate(kem)
    assert all(kem.decaps(record.sk, record.ct) == record.ss for record in records)
    return hashlib.sha256(kat.format(records, official_title(kem)).encode()).hexdigest()


def toggled(data, *bits):
    value = int.from_bytes(data, "little") ^ sum(1 << bit for bit in bits)
    return value.to_bytes(len(data), "little")


def start(secret):
    return secret[:8].hex().upper()
