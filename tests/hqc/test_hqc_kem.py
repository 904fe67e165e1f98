"""What is HQC's own. tests/test_kem.py has what it shares with BIKE."""

import hashlib
import itertools
import random

import numpy as np
import pytest

from gf2ring import hqc, reference

VERSIONS = ("5.1", "5.0", "2026-02")
# Public key, long secret key and ciphertext bytes; n; w and wr before 5.1; w and wr of 5.1.
LEVELS = {
    1: ((2241, 2321, 4433), 17669, (66, 75), (67, 76)),
    3: ((4514, 4602, 8978), 35851, (100, 114), (101, 114)),
    5: ((7237, 7333, 14421), 57637, (131, 149), (132, 150)),
}


@pytest.fixture(params=itertools.product(LEVELS, VERSIONS), ids=str)
def kem(request, backend):
    level, version = request.param
    return hqc.KEM(level, version=version, backend=backend)


def exchange(kem):
    rng = random.Random(kem.level)
    pk, sk = kem.keygen(rng.randbytes(32))
    randomness = rng.randbytes(kem.sizes.encaps_randomness)
    return pk, sk, randomness, *kem.encaps(pk, randomness)


def flip(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def test_parameters(kem):
    (pk, sk, ct), n, old, new = LEVELS[kem.level]
    sk, weights = (32, new) if kem.version == "5.1" else (sk, old)
    assert kem.sizes == (pk, sk, ct, 32, 32, kem.code.k + 16)
    assert (kem.ring.r, (kem.w, kem.wr)) == (n, weights)


def test_rejection_value(kem):
    pk, sk, _, ct, _ = exchange(kem)
    separator = bytes([kem.code.k if kem.version == "5.1" else 1])
    sigma = hashlib.shake_256(sk[-32:] + separator).digest(32 + kem.code.k)[32:]
    prefix = hashlib.sha3_256(pk + b"\1").digest() + sigma
    n, end = kem.ring.r, 8 * len(ct)
    padding = range(n, -(-n // 8) * 8)
    texts = [flip(ct, bit) for bit in (0, n - 1, *padding, padding.stop, end - 129, end - 1)]
    texts += [bytes(len(ct)), b"\xff" * len(ct)]
    expected = [hashlib.sha3_256(prefix + text + b"\3").digest() for text in texts]
    assert [kem.decaps(sk, text) for text in texts] == expected
    assert kem.decaps_many(sk, texts).tobytes() == b"".join(expected)


def test_keys_and_ciphertexts_open_up(kem):
    pk, sk, randomness, ct, _ = exchange(kem)
    key = kem.load_secret_key(sk)
    h, s, seed = kem.load_public_key(pk)
    stream = hashlib.shake_256(pk[:32] + (b"" if kem.version == "5.1" else b"\1"))
    assert int(h) == int.from_bytes(stream.digest(len(pk) - 32), "little") % 2**kem.ring.r
    assert seed + s.to_bytes() == pk == key.public_key
    assert (key.h, key.s, key.x.weight, key.y.weight) == (h, s, kem.w, kem.w)
    assert s == key.x + h * key.y

    u, v, salt = kem.load_ciphertext(ct)
    assert u.to_bytes() + v.to_bytes()[: kem.code.n1 * kem.code.n2 // 8] + salt == ct
    assert kem.code.decode(v + u * key.y) + salt == randomness


def test_published_supports():
    seed = bytes.fromhex("cefc0d60050e04c3171859e54ba888d2f670e22ebe926b0b307a65264fbc08f8")
    kem = hqc.KEM(1, version="2026-02")
    key = kem.load_secret_key(kem.keygen(seed).secret_key)
    assert {5422, 9987, 8413, 15013} <= set(key.y.support())
    assert {10036, 8316, 11646, 5077} <= set(key.x.support())


def test_padding_bits(kem):
    pk, sk, _, ct, _ = exchange(kem)
    for bit in range(256 + kem.ring.r, 8 * len(pk)):
        for call in (kem.encaps, kem.load_public_key):
            with pytest.raises(ValueError, match=f"padding bit set.* byte {len(pk) - 1} "):
                call(flip(pk, bit))
        if kem.version != "5.1":
            with pytest.raises(ValueError, match="within the secret key has a padding bit"):
                kem.decaps(flip(sk, bit), ct)
    with pytest.raises(ValueError, match="padding bit set.* rejection secret"):
        kem.load_ciphertext(flip(ct, kem.ring.r))


def test_versions_do_not_mix():
    for ours, theirs in itertools.permutations(VERSIONS, 2):
        kem, other = hqc.KEM(1, version=ours), hqc.KEM(1, version=theirs)
        pk, sk = kem.keygen(bytes(32))
        ct, ss = other.encaps(pk)
        assert kem.decaps(sk, ct) != ss
        with pytest.raises(ValueError, match="version"):
            other.load_secret_key(sk)


@pytest.mark.parametrize("version", ["5.0", "2026-02"])
def test_a_damaged_secret_key_gives_no_wrong_secret(version):
    kem = hqc.KEM(1, version=version)
    _, sk, _, ct, _ = exchange(kem)
    other = hqc.KEM(1, version="5.0" if version != "5.0" else "2026-02").keygen().secret_key
    # Each bit is in seed_h, s or seed_y. The rest of the key plays no part in an acceptance.
    damaged = [flip(sk, bit) for bit in (*range(0, 17900, 499), *range(8 * 2241, 8 * 2273, 50))]
    for key in (*damaged, other):
        for use in kem.decaps, reference.HQC(1, version=version).decaps:
            with pytest.raises(ValueError, match="fields of this secret key disagree"):
                use(key, ct)
    with pytest.raises(ValueError, match="^the fields of this secret key disagree"):
        kem.decaps_many(other, [ct] * 3)
    for use in kem.decaps_many, lambda keys, _: kem.load_secret_key(keys):
        with pytest.raises(ValueError, match="^row 10: the fields"):
            use([sk] * 10 + [other] * 2, [ct] * 12)


def test_a_loaded_public_key_keeps_to_its_version():
    old, new = (hqc.KEM(1, version=version) for version in ("5.0", "5.1"))
    with pytest.raises(ValueError, match="h is not what its seed gives"):
        new.encaps(old.load_public_key(old.keygen().public_key))


@pytest.mark.parametrize(
    ("version", "length", "advice"),
    [
        ("5.1", 2321, "level 1, version '5.0' or '2026-02'"),
        ("5.0", 32, "level 1, version '5.1'"),
        ("5.0", 7333, "level 5, version '5.0' or '2026-02'"),
        ("5.1", 2241, "a public key"),
    ],
)
def test_a_wrong_length_says_what_it_fits(version, length, advice):
    with pytest.raises(ValueError, match=f"has {length} bytes.* fits {advice}"):
        hqc.KEM(1, version=version).decaps(np.zeros(length, np.uint8), bytes(4433))
