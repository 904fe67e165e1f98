"""Computing known answers, and comparing them with a file's."""

from collections.abc import Iterable, Iterator
from typing import Any

from gf2ring import bike, hqc
from gf2ring._schemes.kem import BaseKEM
from gf2ring._util import checks as _checks
from gf2ring.kat._generators import SEED_BYTES, NistGenerator, ShakeGenerator, check_seed
from gf2ring.kat._records import Record, record_list

SCHEMES: dict[str, type[BaseKEM[Any]]] = {"bike": bike.KEM, "hqc": hqc.KEM}

_MAX_RECORDS = 100_000
_RECORDS_TO_IDENTIFY = 3


def generate(kem: BaseKEM[Any], count: int = 100) -> list[Record]:
    """Return the first `count` known answers of a `bike.KEM` or an `hqc.KEM`.

    BIKE and HQC "5.1" draw from `NistGenerator`, and so need `cryptography`. The other versions
    of HQC draw from SHAKE256.
    """
    seeds = _generator(kem)()
    count = _checks.integer("count", count, 0, _MAX_RECORDS)
    return [_answer(kem, i, seeds.draw(SEED_BYTES)) for i in range(count)]


def check(kem: BaseKEM[Any], records: Iterable[Record]) -> None:
    """Check that each record is what `kem` makes of its seed, and that it decapsulates.

    BIKE's secret keys may have the long or the short layout.

    Raises:
        ValueError: At the first difference. It names the record, the field and the byte, and
            the level and version that do match, if there are any.
    """
    _generator(kem)
    records = _answered(records)
    for record in records:
        if problem := _difference(kem, record):
            other = next(_matches(records), kem)
            advice = "" if other._title == kem._title else f"; the records are of {other._title}"
            raise ValueError(
                f"record {record.count} is not that of {kem._title}: {problem}{advice}"
            )


def identify(records: Iterable[Record]) -> BaseKEM[Any]:
    """Return the KEM, with its level and version, that makes the keys of the first records.

    Raises:
        ValueError: If none does.
    """
    records = _answered(records)
    for kem in _matches(records):
        return kem
    size = len(records[0].pk)
    titles = [kem._title for kem in _all_kems() if kem.sizes.public_key == size]
    if not titles:
        raise ValueError(f"no level of BIKE or HQC has public keys of {size} bytes")
    raise ValueError(
        f"the public keys have the size of {' and of '.join(titles)}, but are not what their "
        "seeds give there: the records are damaged, or of another version"
    )


def official_title(kem: BaseKEM[Any]) -> str:
    """Return the comment that heads the official file."""
    return f"HQC-{kem.level}" if isinstance(kem, hqc.KEM) else "BIKE"


def _generator(kem: object) -> type[NistGenerator | ShakeGenerator]:
    if not isinstance(kem, BaseKEM):
        raise TypeError(f"'kem' must be a bike.KEM or an hqc.KEM, not {type(kem).__name__}")
    return ShakeGenerator if isinstance(kem, hqc.KEM) and kem.version != "5.1" else NistGenerator


def _answer(kem: BaseKEM[Any], count: int, seed: bytes) -> Record:
    check_seed(f"the seed of record {count}", len(seed))
    generator = _generator(kem)(seed)
    pk, sk = kem.keygen(generator.draw(kem.sizes.keygen_randomness))
    if isinstance(kem, hqc.KEM):  # the message and the salt are separate draws
        randomness = generator.draw(kem.code.k)
        randomness += generator.draw(kem.sizes.encaps_randomness - kem.code.k)
    else:
        randomness = generator.draw(kem.sizes.encaps_randomness)
    return Record(count, seed, pk, sk, *kem.encaps(pk, randomness))


def _difference(kem: BaseKEM[Any], record: Record) -> str | None:
    ours = _answer(kem, record.count, record.seed)
    fields = {"pk": ours.pk, "sk": ours.sk, "ct": ours.ct, "ss": ours.ss}
    if isinstance(kem, bike.KEM) and len(record.sk) == 2 * len(ours.pk) + 32:
        # The long layout ends with h0, h1, the public key and sigma; the short one has no key.
        tail = ours.sk[-3 * len(ours.pk) - 32 :]
        fields["sk"] = tail[: 2 * len(ours.pk)] + tail[-32:]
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


def _all_kems() -> Iterator[BaseKEM[Any]]:
    for scheme in SCHEMES.values():
        for level in scheme._levels:
            for version in scheme._versions:
                yield scheme(level, version=version)


def _matches(records: list[Record]) -> Iterator[BaseKEM[Any]]:
    # Those that need no extra come first.
    for kem in sorted(_all_kems(), key=lambda kem: _generator(kem) is NistGenerator):
        if any(
            len(record.pk) == kem.sizes.public_key
            and _answer(kem, record.count, record.seed).pk == record.pk
            for record in records[:_RECORDS_TO_IDENTIFY]
        ):
            yield kem
