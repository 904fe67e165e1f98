"""The papers' key generation against its own arithmetic, and the schemes in plain Python."""

import warnings
from functools import partial

import pytest

from gf2ring import bike, leda, reference
from gf2ring.leda._key_test import overlap_bounds

from .timing import call

PRESETS = {**bike.ROUND2_PRESETS, **leda.PRESETS}


@pytest.mark.parametrize(
    "name",
    [
        "BIKE-2-CPA-level1",
        "BIKE-2-CCA-level1",
        "BIKE-2-CCA-level5",
        "category1-n2-ephemeral",
        "category1-n4-ephemeral",
        "category5-n2-dfr256",
    ],
)
def test_key_generation(bench, name):
    divisor, *others = PRESETS[name].keygen(1).secret

    def arithmetic():
        inverse = divisor.inverse()
        for block in others:
            block * inverse

    times = bench.race({"keygen": call(partial(PRESETS[name].keygen, 1)), "ring": call(arithmetic)})
    bench.record("the papers' keygen", name, times["keygen"], "s")
    ratio = times["keygen"] / times["ring"]
    bench.record("the papers' keygen, over its arithmetic", name, ratio, "x", at_most=1.5)


@pytest.mark.parametrize(
    ("scheme", "level", "version"),
    [
        *(("BIKE", 1, version) for version in ("4.1", "4.2", "5.1")),
        *(("HQC", 1, version) for version in ("2023-04", "5.0", "5.1")),
        ("LEDA", "category1-n2-ephemeral", "3.0"),
        ("LEDA", "category1-n4-ephemeral", "3.0"),
        ("LEDA", "category1-n2-dfr128", "3.0"),
        ("LEDA", "category1-n4-dfr128", "3.0"),
    ],
)
def test_reference_exchange(bench, scheme, level, version):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        kem = getattr(reference, scheme)(level, version=version)

    def exchange():
        pk, sk = kem.keygen(bytes(kem.sizes.keygen_randomness))
        kem.decaps(sk, kem.encaps(pk).ciphertext)

    sides = {"exchange": call(exchange)}
    key = kem.keygen(bytes(kem.sizes.keygen_randomness), trace=True)
    if "failures" in key:
        sides["key test"] = call(partial(overlap_bounds, key["h"], leda.PRESETS[level].tau))
    times = bench.race(sides)
    seconds = times["exchange"]
    if "failures" in key:
        bench.record("LEDAcrypt's key test, once", level, times["key test"], "s")
        seconds -= (key["failures"] + 1) * times["key test"]
    bench.record(
        "an exchange in plain Python, without key tests", kem._title, seconds, "s", at_most=0.01
    )
