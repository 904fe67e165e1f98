"""What `gf2ring check` runs. Expected values come from numpy, digests and `reference`."""

import functools
import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring import bike, hqc, reference
from gf2ring._ring.methods import objections
from gf2ring._ring.ring import Ring
from gf2ring._schemes.kem import BaseKEM
from gf2ring.kat._answers import generate
from gf2ring.kat._records import Record, digest
from gf2ring.reference._base import Scheme

Checks = Iterator[tuple[str, bool]]  # what was computed, and whether it is right

# Within a vector; even; odd and composite; BIKE's and HQC's; and one that takes the FFT.
_SIZES = (67, 1000, 2049, 12323, 57637, 250007)
_LARGEST_FOR_EVERY_METHOD = 12323

# What NIST's generator gives record 0, so that no AES is needed: its seed, and then its draws.
_SEED = bytes.fromhex(
    "061550234d158c5ec95595fe04ef7a25767f2e24cc2bc479d09d86dc9abcfde7056a8c266f9ef97ed08541dbd2e1ffa1"
)
_KEY = bytes.fromhex(
    "7c9935a0b07694aa0c6d10e4db6b1add2fd81a25ccb148032dcd739936737f2d"
    "b505d7cfad1b497499323c8686325e4792f267aafa3f87ca60d01cb54f29202a"
)
_BIKE_MESSAGE = bytes.fromhex("eb4a7c66ef4eba2ddb38c88d8bc706b1d639002198172a7b1942eca8f6c001ba")
_HQC_MESSAGE = bytes.fromhex("8626ed79d451140800e03b59b956f8210e556067407d13dc90fa9e8b872bfb8f")
_HQC_SALTS = {1: "efb3b24da2bcf2c843ff1580ef5a1c1b", 3: "147c03f7a5bebba406c8fae1874d7f13"}

# By level, the starts of the digests of record 0: of BIKE, HQC "5.1" and HQC "2026-02".
_DIGESTS = {
    1: ("404a5504e7a13f18", "e06a2111c37e22b4", "0f1f4fd014b32492"),
    3: ("b393f15a2ba851fa", "20f8ae4ba7c449b6", "b88d4cfe51744685"),
    5: ("885fbb436472d61c", "80fddaba6f95e1ed", "87bf16803c53f3ad"),
}
# Of the shared secret of record 0 in BIKE "5.2". These are not official.
_SECRETS_OF_5_2 = {1: "10d56e956beda5d2", 3: "b7f1fea75fec637f", 5: "0bbfbee3f38f112d"}


def checks(backend: str) -> Checks:
    for r in _SIZES:
        yield from _ring(r, backend)
    for level in _DIGESTS:
        yield from _bike(level, backend)
        yield from _hqc(level, backend)


def _product(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The cyclic convolution by a real FFT, whose rounding errors are far below 1/2."""
    r = len(a)
    size = 1 << (2 * r).bit_length()
    sums = np.rint(np.fft.irfft(np.fft.rfft(a, size) * np.fft.rfft(b, size))).astype(np.int64)
    return ((sums[:r] + sums[r : 2 * r]) % 2).astype(np.uint8)


@functools.cache
def _operands(r: int) -> tuple[NDArray[np.uint8], ...]:
    """Return the bits of a, b and a b."""
    data = np.frombuffer(hashlib.shake_256(b"%d" % r).digest(2 * r), np.uint8)
    a, b = data.reshape(2, r) & 1
    return a, b, _product(a, b)


def _ring(r: int, backend: str) -> Checks:
    def methods(slot: str) -> list[str]:
        usable = [name for name, reason in objections(slot, r).items() if not reason]
        return usable if r <= _LARGEST_FOR_EVERY_METHOD else ["auto"]

    a, b, product = _operands(r)
    for method in methods("mul"):
        ring = Ring(r, backend=backend, mul=method)
        found = ring.from_bits(a) * ring.from_bits(b)
        yield f"the product by {method}, r={r}", np.array_equal(found.bits(), product)
    for k in (1, 97):
        power = np.bincount(np.flatnonzero(a) * pow(2, k, r) % r, minlength=r) % 2
        for method in methods("ksquare"):
            found = Ring(r, backend=backend, ksquare=method).from_bits(a).ksquare(k)
            yield f"the {k}-squaring by {method}, r={r}", np.array_equal(found.bits(), power)
    unit = Ring(r, backend=backend).random(unit=True, seed=1)
    for method in methods("inverse"):
        one = _product(unit.bits(), unit.inverse(method).bits())
        yield f"the inverse by {method}, r={r}", np.flatnonzero(one).tolist() == [0]


def _first_record(kem: BaseKEM[Any], for_keygen: bytes, for_encaps: bytes) -> Record:
    pk, sk = kem.keygen(for_keygen)
    return Record(0, _SEED, pk, sk, *kem.encaps(pk, for_encaps))


def _decapsulation(kem: BaseKEM[Any], plain: Scheme, record: Record) -> Checks:
    toggled = bytes([record.ct[0] ^ 1]) + record.ct[1:]
    yield f"decapsulation in {kem._title}", kem.decaps(record.sk, record.ct) == record.ss
    rejection = plain.decaps(record.sk, toggled)
    yield f"rejection in {kem._title}", kem.decaps(record.sk, toggled) == rejection != record.ss
    # A batch hashes its rows side by side, with other kernels.
    batch = kem.decaps_many(record.sk, [record.ct] * 9)
    yield f"a batch in {kem._title}", batch.tobytes() == record.ss * 9


def _bike(level: int, backend: str) -> Checks:
    for version in ("5.2", "5.1"):
        kem = bike.KEM(level, version=version, backend=backend)
        record = _first_record(kem, _KEY, _BIKE_MESSAGE + bytes(32))
        if version == "5.2":
            right = record.ss.hex().startswith(_SECRETS_OF_5_2[level])
        else:
            right = digest([record]).startswith(_DIGESTS[level][0])
        yield f"record 0 of {kem._title}", right
        yield from _decapsulation(kem, reference.BIKE(level, version=version), record)


def _hqc(level: int, backend: str) -> Checks:
    for version in ("5.1", "2026-02", "5.0"):
        kem = hqc.KEM(level, version=version, backend=backend)
        plain = reference.HQC(level, version=version)
        if version == "5.1":
            salt = bytes.fromhex(_HQC_SALTS[min(level, 3)])
            record = _first_record(kem, _KEY[:32], _HQC_MESSAGE[: kem.code.k] + salt)
            right = digest([record]).startswith(_DIGESTS[level][1])
        elif version == "2026-02":
            (record,) = generate(kem, 1)
            right = digest([record]).startswith(_DIGESTS[level][2])
        else:  # no digest is at hand
            (record,) = generate(kem, 1)
            right = [record] == generate(plain, 1)
        yield f"record 0 of {kem._title}", right
        yield from _decapsulation(kem, plain, record)

    code = hqc.Code(level, version="5.1", backend=backend)
    message = _HQC_MESSAGE[: code.k]
    word = np.frombuffer(code.encode(message), np.uint8).copy()
    word[-code.delta * code.n2 // 8 :] ^= 0xFF
    yield f"correcting {code.delta} symbols at level {level}", code.decode(word) == message
