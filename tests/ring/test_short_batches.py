"""Batches whose elements share vectors, and those just too long to, against Python's integers."""

import functools
import operator
import random

import numpy as np
import pytest

import integers
from gf2ring import NotInvertibleError, Ring, mdpc, stack

# Around each number of words; with 2 primitive (3, 59, 131), and with repeated factors.
SIZES = [2, 3, 15, 59, 63, 64, 65, 96, 127, 128, 129, 131, 256, 257, 450, 512, 513]
COUNT = 37  # past a group of vectors, and no multiple of one


def sample(r, count=COUNT, seed=0):
    generator = random.Random(r + seed)
    corners = [0, 1, 2**r - 1, 2 ** (r - 1), 3]
    values = [*corners, *(generator.getrandbits(r) for _ in range(count))][:count]
    return values[2:] + values[:2] if seed else values


def batch(R, values):
    return stack([R.from_int(value) for value in values])


def ints(poly):
    return [int.from_bytes(row.tobytes(), "little") for row in poly.ravel().words]


def power(a, n, r):
    result = 1
    for digit in f"{n:b}":
        result = integers.mul(integers.mul(result, result, r), a if digit == "1" else 1, r)
    return result


@pytest.mark.parametrize("r", SIZES)
def test_arithmetic(backend, r):
    R, xs, ys = Ring(r, backend=backend), sample(r), sample(r, seed=1)
    products = [integers.mul(x, y, r) for x, y in zip(xs, ys, strict=True)]
    for count in (1, 3, 8, COUNT):
        some = xs[-count:]
        a, b = batch(R, some), batch(R, ys[-count:])
        assert ints(a * b) == ints(a.mul_sparse(b)) == products[-count:]
        assert ints(a[::-1] * b[::-1]) == products[-count:][::-1]
        assert ints(a + b[0]) == [x ^ ys[-count] for x in some]
        assert ints(a & b[0]) == [x & ys[-count] for x in some]
        assert ints(a.square()) == [integers.substitute(x, 2, r) for x in some]
    a = batch(R, xs)
    assert a.weight.tolist() == [x.bit_count() for x in xs]
    assert a.degree.tolist() == [x.bit_length() - 1 for x in xs]
    assert (a == 1).tolist() == [x == 1 for x in xs]
    assert (a == a[::-1]).tolist() == list(map(operator.eq, xs, xs[::-1]))
    assert ints(a.conjugate()) == [integers.substitute(x, r - 1, r) for x in xs]
    for k in {0, 1, 63, 64, r // 2, r - 1}:
        assert ints(a.shift(k)) == [integers.reduce(x << k % r, r) for x in xs]
    for k in (0, 6, 7):
        assert ints(a.substitute(k)) == [integers.substitute(x, k, r) for x in xs]
    for k in (3, 20):
        assert ints(a.ksquare(k)) == [integers.substitute(x, 2**k, r) for x in xs]


@pytest.mark.parametrize("r", [*SIZES, 1000, 1023, 1024, 1536])
def test_divisors(backend, r):
    R, modulus = Ring(r, backend=backend), 1 << r | 1
    xs, ys = sample(r), sample(r, seed=1)
    xs[5:8] = ys[5:8] = [int(factor) for factor, _ in R.factors() * 3][-3:]
    a, b = batch(R, xs), batch(R, ys)
    gcds = [integers.gcd(modulus, x) for x in xs]
    assert ints(a.gcd()) == [integers.reduce(g, r) for g in gcds]
    assert ints(a.gcd(b)) == [
        integers.reduce(integers.gcd(g, y), r) for g, y in zip(gcds, ys, strict=True)
    ]
    g, u, v = a.xgcd(b)
    assert ints(g) == ints(a.gcd(b))
    assert ints(g) == [
        integers.mul(x, p, r) ^ integers.mul(y, q, r)
        for x, y, p, q in zip(xs, ys, ints(u), ints(v), strict=True)
    ]
    assert a[9].xgcd(b[9]) == (g[9], u[9], v[9]) == tuple(x[-10] for x in a[9].xgcd(b[::-1]))
    assert a.is_unit().tolist() == [x.is_unit() for x in a] == [g == 1 for g in gcds]
    units = a[a.is_unit()]
    assert all(
        integers.mul(x, y, r) == 1 for x, y in zip(ints(units), ints(units.inverse()), strict=True)
    )
    for place in (0, 6, 12):
        with pytest.raises(NotInvertibleError, match=f"index {place} has"):
            np.insert(np.resize(units, 12), place, 0).inverse()


@pytest.mark.parametrize(
    ("r", "k"), [(1000, 2), (1000, 6), (1000, 500), (1023, 3), (1023, 1), (4095, 15), (4096, 4094)]
)
def test_substitution_by_a_step_that_shares_a_factor_with_r(backend, r, k):
    xs = sample(r, 7)
    assert ints(batch(Ring(r, backend=backend), xs).substitute(k)) == [
        integers.substitute(x, k, r) for x in xs
    ]


@pytest.mark.parametrize("r", [2, 7, 8, 9, 31, 64, 65, 200, 257, 513, 4096, 4097])
@pytest.mark.parametrize("count", [1, 2, 70])
def test_bits_and_bytes(backend, r, count):
    R = Ring(r, backend=backend)
    bits = np.random.default_rng(r).integers(2, size=(count, r), dtype=np.uint8)
    a = R.from_bits(bits)
    assert ints(a) == [int("".join(map(str, row[::-1])), 2) for row in bits.tolist()]
    assert np.array_equal(a.bits(), bits)
    for order in ("little", "big"):
        packed = np.packbits(bits, -1, order)
        assert np.array_equal(a.to_bytes(order), packed)
        assert ints(R.from_bytes(packed, order)) == ints(a)
    for row, column in ((0, 0), (count - 1, r - 1), (count // 2, r // 2)):
        for wrong in (np.uint8(2), np.int8(-128), np.int64(257)):
            spoilt = bits.astype(wrong.dtype)
            spoilt[row, column] = wrong
            with pytest.raises(
                ValueError, match=rf"has {wrong} as .* x\^{column} at batch index {row}$"
            ):
                R.from_bits(spoilt)


@pytest.mark.parametrize("r", [12, 63, 130, 1000])
def test_arrays_of_arguments(backend, r):
    R, xs = Ring(r, backend=backend), sample(r, 7)
    a, ks = batch(R, xs)[:, None], [0, 5, 5, 1, 70, 1000]

    def table(function):
        return [function(x, k) for x in xs for k in ks]

    assert (a**ks).shape == (7, 6)
    assert ints(a**ks) == table(lambda x, k: power(x, k, r))
    assert ints(a.shift(ks)) == table(lambda x, k: integers.reduce(x << k, r))
    assert ints(a.substitute(ks)) == table(lambda x, k: integers.substitute(x, k, r))
    squared = table(lambda x, k: integers.substitute(x, pow(2, k, r), r))
    assert ints(a.ksquare(ks)) == squared
    assert ints(Ring(r, backend=backend, ksquare="squarings")(a).ksquare(ks)) == squared
    assert ints(a[6, 0] ** np.array(ks)) == [power(xs[6], k, r) for k in ks]
    assert ints(a[6, 0].ksquare(ks)) == squared[-6:]


@pytest.mark.parametrize("r", [12, 47, 128])
def test_many_more_arguments_than_steps(r):
    xs, ks = sample(r, 40), np.random.default_rng(r).integers(-r, 2 * r, size=r + 1)
    a = batch(Ring(r), xs)
    expected = [integers.substitute(x, k % r, r) for x in xs for k in ks.tolist()]
    assert a[:, None].substitute(ks).shape == (40, r + 1)
    assert ints(a[:, None].substitute(ks)) == expected
    assert ints(a.substitute(ks[:, None]).T) == expected
    assert ints(a[-1].substitute(np.tile(ks, 40))) == expected[-r - 1 :] * 40


def test_only_elements_with_a_negative_exponent_need_be_units():
    R = Ring(7)
    huge = [-(2**63), 2**70, -1, 0]
    assert (R.x**huge).degree.tolist() == [n % 7 for n in huge]
    assert (R.x ** np.array([-(2**63), 3])).degree.tolist() == [-(2**63) % 7, 3]
    assert ints(batch(R, [3, 2, 0]) ** [2, -1, 0]) == [5, 64, 1]
    assert ints(R.x.ksquare([-1, 1])) == [16, 4]
    assert (R.x ** np.zeros((2, 0), int)).shape == R.x.ksquare([[], []]).shape == (2, 0)
    assert (R.zeros((2, 0)) ** [2**70]).shape == (2, 0)
    with pytest.raises(NotInvertibleError, match="at batch index 1"):
        batch(R, [2, 3]) ** [-1, -1]
    with pytest.raises(ValueError, match="a negative k needs an odd r"):
        Ring(8).x.ksquare([1, -1])
    for call in (operator.pow, type(R.x).ksquare, type(R.x).substitute):
        with pytest.raises(TypeError, match="must be integers"):
            call(R.x, [1, 0.5])
        with pytest.raises(ValueError, match="does not broadcast"):
            call(R.zeros(3), [1, 2])


@pytest.mark.parametrize("r", [5, 64, 81, 200, 384, 700])
@pytest.mark.parametrize(
    "shapes",
    [
        ((3, 2), (2, 9)),
        ((9, 3), (3, 1)),
        ((2, 5, 2), (2, 2, 1)),
        ((2, 1, 3), (2, 3, 4)),
        ((2, 2, 2), (2, 5)),
        ((3,), (3, 4)),
    ],
    ids=str,
)
def test_matrix_products(backend, r, shapes):
    R, generator = Ring(r, backend=backend), np.random.default_rng(r)
    a = R.random(shapes[0], seed=1)
    shifts = generator.integers(r, size=shapes[1])
    sparse = R.from_shifts(np.where(generator.random(shapes[1]) < 0.6, -1, shifts))
    for b in (R.random(shapes[1], seed=2), sparse, sparse + sparse.shift(3)):
        left, right = (np.array(ints(x), object).reshape(x.shape) for x in (a, b))
        left = np.atleast_2d(left)
        products = np.frompyfunc(functools.partial(integers.mul, r=r), 2, 1)(
            left[..., None], right[..., None, :, :]
        )
        expected = np.bitwise_xor.reduce(products, -2).ravel().tolist()
        assert ints(a @ b) == ints(a.matmul_vartime(b)) == expected
        assert a.matmul_vartime(b).shape == (np.zeros(a.shape) @ np.zeros(b.shape)).shape


@pytest.mark.parametrize("r", [31, 100, 300])
def test_a_batch_of_many_runs_on_threads(r):
    R = Ring(r, threads=3)
    a, b = R.random((701, 1), seed=1), R.random(303, seed=2)
    products, xs, ys = a * b, ints(a), ints(b)
    for i, j in np.random.default_rng(r).integers([701, 303], size=(50, 2)).tolist():
        assert int(products[i, j]) == int(products.T[j, i]) == integers.mul(xs[i], ys[j], r)
    assert int(products.sum()) == integers.mul(
        *(functools.reduce(operator.xor, v) for v in (xs, ys)), r
    )
    units = R.random(20001, unit=True, seed=3)
    assert (units * units.inverse() == 1).all()
    assert int(units[:77].prod()) == functools.reduce(
        functools.partial(integers.mul, r=r), ints(units[:77])
    )


@pytest.mark.parametrize("r", SIZES)
def test_division(backend, r):
    R, xs = Ring(r, backend=backend), sample(r)
    ys = [y >> i * 17 % r or 1 for i, y in enumerate(sample(r, seed=1))]
    a = batch(R, xs)
    for x, y, q, rest in zip(xs, ys, *map(ints, divmod(a, batch(R, ys))), strict=True):
        assert integers.carryless(q, y) ^ rest == x and rest.bit_length() < y.bit_length()
    modulus = 1 << r | 1
    for x, cofactor in zip(xs, ints(a.cofactor()), strict=True):
        assert integers.carryless(cofactor or modulus, integers.gcd(modulus, x)) == modulus
    with pytest.raises(ZeroDivisionError, match="at batch index 36 is zero"):
        divmod(a, batch(R, [*ys[:-1], 0]))


@pytest.mark.parametrize("r", [2, 7, 64, 65, 128, 200, 255, 256, 257, 450, 512, 513])
def test_correlations(backend, r):
    R = Ring(r, backend=backend)
    a, b = batch(R, sample(r, 11)), batch(R, sample(r, 11)).flip(1)
    spectra = np.fft.rfft(a.bits()).conj() * np.fft.rfft(b.bits())
    expected = np.fft.irfft(spectra, r).round()
    assert np.array_equal(a.correlate(b), expected)
    assert np.array_equal(mdpc.counters(a, b), expected)
    assert np.array_equal(mdpc.counters(a[3:], b[3:]), expected[3:])
    assert np.array_equal(
        mdpc.counters(a[3:5] & a[5], b[3:7, None])[0, 0], (a[3] & a[5]).correlate(b[3])
    )
    assert (a[2].correlate(np.resize(a[2:3], 5)) == r).all()


@pytest.mark.parametrize("r", [31, 100, 700, 5000])
def test_sums(backend, r):
    a = Ring(r, backend=backend).random((3, 40, 2), seed=1)
    for axis in (0, 1, 2, (0, 2), (), None):
        axes = (0, 1, 2) if axis is None else axis
        assert np.array_equal(a.sum(axis).bits(), a.bits().sum(axes) % 2)
