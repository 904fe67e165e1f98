"""Known answers for the kinds of fault that other libraries have had."""

import numpy as np
import pytest

import gf2ring
import integers
from gf2ring import NotInvertibleError, Ring
from gf2ring._ring.methods import objections


def inverse_methods(r):
    return [name for name, reason in objections("inverse", r).items() if not reason]


@pytest.mark.parametrize(
    ("r", "support"),
    [(7, [0, 1, 3]), (11, []), (11, [0, 1]), (11, range(11)), (12323, range(12323))],
)
def test_non_units(backend, r, support):
    a = Ring(r, backend=backend).from_support(support)
    assert a.is_unit() is False
    for method in inverse_methods(r):
        with pytest.raises(NotInvertibleError, match=f"shares a factor with x.{r} - 1"):
            a.inverse(method)
    with pytest.raises(ZeroDivisionError):
        1 / a


@pytest.mark.parametrize("r", [23, 31, 47])
def test_two_of_odd_order(backend, r):
    a = Ring(r, backend=backend).from_support([0, 1, 3])
    assert integers.mul(int(a.inverse("fermat")), 0b1011, r) == 1
    assert a.inverse("fermat") == a.inverse("bernstein_yang")


@pytest.mark.parametrize(("r", "expected"), [(8, [0, 2, 5, 6, 7]), (9, [0, 3, 4, 5, 7])])
def test_composite_r(backend, r, expected):
    for method in inverse_methods(r):
        a = Ring(r, backend=backend).from_support([0, 1, 3])
        assert a.inverse(method).support().tolist() == expected


def test_squaring_is_no_permutation_for_even_r(backend):
    a = Ring(8, backend=backend).from_support([0, 1, 5])
    assert a.square() == a.ksquare(1) == a * a == 1
    with pytest.raises(ValueError, match="negative k needs an odd r"):
        a.ksquare(-1)


def test_exponents_of_any_size_and_type(backend):
    a = Ring(13, backend=backend).from_support([0, 1, 3])
    assert a.ksquare(np.int64(70)).support().tolist() == [0, 4, 10]
    assert (a ** (2**64 + 1)).support().tolist() == [0, 1, 4, 6, 9, 10, 12]
    a = Ring(11, backend=backend).from_support([0, 1, 3])
    assert (a ** np.int8(-2)).support().tolist() == [0, 1, 2, 3, 5, 6, 9]
    assert a ** np.int8(-128) == a.inverse().ksquare(7)
    assert a.ring.zero**0 == 1
    assert Ring(1000).x ** (10**5000 + 7) == Ring(1000).from_support([7])


@pytest.mark.parametrize("method", gf2ring.methods("ksquare"))
@pytest.mark.parametrize(
    ("r", "position", "k", "expected"), [(40973, 40000, 3, 33189), (100003, 99999, 16, 37865)]
)
def test_indices_past_16_and_32_bits(backend, method, r, position, k, expected):
    a = Ring(r, backend=backend, ksquare=method).from_support([position])
    assert a.ksquare(k).support().tolist() == [expected]


def test_high_zeros_stay():
    R = Ring(17)
    assert (R.one.to_bytes().hex(), R.zero.to_bytes().hex()) == ("010000", "000000")


def test_text():
    R = Ring(11)
    assert R("x^12 + x^11 + x^3").support().tolist() == [0, 1, 3]
    assert R("x + x") == 0
    with pytest.raises(ValueError, match="column 5"):
        R("x + y")
    assert Ring(12323)(" + ".join(f"x^{i}" for i in range(12323))).weight == 12323


def test_integers_too_long_for_python_to_print():
    R = Ring(17669)
    a = R.from_int(1 << 17668)
    assert repr(a) == "Poly(17669, support=[17668])"
    assert R.parse(a.format("int"), "int") == a
    with pytest.raises(ValueError, match="bit 17669"):
        R.from_int(1 << 17669)
    with pytest.raises(ValueError, match="17669-bit integer"):
        R(1 << 17668)


def test_gcd(backend):
    R = Ring(15, backend=backend)
    assert R.from_support([0, 1, 4]).gcd(R.from_support([0, 2, 8])).support().tolist() == [0, 1, 4]
    assert R.zero.gcd() == 0
    assert R.zero.gcd(R.x) == 1
