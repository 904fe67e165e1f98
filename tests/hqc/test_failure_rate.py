"""HQC's failure rate, against its specification's table."""

import itertools
import math

import numpy as np
import pytest
import sympy

from gf2ring import hqc
from gf2ring.hqc._failure_rate import bit_chance, log_symbol_bound

HQC1 = {"n": 17669, "w": 66, "wr": 75, "n1": 46, "n2": 384, "k": 16}
HQC3 = {"n": 35851, "w": 100, "wr": 114, "n1": 56, "n2": 640, "k": 24}
HQC5 = {"n": 57637, "w": 131, "wr": 149, "n1": 90, "n2": 640, "k": 32}


@pytest.mark.parametrize(
    ("sizes", "p", "symbol", "rate"),
    [
        (HQC1, 0.339788, -10.795, -132.89),
        (HQC3, 0.361804, -14.137, -193.86),
        (HQC5, 0.372489, -11.324, -260.60),  # the specification prints -11.30
    ],
)
def test_levels(sizes, p, symbol, rate):
    assert bit_chance(sizes["n"], sizes["w"], sizes["wr"], sizes["wr"]) == pytest.approx(
        p, abs=1e-6
    )
    assert log_symbol_bound(p, sizes["n2"]) / math.log(2) == pytest.approx(symbol, abs=1e-3)
    assert hqc.failure_rate(**sizes) == pytest.approx(rate, abs=0.005)


def test_extremes():
    assert hqc.failure_rate(**HQC1 | {"w": 5000, "wr": 5000}) == pytest.approx(0, abs=1e-9)
    assert -math.inf < hqc.failure_rate(**HQC5 | {"w": 1, "wr": 1}) < -10000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n2": 300}, "multiple of 128"),
        ({"n2": 512}, "does not fit"),
        ({"k": 47}, "'k' must be from 1 to 46"),
        ({"w": 0}, "'w' must be"),
    ],
)
def test_bad_sizes(change, message):
    with pytest.raises(ValueError, match=message):
        hqc.failure_rate(**HQC1 | change)


def test_wrong_symbols_as_the_specification_observed():
    sizes = {name: size for name, size in HQC1.items() if name != "k"}
    counts = hqc.wrong_symbols(**sizes, trials=12_000, seed=1)
    expected = 12_000 * 46 * 2**-10.96
    assert counts.sum() == 12_000
    assert abs(counts @ np.arange(47) - expected) < 3 * math.sqrt(expected)


def test_wrong_symbols_under_no_noise_and_pure_noise():
    sizes = {"n": 1301, "n1": 10, "n2": 128, "trials": 2000, "seed": 1}
    assert hqc.wrong_symbols(**sizes, w=2, wr=2)[0] == 2000
    right = hqc.wrong_symbols(**sizes, w=600, wr=650) @ np.arange(10, -1, -1)
    assert abs(right - 20_000 / 256) < 3 * math.sqrt(20_000 / 256)
    with pytest.raises(ValueError, match="'trials' must be"):
        hqc.wrong_symbols(**sizes | {"trials": 0}, w=2, wr=2)


@pytest.mark.parametrize("we", [0, 1, 4])
def test_the_chance_of_a_bit_with_a_weight_for_e(we):
    """Bit 0 of a product is the parity of an overlap, and all overlaps can be counted."""
    overlaps = [len({0, 1} & set(other)) % 2 for other in itertools.combinations(range(7), 3)]
    e = [1] * we + [0] * (7 - we)
    bits = [a ^ b ^ c for a, b, c in itertools.product(overlaps, overlaps, e)]
    assert bit_chance(7, 2, 3, we) == pytest.approx(np.mean(bits))


def test_a_heavier_e_fails_more():
    rates = [hqc.failure_rate(**HQC1, we=we) for we in (0, 75, 300)]
    assert rates[0] < rates[1] == hqc.failure_rate(**HQC1) < rates[2]
    sizes = {"n": 1301, "n1": 10, "n2": 128, "w": 2, "wr": 2, "trials": 200, "seed": 1}
    assert hqc.wrong_symbols(**sizes, we=0)[0] == 200
    assert hqc.wrong_symbols(**sizes, we=650)[:8].sum() == 0


@pytest.mark.parametrize(("sizes", "bits"), [(HQC1, 128), (HQC3, 192), (HQC5, 256)])
def test_least_n_is_no_longer_than_the_specifications(sizes, bits):
    given = {name: sizes[name] for name in ("w", "wr", "k")}
    found = hqc.least_n(**given, dfr=2.0**-bits)
    assert found.n <= sizes["n"]
    assert hqc.failure_rate(**given, **found._asdict()) <= -bits


@pytest.mark.parametrize(("w", "we", "k", "bits"), [(9, 9, 2, 30), (15, 200, 3, 12), (1, 0, 1, 5)])
def test_least_n_against_trying_everything(w, we, k, bits):
    given = {"w": w, "wr": w + 2, "we": we, "k": k}

    def works(n):
        codes = ((n1, n2) for n2 in range(128, n, 128) for n1 in range(k, n // n2 + 1))
        return any(hqc.failure_rate(**given, n=n, n1=n1, n2=n2) <= -bits for n1, n2 in codes)

    primes = (n for n in sympy.primerange(128, 10**4) if sympy.n_order(2, n) == n - 1)
    assert hqc.least_n(**given, dfr=2.0**-bits).n == next(filter(works, primes))


@pytest.mark.parametrize("dfr", [0, 1, -128, "2^-128", math.nan])
def test_least_n_needs_a_rate(dfr):
    with pytest.raises(ValueError, match="'dfr' must be a rate"):
        hqc.least_n(w=66, wr=75, k=16, dfr=dfr)


def test_least_n_refuses_what_is_hopeless():
    with pytest.raises(ValueError, match="no n up to 2.22 reaches 2.-128.0"):
        hqc.least_n(w=5000, wr=5000, k=16, dfr=2**-128)
