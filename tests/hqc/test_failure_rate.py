"""HQC's failure rate, against its specification's table."""

import math

import numpy as np
import pytest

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
    assert bit_chance(sizes["n"], sizes["w"], sizes["wr"]) == pytest.approx(p, abs=1e-6)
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
