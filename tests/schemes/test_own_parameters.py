"""The native KEMs at parameters of the user's own, against `reference`."""

import pickle
import random

import galois
import pytest

import gf2ring
from gf2ring import bike, explore, hqc, kat, mdpc, reference
from gf2ring.mdpc import Threshold

SETS = range(50)


def prime_from(n):
    while not (galois.is_prime(n) and galois.is_primitive_root(2, n)):
        n += 1
    return n


def random_bike(seed):
    rng = random.Random(seed)
    r = prime_from(int(2 ** rng.uniform(3.5, 15.5)))
    d = rng.randint(int(r**0.5) // 3, int(r**0.5 * 0.7)) | 1
    t = max(1, int(r / d * rng.uniform(0.3, 0.9)))  # on both sides of the waterfall
    majority = (d + 1) // 2
    line = Threshold.affine([0.9 * d / r, 0.8 * d / r], majority - 1, majority)
    options = [
        {"threshold": line},
        {"threshold": majority + 1, "algorithm": "classic", "iterations": 4},
        {"threshold": line, "algorithm": "bike_flip", "delta": 1, "near_codewords": seed % 2 == 0},
        {"threshold": line, "algorithm": "backflip", "iterations": 3, "lifetime": (1.1, 0.45)},
        {"threshold": line, "algorithm": "pickyfix", "iterations": 2, "fix_flips": t // 3 + 1},
        {"threshold": line, "algorithm": "bg", "iterations": 2},
        {"algorithm": "bf_max", "iterations": min(t + 2, 40)},
    ][seed % 7]
    return {"decoder": mdpc.Decoder(r, d, t, **options)}


def random_hqc(seed):
    rng = random.Random(seed)
    n1, n2 = int(2 ** rng.uniform(0, 7.99)), 128 * rng.randint(1, 6)
    n = prime_from(n1 * n2 + rng.randrange(200))
    w, wr = (max(1, int(n**0.5 * rng.uniform(0.05, 0.8))) for _ in range(2))
    return {"n": n, "w": w, "wr": wr, "k": rng.randint(1, n1), "n1": n1, "n2": n2}


def pairs(left, right):
    return list(zip(map(bytes, left), map(bytes, right), strict=True))


def compare(ours, plain, seed, n=3):
    """Return how many of the honest ciphertexts were accepted."""
    assert ours.sizes == plain.sizes
    rng = random.Random(seed)
    for_keys, for_texts = ([rng.randbytes(size) for _ in range(n)] for size in ours.sizes[4:])
    pks, sks = ours.keygen_many(n, for_keys)
    cts, secrets = ours.encaps_many(pks, randomness=for_texts)
    assert pairs(pks, sks) == list(map(plain.keygen, for_keys))
    assert pairs(cts, secrets) == list(map(plain.encaps, pks, for_texts))
    assert ours.keygen(for_keys[0]) == (bytes(pks[0]), bytes(sks[0]))
    assert ours.encaps(pks[0], for_texts[0]) == (bytes(cts[0]), bytes(secrets[0]))
    cts[0, rng.choice([0, -1])] ^= 1
    expected = list(map(plain.decaps, sks, cts))
    assert list(map(bytes, ours.decaps_many(sks, cts))) == expected
    assert list(map(ours.decaps, ours.load_secret_key(sks), cts)) == expected
    return sum(map(bytes.__eq__, expected[1:], map(bytes, secrets[1:])))


@pytest.mark.parametrize(
    ("native", "plain", "draw", "version"),
    [(bike.KEM, reference.BIKE, random_bike, version) for version in ("5.2", "5.1")]
    + [(hqc.KEM, reference.HQC, random_hqc, version) for version in ("5.1", "5.0", "2026-02")],
)
def test_random_sets(native, plain, draw, version):
    usable, accepted = gf2ring.backends(), 0
    for seed in SETS:
        own = draw(seed) | {"version": version}
        accepted += compare(native(**own, backend=usable[seed % len(usable)]), plain(**own), seed)
    assert len(SETS) // 2 < accepted < 2 * len(SETS)  # some fail to decode, and many do not


def test_weights_that_fill_the_ring(backend):
    own = {"version": "5.0", "n": 131, "w": 131, "wr": 130, "k": 1, "n1": 1, "n2": 128}
    compare(hqc.KEM(**own, backend=backend), reference.HQC(**own), 0, n=9)
    own = {"version": "5.2", "decoder": bike.Decoder(3, 1, 6, threshold=1)}
    compare(bike.KEM(**own, backend=backend), reference.BIKE(**own), 0, n=9)


def test_a_levels_parameters_give_the_levels_bytes():
    level = bike.KEM(1, version="5.2")
    fitted = bike.Decoder(
        12323, 71, 134, algorithm="bike_flip", threshold=Threshold.fitted(12323, 71, 134), delta=3
    )
    assert kat.generate(bike.KEM(decoder=fitted, version="5.2"), 2) == kat.generate(level, 2)
    assert hqc.KEM(1, version="5.0", w=66) == hqc.KEM(1, version="5.0")
    lighter = hqc.KEM(1, version="5.0", w=65)
    assert (lighter.level, lighter.w, lighter.wr, lighter.code.n1) == (None, 65, 75, 46)


def small_bike(r=1019, d=15, version="5.2", **options):
    decoder = mdpc.Decoder(r, d, 10, **{"threshold": Threshold.fitted(1019, 15, 10), **options})
    return bike.KEM(decoder=decoder, version=version)


def small_hqc(**options):
    return hqc.KEM(
        **{"version": "5.0", "n": 1283, "w": 5, "wr": 6, "k": 2, "n1": 10, "n2": 128} | options
    )


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (small_bike, {"threshold": "model"}, "not constant-time.*Threshold.fitted"),
        (small_bike, {"threshold": Threshold(lambda state: 9, name="a")}, "not constant-time"),
        (small_bike, {"algorithm": "step_by_step"}, "not constant-time"),
        (small_bike, {"algorithm": "bf_max", "threshold": None, "ties": "random"}, "not constant"),
        (small_bike, {"d": 14}, "d must be odd"),
        (small_bike, {"r": 1021}, "'r' must be a prime modulo which 2 is primitive"),
        (small_bike, {"r": 1017}, "further factors"),
        (small_bike, {"blocks": 3}, "BIKE has 2 blocks"),
        (small_hqc, {"n": 1289}, "'n' must be a prime modulo which 2 is primitive"),
        (small_hqc, {"n": 1019}, r"at least n1 \* n2"),
        (small_hqc, {"n2": 100}, "'n2' must be"),
        (small_hqc, {"w": 0}, "'w' must be"),
        (small_hqc, {"n": prime_from(2**17), "wr": 2**16}, "'wr' must be from 1 to 65535"),
    ],
)
def test_what_is_refused(make, options, message):
    with pytest.raises(ValueError, match=message):
        make(**options)


@pytest.mark.parametrize(
    ("make", "change"), [(small_bike, {"iterations": 4}), (small_hqc, {"wr": 5})]
)
def test_pickles_comparison_and_leakage(make, change):
    kem = make()
    pk, sk = kem.keygen(bytes(kem.sizes.keygen_randomness))
    ct, ss = kem.encaps(pk, bytes(kem.sizes.encaps_randomness))
    again, key = pickle.loads(pickle.dumps((kem, kem.load_secret_key(sk))))
    assert {again, kem} == {kem} and make(**change) != kem and kem.level is None
    assert again.decaps(key, ct) == ss
    assert (explore.leakage(kem, "decaps", samples=20).fixed_ns > 0).sum() == 20


def test_a_key_of_the_other_version_is_named():
    sk = small_bike(version="5.1").keygen().secret_key
    with pytest.raises(ValueError, match="fits r=1019, d=15, t=10, version '5.1'$"):
        small_bike().load_secret_key(sk)
