"""Every operation, backend and method against galois."""

import galois
import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import gf2ring
from gf2ring import NotInvertibleError, Ring
from gf2ring._ring.methods import objections
from integers import galois_poly as poly

SIZES = st.integers(2, 70) | st.integers(2, 600) | st.sampled_from([101, 131, 269, 523, 587])


@st.composite
def elements(draw, count, sizes=SIZES):
    """An r, then this many elements as integers: sparse, dense or nearly all ones."""
    r = draw(sizes)
    sparse = st.sets(st.integers(0, r - 1), max_size=5).map(lambda ones: sum(1 << i for i in ones))
    dense = st.randoms(use_true_random=True).map(lambda source: source.getrandbits(r))
    element = dense | sparse | sparse.map(lambda a: a ^ (2**r - 1))
    return r, *(draw(element) for _ in range(count))


def modulus(r):
    return poly(1 << r | 1)


def inverse(a, r):
    """By Euclid's algorithm on galois's polynomials. None if there is none."""
    divisor, factor, _ = galois.egcd(poly(a), modulus(r))
    return int(factor % modulus(r)) if divisor == 1 else None


@given(elements(2))
def test_sum(backend, case):
    r, a, b = case
    x, y = map(Ring(r, backend=backend).from_int, (a, b))
    assert int(x + y) == int(x - y) == int(poly(a) + poly(b))
    assert -x == +x == x
    assert (x == y, x != y) == (a == b, a != b)


@pytest.mark.parametrize("method", gf2ring.methods("mul"))
@given(elements(2, st.integers(2, 70) | st.integers(2, 3000)))
def test_product(backend, method, case):
    r, a, b = case
    x, y = map(Ring(r, backend=backend, mul=method).from_int, (a, b))
    assert int(x * y) == int(poly(a) * poly(b) % modulus(r))


@given(elements(2))
def test_sparse_product(backend, case):
    r, a, b = case
    x, y = map(Ring(r, backend=backend).from_int, (a, b))
    assert int(x.mul_sparse(y)) == int(poly(a) * poly(b) % modulus(r))


@pytest.mark.parametrize("method", gf2ring.methods("ksquare"))
@given(elements(1), st.integers(0, 40))
def test_ksquare(backend, method, case, k):
    r, a = case
    r += bool(objections("ksquare", r)[method])
    x = Ring(r, backend=backend, ksquare=method).from_int(a)
    assert int(x.square()) == int(poly(a) ** 2 % modulus(r))
    assert int(x.ksquare(k)) == int(pow(poly(a), 2**k, modulus(r)))
    if r % 2:
        assert int(pow(poly(int(x.ksquare(-k))), 2**k, modulus(r))) == a


@pytest.mark.parametrize("method", gf2ring.methods("inverse"))
@given(elements(1), st.booleans())
@example((587, 0b1011), False)
def test_inverse(backend, method, case, make_odd):
    r, a = case
    while objections("inverse", r)[method]:
        r += 1
    a ^= make_odd and a.bit_count() % 2 == 0
    x, expected = Ring(r, backend=backend).from_int(a), inverse(a, r)
    assert x.is_unit() is (expected is not None)
    if expected is None:
        with pytest.raises(NotInvertibleError):
            x.inverse(method)
    else:
        assert int(x.inverse(method)) == expected


@given(elements(2))
def test_quotient(backend, case):
    r, a, b = case
    b ^= b.bit_count() % 2 == 0
    assume((expected := inverse(b, r)) is not None)
    x, y = map(Ring(r, backend=backend).from_int, (a, b))
    assert int(1 / y) == expected
    assert int(x / y) == int(poly(a) * poly(expected) % modulus(r))


@given(elements(1), st.integers(-5, 5) | st.integers(-(2**100), 2**100))
def test_power(backend, case, n):
    r, a = case
    x = Ring(r, backend=backend).from_int(a)
    base = a if n >= 0 else inverse(a, r)
    if base is None:
        with pytest.raises(NotInvertibleError):
            x**n
    else:
        assert int(x**n) == int(pow(poly(base), abs(n), modulus(r)))


@given(elements(3))
def test_gcd(backend, case):
    r, a, b, factor = case
    a, b = (poly(value) * poly(factor) % modulus(r) for value in (a, b))
    x, y = map(Ring(r, backend=backend), (a, b))
    assert x.gcd().to_galois() == galois.gcd(modulus(r), a) % modulus(r)
    assert x.gcd(y).to_galois() == galois.gcd(galois.gcd(modulus(r), a), b) % modulus(r)


@given(elements(1), st.integers(-2000, 2000))
def test_shift_and_conjugate(backend, case, k):
    r, a = case
    x = Ring(r, backend=backend).from_int(a)
    assert int(x.shift(k)) == int(poly(a) * poly(1 << k % r) % modulus(r))
    assert set(x.conjugate().support()) == set(-poly(a).nonzero_degrees % r)


@given(elements(2, st.integers(2, 200)))
def test_counts(backend, case):
    r, a, b = case
    x, y = map(Ring(r, backend=backend).from_int, (a, b))
    ones = [i for i in range(r) if a >> i & 1]
    assert x.correlate(y).tolist() == [sum(b >> (i + j) % r & 1 for i in ones) for j in range(r)]
    distances = np.array([min(j - i, r - j + i) for i in ones for j in ones if i < j], int)
    assert np.array_equal(x.distance_spectrum(), np.bincount(distances, minlength=r // 2 + 1))


@given(elements(1))
def test_conversions(backend, case):
    r, a = case
    R = Ring(r, backend=backend)
    x = R(poly(a))
    coefficients = poly(a).coefficients(r, order="asc").tolist()
    assert x.bits().tolist() == np.asarray(x).tolist() == coefficients
    assert x.support().tolist() == sorted(poly(a).nonzero_degrees)
    assert (x.weight, x.degree, bool(x)) == (a.bit_count(), a.bit_length() - 1, a != 0)
    assert x.to_bytes() == a.to_bytes((r + 7) // 8, "little")
    assert x.words.tolist() == [a >> i & 2**64 - 1 for i in range(0, r, 64)]
    for again in (
        R.from_bits(coefficients),
        R.from_support(x.support()),
        R.from_bytes(x.to_bytes()),
        R.from_words(x.words),
        R(str(poly(a))),
    ):
        assert int(again) == a
        assert hash(again) == hash(x)
