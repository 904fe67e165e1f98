"""The models, against published values, exact fractions and simulation."""

import math
from fractions import Fraction

import numpy as np
import pytest

from gf2ring import Ring
from gf2ring.mdpc import models
from gf2ring.mdpc.models._code import checked
from gf2ring.mdpc.models._markov import failure_chances


@pytest.mark.parametrize(
    ("r", "d", "t", "mean", "variance", "at", "chance"),
    [
        (12323, 71, 134, 4868.996, 2512.02, 4868, 0.0159160),
        (491, 15, 18, 168.439, 79.52, 168, 0.0892400),
    ],
)
def test_syndrome_weight(r, d, t, mean, variance, at, chance):
    law, weights = models.syndrome_weight(r, d, t), np.arange(r + 1)
    assert law @ weights == pytest.approx(mean, abs=1e-3)
    assert law @ (weights - mean) ** 2 == pytest.approx(variance, abs=1e-2)
    assert law[at] == pytest.approx(chance, abs=1e-7)
    assert not law[1::2].any()


@pytest.mark.parametrize(
    ("r", "d", "t", "blocks"),
    [(31, 5, 7, 2), (23, 3, 4, 3), (7, 5, 11, 2), (5, 5, 3, 2), (9, 3, 1, 2), (11, 2, 2, 1)],
)
def test_syndrome_weight_to_the_ends_of_its_tails(r, d, t, blocks):
    n, w = blocks * r, blocks * d
    ways = [math.comb(w, i) * math.comb(n - w, t - i) for i in range(t + 1)]
    parts = [np.array([x * (i % 2 == odd) for i, x in enumerate(ways)], object) for odd in (0, 1)]
    exact = []
    for s in range(r + 1):
        product = np.array([math.comb(r, s)], object)
        for check in range(r):
            product = np.convolve(product, parts[check < s])[: d * t + 1]
        exact.append(product[d * t])
    expected = [float(Fraction(x, sum(exact))) for x in exact]
    assert models.syndrome_weight(r, d, t, blocks) == pytest.approx(expected, rel=1e-8, abs=0)


def test_counters():
    def chances(*sizes, **options):
        return models.counters(*sizes, **options) @ np.arange(72) / 71

    assert chances(12323, 71, 134) == pytest.approx([0.393941, 0.607300], abs=1e-6)
    assert chances(12323, 71, 134, weight=4868) == pytest.approx([0.393874, 0.607196], abs=1e-6)
    assert chances(12323, 71, 134, 3, weight=4868) == pytest.approx([0.394261, 0.607569], abs=1e-6)


def test_syndrome_weight_against_products():
    ring, rng = Ring(491), np.random.default_rng(1)
    errors = rng.permuted(np.tile(np.arange(982) < 18, (4000, 1)), axis=1).reshape(-1, 2, 491)
    products = ring.from_bits(errors) * ring.random((4000, 2), weight=15, seed=1)
    seen = (products[:, 0] + products[:, 1]).weight
    law = models.syndrome_weight(491, 15, 18)
    assert np.abs(np.cumsum(np.bincount(seen, minlength=492) / 4000 - law)).max() < 0.03


@pytest.mark.parametrize(
    ("r", "blocks", "rate", "tolerance"),
    [
        (500, 2, 0.247453587, 1e-8),
        (1000, 2, 2.12165726e-5, 1e-8),
        (2000, 2, 9.83315264e-11, 1e-8),
        (5000, 2, 9.57e-18, 1e-3),
        (700, 3, 0.00837163983, 1e-8),
    ],
)
def test_bf_max(r, blocks, rate, tolerance):
    assert 2 ** models.bf_max(r, 17, 18, blocks) == pytest.approx(rate, rel=tolerance, abs=0)


def test_bf_max_at_the_extremes():
    assert -5000 < models.bf_max(2**22, 201, 3) < -1100
    assert models.bf_max(11, 11, 21) == 0


def test_markov_states():
    toy = failure_chances(checked(491, 15, 18, 2)[0], 2, 30, 180)
    assert toy[18, [150, 180]] == pytest.approx([0.23703295, 0.07827597], abs=1e-8)
    full = failure_chances(checked(12323, 71, 134, 2)[0], 5, 150, 8686)
    assert full[134, 8686] == pytest.approx(1.55840925e-38, rel=1e-6, abs=0)


def test_markov_rates():
    assert 2 ** models.markov(491, 15, 18, low=2, high=30) == pytest.approx(0.119910, abs=1e-6)
    assert 2 ** models.markov(9001, 71, 134) == pytest.approx(0.298527, abs=1e-6)
    assert models.markov(12323, 71, 134) == pytest.approx(-34.50, abs=0.005)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: models.bf_max(500, 501, 18), ValueError, "'d' must be from 1 to 500"),
        (lambda: models.bf_max(500, 17, 1000), ValueError, "'t' must be from 1 to 999"),
        (lambda: models.syndrome_weight(500.0, 17, 18), TypeError, "'r' must be an integer"),
        (lambda: models.counters(500, 17, 18, weight=307), ValueError, "'weight' must be"),
        (lambda: models.markov(500, 16, 18), ValueError, "'d' must be odd"),
        (lambda: models.markov(500, 17, 18, low=18), ValueError, "'low' must be"),
        (lambda: models.markov(500, 17, 18, high=18), ValueError, "'high' must be"),
        (lambda: models.markov(2**22, 999, 9999), ValueError, "states"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
