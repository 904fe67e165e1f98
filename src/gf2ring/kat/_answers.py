"""Computing known answers, and comparing them with a file's."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from typing import Any

from gf2ring._util.checks import integer
from gf2ring.kat._generators import SEED_BYTES, NistGenerator, check_seed
from gf2ring.kat._records import Record, record_list
from gf2ring.kat._schemes import SCHEMES, AnyKEM, describe, described, scheme_of
from gf2ring.reference._base import Scheme as Plain

_MAX_RECORDS = 100_000
_RECORDS_TO_IDENTIFY = 3
_OWN = "If the parameters are your own and no comment records them, give them to check"


def generate(kem: AnyKEM, count: int = 100, *, short_keys: bool = False) -> list[Record]:
    """Return the first `count` known answers of a native KEM, or of one of `gf2ring.reference`.

    HQC before "5.1" draws from SHAKE256. All others draw from `NistGenerator`, and so need
    `cryptography`. The records carry any parameters of your own, which `write` puts in a comment.

    Args:
        kem: The scheme, with its parameters and version.
        count: How many records.
        short_keys: Give BIKE's secret keys the short layout of the BIKE team's and NIST's files,
            in place of the long one of liboqs and awslabs.
    """
    seeds, parameters = scheme_of(kem).generator(kem)(), describe(kem)
    numbers = range(integer("count", count, 0, _MAX_RECORDS))
    return [_answer(kem, i, seeds.draw(SEED_BYTES), short_keys, parameters) for i in numbers]


def values_of(kem: Plain, record: Record) -> dict[str, Any]:
    """Return the named values of a record's three operations."""
    for_keygen, for_encaps = _randomness(kem, record.seed)
    return {
        "keygen": kem.keygen(for_keygen, trace=True) | {"sk": record.sk},
        "encaps": kem.encaps(record.pk, for_encaps, trace=True),
        "decaps": kem.decaps(record.sk, record.ct, trace=True),
    }


def check(kem: AnyKEM, records: Iterable[Record]) -> None:
    """Check that each record is what `kem` makes of its seed, and that it decapsulates.

    BIKE's secret keys may have the long or the short layout.

    Raises:
        ValueError: At the first difference. It names the record, the field and the byte, and
            the level and version that do match, if there are any.
    """
    scheme_of(kem)
    records = _answered(records)
    for record in records:
        if problem := _difference(kem, record):
            other = next(_matches(records), kem)
            advice = "" if other._title == kem._title else f"; the records are of {other._title}"
            raise ValueError(
                f"record {record.count} is not that of {kem._title}: {problem}{advice}"
            )


def identify(records: Iterable[Record]) -> AnyKEM:
    """Return the KEM, with its level and version, that makes the keys of the first records.

    It is the native one if there is one, and else that of `gf2ring.reference`. Parameters of your
    own come from the comment that `write` puts in the file.

    Raises:
        ValueError: If none does.
    """
    records = _answered(records)
    for kem in _matches(records):
        return copy.copy(kem)  # copying calls the constructor, which may warn
    if records[0].parameters:
        raise ValueError(
            f"the records' comment names {described(records[0].parameters)._title}, but their "
            "public keys are not what their seeds give there"
        )
    size = len(records[0].pk)
    titles = [kem._title for kem in _published() if kem.sizes.public_key == size]
    if not titles:
        raise ValueError(
            f"no published set of BIKE, HQC or LEDAcrypt has public keys of {size} bytes. {_OWN}"
        )
    raise ValueError(
        f"the public keys have the size of {' and of '.join(titles)}, but are not what their "
        "seeds give there: the records are damaged, or of another version. " + _OWN
    )


def _randomness(kem: AnyKEM, seed: bytes) -> list[bytes]:
    """Return what `keygen` and `encaps` draw in the record of this seed."""
    scheme = scheme_of(kem)
    draw = scheme.generator(kem)(seed).draw
    return [b"".join(map(draw, sizes)) for sizes in scheme.requests(kem)]


def _answer(
    kem: AnyKEM, count: int, seed: bytes, short_keys: bool = False, parameters: str | None = None
) -> Record:
    check_seed(f"the seed of record {count}", len(seed))
    for_keygen, for_encaps = _randomness(kem, seed)
    pk, sk = kem.keygen(for_keygen)
    sk = scheme_of(kem).short_key(kem, sk) if short_keys else sk
    return Record(count, seed, pk, sk, *kem.encaps(pk, for_encaps), parameters=parameters)


def _difference(kem: AnyKEM, record: Record) -> str | None:
    short = len(record.sk) != kem.sizes.secret_key and kem._fits("secret_key", len(record.sk))
    ours = _answer(kem, record.count, record.seed, short)
    fields = {"pk": ours.pk, "sk": ours.sk, "ct": ours.ct, "ss": ours.ss}
    for name, expected in fields.items():
        found = getattr(record, name)
        if len(found) != len(expected):
            return f"'{name}' has {len(found)} bytes, not {len(expected)}"
        if found != expected:
            first = next(i for i, byte in enumerate(found) if byte != expected[i])
            return f"'{name}' first differs at byte {first}"
    if kem.decaps(record.sk, record.ct) != record.ss:
        return "decapsulation does not give 'ss'"
    return None


def _answered(records: Iterable[Record]) -> list[Record]:
    listed = record_list(records)
    if not listed:
        raise ValueError("there are no records to check")
    if not listed[0].pk:
        raise ValueError("the records are requests, with no answers: their 'pk' is empty")
    return listed


def _published() -> list[AnyKEM]:
    """Return every published set and version. Those that need no extra come first."""
    kems = [kem for scheme in SCHEMES.values() for kem in scheme.published()]
    return sorted(kems, key=lambda kem: scheme_of(kem).generator(kem) is NistGenerator)


def _matches(records: list[Record]) -> Iterator[AnyKEM]:
    parameters = records[0].parameters
    for kem in [described(parameters)] if parameters else _published():
        if any(
            len(record.pk) == kem.sizes.public_key
            and _answer(kem, record.count, record.seed).pk == record.pk
            for record in records[:_RECORDS_TO_IDENTIFY]
        ):
            yield kem
