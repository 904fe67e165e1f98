"""Version "5.0" against pqcrypto 1.0.0."""

import importlib
import random

import pytest

from gf2ring import hqc

MODULES = {1: "hqc_128", 3: "hqc_192", 5: "hqc_256"}


@pytest.fixture(params=MODULES)
def level(request):
    return request.param


@pytest.fixture
def peer(level):
    return getattr(importlib.import_module("pqcrypto.kem"), MODULES[level])


@pytest.fixture
def kem(level, backend):
    return hqc.KEM(level, version="5.0", backend=backend)


def test_the_same_keys_from_the_same_seeds(kem, peer):
    # About one key in four needs a further block of draws.
    for _ in range(30):
        pk, sk = peer.keygen()
        assert kem.keygen(sk[-32:]) == (pk, sk), f"seed {sk[-32:].hex()}"


def test_exchanges_in_both_directions(kem, peer):
    for pk, sk in (peer.keygen(), kem.keygen()):
        ct, ss = peer.encaps(pk)
        assert kem.decaps(sk, ct) == ss
        ct, ss = kem.encaps(pk)
        assert peer.decaps(sk, ct) == ss


def test_rejections(kem, peer):
    pk, sk = kem.keygen(bytes(32))
    ct, ss = kem.encaps(pk, bytes(kem.sizes.encaps_randomness))
    n, bits = kem.ring.r, 8 * len(ct)
    damaged = [random.Random(1).randbytes(len(ct))] + [
        (int.from_bytes(ct, "little") ^ 1 << bit).to_bytes(len(ct), "little")
        for bit in (0, n - 1, n, n + 8, bits - 129, bits - 1)
    ]
    for text in damaged:
        assert kem.decaps(sk, text) == peer.decaps(sk, text) != ss
