"""BIKE 5.2 against 5.1, sets of one's own against the levels, and the statistics of keys."""

import pytest

from gf2ring import Ring, bike, hqc, mdpc

from .timing import call

BATCH = 64
COLD = f"decaps, {BATCH} keys in turn"  # more than BIKE 5.2 remembers


def operations(kem):
    pks, sks = kem.keygen_many(BATCH)
    cts, _ = kem.encaps_many(pks)
    pairs = list(zip(map(bytes, sks), map(bytes, cts), strict=True))
    pk, (sk, ct) = bytes(pks[0]), pairs[0]
    key = kem.load_secret_key(sk)

    def in_turn(keys):
        return call(lambda: [kem.decaps(*pair) for pair in pairs[:keys]], per=keys)

    return {
        "keygen": call(kem.keygen),
        "encaps": call(lambda: kem.encaps(pk)),
        "decaps": call(lambda: kem.decaps(sk, ct)),
        "decaps, prepared": call(lambda: kem.decaps(key, ct)),
        "decaps, 8 keys in turn": in_turn(8),
        COLD: in_turn(BATCH),
        "decaps_many, each": call(lambda: kem.decaps_many(sks, cts), per=BATCH),
    }


def slowdowns(bench, title, case, kem, standard, limit, exempt):
    ours, theirs = operations(kem), operations(standard)
    for what in ours:
        times = bench.race({"ours": ours[what], "standard": theirs[what]})
        most = None if what == exempt else limit
        bench.record(f"{title}: {what}", case, times["ours"] / times["standard"], "x", at_most=most)


@pytest.mark.parametrize("level", [1, 3, 5])
def test_version_5_2(bench, level):
    """A key that was not used lately pays for an inverse, which checks its mu."""
    new, old = (bike.KEM(level, version=version) for version in ("5.2", "5.1"))
    slowdowns(bench, "BIKE 5.2 over 5.1", f"level {level}", new, old, 1.1, COLD)


@pytest.mark.parametrize(("level", "r"), [(1, 12157), (1, 12613), (3, 24821), (5, 42139)])
def test_own_block_size(bench, level, r):
    """The time of keygen goes with the inverse's chain."""
    standard = bike.KEM(level, version="5.2")
    sizes = r, standard.d, standard.t
    rule = bike.Threshold.fitted(*sizes)
    decoder = bike.Decoder(
        *sizes, algorithm="bike_flip", threshold=rule, delta=standard.decoder.delta
    )
    own = bike.KEM(decoder=decoder, version="5.2")
    slowdowns(bench, "BIKE at its own r over its level", f"r = {r}", own, standard, 1.15, "keygen")


def test_own_hqc(bench):
    own, standard = hqc.KEM(1, version="5.0", n=18181), hqc.KEM(1, version="5.0")
    slowdowns(bench, "HQC at its own n over its level", "n = 18181", own, standard, 1.15, None)


def test_key_statistics(bench):
    h = Ring(12323).random((500, 2), weight=71, seed=1)
    times = bench.race({"keys": call(lambda: mdpc.key_statistics(h), per=len(h))})
    bench.record("key_statistics, per key", "level 1", times["keys"], "s", at_most=8e-6)
