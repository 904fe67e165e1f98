"""The inverses that rest on a gcd, on the inputs that take their rare paths."""

import random

import pytest

import integers
from gf2ring import NotInvertibleError, Ring

METHODS = ["bernstein_yang", "euclid", "brunner", "kobayashi", "blinded"]


def awkward_elements(r):
    """Long quotients, whole words of zeros, and common factors of every size."""
    source = random.Random(r)
    ones = 2**r - 1
    yield from (0, 1, 2, 3, 7 & ones, ones, ones - 1, ones >> 1, 1 << (r - 1), 3 << (r - 2))
    for bits in {min(r, n) for n in (5, 62, 63, 64, 65, 128, r // 2 + 1)}:
        short = source.getrandbits(bits) | 1
        yield from (short, short << (r - bits), short ^ 1 << (r - 1))
        yield integers.reduce(short ^ short << r // 2 ^ 1 << r // 3, r)
    for period in (d for d in (2, 3, 5, 7, r // 3, r // 2) if 1 < d < r and r % d == 0):
        yield integers.mul(source.getrandbits(r), ones // (2**period - 1), r)
        yield integers.mul(source.getrandbits(r), 2**period - 1, r)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("r", [31, 62, 63, 64, 93, 124, 127, 255, 256, 511, 512, 513, 1023, 2635])
def test_awkward_elements(backend, method, r):
    R = Ring(r, backend=backend)
    for a in awkward_elements(r):
        if integers.is_unit(a, r):
            inverse = R.from_int(a).inverse(method)
            assert integers.mul(a, int(inverse), r) == 1, a
            assert int(inverse.inverse(method)) == a  # a dense element with a long last quotient
        else:
            with pytest.raises(NotInvertibleError):
                R.from_int(a).inverse(method)


@pytest.mark.parametrize("method", METHODS)
def test_every_count_of_limbs(backend, method):
    source = random.Random(1)
    for r in range(33, 2600, 29):
        while not integers.is_unit(a := source.getrandbits(r), r):
            pass
        assert integers.mul(a, int(Ring(r, backend=backend).from_int(a).inverse(method)), r) == 1, r


@pytest.mark.parametrize("r", [2, 4, 6, 63, 64, 126, 128, 130, 384, 1024, 2038, 12288])
def test_lifting(backend, r):
    R = Ring(r, backend=backend)
    for a in (*R.random(12, seed=1), R.zero, R.one, R.x):
        if integers.is_unit(int(a), r):
            assert integers.mul(int(a), int(a.inverse("lifting")), r) == 1
        else:
            with pytest.raises(NotInvertibleError):
                a.inverse("lifting")
