"""Rings past r = 2^22: what works there, against positions and integers, and what says no."""

import pickle

import numpy as np
import pytest

import integers
from gf2ring import Ring, explore, mdpc

TOP = 2**28


def terms(positions, r):
    """The support of a sum of powers of x."""
    values, counts = np.unique(np.asarray(positions) % r, return_counts=True)
    return values[counts % 2 == 1].tolist()


@pytest.mark.parametrize("r", [TOP - 57, TOP])
def test_at_the_limit(r):
    R = Ring(r)
    i, j = np.array([0, 77, 2**27 + 1, r - 1]), np.array([3, 2**26, r - 2])
    a, b = R.from_supports([i, j])
    k = 123456789
    assert (a * b).support().tolist() == terms(i[:, None] + j, r)
    assert a.square().support().tolist() == terms(2 * i, r)
    assert a.ksquare(1000).support().tolist() == terms(i * pow(2, 1000, r), r)
    assert a.substitute(k).support().tolist() == terms(i * k, r)
    assert a.conjugate().shift([k]).supports()[0].tolist() == terms(k - i, r)
    assert (a.weight, a.degree, a.coefficient([r - 1, r - 2]).tolist()) == (4, r - 1, [1, 0])
    assert a.to_bytes()[-1] == 1 << (r - 1) % 8


def test_dense_elements():
    r = 2**26 + 77
    R = Ring(r)
    a, s = R.random(seed=1), R.from_support([0, 5, r - 9])
    x = int(a)
    assert int(a * s) == integers.reduce(x ^ x << 5 ^ x << r - 9, r)
    bits = a.bits()
    assert np.packbits(bits, bitorder="little").tobytes() == a.to_bytes()
    assert R.from_bits(bits) == R.from_bytes(a.to_bytes()) == pickle.loads(pickle.dumps(a)) == a
    assert f"x^{x.bit_length() - 1} + " in repr(a.picture())
    bits[-2] = 2
    with pytest.raises(ValueError, match=rf"x\^{r - 2}"):
        R.from_bits(bits)


@pytest.mark.parametrize(
    "call",
    [
        "a.inverse()",
        "a.inverse('euclid')",
        "1 / a",
        "a ** -1",
        "a.is_unit()",
        "a.gcd()",
        "a.cofactor()",
        "a.mul_sparse(a)",
        "a.correlate(a)",
        "a.distance_spectrum()",
        "a.to_flint()",
        "R.random(unit=True)",
        "Ring(R.r, ksquare='network')",
        "explore.leakage(R, 'inverse')",
    ],
)
def test_lower_limits(call):
    R = Ring(2**22 + 1)
    with pytest.raises(ValueError, match=r"works up to r = 2\^22"):
        eval(call, {"Ring": Ring, "explore": explore, "R": R, "a": R.x})


def test_an_error_is_one_long_element():
    with pytest.raises(ValueError, match=rf"'blocks \* r'.*{2 * TOP}"):
        mdpc.random_error(Ring(TOP), 10)
