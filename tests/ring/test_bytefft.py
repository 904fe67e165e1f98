"""The FFT over GF(256), at each number of columns and at the edges of each, under both prices."""

import pytest

import gf2ring
import integers
from gf2ring import Ring
from gf2ring._core import plans

pytestmark = pytest.mark.skipif("avx512" not in gf2ring.backends(), reason="needs GFNI")


both_prices = pytest.mark.parametrize("tuning", ["usual", "intel"], indirect=True)


def columns(ring):
    """Those of the ring's transform, or 0 if it takes none."""
    name, _, children = plans.product_tree(ring._native)
    return children[0][1][1] // 8 if name == "bytefft" else 0


@both_prices
def test_every_number_of_columns(tuning):
    seen = set()
    for m in [*range(3, 36), 48, 49, 64, 65, 100, 129]:
        for extra in -700, 0, 1, 128 * m, 256 * m:  # the last is the most that may wrap around
            r = 2048 * m + extra
            R, other = Ring(r, backend="avx512"), Ring(r, backend="avx2")
            seen.add(columns(R))
            dense = R.random(3, seed=r)
            ones = R.from_int(2**r - 1)
            sparse = R.from_support([0, 16 * m - 1, r - 2 * abs(extra) - 2, r - 1])
            assert int(sparse * dense[0]) == integers.mul(int(dense[0]), int(sparse), r), r
            assert ones * ones == (ones if r % 2 else R.zero), r
            theirs = other.from_words(dense.words)
            assert ((dense[0] * dense[1]).words == (theirs[0] * theirs[1]).words).all(), r
            assert ((dense * dense[2]).words == (theirs * theirs[2]).words).all(), r  # by a tape
    assert seen >= {*range(12, 33), 48, 64}


@both_prices
def test_the_makers_have_their_own_prices(tuning):
    multiplication = plans.product_prices(Ring(12323, backend="avx512")._native)[0]
    assert (multiplication < 1) == (tuning == "intel")
