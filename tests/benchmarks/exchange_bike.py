"""Key exchanges with liboqs, in both directions. Run by `make check-liboqs`."""

import random

import numpy as np
import pytest

from gf2ring import bike

from .peers import liboqs

levels = pytest.mark.parametrize("level", [1, 3, 5])


def toggled(data, bits):
    value = int.from_bytes(data, "little") ^ sum(1 << bit for bit in bits)
    return value.to_bytes(len(data), "little")


@levels
def test_any_side_does_any_part(backend, level):
    sides = bike.KEM(level, version="5.1", backend=backend), liboqs.KEM(level)
    for owner in sides * 3:
        pk, sk = owner.keygen()
        for sender in sides:
            ct, ss = sender.encaps(pk)
            assert [receiver.decaps(sk, ct) for receiver in sides] == [ss, ss]


@levels
def test_damaged_ciphertexts_give_the_same_secrets(backend, level):
    ours, theirs = bike.KEM(level, version="5.1", backend=backend), liboqs.KEM(level)
    rng = random.Random(level)
    pk, sk = theirs.keygen()
    ct, ss = theirs.encaps(pk)
    bits = [*range(ours.r), *range(8 * len(pk), 8 * len(ct))]
    damage = [rng.sample(bits, count) for count in (1, 1, 2, 10, 30, 1000)] + [bits[-1:], bits]
    for places in damage:
        damaged = toggled(ct, places)
        assert ours.decaps(sk, damaged) == theirs.decaps(sk, damaged) != ss


@levels
def test_the_decoders_give_up_at_the_same_point(backend, level):
    """Noise on the syndrome leaves the error to be found, or not, in the last steps."""
    ours, theirs = bike.KEM(level, version="5.1", backend=backend), liboqs.KEM(level)
    pk, sk = ours.keygen(bytes(range(64)))
    key = ours.load_secret_key(sk)
    c0, c1 = ours.load_ciphertext(ours.encaps(pk, bytes(64)).ciphertext)
    noise = np.random.default_rng(level).random((30, ours.r)) < np.linspace(0, 0.2, 30)[:, None]
    cts = [c.to_bytes() + c1 for c in c0 + ours.ring.from_bits(noise) / key.h0]

    secrets = [bytes(row) for row in ours.decaps_many(key, cts)]
    assert secrets == [theirs.decaps(sk, ct) for ct in cts]
    other_sigma = sk[:-32] + bytes(32)  # changes the secrets of rejected ciphertexts alone
    accepted = {theirs.decaps(other_sigma, ct) == ss for ct, ss in zip(cts, secrets, strict=True)}
    assert accepted == {True, False}


@levels
def test_only_gf2ring_refuses_padding_bits(level):
    ours, theirs = bike.KEM(level, version="5.1"), liboqs.KEM(level)
    pk, sk = ours.keygen()
    padded = toggled(ours.encaps(pk).ciphertext, [ours.r])
    assert len(theirs.decaps(sk, padded)) == 32
    with pytest.raises(ValueError, match="padding bit"):
        ours.decaps(sk, padded)
