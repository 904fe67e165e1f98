"""BIKE 5.2. The checkpoints come from a separate model of the team's code, and are not official."""

import hashlib
import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gf2ring import bike, kat, reference

# Record 0: the starts of SHA-256 of pk, sk and ct; the start of ss; the bytes of sk.
CHECKPOINTS = {
    1: (
        "fc289d96e4deab8f dc7d50b9a0be6633 dc142fc2af41073b",
        "10d56e956beda5d297f964a159e49032",
        3146,
    ),
    3: (
        "ab0716710957ae66 0d3b7a2f065aebec 38379fc9c26b625f",
        "b7f1fea75fec637f7fbbfa154680a22b",
        6230,
    ),
    5: (
        "f16b6a2d8a6a98e8 829979b6e96b8b88 2d856b7adf989df3",
        "0bbfbee3f38f112d91a54b9166b06ea5",
        10308,
    ),
}


@pytest.mark.parametrize("level", CHECKPOINTS)
def test_checkpoints(level, backend):
    digests, secret, size = CHECKPOINTS[level]
    for kem in (
        bike.KEM(level, version="5.2", backend=backend),
        reference.BIKE(level, version="5.2"),
    ):
        (record,) = kat.generate(kem, 1)
        found = (
            hashlib.sha256(part).hexdigest()[:16] for part in (record.pk, record.sk, record.ct)
        )
        assert (" ".join(found), record.ss[:16].hex(), len(record.sk)) == (digests, secret, size)
        assert kem.decaps(record.sk, record.ct) == record.ss
        wrong = record.ct[:-1] + bytes([record.ct[-1] ^ 1])
        assert (
            kem.decaps(record.sk, wrong) == hashlib.sha3_384(record.sk[-32:] + wrong).digest()[:32]
        )
        assert (kem.decoder.algorithm, kem.decoder.steps) == ("bike_flip", 7)
    assert kat.identify([record]) == bike.KEM(level, version="5.2")


def test_keys_whose_sampler_discards_a_word(backend):
    kem, plain = bike.KEM(5, version="5.2", backend=backend), reference.BIKE(5, version="5.2")
    ranges = np.tile(kem.r - np.arange(kem.d)[::-1], 2)

    def discards(seed):
        words = np.frombuffer(hashlib.shake_256(seed[:32]).digest(8 * kem.d), "<u4")
        return (words >= 2**32 - 2**32 % ranges).any()

    candidates = (i.to_bytes(64, "little") for i in itertools.count())
    seeds = list(itertools.islice(filter(discards, candidates), 3))
    expected = [plain.keygen(seed).secret_key for seed in seeds]
    assert [kem.keygen(seed).secret_key for seed in seeds] == expected
    assert list(map(bytes, kem.keygen_many(3, seeds).secret_key)) == expected


def test_decapsulation_runs_bike_flip():
    """The ciphertexts are disturbed so that the decoder decides whether they are accepted."""
    kem, plain = bike.KEM(1, version="5.2"), reference.BIKE(1, version="5.2")
    pk, sk = kem.keygen(bytes(range(64)))
    c0, c1 = kem.load_ciphertext(kem.encaps(pk, bytes(64)).ciphertext)
    chances = np.linspace(0.05, 0.3, 24)[:, None]
    noise = kem.ring.from_bits(np.random.default_rng(1).random((24, kem.r)) < chances)
    cts = [c.to_bytes() + c1 for c in c0 + noise / kem.load_secret_key(sk).h0]
    expected = [plain.decaps(sk, ct) for ct in cts]
    assert list(map(bytes, kem.decaps_many(sk, cts))) == expected
    accepted = [hashlib.sha3_384(bytes(32) + ct).digest()[:32] in expected for ct in cts]
    assert any(accepted) and not all(accepted)


def test_a_key_that_disagrees_with_its_mu_is_refused():
    kem, plain = bike.KEM(1, version="5.2"), reference.BIKE(1, version="5.2")
    pks, sks = kem.keygen_many(70)
    cts, secrets = kem.encaps_many(pks)
    wrong_mu, other_h1 = sks[66].copy(), sks[66].copy()
    wrong_mu[-33] ^= 1
    other_h1[1541:3082] = sks[0, 1541:3082]
    for bad in wrong_mu, other_h1:
        for use in kem.decaps, plain.decaps, lambda sk, _: kem.load_secret_key(sk):
            assert kem.decaps(sks[66], cts[66]) == bytes(secrets[66])  # and is remembered
            with pytest.raises(ValueError, match="mu is not the start of h1 / h0"):
                use(bad, cts[66])
        rows = np.vstack([sks[:66], bad, sks[67:]])
        for use in kem.decaps_many, lambda keys, _: kem.load_secret_key(keys):
            with pytest.raises(ValueError, match="^row 66: .* mu is not"):
                use(rows, cts)


def test_remembered_public_keys_never_change_an_answer():
    """At these sizes mu is the whole public key, of two bytes, so keys of both sets collide."""
    sets = [{"decoder": bike.Decoder(r, 3, 2, threshold=3), "version": "5.2"} for r in (11, 13)]
    kems, plains = [bike.KEM(**own) for own in sets], [reference.BIKE(**own) for own in sets]

    def outcome(kem, sk):
        try:
            return kem.decaps(sk, bytes(34))
        except ValueError as error:
            return str(error)

    def agree(seed):
        rng, keys, found = random.Random(seed), [], []
        for _ in range(150):
            i = rng.randrange(2)
            keys.append((i, kems[i].keygen(rng.randbytes(64)).secret_key))
            (i, sk), (_, other) = rng.choices(keys[-24:], k=2)
            for key in sk, sk[:4] + other[4:]:  # the second has another key's mu
                found.append(outcome(kems[i], key))
                assert found[-1] == outcome(plains[i], key)
        return {type(answer) for answer in found}

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(agree, range(3))) == [{bytes, str}] * 3


def test_a_public_key_of_a_larger_r_does_not_vouch_for_a_padding_bit():
    small, large = (
        bike.KEM(decoder=bike.Decoder(r, 3, 2, threshold=3), version="5.2") for r in (11, 13)
    )
    seeds = [i.to_bytes(64, "little") for i in range(200)]
    keys = dict(map(small.keygen, seeds))
    pks = ((seed, large.keygen(seed).public_key) for seed in seeds)
    seed, pk = next((s, pk) for s, pk in pks if pk[1] > 7 and bytes([pk[0], pk[1] & 7]) in keys)
    sk = keys[bytes([pk[0], pk[1] & 7])]
    large.keygen(seed)
    with pytest.raises(ValueError, match="mu is not"):
        small.load_secret_key(sk[:4] + pk + sk[6:])


@pytest.mark.parametrize("kind", [bike.KEM, reference.BIKE])
def test_a_key_of_one_version_is_named_by_the_other(kind):
    old, new = (kind(1, version=version) for version in ("5.1", "5.2"))
    for sk in old.keygen().secret_key, bytes(3114):
        with pytest.raises(ValueError, match="fits level 1, version '5.1'"):
            new.decaps(sk, bytes(1573))
    with pytest.raises(ValueError, match="fits level 1, version '5.2'$"):
        old.decaps(new.keygen().secret_key, bytes(1573))


def test_there_is_one_layout():
    kem = bike.KEM(1, version="5.2")
    pk, sk = kem.keygen()
    key = kem.load_secret_key(sk)
    assert (
        key.to_bytes("short") == sk == key.h0.to_bytes() + key.h1.to_bytes() + pk[:32] + key.sigma
    )
    with pytest.raises(ValueError, match="only the 'short' layout"):
        key.to_bytes("long")
