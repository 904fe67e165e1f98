"""The published digests, and vectors for what they miss: rejection and the decoder."""

import functools

import pytest

from bike import model
from gf2ring.bike import KEM, Decoder

# SHA-256 of the first record and of all 100, as liboqs publishes them.
DIGESTS = {
    1: (
        "404a5504e7a13f18fa55a28fe6707329892f6e50201e6e965d9b724158026a34",
        "c1021bcf36875170f5102b3d3e31282ef2176c9306d4992ffd43bb1b09de48d1",
    ),
    3: (
        "b393f15a2ba851fa55caaa1792b844d7ee7d7b358e7c450973df680c01c4db9a",
        "2b331fa24654efcd91b58df082e91f62835a378bd5fd92af5e0811445abbb8ca",
    ),
    5: (
        "885fbb436472d61c4eaac3a616272ebee29accc0cf60dc7205bee06477d13905",
        "a94692ee958a57c0de7f098a5b7d982abb590a9e613d221836558df0e9e36e2a",
    ),
}

# The random bytes of the first record, at every level.
KEY_SEED = bytes.fromhex("7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D")
SIGMA = bytes.fromhex("B505D7CFAD1B497499323C8686325E4792F267AAFA3F87CA60D01CB54F29202A")
M = bytes.fromhex("EB4A7C66EF4EBA2DDB38C88D8BC706B1D639002198172A7B1942ECA8F6C001BA")

levels = pytest.mark.parametrize("level", model.LEVELS)


@functools.cache
def first_record(level, backend):
    kem = KEM(level, version="5.1", backend=backend)
    pk, sk = kem.keygen(KEY_SEED + SIGMA)
    return kem, pk, sk, kem.encaps(pk, M + bytes(32)).ciphertext


def toggled(data, *bits):
    value = int.from_bytes(data, "little") ^ sum(1 << bit for bit in bits)
    return value.to_bytes(len(data), "little")


@pytest.mark.parametrize(
    ("level", "indices", "error_ends"),
    [
        (1, (925, 105, 6431), (21811, 16879)),
        (3, (1817, 23569, 5330), (43638, 15681)),
        (5, (2988, 37366, 38256), (72501, 27694)),
    ],
)
def test_the_samplers_order(backend, level, indices, error_ends):
    kem, pk, sk, ct = first_record(level, backend)
    r, d, t = model.LEVELS[level]
    stored = [int.from_bytes(sk[4 * i : 4 * i + 4], "little") for i in range(2 * d)]
    assert (stored[d - 1], stored[0], stored[2 * d - 1]) == indices
    assert [stored[:d], stored[d:]] == model.sample(KEY_SEED, [d, d], r)

    (positions,) = model.sample(M, [t], 2 * r)
    assert (positions[-1], positions[0]) == error_ends
    e0, e1 = map(kem.ring.from_support, model.error(M, r, t))
    assert kem.load_ciphertext(ct).c0 == e0 + e1 * kem.load_public_key(pk)


@pytest.mark.parametrize(
    ("level", "c0_toggled", "c1_toggled", "residual"),
    [
        (1, "2F3492F5D7E75F23", "FA3DC71B154F3915", "AB871FC206D57B9C"),
        (3, "33C3BAF93379440E", "D1A4C972E25373C9", "9B9541F0AD13FF2D"),
        (5, "A16038AA4A617DDD", "9CCE286A00A51913", "F3B8912886869DB5"),
    ],
)
def test_damaged_ciphertexts(backend, level, c0_toggled, c1_toggled, residual):
    kem, pk, sk, ct = first_record(level, backend)
    for bit, expected in ((0, c0_toggled), (8 * len(pk), c1_toggled)):
        secret = kem.decaps(sk, toggled(ct, bit))
        assert secret[:8] == bytes.fromhex(expected)
        assert secret == model.short_hash(SIGMA, toggled(ct, bit))

    # The decoder finds the true error and leaves a residual, which version 5.1 does not check.
    c0, c1 = kem.load_ciphertext(ct)
    disturbed = (c0 + kem.load_secret_key(sk).h0.inverse()).to_bytes() + c1
    assert kem.decaps(sk, disturbed)[:8] == bytes.fromhex(residual)
    assert kem.decaps(sk, disturbed) == model.short_hash(M, disturbed)

    for bits in ([kem.r], [0, kem.r]):
        with pytest.raises(ValueError, match="padding bit"):
            kem.decaps(sk, toggled(ct, *bits))


@pytest.mark.parametrize(
    ("level", "weight", "near", "weights", "digest"),
    [
        (1, None, 0, "4804 4281 4281 3306 0 0 0 0", "99D3F65FAFE4264E"),
        (1, 162, 0, "5136 5068 5068 4613 4398 4139 3542 408", "1528C076166C3CCD"),
        (1, 67, 36, "3873 1165 1159 1140 988 71 71 71", "46A8CB3E52FD67E0"),
        (3, None, 0, "9943 8809 8809 8057 497 0 0 0", "6FE8FAB51C95F8FD"),
        (3, 229, 0, "10505 10222 10222 9786 9548 9224 8615 6066", "B06B0FB1A6720905"),
        (3, 99, 53, "8008 2511 2409 2364 2079 0 0 0", "E7948B3AB25E12F1"),
        (5, None, 0, "17010 15184 15184 13278 0 0 0 0", "80D23812BD3008AF"),
        (5, 300, 0, "17836 17451 17451 17039 16967 16897 16534 15667", "E3A38C4FDAF15D4A"),
        (5, 66, 70, "10132 4190 3466 2414 137 137 137 137", "DAB3D360D0887328"),
    ],
)
def test_decoder_traces(backend, level, weight, near, weights, digest):
    kem, pk, sk, ct = first_record(level, backend)
    r, d, t = model.LEVELS[level]
    key = kem.load_secret_key(sk)
    c0 = kem.load_ciphertext(ct).c0
    if weight is not None:
        e0, e1 = map(kem.ring.from_support, model.error(bytes(32), r, weight))
        c0 = e0 + e1 * kem.load_public_key(pk)
        if near:
            c0 += kem.ring.from_support(model.sample(KEY_SEED, [d], r)[0][:near])

    syndrome = c0 * key.h0
    decoder = Decoder(r, d, t, threshold=f"level{level}", backend=backend)
    out = decoder.decode(key.h0, key.h1, syndrome, trace=True)
    assert [syndrome.weight, *out.trace.syndrome_weight] == [int(w) for w in weights.split()]
    assert model.short_hash(out.e0.to_bytes(), out.e1.to_bytes())[:8] == bytes.fromhex(digest)
    assert out.success == weights.endswith(" 0")
