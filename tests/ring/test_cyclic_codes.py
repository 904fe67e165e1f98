"""factors, cofactor, divmod and substitute, against python-flint, galois and plain integers."""

import random

import flint
import galois
import numpy as np
import pytest

import integers
from gf2ring import Ring, stack
from integers import galois_poly


def to_flint(value):
    return flint.nmod_poly([int(digit) for digit in reversed(f"{value:b}")], 2)


def from_flint(polynomial):
    return int("0" + "".join(str(c) for c in reversed(polynomial.coeffs())), 2)


def factors(r, **options):
    return [(int(factor), count) for factor, count in Ring(r, **options).factors()]


def test_known_values():
    R = Ring(7)
    a = R.from_support([0, 1, 3])
    assert factors(7) == [(0b11, 1), (0b1011, 1), (0b1101, 1)]
    assert factors(12) == [(0b11, 4), (0b111, 4)]
    assert a.cofactor().support().tolist() == [0, 1, 2, 4]
    assert [p.support().tolist() for p in divmod(R.from_support([0, 6]), a)] == [[0, 1, 3], [2]]
    assert a.substitute(3).support().tolist() == [0, 2, 3]


def test_factors_against_flint():
    # 2063 has two factors that are too long for the recurrence.
    for r in [*range(2, 130), 255, 511, 729, 1023, 1155, 1024, 2063]:
        _, expected = to_flint(1 << r | 1).factor()
        assert factors(r) == sorted((from_flint(f), count) for f, count in expected), r


@pytest.mark.parametrize("r", [15, 24, 31])
def test_factors_against_galois(backend, r):
    found, counts = galois_poly(1 << r | 1).factors()
    assert factors(r, backend=backend) == sorted(zip(map(int, found), counts, strict=True))


@pytest.mark.parametrize("r", [4095, 4999, 12323, 3 * 2063, 32767])
def test_many_factors(r):
    """As many factors as there are cosets, whose product is x^r - 1, must be irreducible."""
    unseen, cosets = set(range(r)), 0
    while unseen:
        k, cosets = unseen.pop(), cosets + 1
        while (k := 2 * k % r) in unseen:
            unseen.remove(k)
    product = 1
    for factor, count in (found := factors(r)):
        assert factor > 1 and count == 1
        product = integers.carryless(product, factor)
    assert (len(found), product) == (cosets, 1 << r | 1)


def test_the_limit_of_factors():
    assert factors(2**18) == [(0b11, 2**18)]
    with pytest.raises(ValueError, match=r"up to r = 2\^18"):
        Ring(2**18 + 1).factors()


def test_every_division_in_a_small_ring():
    R = Ring(5)
    elements = stack(map(R.from_int, range(32)))
    quotients, remainders = divmod(elements[:, None], elements[1:])
    for a, b in np.ndindex(32, 31):
        expected = divmod(galois_poly(a), galois_poly(b + 1))
        assert (int(quotients[a, b]), int(remainders[a, b])) == tuple(map(int, expected))


@pytest.mark.parametrize("r", [64, 65, 129, 1000, 5003])
def test_division_at_many_degrees(backend, r):
    R, rng = Ring(r, backend=backend, threads=2), random.Random(r)
    lengths = {n for n in (1, 2, 63, 64, 65, 128, 129, 600, r // 2, r - 64, r - 1, r) if 0 < n <= r}
    numbers = [1 << n - 1 | rng.getrandbits(n - 1) for n in sorted(lengths)] + [1 << r // 2]
    batch = stack(map(R.from_int, numbers))
    quotients, remainders = batch[:, None] // batch, batch[:, None] % batch
    for i, j in np.ndindex(quotients.shape):
        q, rest = int(quotients[i, j]), int(remainders[i, j])
        assert integers.carryless(q, numbers[j]) ^ rest == numbers[i]
        assert rest.bit_length() < numbers[j].bit_length()


def test_long_division_against_flint():
    R = Ring(40000)
    a, b = R.random(seed=1), R.from_int(random.Random(1).getrandbits(17000))
    expected = divmod(to_flint(int(a)), to_flint(int(b)))
    assert tuple(map(int, divmod(a, b))) == tuple(map(from_flint, expected))


def test_division_with_integers_and_by_zero():
    R = Ring(7)
    assert (divmod(R.x, 1), divmod(1, R.x), 1 // R.one, 1 % R.x) == ((R.x, 0), (0, 1), 1, 1)
    with pytest.raises(ZeroDivisionError, match="divisor is zero"):
        R.x % 0
    with pytest.raises(ZeroDivisionError, match="divisor at batch index 1 is zero"):
        R.x // R.from_shifts([0, -1])
    with pytest.raises(TypeError, match="unsupported operand"):
        R.x // None
    assert (R.zeros(0) % R.x).shape == (0,)


@pytest.mark.parametrize("r", [2, 7, 12, 63, 64, 128, 255, 1155])
def test_cofactors(backend, r):
    R = Ring(r, backend=backend)
    divisors = stack([R.zero, R.one, *(factor**count for factor, count in R.factors()[:5])])
    batch = np.concatenate([divisors, divisors * R.random(len(divisors), seed=r)])
    modulus = to_flint(1 << r | 1)
    for a, found in zip(batch, batch.cofactor(), strict=True):
        expected = from_flint(modulus // modulus.gcd(to_flint(int(a))))
        assert int(found) == integers.reduce(expected, r)


@pytest.mark.parametrize("r", [2, 12, 64, 65, 511, 512, 513, 1000, 4099])
def test_substitution(backend, r):
    batch = Ring(r, backend=backend).random(2, seed=r)
    for k in [*range(-3, 12), r // 2, r // 2 + 1, r // 3, r, 2**70 + 1, np.int8(-7)]:
        expected = [integers.substitute(int(a), int(k), r) for a in batch]
        assert list(map(int, batch.substitute(k))) == expected, k


def test_substitution_against_galois():
    a, modulus = Ring(21).random(seed=1), galois_poly(1 << 21 | 1)
    for k in (2, 5, 7):
        assert a.substitute(k).to_galois() == a.to_galois()(galois.Poly.Degrees([k])) % modulus
