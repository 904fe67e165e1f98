"""HQC against pqcrypto, on `avx2` and `avx512` side by side as in RV's Table 12, and Keccak."""

import functools
import hashlib

import pytest
from pqcrypto import kem as pqcrypto

from gf2ring import hqc
from gf2ring._core import backend as native
from gf2ring._core import shared_kernels

from .process import MB
from .timing import call

PEERS = {1: pqcrypto.hqc_128, 3: pqcrypto.hqc_192, 5: pqcrypto.hqc_256}
BATCH = 64


def side(function, *arguments, per=1):
    return call(functools.partial(function, *arguments), per=per)


@pytest.mark.parametrize("level", PEERS)
def test_hqc(bench, fast_backends, level):
    kems = {name: hqc.KEM(level, version="5.0", backend=name) for name in fast_backends}
    peer = PEERS[level]
    pk, sk = peer.keygen()
    ct, ss = peer.encaps(pk)
    operations = [("keygen", (), None), ("encaps", (pk,), None), ("decaps", (sk, ct), ss)]
    for operation, arguments, expect in operations:
        bench.versus(
            f"HQC {operation}",
            f"level {level}",
            {name: side(getattr(kem, operation), *arguments) for name, kem in kems.items()},
            {"pqcrypto": side(getattr(peer, operation), *arguments)},
            expect=expect,
        )


@pytest.mark.parametrize("level", PEERS)
def test_hqc_5_1_and_batches(bench, level):
    kem = hqc.KEM(level, version="5.1")
    pks, sks = kem.keygen_many(BATCH)
    cts, _ = kem.encaps_many(pks)
    sk, ct = sks[0].tobytes(), cts[0].tobytes()
    sides = {
        "decaps from the seed": side(kem.decaps, sk, ct),
        "decaps, prepared key": side(kem.decaps, kem.load_secret_key(sk), ct),
        "keygen_many, each": side(kem.keygen_many, BATCH, per=BATCH),
        "encaps_many, each": side(kem.encaps_many, pks, per=BATCH),
        "decaps_many, each": side(kem.decaps_many, sks, cts, per=BATCH),
    }
    for what, seconds in bench.race(sides).items():
        bench.record(f"HQC 5.1 {what}", f"level {level}", seconds, "s", backend=kem.backend)


def test_hqc_scratch(bench):
    kem = hqc.KEM(5, version="5.1")
    native.take_scratch_peak()
    pk, sk = kem.keygen()
    kem.decaps(sk, kem.encaps(pk).ciphertext)
    bench.record("HQC scratch space", "level 5", native.take_scratch_peak() / MB, "MB", at_most=1)


@pytest.mark.parametrize("states", [1, 8])
def test_keccak(bench, fast_backends, states):
    blocks = 1000 // states
    data = bytes(136 * blocks - 1)
    jobs = ["sha3_256"] * states, [[((data,), 32)] * states]
    bench.versus(
        "SHA3-256, each block",
        f"{states} at a time",
        {name: side(shared_kernels.hash, name, *jobs, per=1000) for name in fast_backends},
        {"hashlib": call(lambda: hashlib.sha3_256(data).digest(), per=blocks)},
        {},
    )
