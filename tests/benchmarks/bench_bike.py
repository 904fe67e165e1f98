"""BIKE against liboqs, and DGK's comparison of BIKE-2 key generation with NTL and OpenSSL."""

import functools

import pytest

from gf2ring import bike
from gf2ring._core import backend as native

from . import targets
from .peers import liboqs
from .peers.general import ntl, openssl
from .process import MB
from .timing import call

BATCH = 64
levels = pytest.mark.parametrize("level", [1, 3, 5])


def versus_liboqs(bench, backends, level, what, peer, run, per=1, expect=None):
    """Race `run(kem)` on each backend against a side of liboqs."""
    kems = {name: bike.KEM(level, version="5.1", backend=name) for name in backends}
    ours = {name: call(run(kem), per=per) for name, kem in kems.items()}
    least = targets.against("liboqs", what, backends[0], level)
    bench.versus(f"BIKE {what}", f"level {level}", ours, {"liboqs": peer}, least, expect=expect)


@levels
def test_keygen(bench, fast_backends, level):
    race = functools.partial(versus_liboqs, bench, fast_backends, level)
    peer = liboqs.KEM(level).keygen_side()
    race("keygen", peer, lambda kem: kem.keygen)
    race("keygen_many, per key", peer, lambda kem: lambda: kem.keygen_many(BATCH), BATCH)


@levels
def test_encaps(bench, fast_backends, level):
    race = functools.partial(versus_liboqs, bench, fast_backends, level)
    pks, _ = bike.KEM(level, version="5.1").keygen_many(BATCH)
    pk = bytes(pks[0])
    peer = liboqs.KEM(level).encaps_side(pk)
    race("encaps", peer, lambda kem: lambda: kem.encaps(pk))
    race("encaps_many, each", peer, lambda kem: lambda: kem.encaps_many(pks), BATCH)


@levels
def test_decaps(bench, fast_backends, level):
    other = liboqs.KEM(level)
    pk, sk = other.keygen()
    ct, ss = other.encaps(pk)
    peer = other.decaps_side(sk, ct)

    def decaps(kem):
        return lambda: kem.decaps(sk, ct)

    versus_liboqs(bench, fast_backends, level, "decaps", peer, decaps, expect=ss)


def test_threads(bench):
    kems = {threads: bike.KEM(1, version="5.1", threads=threads) for threads in (1, 2)}
    pks, sks = kems[1].keygen_many(8 * BATCH)
    cts, _ = kems[1].encaps_many(pks)
    times = bench.race(
        {n: functools.partial(k.decaps_many, sks, cts) for n, k in kems.items()}, 0.4
    )
    bench.record("BIKE decaps_many, 2 threads", "level 1", times[1] / times[2], "x", at_least=1.8)


def test_scratch_space(bench, fast_backends):
    for backend in fast_backends:
        kem = bike.KEM(5, version="5.1", backend=backend)
        native.take_scratch_peak()
        pk, sk = kem.keygen()
        kem.decaps(sk, kem.encaps(pk).ciphertext)
        peak = native.take_scratch_peak() / MB
        bench.record("BIKE scratch space", "level 5", peak, "MB", backend=backend, at_most=1)


@levels
def test_round2_keygen(bench, fast_backends, level):
    """The peers are given h0 and h1. gf2ring draws them too."""
    preset = bike.ROUND2_PRESETS[f"BIKE-2-CCA-level{level}"]
    keys = preset.keygen(seed=1)
    h0, h1 = (block.to_bytes() for block in keys.secret)
    ours = {
        name: call(
            functools.partial(preset.keygen, seed=1, backend=name),
            convert=lambda keys: keys.public[0].to_bytes(),
        )
        for name in fast_backends
    }
    peers = {
        "NTL, blinded": ntl.blinded_quotient(preset.r, h1, h0),
        "OpenSSL, blinded": openssl.blinded_quotient(preset.r, h1, h0),
    }
    bench.versus("BIKE-2 keygen", f"r = {preset.r}", ours, peers, expect=keys.public[0].to_bytes())
