"""Calls on secrets leave nothing in the scratch space."""

import pytest

from gf2ring import Ring, bike, hqc
from gf2ring._core.backend import clear_scratch


def leaves_traces(function, *arguments):
    function(*arguments)  # builds the plans, which are public
    clear_scratch()
    function(*arguments)
    return clear_scratch()


def test_a_plain_product_leaves_traces():
    a = Ring(12323).random(seed=1)
    assert leaves_traces(a.__mul__, a)


@pytest.mark.parametrize("scheme", [bike, hqc], ids=["bike", "hqc"])
def test_kem(scheme, backend):
    kem = scheme.KEM(1, version="5.1", backend=backend)
    pk, sk = kem.keygen()
    ct, _ = kem.encaps(pk)
    assert not leaves_traces(kem.keygen)
    assert not leaves_traces(kem.keygen_many, 2)
    assert not leaves_traces(kem.encaps, pk)
    assert not leaves_traces(kem.decaps, sk, ct)
    assert not leaves_traces(kem.load_secret_key, sk)
    assert not leaves_traces(kem.decaps_many, sk, [ct])
    assert not leaves_traces(kem.decaps, kem.load_secret_key(sk), ct)


def test_a_refused_key(backend):
    kem = bike.KEM(1, version="5.1", backend=backend)
    pk, sk = kem.keygen()
    damaged = sk.replace(pk, bytes(len(pk)))
    assert not leaves_traces(pytest.raises, ValueError, kem.decaps, damaged, kem.encaps(pk)[0])


@pytest.mark.parametrize("r", [587, 12323])
def test_decoder_and_sparse_product(r, backend):
    h0, h1, syndrome = Ring(r, backend=backend).random(3, weight=15, seed=1)
    decoder = bike.Decoder(r, 15, 18, threshold="level1", backend=backend)
    assert not leaves_traces(decoder.decode, h0, h1, syndrome)
    assert not leaves_traces(syndrome.mul_sparse, h0)
